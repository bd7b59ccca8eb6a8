-- Carry the loot back to where you started. If you die, it goes back to its place.
-- It teaches `home`, `teleport`, and ending the round by telling the referee.

---@type Behaviour
return {
  defaults = {
    reach = 0.9, color = "#ffd75e", radius = 0.25, team = "none", sight = 0, solid = false, hittable = false,
  },
  initial = "loot",
  update = function(self) draw.circle(player.home, self.cfg.reach, "#ffd75e90") end,

  states = {
    loot = {
      enter = function(self) self:teleport(self.home) end,
      update = function(self) draw.circle(self.pos, 0.55 + 0.1 * math.sin(4 * world.time), "#ffd75e90") end,
      transitions = {
        { to = "carried", when = function(self) return player.alive and self:distance_to(player) < self.cfg.reach end },
      },
    },

    carried = {
      update = function(self)
        self:teleport(player.pos - player.facing * 0.5)
        draw.hud("You have the loot. Back to the ring where you started!")
        if player:distance_to(player.home) < self.cfg.reach then
          self:broadcast("won", grid.width + grid.height)
          self:despawn()
        end
      end,
      transitions = { { to = "loot", when = function() return not player.alive end } },
    },
  },
}
