-- A meter that fills while an agent sees the player, and drains while it does not. It teaches sharing code between
-- behaviours. A script that uses it declares the memory `suspicion` and the settings `notice_time` and `forget_time`.

local suspicion = {}

---@param self Agent
---@return boolean
function suspicion.sees_player(self)
  return player.alive and self:can_see(player)
end

---@param self Agent
---@return boolean
function suspicion.is_sure(self)
  return self.suspicion >= 1 and suspicion.sees_player(self)
end

--- Call it on every tick. The meter runs from 0 to 1, and fills twice as fast close up as at the edge of sight.
---@param self Agent
---@param dt number
function suspicion.update(self, dt)
  if suspicion.sees_player(self) then
    local haste = 2 - self:distance_to(player) / self.cfg.sight
    self.suspicion = math.min(1, self.suspicion + haste * dt / self.cfg.notice_time)
  else
    self.suspicion = math.max(0, self.suspicion - dt / self.cfg.forget_time)
  end

  if self.suspicion > 0 then
    local corner = self.pos + vec(-0.5, -0.8)
    draw.rect(corner, vec(1, 0.18), "#000000b0")
    draw.rect(corner, vec(self.suspicion, 0.18), self.suspicion < 1 and "#f0c040" or "#e5534b")
  end
end

--- Tells everyone within `radio_range` where to look.
---@param self Agent
---@param pos Vec
function suspicion.radio(self, pos)
  self:broadcast("radio", self.cfg.radio_range, { pos = pos })
end

return suspicion
