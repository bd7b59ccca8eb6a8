-- A bird in a flock. It teaches Craig Reynolds' three rules: keep apart, go the same way, stay together.
-- Each state adds one more pull to the same blend. Try the three weights in config/enemies.toml while it runs.

---@param self Agent
---@param pull Vec
---@param speed number
local function fly(self, pull, speed)
  local cfg, flock = self.cfg, { kind = self.kind }
  local course = pull
    + cfg.separation * steer.separate(self, cfg.personal_space, flock)
    + cfg.alignment * steer.align(self, cfg.view, flock)
    + cfg.cohesion * steer.cohere(self, cfg.view, flock)
    + cfg.wall_fear * steer.avoid_walls(self)
  self:move(course:normalized() * speed)
end

---@param self Agent
local function is_over_roost(self)
  return grid.get(self.pos) == self.cfg.roost
end

---@param news string
local function tell_roost(news)
  for _, roost in ipairs(world.agents({ kind = "roost" })) do
    roost:send(news)
  end
end

---@type Behaviour
return {
  defaults = {
    view = 2, personal_space = 1.1, separation = 2.5, alignment = 1.2, cohesion = 0.5, whim = 0.3, wall_fear = 4,
    follow_time = 4, follow_pull = 1.2, scatter_time = 0.8, scatter_pull = 3, scatter_speed = 6, roost = "o",
  },
  initial = "flying",
  enter = function(self) self:push(vec(self.cfg.speed, 0):rotated(math.random(360))) end,
  on = { died = function() tell_roost("taken") end },

  states = {
    flying = {
      initial = "flock",
      transitions = { { to = "scatter", on = "danger" } },

      states = {
        flock = {
          color = "#56c8d8",
          update = function(self) fly(self, self.vel + self.cfg.whim * steer.wander(self), self.cfg.speed) end,
          transitions = { { to = "follow", on = "noise" } },
        },

        follow = {
          color = "#5fb878",
          update = function(self) fly(self, self.cfg.follow_pull * steer.seek(self, player), self.cfg.speed) end,
          transitions = {
            { to = "roost", when = is_over_roost },
            { to = "follow", on = "noise", reenter = true },
            { to = "flock", after = "follow_time" },
          },
        },

        scatter = {
          color = "#f0c040",
          enter = function(self, event) self.threat = event.source end,
          update = function(self)
            fly(self, self.cfg.scatter_pull * steer.evade(self, self.threat), self.cfg.scatter_speed)
          end,
          transitions = { { to = "flock", after = "scatter_time" } },
        },
      },
    },

    roost = {
      color = "#a8e0b0",
      run = function(self)
        local perches = grid.find(self.cfg.roost)
        self:walk_to(perches[math.random(#perches)])
        tell_roost("roosted")
        self:despawn()
      end,
    },
  },
}
