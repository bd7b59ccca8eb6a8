//! Loads every file of a project, and gathers what is wrong with any of them.

use super::testing::Suite;
use super::{Options, Scene};
use crate::diagnostic::Diagnostic;
use crate::project::{Sources, parse_map};

pub(crate) fn check(sources: &Sources) -> Vec<Diagnostic> {
    let scene = Scene::start(sources.clone(), Options::default());
    let (mut problems, limits) = (scene.problems(), scene.config().limits);
    let knows_kinds = scene.setup.knows_its_kinds();
    for path in sources.playable_maps() {
        let parsed = parse_map(sources, path, &limits);
        problems.extend(parsed.problems);
        problems.extend(
            parsed.value.iter().filter(|_| knows_kinds).flat_map(|map| scene.scripts.catalog().check_map(map, &limits)),
        );
    }
    problems.extend(knows_kinds.then(|| Suite::find(sources, "").check()).into_iter().flatten());
    problems.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
    problems.dedup();
    problems
}
