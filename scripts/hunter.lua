-- A hunter picks a bird, marks it, and dives. Shoot it to drive it off for a while.
-- It teaches keeping a target in memory, and `steer.pursue`, which heads for where the target is going to be.

---@param self Agent
---@return Agent?
local function nearest_bird(self)
  return self:nearest({ kind = self.cfg.prey, visible = true })
end

---@type Behaviour
return {
  defaults = {
    prey = "boid", rest_time = 1.5, mark_time = 0.7, dive_time = 2, dive_speed = 9, reach = 0.6,
    scare_radius = 3, flee_time = 2.5,
  },
  initial = "circle",
  transitions = { { to = "flee", on = "damaged" } },

  states = {
    circle = {
      color = "#f08a3c",
      run = function(self)
        while true do
          self:walk_to(grid.random_point(self.pos, self.cfg.sight))
          wait(0)
        end
      end,
      transitions = { { to = "mark", after = "rest_time", when = nearest_bird } },
    },

    mark = {
      color = "#f0c040",
      enter = function(self) self.bird = nearest_bird(self) end,
      update = function(self)
        self:face(self.bird.pos)
        draw.line(self.pos, self.bird.pos, "#e5534b")
        draw.circle(self.bird.pos, 0.6, "#e5534b")
      end,
      transitions = { { to = "dive", after = "mark_time" } },
    },

    dive = {
      color = "#e5534b",
      update = function(self)
        self:move(steer.pursue(self, self.bird, self.cfg.dive_speed))
        self:broadcast("danger", self.cfg.scare_radius)
        if self:distance_to(self.bird) < self.cfg.reach then self.bird:damage(self.bird.hp) end
      end,
      transitions = {
        { to = "circle", when = function(self) return not self.bird.alive end },
        { to = "circle", after = "dive_time" },
      },
    },

    flee = {
      color = "#8a93a6",
      update = function(self) self:flee_from(player) end,
      transitions = { { to = "circle", after = "flee_time" } },
    },
  },
}
