-- Scenario tests for the map `boss`.

local testing = require("lib.testing")
local first, reaches, kill = testing.first, testing.reaches, testing.kill

-- The slimes are blind, so that all harm is the golem's.
local HALL = { map = "boss", set = { ["slime.sight"] = 0, ["player.hp"] = 1000 } }

local function bring_down_to(golem, share)
  golem:damage(golem.hp - golem.max_hp * share, player)
  wait(0.05)
end

local function wake_golem()
  local golem = first("golem")
  golem:damage(1, player)
  assert(reaches(golem, "charges", 0.1))
  return golem
end

test("the golem sleeps until the player comes near", HALL, function()
  local golem = first("golem")
  assert(not reaches(golem, "charges", 1))
  player:teleport(golem.pos + vec(4, 0))
  assert(reaches(golem, "charges", 0.1))
end)

test("the golem's three phases follow its health", HALL, function()
  local golem = first("golem")
  bring_down_to(golem, 0.7)
  assert(golem:in_state("charges"))
  bring_down_to(golem, 0.6)
  assert(golem:in_state("rings") and not reaches(golem, "charges", 6))
  bring_down_to(golem, 0.3)
  assert(golem:in_state("shields") and not reaches(golem, "rings", 2))
end)

test("a charge is signalled, hurts once, and knocks the player back", HALL, function()
  local golem = wake_golem()
  player:teleport(golem.pos + vec(7, 0))
  assert(reaches(golem, "wind_up", 2))
  wait(0)
  local golem_was, player_was = golem.pos, player.pos
  assert(not reaches(golem, "charge", 0.7) and golem.pos == golem_was)
  assert(reaches(golem, "dazed", 1))
  wait(0.5)
  assert(player.hp == player.max_hp - 30 and player.pos.x > player_was.x + 2)
  assert(reaches(golem, "stalk", 1))
end)

test("a charge can be dodged, and ends at a wall or runs out", HALL, function()
  local golem = wake_golem()
  assert(reaches(golem, "wind_up", 2))
  player:teleport(player.pos + vec(3, 0))
  assert(reaches(golem, "charge", 1) and reaches(golem, "dazed", 0.7) and golem.pos.y > 15.5)

  golem:teleport(vec(3.5, 8.5))
  player:teleport(vec(20.5, 8.5))
  assert(reaches(golem, "wind_up", 3))
  player:teleport(player.pos + vec(0, 3))
  assert(reaches(golem, "dazed", 2) and golem.pos.x > 15 and golem.pos.x < 20)
  assert(player.hp == player.max_hp)
end)

test("a ring of shots is signalled, and flies every way", HALL, function()
  local golem, targets = first("golem"), {}
  golem:set("speed", 0)
  for angle = 0, 315, 45 do
    local dummy = { team = "player", sight = 0, radius = 0.7, hp = 1000 }
    table.insert(targets, world.spawn("slime", golem.pos + vec(3, 0):rotated(angle), { set = dummy }))
  end
  bring_down_to(golem, 0.6)
  assert(reaches(golem, "swell", 2) and not reaches(golem, "burst", 0.7) and targets[1].hp == 1000)
  assert(reaches(golem, "burst", 0.2) and reaches(golem, "stride", 2))
  for _, target in ipairs(targets) do
    assert(target.hp < 1000)
  end
end)

test("wisps shield the golem until the last one dies, and it calls more", HALL, function()
  local golem = first("golem")
  bring_down_to(golem, 0.3)
  assert(wait_until(function() return player.hp < player.max_hp end, 6), "the wisps shoot")
  local hp, wisps = golem.hp, world.agents({ kind = "wisp" })
  assert(#wisps == 4)
  for _, wisp in ipairs(wisps) do
    golem:damage(50, player)
    wait(0.1)
    assert(golem.hp == hp and wisp:distance_to(golem) < 3.5)
    kill(wisp)
  end
  assert(reaches(golem, "exposed", 0.1))
  wait(0)
  golem:damage(50, player)
  wait(0.1)
  assert(golem.hp == hp - 50)
  assert(reaches(golem, "shielded", 6))
  wait(0.1)
  assert(#world.agents({ kind = "wisp" }) == 4)
end)

local CELLAR = { tiles = ".........\n.s.....@.\n.........", legend = { s = "slime" } }

test("a slime crouches, hops, and hurts what it lands on", CELLAR, function()
  local slime = first("slime")
  assert(reaches(slime, "crouch", 1) and reaches(slime, "hop", 0.5) and reaches(slime, "rest", 0.5))
  assert(slime.pos.x > 3 and player.hp == 100)
  assert(wait_until(function() return player.hp < 100 end, 5) and player.hp == 88)
end)

test("slimes split twice, and the map is won when the last half dies", HALL, function()
  kill(first("golem"))
  local radius = math.huge
  for _, count in ipairs({ 2, 4, 8 }) do
    local slimes = world.agents({ kind = "slime" })
    assert(#slimes == count and slimes[1].cfg.radius < radius and first("referee").state == "playing")
    radius = slimes[1].cfg.radius
    for _, slime in ipairs(slimes) do
      slime:damage(slime.hp, player)
    end
    wait(0.2)
  end
  assert(not first("slime") and reaches(first("referee"), "won", 1))
end)
