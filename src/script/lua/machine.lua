-- One agent's state machine: entering and leaving states, handlers, transitions, `update` and `run`.
--
-- Every call costs a script one step, so whatever is done only while `explaining` must be a direct call of a host
-- function, which refunds its step.

local host = ...

---@class State
---@field index integer Its place in the chart.
---@field name string
---@field depth integer 1 for the behaviour itself.
---@field path State[] The states round it, outermost first, and itself.
---@field leaf State Where its `initial` states lead.
---@field rules table[]
---@field choices Choice[]|false Its transitions and those of the states round it, once worked out.

---@class Choice A transition as it applies while one innermost state is active.
---@field owner State
---@field stays boolean Its target is active already.
---@field delays State[]|false The states with a `min_time` that it would leave.

---@class Mind
---@field self Agent
---@field state State The innermost active one.
---@field since integer[] By depth, the tick on which each active state was entered.
---@field causes table[] By depth, the event that each was entered with.
---@field runs (Run|false)[] By depth; nil before the start, false after the end.
---@field pending State|false Asked for by `change_state`.
---@field status false|"starting"|"died"|"despawned"|"resting" False while the agent simply runs.
---@field slot integer Its place in the order of turns.

---@class Run
---@field thread thread
---@field wake integer The tick on which it goes on.

local DT = 1 / 60
local LONGEST_CHAIN = 16

local consider, conclude, explain_wait = host.consider, host.conclude, host.explain_wait
local set_state = host.set_state
local create, resume, thread_status = coroutine.create, coroutine.resume, coroutine.status

local machine = {}

--- By slot, the state of each agent that simply runs, else false. Most turns need nothing more from their mind, and not
--- touching it saves a crowd most of its cache misses.
---@type (State|false)[]
local steady = {}
machine.steady = steady

local now = 0
--- Whether `change_state` may have been called since the last change.
local asked = false
local explaining = false
--- "when" or "exit" while such a function runs.
local locked_by = false
--- The states that the agent has been sent to in this turn.
local chain, chain_length = {}, 0
---@type Run|false
local running = false
--- For each `done` event that the engine sent: the name of the state it is for (false for the behaviour itself, whose
--- name a state may share), and when that state was entered.
local addressee = setmetatable({}, { __mode = "k" })

---@param tick integer
function machine.set_clock(tick)
  now, locked_by, running = tick, false, false
end

---@param mind Mind
---@param status false|string
function machine.set_status(mind, status)
  mind.status, steady[mind.slot] = status, false
end

---@param mind Mind
---@param target State
function machine.ask_for(mind, target)
  mind.pending, asked = mind.state.path[target.depth] ~= target and target, true
end

---@return Run|false
function machine.running()
  return running and running.thread == coroutine.running() and running
end

---@return string|false
function machine.locked_by()
  return locked_by
end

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

---@param mind Mind
---@param state State
local function stand_in(mind, state)
  mind.state, steady[mind.slot] = state, false
  set_state(mind.self, state.index, mind.since[state.depth])
end

--- Runs the exits of the states deeper than `keep`, innermost first.
---@param mind Mind
---@param keep integer
local function leave(mind, keep)
  local path = mind.state.path
  locked_by = "exit"
  for depth = #path, keep + 1, -1 do
    local state = path[depth]
    stand_in(mind, state)
    mind.runs[depth] = nil
    if state.exit then
      state.exit(mind.self)
    end
    mind.causes[depth] = nil
  end
  locked_by = false
end
machine.leave = leave

--- Enters the states that lead to `leaf`, from `first` inwards, unless one of them asks for another state.
---@param mind Mind
---@param leaf State
---@param first integer
---@param event table?
local function enter(mind, leaf, first, event)
  for depth = first, leaf.depth do
    local state = leaf.path[depth]
    mind.since[depth], mind.causes[depth], mind.runs[depth] = now, event or mind.causes[depth], nil
    stand_in(mind, state)
    if state.enter then
      state.enter(mind.self, mind.causes[depth])
      if mind.pending then
        return
      end
    end
  end
end

---@param mind Mind
---@param target State
---@param event table?
---@param rule integer?
local function change(mind, target, event, rule)
  chain_length = chain_length + 1
  chain[chain_length] = target.name
  if chain_length > LONGEST_CHAIN then
    host.endless_chain(mind.self, table.move(chain, 1, chain_length, 1, {}))
  end
  local from, keep = mind.state, shared_depth(mind.state, target)
  mind.retry_depth = false
  host.changed(mind.self, from.name, target.leaf.index, rule)
  leave(mind, keep)
  enter(mind, target.leaf, keep + 1, event)
end

--- Makes the changes that `change_state` has asked for.
---@param mind Mind
local function settle(mind)
  while mind.pending do
    local target = mind.pending
    mind.pending = false
    change(mind, target)
  end
  asked = false
end

--- Enters the states that the agent is shown in but has not entered: at its start, or after a reload.
---@param mind Mind
function machine.start(mind)
  local first = mind.enter_from
  chain_length = 0
  if first then
    local wanted = mind.pending
    mind.enter_from, mind.pending = false, false
    enter(mind, mind.state.leaf, first)
    settle(mind)
    mind.pending = wanted and mind.state.path[wanted.depth] ~= wanted and wanted
  end
  settle(mind)
end

---@param mind Mind
---@param state State
---@param event table
---@return boolean
local function reaches(mind, state, event)
  local only = addressee[event]
  return not only or (only.name == (state.depth > 1 and state.name) and only.since == mind.since[state.depth])
end

--- Gives each event to the handlers of the active states, outermost first.
---@param mind Mind
---@param events table[]
---@param dying boolean?
local function handle(mind, events, dying)
  for _, event in ipairs(events) do
    for depth, state in ipairs(mind.state.path) do
      local handler = state.on and state.on[event.name]
      if handler and mind.state.path[depth] == state and reaches(mind, state, event) then
        handler(mind.self, event)
        if not dying then
          settle(mind)
        end
      end
    end
  end
end
machine.handle = handle

---@param leaf State
---@return Choice[]
local function list_choices(leaf)
  local choices = {}
  for _, owner in ipairs(leaf.path) do
    for _, rule in ipairs(owner.rules) do
      local delays = {}
      for depth = shared_depth(leaf, rule.to) + 1, rule.on and 0 or leaf.depth do
        delays[#delays + 1] = leaf.path[depth].min_time and leaf.path[depth] or nil
      end
      choices[#choices + 1] = {
        on = rule.on,
        after = rule.after,
        when = rule.when,
        owner = owner,
        rule = rule,
        stays = leaf.path[rule.to.depth] == rule.to and not rule.reenter,
        delays = delays[1] and delays or false,
      }
    end
  end
  leaf.choices = choices
  return choices
end

--- Whether `state` has been active for `time`: seconds, or the name of a setting.
---@param mind Mind
---@param state State
---@param time number|string
---@param key string
---@return boolean
local function has_lasted(mind, state, time, key)
  local seconds = type(time) == "string" and mind.self.cfg[time] or time
  local ticks = now - mind.since[state.depth]
  if explaining then
    explain_wait(key, state.name, ticks, seconds)
  end
  return ticks + 0.5 > seconds * 60
end

--- The first of `events` that sets off a transition with `on`.
---@param mind Mind
---@param choice Choice
---@param events table[]
---@return table|false
local function find_trigger(mind, choice, events)
  for _, event in ipairs(events) do
    if event.name == choice.on and reaches(mind, choice.owner, event) then
      if explaining then
        host.explain_event(event)
      end
      if choice.after and not has_lasted(mind, choice.owner, choice.after, "after") then
        return false
      elseif not choice.when or choice.when(mind.self, event) then
        return event
      end
    end
  end
  return false
end

---@param mind Mind
---@param delays State[]
---@return boolean
local function is_delayed(mind, delays)
  for _, state in ipairs(delays) do
    if not has_lasted(mind, state, state.min_time, "min_time") then
      return true
    end
  end
  return false
end

--- Takes the first transition that holds.
---@param mind Mind
---@param self Agent
---@param leaf State
---@param events table[]?
local function choose(mind, self, leaf, events)
  local choices = leaf.choices or list_choices(leaf)
  local blocked_list = false
  locked_by = "when"
  for index = 1, #choices do
    local choice = choices[index]
    local outcome, holds = "false", false
    if explaining then
      consider(choice.rule.index)
    end
    if choice.on then
      holds = events and find_trigger(mind, choice, events)
    elseif choice.owner == blocked_list then
      outcome = "blocked"
    elseif not choice.after or has_lasted(mind, choice.owner, choice.after, "after") then
      local when = choice.when
      holds = not when or when(self)
    end
    if holds then
      if choice.stays then
        outcome, blocked_list = "active", choice.owner
      elseif choice.delays and is_delayed(mind, choice.delays) then
        outcome = "held"
      else
        outcome = "taken"
      end
    end
    if explaining then
      conclude(outcome, choice.on)
    end
    if outcome == "taken" then
      change(mind, choice.rule.to, choice.on and holds or nil, choice.rule.index)
      settle(mind)
      return
    end
  end
  locked_by = false
end

--- Lets a sequence go on to its next wait.
---@param run Run
---@return boolean finished
local function proceed(run, ...)
  running, run.wake = run, now + 1
  local ok, problem = resume(run.thread, ...)
  running = false
  if not ok then
    host.caught(problem, run.thread)
    error(problem, 0)
  end
  return thread_status(run.thread) == "dead"
end
machine.proceed = proceed

---@param mind Mind
---@param state State
local function advance_run(mind, state)
  local depth = state.depth
  local run, finished = mind.runs[depth], false
  if run == nil then
    run = { thread = create(state.run), wake = now }
    mind.runs[depth] = run
    finished = proceed(run, mind.self, mind.causes[depth])
  elseif run and run.wake <= now then
    finished = proceed(run)
  end
  if finished then
    local event = { name = "done", source = mind.self }
    addressee[event] = { name = depth > 1 and state.name, since = mind.since[depth] }
    mind.runs[depth] = false
    machine.post(mind, event)
  end
end

--- One agent's part of a tick.
---@param mind Mind
---@param self Agent
---@param leaf State
---@param events table[]?
---@param watched boolean
function machine.turn(mind, self, leaf, events, watched)
  chain_length, explaining = 0, watched
  if events then
    handle(mind, events)
    leaf = mind.state
  end
  if watched then
    host.explain(self)
  end
  choose(mind, self, leaf, events)

  -- A change of state ends the turn of the states that it leaves; those that it enters begin on the next tick.
  local changes = chain_length
  local busy = (changes == 0 and leaf or mind.state).busy
  for index = 1, #busy do
    local state = busy[index]
    if state.update and (chain_length == changes or mind.state.path[state.depth] == state) then
      state.update(self, DT)
      if asked then
        settle(mind)
      end
    end
    if state.run and mind.state.path[state.depth] == state then
      advance_run(mind, state)
      settle(mind)
    end
  end
end

return machine
