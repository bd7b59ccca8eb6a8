-- Helpers for the scenario tests in scripts/tests.

local testing = {}

---@param kind string
---@return Agent
function testing.first(kind)
  return world.agents({ kind = kind })[1]
end

--- Waits until the agent is in a state, at any depth. Returns false if `seconds` pass first.
---@param agent Agent
---@param state string
---@param seconds number
---@return boolean
function testing.reaches(agent, state, seconds)
  return wait_until(function() return agent:in_state(state) end, seconds)
end

--- Waits until the agent is within `distance` of a target. Returns false if `seconds` pass first.
---@param agent Agent
---@param target Agent|Vec
---@param distance number
---@param seconds number
---@return boolean
function testing.comes_within(agent, target, distance, seconds)
  return wait_until(function() return agent:distance_to(target) <= distance end, seconds)
end

--- Kills an agent, and waits until that has happened.
---@param agent Agent
function testing.kill(agent)
  agent:damage(agent.hp / agent.cfg.damage_scale, player)
  assert(wait_until(function() return not agent.alive end, 0.1))
end

return testing
