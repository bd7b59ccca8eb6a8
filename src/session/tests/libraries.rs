//! Other people's Lua: libraries written in the usual idioms of plain Lua 5.1, and their objects across a reload.

use super::rig::*;

const CLASS: (&str, &str) = (
    "scripts/vendor/class.lua",
    "local Object = {}
    Object.__index = Object
    function Object:extend()
      local class = setmetatable({}, self)
      class.__index, class.__call = class, self.__call
      return class
    end
    function Object:__call(...)
      local object = setmetatable({ class = self }, self)
      if object.init then object:init(...) end
      return object
    end
    if exported ~= false and not common then common = { base = Object } end
    return Object",
);

const TWEEN: (&str, &str) = (
    "scripts/vendor/tween.lua",
    "local compile = loadstring or load
    local tween = { easing = {}, running = {} }
    for name, formula in pairs({ quad = 'p * p', sine = '1 - math.cos(p * math.pi / 2)' }) do
      tween.easing[name] = assert(compile('local p = ... return ' .. formula))
    end
    function tween.at(name, p) last_easing = name return tween.easing[name](p) end
    function tween.run(code) local chunk, why = compile(code) return chunk and chunk() or why end
    local has_ffi = pcall(require, 'ffi')
    tween.is_plain = not has_ffi and love == nil and rawget(_G, 'jit') == nil and _G.pairs == pairs
    return tween",
);

const TREE: [(&str, &str); 4] = [
    ("scripts/vendor/tree/init.lua", "return { name = ..., Task = require(... .. '.nodes.task') }"),
    (
        "scripts/vendor/tree/nodes/task.lua",
        "local folder = (...):match('(.-)[^%.]+$') return require(folder .. 'node'):extend()",
    ),
    ("scripts/vendor/tree/nodes/node.luau", "local Node = require('class'):extend() Node.status = 'idle' return Node"),
    ("scripts/vendor/tree/spec/task_spec.lua", "describe('a task', function() goto done ::done:: end)"),
];

fn with_libraries(foe: &str, more: &[(&str, &str)]) -> Rig {
    Rig::with(&[&[(FOE, foe), CLASS, TWEEN][..], &TREE, more].concat())
}

#[test]
fn libraries_in_the_usual_idioms_work_unchanged_when_required_at_load_or_later() {
    let body = "local tween, tree = require('vendor.tween'), require('vendor/tree')
      assert(tween.at('quad', 0.5) == 0.25 and near(tween.at('sine', 1), 1) and tween.is_plain)
      assert(tree.name == 'vendor.tree' and tree.Task().status == 'idle' and tree == require('tree'))
      assert(common.base == require('vendor.class') and last_easing == 'sine')
      assert(tween.run('return 1 +'):find(':1:'))";
    with_libraries(&sequence(body), &[]).finish();
    with_libraries(&format!("require('vendor.tree') require('vendor.tween') {}", sequence(body)), &[]).finish();
}

#[test]
fn a_library_runs_only_when_required_and_its_errors_have_its_own_place() {
    const BROKEN: &str = "scripts/vendor/broken.lua";
    each_row(["print('ran')\nerror('boom') --!", "print('ran')\nlocal x = = 1 --!"], |code| {
        let mut rig = with_libraries("return {}", &[(BROKEN, code)]);
        assert!(rig.run(1).assert_sound().printed().is_empty());
        rig.save(FOE, "print(require('vendor.broken')) return {}").problem(BROKEN, &[]);
        assert_eq!(rig.save(BROKEN, "return 'mended'").assert_sound().printed(), ["mended"]);
        rig.save(BROKEN, code).problem(BROKEN, &[]);
    });
}

#[test]
fn outside_vendor_the_error_says_to_move_a_library_there() {
    each_row([CLASS.1, TWEEN.1], |code| {
        Rig::with(&[(FOE, "return {}"), (MODULE, code)]).error(MODULE, &["scripts/vendor/"]);
    });
}

#[test]
fn loadstring_is_under_the_same_guards() {
    for (code, words) in [("while true do end", "steps"), ("return os.time()", "nil"), ("math.floor = nil", "readonly")]
    {
        let foe = updating(&format!("require('vendor.tween').run('{code}')"));
        with_libraries(&foe, &[]).run(1).error(TWEEN.0, &[words]);
    }
    let foe = updating("while true do require('vendor.tween').run(('x = 1 '):rep(9999)) end");
    with_libraries(&foe, &[]).run(1).error(TWEEN.0, &["steps"]);
}

#[test]
fn a_librarys_globals_are_made_anew_by_a_good_save_and_kept_by_a_bad_one() {
    const WORDS: &str = "scripts/vendor/words.lua";
    let foe = format!("require('vendor.words') {}", updating("print(word)"));
    let mut rig = with_libraries(&foe, &[(WORDS, "word = word or 'old'")]);
    rig.run(1).save(WORDS, "word = 'bad' error('boom')").run(1).save(WORDS, "word = word or 'new'").run(1);
    assert_eq!(rig.assert_sound().printed(), ["old", "old", "new"]);
}

#[test]
fn modules_get_their_names_and_scripts_may_end_in_luau() {
    const LUAU: &str = "scripts/foe.luau";
    let foe = "print(require('lib.a'), require('lib.b'))\nreturn { update = function() error('boom') end } --!";
    let mut rig =
        Rig::with(&[(LUAU, foe), ("scripts/lib/a/init.luau", "return ..."), ("scripts/lib/b.lua", "return ...")]);
    assert_eq!(rig.run(1).problem(LUAU, &[]).message, "boom");
    assert_eq!(rig.printed(), ["lib.a lib.b"]);
    Rig::with(&[(FOE, "return {}"), (LUAU, "=")]).warning(LUAU, &[FOE]);
    Rig::with(&[(FOE, "return {}"), ("scripts/api.d.luau", "declare player: any")]).assert_sound();
}

#[test]
fn after_a_reload_objects_have_the_new_methods_and_their_old_fields() {
    let modules = [
        "local C = {} C.__index = C
         function C.new() return setmetatable({ n = 0 }, C) end function C:say() return 'old' end return C",
        "local methods = {} local meta = { __index = methods } function methods:say() return 'old' end
         return { new = function() return setmetatable({ n = 0 }, meta) end }",
        "local C = {} function C:say() return 'old' end
         function C.new() return setmetatable({ n = 0 }, { __index = C }) end return C",
        "Thing = require('vendor.class'):extend() function Thing:init() self.n = 0 end
         function Thing:say() assert(self.class == Thing and getmetatable(self) == Thing) return 'old' end
         return { new = function() return Thing() end }",
        "local M, A, B = {}, {}, {} A.__index, B.__index, M.A, M.B, M.current = A, B, A, B, A
         function A:say() return 'wrong' end function B:say() return 'old' end
         function M.new() M.current = B return setmetatable({ n = 0 }, B) end return M",
    ];
    let places = ["self", "world.shared", "require('vendor.tween').running"];
    each_row(modules.into_iter().flat_map(|module| places.map(|place| (module, place))), |(module, place)| {
        let foe = updating(&format!(
            "local holder = {place}
            holder.things = holder.things or {{ require('lib.tools').new() }}
            local thing = holder.things[1]
            thing.n = thing.n + 1
            print(thing:say(), thing.n)"
        ));
        let mut rig = with_libraries(&foe, &[(MODULE, module)]);
        rig.run(1).replace(MODULE, "'old'", "'new'").run(1).replace(MODULE, "'new'", "'newer'").run(1);
        assert_eq!(rig.assert_sound().printed(), ["old 1", "new 2", "newer 3"]);
    });
}

#[test]
fn a_class_of_a_module_that_was_not_saved_is_left_alone() {
    let shapes = "local function class(word) local C = { word = word } C.__index = C return C end
      return { A = class('a'), B = class('b') }";
    let foe = format!(
        "local Shape = require('lib.tools').A {}",
        updating("self.it = self.it or setmetatable({}, Shape) print(self.it.word)")
    );
    let mut rig = Rig::with(&[(FOE, &foe), (MODULE, shapes)]);
    assert_eq!(rig.run(1).replace(FOE, ".A", ".B").run(1).assert_sound().printed(), ["a", "a"]);
}
