-- Places for a formation that follows in its leader's footsteps, as wide as the walls allow.
-- It teaches measuring room with `grid.raycast`.

local formation = {}

--- Tiles between ranks, and between files.
local SPACING = 1
--- The share of that which the outer files keep from a wall.
local MARGIN = 0.3

--- Where the leader has been, newest first, one step for each rank.
---@param leader Agent
---@param length integer
---@return Vec[]
local function footsteps(leader, length)
  local steps = leader.footsteps or { leader.pos }
  if leader:distance_to(steps[1]) >= SPACING then table.insert(steps, 1, leader.pos) end
  while #steps < length do
    table.insert(steps, steps[#steps] - leader.facing * SPACING)
  end
  steps[length + 1], leader.footsteps = nil, steps
  return steps
end

--- The places of ranks of `files`, or nil if a wall is in the way of one.
---@param steps Vec[]
---@param count integer
---@param files integer
---@return Vec[]?
local function ranks(steps, count, files)
  local places = {}
  for index = 0, count - 1 do
    local rank, file = math.floor(index / files) + 2, index % files - (files - 1) / 2
    local middle, across = steps[rank], (steps[rank - 1] - steps[rank]):normalized():rotated(90) * SPACING
    local edge = middle + across * (file + (file < 0 and -MARGIN or MARGIN))
    if files > 1 and grid.raycast(middle, edge) then return nil end
    places[index + 1] = middle + across * file
  end
  return places
end

--- A place for each of `count` followers, from the front rank to the rear.
---@param leader Agent
---@param count integer
---@param most_files integer
---@return Vec[]
function formation.places(leader, count, most_files)
  local steps = footsteps(leader, count + 1)
  for files = most_files, 2, -1 do
    local places = ranks(steps, count, files)
    if places then return places end
  end
  return assert(ranks(steps, count, 1))
end

return formation
