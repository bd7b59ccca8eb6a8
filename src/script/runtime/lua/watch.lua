-- Evaluates a watch: an expression that cannot change the run.
--
-- It runs behind a membrane. It gets frozen copies of tables, proxies of agents, and only the functions listed here,
-- so a function that is added to the API is refused until it is known to change nothing.

local host, engine, methods = ...

local globals, variables = engine.sandbox.globals, engine.console.variables
local typeof = globals.typeof

local SENSES = "distance_to can_see last_seen time_since_seen nearby nearest in_area in_state path_length"
local LIBRARIES = {
  grid = "area cell center find get gravity height los raycast walkable width",
  input = "down pointer pressed",
  steer = "align arrive avoid_walls cohere evade flee pursue seek separate",
  world = "agents shared tick time",
}
--- These touch nothing but their arguments. `pcall` is left out because it would hide a refusal.
local PURE = "assert bit32 error ipairs next pairs select string table tonumber tostring unpack utf8 vec"
--- Compiled watches that are kept.
local MAX_CHUNKS = 64

local watch = {}

--- During one evaluation: what the watch has been given for each value, and the reverse.
local views, originals = {}, {}
local chunks, chunk_count = {}, 0
---@type table?
local environment
--- The source that is being evaluated.
local running_source = ""
local agent_metatable = {}

local function refuse()
  error("a watch can only read; use the console to change something, or to call a script's function", 0)
end

local function is_listed(list, name)
  return type(name) == "string" and string.find(" " .. list .. " ", " " .. name .. " ", 1, true) ~= nil
end

local function original(value)
  return originals[value] or value
end

--- The scripts have locked this table's metatable, as that of `cfg` is, so a missing key cannot be looked up.
local LOCKED = {
  __index = function(_, key)
    error("there is no `" .. tostring(key) .. "` in this table; check its spelling", 0)
  end,
}

--- What a watch gets in place of a value.
local function view(value)
  local kind = typeof(value)
  if kind == "function" then
    return refuse
  elseif kind ~= "table" and kind ~= "agent" and kind ~= "thread" and kind ~= "buffer" then
    return value
  elseif not views[value] then
    local copy, metatable = {}, agent_metatable
    views[value], originals[copy] = copy, value
    if kind == "table" then
      for key, item in next, value do
        copy[view(key)] = view(item)
      end
      metatable = getmetatable(value)
      metatable = type(metatable) == "table" and view(metatable) or metatable ~= nil and LOCKED or nil
    end
    table.freeze(setmetatable(copy, metatable))
  end
  return views[value]
end

local function map(convert, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    values[index] = convert(values[index])
  end
  return table.unpack(values, 1, values.n)
end

--- Lets a watch call a function that changes nothing.
local function allow(value)
  if type(value) ~= "function" then
    return view(value)
  end
  return function(...)
    return map(view, value(map(original, ...)))
  end
end

--- A method that came after 0.1 reads as nil unless it is called, and `__index` cannot tell a call from a read.
---@param name string
---@return boolean
local function is_called(name)
  return string.find(running_source, ":%s*" .. name .. "%f[^%w_]") ~= nil
end

function agent_metatable.__index(proxy, name)
  local own = originals[proxy][original(name)]
  if methods[name] and (own == methods[name] or own == nil and is_called(name)) then
    return is_listed(SENSES, name) and allow(methods[name]) or refuse
  end
  return view(own)
end
agent_metatable.__newindex = refuse
agent_metatable.__tostring = allow(tostring)
agent_metatable.__concat = function(left, right)
  return tostring(left) .. tostring(right)
end

local function library(name)
  return table.freeze(setmetatable({}, {
    __index = function(_, member)
      local value = globals[name][member]
      return is_listed(LIBRARIES[name], member) and allow(value) or refuse
    end,
  }))
end

local function new_environment()
  local own = { math = table.clone(globals.math), type = allow(type), typeof = allow(typeof) }
  own.math.random, own.math.randomseed = refuse, refuse
  table.freeze(own.math)
  for name in next, LIBRARIES do
    own[name] = library(name)
  end
  for name in string.gmatch(PURE, "%S+") do
    own[name] = globals[name]
  end
  return setmetatable({}, {
    __index = function(_, name)
      return rawget(variables, name) == nil and own[name] or view(variables[name])
    end,
    __newindex = refuse,
  })
end

--- The value that a result stands for. In a table that the watch made, that goes for the items too.
local function restore(value)
  if type(value) ~= "table" or originals[value] then
    return original(value)
  end
  local restored = {}
  for key, item in next, value do
    restored[original(key)] = original(item)
  end
  return restored
end

---@param source string A chunk that takes `self`.
---@param id integer?
---@return table results
function watch.evaluate(source, id)
  local self = engine.minds.by_id[id] and engine.minds.by_id[id].self
  host.begin_turn(self)
  environment, running_source = environment or new_environment(), source
  if not chunks[source] then
    if chunk_count == MAX_CHUNKS then
      chunks, chunk_count = {}, 0
    end
    chunks[source], chunk_count = assert(host.compile(source, environment)), chunk_count + 1
  end
  return table.pack(map(restore, chunks[source](view(self))))
end

--- Lets go of all that the last evaluation saw, however it ended.
function watch.release()
  views, originals = {}, {}
end

return watch
