//! What a search is asked, and what it answers.

use std::fmt;

use super::Cell;

/// How to search. Start from the default and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathOptions {
    /// Whether steps go eight ways (the default) or four. A diagonal step never cuts a corner.
    pub diagonal: bool,
    /// The body's radius, in tiles; 0 by default. Up to 0.5 it fits any open cell, up to 1 it needs a gap two cells
    /// wide, and so on up to 64. A body that needs an even number of cells stands on the bottom right corner of each
    /// cell of its path, and any other on the centre.
    pub radius: f32,
    /// Give up rather than expand more than this many nodes. No limit by default.
    pub max_nodes: Option<usize>,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self { diagonal: true, radius: 0.0, max_nodes: None }
    }
}

/// A cheapest way between two cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Every cell on the way, with both ends.
    pub cells: Vec<Cell>,
    /// The sum over its steps of their length (1 or √2) times the mean cost of their two cells.
    pub cost: f64,
}

/// Why a search gave no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPath {
    /// The start is in a wall, off the grid, or too tight for the body.
    StartBlocked,
    /// The goal is in a wall, off the grid, or too tight for the body.
    GoalBlocked,
    /// No way joins the two. This is known without searching.
    Unreachable,
    /// There is a way, but finding it takes more than [`PathOptions::max_nodes`].
    NodeLimit,
}

impl fmt::Display for NoPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::StartBlocked => "start is blocked",
            Self::GoalBlocked => "goal is blocked",
            Self::Unreachable => "unreachable",
            Self::NodeLimit => "node limit reached",
        })
    }
}

impl std::error::Error for NoPath {}
