//! Loads every file of a project, and gathers what is wrong with any of them.

use std::path::Path;

use super::TestSuite;
use crate::diagnostic::Diagnostic;
use crate::project::{Sources, parse_map};
use crate::session::{Options, Scene};

/// `root` is the project's folder, where the takes of its tests are.
pub(crate) fn check(sources: &Sources, root: Option<&Path>) -> Vec<Diagnostic> {
    let scene = Scene::start(sources.clone(), Options::default());
    let (mut problems, limits) = (scene.problems(), scene.config().limits);
    let knows_kinds = scene.knows_its_kinds();
    for path in sources.playable_maps() {
        let parsed = parse_map(sources, path, &limits);
        problems.extend(parsed.problems);
        problems.extend(
            parsed.value.iter().filter(|_| knows_kinds).flat_map(|map| scene.catalog().check_map(map, &limits)),
        );
    }
    problems.extend(knows_kinds.then(|| TestSuite::find(sources, "").with_takes(root).check()).into_iter().flatten());
    problems.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
    problems.dedup();
    problems
}
