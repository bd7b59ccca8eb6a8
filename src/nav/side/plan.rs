//! What a search finds.

use super::body::MovementParams;
use super::foothold::Foothold;
use super::leap::Leap;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub params: MovementParams,
    pub(super) start: Foothold,
    pub(super) moves: Vec<Move>,
    /// False if the goal is out of reach, and this only gets as near as can be.
    pub complete: bool,
    /// In tiles: how far the body could walk in the same time.
    pub cost: f32,
}

/// The way from one foothold to the next: a leap, or else one step of a walk or climb.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub leap: Option<Leap>,
    pub to: Foothold,
    /// Of the whole plan up to here.
    pub cost: f32,
}

impl Plan {
    /// Every foothold on the way, with both ends.
    pub fn footholds(&self) -> impl Iterator<Item = Foothold> {
        [self.start].into_iter().chain(self.moves.iter().map(|step| step.to))
    }

    /// The foothold after `moves` moves.
    pub(super) fn after(&self, moves: usize) -> Foothold {
        moves.checked_sub(1).map_or(self.start, |last| self.moves[last].to)
    }
}
