-- A behaviour tree: a selector does the first entry that is ready, and a sequence does its entries in turn.
-- Change anything here and save: it reloads while you play. Click the enemy to see why it acts.

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@type Behaviour
return {
  -- Settings. Each gets a slider, and is read as self.cfg.NAME.
  defaults = { chase_speed = 4, damage = 10, flee_hp = 30 },

  -- Most urgent first: an earlier entry interrupts a later one.
  selector = {
    { name = "flee", color = "#f0c040",
      when = function(self) return self.hp < self.cfg.flee_hp end,
      update = function(self) self:flee_from(player) end },

    { name = "attack", color = "#e5534b", when = sees_player, sequence = {
      -- An entry succeeds when its `run` ends, and fails if that returns false.
      { name = "close", run = function(self) return self:walk_to(player, self.cfg.chase_speed) end },
      { name = "bite", run = function(self)
        player:damage(self.cfg.damage)
        wait(1)
      end },
    } },

    -- Walks its route, if you draw it one; otherwise it paces.
    { name = "patrol", color = "#4c9be8", update = function(self) self:patrol() end },
  },
}
