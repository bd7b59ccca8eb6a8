-- Hits on their way to a mind: `before_damage` ahead of them, and the events after them.

local host, engine = ...

local machine, by_id, post = engine.machine, engine.minds.by_id, engine.event_queue.post

local hits = {}

--- Shows the hit to each active state's `before_damage`, outermost first.
---@param mind Mind
local function before_damage(mind)
  local hit
  for _, state in ipairs(mind.state.path) do
    if state.before_damage then
      hit = hit or host.open_hit()
      hit.amount = host.set_hit_amount(state.before_damage(mind.self, hit) or hit.amount)
    end
  end
end

--- Goes through the tick's hits. After an error, call again to go on with the next.
function hits.run_before_damage()
  machine.reset()
  local id = host.next_hit()
  while id do
    local mind = by_id[id]
    host.begin_turn(mind.self, mind.state.memory_category)
    before_damage(mind)
    -- A change of state waits for its next turn, so that all hits of one tick meet the same states.
    if mind.pending then
      machine.set_status(mind, mind.status or "starting")
    end
    id = host.next_hit()
  end
end

---@param id integer
---@param index integer Of the world's event.
function hits.damaged(id, index)
  local event = host.event_fields(index)
  event.name = "damaged"
  post(by_id[id], event)
end

--- Tells a shooter of its shot's impact.
---@param id integer
---@param index integer Of the world's event.
---@param name string What the shooter wants the event called.
function hits.impact(id, index, name)
  local event = host.event_fields(index)
  event.name = name
  post(by_id[id], event)
end

return hits
