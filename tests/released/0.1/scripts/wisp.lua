-- A minion that circles the golem, which cannot be hurt while any lives.
-- It teaches `memory` given by `world.spawn`: the golem tells each wisp its `master` and its `angle`.

local gun = require("lib.gun")

---@type Behaviour
return {
  defaults = {
    orbit = 2.5, turn_speed = 50, reload_time = 2.5, aim_time = 0.7,
    shot = { damage = 10, speed = 9, range = 16, color = "#ff7a5c" },
  },
  memory = { angle = 0 },

  update = function(self, dt)
    local centre = self.master and self.master.pos or self.home -- One that a map placed has no master.
    self.angle = self.angle + self.cfg.turn_speed * dt
    self:move_to(centre + vec(self.cfg.orbit, 0):rotated(self.angle))
    draw.line(self.pos, centre, "#56c8d880")
  end,

  run = function(self)
    while true do
      wait(self.cfg.reload_time * (0.5 + math.random())) -- Chance keeps them from all firing at once.
      if player.alive and grid.los(self, player) then gun.aim_and_fire(self, gun.at_player) end
    end
  end,
}
