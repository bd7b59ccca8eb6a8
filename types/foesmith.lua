---@meta
-- Generated from the declarations in src/script/api. Edit those, not this.

---@alias Key "a"|"b"|"c"|"d"|"e"|"f"|"g"|"h"|"i"|"j"|"k"|"l"|"m"|"n"|"o"|"p"|"q"|"r"|"s"|"t"|"u"|"v"|"w"|"x"|"y"|"z"|"0"|"1"|"2"|"3"|"4"|"5"|"6"|"7"|"8"|"9"|"up"|"down"|"left"|"right"|"space"|"enter"|"escape"|"tab"|"backspace"|"shift"|"ctrl"|"alt"|"mouse_left"|"mouse_right"|"mouse_middle"

---@class Vec
---@field x number
---@field y number
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number|Vec): Vec
---@operator div(number|Vec): Vec
---@operator unm: Vec
---@operator concat(string): string
local Vec = {}

---@class Settings
---@field hp number
---@field damage_scale number
---@field radius number
---@field speed number
---@field acceleration number
---@field sight number
---@field fov number
---@field team string
---@field color string
---@field sprite string
---@field solid boolean
---@field hittable boolean
---@field corpse number
---@field diagonal boolean
---@field jump_height number
---@field flying boolean
---@field terrain table
---@field respawn number
---@field [string] any

---@class Agent
---@field id integer Counted from 1, the player's, and never reused
---@field name string From its spawn, else its kind and id, as in `guard#3`
---@field kind string Its table in `enemies.toml`, or its script's name
---@field team string Its `team` setting
---@field pos Vec Its centre, in tiles
---@field vel Vec Tiles a second
---@field facing Vec A unit vector
---@field hp number Its health
---@field max_hp number Its `hp` setting
---@field alive boolean False once it has died or been despawned
---@field state string Its innermost state; with no states, its script's name
---@field time_in_state number Seconds since it entered that state
---@field cfg Settings Its settings
---@field home Vec Where it was spawned
---@field route? Vec[] The waypoints of its route, if it has one
---@field on_ground boolean In a side view, whether it stands on something
---@field [string] any
local Agent = {}

---@class Hit
---@field amount number In `before_damage` it is before `damage_scale`, and in an event after it
---@field source Agent Who made it; nil if nobody did
---@field pos Vec Where the shot was; for any other hit, where its victim was
---@field direction Vec The way it travelled, a unit vector
---@field [string] any

---@class Event
---@field name string What happened
---@field source Agent Who sent it, hurt the agent or made the noise; nil if nobody did
---@field amount number For `damaged` and `died`, which have all the fields of their hit
---@field pos Vec For `noise`, a hit and a shot's `event`
---@field ok boolean For `done`: false after a failure
---@field target any In an entry of a `utility` list: the second result of its `score`
---@field [string] any

---@class Behaviour: State
---@field defaults? table<string, any> Its settings and their values, read as `self.cfg.NAME`
---@field memory? table Fields of `self`; each agent gets its own deep copy

---@class State
---@field enter? fun(self: Agent, event: Event) Runs on entering, with the event of an `on` transition
---@field update? fun(self: Agent, dt: number) Runs on every turn, with the seconds since the last
---@field exit? fun(self: Agent) Runs on leaving, at death and at despawn
---@field run? (fun(self: Agent, event: Event): ...) May wait. When it returns, this state gets `done`; false is a failure
---@field before_damage? (fun(self: Agent, hit: Hit): number?) Runs for each hit before health changes. A number that it returns replaces the amount
---@field on? table<string, fun(self: Agent, event: Event)> Handlers, by the name of their event
---@field transitions? Transition[] In order of priority
---@field min_time? (number|string) Seconds, or a setting's name. Delays transitions without `on` that would leave
---@field color? string The colour of an agent in this state
---@field states? table<string, State> The states within it
---@field initial? string Which of those it starts in
---@field selector? Entry[] In place of `states`: runs the first entry that is ready, and after a failure the next
---@field sequence? Entry[] In place of `states`: runs its entries in turn, until one fails
---@field utility? Entry[] In place of `states`: runs the ready entry with the highest `score`
---@field random? Entry[] In place of `states`: runs one ready entry, drawn by `weight`
---@field margin? (number|string) For `utility`: the share by which an entry must outscore the running one; 0.1
---@field no_repeat? boolean For `random`: never the same entry twice running, while another is ready
---@field interval? (number|string) Seconds, or a setting's name, between the agent's turns in this state

---@class Entry: State
---@field name string Its name as a state
---@field when? (fun(self: Agent): any) It is ready only while this holds, and fails when that stops
---@field cooldown? (number|string) Seconds, or a setting's name, for which it is not ready after being left
---@field timeout? (number|string) Seconds, or a setting's name, after which it fails
---@field score? (fun(self: Agent): ...) In `utility`: its worth, or nil for none. A second result is its `event.target`
---@field weight? (number|string|fun(self: Agent): number?) In `random`: its share of the draws; 1

---@class Transition
---@field to string The state to go to
---@field on? string The event that must have come
---@field after? (number|string) Seconds, or a setting's name, since the state that declares it was entered
---@field when? (fun(self: Agent, event: Event): any) Must return true
---@field reenter? boolean Take it even if its target is active

---@class Filter
---@field kind? string|string[] Only agents of this kind, or of one of these
---@field team? string|string[] Only agents of this team, or of one of these
---@field hostile? boolean Only those of a team that is neither the caller's nor `"none"`, or with false only the others
---@field area? string Only those in this area of the map
---@field alive? boolean True unless given; false finds corpses
---@field visible? boolean Only those that the caller can see, or with false those that it cannot
---@field limit? integer At most this many

---@class StrikeOptions
---@field range? number Tiles that the cone reaches from the striker's centre; 1.5
---@field arc? number The cone's width in degrees; 90
---@field size? Vec A box in place of the cone: `vec(length, width)`, forwards from the striker's centre
---@field damage? number 10
---@field data? table Fields for each hit

---@class ShotOptions
---@field speed? number Tiles a second; 12
---@field damage? number 10
---@field range? number Tiles that it flies; 30, and with `gravity` its arc besides
---@field radius? number 0.12, and at most 8
---@field color? string The shooter's colour unless given
---@field gravity? number|boolean Tiles a second squared, or true for the map's. It is lobbed so that its arc meets the target
---@field homing? number Degrees a second that it can turn towards its target, if that is an agent
---@field pierce? integer How many it passes through
---@field splash? number The radius of a burst at each impact. Nobody is hit twice by one shot
---@field data? table Fields for each hit, and for `event`
---@field event? string An event for the shooter at each impact, with `pos`, and `target` if it met an agent

---@class PathOptions
---@field diagonal? boolean False allows only four ways; true unless the agent says otherwise
---@field radius? number Takes only gaps that fit a body this large
---@field max_nodes? integer Gives up after expanding this many search nodes
---@field agent? Agent Plans for this agent's body: its size, its terrain, and in a side view its jumps
---@field blocked? (Agent|Vec)[] Plans as if the cells of these positions were walls

---@class SpawnOptions
---@field name? string Its kind and id unless given
---@field route? string The route that `patrol` follows
---@field facing? number|Vec Degrees, or a direction
---@field set? table<string, any> Settings for this agent alone
---@field memory? table Fields for its memory. Tables are shared, not copied

---@class TestOptions
---@field map? string A map's name; the project's own unless this or `tiles` is given
---@field tiles? string The rows of a map written in place
---@field legend? table<string, any> With `tiles`: its legend, as in `{ g = "guard" }`
---@field areas? table<string, any> With `tiles`: its areas, as in `{ vault = { 1, 1, 3, 2 } }`
---@field routes? table<string, any> With `tiles`: its routes, as in `{ rounds = { { 1, 1 }, { 8, 1 } } }`
---@field gravity? number With `tiles`: its gravity
---@field take? string A take's path in the project, as in `"takes/lab-1.take"`. Its map, seed, `--set` and inputs play with today's files
---@field seed? integer The project's own unless given
---@field set? table<string, any> Settings, as in `{ guard = { speed = 4 } }` or `{ ["guard.speed"] = 4 }`
---@field timeout? number Seconds of game time that the test may last, beyond its `take` if it has one; 60

---@type Agent
player = nil

---@class foesmith.steer
steer = {}

---@class foesmith.grid
---@field width integer In cells
---@field height integer In cells
---@field gravity number Above 0 in a side view
grid = {}

---@class foesmith.world
---@field time number Seconds since the scene began
---@field tick integer The tick being run, counted from 1
---@field shared table<any, any> One table for all scripts. It outlives reloads
world = {}

---@class foesmith.input
---@field pointer Vec The position under the mouse
input = {}

---@class foesmith.draw
draw = {}

--- Returns what a file under `scripts/` returns. Dots separate folders. Every script gets the same instance.
--- ```lua
--- local squad = require("lib.squad") -- scripts/lib/squad.lua
--- ```
---@param name string
---@return any
function require(name) end

--- In `run`: pauses it, for at least one tick. Transitions and `update` go on meanwhile.
--- ```lua
--- wait(0.5)
--- ```
---@param seconds number
function wait(seconds) end

--- In `run`: pauses until `condition` returns true. Returns false if `timeout` seconds pass first.
--- ```lua
--- local found = wait_until(function() return self:can_see(player) end, 3)
--- ```
---@param condition function
---@param timeout number?
---@return boolean
function wait_until(condition, timeout) end

--- Makes a vector.
--- ```lua
--- local above = self.pos + vec(0, -1)
--- ```
---@param x number
---@param y number
---@return Vec
function vec(x, y) end

--- Its length.
--- ```lua
--- local speed = self.vel:length()
--- ```
---@return number
function Vec:length() end

--- The same direction with length 1. Zero stays zero.
--- ```lua
--- local towards = (player.pos - self.pos):normalized()
--- ```
---@return Vec
function Vec:normalized() end

--- The same direction, no longer than `max`.
--- ```lua
--- self:move((player.pos - self.pos):limited(4))
--- ```
---@param max number
---@return Vec
function Vec:limited(max) end

--- The dot product: above 0 when the two point the same way.
--- ```lua
--- local is_behind = self.facing:dot(player.pos - self.pos) < 0
--- ```
---@param other Vec
---@return number
function Vec:dot(other) end

--- Its direction, from -180 to 180.
--- ```lua
--- local heading = self.facing:angle()
--- ```
---@return number
function Vec:angle() end

--- Turned clockwise on the screen.
--- ```lua
--- local to_the_right = self.facing:rotated(90)
--- ```
---@param degrees number
---@return Vec
function Vec:rotated(degrees) end

--- The distance in a straight line, from centre to centre.
--- ```lua
--- local is_close = self:distance_to(player) < 2
--- ```
---@param target Agent|Vec
---@return number
function Agent:distance_to(target) end

--- Whether the target is within `sight`, within the cone of `fov` degrees round `facing`, and not behind anything
--- opaque. Finding an agent is remembered for `last_seen`.
--- ```lua
--- if self:can_see(player) then self:face(player) end
--- ```
---@param target Agent|Vec
---@return boolean
function Agent:can_see(target) end

--- Where `can_see` last found that agent, or nil if it never has.
--- ```lua
--- self:move_to(self:last_seen(player) or self.home)
--- ```
---@param agent Agent
---@return Vec?
function Agent:last_seen(agent) end

--- Seconds since `can_see` last found that agent; `math.huge` if it never has.
--- ```lua
--- local has_lost_it = not self:can_see(player) and self:time_since_seen(player) > 3
--- ```
---@param agent Agent
---@return number
function Agent:time_since_seen(agent) end

--- The other agents whose centres are within `radius`, nearest first.
--- ```lua
--- local friend = self:nearby(6, { team = self.team, limit = 1 })[1]
--- ```
---@param radius number
---@param filter Filter?
---@return Agent[]
function Agent:nearby(radius, filter) end

--- Whether the agent's centre is in one of the map's areas. One that has left the world is in none.
--- ```lua
--- if player:in_area("vault") then self:move_to(player) end
--- ```
---@param name string
---@return boolean
function Agent:in_area(name) end

--- The nearest other agent that passes the filter, at any distance and through walls, or nil.
--- ```lua
--- local foe = self:nearest({ hostile = true, visible = true })
--- ```
---@param filter Filter?
---@return Agent?
function Agent:nearest(filter) end

--- Whether that state is active, at any depth.
--- ```lua
--- if self:in_state("chase") then draw.circle(self.pos, 1, "red") end
--- ```
---@param name string
---@return boolean
function Agent:in_state(name) end

--- Goes round walls to the target: it finds, smooths and renews its own path, and in a side view jumps where it
--- must. Returns true on arrival (touching, for an agent, give or take a few hundredths), else false and
--- `"moving"` or `"unreachable"`. It gets as near as it can to a target that it cannot reach.
--- ```lua
--- local arrived, why = self:move_to(player)
--- ```
---@param target Agent|Vec
---@param speed number?
---@return boolean
---@return string?
function Agent:move_to(target, speed) end

--- In `run`: as `move_to`, but waits until it has arrived. Returns false and `"unreachable"` at once if it cannot.
--- ```lua
--- self:walk_to(self.home)
--- ```
---@param target Agent|Vec
---@param speed number?
---@return boolean
---@return string?
function Agent:walk_to(target, speed) end

--- Tiles left on the way to the target of its `move_to`: 0 once there, and nil while it has no path.
--- ```lua
--- local is_nearly_there = (self:path_length() or math.huge) < 3
--- ```
---@return number?
function Agent:path_length() end

--- Runs for open ground away from the target, even past it if the other way is a dead end.
--- ```lua
--- self:flee_from(player, 4)
--- ```
---@param target Agent|Vec
---@param speed number?
function Agent:flee_from(target, speed) end

--- Walks round its route, from the nearest waypoint. With no route, paces between walls or ledges.
--- ```lua
--- self:patrol(1.5)
--- ```
---@param speed number?
function Agent:patrol(speed) end

--- Moves at this velocity, sliding along walls. In a side view, y climbs ladders and drops through platforms.
--- ```lua
--- self:move(self.facing * 2)
--- ```
---@param velocity Vec
function Agent:move(velocity) end

--- Turns to the target. On a tick without this, an agent faces the way it moves.
--- ```lua
--- self:face(self.pos + self.facing:rotated(2))
--- ```
---@param target Agent|Vec
function Agent:face(target) end

--- In a side view, jumps `jump_height` tiles high. A call just after leaving a ledge or just before landing counts.
--- ```lua
--- if self.on_ground then self:jump() end
--- ```
function Agent:jump() end

--- Cuts a rising jump short.
--- ```lua
--- if not input.down("space") then self:stop_jump() end
--- ```
function Agent:stop_jump() end

--- Knocks an agent back: it moves at this velocity, whatever it asks for, for `seconds` (0.2).
--- ```lua
--- player:push(self.facing * 10, 0.25)
--- ```
---@param velocity Vec
---@param seconds number?
function Agent:push(velocity, seconds) end

--- Puts an agent somewhere at the tick's end; in a wall, at the nearest free place.
--- ```lua
--- self:teleport(self.home)
--- ```
---@param pos Agent|Vec
function Agent:teleport(pos) end

--- Straight at the target.
--- ```lua
--- self:move(steer.seek(self, player))
--- ```
---@param agent Agent
---@param target Agent|Vec
---@param speed number?
---@return Vec
function steer.seek(agent, target, speed) end

--- Straight away from the target.
--- ```lua
--- self:move(steer.flee(self, player))
--- ```
---@param agent Agent
---@param target Agent|Vec
---@param speed number?
---@return Vec
function steer.flee(agent, target, speed) end

--- At where the target is going to be.
--- ```lua
--- self:move(steer.pursue(self, player))
--- ```
---@param agent Agent
---@param target Agent|Vec
---@param speed number?
---@return Vec
function steer.pursue(agent, target, speed) end

--- Away from where the target is going to be.
--- ```lua
--- self:move(steer.evade(self, player))
--- ```
---@param agent Agent
---@param target Agent|Vec
---@param speed number?
---@return Vec
function steer.evade(agent, target, speed) end

--- At the target, slowing to a stop within `slow_radius` (2).
--- ```lua
--- self:move(steer.arrive(self, self.home, 3, 1.5))
--- ```
---@param agent Agent
---@param target Agent|Vec
---@param speed number?
---@param slow_radius number?
---@return Vec
function steer.arrive(agent, target, speed, slow_radius) end

--- A course that drifts at random from the way the agent faces.
--- ```lua
--- self:move(steer.wander(self))
--- ```
---@param agent Agent
---@param speed number?
---@return Vec
function steer.wander(agent, speed) end

--- Away from the walls ahead, more strongly the nearer they are. Zero in the open.
--- ```lua
--- self:move(steer.wander(self) + 2 * steer.avoid_walls(self))
--- ```
---@param agent Agent
---@param speed number?
---@return Vec
function steer.avoid_walls(agent, speed) end

--- Away from the others within `radius`, more strongly the nearer they are.
--- ```lua
--- self:move(steer.separate(self, 1.5))
--- ```
---@param agent Agent
---@param radius number
---@param filter Filter?
---@return Vec
function steer.separate(agent, radius, filter) end

--- The way that the others within `radius` are going.
--- ```lua
--- self:move(steer.align(self, 3, { kind = self.kind }))
--- ```
---@param agent Agent
---@param radius number
---@param filter Filter?
---@return Vec
function steer.align(agent, radius, filter) end

--- Towards the middle of the others within `radius`.
--- ```lua
--- self:move(steer.cohere(self, 3, { kind = self.kind }))
--- ```
---@param agent Agent
---@param radius number
---@param filter Filter?
---@return Vec
function steer.cohere(agent, radius, filter) end

--- Goes to another state, whatever `min_time` says, when the calling function returns; in `run`, at once. It does
--- nothing if that state is active, and is an error in `when` and `exit`.
--- ```lua
--- self:change_state("chase")
--- ```
---@param name string
function Agent:change_state(name) end

--- True at most once in `seconds`, for each `name`.
--- ```lua
--- if self:cooldown("bite", 1) then player:damage(10) end
--- ```
---@param name string
---@param seconds number
---@return boolean
function Agent:cooldown(name, seconds) end

--- Changes a setting for this agent alone; nil undoes the change. With `seconds` it is undone after that long. A
--- later call for the same key replaces it, with its time.
--- ```lua
--- self:set("speed", 6)
--- self:set("color", nil)
--- player:set("speed", 2, 1.5)
--- ```
---@param key string
---@param value any
---@param seconds number?
function Agent:set(key, value, seconds) end

--- Sends an event, which has `data`'s fields, `name`, and the caller as its `source`.
--- ```lua
--- self:send("order", { pos = player.pos })
--- ```
---@param name string
---@param data table?
function Agent:send(name, data) end

--- Sends an event to every other living agent within `radius`, through walls.
--- ```lua
--- self:broadcast("alarm", 12, { pos = player.pos })
--- ```
---@param name string
---@param radius number
---@param data table?
function Agent:broadcast(name, radius, data) end

--- Tells the outside, to play a sound or an animation: it is an `emit` line in the trace, and an event for a host.
--- No script gets it. `data` holds plain values, and an agent in it becomes its id.
--- ```lua
--- self:emit("roar", { volume = 0.8, at = player })
--- ```
---@param name string
---@param data table<string, any>?
function Agent:emit(name, data) end

--- Takes an agent out of the world, with no death and no corpse. Its exits run.
--- ```lua
--- self:despawn()
--- ```
function Agent:despawn() end

--- Hits an agent: it loses `amount` times its `damage_scale`, and gets `damaged` with the fields of `data`.
--- `source` defaults to the caller.
--- ```lua
--- player:damage(10, self, { element = "fire" })
--- ```
---@param amount number
---@param source Agent?
---@param data table?
function Agent:damage(amount, source, data) end

--- A melee attack along `facing`, or towards what `face` was given in this tick. It hits each agent whose body it
--- touches, spares the striker's team and stops at solid tiles. It returns those that it hit, nearest first.
--- ```lua
--- for _, victim in ipairs(self:strike({ range = 2, arc = 120, damage = 15 })) do
---   victim:push(self.facing * 8, 0.2)
--- end
--- ```
---@param options StrikeOptions?
---@return Agent[]
function Agent:strike(options) end

--- Fires a shot at where the target is now. It stops at solid tiles and spares the shooter's team.
--- ```lua
--- self:shoot(player, { speed = 9, damage = 15, color = "orange" })
--- ```
---@param target Agent|Vec
---@param options ShotOptions?
function Agent:shoot(target, options) end

--- Gives a living agent health, up to its `max_hp`.
--- ```lua
--- self:heal(5)
--- ```
---@param amount number
function Agent:heal(amount) end

--- A corpse lives again with `hp`, or full health. It keeps its id and memory, and enters its first state. The
--- result is false if the agent is alive or has left no corpse; see the setting `corpse`.
--- ```lua
--- local fallen = self:nearest({ team = self.team, alive = false })
--- if fallen then fallen:revive(30) end
--- ```
---@param hp number?
---@return boolean
function Agent:revive(hp) end

--- The cell that a position is in.
--- ```lua
--- local x, y = grid.cell(self.pos)
--- ```
---@param pos Agent|Vec
---@return integer
---@return integer
function grid.cell(pos) end

--- The centre of a cell.
--- ```lua
--- self:move_to(grid.center(3, 4))
--- ```
---@param x number
---@param y number
---@return Vec
function grid.center(x, y) end

--- Whether the tile there is neither solid nor a pit.
--- ```lua
--- local is_clear = grid.walkable(self.pos + self.facing)
--- ```
---@param pos Agent|Vec
---@return boolean
function grid.walkable(pos) end

--- The symbol of the tile there. Where an agent started, it is `"."`.
--- ```lua
--- local is_wall = grid.get(self.pos + self.facing) == "#"
--- ```
---@param pos Agent|Vec
---@return string
function grid.get(pos) end

--- Changes a tile at the tick's end. Paths adapt, and an agent in a new wall is moved out.
--- ```lua
--- grid.set(grid.center(2, 2), "#")
--- ```
---@param pos Agent|Vec
---@param symbol string
function grid.set(pos, symbol) end

--- The centres of all the tiles with that symbol, row by row.
--- ```lua
--- local walls = #grid.find("#")
--- ```
---@param symbol string
---@return Vec[]
function grid.find(symbol) end

--- The top left corner and the size of one of the map's areas.
--- ```lua
--- local corner, size = grid.area("vault")
--- self:move_to(corner + size / 2)
--- ```
---@param name string
---@return Vec
---@return Vec
function grid.area(name) end

--- Whether nothing opaque is between two points, at any distance. It is the same both ways.
--- ```lua
--- local is_hidden = not grid.los(self.pos, player.pos)
--- ```
---@param a Agent|Vec
---@param b Agent|Vec
---@return boolean
function grid.los(a, b) end

--- The first point of a solid tile on the way from `a` to `b`, or nil if the way is clear.
--- ```lua
--- local far = self.pos + self.facing * 10
--- draw.line(self.pos, grid.raycast(self.pos, far) or far)
--- ```
---@param a Agent|Vec
---@param b Agent|Vec
---@return Vec?
function grid.raycast(a, b) end

--- The cheapest path, as cell centres with both ends, and its cost; or nil and a reason. A diagonal step costs √2
--- and never cuts a corner. To walk somewhere, use `move_to`.
--- ```lua
--- local points, cost = grid.path(self.pos, player.pos, { diagonal = false })
--- if points then draw.path(points, "yellow") end
--- ```
---@param from Agent|Vec
---@param to Agent|Vec
---@param options PathOptions?
---@return Vec[]?
---@return number|string
function grid.path(from, to, options) end

--- The centre of a random cell within `radius` that can be reached from `pos`; `pos` itself if there is none.
--- Give an agent as `pos` to use its terrain.
--- ```lua
--- self:walk_to(grid.random_point(self.home, 4))
--- ```
---@param pos Agent|Vec
---@param radius number
---@return Vec
function grid.random_point(pos, radius) end

--- Of the cell centres within `radius` that can be reached from `pos`, the one that `score` rates highest, and its
--- rating. A rating of nil rules a place out; if all are, the result is nil. The inspector draws the ratings.
--- Give an agent as `pos` to use its terrain.
--- ```lua
--- local cover = grid.best(self.pos, 6, function(place)
---   if not grid.los(place, player.pos) then return -self:distance_to(place) end
--- end)
--- ```
---@param pos Agent|Vec
---@param radius number
---@param score (fun(place: Vec): number|false|nil)
---@return Vec?
---@return number?
function grid.best(pos, radius, score) end

--- The agents that pass the filter, the player too, in id order.
--- ```lua
--- local guards = world.agents({ kind = "guard" })
--- ```
---@param filter Filter?
---@return Agent[]
function world.agents(filter) end

--- Sends `noise`, with `pos`, to every living agent but `source` that is within `radius` going round walls.
--- ```lua
--- world.noise(self.pos, 8, self)
--- ```
---@param pos Agent|Vec
---@param radius number
---@param source Agent?
function world.noise(pos, radius, source) end

--- Gives the run's results, which `sweep` and `tune` average. It ends their run, and that of `sim`, after this tick.
--- The window shows them and plays on, and so does a test. Only the first call counts.
--- ```lua
--- world.finish({ won = true, health_left = player.hp })
--- ```
---@param results table<string, number|boolean>?
function world.finish(results) end

--- Makes an agent, which starts on the next tick. Its fields can be read, and its memory set, at once.
--- ```lua
--- local helper = world.spawn("guard", self.pos, { set = { speed = 5 }, memory = { leader = self } })
--- ```
---@param kind string
---@param pos Agent|Vec
---@param options SpawnOptions?
---@return Agent
function world.spawn(kind, pos, options) end

--- Whether a key is held.
--- ```lua
--- if input.down("shift") then self:move_to(input.pointer) end
--- ```
---@param key Key
---@return boolean
function input.down(key) end

--- Whether a key went down since the last tick.
--- ```lua
--- if input.pressed("e") then print("used") end
--- ```
---@param key Key
---@return boolean
function input.pressed(key) end

--- In a test: holds a key down from the next tick on.
--- ```lua
--- test("the player walks", function()
---   input.press("right")
---   assert(wait_until(function() return player.pos.x > player.home.x + 1 end, 1))
--- end)
--- ```
---@param key Key
function input.press(key) end

--- In a test: lets go of a key that the test holds. Pressed and released in one turn, a key is a tap.
--- ```lua
--- test("a tap lasts one tick", function()
---   input.press("n")
---   input.release("n")
---   wait(0)
---   assert(input.pressed("n") and not input.down("n"))
--- end)
--- ```
---@param key Key
function input.release(key) end

--- In a test: puts the pointer there from the next tick on.
--- ```lua
--- test("the player shoots at the pointer", function()
---   local guard = world.agents({ kind = "guard" })[1]
---   input.point_at(guard)
---   input.press("mouse_right")
---   assert(wait_until(function() return guard.hp < guard.max_hp end, 1))
--- end)
--- ```
---@param pos Agent|Vec
function input.point_at(pos) end

--- A line.
--- ```lua
--- draw.line(self.pos, player.pos, "red")
--- ```
---@param a Agent|Vec
---@param b Agent|Vec
---@param color string?
function draw.line(a, b, color) end

--- A circle round `pos`.
--- ```lua
--- draw.circle(self.pos, self.cfg.sight, "#ffffff40")
--- ```
---@param pos Agent|Vec
---@param radius number
---@param color string?
function draw.circle(pos, radius, color) end

--- A rectangle with its top left corner at `pos`.
--- ```lua
--- draw.rect(self.pos + vec(-0.5, -1), vec(self.hp / self.max_hp, 0.1), "gold")
--- ```
---@param pos Agent|Vec
---@param size Vec
---@param color string?
function draw.rect(pos, size, color) end

--- A line through the points.
--- ```lua
--- draw.path({ self.home, self.pos, player.pos }, "skyblue")
--- ```
---@param points (Agent|Vec)[]
---@param color string?
function draw.path(points, color) end

--- Text, centred on `pos`.
--- ```lua
--- draw.text(self.pos + vec(0, -1), "!", "yellow")
--- ```
---@param pos Agent|Vec
---@param text string|number
---@param color string?
function draw.text(pos, text, color) end

--- A line of text in the window's corner. The first 24 of a tick are shown.
--- ```lua
--- draw.hud("time: " .. math.floor(world.time))
--- ```
---@param text string|number
function draw.hud(text) end

--- Declares a scenario test. `body` is a `run` in a fresh scene, and has its turn after the agents on each tick.
--- It passes if it returns with no error, its own or an agent's. `options` may be left out.
--- ```lua
--- test("a guard that sees the player gives chase", { map = "lab" }, function()
---   local guard = world.agents({ kind = "guard" })[1]
---   player:teleport(guard.pos + guard.facing * 2)
---   assert(wait_until(function() return guard.state == "chase" end, 2))
--- end)
--- ```
---@param name string
---@param options TestOptions|function
---@param body function?
function test(name, options, body) end
