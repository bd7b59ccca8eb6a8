//! Side views: bodies that fall, and plans over walks, climbs, drops and jumps.
//!
//! [`Body::step`] is the only movement code. A [`Link`](links::Link) is a leap that was tried with it and landed, a
//! [`Search`] strings links, walks and climbs into a [`Plan`], and a [`PathFollower`] turns the plan back into
//! [`Controls`] for the same code, simulating each leap from where the body really is before it commits.

mod body;
mod collider;
mod flood_fill;
mod follower;
mod foothold;
mod jump_candidates;
mod leap;
mod ledges;
mod link_cache;
mod links;
mod plan;
mod search;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use body::{Body, Controls, Footing, MovementParams, STEP};
pub(crate) use collider::{Collider, has_floor};
pub(crate) use flood_fill::flood_fill;
pub(crate) use follower::PathFollower;
pub(crate) use foothold::Foothold;
pub(crate) use link_cache::LinkCache;
pub(crate) use plan::Plan;
pub(crate) use search::{Obstacle, Search, SearchGoal};
