-- A leaper hunts the player across ledges, crouches as a warning, and pounces.
-- It teaches the two ways to leave the ground in a side view: move_to plans whatever jumps the way needs,
-- while jump and move make a leap of your own.

---@param self Agent
local function can_pounce(self)
  local gap = player.pos - self.pos
  return self.on_ground and math.abs(gap.x) < self.cfg.pounce_range and math.abs(gap.y) < 1 and self:can_see(player)
end

---@type Behaviour
return {
  defaults = {
    hunt_speed = 4.5, patience = 5, pounce_range = 5, crouch_time = 0.4, leap_time = 0.9, rest_time = 0.8, damage = 20,
  },
  memory = { leap_speed = 0 },
  initial = "prowl",
  states = {
    prowl = {
      color = "#5aa046",
      update = function(self) self:patrol() end, -- It turns at ledges.
      transitions = {
        { to = "hunt", when = function(self) return player.alive and self:can_see(player) end },
      },
    },

    hunt = {
      color = "#a0c83c",
      update = function(self) self:move_to(player, self.cfg.hunt_speed) end,
      transitions = {
        { to = "prowl", when = function() return not player.alive end },
        { to = "crouch", when = can_pounce },
        { to = "prowl", when = function(self)
          return self.on_ground and not self:can_see(player) and self:time_since_seen(player) > self.cfg.patience
        end },
      },
    },

    crouch = {
      color = "#f0e050",
      update = function(self) self:face(player) end,
      transitions = { { to = "leap", after = "crouch_time" } },
    },

    leap = {
      color = "#f07830",
      enter = function(self)
        -- It aims once, at where the player is now, so the player can step aside.
        self.leap_speed = (player.pos.x - self.pos.x) / self.cfg.leap_time
        self:jump()
      end,
      update = function(self)
        self:move(vec(self.leap_speed, 0))
        local touching = self:distance_to(player) < self.cfg.radius + player.cfg.radius + 0.1
        if touching and self:cooldown("hit", self.cfg.leap_time) then
          player:damage(self.cfg.damage, self)
          player:push(vec(self.facing.x * 6, -8), 0.2)
        end
      end,
      transitions = {
        { to = "rest", when = function(self) return self.on_ground end },
        { to = "rest", after = "leap_time" },
      },
    },

    rest = {
      color = "#467850",
      transitions = { { to = "hunt", after = "rest_time" } },
    },
  },
}
