-- Scenario tests for the map `flock`.

local testing = require("lib.testing")
local first, reaches = testing.first, testing.reaches

local MEADOW = [[
##########################
#........................#
#........................#
#........................#
#..oo....................#
#..R@....................#
#........................#
#........................#
#........................#
#........................#
#........................#
##########################
#J########################
]]

local function meadow(settings)
  return { tiles = MEADOW, legend = { R = "roost", J = "referee", o = { cost = 1 } }, set = settings }
end

local function release_birds(count)
  local birds = {}
  for index = 1, count do
    birds[index] = world.spawn("boid", vec(12 + index % 5, 4 + index / 5))
  end
  wait(0)
  return birds
end

--- Averages over the birds: how alike a bird's heading is to its nearest neighbour's, and how far off that one is.
local function measure(birds)
  local likeness, gap = 0, 0
  for _, bird in ipairs(birds) do
    local neighbour = bird:nearby(8, { kind = "boid", limit = 1 })[1] or player
    likeness = likeness + bird.vel:normalized():dot(neighbour.vel:normalized())
    gap = gap + bird:distance_to(neighbour)
  end
  return likeness / #birds, gap / #birds
end

test("500 scattered boids gather, line up, and keep apart", { map = "flock" }, function()
  local birds = world.agents({ kind = "boid" })
  assert(#birds == 500 and first("hunter"))
  wait(0.05)
  local likeness_before, gap_before = measure(birds)
  wait(4)
  local likeness, gap = measure(world.agents({ kind = "boid" }))
  assert(likeness_before < 0.2 and likeness > 0.7, "headings: " .. likeness_before .. " to " .. likeness)
  assert(gap < gap_before and gap > 2 * birds[1].cfg.radius, "gaps: " .. gap_before .. " to " .. gap)
end)

test("two birds that fly side by side draw together", meadow({ ["boid.whim"] = 0 }), function()
  local one, other = world.spawn("boid", vec(6, 5)), world.spawn("boid", vec(6, 6.8))
  wait(0)
  one:push(vec(4, 0), 0.1)
  other:push(vec(4, 0), 0.1)
  wait(2)
  assert(one:distance_to(other) < 1.2 and one:distance_to(other) > 0.6)
end)

test("birds follow a whistle for 4 seconds from the last one", meadow(), function()
  local bird = release_birds(1)[1]
  player:teleport(vec(22.5, 8.5))
  world.noise(bird.pos, 1, player)
  assert(reaches(bird, "follow", 0.1) and testing.comes_within(bird, player, 1.5, 3.5))
  world.noise(bird.pos, 1, player)
  assert(not reaches(bird, "flock", 3.9) and reaches(bird, "flock", 0.3))
end)

test("enough birds led to the roost win", meadow({ ["roost.to_win"] = 15 }), function()
  release_birds(20)
  for _ = 1, 4 do
    world.noise(player.pos, 30, player)
    wait(2)
  end
  assert(first("referee").state == "won" and #world.agents({ kind = "boid" }) <= 5)
end)

test("the hunter marks and dives, birds scatter, and losses lose", meadow({ ["roost.to_lose"] = 2 }), function()
  release_birds(20)
  local hunter = world.spawn("hunter", vec(20.5, 8.5))
  assert(reaches(hunter, "mark", 3) and not reaches(hunter, "dive", 0.6) and reaches(hunter, "dive", 0.2))
  local prey = hunter.bird
  assert(reaches(prey, "scatter", 2))
  assert(reaches(first("referee"), "lost", 20) and #world.agents({ kind = "boid" }) == 18)
  hunter:despawn()
  assert(reaches(first("boid"), "flock", 1))
end)

test("the hunter gives up on a bird that is out of reach", meadow(), function()
  local bird, hunter = release_birds(1)[1], world.spawn("hunter", vec(20.5, 8.5))
  assert(reaches(hunter, "dive", 10))
  bird:teleport(first("referee"))
  assert(not reaches(hunter, "circle", 1.9) and reaches(hunter, "circle", 0.2) and bird.alive)
end)

test("a shot drives the hunter off", meadow(), function()
  local hunter = world.spawn("hunter", vec(8.5, 5.5))
  wait(0)
  player:shoot(hunter, { speed = 40 })
  assert(reaches(hunter, "flee", 1) and reaches(hunter, "circle", 4.1) and hunter:distance_to(player) > 10)
end)
