-- A hunting ghost neither plans nor turns back: at each cell it takes the way that points nearest to a target.
-- It teaches moving cell by cell, timed states, and four kinds from one script, which differ only in their `aim`.

local WAYS = { vec(0, -1), vec(-1, 0), vec(0, 1), vec(1, 0) }

---@type table<string, fun(self: Agent): Vec>
local AIMS = {
  direct = function() return player.pos end,
  ahead = function(self) return player.pos + player.facing * self.cfg.lead end,
  -- The far side of the player from its partner, to close a trap.
  pincer = function(self)
    local partner = player:nearby(grid.width + grid.height, { kind = self.cfg.partner })[1] or self
    return player.pos + (player.pos - partner.pos)
  end,
  shy = function(self) return self:distance_to(player) > self.cfg.shyness and player.pos or self.cfg.corner end,
}

---@param self Agent
---@param target Vec
---@param speed number?
local function head_for(self, target, speed)
  self.target = target
  if self.cell and not self:move_to(self.cell, speed) then return end

  local here = grid.center(grid.cell(self.pos))
  local back = -self.way --[[@as Vec]]
  local best, least = back, math.huge -- Only a dead end turns it back.
  for _, way in ipairs(WAYS) do
    local is_open = grid.walkable(here + way) and grid.get(here + way) ~= self.cfg.gate
    local distance = (here + way - target):length()
    if is_open and way ~= back and distance < least then
      best, least = way, distance
    end
  end
  self.way, self.cell = best, here + best
  self:move_to(self.cell, speed)
end

--- Lets it pick any way at the next cell, even back.
---@param self Agent
local function forget_way(self)
  self.way = vec(0, 0)
end

---@param self Agent
local function touches_player(self)
  return player.alive and self:distance_to(player) < self.cfg.reach
end

---@type Behaviour
return {
  defaults = {
    aim = "direct", lead = 4, partner = "ghost", shyness = 6, corner = vec(0, 0), reach = 0.6, gate = "-",
    wait_time = 1, emerge_time = 1, scatter_time = 6, chase_time = 15, frightened_time = 6, blink_time = 2,
    frightened_speed = 2, eaten_speed = 9, diagonal = false, sight = 0, solid = false, hittable = false,
  },
  initial = "wait",
  transitions = { { to = "wait", when = function() return not player.alive end } },

  states = {
    wait = {
      run = function(self)
        self.cell = nil
        self:teleport(self.home)
        wait_until(function() return player.alive end)
        wait(self.cfg.wait_time)
      end,
      transitions = { { to = "emerge", on = "done" } },
    },

    emerge = {
      update = function(self) self:move_to(self.cfg.corner) end, -- Leaving the pen does take a planned path.
      transitions = { { to = "hunt", after = "emerge_time" } },
    },

    hunt = {
      initial = "scatter",
      update = function(self)
        if touches_player(self) then player:damage(player.hp) end
      end,
      transitions = { { to = "frightened", on = "fright" } },

      states = {
        scatter = {
          enter = forget_way,
          update = function(self) head_for(self, self.cfg.corner) end,
          transitions = { { to = "chase", after = "scatter_time" } },
        },

        chase = {
          enter = forget_way,
          update = function(self)
            head_for(self, AIMS[self.cfg.aim](self))
            draw.circle(self.target, 0.3, self.cfg.color)
          end,
          transitions = { { to = "scatter", after = "chase_time" } },
        },
      },
    },

    frightened = {
      color = "#4c6be8",
      enter = forget_way,
      update = function(self)
        head_for(self, self.pos + steer.flee(self, player), self.cfg.frightened_speed)
        local left = self.cfg.frightened_time - self.time_in_state
        if left < self.cfg.blink_time and left % 0.4 < 0.2 then draw.circle(self.pos, 0.55, "white") end
      end,
      transitions = {
        { to = "eaten", when = touches_player },
        { to = "frightened", on = "fright", reenter = true },
        { to = "chase", after = "frightened_time" },
      },
    },

    eaten = {
      color = "#8a93a670",
      run = function(self) self:walk_to(self.home, self.cfg.eaten_speed) end,
      transitions = { { to = "wait", on = "done" } },
    },
  },
}
