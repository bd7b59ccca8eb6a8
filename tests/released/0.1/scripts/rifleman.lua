-- A soldier who fights as one of a squad: it hides, waits for an attack token, and then peeks out or flanks.
-- It teaches using `exit` to give back what a state holds, however the state ends. The sergeant is this script too.

local gun = require("lib.gun")
local squad = require("lib.squad")

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@param self Agent
---@param place Vec?
local function fire_from(self, place)
  self:walk_to(place or player.pos)
  for _ = 1, self.cfg.burst do
    if not grid.los(self, player) then return end
    gun.aim_and_fire(self, gun.at_player)
  end
end

---@type Behaviour
return {
  defaults = {
    leader = false, tokens = 2, call_range = 40, hide_time = 1, attack_time = 6, panic_time = 4,
    search_radius = 8, range = 7, flank_range = 4, flank_weight = 25,
    burst = 2, aim_time = 0.55,
    shot = { damage = 12, speed = 13, range = 14, color = "#ff7a5c" },
  },
  initial = "idle",

  update = function(self)
    if self.cfg.leader then draw.circle(self.pos, self.cfg.radius + 0.25, "gold") end
  end,
  on = {
    died = function(self)
      if self.cfg.leader then self:broadcast("leader_down", self.cfg.call_range) end
    end,
  },
  transitions = { { to = "panic", on = "leader_down" } },

  states = {
    idle = {
      color = "#5fb878",
      update = function(self) self:move_to(self.home) end,
      transitions = {
        { to = "fight", when = sees_player },
        { to = "fight", on = "damaged" },
        { to = "fight", on = "contact", when = function() return player.alive end },
      },
    },

    fight = {
      initial = "cover",
      enter = function(self) self:broadcast("contact", self.cfg.call_range) end,
      exit = squad.return_token,
      transitions = { { to = "idle", when = function() return not player.alive end } },

      states = {
        cover = {
          color = "#4c9be8",
          run = function(self) self:walk_to(squad.find_cover(self) or self.pos) end,
          transitions = { { to = "hide", on = "done" } },
        },

        hide = {
          color = "#4c9be8",
          min_time = "hide_time",
          enter = squad.ask_for_token,
          transitions = {
            { to = "flank", when = function(self) return squad.has_token(self) and squad.peeker() end },
            { to = "peek", when = squad.has_token },
            { to = "cover", when = sees_player },
          },
        },

        attack = {
          initial = "peek",
          exit = squad.return_token,
          transitions = { { to = "cover", after = "attack_time" } },

          states = {
            peek = {
              color = "#e5534b",
              run = function(self) fire_from(self, squad.find_peek(self)) end,
              transitions = { { to = "cover", on = "done" } },
            },

            flank = {
              color = "#f08a3c",
              run = function(self) fire_from(self, squad.find_flank(self, (squad.peeker() or self).pos)) end,
              transitions = { { to = "cover", on = "done" } },
            },
          },
        },
      },
    },

    panic = {
      color = "#f0c040",
      update = function(self) self:flee_from(player) end,
      transitions = { { to = "surrender", after = "panic_time" } },
    },

    surrender = {
      color = "#d8dee9",
      enter = function(self)
        self:set("team", "none")
        self:set("hittable", false)
      end,
    },
  },
}
