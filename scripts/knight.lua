-- A knight's shield stops what comes from the front. Jump over it, or shoot while it thrusts.
-- It teaches a selector, whose first ready entry runs, and `before_damage`.

--- How far the player is in front of the knight. It is below 0 behind.
---@param self Agent
local function lead(self)
  return (player.pos - self.pos):dot(self.facing)
end

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@type Behaviour
return {
  defaults = { reach = 1.8, wind_up = 0.6, recovery = 0.6, pause = 1, damage = 25, turn_time = 0.9 },

  before_damage = function(self, hit)
    if hit.direction:dot(self.facing) < 0 and not self:in_state("thrust") then return 0 end
  end,
  update = function(self)
    local rim, half = self.pos + self.facing * (self.cfg.radius + 0.15), vec(0, self.cfg.radius)
    if not self:in_state("thrust") then draw.line(rim - half, rim + half, "#d8e4f8") end
  end,

  selector = {
    -- `min_time` commits it: the thrust goes on though the player steps out of reach.
    { name = "thrust", color = "#e5534b", cooldown = "pause", min_time = 9,
      when = function(self)
        return sees_player(self) and lead(self) > 0 and self:distance_to(player) < self.cfg.reach
      end,
      run = function(self)
        wait(self.cfg.wind_up)
        self:strike({ size = vec(self.cfg.reach, 0.6), damage = self.cfg.damage })
        wait(self.cfg.recovery)
      end },

    { name = "turn", color = "#f0c040",
      when = function(self) return sees_player(self) and lead(self) < 0 end,
      run = function(self)
        wait(self.cfg.turn_time)
        self:face(self.pos - self.facing)
      end },

    { name = "advance", color = "#f08a3c",
      when = function(self) return sees_player(self) and lead(self) > self.cfg.reach / 2 end,
      update = function(self) self:move(self.facing * self.cfg.speed) end },

    { name = "stand", update = function() end },
  },
}
