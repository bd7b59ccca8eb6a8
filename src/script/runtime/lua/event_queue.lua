-- A double-buffered event queue: what is posted in one tick is read in the next.

local event_queue = {}

---@type table<Mind, Event[]>, table<Mind, Event[]>
local outbox, inbox = {}, {}

---@param mind Mind?
---@param event Event
function event_queue.post(mind, event)
  local events = outbox[mind]
  if events then
    events[#events + 1] = event
  elseif mind then
    outbox[mind] = { event }
  end
end

--- An event for several minds is posted frozen, and copied only for those that look at it. So no handler can spoil
--- another's, and a noise in a crowd makes little garbage.
---@param events Event[]
---@param index integer
---@return Event
function event_queue.open(events, index)
  if table.isfrozen(events[index]) then
    events[index] = table.clone(events[index])
  end
  return events[index]
end

--- Makes the posted events this tick's.
function event_queue.swap()
  inbox, outbox = outbox, {}
end

--- This tick's events, by mind.
---@return table<Mind, Event[]>
function event_queue.inbox()
  return inbox
end

--- Drops a mind's events of this tick and the next.
---@param mind Mind
function event_queue.clear(mind)
  outbox[mind], inbox[mind] = nil, nil
end

return event_queue
