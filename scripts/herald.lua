-- Counts both sides of a battle. It teaches `world.finish`, which gives `foesmith sweep` its results.

---@param team string
local function count(team)
  return #world.agents({ team = team })
end

---@type Behaviour
return {
  defaults = { team = "none", color = "transparent", speed = 0, sight = 0, solid = false, hittable = false },

  update = function()
    draw.hud("Nobody plays. Click a healer to see it choose.")
    draw.hud(string.format("Red: %d. Blue: %d.", count("red"), count("blue")))
  end,

  run = function()
    wait_until(function() return count("red") == 0 or count("blue") == 0 end)
    world.finish({ red_won = count("red") > 0, survivors = count("red") + count("blue"), seconds = world.time })
  end,
}
