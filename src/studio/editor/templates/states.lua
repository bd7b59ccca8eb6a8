-- A state machine: the enemy is in one state at a time, and transitions lead from one to the next.
-- Change anything here and save: it reloads while you play. Click the enemy to see why it acts.

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@type Behaviour
return {
  -- Settings. Each gets a slider, and is read as self.cfg.NAME.
  defaults = { chase_speed = 4, damage = 10 },
  initial = "patrol",

  states = {
    patrol = {
      color = "#4c9be8",
      -- Walks its route, if you draw it one; otherwise it paces.
      update = function(self) self:patrol() end,
      transitions = { { to = "chase", when = sees_player } },
    },

    chase = {
      color = "#e5534b",
      update = function(self)
        self:move_to(player, self.cfg.chase_speed)
        if self:distance_to(player) < 1 and self:cooldown("bite", 1) then
          player:damage(self.cfg.damage)
        end
      end,
      transitions = {
        { to = "patrol", after = 2, when = function(self) return not sees_player(self) end },
      },
    },
  },
}
