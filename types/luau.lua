---@meta
-- The standard functions that scripts have, where those are not Lua 5.1's. `.luarc.json` turns off the editor's own list
-- of basic functions, since that has some which scripts lack.

_VERSION = "Luau"

--- Raises an error if `value` is false or nil, and else returns its arguments.
---@generic T
---@param value? T
---@param message? any
---@return T, any ...
function assert(value, message, ...) end

--- Writes a line to the window's log, the terminal and the trace.
---@param ... any
function print(...) end

--- Goes through a list, up to its first nil.
---@generic V
---@param list V[]
---@return fun(list: V[], index?: integer): integer, V
---@return V[], integer
function ipairs(list) end

--- Goes through a table: numbers in rising order, then strings in sorted order, and agents last, by id.
---@generic K, V
---@param t table<K, V>|V[]
---@return fun(t: table<K, V>, key?: K): K, V
---@return table<K, V>
function pairs(t) end

---@generic K, V
---@param t table<K, V>
---@param key? K
---@return K?, V?
function next(t, key) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

---@param message any
---@param level? integer
function error(message, level) end

---@param value any
---@return table
function getmetatable(value) end

---@param t table
---@param metatable? table
---@return table
function setmetatable(t, metatable) end

---@param f function
---@param ... any
---@return boolean, any ...
function pcall(f, ...) end

---@param f function
---@param handler function
---@param ... any
---@return boolean, any ...
function xpcall(f, handler, ...) end

---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---@param t table
---@param key any
---@return any
function rawget(t, key) end

---@param value table|string
---@return integer
function rawlen(value) end

---@param t table
---@param key any
---@param value any
---@return table
function rawset(t, key, value) end

---@param index integer|"#"
---@param ... any
---@return any ...
function select(index, ...) end

---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return string
function type(value) end

---@param value any
---@return string
function typeof(value) end

---@class mathlib
---@field clamp fun(x: number, min: number, max: number): number
---@field lerp fun(a: number, b: number, t: number): number
---@field map fun(x: number, from_min: number, from_max: number, to_min: number, to_max: number): number
---@field noise fun(x: number, y?: number, z?: number): number
---@field round fun(x: number): integer
---@field sign fun(x: number): integer
---@field isfinite fun(x: number): boolean
---@field isinf fun(x: number): boolean
---@field isnan fun(x: number): boolean
---@field e number
---@field nan number
---@field phi number
---@field sqrt2 number
---@field tau number

---@class stringlib
---@field split fun(text: string, separator?: string): string[]

---@class tablelib
---@field clear fun(t: table)
---@field clone fun(t: table): table
---@field freeze fun(t: table): table
---@field create fun(count: integer, value?: any): table
---@field find fun(list: table, value: any, start?: integer): integer?
---@field isfrozen fun(t: table): boolean

---@class bit32lib
---@field band fun(...: number): integer
---@field bor fun(...: number): integer
---@field bxor fun(...: number): integer
---@field btest fun(...: number): boolean
---@field bnot fun(x: number): integer
---@field byteswap fun(x: number): integer
---@field countlz fun(x: number): integer
---@field countrz fun(x: number): integer
---@field arshift fun(x: number, by: integer): integer
---@field lrotate fun(x: number, by: integer): integer
---@field lshift fun(x: number, by: integer): integer
---@field rrotate fun(x: number, by: integer): integer
---@field rshift fun(x: number, by: integer): integer
---@field extract fun(x: number, bit: integer, width?: integer): integer
---@field replace fun(x: number, value: number, bit: integer, width?: integer): integer
bit32 = {}

---@class utf8lib
---@field char fun(...: integer): string
---@field charpattern string
---@field codepoint fun(text: string, first?: integer, last?: integer): ...: integer
---@field codes fun(text: string): fun(): integer, integer
---@field len fun(text: string, first?: integer, last?: integer): integer?
---@field offset fun(text: string, n: integer, start?: integer): integer?
utf8 = {}

---@class bufferlib
---@field create fun(size: integer): userdata
---@field fromstring fun(text: string): userdata
---@field tostring fun(b: userdata): string
---@field len fun(b: userdata): integer
---@field copy fun(to: userdata, offset: integer, from: userdata, from_offset?: integer, count?: integer)
---@field fill fun(b: userdata, offset: integer, byte: integer, count?: integer)
---@field readi8 fun(b: userdata, offset: integer): number
---@field readu8 fun(b: userdata, offset: integer): number
---@field readi16 fun(b: userdata, offset: integer): number
---@field readu16 fun(b: userdata, offset: integer): number
---@field readi32 fun(b: userdata, offset: integer): number
---@field readu32 fun(b: userdata, offset: integer): number
---@field readf32 fun(b: userdata, offset: integer): number
---@field readf64 fun(b: userdata, offset: integer): number
---@field writei8 fun(b: userdata, offset: integer, value: number)
---@field writeu8 fun(b: userdata, offset: integer, value: number)
---@field writei16 fun(b: userdata, offset: integer, value: number)
---@field writeu16 fun(b: userdata, offset: integer, value: number)
---@field writei32 fun(b: userdata, offset: integer, value: number)
---@field writeu32 fun(b: userdata, offset: integer, value: number)
---@field writef32 fun(b: userdata, offset: integer, value: number)
---@field writef64 fun(b: userdata, offset: integer, value: number)
---@field readbits fun(b: userdata, bit: integer, count: integer): integer
---@field writebits fun(b: userdata, bit: integer, count: integer, value: integer)
---@field readstring fun(b: userdata, offset: integer, count: integer): string
---@field writestring fun(b: userdata, offset: integer, text: string, count?: integer)
buffer = {}
