-- Plays in your place, so that a sweep can fight a map a thousand times: `--set player.script=bot`.
-- It teaches reaction time: the bot looks only now and then, and in between acts on what it last saw.

--- The nearest enemy that can be hurt. One in plain sight comes first.
---@param self Agent
---@return Agent?
local function choose_target(self)
  local hidden
  for _, enemy in ipairs(self:nearby(grid.width + grid.height, { team = "enemy" })) do
    if enemy.cfg.hittable and enemy.cfg.damage_scale > 0 then
      if grid.los(self, enemy) then return enemy end
      hidden = hidden or enemy
    end
  end
  return hidden
end

--- A way round the target that also closes in or backs off. It turns about at walls, and now and then by chance.
---@param self Agent
---@param target Agent
---@return Vec
local function circle(self, target)
  local towards = (target.pos - self.pos):normalized()
  if not grid.walkable(self.pos + towards:rotated(self.side) * 1.5) or math.random() < self.cfg.turn_chance then
    self.side = -self.side
  end
  local approach = math.max(-1, math.min(1, self:distance_to(target) - self.cfg.distance))
  return (towards:rotated(self.side) + towards * approach):normalized()
end

---@param self Agent
local function look(self)
  local target = choose_target(self)
  self.target, self.aim = target, nil
  if target and grid.los(self, target) then
    self.aim = target.pos + target.vel * self:distance_to(target) / self.cfg.shot_speed
    self.course = circle(self, target)
  end
end

---@param self Agent
local function fire(self)
  local miss = (math.random() - math.random()) * self.cfg.aim_error
  local shot = { speed = self.cfg.shot_speed, damage = self.cfg.shot_damage }
  self:shoot(self.pos + (self.aim - self.pos):rotated(miss), shot)
end

---@type Behaviour
return {
  defaults = {
    reaction_time = 0.25, -- Seconds between two looks.
    aim_error = 15, -- Degrees by which a shot misses at worst.
    distance = 5, -- Tiles that it tries to keep from its target.
    turn_chance = 0.1,
    shot_damage = 20, shot_speed = 16, shot_interval = 0.2, -- The same gun as the player's.
    team = "player",
  },
  memory = { side = 90 },

  run = function(self)
    while true do
      look(self)
      wait(self.cfg.reaction_time)
    end
  end,

  update = function(self)
    if self.aim then
      self:move(self.course * self.cfg.speed)
      if self:cooldown("shot", self.cfg.shot_interval) then fire(self) end
    elseif self.target then
      self:move_to(self.target)
    end
  end,
}
