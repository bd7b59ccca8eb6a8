-- The least that a behaviour can be: it stands still, and turns to watch the player.

---@type Behaviour
return {
  defaults = { speed = 0 },
  update = function(self)
    self:face(player)
  end,
}
