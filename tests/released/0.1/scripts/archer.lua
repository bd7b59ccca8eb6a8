-- An archer keeps its distance: it backs away, closes in, and shoots from between the two.
-- It teaches a list of transitions as an order of priority, and aiming at where a target is going to be.

local gun = require("lib.gun")

---@param self Agent
local function has_no_shot(self)
  return self:distance_to(player) > self.cfg.far or not grid.los(self, player)
end

---@param self Agent
---@return Vec
local function ahead_of_player(self)
  local flight_time = self:distance_to(player) / self.cfg.shot.speed
  return player.pos + player.vel * flight_time
end

---@type Behaviour
return {
  defaults = {
    near = 5, far = 10, min_time = 0.6, aim_time = 1, reload_time = 1.5,
    shot = { damage = 20, speed = 11, range = 14, color = "#ff7a5c" },
  },
  initial = "idle",

  states = {
    idle = {
      color = "#b083f0",
      update = function(self) self:move_to(self.home) end,
      transitions = {
        { to = "fight", when = function(self) return player.alive and self:can_see(player) end },
        { to = "fight", on = "damaged" },
        { to = "fight", on = "contact" }, -- The riflemen call this out.
      },
    },

    fight = {
      initial = "approach",
      transitions = {
        { to = "idle", when = function() return not player.alive end },
        { to = "retreat", when = function(self) return self:distance_to(player) < self.cfg.near end },
        { to = "approach", when = has_no_shot },
        { to = "shoot" },
      },

      states = {
        retreat = {
          color = "#b083f0",
          min_time = "min_time",
          update = function(self) self:flee_from(player) end,
        },

        approach = {
          color = "#b083f0",
          min_time = "min_time",
          update = function(self) self:move_to(player) end,
        },

        shoot = {
          color = "#e879c8",
          run = function(self)
            while true do
              gun.aim_and_fire(self, function() return ahead_of_player(self) end)
              wait(self.cfg.reload_time)
            end
          end,
        },
      },
    },
  },
}
