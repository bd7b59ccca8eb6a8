-- A shot that gives fair warning. It teaches that a module's function may wait, if a `run` calls it.
-- A script that uses it declares the settings `aim_time` and `shot`.

local gun = {}

--- Shows a brightening line for `aim_time` seconds, and then fires along it.
---@param self Agent
---@param target fun(): Vec Asked on every tick, so that the aim can follow something.
function gun.aim_and_fire(self, target)
  local start = world.time
  while world.time - start < self.cfg.aim_time do
    local opacity = (world.time - start) / self.cfg.aim_time
    local far = self.pos + (target() - self.pos):normalized() * self.cfg.shot.range
    self:face(far)
    draw.line(self.pos, grid.raycast(self.pos, far) or far, string.format("rgba(255, 90, 80, %.2f)", opacity))
    wait(0)
  end
  self:shoot(target(), self.cfg.shot)
end

---@return Vec
function gun.at_player()
  return player.pos
end

return gun
