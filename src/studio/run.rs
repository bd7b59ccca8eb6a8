//! A scene and what was recorded on the way to it.

use super::details::Details;
use super::history::History;
use crate::session::Scene;

pub(super) struct Run {
    pub scene: Scene,
    pub history: History,
    pub details: Details,
}

impl Run {
    pub fn new(scene: Scene) -> Self {
        Self { history: History::new(&scene, history_cap(&scene)), details: Details::default(), scene }
    }
}

/// The bytes that all stored frames may take together.
pub(super) fn history_cap(scene: &Scene) -> usize {
    scene.config().limits.history_mb.saturating_mul(1 << 20)
}
