-- Every agent's mind, and its life cycle: added, stopped, restarted, dead, removed.

local host, engine = ...

local event_queue, machine, memory = engine.event_queue, engine.machine, engine.memory
local intervals, tick = engine.intervals, engine.tick
local ready, awake, set_status = machine.ready, machine.awake, machine.set_status
local all, handles, last_turns, wakes = machine.minds, machine.handles, intervals.last_turns, intervals.wakes

--- Every list that is by slot.
local BY_SLOT = { all, handles, machine.ids, ready, awake, last_turns, wakes }
--- Slots whose agents have been removed.
local gaps = 0
---@type table<integer, Mind>
local by_id = {}
--- The newest good version of each behaviour, by the name of its script.
---@type table<string, RootState>
local behaviours = {}

local minds = { by_id = by_id, behaviours = behaviours }

---@param script string
---@param behaviour RootState
function minds.define(script, behaviour)
  behaviours[script] = behaviour
end

---@param mind Mind
local function begin_life(mind)
  local leaf = mind.behaviour.leaf
  if mind.state then
    mind.failed_at, mind.left_at, mind.last_picks = nil, nil, nil
    intervals.cancel(mind.slot)
  end
  mind.enter_from, mind.pending = 1, false
  mind.since, mind.entry_events, mind.runs = table.create(leaf.depth, tick.now), {}, {}
  machine.set_state(mind, leaf)
  set_status(mind, host.is_stopped(mind.self) and "idle" or "starting")
end

---@param id integer
---@param script string
---@return Mind
function minds.add(id, script)
  local fields = {}
  local slot, self = #all + 1, host.attach(id, fields)
  local mind = { id = id, slot = slot, self = self, memory = fields, behaviour = behaviours[script] }
  ready[slot], awake[slot], last_turns[slot], wakes[slot] = false, false, false, false
  machine.ids[slot], handles[slot], all[slot], by_id[id] = id, self, mind, mind
  begin_life(mind)
  return mind
end

--- Finishes an `add` that a limit may have cut short.
---@param id integer
---@param script string
function minds.ensure_added(id, script)
  if not by_id[id] then
    minds.add(id, script)
  elseif by_id[id].status == nil then
    begin_life(by_id[id])
  end
end

--- Adds agents that were spawned between ticks.
---@param ids integer[]
---@param script string
function minds.add_all(ids, script)
  for _, id in ipairs(ids) do
    memory.queue(minds.add(id, script))
  end
end

--- Takes agents that the host has stopped out of the order of turns.
---@param ids integer[]
---@param clear_memory boolean Whether to drop all that they hold, too.
function minds.stop(ids, clear_memory)
  for _, id in ipairs(ids) do
    local mind = by_id[id]
    mind.pending, mind.runs = false, {}
    intervals.cancel(mind.slot)
    if not mind.status or mind.status == "starting" then
      set_status(mind, "idle")
    end
    if clear_memory then
      mind.entry_events = {}
      event_queue.clear(mind)
      table.clear(mind.memory)
    end
  end
end

--- Makes agents enter their states again in their next turn.
---@param ids integer[]
function minds.restart(ids)
  for _, id in ipairs(ids) do
    local mind = by_id[id]
    mind.retry_depth = false
    if mind.status == "idle" and not mind.dead then
      set_status(mind, false)
    end
    machine.enter_again(mind, 1)
    memory.queue(mind)
  end
end

--- Posts one event to each of `ids`.
---@param ids integer[]
---@param name string
---@param source Agent?
---@param data table?
function minds.deliver(ids, name, source, data)
  local event = {}
  for key, value in next, data or event do
    event[key] = value
  end
  event.name, event.source = name, source
  if #ids > 1 then
    table.freeze(event)
  end
  for _, id in ipairs(ids) do
    event_queue.post(by_id[id], event)
  end
end

--- Posts an event from outside the scripts.
---@param ids integer[]
---@param name string
---@param source integer?
---@param data table
function minds.send(ids, name, source, data)
  minds.deliver(ids, name, by_id[source] and by_id[source].self, data)
end

---@param id integer
---@param key string
---@param value any
function minds.set_memory(id, key, value)
  by_id[id].memory[key] = value
end

---@param mind Mind?
---@param status "died"|"despawned"
---@return boolean was_alive
local function mark_dead(mind, status)
  if not mind or mind.dead then
    return false
  end
  mind.dead = true
  set_status(mind, status)
  return true
end

---@param id integer
---@param index integer Of the world's event.
function minds.died(id, index)
  if mark_dead(by_id[id], "died") then
    local event = host.event_fields(index)
    event.name = "died"
    event_queue.post(by_id[id], event)
  end
end

---@param id integer
function minds.despawned(id)
  mark_dead(by_id[id], "despawned")
end

---@param id integer
function minds.respawned(id)
  local mind = by_id[id]
  if mind and mind.dead then
    mind.respawns = true
    set_status(mind, "starting")
  end
end

---@param id integer
function minds.revived(id)
  local mind = by_id[id]
  mind.dead = false
  begin_life(mind)
end

local function close_gaps()
  local kept, count = 0, #all
  for slot = 1, count do
    local mind = all[slot]
    if mind then
      kept = kept + 1
      mind.slot = kept
      for _, list in ipairs(BY_SLOT) do
        list[kept] = list[slot]
      end
    end
  end
  for _, list in ipairs(BY_SLOT) do
    table.move({}, 1, count - kept, kept + 1, list)
  end
  gaps = 0
  intervals.renew_alarms()
end

--- Closing a gap touches every later mind, so that waits until there are many.
---@param ids integer[]
function minds.remove(ids)
  for _, id in ipairs(ids) do
    local mind = by_id[id]
    if mind then
      for _, list in ipairs(BY_SLOT) do
        list[mind.slot] = false
      end
      by_id[id], mind.status, gaps = nil, "idle", gaps + 1
    end
  end
  if 8 * gaps > #all then
    close_gaps()
  end
end

--- Runs the handlers of an agent that has died, and the exits of one that has died or been despawned.
---@param mind Mind
local function end_life(mind)
  local status, leaf = mind.status, mind.state
  set_status(mind, "idle")
  intervals.cancel(mind.slot)
  if mind.enter_from ~= 1 and not host.is_stopped(mind.self) then
    if status == "died" then
      machine.dispatch(mind, event_queue.inbox()[mind], true)
    end
    machine.leave(mind, 0)
    mind.pending = false
    machine.set_state(mind, leaf)
  end
end

--- Does what the `status` of a mind that is not idle asks for.
---@param mind Mind
---@return boolean has_turn Whether it goes on to an ordinary turn.
function minds.resolve_status(mind)
  if mind.status ~= "starting" then
    end_life(mind)
    return false
  elseif mind.respawns then
    mind.dead, mind.respawns, event_queue.inbox()[mind] = false, false, nil
    table.clear(mind.memory)
    begin_life(mind)
    memory.fill(mind)
  end
  if host.is_stopped(mind.self) then
    return false
  end
  set_status(mind, false)
  machine.start(mind)
  return true
end

return minds
