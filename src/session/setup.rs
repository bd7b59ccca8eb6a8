//! The config and the map that a scene runs with: the last good version of each, and what is wrong with the newest.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::project::{
    Catalog, Declared, ENEMIES_FILE, EnemiesConfig, GAME_FILE, GameConfig, Map, Override, Parsed, Sources, Value,
    parse_enemies, parse_game, parse_map,
};

/// The map when nothing names one, if the project has it.
const DEFAULT_MAP: &str = "lab";

/// What a session starts with, in place of what the project's files say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub(crate) map: Option<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) overrides: Vec<Override>,
    /// The keys of a map. A scene moves them to its sources, and so to its take.
    #[serde(skip)]
    pub(crate) inline_map: BTreeMap<&'static str, Value>,
    #[serde(skip)]
    pub(crate) is_unrecorded: bool,
    /// See `batch.rs`.
    #[serde(skip)]
    pub(crate) is_in_batch: bool,
}

impl Options {
    /// The path that [`Options::tiles`] get among the sources.
    pub(crate) const INLINE_MAP: &str = "maps/(tiles).toml";

    /// Plays this map, given by name or by path.
    pub fn map(self, map: &str) -> Self {
        Self { map: Some(map.to_owned()), ..self }
    }

    /// Plays a level of your own, in place of a map: rows of symbols, and `legend` and `gravity` as a map has them.
    pub fn tiles(mut self, rows: &str, legend: BTreeMap<String, Value>, gravity: f32) -> Self {
        let (gravity, legend, rows) = (Value::from_f32(gravity), Value::Table(legend), Value::Text(rows.to_owned()));
        self.inline_map.extend([("gravity", gravity), ("legend", legend), ("tiles", rows)]);
        self
    }

    /// With [`Options::tiles`]: the level's `[areas]`, as a map has them.
    pub fn areas(self, areas: BTreeMap<String, Value>) -> Self {
        self.with_table("areas", areas)
    }

    /// With [`Options::tiles`]: the level's `[routes]`, as a map has them.
    pub fn routes(self, routes: BTreeMap<String, Value>) -> Self {
        self.with_table("routes", routes)
    }

    fn with_table(mut self, key: &'static str, table: BTreeMap<String, Value>) -> Self {
        self.inline_map.extend((!table.is_empty()).then_some((key, Value::Table(table))));
        self
    }

    /// Whether a session keeps a take, as it does by default. Without one, its memory stays level however long it runs.
    pub fn record(self, record: bool) -> Self {
        Self { is_unrecorded: !record, ..self }
    }

    pub(super) fn move_inline_map(&mut self, to: &mut Sources) {
        let keys = std::mem::take(&mut self.inline_map);
        if !keys.is_empty() {
            let text: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
            to.insert(Self::INLINE_MAP, &text);
            self.map = Some(Self::INLINE_MAP.into());
        }
    }

    /// Starts all chance from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Overrides a setting, written as for `--set`: `KIND.KEY=VALUE`.
    pub fn set(mut self, setting: &str) -> Result<Self, Diagnostic> {
        self.overrides.push(setting.parse().map_err(|why| Diagnostic::error(Override::FLAG, None, why))?);
        Ok(self)
    }
}

/// A config file, which is optional until it has been used.
struct ConfigFile<T> {
    file: &'static str,
    running: T,
    newest: Parsed<T>,
    in_use: bool,
}

impl<T: Clone + Default> ConfigFile<T> {
    fn new(file: &'static str, sources: &Sources, newest: Parsed<T>) -> Self {
        Self { file, running: newest.value.clone().unwrap_or_default(), newest, in_use: has_text(sources, file) }
    }

    fn set_newest(&mut self, sources: &Sources, newest: Parsed<T>) {
        self.newest = newest;
        if has_text(sources, self.file) {
            self.in_use = true;
        } else if self.in_use {
            let problem =
                Diagnostic::error(self.file, None, "this file is empty or missing, so its last version runs on");
            self.newest.problems.push(problem.with_hint("put it back, or restart to do without it"));
        }
    }

    fn candidate(&self) -> &T {
        self.newest.value.as_ref().filter(|_| self.newest.is_good()).unwrap_or(&self.running)
    }

    /// Takes the newest version, unless one of `problems` is an error in it.
    fn adopt_unless(&mut self, problems: &[Diagnostic]) {
        if !problems.iter().any(|problem| problem.is_error() && problem.file == self.file) {
            self.running = self.candidate().clone();
        }
    }
}

fn has_text(sources: &Sources, file: &str) -> bool {
    sources.get(file).is_some_and(|text| !text.is_ok_and(|text| text.trim().is_empty()))
}

pub(super) struct Setup {
    game: ConfigFile<GameConfig>,
    enemies: ConfigFile<EnemiesConfig>,
    /// The map as its file has it, without what scripts and tools have changed in the world's level.
    pub map: Arc<Map>,
    newest_map: Parsed<Map>,
    /// Where the config disagrees with the settings that the scripts declare.
    settings_problems: Vec<Diagnostic>,
    spawn_problems: Vec<Diagnostic>,
}

impl Setup {
    /// Uses defaults in place of what is missing or broken.
    pub fn new(sources: &Sources, options: &Options) -> Self {
        let game = ConfigFile::new(GAME_FILE, sources, parse_game(sources));
        let newest_map = read_map(sources, options, &game.running, "");
        Self {
            game,
            enemies: ConfigFile::new(ENEMIES_FILE, sources, parse_enemies(sources)),
            map: Arc::new(newest_map.value.clone().unwrap_or_else(Map::empty_room)),
            newest_map,
            settings_problems: Vec::new(),
            spawn_problems: Vec::new(),
        }
    }

    pub fn game(&self) -> &GameConfig {
        &self.game.running
    }

    /// Reads the config and the map again. Nothing runs with them yet.
    pub fn read(&mut self, sources: &Sources, options: &Options) {
        self.game.set_newest(sources, parse_game(sources));
        self.enemies.set_newest(sources, parse_enemies(sources));
        self.newest_map = read_map(sources, options, self.game.candidate(), &self.map.path);
    }

    /// The limits that the newest scripts load under.
    pub fn newest_game(&self) -> &GameConfig {
        self.game.candidate()
    }

    /// Takes each config file that agrees with the scripts, and resolves the settings.
    pub fn resolve(&mut self, declared: &Declared, overrides: &[Override]) -> Catalog {
        let (catalog, problems) = Catalog::build(declared, self.enemies.candidate(), self.game.candidate(), overrides);
        self.game.adopt_unless(&problems);
        self.enemies.adopt_unless(&problems);
        self.settings_problems = problems;
        if self.settings_problems.iter().any(Diagnostic::is_error) {
            self.catalog(declared, overrides)
        } else {
            catalog
        }
    }

    pub fn catalog(&self, declared: &Declared, overrides: &[Override]) -> Catalog {
        Catalog::build(declared, &self.enemies.running, &self.game.running, overrides).0
    }

    /// Takes the newest map if it is good, and returns the one that it replaces.
    pub fn adopt_map(&mut self, catalog: &Catalog) -> Option<Arc<Map>> {
        let newest = self.newest_map.value.as_ref();
        self.spawn_problems = newest.map(|map| catalog.check_map(map, &self.game.running.limits)).unwrap_or_default();
        let is_good = self.newest_map.is_good() && !self.spawn_problems.iter().any(Diagnostic::is_error);
        let newest = newest.filter(|&map| is_good && *map != *self.map)?;
        Some(std::mem::replace(&mut self.map, Arc::new(newest.clone())))
    }

    /// False while `enemies.toml` has never been readable: every kind that it makes would be reported as missing.
    pub fn knows_its_kinds(&self) -> bool {
        self.enemies.newest.value.is_some() || self.enemies.running != EnemiesConfig::default()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let parsing = [&self.game.newest.problems, &self.enemies.newest.problems, &self.newest_map.problems];
        let spawns = self.knows_its_kinds().then_some(&self.spawn_problems);
        parsing.into_iter().chain([&self.settings_problems]).chain(spawns).flatten()
    }
}

/// If nothing names a map, the one at the path `playing` stays in use, even when other maps are added or removed.
fn read_map(sources: &Sources, options: &Options, game: &GameConfig, playing: &str) -> Parsed<Map> {
    let found = match (&options.map, &game.map) {
        (Some(name), _) => sources.find_map(name),
        (None, Some(name)) => sources.find_map(name).map_err(|problem| Diagnostic {
            file: GAME_FILE.into(),
            line: game.map_line,
            ..problem
        }),
        (None, None) if !playing.is_empty() => sources.find_map(playing),
        (None, None) => sources.find_map(DEFAULT_MAP).or_else(|problem| match sources.maps().first() {
            Some(first) => sources.find_map(first),
            None => Err(Diagnostic { message: "the project has no map".into(), ..problem }),
        }),
    };
    match found {
        Ok(path) => parse_map(sources, &path, &game.limits),
        Err(problem) => Parsed { value: None, problems: vec![problem] },
    }
}
