-- Counts the birds that come home and those that the hunter takes, and ends the round.
-- It teaches handlers: the birds send events, and `on` does the counting.

---@type Behaviour
return {
  defaults = {
    to_win = 400, to_lose = 20,
    color = "#a8e0b0", team = "none", speed = 0, sight = 0, solid = false, hittable = false,
  },
  memory = { saved = 0, taken = 0 },

  on = {
    roosted = function(self) self.saved = self.saved + 1 end,
    taken = function(self) self.taken = self.taken + 1 end,
  },

  update = function(self)
    local cfg = self.cfg
    draw.hud(string.format("Home: %d of %d. Taken: %d of %d.", self.saved, cfg.to_win, self.taken, cfg.to_lose))
  end,

  run = function(self)
    wait_until(function() return self.saved >= self.cfg.to_win or self.taken >= self.cfg.to_lose end)
    self:broadcast(self.saved >= self.cfg.to_win and "won" or "lost", grid.width + grid.height)
  end,
}
