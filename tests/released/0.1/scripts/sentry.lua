-- The classic three states: patrol, chase, flee. Start here.
-- Change something and save, with the game running. The numbers that count are in config/enemies.toml.

---@param self Agent
local function is_hurt(self)
  return self.hp <= self.cfg.flee_hp
end

---@param self Agent
---@param distance number
local function is_within(self, distance)
  return player.alive and self:distance_to(player) <= distance
end

---@type Behaviour
return {
  defaults = { patrol_speed = 2, chase_speed = 3, flee_speed = 4, notice = 6, lose = 9, flee_hp = 30, min_time = 0.5 },
  initial = "patrol",

  -- These apply in every state, and come before the states' own.
  transitions = {
    { to = "flee", when = is_hurt },
  },

  states = {
    patrol = {
      color = "#5fb878",
      min_time = "min_time",
      update = function(self) self:patrol(self.cfg.patrol_speed) end,
      transitions = {
        { to = "chase", when = function(self) return is_within(self, self.cfg.notice) end },
      },
    },

    chase = {
      color = "#e5534b",
      min_time = "min_time",
      update = function(self) self:move_to(player, self.cfg.chase_speed) end,
      transitions = {
        { to = "patrol", when = function(self) return not is_within(self, self.cfg.lose) end },
      },
    },

    flee = {
      color = "#f0c040",
      min_time = "min_time",
      update = function(self) self:flee_from(player, self.cfg.flee_speed) end,
      transitions = {
        { to = "patrol", when = function(self) return not is_hurt(self) end },
      },
    },
  },
}
