-- The globals that scripts see, each file's own environment, and `require`.

local host, engine, api = ...

local sandbox = {}
local debug = debug -- The global is removed below.

--- Wraps a built-in that can do unbounded work in one step, so that it is charged for that work first.
---@param builtin function
---@param cost fun(first: any, second: any, third: any): number Steps, from the built-in's arguments.
---@return function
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

--- Bytes of text that Luau's sort can compare in about a second. It cannot be interrupted, but a Lua comparison can.
local MAX_SORTED_BYTES = 1e8
local sort = table.sort

local function is_less(a, b)
  return a < b
end

table.sort = function(list, before)
  local bytes = 0
  if type(list) == "table" and type(rawget(list, 1)) == "string" then
    for index = 1, rawlen(list) do
      local item = rawget(list, index)
      bytes = bytes + (type(item) == "string" and #item or 0)
    end
  else
    host.charge(length(list))
  end
  if bytes > MAX_SORTED_BYTES then
    local compare = before or is_less
    return sort(list, function(a, b)
      return compare(a, b)
    end)
  end
  return sort(list, before)
end

-- Luau's own ignores a second argument, and the wrong angle that results is hard to trace.
math.atan = function(y, x)
  return math.atan2(y, x or 1)
end
math.random, math.randomseed = api.math.random, api.math.randomseed

--- As `pairs`, but in an order that is the same in every run.
local function ordered_pairs(target)
  local keys = host.order_keys(target)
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
sandbox.globals = globals

-- When a file loads, Luau looks its globals up in the VM's own table, and only those not found there go through the
-- file's environment. So that table must hold exactly what scripts may see, except `require`: each file has its own.
local vm_globals = _G
for name in next, vm_globals do
  vm_globals[name] = globals[name]
end
for name, value in next, globals do
  vm_globals[name] = name ~= "require" and value or nil
end

--- What compiling a text costs, besides a step for each byte.
local LOADSTRING_STEPS = 200

--- What each file returned, and its own globals, by path.
local instances, environments = {}, {}
--- During a reload: the files to run again, what those that have run returned, and their globals.
local chunks, staged, staged_environments = {}, {}, {}
--- The libraries that nothing has required yet, and the name that each library was first required by.
local dormant, library_names = {}, {}
--- The files that are running their top level, outermost first.
local loading = {}

--- Libraries share their globals, as in plain Lua, and scripts can read those.
local library_globals = table.clone(globals)
library_globals.require = nil
--- The library that first set each global, and during a reload the values that the old versions had set.
local owners, older_globals = {}, {}

--- A file's `...`. Libraries find their other files by it, so theirs is the name as it was required.
local function module_name(path, required_as)
  if string.find(path, "^scripts/vendor/") then
    library_names[path] = library_names[path] or required_as
  end
  local stem = string.gsub(string.match(path, "^scripts/(.*)%.luau?$") or path, "/init$", "")
  return (string.gsub(library_names[path] or stem, "/", "."))
end

local function run_top_level(path, chunk, required_as)
  table.insert(loading, path)
  host.bill_memory_to(path)
  local ok, value, out_of_memory = host.xpcall(chunk, host.caught, module_name(path, required_as))
  table.remove(loading)
  host.bill_memory_to(loading[#loading])
  if out_of_memory then
    host.ran_out_of_memory()
  end
  if not ok then
    error(value, 0)
  end
  return value == nil and true or value
end

--- What a file returns. If it is staged or dormant, and has not run yet, this runs its top level.
---@param path string
---@param required_as string?
---@return any
local function instantiate(path, required_as)
  if table.find(loading, path) then
    local cycle = table.concat(loading, " -> ", table.find(loading, path)) .. " -> " .. path
    error("these files require each other: " .. cycle .. "; move what they share into a third", 0)
  elseif chunks[path] then
    if staged[path] == nil then
      staged[path] = run_top_level(path, chunks[path], required_as)
    end
    return staged[path]
  elseif dormant[path] then
    instances[path] = run_top_level(path, dormant[path], required_as)
    dormant[path] = nil
  end
  return instances[path]
end

--- Makes `environment` that of plain Lua 5.1.
local function library_environment(path, environment, require)
  environment.require, environment._G = require, library_globals
  function environment.loadstring(text)
    host.charge(LOADSTRING_STEPS + length(text))
    return host.compile(string.format("%s", text), environment)
  end
  return setmetatable(environment, {
    __index = library_globals,
    __newindex = function(_, name, value)
      owners[name] = owners[name] or path
      rawset(library_globals, name, value)
    end,
  })
end

--- A file's globals: those of the API, and the ones that its top level defines.
---@param path string
---@param extra table? More globals for this file alone.
---@param is_vendored boolean
---@return table
function sandbox.environment(path, extra, is_vendored)
  local environment, declared = extra or {}, {}
  staged_environments[path] = environment
  local find_module = globals.require
  local function require(name)
    local module, load_error = find_module(name)
    if load_error then
      error(load_error, 0)
    end
    host.note_requirement(path, module)
    return instantiate(module, name)
  end
  if is_vendored then
    return library_environment(path, environment, require)
  end
  return setmetatable(environment, {
    __index = function(_, name)
      if declared[name] then
        return nil
      elseif globals[name] == nil and rawget(library_globals, name) ~= nil then
        return rawget(library_globals, name)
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
  chunks, loading = files, {}
  for name, path in next, owners do
    if files[path] then
      older_globals[name] = rawget(library_globals, name)
      rawset(library_globals, name, globals[name])
    end
  end
end

sandbox.instantiate = instantiate

local function end_reload()
  chunks, staged, staged_environments, loading, older_globals = {}, {}, {}, {}, {}
end

--- Ends a reload, and keeps the versions from before it.
function sandbox.abandon()
  for name, path in next, owners do
    if chunks[path] then
      rawset(library_globals, name, older_globals[name])
    end
  end
  end_reload()
end

--- Gives the objects that outlive this reload their classes' new versions.
local function migrate_objects()
  local versions, modules, holders = { { older_globals, library_globals } }, {}, { globals.world.shared }
  for path, old in next, instances do
    if staged[path] then
      table.insert(versions, { { old }, { staged[path] } })
      table.insert(versions, { environments[path], staged_environments[path] })
    else
      modules[path] = old
      table.insert(holders, environments[path])
    end
  end
  for _, mind in next, engine.minds.by_id do
    table.insert(holders, mind.memory)
  end
  engine.classes.migrate(versions, modules, holders)
end

--- Ends a reload, and keeps what the staged files returned.
---@param may_have_classes boolean
function sandbox.commit(may_have_classes)
  if may_have_classes and next(chunks) then
    migrate_objects()
  end
  for path, chunk in next, chunks do
    instances[path], environments[path] = staged[path], staged_environments[path]
    dormant[path] = staged[path] == nil and chunk or nil
  end
  end_reload()
end

---@param path string A file that was deleted.
function sandbox.unload(path)
  instances[path], environments[path], dormant[path] = nil, nil, nil
end

return sandbox
