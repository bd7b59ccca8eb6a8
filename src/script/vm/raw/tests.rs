//! Misuse that the types allow, and that must end in nil, a Lua error or a panic. `misuse` has what they refuse.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::rc::Rc;

use mlua::{Function, Lua, Variadic};

use super::*;

#[derive(Default)]
struct Counts {
    calls: usize,
    /// What a native function runs, against the rules.
    callback: Option<Function>,
    token: Rc<()>,
    is_step_broken: bool,
}

struct Cx<'a> {
    stack: Stack<'a>,
    counts: &'a mut Counts,
}

impl Context for Counts {
    type Scope<'s> = Counts;
    type Cx<'a> = Cx<'a>;

    fn cx<'a>(counts: &'a mut Counts, stack: Stack<'a>) -> Cx<'a> {
        Cx { stack, counts }
    }
}

impl Callbacks for Counts {
    fn step(counts: &mut Counts) -> bool {
        assert!(!counts.is_step_broken, "broken step");
        true
    }

    fn interrupted(_: &mut Cx<'_>) -> String {
        "interrupted".into()
    }

    fn start_turn(cx: &mut Cx<'_>) -> Result<usize, String> {
        cx.counts.calls += 1;
        Ok(0)
    }

    fn member_named(name: &[u8]) -> Option<usize> {
        assert!(name != b"broken", "broken name");
        None
    }

    fn read_member(_: &mut Cx<'_>, _: u32, _: usize) -> Result<usize, String> {
        Err("no member".into())
    }

    fn native_method(_: &Counts, _: usize) -> Option<Native<Self>> {
        None
    }

    fn find_method(_: &mut Cx<'_>) -> Result<usize, String> {
        Err("no method".into())
    }
}

/// A VM with the globals `count` and `native`.
fn vm(native: Native<Counts>) -> Lua {
    let lua = Lua::new();
    install_callbacks::<Counts>(&lua);
    lua.globals().set("count", turn_starter::<Counts>(&lua).unwrap()).unwrap();
    lua.globals().set("native", function::<Counts>(&lua, native).unwrap()).unwrap();
    lua
}

fn eval<R: mlua::FromLuaMulti>(lua: &Lua, counts: &mut Counts, source: &str) -> R {
    lend::<Counts, _>(counts, || lua.load(source).eval()).unwrap()
}

fn on_stack<R>(lua: &Lua, arguments: impl mlua::IntoLuaMulti, work: impl FnOnce(Stack<'_>) -> R) -> R {
    with_stack::<Counts, _>(lua, &mut Counts::default(), arguments, |cx| work(cx.stack)).unwrap()
}

fn panic_of<R>(work: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(work)).err().expect("it panics");
    panic.downcast_ref::<&str>().map(|text| text.to_string()).unwrap_or_else(|| *panic.downcast().unwrap())
}

#[test]
fn positions_outside_the_stack_are_nil() {
    let lua = Lua::new();
    for length in [0, 3, 100] {
        on_stack(&lua, Variadic::from_iter(1..=length), |stack| {
            // Cut to 32 bits, the large ones would be the top, the first argument and the registry.
            let registry = mlua::ffi::LUA_REGISTRYINDEX as usize;
            for position in [0, length + 1, length + 500, usize::MAX, usize::MAX / 2 + 2, registry] {
                stack.scratch((), |stack, ()| _ = stack.new_handle(7));
                assert!(matches!(stack.get(position), Val::Nil), "{position} of {length}");
                assert_eq!((stack.handle(position), stack.member(position)), (None, None));
                assert_eq!(stack.number_or_zero(position), 0.0);
            }
            assert!((1..=length).all(|position| stack.get(position).as_number() == Some(position as f64)));
        });
    }
}

#[test]
fn scratch_work_pops_its_own_values_and_no_others() {
    let lua = Lua::new();
    on_stack(&lua, (vec![10, 20, 30], "kept"), |stack| {
        let (list, text, copy) = (stack.get(1).as_table().unwrap(), stack.get(2), stack.new_table(0));
        let copied = list.each_with(copy, |copy, key, value| {
            copy.set(key, value);
            if copy.get(key).as_number() == Some(20.0) { Err("stopped") } else { Ok(()) }
        });
        let item = |index| stack.scratch(copy, |_, copy| copy.get(Val::Number(index)).as_number());
        assert_eq!((copied, [1.0, 2.0, 3.0].map(item)), (Err("stopped"), [Some(10.0), Some(20.0), None]));
        assert_eq!((stack.len(), text.as_str()), (3, Some("kept")));
    });
}

#[test]
fn an_anchor_keeps_its_value_until_it_is_released() {
    let lua = Lua::new();
    let weak: mlua::Table = lua.load("setmetatable({ {} }, { __mode = 'v' })").eval().unwrap();
    let is_alive = || lua.gc_collect().is_ok() && weak.contains_key(1).unwrap();
    let anchor = on_stack(&lua, weak.get::<mlua::Table>(1).unwrap(), |stack| stack.get(1).as_table().unwrap().anchor());
    on_stack(&lua, (), |stack| stack.release(Anchor::default()));
    assert!(is_alive());
    on_stack(&lua, (), |stack| stack.release(anchor));
    assert!(!is_alive());
}

#[test]
fn an_anchor_is_not_released_in_another_vm() {
    let anchor = on_stack(&Lua::new(), (), |stack| stack.new_table(0).anchor());
    assert!(panic_of(|| on_stack(&Lua::new(), (), |stack| stack.release(anchor))).contains("another VM"));
}

#[test]
fn a_panic_passes_pcall_and_leaves_the_vm_whole() {
    let (lua, counts) = (vm(|_| panic!("a bug")), &mut Counts::default());
    let sources = [
        "count() pcall(native) count()",
        "count() for _ = 1, 9 do xpcall(native, count) end count()",
        "count() thread = coroutine.create(native) coroutine.resume(thread) count()",
    ];
    // Calls that were left half done would add up to Luau's limit of 200.
    for source in sources.iter().cycle().take(210) {
        counts.calls = 0;
        assert_eq!((&*panic_of(|| eval::<()>(&lua, counts, source)), counts.calls), ("a bug", 1), "{source}");
    }
    assert_eq!(eval::<String>(&lua, counts, "coroutine.status(thread)"), "dead");
}

#[test]
fn a_panic_in_any_other_callback_reaches_the_caller_too() {
    let (lua, counts) = (vm(|cx| Ok(cx.stack.member(1).unwrap_or(0))), &mut Counts::default());
    assert_eq!(panic_of(|| eval::<()>(&lua, counts, "native('broken')")), "broken name");
    assert_eq!(panic_of(|| on_stack(&lua, (), |_| panic!("a bug"))), "a bug");
    counts.is_step_broken = true;
    assert_eq!(panic_of(|| eval::<()>(&lua, counts, "while true do pcall(count) end")), "broken step");
    counts.is_step_broken = false;
    assert!(eval::<bool>(&lua, counts, "debug.info(4, 'f') == nil"), "a call was left half done");
}

#[test]
fn an_error_that_luau_raises_in_a_native_function_runs_its_destructors() {
    let lua = vm(|cx| {
        let _held = cx.counts.token.clone();
        cx.stack.get(1).as_table().unwrap().set(Val::text("key"), Val::Text(&vec![b'x'; 1 << 20]));
        Ok(0)
    });
    let counts = &mut Counts::default();
    let mut error_of = |argument| {
        eval::<String>(&lua, counts, &format!("local _, why = pcall(native, {argument}) count() return why"))
    };
    assert!(error_of("table.freeze({})").contains("readonly"));
    lua.gc_collect().unwrap();
    lua.set_memory_limit(lua.used_memory() + (1 << 19)).unwrap();
    assert_eq!(error_of("{}"), "not enough memory");
    assert_eq!((Rc::strong_count(&counts.token), counts.calls), (1, 2));
    assert!(with_stack::<Counts, _>(&lua, counts, (), |cx| cx.stack.new_table(0).set(Val::Nil, Val::Nil)).is_err());
}

#[test]
fn only_one_call_has_the_scope_and_a_stack() {
    let lua = vm(|cx| cx.counts.callback.as_ref().unwrap().call(()).map(|()| 0).map_err(|error| error.to_string()));
    let counts = &mut Counts { callback: lua.globals().get("count").unwrap(), ..Counts::default() };
    assert!(eval::<String>(&lua, counts, "select(2, pcall(native))").contains("cannot call into Lua"));
    assert_eq!(counts.calls, 0);
    assert!(panic_of(|| on_stack(&lua, (), |_| on_stack(&lua, (), |_| ()))).contains("cannot call into Lua"));
}

#[test]
fn a_native_function_gets_no_scope_of_another_type() {
    struct Other;
    impl Context for Other {
        type Scope<'s> = [usize; 8];
        type Cx<'a> = ();

        fn cx<'a>(_: &'a mut [usize; 8], _: Stack<'a>) {}
    }
    let (lua, mut other) = (vm(|_| Err("it was called".into())), [0; 8]);
    lend::<Other, _>(&mut other, || lua.load("count() native()").exec()).unwrap();
    assert_eq!(other, [0; 8]);
}

#[test]
fn a_slot_of_the_wrong_type_is_refused() {
    let lua = Lua::new();
    let with_userdata = |work: fn(Slot<'_>)| {
        on_stack(&lua, lua.create_any_userdata(1).unwrap(), |stack| match stack.get(1) {
            Val::Other(userdata) => work(userdata),
            _ => unreachable!(),
        })
    };
    with_userdata(|userdata| assert!(userdata.metatable().is_none()));
    assert!(panic_of(|| with_userdata(|userdata| userdata.clear())).contains("expected a table"));
    let replace = |userdata: Slot<'_>| userdata.set_metatable(userdata.stack.new_table(0));
    assert!(panic_of(|| with_userdata(replace)).contains("expected a table or a handle"));
}

#[test]
fn it_does_not_compile_with_panic_abort() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("unwind.rs"), include_str!("unwind.rs")).unwrap();
    std::fs::write(folder.path().join("lib.rs"), "mod unwind;").unwrap();
    let compile = |strategy: &str| {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", &format!("-Cpanic={strategy}")]);
        rustc.arg(folder.path().join("lib.rs")).arg("--out-dir").arg(folder.path()).output().unwrap()
    };
    assert!(compile("unwind").status.success());
    assert!(String::from_utf8_lossy(&compile("abort").stderr).contains("error: foesmith needs `panic = \"unwind\"`"));
}
