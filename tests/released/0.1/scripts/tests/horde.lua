-- The enemies of the horde, one at a time.

test("a zombie sees, chases, bites and gives up", {
  tiles = "@......z" .. string.rep(".", 40),
  legend = { z = "zombie" },
}, function()
  local zombie = world.agents({ kind = "zombie" })[1]
  assert(wait_until(function() return zombie.state == "attack" end, 3))
  wait(1.5)
  assert(player.hp == 100 - 2 * zombie.cfg.damage)
  player:teleport(vec(47.5, 0.5))
  assert(wait_until(function() return zombie.state == "patrol" end, 0.2))
end)

test("in the horde the player keeps moving, and draws a crowd", { map = "horde" }, function()
  assert(#world.agents({ kind = "zombie" }) == 10000)
  wait(1)
  assert(player:distance_to(player.home) > 4)
  assert(player:nearby(8, { kind = "zombie" })[1].state ~= "patrol")
end)
