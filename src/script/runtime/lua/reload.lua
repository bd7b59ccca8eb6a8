-- Hot reloading: moves minds to a new version of their behaviour, matching states by name.

local host, engine = ...

local machine, memory, minds = engine.machine, engine.memory, engine.minds

local reload = {}

---@param mind Mind
---@param behaviour RootState
local function migrate(mind, behaviour)
  local old, since, entry_events, runs = mind.state.path, {}, {}, {}
  -- The innermost active state that the new version has too.
  local survivor, old_depth = behaviour, {}
  for depth = 2, #old do
    survivor = behaviour.named[old[depth].name] or survivor
    old_depth[old[depth].name] = depth
  end
  local leaf = survivor.leaf
  for depth, state in ipairs(leaf.path) do
    local before = depth == 1 and 1 or old_depth[state.name]
    since[depth], entry_events[depth] = mind.since[before] or engine.tick.now, mind.entry_events[before]
    if before and mind.runs[before] == false then
      runs[depth] = false
    end
  end
  memory.queue(mind, mind.behaviour.memory)
  mind.behaviour, mind.since, mind.entry_events, mind.runs = behaviour, since, entry_events, runs
  mind.pending = mind.pending and behaviour.named[mind.pending.name] or false
  mind.retry_depth = leaf.depth
  machine.set_state(mind, leaf)
  -- This wakes an agent that rests for an `interval`.
  machine.set_status(mind, mind.status)
  if leaf.name ~= old[#old].name and not mind.dead and mind.enter_from ~= 1 then
    host.state_changed(mind.self, old[#old].name, leaf.index)
  end
  if leaf ~= survivor then
    mind.retry_depth = false
    machine.enter_again(mind, survivor.depth + 1)
  end
end

---@param ids integer[]
---@param script string
function reload.migrate(ids, script)
  for _, id in ipairs(ids) do
    migrate(minds.by_id[id], minds.behaviours[script])
  end
end

--- Call after an error. If the agent is still in the state that it was reloaded in, it enters that state again, since
--- a new `enter` may set what is missing. Each further error tries the next state outwards that has an `enter`.
---@param id integer
---@return string? state The one that will be entered, if any is left to try.
function reload.retry(id)
  local mind = minds.by_id[id]
  local depth, path = mind.retry_depth, mind.state.path
  if not depth or mind.dead or not path[depth] then
    return nil
  end
  mind.retry_depth, mind.pending = false, false
  for outer = 1, depth - 1 do
    mind.retry_depth = path[outer].enter and outer or mind.retry_depth
  end
  machine.enter_again(mind, depth)
  return path[depth].name
end

return reload
