//! Runs the scenario tests, each twice and in a fresh scene, and finds what none of them reached.

use std::collections::{BTreeMap, VecDeque};

use super::{Event, EventKind, Input, Options, Scene};
use crate::diagnostic::Diagnostic;
use crate::project::{Override, PLAYER_SCRIPT, Sources, Value};
use crate::script::{Coverage, Scenario};
use crate::sim;

/// Where a test's `tiles` stand among the sources.
const INLINE_MAP: &str = "maps/(tiles).toml";
/// Transitions and printed lines that a failure shows.
const LAST_EVENTS: usize = 12;

/// One test of one file.
pub(crate) struct Case {
    pub file: String,
    index: usize,
    pub scenario: Scenario,
}

pub(crate) struct Verdict {
    /// The tick on which it passed or failed.
    pub tick: u32,
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The last transitions and printed lines, oldest first.
    pub last_events: VecDeque<Event>,
}

pub(crate) struct Suite<'a> {
    sources: &'a Sources,
    pub cases: Vec<Case>,
    /// Errors in the project, and in test files as a whole.
    pub problems: Vec<Diagnostic>,
    reached: BTreeMap<String, Coverage>,
}

impl Scene {
    fn read_tests(&mut self, path: &str) -> Result<Vec<Scenario>, Vec<Diagnostic>> {
        let Some(text) = self.sources.get(path) else { return Ok(Vec::new()) };
        self.scripts.read_tests(self.sim.world(), path, text.map_err(|problem| vec![problem])?)
    }
}

impl<'a> Suite<'a> {
    /// Finds the tests whose name or file contains `filter`.
    pub fn find(sources: &'a Sources, filter: &str) -> Self {
        let mut scene = Scene::start(sources.clone(), Options::default());
        let problems =
            scene.problems().into_iter().filter(|problem| problem.is_error() && problem.file != "maps").collect();
        let mut suite = Self { sources, cases: Vec::new(), problems, reached: BTreeMap::new() };
        let has_filter = |text: &str| text.to_lowercase().contains(&filter.to_lowercase());
        for file in sources.tests() {
            match scene.read_tests(file) {
                Ok(scenarios) => {
                    let cases = scenarios.into_iter().enumerate().map(|(index, scenario)| Case {
                        file: file.to_owned(),
                        index,
                        scenario,
                    });
                    let short_name = file.trim_start_matches("scripts/tests/");
                    suite
                        .cases
                        .extend(cases.filter(|case| {
                            has_filter(&case.scenario.name) || has_filter(short_name) || filter == file
                        }));
                }
                Err(problems) => suite.problems.extend(problems),
            }
        }
        suite.note_coverage(&scene, false);
        suite
    }

    /// The errors in the files, and those in each test's options.
    pub(super) fn check(&self) -> Vec<Diagnostic> {
        let in_options = self.cases.iter().filter_map(|case| self.set_up(case).err());
        self.problems.iter().cloned().chain(in_options).collect()
    }

    pub fn run(&mut self, case: usize) -> Verdict {
        let case = &self.cases[case];
        let (mut verdict, scene) = self.run_once(case);
        let Some(scene) = scene else { return verdict };
        if verdict.error.is_none()
            && let (_, Some(again)) = self.run_once(case)
            && again.take.hashes != scene.take.hashes
        {
            let mut pairs = scene.take.hashes.iter().zip(&again.take.hashes);
            let tick = pairs
                .find(|(first, second)| first != second)
                .map_or(scene.tick().min(again.tick()), |((tick, _), _)| *tick);
            let hint = "the usual cause is `next`, or a `for` with no `pairs`, over a table whose keys are agents or tables; others are weak tables and `tostring` of a table";
            let warning = Diagnostic::warning(
                &case.file,
                case.scenario.line,
                format!("two runs of this test differ from tick {tick} on"),
            );
            verdict.warnings.push(warning.with_hint(hint));
        }
        self.note_coverage(&scene, true);
        verdict
    }

    fn run_once(&self, case: &Case) -> (Verdict, Option<Scene>) {
        let mut verdict = Verdict { tick: 0, error: None, warnings: Vec::new(), last_events: VecDeque::new() };
        let mut scene = match self.set_up(case) {
            Ok(scene) => scene,
            Err(problem) => return (Verdict { error: Some(problem), ..verdict }, None),
        };
        while verdict.error.is_none() && !scene.scripts.test_has_passed() {
            if scene.tick() > case.scenario.timeout {
                let message = format!("the test is still waiting after {} s", sim::seconds(case.scenario.timeout));
                let line = scene.scripts.test_line(scene.sim.world()).or(case.scenario.line);
                verdict.error = Some(
                    Diagnostic::error(&case.file, line, message).with_hint("if it needs longer, raise its `timeout`"),
                );
                break;
            }
            scene.step(&Input::default());
            scene.drain_events().into_iter().for_each(|event| verdict.note(event));
        }
        verdict.tick = scene.tick();
        (verdict, Some(scene))
    }

    fn set_up(&self, case: &Case) -> Result<Scene, Diagnostic> {
        let (sources, options) = stage(self.sources, &case.file, &case.scenario)?;
        let mut scene = Scene::start(sources, options);
        let is_its_own =
            |problem: &Diagnostic| problem.file == "--set" || (problem.is_error() && !self.problems.contains(problem));
        if let Some(problem) = scene.problems().into_iter().find(is_its_own) {
            let is_in_test = problem.file == "--set" || problem.file == INLINE_MAP;
            return Err(if is_in_test { at_test(problem, &case.file, &case.scenario) } else { problem });
        }
        scene.read_tests(&case.file).map_err(|mut problems| problems.swap_remove(0))?;
        scene.scripts.start_test(scene.sim.world(), &case.file, case.index);
        scene.drain_events();
        Ok(scene)
    }

    fn note_coverage(&mut self, scene: &Scene, counts: bool) {
        for seen in scene.scripts.coverage().filter(|seen| seen.chart.script != PLAYER_SCRIPT) {
            let blank = || Coverage {
                chart: seen.chart.clone(),
                states: vec![false; seen.states.len()],
                rules: vec![false; seen.rules.len()],
            };
            let all = self.reached.entry(seen.chart.script.clone()).or_insert_with(blank);
            let flags = all.states.iter_mut().zip(seen.states).chain(all.rules.iter_mut().zip(seen.rules));
            flags.for_each(|(ever, now)| *ever |= now && counts);
        }
    }

    /// The states and transitions that no test has reached so far, each with its place. Scripts that have not run
    /// at all are listed only if `with_untouched`.
    pub fn unreached(&self, with_untouched: bool) -> Vec<String> {
        let place = |file: &str, line: Option<u32>| line.map_or(file.to_owned(), |line| format!("{file}:{line}"));
        let mut lines = Vec::new();
        for Coverage { chart, states, rules } in self.reached.values() {
            if !states[0] {
                lines.extend(with_untouched.then(|| format!("{}: the whole behaviour", chart.file)));
                continue;
            }
            let name = |state: usize| &chart.states[state].name;
            let missed_states = (1..states.len()).filter(|&state| !states[state]);
            lines.extend(
                missed_states
                    .map(|state| format!("{}: state {}", place(&chart.file, chart.states[state].line), name(state))),
            );
            let missed_rules = chart.rules.iter().zip(rules).filter(|(_, taken)| !**taken);
            lines.extend(missed_rules.map(|(rule, _)| {
                format!(
                    "{}: transition {} -> {} ({})",
                    place(&rule.file, rule.line),
                    name(rule.from),
                    name(rule.to),
                    rule.label
                )
            }));
        }
        lines
    }
}

impl Verdict {
    fn note(&mut self, event: Event) {
        match event.kind {
            EventKind::Problem(problem) if problem.is_error() => drop(self.error.get_or_insert(problem)),
            EventKind::Problem(problem) => self.warnings.push(problem),
            EventKind::Transition { .. } | EventKind::Log { .. } | EventKind::Death { .. } => {
                self.last_events.push_back(event);
                self.last_events.drain(..self.last_events.len().saturating_sub(LAST_EVENTS));
            }
            _ => (),
        }
    }
}

fn at_test(problem: Diagnostic, file: &str, scenario: &Scenario) -> Diagnostic {
    Diagnostic { hint: problem.hint, ..Diagnostic::error(file, scenario.line, problem.message) }
}

/// The sources and options of a test's scene.
fn stage(sources: &Sources, file: &str, scenario: &Scenario) -> Result<(Sources, Options), Diagnostic> {
    let (mut sources, mut options) = (sources.clone(), Options { seed: scenario.seed, ..Options::default() });
    if let Some(map) = &scenario.map {
        options.map = Some(sources.find_map(map).map_err(|problem| at_test(problem, file, scenario))?);
    } else if let Some(tiles) = &scenario.tiles {
        let legend = Value::Table(scenario.legend.iter().cloned().collect());
        sources.insert(
            INLINE_MAP,
            &format!("gravity = {}\nlegend = {legend}\ntiles = {}\n", scenario.gravity, Value::Text(tiles.clone())),
        );
        options.map = Some(INLINE_MAP.into());
    }
    for (name, value) in &scenario.set {
        let entry = |kind: &str, key: &str, value: &Value| Override {
            kind: kind.into(),
            key: key.into(),
            value: value.clone(),
        };
        match (name.rsplit_once('.'), value) {
            (Some((kind, key)), _) => options.overrides.push(entry(kind, key, value)),
            (None, Value::Table(settings)) => {
                options.overrides.extend(settings.iter().map(|(key, value)| entry(name, key, value)))
            }
            _ => {
                let problem = Diagnostic::error(file, scenario.line, format!("`{name}` in `set` belongs to no kind"));
                return Err(problem.with_hint(format!("write `set = {{ KIND = {{ {name} = … }} }}`")));
            }
        }
    }
    Ok((sources, options))
}
