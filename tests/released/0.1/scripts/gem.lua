-- A gem heals the player who touches it, and vanishes.
-- It teaches that a pickup is an agent too, and that a behaviour needs no states.

---@type Behaviour
return {
  defaults = { flying = true, solid = false, hittable = false, speed = 0, sight = 0, team = "none", heal = 25 },

  update = function(self)
    local gems = world.agents({ kind = self.kind })
    if gems[1] == self then -- One of them speaks for all.
      draw.hud("Gems left: " .. #gems)
    end
    if player.alive and self:distance_to(player) < self.cfg.radius + player.cfg.radius + 0.1 then
      player:heal(self.cfg.heal)
      self:despawn()
      if #gems == 1 then
        print(string.format("Every gem, in %.1f seconds!", world.time))
      end
    end
  end,
}
