//! What navigation is in both views: the nav agent, its move goal and patrol state, and the path request queue.

mod agent;
mod goal;
mod patrol;
mod queue;

pub(super) use agent::{Changes, NavAgent};
pub(crate) use goal::Progress;
pub(super) use goal::{GoalStatus, MoveGoal, is_on_point};
pub(super) use patrol::{AT_TURN, Pacing, PatrolState};
pub(super) use queue::{KEPT_CAPACITY, PathQueue};

use glam::Vec2;

use crate::nav::NoPath;

/// The points of a path and its cost, and the nodes that the search took.
pub(crate) type PathResult = (Result<(Vec<Vec2>, f64), NoPath>, usize);
