use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use clap::Args;

use super::failure::{CommandResult, Failure, cannot_write, passes_if};
use super::root_if_elsewhere;
use super::terminal::{Printer, pluralize};
use crate::diagnostic::Diagnostic;
use crate::project::{Folder, Map, Proposal, Source, Sources, create_file, parse_map};
use crate::report::play_command;
use crate::session::{Options, Scene};
use crate::sim::Level;

/// A file at most this many folders above `maps/` is linked by a relative path, so that both can move together.
const MAX_FOLDERS_UP: usize = 3;

#[derive(Args)]
pub(super) struct Import {
    /// A file of Tiled (.tmx, .tmj, .json), LDtk (.ldtk) or the Moving AI benchmarks (.map). It stays where it is
    file: PathBuf,
    /// The level of an LDtk project [default: its first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The new map's name [default: that of the level or the file]
    #[arg(long)]
    name: Option<String>,
}

impl Import {
    pub fn run(self, mut folder: Folder) -> CommandResult {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.name.or(self.level.clone()).unwrap_or(stem);
        if name.is_empty() || name.starts_with(['.', '#', '~']) || name.contains(['/', '\\', ':']) {
            return Err(Failure::Message(format!("`{name}` cannot name a map; give a plain one with --name")));
        }
        let root = folder.root().map_or_else(std::env::current_dir, |root| Ok(root.to_owned()))?;
        let (path, map_path) = (folder.include_map(&self.file.to_string_lossy()), format!("maps/{name}.toml"));
        let sources = folder.read();
        // Outside a project, the kinds are those of the examples. Only a kind that is a script can be copied alone.
        let (is_project, scene) = (folder.root().is_some(), Scene::start(sources.clone(), Options::default()));
        let mut kinds = scene.kinds();
        kinds.retain(|kind| is_project || scene.catalog().script_of(kind) == Some(kind));

        let link = link_to(&root, &path);
        let source = Source { path: &path, link: &link, level: self.level.as_deref() };
        let limits = scene.config().limits;
        let proposal = Proposal::new(&source, &sources, &kinds, &limits)?;
        let create =
            |path: &str, text: &str| create_file(&root.join(path), text).map_err(cannot_write(Path::new(path)));
        if !create(&map_path, &proposal.toml)? {
            return Err(Failure::Message(format!("{map_path} is there already; pick another name with --name")));
        }

        let parsed = parse_map(&Folder::open(Some(&root))?.read(), &map_path, &limits);
        let mut lines = vec![format!("Wrote {map_path}{}", parsed.value.as_ref().map_or(".".to_owned(), summary))];
        for (script, text) in parsed.value.iter().filter(|_| !is_project).flat_map(|map| scripts_for(map, &sources)) {
            if create(script, text)? {
                lines.push(format!("Wrote {script}, from the examples."));
            }
        }
        let mut problems = parsed.problems.clone();
        problems.extend(parsed.value.iter().flat_map(|map| scene.catalog().check_map(map, &limits)));
        lines.extend(proposal.notes.into_iter().chain(problems.iter().map(Diagnostic::for_terminal)));
        lines.push(format!("Play it with `{}`.", command_to_play(&name, &folder)));
        let mut printer = Printer::default();
        lines.iter().for_each(|line| printer.say(line));
        printer.finish()?;
        passes_if(!problems.iter().any(|problem| problem.is_error()))
    }
}

fn command_to_play(map: &str, folder: &Folder) -> String {
    let root = root_if_elsewhere(folder).map(|root| ("--root", root.display().to_string()));
    play_command(map, root.as_slice())
}

/// How a map in the project at `root` names the file that [`Sources`] calls `path`.
fn link_to(root: &Path, path: &str) -> String {
    if Path::new(path).is_relative() {
        return path.strip_prefix("maps/").map_or_else(|| format!("../{path}"), str::to_owned);
    }
    let relative = root.canonicalize().ok().zip(fs::canonicalize(path).ok()).and_then(|(root, file)| {
        let mut above = (1..=MAX_FOLDERS_UP).zip(root.ancestors()).filter(|(_, folder)| folder.parent().is_some());
        above.find_map(|(up, folder)| Some("../".repeat(up) + file.strip_prefix(folder).ok()?.to_str()?))
    });
    relative.map_or_else(|| path.to_owned(), |link| link.replace(path::MAIN_SEPARATOR, "/"))
}

fn summary(Map { level, spawns, .. }: &Map) -> String {
    let count = |symbol: char| level.symbols.iter().filter(|&&found| found == symbol).count();
    let mut parts = vec![format!("{} × {} cells", level.width, level.height), pluralize(count(Level::WALL), "wall")];
    let others = level.legend.keys().filter(|symbol| !Level::built_in_legend().contains_key(symbol));
    parts.extend(others.map(|&symbol| format!("{} `{symbol}`", count(symbol))));
    parts.push(format!("the start at [{}, {}]", level.player_start.x, level.player_start.y));
    let mut kinds = BTreeMap::<&str, usize>::new();
    for spawn in spawns {
        let count = kinds.entry(&spawn.kind).or_default();
        *count = count.saturating_add(spawn.count);
    }
    parts.extend(kinds.iter().map(|(kind, count)| format!("{count} `{kind}`")));
    let named = [(level.routes.len(), "route"), (level.areas.len(), "area")];
    parts.extend(named.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| pluralize(count, noun)));
    format!(": {}.", parts.join(", "))
}

/// The paths and texts of the scripts of a map's kinds, and of the modules that those require.
fn scripts_for<'a>(map: &Map, examples: &'a Sources) -> Vec<(&'a str, &'a str)> {
    let scripts = examples.paths().filter_map(|path| {
        let module = path.strip_prefix("scripts/")?.strip_suffix(".lua")?.replace('/', ".");
        Some((module, path, examples.text(path)?))
    });
    let (mut needed, mut rest): (Vec<_>, Vec<_>) =
        scripts.partition(|(name, ..)| map.spawns.iter().any(|it| it.kind == *name));
    let mut next = 0;
    while let Some(&(_, _, text)) = needed.get(next) {
        needed.extend(rest.extract_if(.., |(module, ..)| text.contains(&format!("require(\"{module}\")"))));
        next += 1;
    }
    needed.into_iter().map(|(_, path, text)| (path, text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_to_play_names_a_project_that_is_elsewhere() {
        let command = |root: &Path| command_to_play("cave", &Folder::open(Some(root)).unwrap());
        assert_eq!(command(Path::new(".")), "foesmith play cave");
        let elsewhere = tempfile::tempdir().unwrap();
        let words = shlex::split(&command(elsewhere.path())).unwrap();
        assert_eq!(words, ["foesmith", "play", "cave", "--root", elsewhere.path().to_str().unwrap()]);
    }
}
