-- The loop of a tick: a turn for each agent in id order, and then one for the running test.

local host, engine = ...

local event_queue, intervals, machine = engine.event_queue, engine.intervals, engine.machine
local minds, tick = engine.minds, engine.tick
local begin_turn, turn, plain_turns, rest = host.begin_turn, machine.turn, machine.plain_turns, intervals.rest
local all, handles, ready, awake = machine.minds, machine.handles, machine.ready, machine.awake
local last_turns = intervals.last_turns
local find = table.find

local TICKS_PER_SECOND = host.TICKS_PER_SECOND
local DT = 1 / TICKS_PER_SECOND

local scheduler = {}

--- The last slot that has a turn in this tick.
local last = 0
local records_all_events = false

---@param now integer
---@param inspected_id integer?
---@param record_all_events boolean Whether to keep every agent's latest events, or only the inspected one's.
function scheduler.begin_tick(now, inspected_id, record_all_events)
  tick.now, tick.inspected, records_all_events = now, minds.by_id[inspected_id] or false, record_all_events
  event_queue.swap()
  intervals.wake()
  for mind in next, event_queue.inbox() do
    if not mind.status then
      ready[mind.slot], awake[mind.slot] = false, true
    end
  end
  tick.slot, last = 0, #all
end

--- Gives every agent its turn, with no `pcall` round each. After an error, call again to go on with the next.
function scheduler.take_turns()
  machine.reset()
  local inbox, inspected, slot = event_queue.inbox(), tick.inspected, tick.slot
  while true do
    -- `find` passes over those that have no turn without costing the last script a step for each.
    slot = awake[slot + 1] and slot + 1 or find(awake, true, slot + 1)
    if not slot or slot > last then
      break
    end
    local state, last_turn = ready[slot], last_turns[slot]
    if state and state.plain then
      local chosen
      slot, chosen = plain_turns(slot, last, DT)
      if chosen then
        turn(all[slot], handles[slot], all[slot].state, nil, DT, chosen)
      end
      if not ready[slot] then
        rest(slot)
      end
    else
      local mind, self, events = all[slot], handles[slot], nil
      tick.slot = slot
      begin_turn(self, (state or mind.state).memory_category)
      if not state then
        if inbox[mind] and (records_all_events or rawequal(mind, inspected)) then
          host.record_events(inbox[mind])
        end
        if not mind.status or minds.resolve_status(mind) then
          state, events = mind.state, inbox[mind]
          ready[slot] = not mind.status and state
        end
      end
      if state then
        turn(mind, self, state, events, last_turn and (tick.now - last_turn) / TICKS_PER_SECOND or DT)
        if last_turn or state.interval or not ready[slot] then
          rest(slot)
        end
      end
    end
  end
  tick.slot = last
  engine.test_runner.take_turn(tick.now)
end

return scheduler
