-- LÖVE's side of benches/frame.rs.

local foesmith = require("foesmith")
local game = foesmith.open(assert(os.getenv("PROJECT")), { map = "crowd" })

---@return number seconds, number total
local function frame()
  local started, total = love.timer.getTime(), 0
  game:drive(foesmith.PLAYER, { 10 + game:tick() % 960 / 16, 40 })
  game:step()
  for _, agent in ipairs(game:agents()) do
    total = total + agent.pos.x + (agent.state == "chase" and agent.pos.y + agent.hp or 0)
  end
  return love.timer.getTime() - started, total
end

for line in io.lines() do
  local times = {}
  for index = 1, tonumber(line) do
    times[index] = frame()
  end
  table.sort(times)
  print(times[math.ceil(#times / 2)])
  io.flush()
end
print(game:hash())
love.event.quit()
