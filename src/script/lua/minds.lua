-- All the agents: their mail, the loop that gives each a turn, and their births, reloads and deaths.

local host, machine = ...

local begin, turn, steady, set_status = host.begin, machine.turn, machine.steady, machine.set_status

local minds = {}
local debug = debug -- The sandbox removes the global.

--- By slot, which is in id order.
---@type Mind[], Agent[]
local all, handles = {}, {}
---@type table<integer, Mind>
local by_id = {}
--- The newest good version of each behaviour, by the name of its script.
local behaviours = {}
--- Events for the next tick and for this one, by mind.
local outbox, inbox = {}, {}
--- Minds whose memory may lack some of their behaviour's fields.
local unfilled = {}
--- For those of them that were reloaded, the `memory` of the version before.
local older_fields = {}
--- How far this tick has come, so that it can go on after an error.
local cursor, last = 0, 0
local now, watched, keeps_mail = 0, nil, false
--- The scenario test, which has its turn after the agents.
---@type Run?
local director

minds.by_id = by_id

---@param script string
---@param behaviour State
function minds.define(script, behaviour)
  behaviours[script] = behaviour
end

---@param mind Mind?
---@param event table
local function post(mind, event)
  local events = outbox[mind]
  if events then
    events[#events + 1] = event
  elseif mind then
    outbox[mind] = { event }
  end
end
minds.post, machine.post = post, post

---@generic T
---@param value T
---@param copies table Those made so far, so that shared and circular parts stay so.
---@return T
local function deep_copy(value, copies)
  if type(value) ~= "table" then
    return value
  elseif not copies[value] then
    local copy, metatable = {}, getmetatable(value)
    copies[value] = copy
    for key, item in next, value do
      copy[key] = deep_copy(item, copies)
    end
    setmetatable(copy, type(metatable) == "table" and metatable or nil)
  end
  return copies[value]
end

--- Gives a mind its own copy of each of `fields` that it lacks.
---@param mind Mind
---@param fields table?
---@param older table? Fields that it was given before. If it lacks one of these, it has set that to nil.
local function fill(mind, fields, older)
  local memory, copies = mind.memory, nil
  for key, value in next, fields or memory do
    if memory[key] == nil and not (older and rawget(older, key) ~= nil) then
      copies = copies or {}
      memory[key] = deep_copy(value, copies)
    end
  end
end
minds.fill = fill

---@param mind Mind
local function begin_life(mind)
  mind.state, mind.enter_from, mind.pending = mind.behaviour.leaf, 1, false
  mind.since, mind.causes, mind.runs = table.create(mind.state.depth, now), {}, {}
  host.set_state(mind.self, mind.state.index, now)
  set_status(mind, mind.stopped and "resting" or "starting")
end

---@param id integer
---@param script string
---@return Mind
function minds.admit(id, script)
  local memory, behaviour = {}, behaviours[script]
  local mind = {
    slot = #all + 1,
    self = host.attach(id, memory),
    memory = memory,
    behaviour = behaviour,
    stopped = behaviour.missing,
  }
  all[mind.slot], handles[mind.slot], by_id[id] = mind, mind.self, mind
  begin_life(mind)
  return mind
end

---@param id integer
---@param script string
function minds.ensure_admitted(id, script)
  if not by_id[id] then
    minds.admit(id, script)
  elseif by_id[id].status == nil then
    begin_life(by_id[id])
  end
end

--- Admits agents that were spawned between ticks.
---@param ids integer[]
---@param script string
function minds.adopt(ids, script)
  for _, id in ipairs(ids) do
    unfilled[#unfilled + 1] = minds.admit(id, script)
  end
end

--- Copying costs a script steps and memory, so it can fail. Call again to go on with the next agent.
function minds.fill_memories()
  while unfilled[1] do
    local mind = table.remove(unfilled)
    local older = older_fields[mind]
    older_fields[mind] = nil
    if mind.behaviour.memory and not mind.stopped and not mind.dead then
      begin(mind.self, mind.state.memory_category)
      fill(mind, mind.behaviour.memory, older)
    end
  end
end

--- Has a mind enter its states from `depth` inwards at the start of its next turn.
---@param mind Mind
---@param depth integer
local function enter_again(mind, depth)
  mind.enter_from = math.min(depth, mind.enter_from or depth)
  set_status(mind, mind.status or "starting")
end

--- Carries a mind over to another version of its behaviour, matching states by name.
---@param mind Mind
---@param behaviour table
local function convert(mind, behaviour)
  local old, since, causes, runs = mind.state.path, {}, {}, {}
  local survivor = behaviour
  for depth = 2, #old do
    survivor = behaviour.named[old[depth].name] or survivor
  end
  local old_depth = {}
  for depth = 2, #old do
    old_depth[old[depth].name] = depth
  end
  local leaf = survivor.leaf
  for depth, state in ipairs(leaf.path) do
    local before = depth == 1 and 1 or old_depth[state.name]
    since[depth], causes[depth] = mind.since[before] or now, mind.causes[before]
    if before and mind.runs[before] == false then
      runs[depth] = false
    end
  end
  older_fields[mind] = mind.behaviour.memory
  mind.behaviour, mind.state, mind.since, mind.causes, mind.runs = behaviour, leaf, since, causes, runs
  mind.pending = mind.pending and behaviour.named[mind.pending.name] or false
  mind.retry_depth, steady[mind.slot] = leaf.depth, false
  host.set_state(mind.self, leaf.index, since[leaf.depth])
  if leaf.name ~= old[#old].name and not mind.dead and mind.enter_from ~= 1 then
    host.changed(mind.self, old[#old].name, leaf.index)
  end
  if leaf ~= survivor then
    mind.retry_depth = false
    enter_again(mind, survivor.depth + 1)
  end
  unfilled[#unfilled + 1] = mind
end

---@param ids integer[]
---@param script string
function minds.convert(ids, script)
  for _, id in ipairs(ids) do
    convert(by_id[id], behaviours[script])
  end
end

--- After an error in the state that an agent was reloaded in: enters that state again, or failing that one round it,
--- since a new `enter` may set what is missing.
---@param id integer
---@return string? state The one that will be entered, if any is left to try.
function minds.retry(id)
  local mind = by_id[id]
  local depth, path = mind.retry_depth, mind.state.path
  if not depth or mind.dead or not path[depth] then
    return nil
  end
  mind.retry_depth, mind.pending = false, false
  for outer = 1, depth - 1 do
    mind.retry_depth = path[outer].enter and outer or mind.retry_depth
  end
  enter_again(mind, depth)
  return path[depth].name
end

---@param ids integer[]
---@param forget boolean Whether to drop all that they hold, to win back memory.
function minds.stop(ids, forget)
  for _, id in ipairs(ids) do
    local mind = by_id[id]
    mind.stopped, mind.pending, mind.runs = true, false, {}
    if not mind.status or mind.status == "starting" then
      set_status(mind, "resting")
    end
    if forget then
      mind.causes, outbox[mind], inbox[mind] = {}, nil, nil
      table.clear(mind.memory)
    end
  end
end

---@param ids integer[]
function minds.restart(ids)
  for _, id in ipairs(ids) do
    local mind = by_id[id]
    mind.stopped, mind.retry_depth = false, false
    if mind.status == "resting" and not mind.dead then
      set_status(mind, false)
    end
    enter_again(mind, 1)
    unfilled[#unfilled + 1] = mind
  end
end

---@param id integer
---@param amount number
---@param source integer?
function minds.damaged(id, amount, source)
  post(by_id[id], { name = "damaged", amount = amount, source = host.handle(source) })
end

---@param id integer
---@param fate "died"|"despawned"
---@param source integer?
function minds.ended(id, fate, source)
  local mind = by_id[id]
  if mind and not mind.dead then
    mind.dead = true
    set_status(mind, fate)
    if fate == "died" then
      post(mind, { name = "died", source = host.handle(source) })
    end
  end
end

---@param id integer
function minds.returned(id)
  local mind = by_id[id]
  if mind and mind.dead then
    mind.returns = true
    set_status(mind, "starting")
  end
end

---@param ids integer[]
function minds.forget(ids)
  for _, id in ipairs(ids) do
    if by_id[id] then
      handles[by_id[id].slot] = false
      by_id[id] = nil
    end
  end
  local kept = 0
  for slot = 1, #all do
    local mind, handle, state = all[slot], handles[slot], steady[slot]
    all[slot], handles[slot], steady[slot] = nil, nil, nil
    if handle then
      kept = kept + 1
      all[kept], handles[kept], steady[kept], mind.slot = mind, handle, state, kept
    end
  end
end

--- Runs the handlers of an agent that has died, and the exits of one that has died or been despawned.
---@param mind Mind
local function end_life(mind)
  local fate, leaf = mind.status, mind.state
  set_status(mind, "resting")
  if not mind.stopped and mind.enter_from ~= 1 then
    if fate == "died" then
      machine.handle(mind, inbox[mind], true)
    end
    machine.leave(mind, 0)
    mind.state, mind.pending = leaf, false
    host.set_state(mind.self, leaf.index, mind.since[leaf.depth])
  end
end

--- Deals with whatever keeps a mind from simply running.
---@param mind Mind
---@return boolean runs Whether it has a turn now.
local function attend(mind)
  if mind.status ~= "starting" then
    end_life(mind)
    return false
  elseif mind.returns then
    mind.dead, mind.returns, inbox[mind] = false, false, nil
    table.clear(mind.memory)
    begin_life(mind)
    fill(mind, mind.behaviour.memory)
  end
  if mind.stopped then
    return false
  end
  set_status(mind, false)
  machine.start(mind)
  return true
end

---@param tick integer
---@param watched_id integer?
---@param keeps_all_mail boolean Whether the inspector keeps every agent's latest events, or only the watched one's.
function minds.open_tick(tick, watched_id, keeps_all_mail)
  now, watched, keeps_mail = tick, by_id[watched_id], keeps_all_mail
  inbox, outbox = outbox, {}
  cursor, last = 0, #all
end

--- Gives every agent its turn, with no `pcall` round each. After an error, call again to go on with the next.
function minds.take_turns()
  machine.set_clock(now)
  local mail, chosen = inbox, watched
  for slot = cursor + 1, last do
    local mind, self, state = all[slot], handles[slot], steady[slot]
    if state or mind.status ~= "resting" then
      cursor = slot
      begin(self, (state or mind.state).memory_category)
      local events, is_watched = mail[mind], rawequal(mind, chosen)
      if events and (keeps_mail or is_watched) then
        host.keep_events(events)
      end
      if state then
        turn(mind, self, state, events, is_watched)
      elseif not mind.status or attend(mind) then
        steady[slot] = not mind.status and mind.state
        turn(mind, self, mind.state, mail[mind], is_watched)
      end
    end
  end
  cursor = last
  local run = director
  if run and run.wake <= now then
    director = nil
    begin()
    if machine.proceed(run) then
      host.test_passed()
    else
      director = run
    end
  end
end

---@param test integer
function minds.direct(test)
  director = { thread = coroutine.create(host.test_body(test)), wake = 0 }
end

---@param file string
---@return integer?
function minds.director_line(file)
  for level = 0, director and 20 or -1 do
    local source, line = debug.info(director.thread, level, "sl")
    if source == file then
      return line
    end
  end
  return nil
end

return minds
