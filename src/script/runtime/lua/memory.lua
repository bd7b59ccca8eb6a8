-- Gives each agent its own copy of its behaviour's `memory` table.

local host = ...

local memory = {}

--- Minds that may lack some of their behaviour's fields.
---@type Mind[]
local unfilled = {}
--- For those of them that were reloaded, the `memory` of the version before.
---@type table<Mind, table>
local older_fields = {}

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

--- Copies in each of its behaviour's fields that a mind lacks.
---@param mind Mind
---@param older table? Fields that it was given before. If it lacks one of these, its script has set that to nil.
function memory.fill(mind, older)
  local own, copies = mind.memory, nil
  for key, value in next, mind.behaviour.memory or own do
    if own[key] == nil and not (older and rawget(older, key) ~= nil) then
      copies = copies or {}
      own[key] = deep_copy(value, copies)
    end
  end
end

--- Queues a mind for `fill_queued`.
---@param mind Mind
---@param older table? As for `fill`.
function memory.queue(mind, older)
  unfilled[#unfilled + 1], older_fields[mind] = mind, older or older_fields[mind]
end

--- Copying costs a script steps and memory, so it can fail. Call again to go on with the next agent.
function memory.fill_queued()
  while unfilled[1] do
    local mind = table.remove(unfilled)
    local older = older_fields[mind]
    older_fields[mind] = nil
    if mind.behaviour.memory and not host.is_stopped(mind.self) then
      host.begin_turn(mind.self, mind.state.memory_category)
      memory.fill(mind, older)
    end
  end
end

return memory
