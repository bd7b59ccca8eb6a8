-- Take every coin. Arrow keys walk, Space strikes, and T saves a take.
-- The game owns the tiles, the player and the drawing. Its enemies come from foesmith's shipped scripts: edit one and
-- save while you play. Run it as `love FOLDER [PROJECT]`.

-- Your game would have its own copy of foesmith.lua.
package.path = package.path .. ";" .. love.filesystem.getSource() .. "/../../love/?.lua"
local foesmith = require("foesmith")

local LEVEL = {
  "########################",
  "#@.....#.......$.......#",
  "#......#...g...........#",
  "#..$...#.......####..$.#",
  "#......###.#####..#....#",
  "#.................#.b..#",
  "####..####........#....#",
  "#........#..~~~~..##.###",
  "#.$..b...#..~~~~.......#",
  "#........#..~~~~...g...#",
  "#...........~~~~.....$.#",
  "#....$...#.............#",
  "########################",
}
local LEGEND = { g = "guard", b = "brute", ["~"] = { cost = 3 }, ["$"] = { cost = 1 } }
local COLORS = {
  ["#"] = { 0.22, 0.25, 0.35 },
  ["~"] = { 0.15, 0.29, 0.39 },
  guard = { 0.3, 0.61, 0.91 },
  brute = { 0.94, 0.54, 0.24 },
  player = { 0.49, 0.91, 0.53 },
}
local DARK, GREY = { 0.09, 0.1, 0.14 }, { 0.33, 0.35, 0.4 }
local TILE, SPEED, RADIUS, REACH, FLASH_SECONDS = 40, 5.5, 0.375, 1.6, 0.35

---@type foesmith.Session, foesmith.Vec2, foesmith.Vec2[]
local ai, pos, coins
---@type table<integer, number>
local flashed_at = {}

---@param symbol string
---@return foesmith.Vec2[]
local function cells(symbol)
  local found = {}
  for y, row in ipairs(LEVEL) do
    for x in row:gmatch("()%" .. symbol) do found[#found + 1] = { x = x - 0.5, y = y - 0.5 } end
  end
  return found
end

---@type fun(x: number, y: number): boolean
local function fits(x, y)
  local left, right = math.floor(x - RADIUS) + 1, math.floor(x + RADIUS) + 1
  local top, bottom = LEVEL[math.floor(y - RADIUS) + 1], LEVEL[math.floor(y + RADIUS) + 1]
  return not (top:sub(left, right) .. bottom:sub(left, right)):find("#")
end

---@type fun(other: foesmith.Vec2): number
local function distance_to(other) return math.sqrt((other.x - pos.x) ^ 2 + (other.y - pos.y) ^ 2) end

---@type fun(key: string): number
local function held(key) return love.keyboard.isDown(key) and 1 or 0 end

---@param arguments string[]
function love.load(arguments)
  love.window.setMode(#LEVEL[1] * TILE, #LEVEL * TILE, { msaa = 4 })
  love.window.setTitle("foesmith in LÖVE")
  ai = foesmith.open(arguments[1] or love.filesystem.getSource() .. "/../../..", { tiles = LEVEL, legend = LEGEND })
  ai:watch()
  pos, coins = cells("@")[1], cells("$")
end

---@param key string
function love.keypressed(key)
  if key == "space" then
    flashed_at[foesmith.PLAYER] = love.timer.getTime()
    for _, agent in ipairs(ai:agents()) do
      local is_hit = agent.id ~= foesmith.PLAYER and distance_to(agent.pos) < REACH
      if is_hit then ai:damage(agent.id, 40, foesmith.PLAYER) end
    end
  elseif key == "t" then
    ai:save_take("coins.take")
  end
end

---@param seconds number
function love.update(seconds)
  seconds = math.min(seconds, 0.05)
  local dx, dy = held("right") - held("left"), held("down") - held("up")
  if (dx ~= 0 or dy ~= 0) and ai:agent(foesmith.PLAYER).alive then
    local step = SPEED * seconds / math.sqrt(dx * dx + dy * dy)
    if fits(pos.x + dx * step, pos.y) then pos.x = pos.x + dx * step end
    if fits(pos.x, pos.y + dy * step) then pos.y = pos.y + dy * step end
  end
  for index = #coins, 1, -1 do
    if distance_to(coins[index]) <= 0.6 then table.remove(coins, index) end
  end

  ai:drive(foesmith.PLAYER, pos)
  for _, event in ipairs(ai:advance(seconds)) do
    if event.type == "emit" then
      flashed_at[event.id] = love.timer.getTime()
    elseif event.type == "spawn" and event.id == foesmith.PLAYER then
      pos = { x = event.x, y = event.y }
    end
  end
end

---@param agent foesmith.Agent
local function draw_agent(agent)
  local from, to, fraction = agent.previous_pos, agent.pos, ai:fraction()
  if agent.id == foesmith.PLAYER then from, to = pos, pos end
  local x, y = (from.x + (to.x - from.x) * fraction) * TILE, (from.y + (to.y - from.y) * fraction) * TILE
  local flash = math.max(0, 1 - (love.timer.getTime() - (flashed_at[agent.id] or -math.huge)) / FLASH_SECONDS)
  local color, radius = agent.alive and COLORS[agent.kind] or GREY, agent.radius * TILE
  love.graphics.setColor(color[1] + flash, color[2] + flash, color[3] + flash)
  love.graphics.circle("fill", x, y, radius * (1 + flash / 2))
  love.graphics.setColor(DARK)
  love.graphics.line(x, y, x + agent.facing.x * radius, y + agent.facing.y * radius)
  love.graphics.setColor(0.79, 0.82, 0.85)
  local label = ("%s %.0f"):format(agent.state, agent.hp)
  love.graphics.printf(label, math.floor(x - 100), math.floor(y - radius - 18), 200, "center")
end

function love.draw()
  love.graphics.clear(DARK)
  love.graphics.setLineWidth(3)
  for _, symbol in ipairs({ "#", "~" }) do
    love.graphics.setColor(COLORS[symbol])
    for _, cell in ipairs(cells(symbol)) do
      love.graphics.rectangle("fill", (cell.x - 0.5) * TILE, (cell.y - 0.5) * TILE, TILE, TILE)
    end
  end
  love.graphics.setColor(0.94, 0.75, 0.25)
  for _, coin in ipairs(coins) do love.graphics.circle("fill", coin.x * TILE, coin.y * TILE, 7) end
  for _, agent in ipairs(ai:agents()) do draw_agent(agent) end
  local problem = ai:problems()[1]
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(problem and problem.text or #coins > 0 and #coins .. " coins left" or "You win!", 12, 13)
end
