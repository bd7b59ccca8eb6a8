//! A scene with its files in memory, and all that has happened in it.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::diagnostic::Diagnostic;
use crate::project::Sources;
use crate::script::Scripts;
use crate::session::{AgentView, Event, EventKind, Input, Options, Scene};
use crate::sim::{AgentId, World};

pub(crate) const FOE: &str = "scripts/foe.lua";
pub(crate) const OTHER: &str = "scripts/other.lua";
pub(crate) const MODULE: &str = "scripts/lib/tools.lua";
pub(crate) const MAP: &str = "maps/lab.toml";
pub(crate) const GAME: &str = "config/game.toml";
pub(crate) const ENEMIES: &str = "config/enemies.toml";

/// The player stands at (1.5, 2.5) and agent 2, a `foe`, at (5.5, 2.5).
pub(crate) const ROOM: &str = "
############
#..........#
#@...f.....#
#..........#
############";

/// As [`ROOM`], with agent 3, an `other`, at (8.5, 2.5).
pub(crate) const SHARED_ROOM: &str = "
############
#..........#
#@...f..o..#
#..........#
############";

/// A map file in which `f` is a `foe`, `o` an `other`, `=` glass and `~` slow ground.
pub(crate) fn map(rows: &str) -> String {
    let other = if rows.contains('o') { "o = 'other'\n" } else { "" };
    let terrain = "'=' = { solid = true, opaque = false }\n'~' = { cost = 3 }";
    format!("tiles = '''{rows}\n'''\n[legend]\nf = 'foe'\n{other}{terrain}\n")
}

/// A behaviour that runs `body` as its sequence, on the same lines, and then prints `finished`.
pub(crate) fn sequence(body: &str) -> String {
    let near =
        "local function near(a, b) return (type(a) == 'number' and math.abs(a - b) or (a - b):length()) < 0.01 end";
    format!("{near} return {{ run = function(self) {body}\nprint('finished') end }}")
}

/// A behaviour that runs `body`, on the same lines, on every tick.
pub(crate) fn updating(body: &str) -> String {
    format!("return {{ update = function(self) {body}\nend }}")
}

/// Runs `body` as a foe's sequence on this map. Its `assert`s are the test.
#[track_caller]
pub(crate) fn passes(rows: &str, body: &str) {
    Rig::with(&[(MAP, &map(rows)), (FOE, &sequence(body)), (OTHER, "return {}")]).finish();
}

/// Checks every row, so that one failure does not hide the next.
#[track_caller]
pub(crate) fn each_row<Row: Debug>(rows: impl IntoIterator<Item = Row>, check: impl Fn(&Row)) {
    let failed: Vec<Row> =
        rows.into_iter().filter(|row| catch_unwind(AssertUnwindSafe(|| check(row))).is_err()).collect();
    assert!(failed.is_empty(), "these rows failed: {failed:?}");
}

pub(crate) struct Rig {
    pub scene: Scene,
    pub input: Input,
    pub events: Vec<Event>,
    files: BTreeMap<String, String>,
}

fn sources(files: &BTreeMap<String, String>) -> Sources {
    let mut sources = Sources::default();
    files.iter().for_each(|(path, text)| sources.insert(path, text));
    sources
}

impl Rig {
    /// One foe with this behaviour, in [`ROOM`].
    pub fn new(foe: &str) -> Self {
        Self::with(&[(FOE, foe)])
    }

    /// A foe and an other, in [`SHARED_ROOM`].
    pub fn pair(foe: &str, other: &str) -> Self {
        Self::with(&[(MAP, &map(SHARED_ROOM)), (FOE, foe), (OTHER, other)])
    }

    /// The map is [`ROOM`] unless one is given.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::with_options(files, Options::default())
    }

    pub fn with_options(given: &[(&str, &str)], options: Options) -> Self {
        let mut files = BTreeMap::from([(MAP.to_owned(), map(ROOM))]);
        files.extend(given.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())));
        let mut scene = Scene::start(sources(&files), options);
        Self { events: scene.drain_events(), scene, input: Input::default(), files }
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.scene.step(&self.input);
            self.input.end_tick();
        }
        self.events.extend(self.scene.drain_events());
        self
    }

    /// Runs until a [`sequence`] is over, which must take under a minute and meet no problem.
    #[track_caller]
    pub fn finish(&mut self) -> &mut Self {
        while !self.printed().contains(&"finished") {
            assert!(self.scene.tick() < 3600, "the sequence never finished");
            self.run(1).assert_sound();
        }
        self
    }

    pub fn save(&mut self, path: &str, text: &str) -> &mut Self {
        self.save_all(&[(path, text)])
    }

    pub fn save_all(&mut self, files: &[(&str, &str)]) -> &mut Self {
        self.files.extend(files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())));
        self.scene.reload(&sources(&self.files));
        self.run(0)
    }

    /// Saves a file with one piece of its text replaced.
    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        assert!(self.files[path].contains(old), "{path} has no `{old}`");
        self.save(path, &self.files[path].replace(old, new))
    }

    pub fn delete(&mut self, path: &str) -> &mut Self {
        self.files.remove(path);
        self.save_all(&[])
    }

    /// Forgets what has happened so far.
    pub fn forget(&mut self) -> &mut Self {
        self.events.clear();
        self
    }

    fn select<'a, T>(&'a self, pick: impl Fn(&'a Event) -> Option<T>) -> Vec<T> {
        self.events.iter().filter_map(pick).collect()
    }

    pub fn printed(&self) -> Vec<&str> {
        self.select(|event| if let EventKind::Log { text } = &event.kind { Some(text.as_str()) } else { None })
    }

    /// As in `12: patrol -> chase`, where 12 is the tick.
    pub fn transitions(&self) -> Vec<String> {
        self.select(|event| match &event.kind {
            EventKind::Transition { from, to } => Some(format!("{}: {from} -> {to}", event.tick)),
            _ => None,
        })
    }

    /// The files of each reload, joined by spaces.
    pub fn reloads(&self) -> Vec<String> {
        self.select(|event| if let EventKind::Reload { files } = &event.kind { Some(files.join(" ")) } else { None })
    }

    /// The errors and warnings in the trace, whether or not they still stand.
    pub fn told(&self) -> Vec<&Diagnostic> {
        self.select(|event| if let EventKind::Problem(problem) = &event.kind { Some(problem) } else { None })
    }

    #[track_caller]
    pub fn agent(&self, id: u32) -> AgentView<'_> {
        self.scene.agents().find(|agent| agent.id == AgentId(id)).expect("that agent is in the world")
    }

    #[track_caller]
    pub fn foe(&self) -> AgentView<'_> {
        self.agent(2)
    }

    pub fn scripts(&mut self) -> (&mut Scripts, &World) {
        (&mut self.scene.scripts, self.scene.sim.world())
    }

    pub fn memory_held(&mut self) -> usize {
        self.scene.scripts.memory_held(self.scene.sim.world())
    }

    #[track_caller]
    pub fn assert_sound(&mut self) -> &mut Self {
        let problems: Vec<String> = self.scene.problems().iter().map(Diagnostic::to_string).collect();
        assert!(problems.is_empty(), "{problems:?}");
        self
    }

    /// The one problem that stands. It is in `file`, on the line marked `--!` or `#!` if any is, and has all the `words`.
    #[track_caller]
    pub fn problem(&self, file: &str, words: &[&str]) -> Diagnostic {
        let mut problems = self.scene.problems();
        assert_eq!(problems.len(), 1, "{:?}", problems.iter().map(Diagnostic::to_string).collect::<Vec<_>>());
        let problem = problems.remove(0);
        assert_eq!(problem.file, file, "{problem}");
        let is_marked = |line: &str| line.contains("--!") || line.contains("#!");
        if let Some(index) = self.files.get(file).and_then(|text| text.lines().position(is_marked)) {
            assert_eq!(problem.line, Some(index as u32 + 1), "{problem}");
        }
        words.iter().for_each(|word| assert!(problem.text().contains(word), "no `{word}` in: {problem}"));
        problem
    }

    /// As [`Rig::problem`], for an error that says what to try.
    #[track_caller]
    pub fn error(&self, file: &str, words: &[&str]) -> Diagnostic {
        let problem = self.problem(file, words);
        assert!(problem.is_error(), "only a warning: {problem}");
        assert!(
            ["; ", "must be"].iter().any(|sign| problem.text().contains(sign)),
            "it does not say what to try: {problem}"
        );
        problem
    }

    #[track_caller]
    pub fn warning(&self, file: &str, words: &[&str]) -> Diagnostic {
        let problem = self.problem(file, words);
        assert!(!problem.is_error(), "an error: {problem}");
        problem
    }
}
