-- The knight and the ogre, each alone with the player on a flat floor.

local testing = require("lib.testing")

---@param kind string
---@param set table? The enemy's settings.
---@return TestOptions
local function arena(kind, set)
  return {
    tiles = ("."):rep(24) .. ("\n" .. ("."):rep(24)):rep(7) .. "\n......@.......e.........",
    legend = { e = { kind = kind, facing = 180 } },
    gravity = 40,
    set = { [kind] = set, player = { hp = 10000 } },
    timeout = 90,
  }
end

--- Has the player shoot, and returns how much health the target lost.
---@param target Agent
---@return number
local function shoot(target)
  local before = target.hp
  player:shoot(target, { speed = 40, damage = 10 })
  wait(0.3)
  return before - target.hp
end

test("the knight's shield stops shots from the front, and it is slow to turn", arena("knight"), function()
  local knight = testing.first("knight")
  assert(testing.reaches(knight, "advance", 1) and shoot(knight) == 0)
  player:teleport(knight.pos + vec(4, 0))
  assert(testing.reaches(knight, "turn", 0.1) and shoot(knight) == 10)
  assert(testing.reaches(knight, "advance", 1) and shoot(knight) == 0)
end)

test("the knight lowers its shield to thrust, and a step back dodges that", arena("knight"), function()
  local knight = testing.first("knight")
  assert(testing.reaches(knight, "thrust", 6))
  player:teleport(player.pos - vec(3, 0))
  assert(shoot(knight) == 10 and knight.state == "thrust")
  assert(testing.reaches(knight, "advance", 2) and player.hp == player.max_hp)
  assert(wait_until(function() return player.hp == player.max_hp - knight.cfg.damage end, 4))
  assert(testing.reaches(knight, "stand", 2))
end)

test("the ogre uses every attack, never one twice running, and warns first", arena("ogre"), function()
  local ogre, last, used = testing.first("ogre"), nil, {}
  local attacks = { raise = "swipe", stamp = "charge", heave = "lob" }
  for _ = 1, 12 do
    local hp = player.hp
    player:teleport(vec(ogre.pos.x + (ogre.pos.x > 12 and -5 or 5), 8.5))
    assert(wait_until(function() return attacks[ogre.state] end, 5))
    local attack = attacks[ogre.state]
    assert(attack ~= last, attack .. " came twice")
    wait(ogre.cfg.wind_up - 0.1)
    assert(player.hp == hp, attack .. " hit without a warning")
    assert(wait_until(function() return player.hp < hp end, 2), attack .. " missed a player who stood still")
    last, used[attack] = attack, true
    wait(0.1)
  end
  assert(used.swipe and used.charge and used.lob)
end)

test("the ogre gives up on a player that it cannot reach, and lobs", arena("ogre", { speed = 0 }), function()
  local ogre = testing.first("ogre")
  assert(testing.reaches(ogre, "close_in", 30))
  assert(testing.reaches(ogre, "rest", ogre.cfg.patience + 0.1))
  assert(testing.reaches(ogre, "heave", 30))
end)

test("enough damage breaks off a wind-up, and a staggered ogre takes double", arena("ogre"), function()
  local ogre = testing.first("ogre")
  assert(testing.reaches(ogre, "stamp", 30))
  ogre:damage(ogre.cfg.poise, player)
  assert(testing.reaches(ogre, "stagger", 0.1) and shoot(ogre) == 20)
  assert(testing.reaches(ogre, "attack", ogre.cfg.stagger_time) and shoot(ogre) == 10)
end)

test("the duel is won by defeating both, and the ogre waits in its hall", { map = "duel" }, function()
  local ogre = testing.first("ogre")
  wait(1)
  assert(ogre.state == "rest")
  local knight = testing.first("knight")
  player:teleport(knight.pos + vec(2, 0))
  wait(0)
  testing.kill(knight)
  testing.kill(ogre)
  assert(testing.reaches(testing.first("referee"), "won", 1))
end)
