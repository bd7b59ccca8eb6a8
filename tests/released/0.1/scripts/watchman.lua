-- A stealth game's guard. It teaches events (`noise`, `damaged` and a `radio` of our own), nested states that share
-- their transitions, and `self.lead`: one remembered place, whichever sense it came from.

local gun = require("lib.gun")
local suspicion = require("lib.suspicion")

---@param self Agent
---@return Agent?
local function body_in_sight(self)
  for _, body in ipairs(self:nearby(self.cfg.sight, { kind = self.kind, alive = false, visible = true })) do
    if not body.reported then return body end
  end
end

---@param self Agent
local function look_round(self)
  for _ = 1, 4 do
    self:face(self.pos + self.facing:rotated(90))
    wait(self.cfg.look_time / 4)
  end
end

---@param self Agent
local function is_caught_from_behind(self)
  local is_close = self:distance_to(player) < self.cfg.radius + player.cfg.radius + self.cfg.knockout_reach
  return player.alive and is_close and self.facing:dot(player.pos - self.pos) < 0
end

---@type Behaviour
return {
  defaults = {
    notice_time = 1.2, forget_time = 3, look_time = 2, run_speed = 4, knockout_reach = 0.1,
    radio_range = 14, radio_interval = 2, search_radius = 4, search_places = 2,
    aim_time = 0.6, reload_time = 0.8,
    shot = { damage = 34, speed = 14, range = 9, color = "#ff7a5c" },
  },
  memory = { suspicion = 0 },
  initial = "unaware",

  update = suspicion.update,
  on = {
    noise = function(self, event) self.lead = event.pos end,
    radio = function(self, event) self.lead = event.pos end,
    damaged = function(self, event) self.lead = (event.source or self).pos end,
  },

  states = {
    unaware = {
      initial = "patrol",
      update = function(self)
        if is_caught_from_behind(self) then self:damage(self.hp, player) end
      end,
      transitions = {
        { to = "alert", when = suspicion.is_sure },
        { to = "search", on = "radio" },
        { to = "search", on = "damaged" },
        { to = "stare", when = suspicion.sees_player },
        { to = "inspect", when = body_in_sight },
        { to = "investigate", on = "noise", reenter = true },
      },

      states = {
        patrol = {
          color = "#4c9be8",
          update = function(self) self:patrol() end,
        },

        stare = {
          color = "#f0c040",
          update = function(self)
            self.lead = self:last_seen(player)
            self:face(self.lead)
          end,
          transitions = {
            { to = "investigate", when = function(self) return not suspicion.sees_player(self) end },
          },
        },

        investigate = {
          color = "#f0c040",
          run = function(self)
            self:walk_to(self.lead)
            look_round(self)
          end,
          transitions = { { to = "patrol", on = "done" } },
        },

        inspect = {
          color = "#f0c040",
          enter = function(self) self.body = body_in_sight(self) end,
          run = function(self)
            self.lead = self.body.pos
            self:walk_to(self.lead, self.cfg.run_speed)
            self.body.reported = true -- A body keeps its memory, so everyone can read this.
            suspicion.radio(self, self.lead)
          end,
          transitions = { { to = "search", on = "done" } },
        },
      },
    },

    alert = {
      color = "#e5534b",
      initial = "chase",
      update = function(self)
        self.suspicion, self.lead = 1, self:last_seen(player)
        if self:cooldown("radio", self.cfg.radio_interval) then suspicion.radio(self, self.lead) end
      end,
      transitions = {
        { to = "search", when = function(self) return not suspicion.sees_player(self) end },
      },

      states = {
        chase = {
          update = function(self)
            self:move_to(player, self.cfg.run_speed)
            self:face(player)
          end,
          transitions = { { to = "shoot", after = "reload_time" } },
        },

        shoot = {
          run = function(self) gun.aim_and_fire(self, gun.at_player) end,
          transitions = { { to = "chase", on = "done" } },
        },
      },
    },

    search = {
      color = "#f08a3c",
      run = function(self)
        local lead = self.lead
        self:walk_to(lead, self.cfg.run_speed)
        look_round(self)
        for _ = 1, self.cfg.search_places do
          self:walk_to(grid.random_point(lead, self.cfg.search_radius))
          look_round(self)
        end
      end,
      transitions = {
        { to = "alert", when = suspicion.sees_player },
        { to = "search", on = "radio", reenter = true },
        { to = "search", on = "noise", reenter = true },
        { to = "search", on = "damaged", reenter = true },
        { to = "patrol", on = "done" },
      },
    },
  },
}
