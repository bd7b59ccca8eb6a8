//! Lua that is typed in the window and run between two ticks: the console's lines, and watches.

use mlua::Table;

use super::engine::{MEGABYTE, Vm};
use super::{Scripts, recovery, tick};
use crate::script::api;
use crate::script::host::describe::describe;
use crate::script::host::{Access, Acts, Note, Scope};
use crate::script::load::dialect;
use crate::script::vm::failure::{Cause, Failure};
use crate::script::vm::raw::{self, Val};
use crate::script::vm::value::is_in_name;
use crate::sim::{AgentId, Commands, Navigator, World};

const MAX_BYTES: usize = 10_000;
/// Results of one line that are shown.
const MAX_RESULTS: u8 = 16;
/// What a watch may allocate in one evaluation. It must not bring the scripts near their limit.
const WATCH_BYTES: usize = 16 * MEGABYTE;

/// Typed Lua that compiles.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub code: String,
    pub is_expression: bool,
}

/// What a snippet gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    /// All its results, as the inspector would show them.
    pub text: String,
    /// Its first result if that is a number, or 1 or 0 for a boolean.
    pub number: Option<f64>,
    pub is_true: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SnippetError {
    pub message: String,
    /// It passed a limit, and would cost as much to try again.
    pub is_costly: bool,
}

/// What came of a line of the console.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Evaluation {
    pub printed: Vec<String>,
    pub result: Result<String, String>,
}

impl Snippet {
    /// As in Lua's own prompt, it is an expression if it can be. The error is a message for the user.
    pub fn parse(code: &str) -> Result<Self, String> {
        if code.len() > MAX_BYTES {
            return Err(format!("a line can have {MAX_BYTES} bytes; put longer code in a module, and `require` it"));
        }
        let attempt = |is_expression| {
            let snippet = Self { code: code.to_owned(), is_expression };
            raw::on_deep_stack(|| dialect::compile("console", &snippet.source())).map(|_| snippet)
        };
        let looks_like_statement = || code.replace("==", "").contains(" = ") || starts_with_keyword(code);
        attempt(true).or_else(|as_expression| {
            attempt(false)
                .map_err(|as_statement| if looks_like_statement() { as_statement } else { as_expression }.text())
        })
    }

    pub fn uses_self(&self) -> bool {
        self.code.split(|next| !is_in_name(next)).any(|word| word == "self")
    }

    fn source(&self) -> String {
        format!("local self = ...; {}{}", if self.is_expression { "return " } else { "" }, self.code)
    }
}

fn starts_with_keyword(code: &str) -> bool {
    let first = code.split_whitespace().next().unwrap_or_default();
    ["local", "for", "while", "if", "repeat", "do", "function", "return"].contains(&first)
}

impl Scripts {
    /// Runs a line as a part of `id`'s turn would. A failure stops nothing but the line.
    pub fn run_line(
        &mut self,
        (world, navigator, commands): (&World, &mut Navigator, &mut Commands),
        id: Option<AgentId>,
        line: &Snippet,
    ) -> Evaluation {
        let (vm, scope) =
            (&self.vm, &mut Scope { host: &mut self.host, world, acts: Some(Acts { navigator, commands }) });
        let (limits, notes_before) = (scope.host.budget.limits, scope.host.report.notes.len());
        let was_over = vm.is_over_memory(&limits);
        scope.host.budget.reset_counts();
        let mut result = evaluate(vm, scope, Access::Write, id, line);
        recovery::finish_last_spawn(vm, scope);
        if !was_over && vm.is_over_memory(&limits) {
            // Otherwise some script would be stopped for what the console's variables hold.
            vm.clear_console(scope);
            result = Err(explain(scope, &Failure::out_of_memory()));
        }
        if result.as_ref().is_err_and(|error| error.is_costly) {
            vm.lua.gc_collect().ok();
        }
        self.out_of_memory.extend(recovery::run_to_the_end(vm, scope, Vm::change_state_now));
        tick::end_turns(vm, scope);

        let printed = scope.host.report.notes[notes_before..].iter().filter_map(|(_, note)| match note {
            Note::Log(text) => Some(text.clone()),
            _ => None,
        });
        Evaluation { printed: printed.collect(), result: result.map(|it| it.text).map_err(|error| error.message) }
    }

    /// Evaluates an expression, and fails it if it tries to change anything.
    pub fn evaluate_watch(
        &mut self,
        (world, navigator): (&World, &mut Navigator),
        id: Option<AgentId>,
        expression: &Snippet,
    ) -> Result<Reading, SnippetError> {
        let acts = Some(Acts { navigator, commands: &mut Commands::default() });
        let (vm, scope) = (&self.vm, &mut Scope { host: &mut self.host, world, acts });
        let used_before = vm.lua.used_memory();
        let limit = vm.lua.set_memory_limit(used_before + WATCH_BYTES).unwrap_or(0);
        let result = evaluate(vm, scope, Access::Read, id, expression);
        vm.lua.set_memory_limit(limit).ok();
        vm.release_watch(scope);
        // The collector lags far behind large blocks, and garbage counts towards the scripts' hard limit.
        let used = vm.lua.used_memory();
        if used > used_before + MEGABYTE && used > scope.host.budget.limits.memory_mb * MEGABYTE {
            vm.lua.gc_collect().ok();
        }
        result
    }

    /// Every name that a script can use, as in `wait`, `math.floor`, `agent.pos`, `agent:heal` and `vector:dot`.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = api::names().collect();
        for (name, value) in self.vm.lua.globals().pairs::<String, mlua::Value>().flatten() {
            let members = value.as_table().into_iter().flat_map(|table| table.pairs::<String, mlua::Value>().flatten());
            names.extend(members.map(|(member, _)| format!("{name}.{member}")));
            names.push(name);
        }
        names.sort();
        names.dedup();
        names
    }
}

fn evaluate(
    vm: &Vm,
    scope: &mut Scope<'_>,
    access: Access,
    id: Option<AgentId>,
    snippet: &Snippet,
) -> Result<Reading, SnippetError> {
    let present = id.filter(|&id| scope.host.agents.minds.get(id).is_some() && scope.world.agent(id).is_some());
    if present.is_none() && snippet.uses_self() {
        let message =
            if id.is_some() { "its agent is not in the scene" } else { "there is no `self`; select an agent" };
        return Err(SnippetError { message: message.to_owned(), is_costly: false });
    }
    let deadline = scope.host.budget.deadline();
    // The profiler would bill the time to the agent's kind.
    let stopwatch = scope.host.probes.stopwatch.take();
    scope.host.agents.console = Some(access);
    let results = match access {
        Access::Read => vm.evaluate_watch(scope, deadline, &snippet.source(), present),
        Access::Write => vm.run_line(scope, deadline, &snippet.source(), present),
    };
    scope.host.probes.stopwatch = stopwatch;
    let agents = &mut scope.host.agents;
    (agents.console, agents.current) = (None, None);
    match results {
        Ok(results) => Ok(read(vm, scope, results)),
        Err(Failure { cause: Cause::OutOfMemory, .. }) if access == Access::Read => {
            let message = format!("a watch can use {} MB of memory", WATCH_BYTES / MEGABYTE);
            Err(SnippetError { message, is_costly: true })
        }
        Err(failure) => Err(explain(scope, &failure)),
    }
}

/// `results` is from `table.pack`.
fn read(vm: &Vm, scope: &mut Scope<'_>, results: Table) -> Reading {
    let reading = scope.with_stack(&vm.lua, results, |cx| {
        let results = cx.stack.get(1).as_table()?;
        let count = (results.get(Val::text("n")).as_number()? as u8).min(MAX_RESULTS);
        let texts: Vec<String> =
            (1..=count).map(|index| describe(cx, results.get(Val::Number(index.into())))).collect();
        let first = results.get(Val::Number(1.0));
        let number = if let Val::Bool(flag) = first { Some(f64::from(flag)) } else { first.as_number() };
        Some(Reading { text: texts.join(", "), number, is_true: !matches!(first, Val::Nil | Val::Bool(false)) })
    });
    reading.ok().flatten().unwrap_or_default()
}

/// It names a place only if the error came from one of the user's files.
fn explain(scope: &Scope<'_>, failure: &Failure) -> SnippetError {
    let problem = failure.diagnostic(&scope.host.budget.limits, "", None, None);
    let message = if problem.file.is_empty() { problem.text() } else { problem.to_string() };
    SnippetError { message, is_costly: failure.cause != Cause::Error }
}
