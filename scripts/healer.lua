-- Does whatever matters most: fleeing, reviving, healing or keeping up. Select it to see the scores.
-- It teaches utility: each entry rates itself, and may name a target, which its `run` gets as `event.target`.

---@param self Agent
local function danger(self)
  local foe = self:nearest({ hostile = true })
  return foe and 1.5 * (1 - self:distance_to(foe) / self.cfg.fear) or 0, foe
end

---@param self Agent
local function worst_wound(self)
  local worst, patient = 0, nil
  for _, friend in ipairs(self:nearby(self.cfg.sight, { team = self.team })) do
    local wound = 1 - friend.hp / friend.max_hp
    if wound > worst then worst, patient = wound, friend end
  end
  return 0.7 * worst, patient
end

---@param self Agent
local function nearest_fallen(self)
  local fallen = self:nearest({ team = self.team, alive = false })
  return fallen and 0.9 - 0.03 * self:distance_to(fallen) or 0, fallen
end

--- Comes within reach of a friend, and holds a beam on it for a while.
---@param self Agent
---@param friend Agent
---@param seconds number
---@param color string
local function tend(self, friend, seconds, color)
  while self:distance_to(friend) > self.cfg.reach do
    self:move_to(friend.pos)
    wait(0)
  end
  wait_until(function()
    draw.line(self.pos, friend.pos, color)
    draw.circle(friend.pos, 0.55, color)
  end, seconds)
end

---@type Behaviour
return {
  defaults = {
    fear = 3, reach = 4, heal = 15, heal_time = 0.8, revive_hp = 40, revive_time = 1.5, revive_cooldown = 3,
    sight = 9, corpse = 600,
  },
  update = function(self) draw.circle(self.pos, self.cfg.radius + 0.12, "#7ee2a0") end,
  utility = {
    { name = "flee", score = danger, min_time = 0.5, update = function(self)
      self:flee_from(self:nearest({ hostile = true }) or self.pos)
    end },
    { name = "revive", score = nearest_fallen, cooldown = "revive_cooldown", run = function(self, event)
      tend(self, event.target, self.cfg.revive_time, "#ffe9a0")
      return event.target:revive(self.cfg.revive_hp)
    end },
    { name = "heal", score = worst_wound, run = function(self, event)
      tend(self, event.target, self.cfg.heal_time, "#7ee2a0")
      event.target:heal(self.cfg.heal)
    end },
    { name = "follow", score = function() return 0.1 end, update = function(self)
      self:move_to(self.place or self.home)
    end },
  },
}
