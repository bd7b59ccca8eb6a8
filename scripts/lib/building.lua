-- Builds walls and towers with the keep's gold. It teaches `grid.path` with `blocked`: would this seal the way?

local building = {}

local FLOOR, WALL = ".", "w"
local KEYS = { { "mouse_right", "wall" }, { "z", "tower" }, { "x", "frost" }, { "q", "seeker" } }

--- Whether a wall here would cut any ground off from the keep. If it does, some of that ground is next to it.
---@param keep Agent
---@param place Vec
local function would_seal(keep, place)
  for _, side in ipairs({ vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }) do
    if grid.walkable(place + side) and not grid.path(place + side, keep, { blocked = { place } }) then return true end
  end
  return false
end

--- A tower stands on a wall, and makes one if there is none. Returns why it cannot be built, or nil once it is.
---@param keep Agent
---@param what string "wall", or a kind of tower.
---@param place Vec The centre of a cell.
---@return string?
function building.build(keep, what, place)
  local symbol, price = grid.get(place), keep.cfg.prices[what]
  for _, other in ipairs(world.agents({ team = keep.team })) do
    if other:distance_to(place) < 0.5 then return "taken" end
  end
  if symbol ~= FLOOR and (symbol ~= WALL or what == "wall") then return "taken" end
  if keep.gold < price then return "too little gold" end
  if symbol == FLOOR and would_seal(keep, place) then return "that would seal the way" end

  keep.gold = keep.gold - price
  grid.set(place, WALL)
  if what ~= "wall" then world.spawn(what, place) end
  return nil
end

--- Call on every tick. It builds one thing at most, since two walls that each leave a way may together seal it.
---@param keep Agent
function building.follow_mouse(keep)
  local place = grid.center(grid.cell(input.pointer))
  draw.rect(place - vec(0.5, 0.5), vec(1, 1), "#ffffff18")
  for _, binding in ipairs(KEYS) do
    if input.down(binding[1]) or input.pressed(binding[1]) then
      local refusal = building.build(keep, binding[2], place)
      if refusal and refusal ~= "taken" then draw.text(place - vec(0, 1), refusal, "#e5534b") end
      return
    end
  end
end

return building
