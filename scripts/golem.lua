-- A boss with three phases. It teaches nested states: each phase is a small state machine of its own, and two
-- transitions on the outside choose between them by health.

---@param self Agent
---@param share number
local function is_below(self, share)
  return self.hp <= self.max_hp * share
end

---@param self Agent
local function sees_player(self)
  return player.alive and self:can_see(player)
end

---@param self Agent
local function approach(self)
  self:move_to(player.alive and player or self.home)
end

--- A circle that closes in as the state's time runs out: the warning before an attack.
---@param self Agent
local function warn(self)
  local left = math.max(0, 1 - self.time_in_state / self.cfg.warning_time)
  draw.circle(self.pos, self.cfg.radius + 2 * left, "#f0c040")
end

---@param self Agent
local function fire_ring(self)
  local gap = 360 / self.cfg.ring_shots
  self.ring_angle = self.ring_angle + gap / 2 -- So that standing still in one gap does not work twice.
  for index = 1, self.cfg.ring_shots do
    self:shoot(self.pos + vec(1, 0):rotated(self.ring_angle + index * gap), self.cfg.shot)
  end
end

---@param self Agent
local function has_no_wisps(self)
  for _, wisp in ipairs(self.wisps) do
    if wisp.alive then return false end
  end
  return true
end

---@type Behaviour
return {
  defaults = {
    second_phase = 0.67, third_phase = 0.33, wake_range = 5, walk_time = 1.5, warning_time = 0.8,
    charge_speed = 13, charge_time = 0.9, charge_damage = 30, knockback = 16, dazed_time = 1.2,
    rings = 3, ring_shots = 18, ring_interval = 0.5,
    shot = { damage = 15, speed = 6, radius = 0.18, color = "#ff7a5c" },
    wisps = 4, exposed_time = 4,
  },
  memory = { ring_angle = 0, wisps = {} },
  initial = "asleep",

  update = function(self)
    local corner, width = vec(5, grid.height - 0.7), grid.width - 10
    draw.rect(corner, vec(width, 0.4), "#00000090")
    draw.rect(corner, vec(width * self.hp / self.max_hp, 0.4), "#e5534b")
  end,
  transitions = {
    { to = "shields", when = function(self) return is_below(self, self.cfg.third_phase) end },
    { to = "rings", when = function(self) return is_below(self, self.cfg.second_phase) end },
  },

  states = {
    asleep = {
      color = "#8a93a6",
      transitions = {
        { to = "charges", on = "damaged" },
        { to = "charges", when = function(self) return self:distance_to(player) < self.cfg.wake_range end },
      },
    },

    charges = {
      initial = "stalk",
      states = {
        stalk = {
          color = "#f08a3c",
          update = approach,
          transitions = { { to = "wind_up", after = "walk_time", when = sees_player } },
        },

        wind_up = {
          color = "#f0c040",
          enter = function(self) self.course = (player.pos - self.pos):normalized() end,
          update = function(self)
            local far = self.pos + self.course * self.cfg.charge_speed * self.cfg.charge_time
            local stop, side = grid.raycast(self.pos, far) or far, self.course:rotated(90) * self.cfg.radius
            draw.path({ self.pos + side, stop + side, stop - side, self.pos - side }, "#e5534b")
            self:face(far)
            warn(self)
          end,
          transitions = { { to = "charge", after = "warning_time" } },
        },

        charge = {
          color = "#e5534b",
          update = function(self)
            self:move(self.course * self.cfg.charge_speed)
            if player.alive and self:distance_to(player) < self.cfg.radius + player.cfg.radius + 0.1 then
              player:damage(self.cfg.charge_damage)
              player:push(self.course * self.cfg.knockback)
              self:change_state("dazed")
            elseif not grid.walkable(self.pos + self.course * (self.cfg.radius + 0.2)) then
              self:change_state("dazed")
            end
          end,
          transitions = { { to = "dazed", after = "charge_time" } },
        },

        dazed = {
          color = "#8a93a6",
          transitions = { { to = "stalk", after = "dazed_time" } },
        },
      },
    },

    rings = {
      initial = "stride",
      states = {
        stride = {
          color = "#f08a3c",
          update = approach,
          transitions = { { to = "swell", after = "walk_time" } },
        },

        swell = {
          color = "#f0c040",
          update = warn,
          transitions = { { to = "burst", after = "warning_time" } },
        },

        burst = {
          color = "#e5534b",
          run = function(self)
            for _ = 1, self.cfg.rings do
              fire_ring(self)
              wait(self.cfg.ring_interval)
            end
          end,
          transitions = { { to = "stride", on = "done" } },
        },
      },
    },

    shields = {
      initial = "shielded",
      states = {
        shielded = {
          color = "#56c8d8",
          enter = function(self)
            for index = 1, self.cfg.wisps do
              local memory = { master = self, angle = 360 * index / self.cfg.wisps }
              self.wisps[index] = world.spawn("wisp", self.pos, { memory = memory })
            end
          end,
          update = function(self)
            draw.circle(self.pos, self.cfg.radius + 0.3, "#56c8d8")
            draw.hud("Shielded: shoot the wisps!")
            approach(self)
          end,
          before_damage = function() return 0 end,
          transitions = { { to = "exposed", when = has_no_wisps } },
        },

        exposed = {
          color = "#8a93a6",
          transitions = { { to = "shielded", after = "exposed_time" } },
        },
      },
    },
  },
}
