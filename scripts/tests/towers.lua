-- Scenario tests for the tower defence.

local building, testing = require("lib.building"), require("lib.testing")
local first, comes_within = testing.first, testing.comes_within

--- A strip with a tower and a keep that sends no waves.
local function strip(tower)
  return {
    tiles = [[
      .......T........#@
      ...............K#.
    ]],
    legend = { T = tower, K = "keep" },
    set = { keep = { waves = {} } },
  }
end

local QUIET = { map = "towers", set = { keep = { waves = {}, first_gold = 100 } } }

local function creep(kind, x, y, set)
  return world.spawn(kind, vec(x, y), { set = set, memory = { keep = first("keep"), bounty = 5 } })
end

test("a cannon fires at the first in line, and its splash hits those beside it", strip("tower"), function()
  local slow = { speed = 0.1 }
  local nearest, leader = creep("walker", 7.5, 1.5, slow), creep("walker", 11, 1.5, slow)
  local beside = creep("walker", 10.7, 1.9, slow)
  assert(wait_until(function() return leader.hp < leader.max_hp end, 1))
  assert(beside.hp == leader.hp and nearest.hp == nearest.max_hp)
end)

test("frost slows a creep, and wears off", strip("frost"), function()
  local walker = creep("walker", 5, 1.5)
  local speed = walker.cfg.speed
  assert(wait_until(function() return walker.cfg.speed < speed end, 1))
  first("frost"):despawn()
  assert(wait_until(function() return walker.cfg.speed == speed end, 2.1))
end)

test("a seeker homes on a flier that a straight shot would miss, and earns its bounty", strip("seeker"), function()
  local flier, gold = creep("flier", 7.5, 1.8, { speed = 6 }), first("keep").cfg.first_gold
  assert(wait_until(function() return first("keep").gold == gold + 5 end, 2))
  assert(not flier.alive and first("keep").hp == first("keep").max_hp)
end)

test("a walker takes the bridges, a swimmer the river, and a flier crosses the walls", QUIET, function()
  for _, tower in ipairs(world.agents({ kind = { "tower", "frost", "seeker" } })) do
    tower:despawn()
  end
  local keep, fast, crossed = first("keep"), { speed = 12 }, {}
  local creeps = { creep("walker", 2, 4, fast), creep("swimmer", 2, 5, fast), creep("flier", 2, 2.6, fast) }
  assert(wait_until(function()
    for _, each in ipairs(creeps) do
      crossed[each.kind .. grid.get(each)] = true
    end
    return keep.hp == keep.max_hp - 3
  end, 10))
  assert(crossed["walker="] and crossed["swimmer~"] and crossed["flierw"])
  assert(not crossed["walker~"] and not crossed["walkerw"] and not crossed["swimmerw"])
end)

test("walls cost gold, and none may seal the way", QUIET, function()
  local keep = first("keep")
  for y = 1, 19 do
    assert(building.build(keep, "wall", grid.center(6, y)) == nil)
    wait(0)
  end
  assert(building.build(keep, "tower", grid.center(6, 20)) == "that would seal the way")
  assert(building.build(keep, "frost", grid.center(6, 2)) == nil)
  wait(0)
  assert(building.build(keep, "frost", grid.center(6, 2)) == "taken")
  assert(keep.gold == 100 - 19 * 2 - 30)
  assert(building.build(keep, "tower", grid.center(8, 2)) == "too little gold")
end)

test("the round is won after the last wave", {
  map = "towers",
  set = { keep = { waves = { { kinds = { "walker" }, count = 3, seconds = 0.5, gold = 30 } } } },
}, function()
  assert(not testing.reaches(first("referee"), "won", 3))
  for _, walker in ipairs(world.agents({ kind = "walker" })) do
    testing.kill(walker)
  end
  assert(testing.reaches(first("referee"), "won", 0.2) and first("keep").gold == first("keep").cfg.first_gold + 30)
end)

test("the round is lost when the keep falls", {
  map = "towers",
  set = { keep = { hp = 1 } },
}, function()
  local keep = first("keep")
  assert(comes_within(creep("flier", keep.pos.x - 2, keep.pos.y), keep, 1.5, 1))
  assert(testing.reaches(first("referee"), "lost", 0.2))
end)
