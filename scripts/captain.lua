-- Musters a company, and leads it at the enemy in formation. It teaches borrowing an entry of another tree, and a
-- parent's `update`, which runs beside whichever entry is active.

local formation, soldier = require("lib.formation"), require("soldier")

local defaults = {
  company = { "soldier", "soldier", "bowman", "healer" }, -- From the front rank to the rear.
  files = 4, -- How many march abreast where there is room.
  pace = 1.6,
}
for key, value in pairs(soldier.defaults) do
  defaults[key] = value
end

---@param self Agent
local function muster(self)
  if self.troops then return end -- A revived captain has its company already.
  self.troops = {}
  local colors = { team = self.team, color = self.cfg.color }
  local options = { facing = self.facing, set = colors, memory = { captain = self } }
  for index, place in ipairs(formation.places(self, #self.cfg.company, self.cfg.files)) do
    self.troops[index] = world.spawn(self.cfg.company[index], place, options)
  end
end

---@param self Agent
local function give_places(self)
  local living = {}
  for _, troop in ipairs(self.troops) do
    if troop.alive then table.insert(living, troop) end
  end
  for index, place in ipairs(formation.places(self, #living, self.cfg.files)) do
    living[index].place = place
  end
end

---@param self Agent
local function lead(self)
  local goal = self:nearest({ hostile = true, kind = self.kind }) or self:nearest({ hostile = true })
  self:move_to(goal or self.pos, self.cfg.pace)
end

---@type Behaviour
return {
  defaults = defaults,
  enter = muster,
  update = give_places,
  selector = {
    soldier.selector[1],
    { name = "lead", update = lead },
  },
}
