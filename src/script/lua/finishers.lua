-- The second halves of the API functions that wait, call a script's function or keep its tables, none of which a
-- native function can do. Each is given its native half, which checks the arguments, and returns the whole.

local host, machine, minds = ...

local by_id, post = minds.by_id, minds.post
local finish = {}

---@param name string
---@return Run
local function require_run(name)
  return machine.running()
    or error(name .. " can wait only in a state's `run`; move the call there, or use a transition with `after`", 0)
end

finish["wait"] = function(check)
  return function(seconds)
    local wake = check(seconds)
    require_run("wait").wake = wake
    coroutine.yield()
  end
end

finish["wait_until"] = function(check)
  return function(condition, timeout)
    local ticks_left = check(condition, timeout)
    require_run("wait_until")
    while not condition() do
      if ticks_left <= 0 then
        return false
      end
      ticks_left = ticks_left - 1
      coroutine.yield()
    end
    return true
  end
end

finish["self:walk_to"] = function(move)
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

finish["self:change_state"] = function(check)
  return function(self, name)
    local id, is_own_turn = check(self, name)
    local mind, lock = by_id[id], machine.locked_by()
    if lock then
      error("change_state cannot be called in `" .. lock .. "`; call it in `update`, or add a transition", 0)
    elseif mind and not mind.dead and not mind.stopped then
      machine.ask_for(mind, mind.behaviour.named[name])
      if not is_own_turn then
        machine.set_status(mind, mind.status or "starting")
      elseif mind.pending and machine.running() then
        coroutine.yield()
      end
    end
  end
end

--- Posts one event to each of `ids`. Each gets a table of its own, so that no handler can spoil another's.
---@param ids integer[]
---@param name string
---@param source Agent?
---@param data table?
local function deliver(ids, name, source, data)
  local event = {}
  for key, value in next, data or event do
    event[key] = value
  end
  event.name, event.source = name, source
  for index, id in ipairs(ids) do
    post(by_id[id], index == #ids and event or table.clone(event))
  end
end

finish["agent:send"] = function(check)
  return function(agent, name, data)
    local ids, sender = check(agent, name, data)
    deliver(ids, name, sender, data)
  end
end

finish["self:broadcast"] = function(check)
  return function(self, name, radius, data)
    deliver(check(self, name, radius, data), name, self, data)
  end
end

finish["world.noise"] = function(check)
  return function(pos, radius, source)
    local ids, place = check(pos, radius, source)
    deliver(ids, "noise", source, { pos = place })
  end
end

finish["world.spawn"] = function(spawn)
  return function(kind, pos, options)
    local mind = minds.admit(spawn(kind, pos, options))
    -- The spawner's values are given as they are, so that several agents can share one table.
    for key, value in next, options and options.memory or mind.memory do
      mind.memory[key] = value
    end
    minds.fill(mind, mind.behaviour.memory)
    return mind.self
  end
end

finish["grid.best"] = function(list_places)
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
    host.keep_scores(places, scores)
    return best, best and highest
  end
end

finish["print"] = function(log)
  return function(...)
    local words = table.pack(...)
    for index = 1, words.n do
      words[index] = tostring(words[index])
    end
    log(table.concat(words, " "))
  end
end

return finish
