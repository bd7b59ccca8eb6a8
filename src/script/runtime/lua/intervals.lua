-- `interval`: agents that rest between their turns, as AI level of detail. A timing wheel wakes them, so that a resting
-- agent costs next to nothing. All is kept by slot, so that an ordinary turn need not touch the mind.

local host, engine = ...

local tick, machine = engine.tick, engine.machine
local ready, awake, ids, minds, handles = machine.ready, machine.awake, machine.ids, machine.minds, machine.handles
local keep_request = host.keep_request

local TICKS_PER_SECOND = host.TICKS_PER_SECOND

--- By slot, for an agent that rests: the tick of its last turn, and that of its next. Else false.
---@type (integer|false)[], (integer|false)[]
local last_turns, wakes = {}, {}

local intervals = { last_turns = last_turns, wakes = wakes }

--- By tick, the slots to wake on it. One whose entry in `wakes` has changed since is skipped.
---@type table<integer, integer[]>
local alarms = {}

---@param slot integer
---@param wake integer
local function set_alarm(slot, wake)
  local due = alarms[wake] or {}
  due[#due + 1], alarms[wake], wakes[slot] = slot, due, wake
end

--- Call when slots have moved.
function intervals.renew_alarms()
  alarms = {}
  for slot, wake in ipairs(wakes) do
    if wake and wake > tick.now then
      set_alarm(slot, wake)
    end
  end
end

--- Wakes the agents whose time has come.
function intervals.wake()
  local now = tick.now
  if alarms[now] then
    for _, slot in ipairs(alarms[now]) do
      if wakes[slot] == now and (ready[slot] or not minds[slot].status) then
        awake[slot] = true
      end
    end
    alarms[now] = nil
  end
end

--- Ends an agent's rest, and with it the standing of its movement request.
---@param slot integer
local function cancel(slot)
  if last_turns[slot] then
    keep_request(handles[slot], false)
    last_turns[slot], wakes[slot] = false, false
  end
end
intervals.cancel = cancel

--- Call after a turn. The agent rests until its next one, if an active state has an `interval`.
---@param slot integer
function intervals.rest(slot)
  local state, self, now = ready[slot], handles[slot], tick.now
  local interval = (state or minds[slot].state).interval or 0
  local seconds = type(interval) == "string" and self.cfg[interval] or interval
  local period = math.floor(seconds * TICKS_PER_SECOND + 0.5)
  if period <= 1 or not state and minds[slot].status then
    return cancel(slot)
  end
  local wake = now + period - (now + ids[slot]) % period
  if wake ~= wakes[slot] then
    set_alarm(slot, wake)
  end
  last_turns[slot] = now
  keep_request(self, true)
  awake[slot] = false
end

return intervals
