//! What frames lack, kept for recent ticks: the inspector's view, paths and the watches' values. With these, scrubbing
//! over ticks that have just been played or rewound through needs no scene.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;

use super::inspector_view::InspectorView;
use super::watch::{Series, Watch};
use crate::session::Scene;
use crate::sim::{AgentId, TICKS_PER_SECOND};

/// Going back this many ticks should be quick.
pub(super) const RECENT_TICKS: u32 = 10 * TICKS_PER_SECOND;
const MAX_CACHED: usize = 2 * (RECENT_TICKS as usize + 1);
const MAX_PATHS: usize = 200;

pub(super) type Paths = Arc<Vec<(AgentId, Vec<Vec2>)>>;

/// What the window shows besides frames.
#[derive(Clone, Default)]
pub(super) struct Wanted {
    pub selected: Option<AgentId>,
    /// The paths of the agents between these two corners.
    pub paths: Option<(Vec2, Vec2)>,
    pub watches: Vec<Watch>,
}

#[derive(Default)]
pub(super) struct Details {
    /// `None` where the agent was not in the scene.
    inspections: Cache<AgentId, Option<Arc<InspectorView>>>,
    paths: Cache<(), Paths>,
    /// By the watch's id.
    series: BTreeMap<u32, Series>,
}

impl Details {
    /// The scene must have recorded the agent's reasons in its last tick.
    pub fn record_inspection(&mut self, scene: &mut Scene, id: AgentId) {
        self.inspections.insert(scene.tick(), id, InspectorView::new(scene, id).map(Arc::new));
    }

    fn record_paths(&mut self, scene: &Scene, (min, max): (Vec2, Vec2)) {
        let world = scene.world();
        // With all of them stored, the camera can move about in the past.
        let are_few = world.agents().len() <= MAX_PATHS;
        let within = world.agents().filter(|agent| are_few || agent.pos.cmpge(min).all() && agent.pos.cmple(max).all());
        let paths = within.take(MAX_PATHS).map(|agent| (agent.id, scene.navigator().route_of(world, agent.id)));
        self.paths.insert(scene.tick(), (), Arc::new(paths.filter(|(_, path)| !path.is_empty()).collect()));
    }

    pub fn record_watches(&mut self, scene: &mut Scene, watches: &[Watch]) {
        self.series.retain(|id, _| watches.iter().any(|watch| watch.id == *id));
        watches.iter().for_each(|watch| self.series.entry(watch.id).or_default().record(scene, watch));
    }

    /// Stores all that is wanted of the scene's tick.
    pub fn record(&mut self, scene: &mut Scene, wanted: &Wanted) {
        if let Some(id) = wanted.selected {
            self.record_inspection(scene, id);
        }
        if let Some(area) = wanted.paths {
            self.record_paths(scene, area);
        }
        self.record_watches(scene, &wanted.watches);
    }

    pub fn inspection(&self, tick: u32, id: AgentId) -> Option<&Option<Arc<InspectorView>>> {
        self.inspections.get(tick, id)
    }

    pub fn paths(&self, tick: u32) -> Option<&Paths> {
        self.paths.get(tick, ())
    }

    pub fn series(&self, watch: &Watch) -> Option<&Series> {
        self.series.get(&watch.id)
    }

    /// Forgets this tick and all later ones.
    pub fn truncate(&mut self, tick: u32) {
        self.inspections.0.retain(|(cached, ..)| *cached < tick);
        self.paths.0.retain(|(cached, ..)| *cached < tick);
        self.series.values_mut().for_each(|series| series.truncate(tick));
    }

    /// Replaces everything from the tick `from` on with `later`, which began there.
    pub fn splice(&mut self, from: u32, later: Self) {
        self.truncate(from);
        later.inspections.0.into_iter().for_each(|(tick, id, view)| self.inspections.insert(tick, id, view));
        later.series.into_iter().for_each(|(id, series)| self.series.entry(id).or_default().append(from, series));
    }
}

/// Values by tick and key. When it is full, the one that came first goes.
struct Cache<K, V>(VecDeque<(u32, K, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    fn get(&self, tick: u32, key: K) -> Option<&V> {
        self.0.iter().rfind(|entry| entry.0 == tick && entry.1 == key).map(|entry| &entry.2)
    }

    fn insert(&mut self, tick: u32, key: K, value: V) {
        self.0.retain(|entry| entry.0 != tick || entry.1 != key);
        if self.0.len() == MAX_CACHED {
            self.0.pop_front();
        }
        self.0.push_back((tick, key, value));
    }
}
