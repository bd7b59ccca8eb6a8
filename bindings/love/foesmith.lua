-- foesmith's enemies in a LÖVE game. Copy this file into the game, and the C library beside it: see docs/love.md.
-- Positions are in tiles. Those that you give are { x, y } or { x = …, y = … }; those that you get are the second.

local ffi = require("ffi")

-- Generated from foesmith.h.
ffi.cdef([[
static const int FOESMITH_PLAYER = 1;
static const int FOESMITH_NOBODY = 0;
static const int FOESMITH_TICKS_PER_SECOND = 60;
static const int FOESMITH_NIL = 0;
static const int FOESMITH_NUMBER = 1;
static const int FOESMITH_BOOL = 2;
static const int FOESMITH_TEXT = 3;
static const int FOESMITH_VECTOR = 4;
static const int FOESMITH_LIST = 5;
static const int FOESMITH_TABLE = 6;
typedef struct FoesmithSession FoesmithSession;
typedef int32_t FoesmithStatus;
typedef struct FoesmithVec2 {
  float x;
  float y;
} FoesmithVec2;
typedef struct FoesmithValue {
  uint32_t type;
  const char *key;
  double number;
  const char *text;
  struct FoesmithVec2 vector;
  const struct FoesmithValue *items;
  size_t count;
} FoesmithValue;
typedef struct FoesmithAgent {
  uint32_t id;
  const char *name;
  const char *kind;
  const char *team;
  const char *state;
  struct FoesmithVec2 pos;
  struct FoesmithVec2 previous_pos;
  struct FoesmithVec2 vel;
  struct FoesmithVec2 desired_vel;
  struct FoesmithVec2 facing;
  float radius;
  float hp;
  float max_hp;
  bool alive;
  bool on_ground;
  bool stopped;
} FoesmithAgent;
typedef struct FoesmithShot {
  uint32_t owner;
  struct FoesmithVec2 pos;
  struct FoesmithVec2 vel;
  float radius;
  uint8_t color[4];
} FoesmithShot;
typedef struct FoesmithShape {
  const char *type;
  const struct FoesmithVec2 *points;
  size_t count;
  float radius;
  const char *text;
  uint8_t color[4];
} FoesmithShape;
typedef struct FoesmithProblem {
  bool is_error;
  const char *file;
  uint32_t line;
  const char *text;
} FoesmithProblem;
typedef struct FoesmithClock {
  uint32_t tick;
  float fraction;
} FoesmithClock;
typedef struct FoesmithOptions {
  const char *map;
  const uint64_t *seed;
  const struct FoesmithValue *set;
  const char *tiles;
  const struct FoesmithValue *legend;
  const struct FoesmithValue *areas;
  const struct FoesmithValue *routes;
  float gravity;
  bool no_recording;
} FoesmithOptions;
typedef struct FoesmithFile {
  const char *path;
  const char *bytes;
  size_t size;
} FoesmithFile;
typedef struct FoesmithEvent {
  const char *type;
  uint32_t tick;
  uint32_t id;
  struct FoesmithValue fields;
} FoesmithEvent;
static const int FOESMITH_OK = 0;
static const int FOESMITH_BAD_ARGUMENT = 1;
static const int FOESMITH_NO_SUCH_AGENT = 2;
static const int FOESMITH_WRONG_THREAD = 3;
static const int FOESMITH_FILE_ERROR = 4;
static const int FOESMITH_BUG = 5;
FoesmithStatus foesmith_drive(struct FoesmithSession *session,
                              uint32_t id,
                              struct FoesmithVec2 pos,
                              const struct FoesmithVec2 *vel,
                              const struct FoesmithVec2 *facing);
FoesmithStatus foesmith_release(struct FoesmithSession *session, uint32_t id);
FoesmithStatus foesmith_spawn(struct FoesmithSession *session, const char *kind, struct FoesmithVec2 pos, uint32_t *id);
FoesmithStatus foesmith_despawn(struct FoesmithSession *session, uint32_t id);
FoesmithStatus foesmith_damage(struct FoesmithSession *session,
                               uint32_t id,
                               float amount,
                               uint32_t source,
                               const struct FoesmithValue *data);
FoesmithStatus foesmith_heal(struct FoesmithSession *session, uint32_t id, float amount);
FoesmithStatus foesmith_send(struct FoesmithSession *session,
                             uint32_t id,
                             const char *name,
                             const struct FoesmithValue *data);
FoesmithStatus foesmith_noise(struct FoesmithSession *session, struct FoesmithVec2 pos, float radius, uint32_t source);
FoesmithStatus foesmith_set_tile(struct FoesmithSession *session, int32_t x, int32_t y, const char *symbol);
FoesmithStatus foesmith_tune(struct FoesmithSession *session,
                             const char *kind,
                             const char *key,
                             const struct FoesmithValue *value);
FoesmithStatus foesmith_set(struct FoesmithSession *session,
                            uint32_t id,
                            const char *key,
                            const struct FoesmithValue *value);
FoesmithStatus foesmith_set_memory(struct FoesmithSession *session,
                                   uint32_t id,
                                   const char *key,
                                   const struct FoesmithValue *value);
FoesmithStatus foesmith_set_key(struct FoesmithSession *session, const char *key, bool down);
FoesmithStatus foesmith_point_at(struct FoesmithSession *session, struct FoesmithVec2 pos);
const char *foesmith_error(void);
FoesmithStatus foesmith_agents(struct FoesmithSession *session, const struct FoesmithAgent **agents, size_t *count);
FoesmithStatus foesmith_agent(struct FoesmithSession *session, uint32_t id, struct FoesmithAgent *agent);
FoesmithStatus foesmith_shots(struct FoesmithSession *session, const struct FoesmithShot **shots, size_t *count);
FoesmithStatus foesmith_shapes(struct FoesmithSession *session, const struct FoesmithShape **shapes, size_t *count);
FoesmithStatus foesmith_hud(struct FoesmithSession *session, const char *const **lines, size_t *count);
FoesmithStatus foesmith_tiles(struct FoesmithSession *session, const char *const **rows, size_t *count);
FoesmithStatus foesmith_memory(struct FoesmithSession *session,
                               uint32_t id,
                               const char *key,
                               struct FoesmithValue *value);
FoesmithStatus foesmith_problems(struct FoesmithSession *session,
                                 const struct FoesmithProblem **problems,
                                 size_t *count);
FoesmithStatus foesmith_path(struct FoesmithSession *session,
                             struct FoesmithVec2 start,
                             struct FoesmithVec2 goal,
                             uint32_t agent,
                             const struct FoesmithVec2 **points,
                             size_t *count);
FoesmithStatus foesmith_line_of_sight(struct FoesmithSession *session,
                                      struct FoesmithVec2 a,
                                      struct FoesmithVec2 b,
                                      bool *is_clear);
FoesmithStatus foesmith_clock(struct FoesmithSession *session, struct FoesmithClock *clock);
FoesmithStatus foesmith_hash(struct FoesmithSession *session, uint64_t *hash);
FoesmithStatus foesmith_open(const char *folder,
                             const struct FoesmithOptions *options,
                             struct FoesmithSession **session);
FoesmithStatus foesmith_from_texts(const struct FoesmithFile *files,
                                   size_t count,
                                   const struct FoesmithOptions *options,
                                   struct FoesmithSession **session);
FoesmithStatus foesmith_close(struct FoesmithSession *session);
FoesmithStatus foesmith_step(struct FoesmithSession *session, const struct FoesmithEvent **events, size_t *count);
FoesmithStatus foesmith_advance(struct FoesmithSession *session,
                                double seconds,
                                const struct FoesmithEvent **events,
                                size_t *count);
FoesmithStatus foesmith_reload(struct FoesmithSession *session);
FoesmithStatus foesmith_watch(struct FoesmithSession *session);
FoesmithStatus foesmith_set_text(struct FoesmithSession *session, const char *path, const char *new_text);
FoesmithStatus foesmith_save_take(struct FoesmithSession *session, const char *file);
const struct FoesmithValue *foesmith_get(const struct FoesmithValue *table, const char *key);
]])

---@alias foesmith.Pair { x: number, y: number }|number[]
---@alias foesmith.Value number|boolean|string|table A table with only `x` and `y` is a vector.

---@class foesmith.Vec2
---@field x number
---@field y number

---@class foesmith.Options
---@field map? string One of the project's maps.
---@field seed? integer
---@field set? table<string, foesmith.Value> Settings, with keys such as "guard.speed".
---@field tiles? string|string[] In place of `map`: rows of symbols.
---@field legend? table<string, foesmith.Value> For `tiles`, as a map's [legend].
---@field areas? table<string, foesmith.Value> For `tiles`, as a map's [areas].
---@field routes? table<string, foesmith.Value> For `tiles`, as a map's [routes].
---@field gravity? number For `tiles`: above 0, they are seen from the side.
---@field record? boolean False keeps no take, so that memory stays level however long it runs.

---@class foesmith.Agent
---@field id integer
---@field name string
---@field kind string
---@field team string
---@field state string Its innermost state.
---@field pos foesmith.Vec2
---@field previous_pos foesmith.Vec2 Where it was a tick ago.
---@field vel foesmith.Vec2
---@field desired_vel foesmith.Vec2 For a driven body, what it asked for in the last tick; for any other, `vel`.
---@field facing foesmith.Vec2
---@field radius number
---@field hp number
---@field max_hp number
---@field alive boolean
---@field on_ground boolean
---@field stopped boolean An error has stopped its script.

---@class foesmith.Event
---@field type string
---@field tick integer
---@field id? integer
---@field [string] any The other fields of its line in the trace.

---@class foesmith.Shot
---@field owner integer
---@field pos foesmith.Vec2
---@field vel foesmith.Vec2
---@field radius number
---@field color number[] From 0 to 1, as love.graphics.setColor takes it.

---@class foesmith.Shape
---@field type "line"|"circle"|"rect"|"path"|"text"
---@field points foesmith.Vec2[] Ends, centre, first and last corner, points, or place.
---@field radius number
---@field text string
---@field color number[]

---@class foesmith.Problem
---@field is_error boolean
---@field file string
---@field line? integer
---@field text string All of it, as `file:line: what is wrong; what to try`.

local LIBRARY = ({ Windows = "foesmith.dll", OSX = "libfoesmith.dylib" })[ffi.os] or "libfoesmith.so"
--- The endings of the files that are read from an archive.
local LEVEL_ENDINGS = " map tmx tsx tx tmj tsj tj json ldtk ldtkl "
local ENDINGS = " lua luau toml" .. LEVEL_ENDINGS
local OPTIONS = " map seed set tiles legend areas routes gravity record "
--- Past what the engine takes. It ends a table that holds itself.
local MAX_VALUES, MAX_DEPTH = 100000, 32

---@type any
local filesystem = (rawget(_G, "love") or {}).filesystem

--- In the game's folder, beside that folder or the .love file, or where the system looks.
---@return any
local function load_library()
  for _, folder in ipairs(filesystem and { filesystem.getSource(), filesystem.getSourceBaseDirectory() } or {}) do
    local found, library = pcall(ffi.load, folder .. "/" .. LIBRARY)
    if found then
      return library
    end
  end
  local found, library = pcall(ffi.load, LIBRARY)
  return found and library or error("put " .. LIBRARY .. " beside main.lua or the .love file: " .. tostring(library), 0)
end

local C = load_library()

--- Raises a failure at the line of the game that made the call.
---@param status integer
local function check(status)
  if status ~= C.FOESMITH_OK then
    error("foesmith: " .. ffi.string(C.foesmith_error()), 3)
  end
end

---@type fun(declaration: string, ...): any
local new = ffi.new

---@param pair foesmith.Pair?
---@return any
local function to_vec2(pair)
  return pair and new("FoesmithVec2", pair.x or pair[1] or 0 / 0, pair.y or pair[2] or 0 / 0)
end

---@param vector any
---@return foesmith.Vec2
local function from_vec2(vector)
  return { x = vector.x, y = vector.y }
end

---@param color any
---@return number[]
local function from_color(color)
  return { color[0] / 255, color[1] / 255, color[2] / 255, color[3] / 255 }
end

--- Holds the arrays and strings that the value being passed points to, since the collector does not follow pointers.
local held = {}

---@param into any
---@param value any
---@param depth integer
local function fill(into, value, depth)
  local kind = type(value)
  if kind == "number" then
    into.type, into.number = C.FOESMITH_NUMBER, value
  elseif kind == "boolean" then
    into.type, into.number = C.FOESMITH_BOOL, value and 1 or 0
  elseif kind == "string" then
    into.type, into.text, held[#held + 1] = C.FOESMITH_TEXT, value, value
  elseif kind == "table" then
    local count = 0
    for _ in pairs(value) do
      count = count + 1
    end
    if count == 2 and type(value.x) == "number" and type(value.y) == "number" then
      into.type, into.vector = C.FOESMITH_VECTOR, to_vec2(value)
      return
    end
    assert(depth < MAX_DEPTH and #held < MAX_VALUES, "foesmith: a value is too large, or holds itself")
    local items, is_list, index = new("FoesmithValue[?]", count), count > 0 and #value == count, 0
    held[#held + 1] = items
    for key, item in (is_list and ipairs or pairs)(value) do
      assert(is_list or type(key) == "string", "foesmith: a table must be a list, or have only names as keys")
      items[index].key = not is_list and key or nil
      fill(items[index], item, depth + 1)
      index = index + 1
    end
    into.type, into.items, into.count = is_list and C.FOESMITH_LIST or C.FOESMITH_TABLE, items, index
  elseif value ~= nil then
    error("foesmith: a " .. kind .. " cannot be passed to a script", 0)
  end
end

--- An array of the values, which lasts until the next call.
---@param ... foesmith.Value?
---@return any
local function to_values(...)
  local length = select("#", ...)
  local values = new("FoesmithValue[?]", length)
  held = { values, { ... } }
  for index = 1, length do
    fill(values[index - 1], (select(index, ...)), 0)
  end
  return values
end

---@param value any
---@return any
local function from_value(value)
  if value.type == C.FOESMITH_NUMBER then
    return value.number
  elseif value.type == C.FOESMITH_BOOL then
    return value.number ~= 0
  elseif value.type == C.FOESMITH_TEXT then
    return ffi.string(value.text)
  elseif value.type == C.FOESMITH_VECTOR then
    return from_vec2(value.vector)
  elseif value.type ~= C.FOESMITH_NIL then
    local items = {}
    for index = 0, tonumber(value.count) - 1 do
      local item = value.items[index]
      items[value.type == C.FOESMITH_LIST and index + 1 or ffi.string(item.key)] = from_value(item)
    end
    return items
  end
end

---@generic T
---@param items any
---@param length any
---@param convert fun(item: any): T
---@return T[]
local function to_list(items, length, convert)
  local list = {}
  for index = 1, tonumber(length) do
    list[index] = convert(items[index - 1])
  end
  return list
end

--- Where C writes its results.
local count = new("size_t[1]")
local out = {
  events = new("const FoesmithEvent *[1]"),
  agents = new("const FoesmithAgent *[1]"),
  shots = new("const FoesmithShot *[1]"),
  shapes = new("const FoesmithShape *[1]"),
  lines = new("const char *const *[1]"),
  problems = new("const FoesmithProblem *[1]"),
  points = new("const FoesmithVec2 *[1]"),
}

---@param event any
---@return foesmith.Event
local function from_event(event)
  local fields = from_value(event.fields)
  fields.type = fields.event
  return fields
end

---@param from any
---@param agent foesmith.Agent? One that has its id, to write over.
---@return foesmith.Agent
local function from_agent(from, agent)
  ---@type any
  local it = agent
    or {
      id = from.id,
      name = ffi.string(from.name),
      kind = ffi.string(from.kind),
      pos = {},
      previous_pos = {},
      vel = {},
      desired_vel = {},
      facing = {},
    }
  it.team, it.state = ffi.string(from.team), ffi.string(from.state)
  it.pos.x, it.pos.y = from.pos.x, from.pos.y
  it.previous_pos.x, it.previous_pos.y = from.previous_pos.x, from.previous_pos.y
  it.vel.x, it.vel.y = from.vel.x, from.vel.y
  it.desired_vel.x, it.desired_vel.y = from.desired_vel.x, from.desired_vel.y
  it.facing.x, it.facing.y = from.facing.x, from.facing.y
  it.radius, it.hp, it.max_hp = from.radius, from.hp, from.max_hp
  it.alive, it.on_ground, it.stopped = from.alive, from.on_ground, from.stopped
  return it
end

--- A project's map and scripts, running. A call that fails raises an error; a mistake in a script raises none.
---@class foesmith.Session
---@field private handle any
---@field private known foesmith.Agent[]
local Session = {}
Session.__index = Session

--- Runs one tick, and returns all that has happened since the last.
---@return foesmith.Event[]
function Session:step()
  check(C.foesmith_step(self.handle, out.events, count))
  return to_list(out.events[0], count[0], from_event)
end

--- Runs as many ticks as fit in `seconds` and in what was left over before.
---@param seconds number
---@return foesmith.Event[]
function Session:advance(seconds)
  check(C.foesmith_advance(self.handle, seconds, out.events, count))
  return to_list(out.events[0], count[0], from_event)
end

--- What `advance` has left over of a tick: draw this far from `previous_pos` to `pos`.
---@return number
function Session:fraction()
  local clock = new("FoesmithClock")
  check(C.foesmith_clock(self.handle, clock))
  return clock.fraction
end

---@return integer
function Session:tick()
  local clock = new("FoesmithClock")
  check(C.foesmith_clock(self.handle, clock))
  return clock.tick
end

---@return string hexadecimal
function Session:hash()
  local hash = new("uint64_t[1]")
  check(C.foesmith_hash(self.handle, hash))
  return require("bit").tohex(hash[0], 16)
end

--- Takes over an agent's body until `release`. Its script still runs; read its `desired_vel`.
---@param id integer
---@param pos foesmith.Pair
---@param vel foesmith.Pair? Without one, it is worked out from the last position.
---@param facing foesmith.Pair?
function Session:drive(id, pos, vel, facing)
  check(C.foesmith_drive(self.handle, id, to_vec2(pos), to_vec2(vel), to_vec2(facing)))
end

---@param id integer
function Session:release(id)
  check(C.foesmith_release(self.handle, id))
end

---@param kind string
---@param pos foesmith.Pair
---@return integer id
function Session:spawn(kind, pos)
  local id = new("uint32_t[1]")
  check(C.foesmith_spawn(self.handle, kind, to_vec2(pos), id))
  return id[0]
end

---@param id integer
function Session:despawn(id)
  check(C.foesmith_despawn(self.handle, id))
end

--- Lands at the end of the next tick, as does `heal`.
---@param id integer
---@param amount number
---@param source integer?
---@param data table<string, foesmith.Value>?
function Session:damage(id, amount, source, data)
  check(C.foesmith_damage(self.handle, id, amount, source or C.FOESMITH_NOBODY, to_values(data)))
end

---@param id integer
---@param amount number
function Session:heal(id, amount)
  check(C.foesmith_heal(self.handle, id, amount))
end

---@param id integer
---@param name string
---@param data table<string, foesmith.Value>?
function Session:send(id, name, data)
  check(C.foesmith_send(self.handle, id, name, to_values(data)))
end

---@param pos foesmith.Pair
---@param radius number
---@param source integer?
function Session:noise(pos, radius, source)
  check(C.foesmith_noise(self.handle, to_vec2(pos), radius, source or C.FOESMITH_NOBODY))
end

---@param cell foesmith.Pair Counted from 0.
---@param symbol string
function Session:set_tile(cell, symbol)
  check(C.foesmith_set_tile(self.handle, cell.x or cell[1], cell.y or cell[2], symbol))
end

--- Changes a setting for every agent of a kind. Nil undoes that.
---@param kind string
---@param key string
---@param value foesmith.Value?
function Session:tune(kind, key, value)
  check(C.foesmith_tune(self.handle, kind, key, to_values(value)))
end

--- Changes a setting for one agent, as `self:set` does. Nil undoes that.
---@param id integer
---@param key string
---@param value foesmith.Value?
function Session:set(id, key, value)
  check(C.foesmith_set(self.handle, id, key, to_values(value)))
end

---@param id integer
---@param key string
---@param value foesmith.Value?
function Session:set_memory(id, key, value)
  check(C.foesmith_set_memory(self.handle, id, key, to_values(value)))
end

--- Holds or lets go of a key, named as in scripts' `input.down`.
---@param key string
---@param down boolean
function Session:set_key(key, down)
  check(C.foesmith_set_key(self.handle, key, down))
end

---@param pos foesmith.Pair
function Session:point_at(pos)
  check(C.foesmith_point_at(self.handle, to_vec2(pos)))
end

--- The agents and corpses, in order of id. An agent keeps its table, which the next call writes over.
---@return foesmith.Agent[]
function Session:agents()
  check(C.foesmith_agents(self.handle, out.agents, count))
  local known, next_known, items, list = self.known, 1, out.agents[0], {}
  for index = 1, tonumber(count[0]) do
    local item = items[index - 1]
    while known[next_known] and known[next_known].id < item.id do
      next_known = next_known + 1
    end
    local agent = known[next_known]
    list[index] = from_agent(item, agent and agent.id == item.id and agent or nil)
  end
  self.known = list
  return list
end

---@param id integer
---@return foesmith.Agent
function Session:agent(id)
  local agent = new("FoesmithAgent")
  check(C.foesmith_agent(self.handle, id, agent))
  return from_agent(agent)
end

---@return foesmith.Shot[]
function Session:shots()
  check(C.foesmith_shots(self.handle, out.shots, count))
  return to_list(out.shots[0], count[0], function(shot)
    local pos, vel = from_vec2(shot.pos), from_vec2(shot.vel)
    return { owner = shot.owner, pos = pos, vel = vel, radius = shot.radius, color = from_color(shot.color) }
  end)
end

--- What scripts drew in the last tick.
---@return foesmith.Shape[]
function Session:shapes()
  check(C.foesmith_shapes(self.handle, out.shapes, count))
  return to_list(out.shapes[0], count[0], function(shape)
    local kind, text = ffi.string(shape.type), ffi.string(shape.text)
    local points = to_list(shape.points, shape.count, from_vec2)
    return { type = kind, points = points, radius = shape.radius, text = text, color = from_color(shape.color) }
  end)
end

---@return string[]
function Session:tiles()
  check(C.foesmith_tiles(self.handle, out.lines, count))
  return to_list(out.lines[0], count[0], ffi.string)
end

---@return string[]
function Session:hud()
  check(C.foesmith_hud(self.handle, out.lines, count))
  return to_list(out.lines[0], count[0], ffi.string)
end

---@param id integer
---@param key string
---@return any
function Session:memory(id, key)
  local value = new("FoesmithValue")
  check(C.foesmith_memory(self.handle, id, key, value))
  return (from_value(value))
end

---@return foesmith.Problem[]
function Session:problems()
  check(C.foesmith_problems(self.handle, out.problems, count))
  return to_list(out.problems[0], count[0], function(problem)
    local file, line = ffi.string(problem.file), problem.line > 0 and problem.line or nil
    return { is_error = problem.is_error, file = file, line = line, text = ffi.string(problem.text) }
  end)
end

--- The cheapest path, which suits the body of `agent` if one is given.
---@param start foesmith.Pair
---@param goal foesmith.Pair
---@param agent integer?
---@return foesmith.Vec2[]?
function Session:path(start, goal, agent)
  check(C.foesmith_path(self.handle, to_vec2(start), to_vec2(goal), agent or C.FOESMITH_NOBODY, out.points, count))
  return count[0] > 0 and to_list(out.points[0], count[0], from_vec2) or nil
end

---@param a foesmith.Pair
---@param b foesmith.Pair
---@return boolean
function Session:line_of_sight(a, b)
  local is_clear = new("bool[1]")
  check(C.foesmith_line_of_sight(self.handle, to_vec2(a), to_vec2(b), is_clear))
  return is_clear[0]
end

function Session:reload()
  check(C.foesmith_reload(self.handle))
end

--- From now on, each tick first applies the files that have been saved. In an archive it does nothing.
function Session:watch()
  check(C.foesmith_watch(self.handle))
end

--- Replaces or adds one file's text, as if it had been saved.
---@param path string
---@param text string
function Session:set_text(path, text)
  check(C.foesmith_set_text(self.handle, path, text))
end

--- Writes the run so far, with all that the game did, for `foesmith play --take`.
---@param file string A path on disk, not in love.filesystem.
function Session:save_take(file)
  check(C.foesmith_save_take(self.handle, file))
end

--- Frees it now, and not when it is collected.
function Session:close()
  if self.handle then
    check(C.foesmith_close(ffi.gc(self.handle, nil --[[@as function]])))
    self.handle = nil
  end
end

local foesmith = { PLAYER = C.FOESMITH_PLAYER, TICKS_PER_SECOND = C.FOESMITH_TICKS_PER_SECOND }

---@param options foesmith.Options?
---@return any
local function to_options(options)
  options = options or {}
  for key in pairs(options) do
    if not OPTIONS:find(" " .. tostring(key) .. " ", 1, true) then
      error("foesmith: there is no option `" .. tostring(key) .. "`; there are:" .. OPTIONS, 0)
    end
  end
  if type(options.tiles) == "table" and type(options.tiles[1]) ~= "string" then
    error('foesmith: each row of `tiles` is a string of symbols, such as "#@..#"', 0)
  end
  local tiles, seed = options.tiles, options.seed and new("uint64_t[1]", options.seed)
  local it = new("FoesmithOptions")
  tiles = type(tiles) == "table" and table.concat(tiles, "\n") or tiles
  local values = to_values(options.set, options.legend, options.areas, options.routes)
  it.set, it.legend, it.areas, it.routes = values, values + 1, values + 2, values + 3
  it.map, it.seed, it.tiles = options.map, seed, tiles
  it.gravity, it.no_recording = options.gravity or 0, options.record == false
  held.options = { options, tiles, seed }
  return it
end

---@param handle any
---@return foesmith.Session
local function new_session(handle)
  return setmetatable({ handle = ffi.gc(handle, C.foesmith_close), known = {} }, Session)
end

--- Starts a project from the texts of its files, by paths such as "scripts/wolf.lua".
---@param texts table<string, string>
---@param options foesmith.Options?
---@return foesmith.Session
function foesmith.from_texts(texts, options)
  local list, handle = {}, new("FoesmithSession *[1]")
  for path, text in pairs(texts) do
    list[#list + 1] = { path, text, #text }
  end
  local files, settings = new("FoesmithFile[?]", #list, list), to_options(options)
  held.files = list
  check(C.foesmith_from_texts(files, #list, settings, handle))
  return new_session(handle[0])
end

--- Adds the files in `folder` that have one of the `endings` to `texts`, under paths that begin with `prefix`.
---@param texts table<string, string>
---@param folder string Empty, or ending in a slash.
---@param prefix string
---@param endings string
---@param except string? A folder that has been read already.
local function read_folder(texts, folder, prefix, endings, except)
  for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
    local path, ending = folder .. name, name:lower():match("^[^.#~].*%.(%a+)$")
    if filesystem.getInfo(path, "directory") and name:sub(1, 1) ~= "." and path .. "/" ~= except then
      read_folder(texts, path .. "/", prefix .. name .. "/", endings)
    elseif ending and endings:find(" " .. ending .. " ", 1, true) then
      texts[prefix .. name] = filesystem.read(path)
    end
  end
end

--- The project in a folder of a .love archive. If a map imports from outside it, the game's other levels come too.
---@param folder string
---@return table<string, string>
local function read_project(folder)
  local texts, prefix, reaches_out = {}, "", false
  folder = folder:gsub("/*$", "/", 1)
  read_folder(texts, folder, prefix, ENDINGS)
  for path, text in pairs(texts) do
    reaches_out = reaches_out or (path:find("^maps/") and text:find("%.%.[/\\]+%.%.")) ~= nil
  end
  while reaches_out and folder ~= "" do
    local inner = folder
    folder, prefix = folder:gsub("[^/]*/$", ""), prefix .. "../"
    read_folder(texts, folder, prefix, LEVEL_ENDINGS, inner)
  end
  return texts
end

--- Starts the project in a folder of the game, which may be inside a .love archive, or else in a folder on disk.
---@param folder string
---@param options foesmith.Options?
---@return foesmith.Session
function foesmith.open(folder, options)
  local home = filesystem and filesystem.getInfo(folder, "directory") and filesystem.getRealDirectory(folder)
  local handle = new("FoesmithSession *[1]")
  local status = C.foesmith_open(home and home .. "/" .. folder or folder, to_options(options), handle)
  if home and status == C.FOESMITH_FILE_ERROR then
    return foesmith.from_texts(read_project(folder), options)
  end
  check(status)
  return new_session(handle[0])
end

return foesmith
