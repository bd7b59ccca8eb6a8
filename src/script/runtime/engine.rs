//! Starts the Luau VM with the engine's Lua in it, and makes the calls that `bridge.rs` declares.

use std::time::Instant;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};

use super::bindings::Bound;
use super::bridge::Bridge;
use super::{bindings, bytecode_cache, hooks};
use crate::diagnostic::Diagnostic;
use crate::project::Limits;
use crate::script::host::{Cx, Host, Scope};
use crate::script::vm::failure::{Cause, ENGINE_PREFIX, Failure, REPORT_BUG};
use crate::script::vm::raw;

pub(super) const MEGABYTE: usize = 1 << 20;

/// The name and source of a file in `lua/`.
macro_rules! module {
    ($name:literal) => {
        ($name, include_str!(concat!("lua/", $name, ".lua")))
    };
}

/// Each may use those before it.
pub(super) const MODULES: [(&str, &str); 15] = [
    module!("event_queue"),
    module!("runs"),
    module!("memory"),
    module!("tick"),
    module!("lists"),
    module!("transitions"),
    module!("machine"),
    module!("intervals"),
    module!("minds"),
    module!("hits"),
    module!("reload"),
    module!("classes"),
    module!("test_runner"),
    module!("scheduler"),
    module!("wrappers"),
];
/// Loaded after those, because it needs the API and takes globals away.
pub(super) const SANDBOX: (&str, &str) = module!("sandbox");
/// Loaded last, because they run typed Lua with the globals that scripts have.
pub(super) const CONSOLE: [(&str, &str); 2] = [module!("console"), module!("watch")];

pub(super) struct Vm {
    pub lua: Lua,
    pub bridge: Bridge,
    /// The global `test`, which only test files get.
    pub test: Function,
    xpcall: Function,
    caught: Function,
}

/// A function of the engine's Lua.
pub(super) struct LuaFunction {
    file: String,
    function: Function,
}

impl LuaFunction {
    pub fn find(modules: &Table, module: &str, name: &str) -> mlua::Result<Self> {
        let function = modules.raw_get::<Table>(module).and_then(|table| table.raw_get(name));
        Ok(Self {
            file: path_of(module),
            function: function.map_err(|_| mlua::Error::runtime(format!("no {module}.{name}")))?,
        })
    }
}

impl Vm {
    pub fn new(scope: &mut Scope<'_>, machine_code: bool) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::BUFFER
            | StdLib::DEBUG;
        raw::link_math();
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        raw::install_callbacks::<Host>(&lua);
        lua.globals().set_safeenv(true);
        lua.enable_jit(machine_code);

        let (host, modules) = (hooks::host_table(&lua)?, lua.create_table()?);
        let load = |(name, source): (&str, &str), api: Option<Table>| {
            let (path, compile) = (path_of(name), || Compiler::new().set_optimization_level(2).compile(source));
            let bytecode = bytecode_cache::compiled(&path, source, compile)?;
            let chunk = lua.load(&*bytecode).set_name(format!("={path}")).set_mode(ChunkMode::Binary);
            modules.raw_set(name, chunk.call::<Table>((&host, &modules, api))?)
        };
        MODULES.into_iter().try_for_each(|module| load(module, None))?;
        let Bound { globals, methods, test } = bindings::bind(&lua, scope, &modules.raw_get("wrappers")?)?;
        load(SANDBOX, Some(globals))?;

        // Users' files are interpreted: machine code is never freed, so it would pile up with every reload.
        lua.enable_jit(false);
        CONSOLE.into_iter().try_for_each(|module| load(module, Some(methods.clone())))?;
        let (xpcall, caught) = (host.raw_get("xpcall")?, host.raw_get("caught")?);
        Ok(Self { bridge: Bridge::resolve(&modules)?, lua, test, xpcall, caught })
    }

    /// Sets the hard limit, or lifts it. It lies well above `memory_mb`, which is checked between ticks, because garbage
    /// counts towards it and it fails whichever script allocates next.
    pub fn limit_memory(&self, limits: Option<&Limits>) {
        let bytes = limits.map_or(0, |limits| (2 * limits.memory_mb + 32) * MEGABYTE);
        self.lua.set_memory_limit(bytes).ok();
    }

    pub fn allow_more_memory(&self, limits: &Limits) {
        self.lua.gc_collect().ok();
        self.lua.set_memory_limit(self.lua.used_memory() + limits.memory_mb * MEGABYTE).ok();
    }

    /// Whether scripts hold more than their limit, not counting garbage.
    pub fn is_over_memory(&self, limits: &Limits) -> bool {
        let is_over = || self.lua.used_memory() > limits.memory_mb * MEGABYTE;
        is_over() && self.lua.gc_collect().is_ok() && is_over()
    }

    /// Calls a function that runs no user's code, with no limits. A failure is reported, and gives `R`'s default.
    pub fn call<R: FromLuaMulti + Default>(
        &self,
        scope: &mut Scope<'_>,
        callee: &LuaFunction,
        arguments: impl IntoLuaMulti,
    ) -> R {
        let call = |scope: &mut Scope<'_>| scope.lend(|| callee.function.call(arguments));
        self.unlimited(scope, &callee.file, call).unwrap_or_default()
    }

    /// Runs Rust code that has a native function's view, with no limits. A failure is reported, and gives `None`.
    pub fn with_stack<R>(&self, scope: &mut Scope<'_>, work: impl FnOnce(&mut Cx<'_>) -> R) -> Option<R> {
        self.unlimited(scope, file!(), |scope| scope.with_stack(&self.lua, (), work))
    }

    /// The engine's bookkeeping must not fail halfway because a script has filled the memory.
    fn unlimited<R>(
        &self,
        scope: &mut Scope<'_>,
        file: &str,
        work: impl FnOnce(&mut Scope<'_>) -> mlua::Result<R>,
    ) -> Option<R> {
        let limit = self.lua.set_memory_limit(0).unwrap_or(0);
        let result = work(scope);
        self.lua.set_memory_limit(limit).ok();
        result.map_err(|error| scope.host.report.problem(None, internal_error(file, &error))).ok()
    }

    /// Calls a function that runs users' code, under the guards. It may have one result.
    pub fn call_guarded<R: FromLuaMulti>(
        &self,
        scope: &mut Scope<'_>,
        deadline: Instant,
        callee: &LuaFunction,
        arguments: impl IntoLuaMulti,
    ) -> Result<R, Failure> {
        scope.host.budget.guard.start_clock(deadline, self.lua.used_memory());
        let outcome =
            scope.lend(|| self.xpcall.call::<(bool, Value, bool)>((&callee.function, &self.caught, arguments)));
        scope.host.probes.explanation.stop_recording();
        let (trip, caught) = (scope.host.budget.guard.rest(), scope.host.report.failure.take());
        let (message, out_of_memory) = match outcome {
            Ok((true, result, _)) => {
                let result = R::from_lua_multi([result].into_iter().collect(), &self.lua);
                return result.map_err(|error| Failure::new(Cause::Error, error.to_string()));
            }
            Ok((false, error, out_of_memory)) => {
                (error.as_string().map(|text| text.to_string_lossy()).unwrap_or_default(), out_of_memory)
            }
            Err(error) => (error.to_string(), matches!(error, mlua::Error::MemoryError(_))),
        };
        let failure = caught.unwrap_or_else(|| Failure::new(Cause::Error, message));
        Err(match trip {
            Some(trip) => Failure { cause: Cause::Limit(trip), ..failure },
            None if out_of_memory => Failure { cause: Cause::OutOfMemory, ..failure },
            None => failure,
        })
    }
}

fn path_of(module: &str) -> String {
    format!("{ENGINE_PREFIX}{module}.lua")
}

fn internal_error(file: &str, error: &mlua::Error) -> Diagnostic {
    let text = error.to_string();
    let (message, traceback) = text.split_once('\n').map_or((&*text, None), |(first, rest)| (first, Some(rest.into())));
    Diagnostic { traceback, ..Diagnostic::error(file, None, message).with_hint(REPORT_BUG) }
}
