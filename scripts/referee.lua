-- Keeps the score of a map: it shows the goal, counts the player's lives, and says when the round is won or lost.
-- It teaches that the rules of a game can be an agent too, and `world.finish`, which gives a sweep its results.
-- Others end the round by broadcasting "won" or "lost".

---@param self Agent
local function has_run_out_of_lives(self)
  return self.cfg.lives > 0 and self.deaths >= self.cfg.lives
end

-- The short delay lets a slime split before the map counts as clear.
---@param self Agent
local function has_cleared_the_map(self)
  return self.cfg.fight and world.time - self.enemy_seen_at > self.cfg.clear_delay
end

---@param text string
---@return State
local function ending(text)
  return {
    enter = function(self)
      self.ended_at = world.time
      world.finish({ won = self.state == "won", lives_lost = self.deaths })
    end,
    update = function(self) draw.hud(string.format(text, self.ended_at) .. " Press R to play again.") end,
  }
end

---@type Behaviour
return {
  defaults = {
    goal = { "Stay alive." },
    lives = 3, -- 0 is no limit.
    fight = false, -- Whether defeating every enemy wins.
    clear_delay = 0.5,
    team = "none", color = "transparent", speed = 0, sight = 0, radius = 0.2, solid = false, hittable = false,
  },
  memory = { deaths = 0, enemy_seen_at = 0 },
  initial = "playing",

  states = {
    playing = {
      update = function(self)
        for _, line in ipairs(self.cfg.goal) do
          draw.hud(line)
        end
        if self.cfg.lives > 0 then draw.hud("Lives: " .. self.cfg.lives - self.deaths) end

        local enemies = #world.agents({ team = "enemy" })
        if enemies > 0 then self.enemy_seen_at = world.time end
        if self.cfg.fight then draw.hud("Enemies left: " .. enemies) end
      end,
      run = function(self)
        while true do
          wait_until(function() return player.alive end)
          wait_until(function() return not player.alive end)
          self.deaths = self.deaths + 1
        end
      end,
      transitions = {
        { to = "won", on = "won" },
        { to = "lost", on = "lost" },
        { to = "lost", when = has_run_out_of_lives },
        { to = "won", when = has_cleared_the_map },
      },
    },

    won = ending("You won, in %.1f seconds!"),
    lost = ending("You lost, after %.1f seconds."),
  },
}
