//! Side views: bodies that fall, and plans over walks, climbs, drops and jumps.
//!
//! [`Body::step`] is the only movement code. A [`Link`](links::Link) is a leap that was tried with it and landed, a
//! [`Search`] strings links, walks and climbs into a [`Plan`], and a [`Follower`] turns the plan back into
//! [`Controls`] for the same code, rehearsing each leap from where the body really is before it commits.

mod atlas;
mod body;
mod follower;
mod foothold;
mod leap;
mod ledges;
mod links;
mod plan;
mod repertoire;
mod search;
mod space;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use atlas::Atlas;
pub(crate) use body::{Body, Controls, Footing, Physique, STEP};
pub(crate) use follower::Follower;
pub(crate) use foothold::Foothold;
pub(crate) use plan::Plan;
pub(crate) use search::{Aim, Search};
pub(crate) use space::{Space, has_floor};
