-- The player. To replace it, copy this file into scripts/ and name it under [player]: script = "NAME".

---@param less string[]
---@param more string[]
---@return number
local function axis(less, more)
  local function held(keys)
    return (input.down(keys[1]) or input.down(keys[2])) and 1 or 0
  end
  return held(more) - held(less)
end

local LEFT, RIGHT, UP, DOWN = { "left", "a" }, { "right", "d" }, { "up", "w" }, { "down", "s" }

---@param self Agent
local function hit_nearest_enemy(self)
  for _, other in ipairs(self:nearby(grid.width + grid.height)) do
    if other.team ~= self.team and other.cfg.hittable then
      other:damage(self.cfg.hit_damage, self)
      return
    end
  end
end

---@type Behaviour
return {
  defaults = { hit_damage = 25, shot_damage = 20, shot_speed = 16, shot_interval = 0.2, noise_radius = 8 },

  update = function(self)
    local direction = vec(axis(LEFT, RIGHT), axis(UP, DOWN))
    if grid.gravity > 0 and not self.cfg.flying then
      self:move(direction * self.cfg.speed)
      if input.pressed("space") then
        self:jump()
      elseif not input.down("space") then
        self:stop_jump()
      end
    else
      self:move(direction:normalized() * self.cfg.speed)
    end

    local firing = input.down("mouse_right") or input.pressed("mouse_right")
    if firing and self:cooldown("shot", self.cfg.shot_interval) then
      self:shoot(input.pointer, { speed = self.cfg.shot_speed, damage = self.cfg.shot_damage })
    end
    if input.pressed("n") then
      world.noise(self.pos, self.cfg.noise_radius, self)
    end
    if input.pressed("h") then
      hit_nearest_enemy(self)
    end
  end,
}
