-- A slime hops at the player, and splits in two when it dies.
-- It teaches the `died` event, and spawning with `set`: each half is the same kind with smaller numbers.

---@param self Agent
local function split(self)
  if self.cfg.splits < 1 then return end
  local smaller = {
    splits = self.cfg.splits - 1,
    radius = self.cfg.radius * self.cfg.shrink,
    hp = self.max_hp * self.cfg.shrink,
    damage = self.cfg.damage * self.cfg.shrink,
  }
  for _, side in ipairs({ -90, 90 }) do
    world.spawn(self.kind, self.pos + self.facing:rotated(side) * smaller.radius, { set = smaller })
  end
end

---@type Behaviour
return {
  defaults = { splits = 2, shrink = 0.65, damage = 12, rest_time = 0.7, crouch_time = 0.4, hop_time = 0.35 },
  initial = "rest",
  on = { died = split },

  states = {
    rest = {
      color = "#5fb878",
      transitions = {
        { to = "crouch", after = "rest_time", when = function(self) return player.alive and self:can_see(player) end },
      },
    },

    crouch = {
      color = "#c5d957",
      enter = function(self) self.course = steer.seek(self, player) end,
      update = function(self) draw.circle(self.pos + self.course * self.cfg.hop_time, self.cfg.radius, "#c5d95790") end,
      transitions = { { to = "hop", after = "crouch_time" } },
    },

    hop = {
      color = "#c5d957",
      update = function(self)
        self:move(self.course)
        if player.alive and self:distance_to(player) < self.cfg.radius + player.cfg.radius + 0.1 then
          player:damage(self.cfg.damage)
          self:change_state("rest")
        end
      end,
      transitions = { { to = "rest", after = "hop_time" } },
    },
  },
}
