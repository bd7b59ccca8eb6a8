-- Walk into the lever, and every door opens with a noise. It teaches changing tiles: paths and sight adapt at once.

---@param self Agent
local function is_touched(self)
  return player.alive and self:distance_to(player) < self.cfg.reach
end

---@type Behaviour
return {
  defaults = {
    door = "D", doorway = "d", reach = 0.9, noise_radius = 7,
    team = "none", speed = 0, sight = 0, solid = false, hittable = false,
  },
  initial = "lever",

  states = {
    lever = {
      color = "#c98a4b",
      transitions = { { to = "pulled", when = is_touched } },
    },

    pulled = {
      color = "#5fb878",
      enter = function(self)
        for _, door in ipairs(grid.find(self.cfg.door)) do
          grid.set(door, self.cfg.doorway)
          world.noise(door, self.cfg.noise_radius, self)
        end
      end,
    },
  },
}
