-- Side views. Positions are the centres of cells in maps/platforms.toml.

local testing = require("lib.testing")

--- Removes every agent but the player and the one of this kind that is nearest to `pos`.
---@param kind string
---@param pos Vec
---@return Agent
local function alone(kind, pos)
  local kept = testing.first(kind)
  for _, agent in ipairs(world.agents({ kind = kind })) do
    if agent:distance_to(pos) < kept:distance_to(pos) then kept = agent end
  end
  for _, agent in ipairs(world.agents()) do
    if agent ~= kept and agent ~= player then agent:despawn() end
  end
  return kept
end

---@param agent Agent
---@param state string
---@param seconds number
local function enters(agent, state, seconds)
  assert(testing.reaches(agent, state, seconds), agent.name .. " never entered " .. state)
end

test("a sentry paces its ledge from end to end without falling off", { map = "platforms" }, function()
  local sentry = alone("sentry", vec(8.5, 11.5))
  player:teleport(vec(37.5, 17.5))
  assert(wait_until(function() return sentry.pos.x > 12.4 end, 5))
  assert(wait_until(function() return sentry.pos.x < 3.6 end, 6))
  wait(1)
  assert(sentry.state == "patrol" and sentry.on_ground and sentry.pos.y < 12)
end)

test("a sentry jumps up to the player", { map = "platforms" }, function()
  local sentry = alone("sentry", vec(26.5, 17.5))
  player:teleport(vec(31.5, 11.5))
  sentry:teleport(vec(30.5, 16.5))
  assert(wait_until(function() return sentry:distance_to(player) < 0.8 end, 6))
end)

test("a sentry climbs a ladder", { map = "platforms" }, function()
  local sentry = alone("sentry", vec(8.5, 11.5))
  sentry:teleport(vec(5.5, 11.5))
  player:teleport(vec(5.5, 5.9))
  enters(sentry, "chase", 2)
  player:teleport(vec(3.5, 5.5))
  assert(wait_until(function() return sentry:distance_to(player) < 0.8 end, 6))
end)

test("a sentry waits at the gap before the island", { map = "platforms" }, function()
  local sentry = alone("sentry", vec(8.5, 11.5))
  sentry:teleport(vec(11.5, 5.5))
  player:teleport(vec(16.5, 5.5))
  enters(sentry, "chase", 2)
  wait(6)
  assert(sentry.on_ground and sentry:distance_to(player) > 4)
  assert(not wait_until(function() return not sentry.on_ground end, 3), "it should wait without hopping")
end)

test("a leaper crosses to the island", { map = "platforms" }, function()
  local leaper = alone("leaper", vec(32.5, 5.5))
  leaper:teleport(vec(25.5, 5.5))
  player:teleport(vec(17.5, 5.5))
  assert(wait_until(function() return leaper.on_ground and leaper.pos.x < 21.4 and leaper.pos.y < 6 end, 5))
end)

test("a leaper crouches, then lands on a player who stands still", { map = "platforms" }, function()
  local leaper = alone("leaper", vec(32.5, 5.5))
  player:teleport(vec(28.5, 5.5))
  enters(leaper, "crouch", 2)
  assert(player.hp == player.max_hp)
  enters(leaper, "leap", 1)
  enters(leaper, "rest", 2)
  assert(player.hp == player.max_hp - leaper.cfg.damage)
  enters(leaper, "hunt", 2)
end)

test("a leaper misses a player who moves away, and in the end gives up", { map = "platforms" }, function()
  local leaper = alone("leaper", vec(32.5, 5.5))
  player:teleport(vec(28.5, 5.5))
  enters(leaper, "leap", 3)
  player:teleport(vec(1.5, 17.5))
  enters(leaper, "prowl", 10)
  assert(player.hp == player.max_hp)
end)

test("a leaper leaves the dead alone", { map = "platforms" }, function()
  local leaper = alone("leaper", vec(32.5, 5.5))
  player:teleport(vec(25.5, 5.5))
  enters(leaper, "hunt", 2)
  player:damage(player.hp)
  enters(leaper, "prowl", 0.2)
end)

test("a bat hangs in the air, bites once, and flies home", { map = "platforms" }, function()
  local bat = alone("bat", vec(10.5, 2.5))
  wait(2)
  assert(bat.pos == bat.home)
  player:teleport(vec(7.5, 5.5))
  enters(bat, "retreat", 3)
  enters(bat, "roost", 4)
  assert(player.hp == player.max_hp - bat.cfg.damage and bat:distance_to(bat.home) < 0.1)
end)

test("a bat gives up a long chase, and falls when it dies", { map = "platforms" }, function()
  local bat = alone("bat", vec(10.5, 2.5))
  player:teleport(vec(7.5, 5.5))
  enters(bat, "swoop", 3)
  player:teleport(vec(37.5, 17.5))
  enters(bat, "roost", 10)
  assert(player.hp == player.max_hp)
  bat:damage(bat.hp)
  assert(wait_until(function() return bat.on_ground end, 1.5))
end)

test("the player can get to every gem, and each one heals", { map = "platforms" }, function()
  local gems = world.agents({ kind = "gem" })
  for _, gem in ipairs(gems) do
    assert(grid.path(player.pos, gem.pos, { agent = player }), "no way to " .. gem.name)
  end
  local gem = gems[1]
  player:damage(50)
  wait(0.1)
  player:teleport(gem.pos)
  assert(wait_until(function() return not gem.alive end, 1))
  assert(player.hp == player.max_hp - 50 + gem.cfg.heal)
end)

test("a leaper that is still falling ends its leap", { map = "platforms" }, function()
  local leaper = alone("leaper", vec(32.5, 5.5))
  leaper:set("leap_time", 0.2)
  player:teleport(vec(28.5, 5.5))
  enters(leaper, "leap", 3)
  enters(leaper, "rest", 0.3)
  assert(not leaper.on_ground)
end)
