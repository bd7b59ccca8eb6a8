-- Fights what it sees, and otherwise keeps its place behind its captain. Bowmen are this script too.
-- It teaches a behaviour tree, `strike`, and `hostile`, which lets one script serve both sides.

---@param self Agent
---@return Agent?
local function nearest_foe(self)
  return self:nearest({ hostile = true })
end

---@param self Agent
local function has_foe_near(self)
  local foe = nearest_foe(self)
  return foe and (self:can_see(foe) or self:distance_to(foe) < 2) -- It cannot see into tall grass.
end

---@param self Agent
local function close_in(self)
  self.foe = nearest_foe(self)
  while self.foe and self:distance_to(self.foe) > self.cfg.reach do
    self:move_to(self.foe)
    wait(0)
    self.foe = nearest_foe(self)
  end
  return self.foe ~= nil
end

---@param self Agent
local function attack(self)
  wait(self.cfg.wind_up * (0.5 + math.random()))
  self:face(self.foe.pos)
  if self.cfg.has_bow then
    self:shoot(self.foe, { damage = self.cfg.damage, range = self.cfg.reach + 2, pierce = 1 })
  else
    self:strike({ damage = self.cfg.damage, range = self.cfg.reach, arc = self.cfg.arc })
  end
  wait(self.cfg.recovery)
end

---@type Behaviour
return {
  defaults = {
    reach = 1.3, arc = 100, damage = 14, wind_up = 0.3, recovery = 0.7, has_bow = false,
    sight = 7, corpse = 600,
  },
  selector = {
    { name = "fight", when = has_foe_near, sequence = {
      { name = "close", run = close_in },
      { name = "attack", run = attack },
    } },
    {
      name = "march",
      when = function(self) return self.place and self.captain.alive end,
      update = function(self) self:move_to(self.place) end,
    },
    { name = "hunt", update = function(self) self:move_to(nearest_foe(self) or self.pos) end },
  },
}
