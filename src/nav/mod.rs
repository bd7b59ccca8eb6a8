//! The grid, path search and sight. Nothing here knows about agents.

mod bits;
pub(crate) mod body;
mod borders;
mod cell;
mod clearance;
pub(crate) mod field;
mod grid;
pub(crate) mod move_class;
mod path;
mod regions;
pub(crate) mod safety;
mod search;
pub(crate) mod side;
mod sight;
pub(crate) mod smooth;
mod terrain;
#[cfg(test)]
pub(crate) mod testing;
mod wavefront;

pub(crate) use cell::cells_between;
pub use cell::{Cell, cell_of, center_of};
pub use grid::Grid;
pub(crate) use grid::MAX_SIDE;
pub use path::{NoPath, Path, PathOptions};
pub use search::Pathfinder;
pub(crate) use sight::body_blocker;
pub use sight::{Hit, line_of_sight, raycast, sight_blocker};
pub(crate) use terrain::GridId;
pub use terrain::Terrain;
