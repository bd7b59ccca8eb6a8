-- A bat hangs in its roost, swoops to bite, and flies home.
-- It teaches `flying`: gravity lets go of it, and move_to finds its way round walls as if seen from above.

---@type Behaviour
return {
  defaults = { flying = true, solid = false, swoop_speed = 5, swoop_time = 2.5, roost_time = 1.5, damage = 10 },
  initial = "roost",
  states = {
    roost = {
      color = "#6e5a96",
      min_time = "roost_time",
      transitions = {
        { to = "swoop", when = function(self) return player.alive and self:can_see(player) end },
      },
    },

    swoop = {
      color = "#c864dc",
      run = function(self)
        if self:walk_to(player, self.cfg.swoop_speed) then
          player:damage(self.cfg.damage, self)
        end
      end,
      transitions = {
        { to = "retreat", on = "done" },
        { to = "retreat", after = "swoop_time" },
      },
    },

    retreat = {
      color = "#8c78b4",
      run = function(self) self:walk_to(self.home) end,
      transitions = { { to = "roost", on = "done" } },
    },
  },
}
