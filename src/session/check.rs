//! Loads every file of a project, and gathers what is wrong with any of them.

use super::{Options, Scene};
use crate::diagnostic::Diagnostic;
use crate::project::{Sources, parse_map};

pub(crate) fn check(sources: &Sources) -> Vec<Diagnostic> {
    let mut scene = Scene::start(sources.clone(), Options::default());
    let (mut problems, limits) = (scene.problems(), scene.config().limits);
    for name in sources.maps() {
        let parsed = parse_map(sources, &format!("maps/{name}.toml"), &limits);
        problems.extend(parsed.problems);
        problems.extend(parsed.value.iter().flat_map(|map| scene.scripts.catalog().check_map(map, &limits)));
    }
    for path in sources.tests() {
        match scene.read_tests(path) {
            Ok(scenarios) => problems
                .extend(scenarios.iter().filter_map(|scenario| super::testing::stage(sources, path, scenario).err())),
            Err(found) => problems.extend(found),
        }
    }
    problems.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
    problems.dedup();
    problems
}
