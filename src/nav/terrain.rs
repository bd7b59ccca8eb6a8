//! Terrain: walls, pits, movement costs, platforms and ladders.

/// What one cell does to bodies and to sight. Start from [`Terrain::FLOOR`] or [`Terrain::WALL`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// Bodies and shots cannot enter it.
    pub solid: bool,
    /// It cannot be seen through.
    pub opaque: bool,
    /// Bodies cannot enter it, but shots and sight pass.
    pub pit: bool,
    /// What a path pays to cross it, where plain floor is 1. Above 0.
    pub cost: f32,
    /// The share of its speed that a body keeps in it. Above 0. Without one, it is the inverse of `cost`.
    pub speed: Option<f32>,
    /// In a side view, bodies stand on its top edge, and can jump and drop through it.
    pub platform: bool,
    /// In a side view, bodies can climb it.
    pub ladder: bool,
}

impl Terrain {
    /// Open ground.
    pub const FLOOR: Self =
        Self { solid: false, opaque: false, pit: false, cost: 1.0, speed: None, platform: false, ladder: false };
    /// Solid and opaque, as is everything outside the grid.
    pub const WALL: Self = Self { solid: true, opaque: true, ..Self::FLOOR };

    /// Whether bodies can enter it.
    #[inline]
    pub fn is_walkable(self) -> bool {
        !(self.solid || self.pit)
    }

    /// How many times longer it takes to cross than plain floor.
    #[inline]
    pub(crate) fn slowness(self) -> f32 {
        self.speed.map_or(self.cost, f32::recip)
    }

    /// All but its numbers, in one byte.
    #[inline]
    pub(super) fn flags(self) -> u8 {
        let flags = [self.ladder, self.platform, self.pit, self.opaque, self.solid];
        flags.into_iter().fold(0, |bits, flag| bits << 1 | u8::from(flag))
    }

    #[inline(always)]
    pub(super) fn from_flags(flags: u8, cost: f32, speed: Option<f32>) -> Self {
        let (solid, opaque, pit) = (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0);
        Self { solid, opaque, pit, cost, speed, platform: flags & 8 != 0, ladder: flags & 16 != 0 }
    }
}

/// Which of a level's grids a body moves on. Bodies that meet the same terrain have the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GridId(pub u8);

impl GridId {
    /// The terrain as the map gives it.
    pub const MAP: Self = Self(0);
}
