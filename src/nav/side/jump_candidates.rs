//! Jump candidates: the leaps that might reach a ledge, the simplest first. They are tried until one lands on it.

use super::body::{COYOTE_TICKS, MovementParams, STEP};
use super::collider::{Collider, SKIN};
use super::foothold::Foothold;
use super::leap::{Detour, Launch, Leap};
use super::ledges::Ledge;
use super::links::LinkBuilder;
use crate::nav::Cell;

/// Tiles by which a small jump clears what it is aimed at.
const CLEARANCE: f32 = 0.7;
/// Tiles. From the middle of a floor, only ledges this near are tried.
const NEAR: f32 = 2.0;
/// The longest run-up, in tiles.
pub(super) const MAX_RUN_LENGTH: f32 = 16.0;

/// What is on one side of a foothold.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// -1 or 1.
    side: f32,
    /// The x at which the body is just clear of the floor, if the floor ends here.
    pub drop_off: Option<f32>,
    /// The floor goes on, so a far ledge on this side is better left to a nearer foothold.
    goes_on: bool,
    /// The x from which to take a run at this side.
    run_from: f32,
}

impl Edge {
    pub fn of(collider: Collider, params: MovementParams, from: Foothold, side: i32) -> Self {
        let end = collider.beside(from, side).is_none().then(|| collider.drop_off(from, side as f32));
        let run = if from.hanging { 0 } else { params.run_up().min(MAX_RUN_LENGTH).ceil() as usize };
        let mut run_from = from.pos.x;
        if run > 0 {
            let back = collider.along(from, -side).take(run).last().unwrap_or(from);
            // A short floor is used to its very end.
            let (end, drops) = collider.drop_off(back, -side as f32);
            let cramped = (back.pos.x - from.pos.x).abs() < params.run_up() && collider.beside(back, -side).is_none();
            run_from = if cramped { end + if drops { side as f32 * 0.05 } else { 0.0 } } else { back.pos.x };
        }
        Self { side: side as f32, goes_on: end.is_none(), drop_off: end.filter(|end| end.1).map(|end| end.0), run_from }
    }
}

impl LinkBuilder<'_> {
    /// `drops`: the body can go straight down from where it is.
    pub fn aim_for(&mut self, ledge: Ledge, drops: bool) {
        let x = self.from.pos.x.clamp(ledge.left.pos.x, ledge.right.pos.x);
        let nearest = self.collider.foothold(Cell::new(x as i32, ledge.left.cell.y)).unwrap_or(ledge.left);
        for edge in self.edges {
            // Going by this side, the body comes to the ledge's near end; or, going round it, to its far end.
            let (near, far) = if edge.side > 0.0 { (ledge.left, ledge.right) } else { (ledge.right, ledge.left) };
            let ahead = (nearest.pos.x - self.from.pos.x) * edge.side;
            let beyond = self.from.pos.x * edge.side + NEAR + self.params.radius;
            let worth = |to: Foothold| !edge.goes_on || to.pos.x * edge.side <= beyond;
            let found = if ahead > 0.0 {
                worth(near)
                    && (self.go_straight(ledge, near, edge, drops) || self.go_round(ledge, near, -edge.side, edge))
            } else if ahead == 0.0 && edge.side < 0.0 && self.go_straight(ledge, nearest, edge, drops) {
                true
            } else if nearest.pos.y > self.from.pos.y {
                self.go_round(ledge, nearest, edge.side, edge)
            } else {
                worth(far) && self.go_round(ledge, far, edge.side, edge)
            };
            if found {
                return;
            }
        }
    }

    /// The ways to leave by one side: a start, a launch, and the x of take-off.
    fn jumps(&self, edge: Edge) -> impl Iterator<Item = (f32, Launch, f32)> + use<> {
        let (here, full) = (self.from.pos.x, f32::NEG_INFINITY);
        let toe = edge.drop_off.filter(|_| !self.from.hanging).map(|x| x - edge.side * 4.0 * SKIN);
        let coyote_reach = edge.side * self.params.speed * STEP * f32::from(COYOTE_TICKS);
        let can_jump = self.params.jump_height > 0.0;
        [
            Some((here, Launch::Jump { x: here, apex: full }, here)),
            (edge.run_from != here).then_some((edge.run_from, Launch::Jump { x: here, apex: full }, here)),
            toe.map(|x| (edge.run_from, Launch::Jump { x, apex: full }, x)),
            edge.drop_off.map(|x| (edge.run_from, Launch::LateJump { side: edge.side }, x + coyote_reach)),
        ]
        .into_iter()
        .flatten()
        .filter(move |_| can_jump)
    }

    /// Tries the leaps that steer for the ledge from the start.
    fn go_straight(&mut self, ledge: Ledge, to: Foothold, edge: Edge, drops: bool) -> bool {
        let Self { params, from, .. } = *self;
        let rise = from.pos.y - to.pos.y;
        let overlap = params.radius + 0.5;
        // After a run-up it does not brake in the air, if there is floor enough to brake on.
        let skid = self.collider.along(to, edge.side as i32).take(params.run_up().min(MAX_RUN_LENGTH) as usize).last();
        let aim = |start| skid.filter(|_| start == edge.run_from).unwrap_or(to).pos.x;
        let leap = |start, launch| Leap { start, launch, detour: None, aim: aim(start), grab: to.hanging };
        if rise <= 0.0 {
            let glide = MovementParams { jump_height: 0.0, ..params }.range(rise - 1.0) + overlap;
            let in_range = |x: f32| (to.pos.x - x).abs() <= glide || to.hanging;
            if drops && rise < 0.0 && in_range(from.pos.x) && self.lands(ledge, leap(from.pos.x, Launch::Drop))
                || edge.drop_off.is_some_and(in_range) && self.lands(ledge, leap(edge.run_from, Launch::StepOff))
            {
                return true;
            }
        }
        if rise < 0.0 && edge.drop_off.is_none() && !from.hanging {
            return false;
        }
        // A slow body must start from right beside a ledge, having no time to get there on the way up.
        let beside = self.collider.shifted(from, to.pos.x - edge.side * overlap).pos.x;
        let slow = rise > 0.0 && (beside - from.pos.x) * edge.side > params.range(params.jump_height) / 3.0;
        let close = slow.then_some((beside, Launch::Jump { x: beside, apex: f32::NEG_INFINITY }, beside));
        self.jumps(edge).chain(close).any(|(start, launch, take_off)| {
            let gap = (to.pos.x - take_off) * edge.side;
            if gap - overlap > params.range(rise) && !to.hanging {
                return false;
            }
            // No higher than it must be: that looks natural, and fits under more.
            let heights = [CLEARANCE, CLEARANCE + 1.0].map(|clearance| rise.max(0.0) + clearance);
            let enough = |&height: &f32| gap - 0.5 <= MovementParams { jump_height: height, ..params }.range(rise);
            let low = heights.into_iter().filter(|&height| height < params.jump_height).find(enough);
            let hop = match (launch, low) {
                (Launch::Jump { x, .. }, Some(height)) => Some(Launch::Jump { x, apex: from.pos.y - height }),
                _ => None,
            };
            hop.into_iter().chain([launch]).any(|launch| self.lands(ledge, leap(start, launch)))
        })
    }

    /// Tries the leaps that keep clear of something first: the `side` end of the ledge, a ceiling, or the floor.
    fn go_round(&mut self, ledge: Ledge, to: Foothold, side: f32, edge: Edge) -> bool {
        let Self { collider, params, from, .. } = *self;
        let rise = from.pos.y - to.pos.y;
        let leap = |start, launch, x, until, rising| Leap {
            start,
            launch,
            detour: Some(Detour { x, until, rising }),
            aim: to.pos.x,
            grab: to.hanging,
        };
        let reach = params.range(rise) + params.radius + 0.5;
        if rise > 0.0 {
            let (beside, drops) = collider.drop_off(to, side);
            if side == edge.side && (!drops || to.hanging) {
                return false;
            }
            let beside = if drops && !to.hanging { beside } else { from.pos.x };
            return self.jumps(edge).any(|(start, launch, take_off)| {
                let waits = side != edge.side && take_off != beside;
                (to.pos.x - take_off).abs() <= reach
                    && (self.lands(ledge, leap(start, launch, beside, to.pos.y, true))
                        || waits && self.lands(ledge, leap(start, launch, take_off, to.pos.y, true)))
            });
        }
        let Some(drop_off) = edge.drop_off.filter(|drop_off| rise < 0.0 && (to.pos.x - drop_off).abs() <= reach) else {
            return false;
        };
        // Fall past the edge, and turn in once the head is below the floor; or else as late as can be.
        let early = from.pos.y + 4.0 * SKIN;
        let late = to.pos.y - 1.0;
        self.lands(ledge, leap(from.pos.x, Launch::StepOff, drop_off, early, false))
            || late > early && self.lands(ledge, leap(from.pos.x, Launch::StepOff, drop_off, late, false))
    }
}
