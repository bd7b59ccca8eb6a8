//! The grid, path search and sight. Nothing here knows about agents.

mod terrain;

pub use terrain::Terrain;

/// A cell of the grid: x runs right and y down from (0, 0) at the top left.
pub type Cell = glam::IVec2;
