-- Makes for the keep. Walkers, fliers and swimmers are all this script, and differ only in their settings.
-- It teaches a hit's `data`, and a setting that wears off.

---@type Behaviour
return {
  defaults = { sight = 0, radius = 0.13, reach = 1.5 },

  on = {
    damaged = function(self, hit)
      if hit.chill then
        self:set("speed", hit.chill.speed, hit.chill.seconds)
        self:set("color", "#d8f3ff", hit.chill.seconds)
      end
    end,
    died = function(self)
      if self.keep then self.keep.gold = self.keep.gold + self.bounty end
    end,
  },

  update = function(self)
    local keep = self.keep -- The keep gives this, and `bounty`, to the creeps that it spawns.
    if not keep then return end
    self:move_to(keep.pos)
    if self:distance_to(keep) < self.cfg.reach then
      keep:damage(1)
      self:despawn()
    end
  end,
}
