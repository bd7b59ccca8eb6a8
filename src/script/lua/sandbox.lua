-- The globals that scripts see, each file's own environment, and `require`.

local host, api = ...

local sandbox = {}
local debug = debug -- The global is removed below.

-- These built-ins do unbounded work without a step, so they pay beforehand.
local function charging(builtin, cost)
  return function(first, second, third, ...)
    host.charge(cost(first, second, third))
    return builtin(first, second, third, ...)
  end
end

local function length(value)
  return (type(value) == "string" or type(value) == "table") and rawlen(value) or 0
end

local function search_cost(text, wanted)
  return length(text) * length(wanted) / 4096
end

string.find = charging(string.find, search_cost)
string.split = charging(string.split, search_cost)
string.rep = charging(string.rep, function(_, count)
  return (tonumber(count) or 0) / 256
end)
table.move = charging(table.move, function(_, first, last)
  return ((tonumber(last) or 0) - (tonumber(first) or 0)) / 8
end)
table.concat = charging(table.concat, function(list)
  return length(list) / 8
end)
table.sort = charging(table.sort, length)

-- Luau's own ignores a second argument, and the wrong angle that results is hard to trace.
math.atan = function(y, x)
  return math.atan2(y, x or 1)
end
math.random, math.randomseed = api.math.random, api.math.randomseed

--- As `pairs`, but agents come last and in id order: their addresses, and so their own order, vary between runs.
local function ordered_pairs(subject)
  local target, keys = host.order_keys(subject)
  if not keys then
    return next, target, nil
  end
  local index = 0
  return function()
    repeat
      index = index + 1
    until keys[index] == nil or rawget(target, keys[index]) ~= nil
    local key = keys[index]
    if key ~= nil then
      return key, rawget(target, key)
    end
  end
end

local globals = { assert = host.assert, pairs = ordered_pairs, _VERSION = _VERSION }
for name in string.gmatch(
  [[error getmetatable ipairs next pcall rawequal rawget rawlen rawset select setmetatable tonumber tostring
    type typeof unpack xpcall bit32 buffer coroutine math string table utf8]],
  "%S+"
) do
  globals[name] = _G[name]
end
for name, value in next, api do
  globals[name] = globals[name] or value
end
for _, value in next, globals do
  if type(value) == "table" and not table.isfrozen(value) then
    table.freeze(value)
  end
end
table.freeze(getmetatable(""))

-- When a file loads, Luau binds its globals to the VM's own, and asks its environment only for the rest. So the VM must
-- have what scripts may see, which is then fast, and nothing else. Each file has a `require` of its own.
local vm_globals = _G
for name in next, vm_globals do
  vm_globals[name] = globals[name]
end
for name, value in next, globals do
  vm_globals[name] = name ~= "require" and value or nil
end

--- What each file returned, by path.
local instances = {}
--- During a reload: the files to run again, and what those that have run returned.
local chunks, staged = {}, {}
--- The files that are running their top level, outermost first.
local loading = {}

---@param path string
---@return any
local function instantiate(path)
  if table.find(loading, path) then
    local cycle = table.concat(loading, " -> ", table.find(loading, path)) .. " -> " .. path
    error("these files require each other: " .. cycle .. "; move what they share into a third", 0)
  elseif chunks[path] and staged[path] == nil then
    table.insert(loading, path)
    host.bill_memory_to(path)
    local ok, value = xpcall(chunks[path], host.caught)
    table.remove(loading)
    host.bill_memory_to(loading[#loading])
    if not ok then
      error(value, 0)
    end
    staged[path] = value == nil and true or value
  end
  if chunks[path] then
    return staged[path]
  end
  return instances[path]
end

--- A file's globals: those of the API, and the ones that its top level defines.
---@param path string
---@param extra table? More globals for this file alone.
---@return table
function sandbox.environment(path, extra)
  local environment, declared = extra or {}, {}
  local find_module = globals.require
  local function require(name)
    local module = find_module(name)
    host.note_requirement(path, module)
    return instantiate(module)
  end
  return setmetatable(environment, {
    __index = function(_, name)
      if declared[name] then
        return nil
      end
      return name == "require" and require or globals[name] or host.unknown_global(name, globals, environment)
    end,
    __newindex = function(_, name, value)
      if not declared[name] and debug.info(2, "f") ~= chunks[path] then
        host.new_global(name, globals, environment)
      end
      declared[name] = true
      rawset(environment, name, value)
    end,
  })
end

--- Begins a reload of these files. Nothing is replaced until `commit`.
---@param files table<string, function>
function sandbox.stage(files)
  chunks, staged, loading = files, {}, {}
end

sandbox.instantiate = instantiate

function sandbox.abandon()
  sandbox.stage({})
end

function sandbox.commit()
  for path, value in next, staged do
    instances[path] = value
  end
  sandbox.abandon()
end

---@param path string
function sandbox.forget(path)
  instances[path] = nil
end

return sandbox
