-- Finds the transition to take. It changes no state: `machine.lua` does that.

local host, engine = ...

local event_queue, tick = engine.event_queue, engine.tick
local has_passed, is_held = tick.has_passed, tick.is_held
local explain_transition, explain_outcome = host.explain_transition, host.explain_outcome

local transitions = {}

--- The state that each of the engine's `done` events is for, and when it was entered.
---@type table<Event, { key: string|false, since: integer }>
local recipient = setmetatable({}, { __mode = "k" })

--- The event for a state whose `run` or list has ended.
---@param mind Mind
---@param state State
---@param ok boolean
---@return Event
function transitions.done_event(mind, state, ok)
  local event = { name = "done", source = mind.self, ok = ok }
  recipient[event] = { key = state.key, since = mind.since[state.depth] }
  return event
end

--- Whether `state` may see an event. A `done` is for one state only, and not once that is entered anew.
---@param mind Mind
---@param state State
---@param event Event
---@return boolean
local function reaches(mind, state, event)
  local only = recipient[event]
  return not only or (only.key == state.key and only.since == mind.since[state.depth])
end
transitions.reaches = reaches

--- How many of the outermost states stay active on the way from `state` to `target`.
---@param state State
---@param target State
---@return integer
local function shared_depth(state, target)
  local depth = 1
  while depth + 1 < target.depth and state.path[depth + 1] == target.path[depth + 1] do
    depth = depth + 1
  end
  return depth
end
transitions.shared_depth = shared_depth

--- A state is plain if a turn without events only tests some conditions and calls at most one `update`.
---@param leaf State
---@param active ActiveTransition[]
---@return PlainState|false
local function as_plain(leaf, active)
  local busy, conditions, entry_tests = leaf.busy[1], {}, engine.lists.as_tests(leaf)
  if not entry_tests or leaf.interval or leaf.busy[2] or busy and busy.run then
    return false
  end
  for index, transition in ipairs(active) do
    if not transition.on and (not transition.when or transition.after or transition.stays or transition.held_from) then
      return false
    end
    conditions[index] = not transition.on and transition.when
  end
  local tests = table.clone(active)
  for _, test in ipairs(entry_tests) do
    tests[#tests + 1], conditions[#conditions + 1] = test, test.when
  end
  local update = busy and busy.update or false
  return { conditions = conditions, tests = tests, update = update, memory_category = leaf.memory_category }
end

--- Lists the transitions to test while `leaf` is the innermost state, outermost first, and caches them on it.
---@param leaf State
---@return ActiveTransition[]
function transitions.list(leaf)
  local active, innermost_delay = {}, leaf.with_min_time[#leaf.with_min_time]
  for _, owner in ipairs(leaf.path) do
    for _, transition in ipairs(owner.transitions) do
      local target = transition.to
      local first_left = shared_depth(leaf, target) + 1
      -- `min_time` does not delay a transition with `on`.
      local may_be_held = not transition.on and innermost_delay and innermost_delay.depth >= first_left
      active[#active + 1] = {
        on = transition.on,
        after = transition.after,
        when = transition.when,
        owner = owner,
        index = transition.index,
        to = target,
        stays = leaf.path[target.depth] == target and not transition.reenter,
        held_from = may_be_held and first_left or false,
      }
    end
  end
  leaf.active_transitions, leaf.plain = active, as_plain(leaf, active)
  return active
end

--- Those of the active transitions that wait for `state`'s `done`.
---@param leaf State
---@param state State
---@return ActiveTransition[]
function transitions.on_done(leaf, state)
  local found = {}
  for _, transition in ipairs(leaf.active_transitions or transitions.list(leaf)) do
    found[#found + 1] = transition.owner == state and transition.on == "done" and transition or nil
  end
  return found
end

--- The first of `events` that sets off a transition with `on`.
---@param mind Mind
---@param transition ActiveTransition
---@param events Event[]
---@return Event|false
local function find_trigger(mind, transition, events)
  local owner = transition.owner
  for index, posted in ipairs(events) do
    if posted.name == transition.on and reaches(mind, owner, posted) then
      local event = event_queue.open(events, index)
      if mind == tick.inspected then
        host.explain_event(event)
      end
      if transition.after and not has_passed(mind, owner, "after", transition.after, mind.since[owner.depth]) then
        return false
      elseif not transition.when or transition.when(mind.self, event) then
        return event
      end
    end
  end
  return false
end

--- The first of `candidates` that holds, and the event that set it off.
---@param mind Mind
---@param self Agent
---@param candidates ActiveTransition[]
---@param events Event[]?
---@return ActiveTransition?, Event?
function transitions.choose(mind, self, candidates, events)
  local explaining = rawequal(mind, tick.inspected)
  -- A transition that holds and whose target is active blocks the later ones of its state, except those with `on`.
  local blocked_owner = false
  for index = 1, #candidates do
    local transition = candidates[index]
    local outcome, holds, owner, after = "false", false, transition.owner, transition.after
    if explaining then
      explain_transition(transition.index)
    end
    if transition.on then
      holds = events and find_trigger(mind, transition, events)
    elseif owner == blocked_owner then
      outcome = "blocked"
    elseif not after or has_passed(mind, owner, "after", after, mind.since[owner.depth]) then
      local when = transition.when
      holds = not when or when(self)
    end
    if holds then
      if transition.stays then
        outcome, blocked_owner = "active", owner
      elseif transition.held_from and is_held(mind, transition.held_from) then
        outcome = "held"
      else
        outcome = "taken"
      end
    end
    if explaining then
      explain_outcome(outcome, transition.on)
    end
    if outcome == "taken" then
      return transition, transition.on and holds or nil
    end
  end
  return nil
end

return transitions
