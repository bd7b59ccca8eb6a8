-- A level imported from Tiled.

test("the garden's rules give it walls, water, cover and gardeners with routes", { map = "garden" }, function()
  assert(#grid.find("~") == 12 and not grid.walkable(grid.center(5, 5)))
  assert(not grid.los(grid.center(12, 12), grid.center(16, 12)), "bushes hide")
  local gardeners = world.agents({ kind = "gardener" })
  assert(#gardeners == 3)
  wait(2)
  for _, gardener in ipairs(gardeners) do
    assert(gardener.state == "patrol" and gardener:distance_to(gardener.home) > 2)
  end
end)
