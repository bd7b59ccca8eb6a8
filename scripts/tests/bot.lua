-- Scenario tests for the bot that plays in the player's place.

local first = require("lib.testing").first

--- A slime that stands still and lasts, at the far end of a room.
local function range(tiles, aim_error)
  local slime, bot = { sight = 0, hp = 10000, speed = 0 }, { script = "bot", aim_error = aim_error }
  return { tiles = tiles, legend = { s = "slime" }, set = { slime = slime, player = bot } }
end

local OPEN = string.rep("..............\n", 6) .. ".@.....s......\n" .. string.rep("..............\n", 6)

local function damage_in(seconds)
  wait(seconds)
  return first("slime").max_hp - first("slime").hp
end

test("with true aim the bot hits with every shot, and keeps its distance", range(OPEN, 0), function()
  assert(damage_in(6) >= 28 * 20)
  assert(math.abs(player:distance_to(first("slime")) - player.cfg.distance) < 1.5)
end)

test("with poor aim the bot mostly misses", range(OPEN, 60), function()
  assert(damage_in(6) < 15 * 20)
end)

test("the bot walks round a wall to find its target", range("@..#..s\n...#...\n.......", 0), function()
  assert(damage_in(0.3) == 0 and damage_in(3) > 0)
end)
