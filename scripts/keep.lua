-- What the creeps are after. It holds the gold, sends the waves from the area `gate`, and ends the round.
-- It teaches a script that reads its plan from a list in the settings.

local building = require("lib.building")

---@param self Agent
---@param wave table
local function send_wave(self, wave)
  local corner, size = grid.area("gate")
  local start, memory = world.time, { keep = self, bounty = wave.gold / wave.count }
  for index = 1, wave.count do
    local kind = wave.kinds[(index - 1) % #wave.kinds + 1]
    world.spawn(kind, corner + size * vec(math.random(), math.random()), { set = wave.set, memory = memory })
    wait_until(function() return world.time - start >= wave.seconds * index / wave.count end)
  end
end

---@param self Agent
---@param outcome string
local function announce(self, outcome)
  self:broadcast(outcome, grid.width + grid.height)
end

---@type Behaviour
return {
  defaults = {
    waves = { { kinds = { "walker" }, count = 20, seconds = 5, gold = 40 } },
    pause = 10, first_gold = 100, prices = { wall = 2, tower = 40, frost = 30, seeker = 30 },
    team = "player", speed = 0, sight = 0, radius = 0.9, solid = false, color = "#f0c040",
  },
  memory = { wave = 0 },

  enter = function(self) self.gold = self.gold or self.cfg.first_gold end,
  on = { died = function(self) announce(self, "lost") end },

  update = function(self)
    building.follow_mouse(self)
    local status = "Wave %d of %d. Creeps: %d. Keep: %d. Gold: %d."
    draw.hud(status:format(self.wave, #self.cfg.waves, #world.agents({ hostile = true }), self.hp, self.gold))
  end,

  run = function(self)
    while self.wave < #self.cfg.waves do
      wait_until(function() return input.pressed("space") end, self.wave == 0 and 2 or self.cfg.pause)
      self.wave = self.wave + 1
      send_wave(self, self.cfg.waves[self.wave])
      wait(0)
      wait_until(function() return not self:nearest({ hostile = true }) end)
    end
    announce(self, "won")
  end,
}
