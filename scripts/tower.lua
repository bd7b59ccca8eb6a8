-- Fires at the creep that is first in line. What its `shot` does (splash, chill or home) is all in its settings.
-- It teaches `path_length`, and a filter with a list of kinds.

---@param self Agent
---@return Agent?
local function first_in_line(self)
  local first, least = nil, math.huge
  for _, creep in ipairs(self:nearby(self.cfg.sight, { kind = self.cfg.prey })) do
    local left = creep:path_length() or math.huge
    if left < least then first, least = creep, left end
  end
  return first
end

---@type Behaviour
return {
  defaults = {
    prey = { "walker", "swimmer" }, reload_time = 1.2,
    shot = { damage = 12, speed = 14, range = 6, radius = 0.16, splash = 1.2, homing = 0, data = {} },
    team = "player", speed = 0, sight = 5, radius = 0.42,
    flying = true, -- So that it can stand on a wall.
  },

  update = function(self)
    if self:distance_to(input.pointer) < 0.7 then draw.circle(self.pos, self.cfg.sight, self.cfg.color) end
  end,

  run = function(self)
    while true do
      local creep = first_in_line(self)
      if creep then self:shoot(creep, self.cfg.shot) end
      wait(creep and self.cfg.reload_time or 0.1)
    end
  end,
}
