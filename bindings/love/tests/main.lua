-- Checks the binding, and then makes the run of examples/embed.rs on the project in `ai`: love GAME TAKE

local foesmith = require("foesmith")
local PLAYER = foesmith.PLAYER

local function fails(words, call, ...)
  local ok, message = pcall(call, ...)
  assert(not ok and message:find(words, 1, true), message)
end

local function check_the_binding()
  local script = "return { update = function(self) draw.circle(self.pos, 2, 'red') draw.hud('hello')\n"
    .. "self.is_home = self:in_area('den')\n"
    .. "if input.down('e') then self:shoot(input.pointer) end end }"
  local level = { tiles = "@.f.f#.", legend = { f = "foe" }, areas = { den = { 4, 0, 1, 1 } } }
  local game = foesmith.from_texts({ ["scripts/foe.lua"] = script }, level)
  local before = game:agents()
  game:despawn(2)
  game:set_key("e", true)
  game:point_at({ x = 9, y = 0.5 })
  game:advance(0.025)
  local after, shape = game:agents(), game:shapes()[1]
  assert(#after == 2 and after[2] == before[3] and after[2].pos.x == 4.5 and game:agent(3).name == "foe#3")
  assert(game:tick() == 1 and math.abs(game:fraction() - 0.5) < 1e-6 and game:hud()[1] == "hello")
  assert(shape.type == "circle" and shape.points[1].x == 4.5 and shape.color[1] == 1 and game:shots()[1].vel.x > 0)
  assert(game:path({ 0.5, 0.5 }, { 3.5, 0.5 })[4].x == 3.5 and not game:path({ 0.5, 0.5 }, { 6.5, 0.5 }, 3))
  assert(game:line_of_sight({ 0.5, 0.5 }, { 6.5, 0.5 }) == false)
  assert(game:tiles()[1] == ".....#." and game:memory(3, "is_home") == true)

  game:set_memory(3, "job", { at = { x = 1, y = 2 }, steps = { "a", false, 3 } })
  local job = game:memory(3, "job")
  assert(job.at.y == 2 and job.steps[1] == "a" and job.steps[2] == false and game:memory(3, "none") == nil)
  job.steps[4] = job
  fails("holds itself", game.set_memory, game, 3, "job", job)
  fails("function", game.send, game, 3, "order", { print })
  fails("main.lua:", function() game:heal(2, 1) end)
  fails("finite", game.drive, game, PLAYER, { 0 / 0, 1 })
  fails("no such folder", foesmith.open, "no such folder")
  fails("`gravty`", foesmith.open, "ai", { gravty = 40 })
  fails("string of symbols", foesmith.open, "ai", { tiles = { { 1, 0 } } })
  fails("nowhere/a.take", game.save_take, game, "nowhere/a.take")
  local imported = foesmith.open("ai", { map = "outside" })
  assert(#imported:problems() == 0 and imported:tiles()[1] == "..#")
  game:set_text("scripts/foe.lua", "return {\n  oops oops }")
  assert(game:problems()[1].line == 2 and game:step()[1].type == "error")
  game:close()
  fails("null", game.step, game)
end

function love.load(arguments)
  check_the_binding()
  local game = foesmith.open("ai", {
    tiles = "##############\n#@...........#\n#.....#......#\n#..~~.#......#\n#............#\n##############",
    legend = { ["~"] = { cost = 3 } },
    seed = 7,
    set = { ["guard.speed"] = 2.5 },
  })
  game:watch()
  local guard = game:spawn("guard", { 8.5, 3.5 })
  local brute = game:spawn("brute", { 11.5, 4.5 })
  local sentry = game:spawn("sentry", { 2.5, 4.5 })
  local acts = {
    [30] = function() game:noise({ 7.5, 4.5 }, 6, PLAYER) end,
    [60] = function() game:damage(sentry, 75, PLAYER, { fire = true }) end,
    [90] = function() game:set_tile({ 6, 4 }, "#") end,
    [120] = function() game:send(guard, "alarm", { pos = { x = 2, y = 2 } }) end,
    [150] = function() game:heal(sentry, 40) end,
    [180] = function() game:tune("brute", "speed", 4) end,
    [200] = function() game:set(brute, "damage", 7) end,
    [220] = function() game:set_memory(guard, "mood", "angry") end,
    [280] = function() game:despawn(sentry) end,
  }
  for tick = 0, 5 * foesmith.TICKS_PER_SECOND - 1 do
    collectgarbage()
    game:drive(PLAYER, { 1.5 + tick / 32, 1.5 })
    if acts[tick] then acts[tick]() end
    for _, event in ipairs(game:step()) do
      if event.type == "emit" then print(("tick %d: %s emits %s"):format(event.tick, event.name, event.signal)) end
    end
  end
  for _, agent in ipairs(game:agents()) do
    print(("%s is in %s with %.0f hp"):format(agent.name, agent.state, agent.hp))
  end
  print("hash " .. game:hash())
  game:save_take(arguments[1])
  love.event.quit()
end
