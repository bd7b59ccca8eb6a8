//! Where on the ground an agent must stand to have got to a target.

use glam::Vec2;

use crate::nav::side::{Foothold, Footing};
use crate::nav::{Cell, cell_of, center_of};
use crate::sim::wish::Goal;
use crate::sim::{Agent, ON_POINT, TOUCHING, Target, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub target: Target,
    /// Where the target itself is.
    pos: Vec2,
    /// The distance at which the agent touches the target; 0 for a point.
    touch: f32,
    /// None if the target is in a wall, or somewhere too narrow.
    pub place: Option<Foothold>,
    /// The place's cell, or else the target's own.
    pub cell: Cell,
    /// The target stays up there, so waiting below it will not help.
    hovers: bool,
}

impl Errand {
    /// `None` when the target is gone.
    pub fn of(world: &World, agent: &Agent, target: Target) -> Option<Self> {
        let grid = &**world.grid();
        let (pos, other) = world.locate(target)?;
        // Someone on the very edge of a ledge is on that ledge, though their middle is over the drop.
        let standing = other.filter(|it| it.body.pos == it.pos).and_then(|it| it.space(grid).locate(&it.body));
        let point = standing.map_or(pos, |hold| {
            let middle = center_of(hold.cell);
            Vec2::new(pos.x.clamp(middle.x - 0.49, middle.x + 0.49), middle.y)
        });
        let place = agent.space(grid).foothold_below(point);
        Some(Self {
            target,
            pos,
            touch: other.map_or(0.0, |other| other.traits.radius + agent.traits.radius),
            place,
            cell: place.map_or(grid.clamp(cell_of(point)), |place| place.cell),
            hovers: other.is_some_and(|other| other.traits.flying),
        })
    }

    pub fn goal(&self) -> Goal {
        match self.target {
            Target::Agent(id) => Goal::Agent(id),
            Target::Point(_) => Goal::cell(self.cell),
        }
    }

    /// Whether the two are for the same agent, or for points so near that one answer will do for a tick or two.
    pub fn is_like(&self, other: &Self) -> bool {
        self.target == other.target || self.touch + other.touch == 0.0 && self.pos.distance(other.pos) < 0.5
    }

    pub fn is_done_by(&self, agent: &Agent) -> bool {
        match self.target {
            Target::Agent(_) => agent.pos.distance(self.pos) <= self.touch + TOUCHING,
            Target::Point(_) => self.is_at_place(agent),
        }
    }

    /// Whether the agent stands right below a target that it cannot touch.
    pub fn is_hopeless_for(&self, agent: &Agent) -> bool {
        self.place.is_none() || self.hovers && self.is_at_place(agent)
    }

    fn is_at_place(&self, agent: &Agent) -> bool {
        agent.body.footing != Footing::Air && self.place.is_some_and(|place| place.pos.distance(agent.pos) <= ON_POINT)
    }

    /// The x at which to stop, on the way to `end`: short of it if the agent touches the target before then.
    pub fn stopping_place(&self, agent: &Agent, end: Foothold) -> f32 {
        let Some(place) = self.place.filter(|place| place.cell == end.cell) else { return end.pos.x };
        let reach = (self.touch + TOUCHING / 2.0).powi(2) - (self.pos.y - place.pos.y).powi(2);
        if self.touch == 0.0 || reach <= 0.0 || place.hanging {
            return place.pos.x;
        }
        let short = self.pos.x - reach.sqrt().copysign(self.pos.x - agent.pos.x);
        short.clamp(agent.pos.x.min(place.pos.x), agent.pos.x.max(place.pos.x))
    }
}
