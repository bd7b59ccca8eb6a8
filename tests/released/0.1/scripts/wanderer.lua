-- Steering alone, with no paths: each function gives a velocity, and you blend them by adding.

---@param self Agent
---@param course Vec
---@param speed number
local function steer_round_walls(self, course, speed)
  self:move((course + self.cfg.wall_fear * steer.avoid_walls(self, speed)):limited(speed))
end

---@type Behaviour
return {
  defaults = { flee_speed = 4, wander_time = 5, slow_radius = 2, give_up_time = 6, fear = 3, calm = 5, wall_fear = 2 },
  initial = "wander",

  transitions = {
    { to = "flee", when = function(self) return self:distance_to(player) < self.cfg.fear end },
  },

  states = {
    wander = {
      color = "#b083f0",
      update = function(self) steer_round_walls(self, steer.wander(self), self.cfg.speed) end,
      transitions = {
        { to = "arrive", after = "wander_time" },
      },
    },

    arrive = {
      color = "#56c8d8",
      update = function(self)
        self:move(steer.arrive(self, self.home, self.cfg.speed, self.cfg.slow_radius))
        draw.circle(self.home, self.cfg.radius, "#56c8d880")
      end,
      transitions = {
        { to = "wander", when = function(self) return self:distance_to(self.home) < self.cfg.radius end },
        { to = "wander", after = "give_up_time" },
      },
    },

    flee = {
      color = "#f0c040",
      update = function(self)
        steer_round_walls(self, steer.evade(self, player, self.cfg.flee_speed), self.cfg.flee_speed)
      end,
      transitions = {
        { to = "wander", when = function(self) return self:distance_to(player) > self.cfg.calm end },
      },
    },
  },
}
