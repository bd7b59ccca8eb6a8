-- Scenario tests for the enemies of the lab. Run them with `foesmith test`.

local testing = require("lib.testing")
local first, reaches = testing.first, testing.reaches

local HALL = [[
########################
#......................#
#.@..........e.........#
#......................#
########################
]]

local function hall_with(kind, settings)
  return { tiles = HALL, legend = { e = kind }, set = settings and { [kind] = settings } }
end

local function has_speed(agent, speed)
  return math.abs(agent.vel:length() - speed) < 0.01
end

test("a sentry paces from wall to wall", hall_with("sentry", { notice = 0 }), function()
  local sentry = first("sentry")
  player:teleport(vec(1.5, 1.5))
  wait(1)
  assert(has_speed(sentry, 1.875))
  assert(wait_until(function() return sentry.pos.x > 22 end, 10))
  assert(wait_until(function() return sentry.pos.x < 2 end, 15))
end)

test("a sentry chases within 6 tiles and gives up beyond 9", hall_with("sentry"), function()
  local sentry = first("sentry")
  wait(1)
  player:teleport(sentry.pos - vec(5.5, 0))
  assert(reaches(sentry, "chase", 0.1))
  wait(0.1)
  assert(has_speed(sentry, 3.125))
  player:teleport(vec(1.5, 2.5))
  assert(not reaches(sentry, "patrol", 0.3), "it stays half a second in a state")
  assert(reaches(sentry, "patrol", 0.2))
end)

test("a sentry goes round walls to the player", { map = "lab" }, function()
  local sentry = first("sentry")
  assert(wait_until(function() return sentry:distance_to(player) < 1 end, 10))
end)

test("a sentry flees after three hits, until it is healed", hall_with("sentry"), function()
  local sentry = first("sentry")
  sentry:damage(25)
  sentry:damage(25)
  assert(not reaches(sentry, "flee", 1))
  sentry:damage(25)
  assert(reaches(sentry, "flee", 0.1))
  wait(0.1)
  assert(has_speed(sentry, 4.0625))
  sentry:heal(50)
  assert(reaches(sentry, "patrol", 1))
end)

test("a brute chases, strikes once a second, and loses interest", hall_with("brute"), function()
  local brute = first("brute")
  assert(not reaches(brute, "chase", 1))
  player:teleport(brute.pos - vec(6.2, 0))
  assert(reaches(brute, "attack", 4))
  wait(2.5)
  assert(player.hp == 100 - 3 * brute.cfg.damage)
  player:teleport(brute.pos + vec(9, 0))
  assert(reaches(brute, "chase", 0.1) and not reaches(brute, "idle", 0.1))
  player:teleport(brute.pos + vec(9.6, 0))
  assert(reaches(brute, "idle", 0.1))
end)

test("each guard keeps to its own room", { map = "lab" }, function()
  local west, east = unpack(world.agents({ kind = "guard" }))
  assert(not wait_until(function() return west.pos.x > 9 or east.pos.x < 10 end, 20))
  assert(wait_until(function() return west:distance_to(west.route[3]) < 0.5 end, 15))
end)

test("a guard chases only what it sees, then searches and gives up", { map = "lab" }, function()
  local guard = first("guard")
  player:teleport(guard.pos - guard.facing)
  assert(not reaches(guard, "chase", 0.5), "it has no eyes in its back")
  player:teleport(guard.pos + guard.facing * 3)
  assert(reaches(guard, "chase", 0.1))
  player:teleport(player.home)
  assert(reaches(guard, "search", 0.1))
  assert(reaches(guard, "patrol", 5))
end)

test("a wanderer roams, arrives home, and runs from the player", hall_with("wanderer"), function()
  local wanderer = first("wanderer")
  assert(reaches(wanderer, "arrive", 6) and wanderer:distance_to(wanderer.home) > 0.5)
  assert(reaches(wanderer, "wander", 7) and wanderer:distance_to(wanderer.home) < 0.5)
  player:teleport(wanderer.pos - vec(2, 0))
  assert(reaches(wanderer, "flee", 0.1))
  assert(reaches(wanderer, "wander", 3) and wanderer:distance_to(player) > 5)
end)

test("a wanderer gives up on a home behind a wall", { tiles = "e#...#.....@", legend = { e = "wanderer" } }, function()
  local wanderer = first("wanderer")
  wanderer:teleport(vec(3.5, 0.5))
  assert(reaches(wanderer, "arrive", 6) and reaches(wanderer, "wander", 7))
end)
