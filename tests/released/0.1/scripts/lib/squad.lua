-- What riflemen know as a group: whose turn it is to attack, and where each should stand.
-- It teaches `world.shared`, and `grid.best`, which rates every cell nearby. Select a rifleman to see the ratings.

local squad = {}

-- Attack tokens. The squad queues for them, and the first `tokens` in the queue hold one each.

--- The queue is in `world.shared` and not in a local, so that it outlives a reload of this file.
---@return Agent[]
local function queue()
  world.shared.attack_queue = world.shared.attack_queue or {}
  return world.shared.attack_queue
end

---@param self Agent
---@return integer?
local function place_in_queue(self)
  for place, member in ipairs(queue()) do
    if member == self then return place end
  end
end

---@param self Agent
function squad.ask_for_token(self)
  if not place_in_queue(self) then table.insert(queue(), self) end
end

---@param self Agent
---@return boolean
function squad.has_token(self)
  return (place_in_queue(self) or math.huge) <= self.cfg.tokens
end

---@param self Agent
function squad.return_token(self)
  local place = place_in_queue(self)
  if place then table.remove(queue(), place) end
end

--- The one who is attacking from the front, if anyone is.
---@return Agent?
function squad.peeker()
  for _, member in ipairs(queue()) do
    if member:in_state("peek") then return member end
  end
end

-- Places to stand.

--- Finds the best place that no other has claimed, and claims it.
---@param self Agent
---@param around Vec
---@param score fun(place: Vec): number|false
---@return Vec?
local function claim(self, around, score)
  local mates = world.agents({ team = self.team })
  self.spot = nil
  self.spot = grid.best(around, self.cfg.search_radius, function(place)
    for _, mate in ipairs(mates) do
      if mate.spot == place then return false end
    end
    return score(place)
  end)
  return self.spot
end

---@param place Vec
---@return Vec
local function bearing(place)
  return (place - player.pos):normalized()
end

--- Right behind a wall, close by, and about `range` from the player.
---@param self Agent
---@return Vec?
function squad.find_cover(self)
  return claim(self, self.pos, function(place)
    local is_sheltered = not grid.walkable(place - bearing(place)) and not grid.los(place, player)
    return is_sheltered and -self:distance_to(place) - 2 * math.abs(player:distance_to(place) - self.cfg.range)
  end)
end

--- The nearest place with a clear shot.
---@param self Agent
---@return Vec?
function squad.find_peek(self)
  return claim(self, self.pos, function(place)
    local is_clear = player:distance_to(place) < self.cfg.shot.range and grid.los(place, player)
    return is_clear and -self:distance_to(place)
  end)
end

--- A place with a clear shot, as near as can be to a right angle from the fire that comes from `front`.
---@param self Agent
---@param front Vec
---@return Vec?
function squad.find_flank(self, front)
  return claim(self, player.pos, function(place)
    local is_clear = player:distance_to(place) >= self.cfg.flank_range and grid.los(place, player)
    local in_line = math.abs(bearing(place):dot(bearing(front))) -- 0 at a right angle, and 1 on the same line.
    return is_clear and -self.cfg.flank_weight * in_line - self:distance_to(place)
  end)
end

return squad
