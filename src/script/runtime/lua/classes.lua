-- Hot reloading for classes: objects that outlive a reload get the new version of their metatable.
--
-- A table of the old version of a file stands for the table that the same keys and local variables lead to in the new.

local host = ...

local classes = {}

local function is_reference(value)
  return type(value) == "table" or type(value) == "function"
end

--- What leads on from a table or a function. The key `true` is a table's metatable.
---@param value table|function
---@return table
local function parts_of(value)
  local fields = type(value) == "function" and host.upvalues(value) or value
  local parts = { [true] = is_reference(getmetatable(fields)) and getmetatable(fields) or nil }
  for key, item in next, fields do
    if is_reference(item) and (type(key) == "string" or type(key) == "number") then
      parts[key] = item
    end
  end
  return parts
end

--- Of pairs of an old and a new value, those whose old value has one candidate come first. A variable that has
--- changed since it was loaded gives a second one, and must not win.
---@param candidates table[]
---@return table[]
local function surest_first(candidates)
  local first, is_contested, sorted = {}, {}, {}
  for _, pair in ipairs(candidates) do
    local old, new = pair[1], pair[2]
    first[old] = first[old] or new
    is_contested[old] = is_contested[old] or not rawequal(first[old], new)
  end
  for _, wanted in ipairs({ false, true }) do
    for _, pair in ipairs(candidates) do
      if is_contested[pair[1]] == wanted then
        sorted[#sorted + 1] = pair
      end
    end
  end
  return sorted
end

--- Walks both versions side by side, breadth first.
---@param level table[] Pairs of an old and a new value.
---@param kept table The values that are not being replaced, as keys.
---@return table newer The new value for each old one.
local function match(level, kept)
  local newer, taken = {}, {}
  while level[1] do
    local next_level = {}
    for _, pair in ipairs(surest_first(level)) do
      local old, new = pair[1], pair[2]
      if type(old) == type(new) and not (rawequal(old, new) or kept[old] or newer[old] or taken[new]) then
        newer[old], taken[new] = new, true
        local old_parts = parts_of(old)
        for key, part in next, parts_of(new) do
          if old_parts[key] then
            next_level[#next_level + 1] = { old_parts[key], part }
          end
        end
      end
    end
    level = next_level
  end
  return newer
end

--- Whether a table has a key such as `__index`. A reference to any other is to data, which must stay as it is.
local function is_class(candidate)
  for key in next, candidate do
    if type(key) == "string" and string.sub(key, 1, 2) == "__" then
      return true
    end
  end
  return false
end

--- Updates every table that can be reached from those in `open`.
---@param open any[]
---@param newer table
local function update(open, newer)
  local seen, new_classes = {}, {}
  for old, new in next, newer do
    new_classes[old] = type(old) == "table" and is_class(old) and new or nil
  end
  local function visit(value)
    if is_reference(value) and not seen[value] then
      seen[value], open[#open + 1] = true, value
    end
  end
  while open[1] do
    local holder = table.remove(open)
    if type(holder) == "function" then
      holder = host.upvalues(holder)
    end
    local metatable, is_writable = getmetatable(holder), not table.isfrozen(holder)
    if metatable and newer[metatable] then
      -- It fails if the object is frozen or its metatable is protected.
      pcall(setmetatable, holder, newer[metatable])
    end
    visit(metatable)
    for key, item in next, holder do
      visit(key)
      visit(item)
      local new = new_classes[item] or key == "__index" and newer[item]
      if new and is_writable then
        rawset(holder, key, new)
      end
    end
  end
end

---@param versions table[] Pairs of an old and a new table.
---@param modules table What the files that were not reloaded returned, by path.
---@param holders table[] The other tables that outlive the reload.
function classes.migrate(versions, modules, holders)
  local kept = {}
  holders[#holders + 1] = modules
  for _, module in next, parts_of(modules) do
    kept[module] = true
    for _, part in next, parts_of(module) do
      kept[part] = true
    end
  end
  update(holders, match(versions, kept))
end

return classes
