-- What holds for a whole tick: its number and the inspected agent. Also the times that states measure against it.
--
-- Every call costs a script one step. So whatever is done only for the inspected agent must be a direct call of a hook
-- that refunds its step.

local host = ...

local explain_wait = host.explain_wait

local TICKS_PER_SECOND = host.TICKS_PER_SECOND

local tick = {
  --- The tick being run; between ticks, the last one.
  now = 0,
  --- The mind that the inspector shows.
  ---@type Mind|false
  inspected = false,
  --- The slot whose turn began last.
  slot = 0,
}

--- Whether `time` has passed since the tick `since`, to the nearest tick.
---@param mind Mind
---@param state State Whose time it is.
---@param key "after"|"min_time"|"timeout"|"cooldown"
---@param time Duration
---@param since integer
---@return boolean
local function has_passed(mind, state, key, time, since)
  local seconds = type(time) == "string" and mind.self.cfg[time] or time
  local ticks = tick.now - since
  if mind == tick.inspected then
    explain_wait(key, state.name, ticks, seconds)
  end
  return ticks + 0.5 > seconds * TICKS_PER_SECOND
end
tick.has_passed = has_passed

--- Whether a `min_time` keeps the agent from leaving its states from `depth` inwards.
---@param mind Mind
---@param depth integer
---@return boolean
function tick.is_held(mind, depth)
  for _, state in ipairs(mind.state.with_min_time) do
    if state.depth >= depth and not has_passed(mind, state, "min_time", state.min_time, mind.since[state.depth]) then
      return true
    end
  end
  return false
end

return tick
