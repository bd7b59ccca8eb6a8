-- Lies in the tall grass until enough enemies are in an area, and then falls on them.
-- It teaches areas, and a tree within a state machine.

local soldier = require("soldier")

local defaults = { trap = "meadow", enough = 6 }
for key, value in pairs(soldier.defaults) do
  defaults[key] = value
end

---@param self Agent
local function is_trap_full(self)
  return #world.agents({ hostile = true, area = self.cfg.trap }) >= self.cfg.enough
end

---@type Behaviour
return {
  defaults = defaults,
  initial = "hide",
  states = {
    hide = {
      transitions = {
        { to = "raid", when = is_trap_full },
        { to = "raid", on = "damaged" },
        { to = "raid", on = "war_cry", when = function(self, event) return event.source.team == self.team end },
      },
    },
    raid = {
      enter = function(self)
        self:emit("war_cry")
        self:broadcast("war_cry", 5)
        self:set("speed", 2 * self.cfg.speed, 2)
      end,
      selector = soldier.selector,
    },
  },
}
