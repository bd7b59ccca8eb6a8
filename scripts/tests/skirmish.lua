-- Scenario tests for the two companies.

local testing = require("lib.testing")
local first, reaches = testing.first, testing.reaches

local FIELD = {
  tiles = string.rep("....................\n", 6) .. "###################@",
  set = { player = { team = "none" } },
}

local function spawn(kind, team, x, y, set)
  set = set or {}
  set.team = team
  return world.spawn(kind, vec(x, y), { set = set })
end

--- How far apart its outermost troops are, across the way east.
local function width(captain)
  local top, bottom = math.huge, -math.huge
  for _, troop in ipairs(captain.troops) do
    top, bottom = math.min(top, troop.pos.y), math.max(bottom, troop.pos.y)
  end
  return bottom - top
end

test("a company closes up for a door, and forms again", {
  tiles = [[
    .......#####...............
    .......#####...............
    ...........................
    ..........................@
    .......#####...............
    .......#####...............
  ]],
  set = { captain = { sight = 0, pace = 2, files = 4, company = { "soldier", "soldier", "soldier", "soldier" } } },
}, function()
  local captain = spawn("captain", "red", 3.5, 3)
  wait(0.1)
  assert(width(captain) > 2.7)
  assert(wait_until(function() return captain.pos.x > 11 end, 6) and width(captain) < 1.4)
  assert(wait_until(function() return captain.pos.x > 18 end, 6) and width(captain) > 2.7)
  for _, troop in ipairs(captain.troops) do
    assert(troop.state == "march" and troop:distance_to(captain) < 3)
  end
end)

test("a soldier hunts the other side and spares its own, and a bowman keeps its distance", FIELD, function()
  local foe, friend = spawn("walker", "blue", 12, 3, { hp = 100 }), spawn("walker", "red", 11.5, 3)
  local soldier, bowman = spawn("soldier", "red", 3, 3), spawn("bowman", "red", 3, 1)
  assert(reaches(soldier, "hunt", 0.1) and reaches(soldier, "attack", 4))
  assert(wait_until(function() return not foe.alive end, 8))
  assert(friend.hp == friend.max_hp and bowman:distance_to(foe) > 5)
end)

test("a healer heals, revives first, and flees before either", FIELD, function()
  local healer = spawn("healer", "red", 8, 3)
  local hurt, fallen = spawn("soldier", "red", 10, 2), spawn("soldier", "red", 10, 4)
  assert(reaches(healer, "follow", 0.1))
  hurt:damage(40)
  assert(reaches(healer, "heal", 0.1) and wait_until(function() return hurt.hp > 60 end, 1))
  testing.kill(fallen)
  assert(reaches(healer, "revive", 0.1) and wait_until(function() return fallen.alive end, 2))
  assert(fallen.hp == healer.cfg.revive_hp)
  spawn("soldier", "blue", healer.pos.x - 0.8, healer.pos.y)
  assert(reaches(healer, "flee", 0.2))
end)

test("the raiders lie still until enough of red are in the meadow", { map = "skirmish" }, function()
  local raider = first("raider")
  wait(0.1)
  local red = world.agents({ team = "red" })
  for index = 1, raider.cfg.enough do
    assert(not reaches(raider, "raid", 0.05) and raider.pos == raider.home)
    red[index]:teleport(vec(18 + index, 12))
  end
  assert(reaches(raider, "raid", 0.1))
  assert(testing.comes_within(raider, vec(20, 11), 4, 2))
end)
