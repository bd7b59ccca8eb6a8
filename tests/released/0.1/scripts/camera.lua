-- A camera on a fixed post sweeps to and fro, and radios the watchmen once it is sure.
-- It teaches `face`, and that an agent of speed 0 is a fixture. Its meter is the watchmen's, from lib/suspicion.lua.

local suspicion = require("lib.suspicion")

---@param self Agent
local function has_lost_player(self)
  return not suspicion.sees_player(self)
end

---@type Behaviour
return {
  defaults = {
    speed = 0, sweep_angle = 45, sweep_time = 7, notice_time = 1, forget_time = 2, radio_range = 40, radio_interval = 2,
  },
  memory = { suspicion = 0, swept = 0 },
  initial = "sweep",

  enter = function(self) self.ahead = self.facing end,
  update = suspicion.update,

  states = {
    sweep = {
      color = "#4c9be8",
      update = function(self, dt)
        self.swept = self.swept + dt
        local swing = math.sin(2 * math.pi * self.swept / self.cfg.sweep_time)
        self:face(self.pos + self.ahead:rotated(swing * self.cfg.sweep_angle))
      end,
      transitions = { { to = "focus", when = suspicion.sees_player } },
    },

    focus = {
      color = "#f0c040",
      transitions = {
        { to = "alarm", when = suspicion.is_sure },
        { to = "sweep", when = has_lost_player },
      },
    },

    alarm = {
      color = "#e5534b",
      update = function(self)
        draw.circle(self.pos, 0.5 + self.time_in_state % 0.5 * 2, "#e5534b")
        if self:cooldown("radio", self.cfg.radio_interval) then suspicion.radio(self, player.pos) end
      end,
      transitions = { { to = "sweep", when = has_lost_player } },
    },
  },
}
