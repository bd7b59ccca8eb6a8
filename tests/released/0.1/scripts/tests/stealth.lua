-- Scenario tests for the map `stealth`.

local testing = require("lib.testing")
local first, reaches, comes_within, kill = testing.first, testing.reaches, testing.comes_within, testing.kill

-- The player starts sealed away. Each watchman stands still and looks right, unless a test gives it a speed.
local YARD = [[
##########################
#........................#
#..w.......#.............#
#..........#.............#
#....."....#.............#
#..........#.............#
#..........#.............#
##########################
#@########################
]]

local function yard(settings)
  return { tiles = YARD, legend = { w = "watchman", ['"'] = { opaque = true } }, set = { watchman = settings } }
end

--- Keeps a watchman at its post, looking right.
local function post(name, pos)
  return world.spawn("watchman", pos, { name = name, set = { speed = 0 } })
end

local STILL = { speed = 0 }

test("a watchman sees only within its cone and range", yard(STILL), function()
  local watchman = first("watchman")
  for _, offset in ipairs({ vec(-2, 0), vec(0, 3), vec(7.5, 0) }) do
    player:teleport(watchman.pos + offset)
    assert(not reaches(watchman, "stare", 0.5) and watchman.suspicion == 0)
  end
  player:teleport(watchman.pos + vec(5, 0))
  assert(reaches(watchman, "stare", 0.1))
end)

test("suspicion fills faster close up, and drains out of sight", yard(STILL), function()
  local watchman = first("watchman")
  local function suspicion_after_a_glimpse(distance)
    player:teleport(watchman.home + vec(distance, 0))
    wait(0.4)
    local level = watchman.suspicion
    player:teleport(player.home)
    assert(reaches(watchman, "investigate", 0.1), "a glimpse is not enough for an alert")
    assert(wait_until(function() return watchman.suspicion == 0 end, 3))
    assert(reaches(watchman, "patrol", 8))
    return level
  end
  watchman:set("speed", 3)
  local far = suspicion_after_a_glimpse(6.5)
  watchman:set("speed", 0)
  watchman:teleport(watchman.home)
  watchman:face(watchman.pos + vec(1, 0))
  wait(0.1)
  watchman:set("speed", 3)
  assert(far > 0 and suspicion_after_a_glimpse(2.5) > far)
end)

test("a watchman that is sure chases, aims, and only then shoots", yard(STILL), function()
  local watchman = first("watchman")
  player:teleport(watchman.pos + vec(6, 0))
  assert(not reaches(watchman, "alert", 0.6) and reaches(watchman, "chase", 0.7))
  assert(reaches(watchman, "shoot", 1) and watchman:distance_to(player) < 5)
  assert(not wait_until(function() return player.hp < 100 end, 0.5))
  assert(wait_until(function() return player.hp < 100 end, 0.6) and watchman:in_state("chase"))
end)

test("tall grass hides the player", yard(STILL), function()
  local watchman = first("watchman")
  player:teleport(grid.find('"')[1])
  assert(not reaches(watchman, "stare", 1))
  player:teleport(player.pos + vec(0, -1))
  assert(reaches(watchman, "stare", 0.1))
end)

test("a watchman searches the last known place, and gives up", yard(), function()
  local watchman, place = first("watchman"), vec(9.5, 2.5)
  player:teleport(place)
  assert(reaches(watchman, "alert", 2))
  player:teleport(player.home)
  assert(reaches(watchman, "search", 0.1) and comes_within(watchman, place, 0.1, 3))
  assert(not reaches(watchman, "patrol", 4) and reaches(watchman, "patrol", 20))
end)

test("a watchman investigates the latest noise, but hears none through a wall", yard(), function()
  local watchman = first("watchman")
  watchman:teleport(vec(10.5, 6.5))
  wait(0)
  world.noise(vec(12.5, 6.5), 5)
  assert(not reaches(watchman, "investigate", 0.2))
  world.noise(vec(2.5, 6.5), 12)
  assert(reaches(watchman, "investigate", 0.1))
  world.noise(vec(14.5, 3.5), 20)
  assert(comes_within(watchman, vec(14.5, 3.5), 0.1, 8) and reaches(watchman, "patrol", 3))
end)

test("an alert is radioed to those in range", yard(STILL), function()
  local near, far = post("near", vec(13.5, 5.5)), post("far", vec(23.5, 5.5))
  player:teleport(vec(6.5, 2.5))
  assert(reaches(first("watchman"), "alert", 1.5) and reaches(near, "search", 0.1))
  assert(far.state == "patrol")
  assert(reaches(near, "alert", 4), "it comes round the wall, and needs no meter now")
end)

test("a searching watchman follows each new lead", yard(STILL), function()
  local watchman, other = first("watchman"), post("other", vec(23.5, 5.5))
  watchman:damage(1, other)
  assert(reaches(watchman, "search", 0.1) and comes_within(watchman, other, 1.5, 7))
  world.noise(vec(14.5, 5.5), 30, other)
  assert(comes_within(watchman, vec(14.5, 5.5), 0.1, 3))
  watchman:send("radio", { pos = vec(14.5, 1.5) })
  assert(comes_within(watchman, vec(14.5, 1.5), 0.1, 2))
  watchman:damage(1, other)
  assert(comes_within(watchman, other, 1.5, 3))
end)

test("a watchman can be knocked out from behind only", yard(STILL), function()
  local watchman = first("watchman")
  player:teleport(watchman.pos + vec(0.8, 0))
  wait(0.2)
  assert(watchman.hp == watchman.max_hp)
  player:teleport(watchman.pos - vec(0.8, 0))
  assert(wait_until(function() return not watchman.alive end, 0.1))
end)

test("a body is inspected and radioed, once", yard(), function()
  local finder, victim, other = first("watchman"), post("victim", vec(9.5, 2.5)), post("other", vec(15.5, 5.5))
  kill(victim)
  assert(reaches(finder, "inspect", 0.1) and other.state == "patrol")
  assert(reaches(finder, "search", 3) and finder:distance_to(victim) < 1 and reaches(other, "search", 0.1))
  other:despawn()
  assert(reaches(finder, "patrol", 25))
  finder:teleport(finder.home)
  wait(0)
  finder:face(victim)
  assert(not reaches(finder, "inspect", 1))
end)

test("the camera sweeps on its post, and calls the watchmen", { map = "stealth" }, function()
  local camera, least, most = first("camera"), math.huge, -math.huge
  wait_until(function()
    local angle = camera.facing:angle() % 360
    least, most = math.min(least, angle), math.max(most, angle)
  end, 7)
  assert(most - least > 60 and camera.pos == camera.home)

  player:teleport(camera.pos + camera.facing * 2)
  assert(reaches(camera, "focus", 0.1))
  player:teleport(player.home)
  assert(reaches(camera, "sweep", 0.1))
  player:teleport(camera.pos + camera.facing * 2)
  assert(reaches(camera, "alarm", 1))
  player:teleport(player.home)
  assert(reaches(first("watchman"), "search", 0.1) and reaches(camera, "sweep", 0.1))
end)

local BLIND = { map = "stealth", set = { ["watchman.sight"] = 0, ["camera.sight"] = 0 } }

test("the lever opens the vault, and the loot brought home wins", BLIND, function()
  local lever, loot = first("lever"), first("loot")
  assert(not grid.path(player, loot))
  player:teleport(lever)
  assert(reaches(lever, "pulled", 0.1))
  wait(0.1)
  assert(grid.path(player, loot))
  player:teleport(loot)
  assert(reaches(loot, "carried", 0.1) and first("referee").state == "playing")
  player:teleport(player.home)
  assert(reaches(first("referee"), "won", 0.1))
end)

test("dying puts the loot back, and the third death loses", BLIND, function()
  local loot, referee = first("loot"), first("referee")
  player:teleport(loot)
  assert(reaches(loot, "carried", 0.1))
  player:teleport(vec(16.5, 9.5))
  assert(comes_within(loot, vec(16.5, 9.5), 1, 0.1))
  for _ = 1, 3 do
    assert(wait_until(function() return player.alive end, 3) and referee.state == "playing")
    kill(player)
    assert(comes_within(loot, loot.home, 0, 0.1))
  end
  assert(reaches(referee, "lost", 0.1))
end)
