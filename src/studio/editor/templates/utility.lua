-- Utility AI: every choice scores itself, and the enemy does the one with the highest score.
-- Change anything here and save: it reloads while you play. Click the enemy to see the scores.

---@param self Agent
local function health(self)
  return self.hp / self.max_hp
end

---@param self Agent
local function threat(self)
  return player.alive and self:can_see(player) and 1 or 0
end

---@type Behaviour
return {
  -- Settings. Each gets a slider, and is read as self.cfg.NAME.
  defaults = { chase_speed = 4, damage = 10, courage = 1 },

  utility = {
    { name = "attack", color = "#e5534b",
      score = function(self) return threat(self) * health(self) * self.cfg.courage end,
      update = function(self)
        self:move_to(player, self.cfg.chase_speed)
        if self:distance_to(player) < 1 and self:cooldown("bite", 1) then
          player:damage(self.cfg.damage)
        end
      end },

    { name = "flee", color = "#f0c040",
      score = function(self) return 1 - health(self) end,
      update = function(self)
        self:flee_from(player)
        if self:cooldown("recover", 1) then self:heal(5) end
      end },

    -- A low, steady score: what it does when nothing else is worth doing.
    { name = "patrol", color = "#4c9be8",
      score = function() return 0.2 end,
      update = function(self) self:patrol() end },
  },
}
