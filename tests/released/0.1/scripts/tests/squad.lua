-- Scenario tests for the map `squad`.

local testing = require("lib.testing")
local first, reaches, kill = testing.first, testing.reaches, testing.kill

local TOUGH = { ["player.hp"] = 100000 }
local YARD = { map = "squad", set = TOUGH }
local MIDDLE = vec(16.5, 7.5)

local function soldiers()
  local all = world.agents({ kind = "rifleman" })
  table.insert(all, first("sergeant"))
  return all
end

local function soldiers_in(state)
  local found = {}
  for _, soldier in ipairs(soldiers()) do
    if soldier:in_state(state) then table.insert(found, soldier) end
  end
  return found
end

local function wait_for_one_in(state)
  assert(wait_until(function() return soldiers_in(state)[1] end, 15), "nobody reached " .. state)
  return soldiers_in(state)[1]
end

test("a shot at one rifleman rouses the whole squad, and the archer", YARD, function()
  assert(not wait_until(function() return #soldiers_in("idle") < 5 end, 1))
  first("rifleman"):damage(1, player)
  assert(wait_until(function() return #soldiers_in("fight") == 5 end, 0.1))
  assert(reaches(first("archer"), "fight", 0.1))
end)

test("riflemen hide out of sight, each in its own place, and peek out to fire", YARD, function()
  player:teleport(MIDDLE)
  local seen_hiding = {}
  wait_until(function()
    for _, soldier in ipairs(soldiers_in("hide")) do
      assert(not grid.los(soldier, player))
      for _, other in ipairs(soldiers_in("hide")) do
        assert(other == soldier or other.spot ~= soldier.spot)
      end
      seen_hiding[soldier.id] = true
    end
  end, 6)
  for _, soldier in ipairs(soldiers()) do
    assert(seen_hiding[soldier.id])
  end
  local peeker = wait_for_one_in("peek")
  assert(wait_until(function() return grid.los(peeker, player) end, 2))
  assert(reaches(peeker, "cover", 3) and reaches(peeker, "hide", 4))
end)

test("a rifleman whose cover is blown finds another", { map = "squad", set = { ["rifleman.tokens"] = 0 } }, function()
  local rifleman = first("rifleman")
  player:teleport(MIDDLE)
  assert(reaches(rifleman, "hide", 4))
  player:teleport(rifleman.pos + (rifleman.pos - player.pos):normalized() * 2)
  assert(reaches(rifleman, "cover", 1.1) and reaches(rifleman, "hide", 4) and not grid.los(rifleman, player))
end)

test("two attack at once and no more, and everyone gets a turn", YARD, function()
  first("archer"):despawn()
  player:teleport(MIDDLE)
  local most, attacked = 0, {}
  wait_until(function()
    local attackers = soldiers_in("attack")
    most = math.max(most, #attackers)
    for _, soldier in ipairs(attackers) do
      attacked[soldier.id] = true
    end
  end, 20)
  assert(most == 2 and player.hp < player.max_hp)
  for _, soldier in ipairs(soldiers()) do
    assert(attacked[soldier.id], soldier.name .. " never attacked")
  end
end)

test("a flanker fires from the side", YARD, function()
  player:teleport(MIDDLE)
  local flanker = wait_for_one_in("flank")
  local front = (soldiers_in("peek")[1].pos - player.pos):normalized()
  assert(wait_until(function() return flanker:distance_to(flanker.spot) < 0.1 end, 6))
  assert(grid.los(flanker, player) and math.abs((flanker.pos - player.pos):normalized():dot(front)) < 0.5)
end)

test("a dead attacker's token passes on", YARD, function()
  player:teleport(MIDDLE)
  assert(wait_until(function() return #soldiers_in("attack") == 2 and #soldiers_in("hide") == 3 end, 10))
  for _, soldier in ipairs(soldiers_in("attack")) do
    assert(soldier.kind == "rifleman")
    kill(soldier)
  end
  assert(wait_until(function() return #soldiers_in("attack") == 2 end, 1.2))
end)

test("an attacker that is held up gives its token back", YARD, function()
  player:teleport(MIDDLE)
  local flanker = wait_for_one_in("flank")
  flanker:set("speed", 0)
  assert(not reaches(flanker, "cover", 5) and reaches(flanker, "cover", 1.1))
end)

test("the squad breaks when its sergeant dies, and not before", YARD, function()
  player:teleport(MIDDLE)
  wait_for_one_in("attack")
  kill(first("rifleman"))
  wait(0.2)
  assert(#soldiers_in("panic") == 0)
  kill(first("sergeant"))
  assert(wait_until(function() return #soldiers_in("panic") == 3 end, 0.1))
  local rifleman = first("rifleman")
  local distance = rifleman:distance_to(player)
  assert(reaches(rifleman, "surrender", 4.1) and rifleman:distance_to(player) > distance + 2)
  assert(not reaches(first("referee"), "won", 1), "the archer fights on")
  kill(first("archer"))
  assert(reaches(first("referee"), "won", 1))
end)

test("everyone goes home when the player dies", { map = "squad", set = { ["player.respawn"] = 20 } }, function()
  player:teleport(MIDDLE)
  assert(wait_until(function() return not player.alive end, 20))
  wait(8)
  for _, enemy in ipairs(world.agents({ team = "enemy" })) do
    assert(enemy.state == "idle" and enemy:distance_to(enemy.home) < 0.5)
  end
end)

local ROW = string.rep(".", 40) .. "\n"
local FIELD = { tiles = ROW:rep(7) .. "@" .. ROW:sub(2) .. ROW:rep(7), set = TOUGH }

test("an archer keeps between 5 and 10 tiles away", FIELD, function()
  local archer = world.spawn("archer", vec(20.5, 7.5))
  assert(not reaches(archer, "fight", 0.5))
  archer:damage(1, player)
  assert(reaches(archer, "shoot", 4) and archer:distance_to(player) > 9 and archer:distance_to(player) <= 10)
  assert(wait_until(function() return player.hp < player.max_hp end, 2.5))
  player:teleport(archer.pos - vec(2, 0))
  assert(reaches(archer, "retreat", 0.1) and reaches(archer, "shoot", 2) and archer:distance_to(player) >= 5)
  player:teleport(archer.pos + vec(13, 0))
  assert(reaches(archer, "approach", 0.1))
end)

test("an archer hits a player who keeps walking in a line", FIELD, function()
  local archer = world.spawn("archer", vec(8.5, 7.5))
  player:teleport(vec(0.5, 3.5))
  assert(reaches(archer, "shoot", 1))
  player:push(vec(0, 3), 3)
  assert(wait_until(function() return player.hp < player.max_hp end, 2))
  kill(player)
  assert(reaches(archer, "idle", 0.1))
end)
