-- One agent's hierarchical state machine: entering and leaving states, handlers, `update` and `run`. A behaviour tree's
-- entries are states too. `transitions.lua` and `lists.lua` say where to go, and this file goes there.

local host, engine = ...

local event_queue, lists, runs, tick = engine.event_queue, engine.lists, engine.runs, engine.tick
local transitions = engine.transitions
local choose, reaches, review = transitions.choose, transitions.reaches, lists.review
local begin_turn, publish_state, state_changed = host.begin_turn, host.publish_state, host.state_changed

--- Changes of state in one turn, not counting those that lists make.
local MAX_CHAIN_LENGTH = 16

--- By slot, the innermost state of each agent whose next turn is an ordinary one, else false. Most turns need nothing
--- more from their mind, and not touching it saves a crowd most of its cache misses.
---@type (State|false)[]
local ready = {}
--- By slot, whether an agent has a turn: it is not idle, and not resting for an `interval`.
---@type boolean[]
local awake = {}

--- By slot, which is in id order. The slot of an agent that has been removed holds false until the gaps are closed.
---@type Mind[], Agent[], integer[]
local minds, handles, ids = {}, {}, {}

local machine = { ready = ready, awake = awake, minds = minds, handles = handles, ids = ids }

--- Whether `change_state` may have been called since the last change.
local change_requested = false
--- The kind of function that is running, if it may not call `change_state`.
---@type false|"when"|"exit"
local locked_by = false
--- The names of the states that the agent has changed to in this turn.
local chain, chain_length = {}, 0

--- Forgets what a turn that ended in an error was doing.
function machine.reset()
  locked_by = false
  runs.reset()
end

---@return false|"when"|"exit"
function machine.locked_by()
  return locked_by
end

---@param mind Mind
---@param status Status|false
function machine.set_status(mind, status)
  mind.status, ready[mind.slot], awake[mind.slot] = status, false, status ~= "idle"
end

--- The one place where a mind's state changes. It also sends the host the copy that native functions read. That comes
--- first, because a limit can stop the call but not the assignment after it.
---@param mind Mind
---@param state State
local function set_state(mind, state)
  publish_state(mind.self, state.index, mind.since[state.depth])
  mind.state, ready[mind.slot] = state, false
end
machine.set_state = set_state

--- Queues a change to `target`, or cancels the queued one if `target` is active.
---@param mind Mind
---@param target State
function machine.request_change(mind, target)
  mind.pending, change_requested = mind.state.path[target.depth] ~= target and target, true
end

--- Makes a mind enter its states from `depth` inwards at the start of its next turn.
---@param mind Mind
---@param depth integer
function machine.enter_again(mind, depth)
  mind.enter_from = math.min(depth, mind.enter_from or depth)
  machine.set_status(mind, mind.status or "starting")
end

--- Runs the exits of the states deeper than `keep`, innermost first.
---@param mind Mind
---@param keep integer
local function leave(mind, keep)
  local path = mind.state.path
  locked_by = "exit"
  for depth = #path, keep + 1, -1 do
    local state = path[depth]
    set_state(mind, state)
    mind.runs[depth] = nil
    if state.exit then
      state.exit(mind.self)
    end
    mind.entry_events[depth] = nil
    if state.cooldown then
      lists.start_cooldown(mind, state)
    end
    if state.list and mind == tick.inspected then
      host.explain_ending(state.index, "interrupted")
    end
  end
  locked_by = false
end
machine.leave = leave

--- Enters the states that lead to `leaf`, from `first` inwards, unless one of them asks for another state.
---@param mind Mind
---@param leaf State
---@param first integer
---@param event Event?
local function enter(mind, leaf, first, event)
  for depth = first, leaf.depth do
    local state = leaf.path[depth]
    mind.since[depth], mind.entry_events[depth], mind.runs[depth] = tick.now, event or mind.entry_events[depth], nil
    set_state(mind, state)
    if state.list or state.entries then
      lists.forget_failures(mind, state)
    end
    if state.enter then
      state.enter(mind.self, mind.entry_events[depth])
      if mind.pending then
        return
      end
    end
  end
end

---@type fun(mind: Mind, entry: State, ok: boolean): boolean
local changes_on_done

--- Follows lists from entry to entry, until one takes time or the outermost list ends. With no `entry` it starts the
--- list of the innermost state.
---
--- A change is recorded from one innermost state to the next, leaving out the lists on the way.
---@param mind Mind
---@param from State|false Where a change began that has yet to be recorded.
---@param cause Cause? Of that change.
---@param entry State? One that ends.
---@param ending Ending?
---@param picked State? The entry that interrupts it.
---@param event Event? What to enter that one with.
---@return State? outermost The outermost state whose list has moved, unless a transition or `change_state` came of it.
local function follow_lists(mind, from, cause, entry, ending, picked, event)
  local self, explaining, outermost = mind.self, mind == tick.inspected, mind.state
  mind.retry_depth = false
  while true do
    local list, ok = entry and entry.list or mind.state, false
    if entry then
      if explaining then
        host.explain_ending(entry.index, ending)
      end
      if entry.awaits_done and (ending == "succeeded" or ending == "failed") then
        if from and from ~= mind.state then
          state_changed(self, from.name, mind.state.index, cause)
        end
        from = false
        if changes_on_done(mind, entry, ending == "succeeded") then
          return nil
        end
      end
      if not from then
        from, cause = mind.state, ending
      end
      leave(mind, list.depth)
      set_state(mind, list)
      outermost = list.depth < outermost.depth and list or outermost
    end

    locked_by = "when"
    if not entry then
      picked, event = lists.first(mind, list)
    elseif not picked then
      picked, event, ok = lists.next(mind, entry, ending == "succeeded", ending == "lapsed")
    end
    locked_by = false

    if picked then
      if explaining then
        host.explain_verdict(picked.index, "picked")
      end
      if not from then
        from, cause = list, "picked"
      end
      if not picked.leaf.entries then
        state_changed(self, from.name, picked.leaf.index, cause)
        from = false
      end
      enter(mind, picked.leaf, picked.depth, event or mind.entry_events[list.depth])
      if mind.pending or not (picked.is_instant or picked.leaf.entries) then
        break
      end
      entry, ending, picked = picked.is_instant and picked or nil, "succeeded", nil
    elseif list.list then
      -- An entry whose list had nothing ready was entered all the same.
      if from and not entry then
        state_changed(self, from.name, list.index, cause)
        from = false
      end
      entry, ending = list, ok and "succeeded" or "failed"
    else
      mind.ended_at = tick.now
      if list.awaits_done then
        event_queue.post(mind, transitions.done_event(mind, list, ok or false))
      end
      break
    end
  end
  if from then
    state_changed(self, from.name, mind.state.index, cause)
  end
  return not mind.pending and outermost or nil
end

--- Call after entering states. Starts the list of the innermost, or ends it if it is an entry with nothing to do.
---@param mind Mind
---@param from State|false As for `follow_lists`.
---@param cause Cause?
local function descend(mind, from, cause)
  local leaf = mind.state
  if mind.pending then
    if from then
      state_changed(mind.self, from.name, leaf.index, cause)
    end
  elseif leaf.entries then
    follow_lists(mind, from, cause)
  elseif leaf.is_instant then
    follow_lists(mind, false, nil, leaf, "succeeded")
  end
end

---@param mind Mind
---@param target State
---@param event Event?
---@param transition integer? The index of the transition taken, if it is one.
local function change(mind, target, event, transition)
  chain_length = chain_length + 1
  chain[chain_length] = target.name
  if chain_length > MAX_CHAIN_LENGTH then
    host.endless_chain(table.move(chain, 1, chain_length, 1, {}))
  end
  local from, keep, leaf = mind.state, transitions.shared_depth(mind.state, target), target.leaf
  mind.retry_depth = false
  if not leaf.entries then
    state_changed(mind.self, from.name, leaf.index, transition)
  end
  leave(mind, keep)
  enter(mind, leaf, keep + 1, event)
  if leaf.running then
    descend(mind, leaf.entries and from, transition)
  end
end

--- Makes the changes that `change_state` has asked for.
---@param mind Mind
local function apply_pending(mind)
  while mind.pending do
    local target = mind.pending
    mind.pending = false
    change(mind, target)
  end
  change_requested = false
end

--- Enters the active states that have not been entered yet: at an agent's start, or after a reload.
---@param mind Mind
function machine.start(mind)
  local first = mind.enter_from
  chain_length = 0
  if first then
    local wanted = mind.pending
    mind.enter_from, mind.pending = false, false
    enter(mind, mind.state.leaf, first)
    descend(mind, false)
    apply_pending(mind)
    mind.pending = wanted and mind.state.path[wanted.depth] ~= wanted and wanted
  end
  apply_pending(mind)
end

--- Gives each event to the handlers of the active states, outermost first.
---@param mind Mind
---@param events Event[]
---@param dying boolean? A dying agent changes state no more.
local function dispatch(mind, events, dying)
  for index, event in ipairs(events) do
    for depth, state in ipairs(mind.state.path) do
      local handler = state.on and state.on[event.name]
      if handler and mind.state.path[depth] == state and reaches(mind, state, event) then
        event = event_queue.open(events, index)
        handler(mind.self, event)
        if not dying then
          apply_pending(mind)
        end
      end
    end
  end
end
machine.dispatch = dispatch

--- Gives an entry its `done` at once, since it will have been left by the next tick. Returns whether it changed state.
function changes_on_done(mind, entry, ok)
  local events, changes = { transitions.done_event(mind, entry, ok) }, chain_length
  dispatch(mind, events)
  if chain_length == changes then
    locked_by = "when"
    local transition = choose(mind, mind.self, transitions.on_done(mind.state, entry), events)
    locked_by = false
    if transition then
      change(mind, transition.to, events[1], transition.index)
    end
  end
  return chain_length > changes
end

--- Starts or resumes a state's `run`. When it returns, an entry ends and any other state is sent `done`.
---@param mind Mind
---@param state State
---@return State? outermost As for `follow_lists`.
local function advance_run(mind, state)
  local depth, now = state.depth, tick.now
  local run, finished, result = mind.runs[depth], false, nil
  if run == nil then
    run = runs.new(state.run)
    mind.runs[depth] = run
    finished, result = runs.resume(run, now, mind.self, mind.entry_events[depth])
  elseif run and run.wake <= now then
    finished, result = runs.resume(run, now)
  end
  if finished then
    mind.runs[depth] = false
    if not state.list then
      event_queue.post(mind, transitions.done_event(mind, state, result ~= false))
    elseif not mind.pending then
      return follow_lists(mind, false, nil, state, result == false and "failed" or "succeeded")
    end
  end
  return nil
end

--- One agent's part of a tick.
---@param mind Mind
---@param self Agent
---@param leaf State
---@param events Event[]?
---@param dt number Seconds since its last turn.
---@param chosen (ActiveTransition|EntryTest)? What `plain_turns` has found to hold.
function machine.turn(mind, self, leaf, events, dt, chosen)
  chain_length = 0
  if events then
    dispatch(mind, events)
    leaf = mind.state
  end
  if not chosen and rawequal(mind, tick.inspected) then
    host.explain_begin(self)
  end

  local candidates = leaf.active_transitions or transitions.list(leaf)
  if #candidates > 0 and not (chosen and chosen.entry) then
    locked_by = "when"
    local transition, event = chosen, nil
    if not chosen then
      transition, event = choose(mind, self, candidates, events)
    end
    locked_by = false
    if transition then
      change(mind, transition.to, event, transition.index)
      apply_pending(mind)
      leaf = mind.state
    end
  end

  if leaf.running then
    local entry, ending, rival, event
    if chosen and chosen.entry then
      entry, ending, rival = chosen.entry, chosen.rival and "interrupted" or "lapsed", chosen.rival
    else
      locked_by = "when"
      entry, ending, rival, event = review(mind, self, leaf.running)
    end
    locked_by = false
    -- `plain_turns` knows nothing of failed entries.
    if leaf.plain and mind.failed_at and next(mind.failed_at) then
      ready[mind.slot] = false
    end
    if entry or leaf.entries and mind.ended_at ~= tick.now then
      follow_lists(mind, false, nil, entry, ending, rival, event)
      apply_pending(mind)
      leaf = mind.state
    end
  end

  -- A change made in this loop ends the turn of the states that it leaves. Those that it enters update next tick,
  -- except for the entries that follow one that has ended.
  local changes, busy, index = chain_length, leaf.busy, 1
  while index <= #busy do
    local state = busy[index]
    index = index + 1
    if state.update and (chain_length == changes or mind.state.path[state.depth] == state) then
      state.update(self, dt)
      if change_requested then
        apply_pending(mind)
      end
    end
    if state.run and mind.state.path[state.depth] == state then
      local outermost = advance_run(mind, state)
      if outermost then
        busy, index = mind.state.busy, #outermost.busy + 1
      end
      apply_pending(mind)
    end
  end
end

--- The fast path, for most turns of a crowd: `turn` for one agent after another from `slot` on, for as long as they
--- are in plain states and stay there. Returns the last slot that it began, and the test that holds there.
---@param slot integer
---@param last integer
---@param dt number
---@return integer, (ActiveTransition|EntryTest)?
function machine.plain_turns(slot, last, dt)
  local inspected, plain = tick.inspected and tick.inspected.slot or 0, ready[slot].plain
  while true do
    local self, conditions = handles[slot], plain.conditions
    tick.slot = slot
    begin_turn(self, plain.memory_category)
    if slot == inspected then
      host.explain_begin(self)
    end
    locked_by = "when"
    for index = 1, #conditions do
      if slot == inspected then
        local explain = plain.tests[index].entry and host.explain_entry or host.explain_transition
        explain(plain.tests[index].index)
      end
      local holds = conditions[index] and conditions[index](self)
      if slot == inspected then
        local test = plain.tests[index]
        if not test.entry then
          host.explain_outcome(holds and "taken" or "false", test.on)
        elseif test.rival then
          host.explain_verdict(test.index, holds and "ready" or "false")
        else
          host.explain_verdict(test.index, holds and "false" or "running")
        end
      end
      if holds then
        return slot, plain.tests[index]
      end
    end
    locked_by = false
    local update = plain.update
    if update then
      update(self, dt)
      if change_requested then
        chain_length = 0
        apply_pending(minds[slot])
        return slot
      end
    end
    local state = slot < last and ready[slot] and ready[slot + 1]
    plain = state and state.plain
    if not plain then
      return slot
    end
    slot = slot + 1
  end
end

return machine
