-- Walks its route, and chases only what it sees. It shows sight, `last_seen`, and a `run` sequence that waits.

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@type Behaviour
return {
  defaults = { chase_speed = 4, patience = 2 },
  initial = "patrol",

  transitions = {
    { to = "chase", when = sees_player },
  },

  states = {
    patrol = {
      color = "#4c9be8",
      update = function(self) self:patrol() end,
    },

    chase = {
      color = "#e5534b",
      enter = function(self) self:emit("alert") end,
      update = function(self)
        self:move_to(player, self.cfg.chase_speed)
        self:face(player)
      end,
      transitions = {
        { to = "search", when = function(self) return not sees_player(self) end },
      },
    },

    search = {
      color = "#f0c040",
      run = function(self)
        self:walk_to(self:last_seen(player) or self.pos, self.cfg.chase_speed)
        for _ = 1, 4 do
          self:face(self.pos + self.facing:rotated(90))
          wait(self.cfg.patience / 4)
        end
      end,
      transitions = {
        { to = "patrol", on = "done" },
      },
    },
  },
}
