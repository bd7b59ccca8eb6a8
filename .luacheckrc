-- Scripts are plain Lua 5.1 plus the API. The engine's own Lua also uses some of Luau's library.
std = "lua51"
max_line_length = 120
exclude_files = { "target", "bindings/target", ".fuzz", "tests/released", "tests/takes", "scripts/vendor" }
ignore = { "212/self" }

read_globals = { "vec", "steer", "grid", "input", "draw", "wait", "wait_until" }
globals = { "player", "world" }

files["bindings"] = { std = "luajit+love", globals = { "love" } }
files["scripts/tests"] = { read_globals = { "test" } }
files["types"] = { allow_defined_top = true, unused = false, max_line_length = false, ignore = { "12", "131" } }
files["src/script/runtime/lua"] = {
  read_globals = { "rawlen", debug = { fields = { "info" } } },
  globals = { "string", "table", "math" },
}
