-- A side-view boss as a behaviour tree. It teaches the kinds of list: a selector as an order of priority, a random list
-- of weighted attacks that never repeats one, and sequences that warn before they hit. Enough damage staggers it.

---@param self Agent
local function is_in_reach(self)
  return self:distance_to(player) < self.cfg.reach
end

--- An entry that turns to the player and warns, with a ring that closes. Each needs a name of its own.
---@param name string
---@return Entry
local function wind_up(name)
  return {
    name = name,
    color = "#f0c040",
    enter = function(self) self:face(vec(player.pos.x, self.pos.y)) end,
    update = function(self)
      draw.circle(self.pos, self.cfg.radius + 1.5 * (1 - self.time_in_state / self.cfg.wind_up), "#f0c040")
    end,
    run = function(self) wait(self.cfg.wind_up) end,
  }
end

--- Strikes, and throws back whoever it hits. Missing is a failure.
---@param self Agent
---@param range number
local function smash(self, range)
  local victim = self:strike({ range = range, arc = 150, damage = self.cfg.damage })[1]
  if victim then victim:push(vec(self.facing.x * 12, -9), 0.25) end
  return victim ~= nil
end

---@type Behaviour
return {
  defaults = {
    wake_range = 16, reach = 2.4, patience = 3, wind_up = 0.7, pause = 0.8, damage = 30,
    rush_speed = 12, rush_time = 1.2, poise = 160, stagger_time = 2,
    boulder = { gravity = true, speed = 10, damage = 20, splash = 1.6, radius = 0.35 },
  },
  memory = { strain = 0 },
  on = { damaged = function(self, hit) self.strain = self.strain + hit.amount end },

  selector = {
    { name = "stagger", color = "#56c8d8",
      when = function(self) return self.strain >= self.cfg.poise end,
      before_damage = function(_, hit) return 2 * hit.amount end,
      run = function(self) wait(self.cfg.stagger_time) end,
      exit = function(self) self.strain = 0 end },

    -- The cooldown is a pause between attacks. It also lets one that has failed be tried again.
    { name = "attack", color = "#e5534b", cooldown = "pause", no_repeat = true,
      when = function(self) return player.alive and self:distance_to(player) < self.cfg.wake_range end,
      random = {
        { name = "swipe", weight = 3, sequence = {
          { name = "close_in", color = "#f08a3c", timeout = "patience",
            update = function(self) self:move_to(player) end,
            run = function(self) wait_until(function() return is_in_reach(self) end) end },
          wind_up("raise"),
          { name = "swing", run = function(self) return smash(self, self.cfg.reach) end },
        } },
        { name = "charge", weight = 2, sequence = {
          wind_up("stamp"),
          { name = "rush", timeout = "rush_time",
            update = function(self) self:move(self.facing * self.cfg.rush_speed) end,
            run = function(self)
              wait_until(function() return self:distance_to(player) < self.cfg.radius + 0.6 end)
              return smash(self, self.cfg.radius + 0.6)
            end },
        } },
        { name = "lob", weight = function(self) return is_in_reach(self) and 0.5 or 3 end, sequence = {
          wind_up("heave"),
          { name = "throw", run = function(self) self:shoot(player, self.cfg.boulder) end },
        } },
      } },

    { name = "rest", update = function(self) self:face(player) end },
  },
}
