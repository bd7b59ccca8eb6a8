//! The test runner: it runs each scenario test in a fresh scene, on every core.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Component, Path};

use super::coverage::SuiteCoverage;
use super::{Seeds, TestResult, Workers};
use crate::diagnostic::Diagnostic;
use crate::project::{Override, Sources, Value};
use crate::script::{Coverage, Scenario};
use crate::session::{Input, Options, Scene, Take};
use crate::sim;

/// One test of one file.
pub(crate) struct TestCase {
    pub file: String,
    index: usize,
    pub scenario: Scenario,
}

impl TestCase {
    /// Its file's path from the folder of tests.
    pub fn short_file(&self) -> &str {
        self.file.trim_start_matches("scripts/tests/")
    }
}

pub(crate) struct TestSuite<'a> {
    sources: &'a Sources,
    pub cases: Vec<TestCase>,
    kinds: Vec<String>,
    /// Errors in the project, and in test files as a whole.
    pub problems: Vec<Diagnostic>,
    /// By the path that tests give.
    takes: BTreeMap<String, Result<Take, Diagnostic>>,
    overrides: Vec<Override>,
    pub coverage: SuiteCoverage,
}

impl<'a> TestSuite<'a> {
    /// Finds the tests whose name or file contains `filter`.
    pub fn find(sources: &'a Sources, filter: &str) -> Self {
        let mut scene = Scene::start(sources.clone(), Options::default().in_batch());
        let mut problems: Vec<_> =
            scene.problems().into_iter().filter(|problem| problem.is_error() && problem.file != "maps").collect();
        let mut cases = Vec::new();
        let has_filter = |text: &str| text.to_lowercase().contains(&filter.to_lowercase());
        for file in sources.tests() {
            match scene.read_tests(file) {
                Ok(scenarios) => {
                    let case = |(index, scenario)| TestCase { file: file.to_owned(), index, scenario };
                    cases.extend(scenarios.into_iter().enumerate().map(case));
                }
                Err(errors) => problems.extend(errors),
            }
        }
        cases.retain(|case| has_filter(&case.scenario.name) || has_filter(case.short_file()) || filter == case.file);
        let coverage = SuiteCoverage::new(scene.coverage());
        let kinds = scene.catalog().kinds().map(str::to_owned).collect();
        Self { sources, cases, kinds, problems, takes: BTreeMap::new(), overrides: Vec::new(), coverage }
    }

    /// Loads the takes that tests name, from the project's folder.
    pub fn with_takes(mut self, root: Option<&Path>) -> Self {
        for file in self.cases.iter().filter_map(|case| case.scenario.take.as_ref()) {
            let is_inside =
                Path::new(file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            let load =
                || match root.filter(|_| is_inside) {
                    Some(root) => Take::load(&root.join(file)),
                    None => Err(Diagnostic::error(file, None, "it is not in the project's folder")
                        .with_hint("put it in takes/")),
                };
            let named = |problem: Diagnostic| Diagnostic { message: format!("{file}: {}", problem.message), ..problem };
            self.takes.entry(file.clone()).or_insert_with(|| load().map_err(named));
        }
        self
    }

    /// Gives every test these settings, which beat its own.
    pub fn with_overrides(self, overrides: Vec<Override>) -> Result<Self, Diagnostic> {
        if overrides.is_empty() {
            return Ok(self);
        }
        let scene = Scene::start(
            self.sources.clone(),
            Options { overrides: overrides.clone(), ..Options::default() }.in_batch(),
        );
        scene
            .problems()
            .into_iter()
            .find(|problem| problem.file == Override::FLAG)
            .map_or(Ok(Self { overrides, ..self }), Err)
    }

    /// The errors in the files, and those in each test's options.
    pub(super) fn check(&self) -> Vec<Diagnostic> {
        let in_options = self.cases.iter().filter_map(|case| self.set_up(case, None).err());
        self.problems.iter().cloned().chain(in_options).collect()
    }

    /// Runs each test on each of `seeds`, unless it has a seed of its own, and gives the results to `report` in order.
    pub fn run_all(&mut self, workers: &Workers, seeds: Option<Seeds>, mut report: impl FnMut(&TestCase, TestResult)) {
        let (mut reached, mut so_far) = (std::mem::take(&mut self.coverage), TestResult::default());
        let seeds_of = |case: &TestCase| seeds.filter(|_| case.scenario.seed.is_none() && case.scenario.take.is_none());
        let runs_of = |case: &TestCase| seeds_of(case).map_or(1, |seeds| seeds.count);
        let jobs = self.cases.iter().flat_map(|case| (0..runs_of(case)).map(move |index| (case, index)));
        let work = |(case, index), _: &dyn Fn() -> bool| {
            Some((case, self.run(case, seeds_of(case).map(|seeds| seeds.first + index), index == 0)))
        };
        let Ok(_) = workers.in_order(jobs, work, |(case, (result, coverage))| {
            reached.add(coverage);
            so_far.add(result);
            if so_far.runs == runs_of(case) {
                report(case, std::mem::take(&mut so_far));
            }
            Ok::<(), Infallible>(())
        });
        self.coverage = reached;
    }

    /// With `twice`, a test that passes is run again, to see that it repeats.
    fn run(&self, case: &TestCase, seed: Option<u64>, twice: bool) -> (TestResult, Vec<Coverage>) {
        let (mut result, scene) = self.run_once(case, seed);
        let Some(scene) = scene else { return (result, Vec::new()) };
        if twice
            && result.error.is_none()
            && let (_, Some(again)) = self.run_once(case, seed)
            && again.hashes() != scene.hashes()
        {
            let mut pairs = scene.hashes().iter().zip(again.hashes());
            let tick = pairs
                .find(|(first, second)| first != second)
                .map_or(scene.tick().min(again.tick()), |((tick, _), _)| *tick);
            let hint = "the usual cause is `next`, or a `for` with no `pairs`, over a table whose keys are agents or tables; others are weak tables and `tostring` of a table";
            let warning = Diagnostic::warning(
                &case.file,
                case.scenario.line,
                format!("two runs of this test differ from tick {tick} on"),
            );
            result.warnings.push(warning.with_hint(hint));
        }
        (result, scene.coverage().collect())
    }

    /// The scene is `None` if the test could not start.
    pub fn run_once(&self, case: &TestCase, seed: Option<u64>) -> (TestResult, Option<Scene>) {
        let mut result = TestResult::default();
        result.runs = 1;
        let (mut scene, take) = match self.set_up(case, seed) {
            Ok(ready) => ready,
            Err(problem) => {
                result.error = Some(problem);
                return (result, None);
            }
        };
        let (seed, timeout) =
            (scene.options().seed.unwrap_or_default(), take.map_or(0, Take::ticks) + case.scenario.timeout);
        loop {
            scene.drain_events().into_iter().for_each(|event| result.record(seed, event));
            if result.error.is_some() || scene.test_has_passed() {
                break;
            } else if scene.tick() > timeout {
                let message = format!("the test is still waiting after {} s", sim::seconds(timeout));
                let line = scene.test_line().or(case.scenario.line);
                result.error = Some(
                    Diagnostic::error(&case.file, line, message).with_hint("if it needs longer, raise its `timeout`"),
                );
                break;
            }
            take.inspect(|take| scene.repeat_edits(take));
            scene.step(&take.map_or_else(Input::default, |take| take.input_at(scene.tick() + 1)));
        }
        result.tick = scene.tick();
        result.failed_seeds.extend(result.error.is_some().then_some(seed));
        (result, Some(scene))
    }

    fn set_up(&self, case: &TestCase, seed: Option<u64>) -> Result<(Scene, Option<&Take>), Diagnostic> {
        let take = case.scenario.take.as_ref().and_then(|file| self.takes.get(file)).map(Result::as_ref).transpose();
        let take = take.map_err(|problem| at_test(problem.clone(), &case.file, &case.scenario))?;
        let sources = take.map_or_else(|| self.sources.clone(), |take| take.add_level_to(self.sources.clone()));
        let mut options = options_of(&sources, &self.kinds, &case.file, &case.scenario, take)?;
        options.seed = seed.or(options.seed);
        options.overrides.extend_from_slice(&self.overrides);
        let mut scene = Scene::start(sources, options.in_batch());
        let is_its_own = |problem: &Diagnostic| {
            problem.file == Override::FLAG || (problem.is_error() && !self.problems.contains(problem))
        };
        if let Some(problem) = scene.problems().into_iter().find(is_its_own) {
            let is_in_test = problem.file == Override::FLAG || problem.file == Options::INLINE_MAP;
            return Err(if is_in_test { at_test(problem, &case.file, &case.scenario) } else { problem });
        }
        scene.drain_events();
        scene.read_tests(&case.file).map_err(|mut problems| problems.swap_remove(0))?;
        scene.start_test(&case.file, case.index);
        Ok((scene, take))
    }
}

fn at_test(problem: Diagnostic, file: &str, scenario: &Scenario) -> Diagnostic {
    Diagnostic { hint: problem.hint, ..Diagnostic::error(file, scenario.line, problem.message) }
}

/// The options of a test's scene.
fn options_of(
    sources: &Sources,
    kinds: &[String],
    file: &str,
    scenario: &Scenario,
    take: Option<&Take>,
) -> Result<Options, Diagnostic> {
    let mut options = take.map_or_else(Options::default, Take::options_on_its_map);
    options.seed = scenario.seed.or(options.seed);
    if let Some(map) = scenario.map.as_ref().or(options.map.as_ref()) {
        options.map = Some(sources.find_map(map).map_err(|problem| at_test(problem, file, scenario))?);
    } else if let Some(tiles) = &scenario.tiles {
        let [legend, areas, routes] =
            [&scenario.legend, &scenario.areas, &scenario.routes].map(|table| table.iter().cloned().collect());
        options = options.tiles(tiles, legend, scenario.gravity).areas(areas).routes(routes);
    }
    for (name, value) in &scenario.set {
        // A kind's own name may have a dot in it.
        let of_known_kind = name.rsplit_once('.').filter(|(kind, _)| kinds.iter().any(|known| known == kind));
        match (of_known_kind.or(name.split_once('.')), value) {
            (Some((kind, key)), _) => options.overrides.push(Override::new(kind, key, value.clone())),
            (None, Value::Table(settings)) => options.overrides.extend(settings.iter().map(|(key, value)| Override {
                kind: name.clone(),
                key: key.clone(),
                value: value.clone(),
            })),
            _ => {
                let problem = Diagnostic::error(file, scenario.line, format!("`{name}` in `set` belongs to no kind"));
                return Err(problem.with_hint(format!("write `set = {{ KIND = {{ {name} = … }} }}`")));
            }
        }
    }
    Ok(options)
}
