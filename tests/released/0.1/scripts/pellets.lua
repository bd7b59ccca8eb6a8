-- One agent looks after all the pellets of a maze, which are only tiles.
-- It teaches `grid.get`, `grid.set` and `grid.find`, and drawing things that are not agents.

---@type Behaviour
return {
  defaults = {
    pellet = "o", power_pellet = "O",
    color = "#ffd9a0", team = "none", speed = 0, sight = 0, radius = 0.2, solid = false, hittable = false,
  },

  update = function(self)
    local everywhere = grid.width + grid.height
    local tile = player.alive and grid.get(player)
    if tile == self.cfg.pellet or tile == self.cfg.power_pellet then grid.set(player, ".") end
    if tile == self.cfg.power_pellet then self:broadcast("fright", everywhere) end

    local pellets, power_pellets = grid.find(self.cfg.pellet), grid.find(self.cfg.power_pellet)
    for _, pos in ipairs(pellets) do
      draw.rect(pos - vec(0.08, 0.08), vec(0.16, 0.16), self.cfg.color)
    end
    for _, pos in ipairs(power_pellets) do
      draw.rect(pos - vec(0.15, 0.15), vec(0.3, 0.3), self.cfg.color)
      draw.circle(pos, 0.35 + 0.05 * math.sin(6 * world.time), self.cfg.color)
    end

    local left = #pellets + #power_pellets
    draw.hud("Pellets left: " .. left)
    if left == 0 then
      self:broadcast("won", everywhere)
      self:despawn()
    end
  end,
}
