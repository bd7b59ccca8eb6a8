-- A melee attacker. It shows `cooldown`, and a gap between two distances that keeps it from dithering.

---@param self Agent
---@param distance number
local function is_within(self, distance)
  return player.alive and self:distance_to(player) <= distance
end

---@type Behaviour
return {
  defaults = { notice = 6, lose_factor = 1.5, reach = 1.25, damage = 10, attack_interval = 1, stand_time = 0.2 },
  initial = "idle",

  states = {
    idle = {
      color = "#8a93a6",
      transitions = {
        { to = "chase", when = function(self) return is_within(self, self.cfg.notice) end },
      },
    },

    chase = {
      color = "#f08a3c",
      update = function(self) self:move_to(player) end,
      transitions = {
        { to = "attack", when = function(self) return is_within(self, self.cfg.reach) end },
        { to = "idle", when = function(self) return not is_within(self, self.cfg.notice * self.cfg.lose_factor) end },
      },
    },

    attack = {
      color = "#e5534b",
      min_time = "stand_time",
      update = function(self)
        self:face(player)
        if self:cooldown("attack", self.cfg.attack_interval) then
          player:damage(self.cfg.damage, self)
        end
      end,
      transitions = {
        { to = "chase", when = function(self) return not is_within(self, self.cfg.reach) end },
      },
    },
  },
}
