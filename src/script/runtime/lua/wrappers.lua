-- The Lua wrappers of the API functions that wait, call a script's function or keep its tables, none of which a native
-- function can do. Each entry takes the native function, which checks the arguments, and returns what scripts call.

local host, engine = ...

local machine, memory, minds, runs = engine.machine, engine.memory, engine.minds, engine.runs
local by_id, deliver, tick = minds.by_id, minds.deliver, engine.tick

---@type table<string, fun(native: function): function>
local wrappers = {}

---@param name string
---@return Run
local function require_run(name)
  return runs.current()
    or error(name .. " can wait only in a state's `run`; move the call there, or use a transition with `after`", 0)
end

wrappers["wait"] = function(check)
  return function(seconds)
    local wake = check(seconds)
    require_run("wait").wake = wake
    coroutine.yield()
  end
end

wrappers["wait_until"] = function(check)
  return function(condition, timeout)
    local deadline = tick.now + check(condition, timeout)
    require_run("wait_until")
    while not condition() do
      if tick.now >= deadline then
        return false
      end
      coroutine.yield()
    end
    return true
  end
end

wrappers["self:walk_to"] = function(move)
  return function(self, target, speed)
    local arrived, reason = move(self, target, speed)
    require_run("walk_to")
    while reason == "moving" do
      coroutine.yield()
      arrived, reason = move(self, target, speed)
    end
    return arrived, reason
  end
end

wrappers["self:change_state"] = function(check)
  return function(self, name)
    local id, is_own_turn = check(self, name)
    local mind, lock = by_id[id], machine.locked_by()
    if lock then
      error("change_state cannot be called in `" .. lock .. "`; call it in `update`, or add a transition", 0)
    elseif mind and not mind.dead and not host.is_stopped(self) then
      machine.request_change(mind, mind.behaviour.named[name])
      if not is_own_turn then
        machine.set_status(mind, mind.status or "starting")
      elseif mind.pending and runs.current() then
        coroutine.yield()
      end
    end
  end
end

wrappers["agent:send"] = function(check)
  return function(agent, name, data)
    local ids, sender = check(agent, name, data)
    deliver(ids, name, sender, data)
  end
end

wrappers["self:broadcast"] = function(check)
  return function(self, name, radius, data)
    deliver(check(self, name, radius, data), name, self, data)
  end
end

wrappers["world.noise"] = function(check)
  return function(pos, radius, source)
    local ids, place = check(pos, radius, source)
    deliver(ids, "noise", source, { pos = place })
  end
end

wrappers["world.spawn"] = function(spawn)
  return function(kind, pos, options)
    local mind = minds.add(spawn(kind, pos, options))
    -- The spawner's values are given as they are, so that several agents can share one table.
    for key, value in next, options and rawget(options, "memory") or mind.memory do
      mind.memory[key] = value
    end
    memory.fill(mind)
    return mind.self
  end
end

wrappers["grid.best"] = function(list_places)
  return function(pos, radius, score)
    local places, scores = list_places(pos, radius, score), {}
    local best, highest = nil, -math.huge
    for index, place in ipairs(places) do
      local rating = score(place) or -math.huge
      if type(rating) ~= "number" or rating ~= rating then
        error("grid.best: `score` must return a number, or nil to rule a place out; got " .. tostring(rating), 0)
      elseif rating > highest then
        best, highest = place, rating
      end
      scores[index] = rating
    end
    host.record_scores(places, scores)
    return best, best and highest
  end
end

wrappers["print"] = function(log)
  return function(...)
    local words = table.pack(...)
    for index = 1, words.n do
      words[index] = tostring(words[index])
    end
    log(table.concat(words, " "))
  end
end

return wrappers
