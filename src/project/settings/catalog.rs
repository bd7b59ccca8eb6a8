//! Every kind of agent, with its script and its layers of settings.

use std::collections::{BTreeMap, BTreeSet};

use super::conform::mismatch;
use super::kind::{Kind, SCRIPT_KEY};
use super::{Declared, Entry, Layer, Override, PLAYER_KIND, PLAYER_SCRIPT, Settings, Value};
use crate::diagnostic::{Diagnostic, closest, suggest};
use crate::nav::Cell;
use crate::project::map::{IMPORT_HINT, MANY_IGNORED};
use crate::project::text::excerpt;
use crate::project::{ENEMIES_FILE, EnemiesConfig, GameConfig, Limits, MAX_PROBLEMS, Map, Sources, SpawnEntry};
use crate::sim::Level;

#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    kinds: BTreeMap<String, Kind>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self::build(&Declared::new(), &EnemiesConfig::default(), &GameConfig::default(), &[]).0
    }
}

impl Catalog {
    /// Bad entries are reported and skipped. The kind `player` is always there.
    pub fn build(
        declared: &Declared,
        enemies: &EnemiesConfig,
        game: &GameConfig,
        overrides: &[Override],
    ) -> (Self, Vec<Diagnostic>) {
        let scripts = || declared.keys().map(String::as_str).filter(|&script| script != PLAYER_SCRIPT);
        let names: BTreeSet<_> =
            scripts().chain(enemies.kinds.keys().map(String::as_str)).chain([PLAYER_KIND]).collect();
        let mut catalog = Self { kinds: BTreeMap::new() };
        let mut problems = Vec::new();
        for &name in &names {
            let table = if name == PLAYER_KIND { Some(&game.player) } else { enemies.kinds.get(name) };
            let overrides = overrides.iter().filter(|given| given.kind == name).map(Override::to_entry);
            let written = table.into_iter().flat_map(|table| table.entries.iter().cloned()).chain(overrides);
            let (choices, entries): (Vec<_>, Vec<_>) = written.partition(|entry| entry.key == SCRIPT_KEY);
            let chosen = choices.last().map(|choice| chosen_script(choice, scripts().collect()));
            let script = match chosen {
                Some(Ok(script)) => script,
                Some(Err(problem)) if name != PLAYER_KIND && !declared.contains_key(name) => {
                    problems.push(problem);
                    continue;
                }
                unchosen => {
                    problems.extend(unchosen.and_then(Result::err));
                    if name == PLAYER_KIND { PLAYER_SCRIPT } else { name }
                }
            };
            if script != PLAYER_SCRIPT && !declared.contains_key(script) {
                problems.push(missing_script(name, table.and_then(|table| table.line), scripts()));
                continue;
            }
            let defaults = declared.get(script).cloned().flatten();
            catalog.kinds.insert(name.to_owned(), Kind::new(name, script, defaults, entries, &mut problems));
        }
        for given in overrides.iter().filter(|given| !names.contains(given.kind.as_str())) {
            problems.push(catalog.unknown_kind(&given.kind, &given.to_entry().file, None));
        }
        problems.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
        problems.dedup();
        (catalog, problems)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().map(String::as_str)
    }

    pub fn script_of(&self, kind: &str) -> Option<&str> {
        self.kinds.get(kind).map(|kind| kind.script.as_str())
    }

    /// A warning for a key that nothing declares; an error for a wrong type or range.
    pub fn check(&self, kind: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let known = self.kinds.get(kind).ok_or_else(|| self.unknown_kind(kind, &entry.file, entry.line))?;
        known.check(entry)
    }

    /// The settings of one agent. Entries that fail [`Catalog::check`] are skipped.
    pub fn resolve(&self, kind: &str, spawn: &[Entry], own: &[Entry]) -> Option<Settings> {
        self.kinds.get(kind).map(|kind| kind.resolve(spawn, own))
    }

    /// Lays one more entry over resolved settings, unless it fails [`Catalog::check`].
    pub fn amend(&self, kind: &str, settings: &mut Settings, entry: &Entry) {
        self.kinds.get(kind).map(|kind| kind.apply(settings, entry));
    }

    /// Checks the kinds, settings, places and number of a map's spawns.
    pub fn check_map(&self, map: &Map, limits: &Limits) -> Vec<Diagnostic> {
        let unknown = map.rule_kinds.iter().filter(|(kind, _)| !self.kinds.contains_key(kind));
        let mut problems: Vec<_> =
            unknown.map(|(kind, line)| self.unknown_kind(kind, &map.path, Some(*line))).collect();
        if !problems.is_empty() {
            return problems;
        }
        let skipped: Vec<_> =
            map.spawns.iter().filter(|it| it.is_imported && !self.kinds.contains_key(&it.kind)).collect();
        if skipped.len() >= MANY_IGNORED {
            let message = format!(
                "{} objects are ignored, since a class such as `{}` is no kind",
                skipped.len(),
                skipped[0].kind
            );
            problems.push(Diagnostic::warning(&*skipped[0].file, skipped[0].line, message).with_hint(IMPORT_HINT));
        }
        let mut agents = 1_usize;
        for spawn in &map.spawns {
            let before = agents;
            if self.kinds.contains_key(&spawn.kind) {
                agents = agents.saturating_add(spawn.count);
            }
            if before <= limits.agents && agents > limits.agents {
                problems.push(SpawnEntry::too_many(&spawn.file, spawn.line, limits));
            }
            if problems.len() < MAX_PROBLEMS {
                for problem in self.check_spawn(map, spawn) {
                    // One legend entry may stand for thousands of spawns.
                    if !problems.contains(&problem) {
                        problems.push(problem);
                    }
                }
            }
        }
        problems
    }

    fn check_spawn(&self, map: &Map, spawn: &SpawnEntry) -> Vec<Diagnostic> {
        let warning = |message| Diagnostic::warning(&*spawn.file, spawn.line, message);
        let Some(kind) = self.kinds.get(&spawn.kind) else {
            if !spawn.is_imported {
                return vec![self.unknown_kind(&spawn.kind, &spawn.file, spawn.line)];
            }
            let skipped = warning(format!("the class `{}` is no kind, so nothing spawns here", spawn.kind));
            let meant = closest(&spawn.kind, self.kinds());
            return meant.map(|meant| skipped.with_hint(format!("did you mean `{meant}`?"))).into_iter().collect();
        };
        // A Tiled object may carry properties for another program, so only a near miss is suspect.
        let is_meant = |entry: &&Entry| !spawn.is_imported || closest(&entry.key, kind.keys()).is_some();
        let checked = spawn.set.iter().filter(is_meant).map(|entry| self.check(&spawn.kind, entry));
        let mut problems: Vec<_> = checked.filter_map(Result::err).take(MAX_PROBLEMS).collect();
        let is_wall = |&cell: &Cell| {
            let (symbol, tile) = (map.level.symbol(cell), map.level.tile(cell).terrain);
            symbol != Level::FLOOR && !kind.resolve(&spawn.set, &[]).stats.terrain_of(symbol, tile).is_walkable()
        };
        if let Some(cell) = spawn.at.filter(is_wall) {
            let problem = warning(format!("the {} at [{}, {}] is in a wall", spawn.kind, cell.x, cell.y));
            problems.push(problem.with_hint("it starts at the nearest free place"));
        }
        problems
    }

    /// Warns of each default that differs from `older`'s but has no effect, since a later layer overrides it.
    pub fn hidden_defaults(&self, older: &Catalog) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (name, kind) in &self.kinds {
            let was = older.kinds.get(name).filter(|was| was.script == kind.script);
            let (Some(defaults), Some(before)) = (&kind.defaults, was.and_then(|was| was.defaults.as_ref())) else {
                continue;
            };
            let is_changed = |new: &&Entry| before.iter().any(|old| old.key == new.key && old.value != new.value);
            for default in defaults.iter().filter(is_changed) {
                let settings = kind.resolve(&[], &[]);
                let winner = settings.entry(&default.key);
                if let Some(winner) = winner.filter(|won| won.layer > Layer::Defaults && won.value != default.value) {
                    let place = crate::diagnostic::place(&winner.file, winner.line);
                    let (key, value) = (&winner.key, excerpt(&winner.value.to_string()));
                    let message = format!("the default of `{key}` changed, but {place} sets it to {value} for {name}");
                    let problem = Diagnostic::warning(&*default.file, default.line, message);
                    problems.push(problem.with_hint("change it there, or remove it there"));
                }
            }
        }
        problems
    }

    fn unknown_kind(&self, kind: &str, file: &str, line: Option<u32>) -> Diagnostic {
        Diagnostic::error(file, line, format!("there is no kind `{}`", excerpt(kind)))
            .with_hint(suggest(kind, self.kinds()))
    }
}

fn chosen_script<'a>(choice: &Entry, scripts: Vec<&'a str>) -> Result<&'a str, Diagnostic> {
    let Value::Text(typed) = &choice.value else {
        return Err(mismatch(choice, SCRIPT_KEY, &choice.value, "a script's name in quotes"));
    };
    let name = Sources::script_name(typed.trim());
    scripts.iter().copied().find(|&script| script == name).ok_or_else(|| {
        let extension = if typed.trim().ends_with(".luau") { "luau" } else { "lua" };
        let message = format!("there is no script scripts/{}.{extension}", excerpt(name));
        Diagnostic::error(&*choice.file, choice.line, message).with_hint(suggest(name, &scripts))
    })
}

fn missing_script<'a>(kind: &str, line: Option<u32>, scripts: impl Iterator<Item = &'a str>) -> Diagnostic {
    let hint = match closest(kind, scripts) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("write scripts/{kind}.lua, or add `script = \"NAME\"`"),
    };
    Diagnostic::error(ENEMIES_FILE, line, format!("the kind `{kind}` has no script")).with_hint(hint)
}

impl Override {
    /// What a diagnostic about one has in place of a file.
    pub const FLAG: &str = "--set";

    fn to_entry(&self) -> Entry {
        Entry {
            key: self.key.clone(),
            value: self.value.clone(),
            layer: Layer::Override,
            file: Self::FLAG.into(),
            line: None,
        }
    }
}
