-- The console: runs a typed line between two ticks, with all that a script may do.

local host, engine = ...

local machine, minds = engine.machine, engine.minds

local builtins, script_globals = engine.sandbox.globals, engine.sandbox.environment("console", nil, false)

--- The globals that lines have made, and the names of those, which may hold nil.
local variables, declared = {}, {}
--- The mind that the last line had as `self`.
---@type Mind?
local subject

local console = { variables = variables }

setmetatable(variables, {
  __index = function(_, name)
    if declared[name] and builtins[name] == nil then
      return nil
    end
    return script_globals[name]
  end,
  __newindex = function(_, name, value)
    declared[name] = true
    rawset(variables, name, value)
  end,
})

---@param source string A chunk that takes `self`.
---@param id integer?
---@return table results
function console.run(source, id)
  subject = minds.by_id[id]
  machine.reset()
  host.begin_turn(subject and subject.self, subject and subject.state.memory_category)
  return table.pack(assert(host.compile(source, variables))(subject and subject.self))
end

--- Makes the change of state that the last line asked for, so that it shows in a paused scene. A mind learns of its
--- agent's death only in the next tick, so the world is asked.
function console.change_state()
  local mind = subject
  subject = nil
  if mind and mind.pending and mind.self.alive then
    machine.reset()
    machine.set_status(mind, mind.status or "starting")
    if mind.status == "starting" and not mind.respawns then
      host.begin_turn(mind.self, mind.state.memory_category)
      machine.start(mind)
    end
  end
end

function console.clear()
  table.clear(variables)
end

return console
