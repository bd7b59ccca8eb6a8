-- An ordinary enemy, made to run by the ten thousand. Nothing here rations sight or paths: the engine shares the work.

---@type Behaviour
return {
  defaults = { chase_speed = 4, lose = 24, reach = 1, damage = 2, attack_interval = 1 },
  initial = "patrol",

  states = {
    patrol = {
      color = "#5fb878",
      update = function(self) self:patrol() end,
      transitions = {
        { to = "chase", when = function(self) return self:can_see(player) end },
      },
    },

    chase = {
      color = "#f08a3c",
      update = function(self) self:move_to(player, self.cfg.chase_speed) end,
      transitions = {
        { to = "attack", when = function(self) return self:distance_to(player) <= self.cfg.reach end },
        { to = "patrol", when = function(self) return self:distance_to(player) > self.cfg.lose end },
      },
    },

    attack = {
      color = "#e5534b",
      update = function(self)
        self:face(player)
        if self:cooldown("bite", self.cfg.attack_interval) then
          player:damage(self.cfg.damage, self)
        end
      end,
      transitions = {
        { to = "chase", when = function(self) return self:distance_to(player) > self.cfg.reach end },
      },
    },
  },
}
