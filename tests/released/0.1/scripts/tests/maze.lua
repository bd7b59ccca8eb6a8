-- Scenario tests for the map `maze`.

local testing = require("lib.testing")
local first, reaches, comes_within = testing.first, testing.reaches, testing.comes_within

local GHOSTS = { "ghost", "ambusher", "trapper", "straggler" }
local SAFE = { map = "maze", set = { ["player.damage_scale"] = 0 } }

local function eat_a_large_pellet()
  player:teleport(grid.find("O")[1])
  wait(0.1)
  player:teleport(player.home)
end

test("ghosts move along rows and columns only", SAFE, function()
  local travelled = {}
  wait_until(function()
    for _, kind in ipairs(GHOSTS) do
      local ghost = first(kind)
      assert(math.abs(ghost.vel.x * ghost.vel.y) < 0.001)
      assert(math.min(math.abs(ghost.pos.x % 1 - 0.5), math.abs(ghost.pos.y % 1 - 0.5)) < 0.001)
      travelled[kind] = (travelled[kind] or 0) + ghost.vel:length() / 60
    end
  end, 20)
  for _, kind in ipairs(GHOSTS) do
    assert(travelled[kind] > 40)
  end
end)

test("each ghost scatters to a corner of its own", { map = "maze", set = {
  ["player.damage_scale"] = 0,
  ["ghost.scatter_time"] = 60, ["ambusher.scatter_time"] = 60,
  ["trapper.scatter_time"] = 60, ["straggler.scatter_time"] = 60,
} }, function()
  wait(8)
  local corners = { vec(23.5, 1.5), vec(1.5, 1.5), vec(23.5, 12.5), vec(1.5, 12.5) }
  for index, kind in ipairs(GHOSTS) do
    assert(comes_within(first(kind), corners[index], 1, 12), kind)
  end
end)

test("a ghost scatters for 6 seconds and chases for 15, in turn", SAFE, function()
  local ghost = first("ghost")
  assert(reaches(ghost, "scatter", 2.2))
  assert(not reaches(ghost, "chase", 5.9) and reaches(ghost, "chase", 0.2))
  assert(not reaches(ghost, "scatter", 14.9) and reaches(ghost, "scatter", 0.2))
end)

test("the four ghosts aim in four ways", SAFE, function()
  local straggler = first("straggler")
  assert(reaches(straggler, "chase", 15))
  local function put_straggler(offset)
    straggler:teleport(player.pos + offset)
    player:face(player.pos + vec(-1, 0))
    wait(0.03)
  end
  put_straggler(vec(10, 0))
  assert(first("ghost").target == player.pos)
  assert(first("ambusher").target == player.pos + vec(-4, 0))
  assert(player:distance_to((first("trapper").target + first("ghost").pos) / 2) < 0.01)
  assert(straggler.target == player.pos)
  put_straggler(vec(3, 0))
  assert(straggler.target == vec(0, 14))
end)

test("a ghost catches a player who stands still, and all start over", { map = "maze" }, function()
  assert(wait_until(function() return not player.alive end, 25))
  wait(0.1)
  for _, kind in ipairs(GHOSTS) do
    assert(first(kind).state == "wait" and first(kind).pos == first(kind).home)
  end
  assert(reaches(first("ghost"), "scatter", 4.2) and player.alive)
end)

test("a large pellet frightens ghosts for 6 seconds, and another starts the time again", SAFE, function()
  local ghost = first("ghost")
  wait(2.5)
  eat_a_large_pellet()
  assert(ghost.state == "frightened" and not reaches(ghost, "hunt", 3))
  assert(ghost.vel:length() < 2.01 and ghost:distance_to(player) > 6)
  eat_a_large_pellet()
  assert(not reaches(ghost, "hunt", 5.7) and reaches(ghost, "chase", 0.4))
end)

test("a frightened ghost is eaten, goes home, and comes out again", { map = "maze" }, function()
  local ghost = first("ghost")
  wait(3)
  eat_a_large_pellet()
  player:teleport(ghost)
  assert(reaches(ghost, "eaten", 0.1) and reaches(ghost, "wait", 4))
  assert(player.alive and ghost:distance_to(ghost.home) < 0.01 and reaches(ghost, "scatter", 2.2))
end)

test("every pellet can be reached, and eating the last one wins", SAFE, function()
  for _, symbol in ipairs({ "O", "o" }) do
    for _, pellet in ipairs(grid.find(symbol)) do
      assert(grid.path(player.home, pellet, { diagonal = false }) and first("referee").state == "playing")
      player:teleport(pellet)
      assert(wait_until(function() return grid.get(pellet) == "." end, 0.1))
    end
  end
  assert(reaches(first("referee"), "won", 0.1))
end)
