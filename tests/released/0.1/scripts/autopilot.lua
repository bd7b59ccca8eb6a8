-- Walks the player round a route until you press a key. One agent can move another: the last request wins.

local KEYS = { "up", "down", "left", "right", "w", "a", "s", "d" }

local function is_key_down()
  for _, key in ipairs(KEYS) do
    if input.down(key) then
      return true
    end
  end
  return false
end

---@type Behaviour
return {
  memory = { waypoint = 1 },

  -- A crowd would hem in a solid player, and soon kill it.
  enter = function() player:set("solid", false) end,
  exit = function() player:set("solid", nil) end,

  update = function(self)
    if is_key_down() or not self.route then
      return self:despawn()
    end
    draw.hud("Autopilot: press an arrow key to take over")
    player:heal(player.max_hp)
    if player:move_to(self.route[self.waypoint] or self.pos) then
      self.waypoint = self.waypoint % #self.route + 1
    end
  end,
}
