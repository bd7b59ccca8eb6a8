//! One whole run with no window and no input, from a project's texts to its results.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Census;
use crate::diagnostic::Diagnostic;
use crate::project::{Override, Sources, Value};
use crate::session::{Event, EventKind, Input, Options, Scene};
use crate::sim;

/// Five minutes.
pub(crate) const DEFAULT_MAX_TICKS: u32 = 5 * 60 * sim::TICKS_PER_SECOND;
/// The result that every run gives, unless a script gives its own.
pub(super) const SECONDS: &str = "seconds";
/// How the names of the results for each kind start.
const DEATHS: &str = "deaths.";
const DAMAGE: &str = "damage.";

#[derive(Default)]
pub(crate) struct Run {
    pub ticks: u32,
    /// Whether a script called `world.finish`.
    pub finished: bool,
    /// The first error, which ended it.
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Numbers and booleans: the script's own, `seconds`, and `deaths.KIND` and `damage.KIND` for each kind that took
    /// part. A run that failed has none.
    pub results: BTreeMap<String, Value>,
    pub hash: u64,
    /// Empty without [`Detail::Census`].
    pub census: Census,
}

/// How a number of runs ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub runs: u64,
    /// Those that reached the last tick with no `world.finish` and no error.
    pub unfinished: u64,
    pub failed: u64,
}

impl Counts {
    pub(super) fn add(&mut self, run: &Run) {
        self.runs += 1;
        self.unfinished += u64::from(!run.finished && run.error.is_none());
        self.failed += u64::from(run.error.is_some());
    }
}

/// What is gathered from a run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Results,
    /// Also time in states, and where agents died.
    Census,
}

/// Runs until `world.finish`, an error or `max_ticks`. `None` if `is_cancelled`, which is asked before every tick.
///
/// The outcome depends on the arguments alone. The thread should have a stack of `session::STACK_BYTES`.
pub(crate) fn run(
    sources: &Sources,
    options: &Options,
    max_ticks: u32,
    detail: Detail,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<Run> {
    let mut scene = Scene::start(sources.clone(), options.clone().in_batch().record(false));
    let (mut run, mut tallies) = (Run::default(), BTreeMap::new());
    loop {
        scene.drain_events().into_iter().for_each(|event| run.record(event, &scene, &mut tallies));
        if run.finished || run.error.is_some() || scene.tick() >= max_ticks {
            return Some(run.ended(&scene, tallies));
        } else if is_cancelled() {
            return None;
        }
        scene.step(&Input::default());
        if detail == Detail::Census {
            run.census.observe(&scene);
        }
    }
}

/// Whether a problem makes a run worthless. A misspelt override is elsewhere only a warning, but here it would give
/// the numbers of other settings than were asked for.
pub(super) fn is_fatal(problem: &Diagnostic) -> bool {
    problem.is_error() || problem.file == Override::FLAG
}

/// Whether this result counts something by kind, so that it is 0 in a run which lacks it.
pub(super) fn is_tally(name: &str) -> bool {
    name.starts_with(DEATHS) || name.starts_with(DAMAGE)
}

/// Orders results: a script's own, the seconds, the deaths, the damage.
pub(super) fn rank(name: &str) -> usize {
    let is_built_in = [name == SECONDS, name.starts_with(DEATHS), name.starts_with(DAMAGE)];
    is_built_in.iter().position(|&is| is).map_or(0, |index| index + 1)
}

/// The deaths and the damage of one kind.
#[derive(Default)]
struct Tally {
    deaths: u32,
    damage: f64,
}

impl Run {
    fn record(&mut self, event: Event, scene: &Scene, tallies: &mut BTreeMap<Arc<str>, Tally>) {
        match event.kind {
            EventKind::Spawn { kind, .. } => _ = tallies.entry(kind).or_default(),
            EventKind::Death { kind, .. } => tallies.entry(kind).or_default().deaths += 1,
            EventKind::Damage { amount, .. } => {
                if let Some(agent) = event.agent.and_then(|(id, _)| scene.world().agent(id)) {
                    tallies.entry(agent.kind.clone()).or_default().damage += f64::from(amount);
                }
            }
            EventKind::Finish { results } => (self.finished, self.results) = (true, results),
            EventKind::Problem(problem) if is_fatal(&problem) => _ = self.error.get_or_insert(problem),
            EventKind::Problem(problem) => self.warnings.push(problem),
            _ => (),
        }
    }

    fn ended(mut self, scene: &Scene, tallies: BTreeMap<Arc<str>, Tally>) -> Self {
        let by_kind = tallies.iter().flat_map(|(kind, Tally { deaths, damage })| {
            [(format!("{DEATHS}{kind}"), f64::from(*deaths)), (format!("{DAMAGE}{kind}"), *damage)]
        });
        for (name, number) in by_kind.chain([(SECONDS.to_owned(), sim::seconds(scene.tick()))]) {
            self.results.entry(name).or_insert(Value::Number(number));
        }
        if self.error.is_some() {
            self.results.clear();
        }
        Self { ticks: scene.tick(), hash: scene.hash(), ..self }
    }
}
