/// What one cell does to bodies and to sight. Start from [`Terrain::FLOOR`] or [`Terrain::WALL`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// Bodies and shots cannot enter it.
    pub solid: bool,
    /// It cannot be seen through.
    pub opaque: bool,
    /// How many times longer it takes to cross than plain floor. Above 0.
    pub cost: f32,
    /// In a side view, bodies stand on its top edge, and can jump and drop through it.
    pub platform: bool,
    /// In a side view, bodies can climb it.
    pub ladder: bool,
}

impl Terrain {
    /// Open ground.
    pub const FLOOR: Self = Self { solid: false, opaque: false, cost: 1.0, platform: false, ladder: false };
    /// Solid and opaque, as is everything outside the grid.
    pub const WALL: Self = Self { solid: true, opaque: true, ..Self::FLOOR };
}
