//! Jump links (off-mesh links): finds the leaps from one foothold by simulating them with the real movement code.

use glam::Vec2;

use super::body::{MovementParams, STEP};
use super::collider::{Collider, SKIN};
use super::foothold::Foothold;
use super::jump_candidates::{Edge, MAX_RUN_LENGTH};
use super::leap::{ActiveLeap, Launch, Leap};
use super::ledges::{Ledge, ledges_near};
use crate::nav::{Cell, Grid};

/// Tiles of walking that a leap costs on top of its time, so that nobody hops where walking will do.
const LEAP_PENALTY: f32 = 1.0;

/// A leap that is known to land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub leap: Leap,
    pub to: Foothold,
    /// In tiles: how far the body could walk in the same time.
    pub cost: f32,
}

/// The links from one foothold, and what it took to find them.
pub(super) struct FoundLinks {
    pub links: Vec<Link>,
    /// Opposite corners of a box round every cell that was read.
    pub read: [Cell; 2],
    /// Ticks simulated and cells looked at.
    pub work: usize,
}

pub(super) fn find_links(grid: &Grid, params: MovementParams, from: Foothold) -> FoundLinks {
    let collider = params.collider(grid);
    let edges = [-1, 1].map(|side| Edge::of(collider, params, from, side));
    let mut builder = LinkBuilder {
        collider,
        params,
        from,
        edges,
        links: Vec::new(),
        fell_short: Vec::new(),
        seen: [from.pos; 2],
        work: 0,
    };

    // Whatever is lower is reached from the ends of a floor, or through it; from a ladder, by climbing down first.
    let drops = match from.hanging {
        true => collider.rung(from, 1).is_none(),
        false => !collider.sink(&mut from.pos.clone(), 2.0 * SKIN, true),
    };
    let depth = match from.hanging {
        true if !drops => 2,
        _ if drops || edges.iter().any(|edge| edge.drop_off.is_some()) => i32::MAX,
        _ => 0,
    };
    let plain = |launch, aim| Leap { start: from.pos.x, launch, detour: None, aim, grab: false };
    if drops {
        builder.attempt(plain(Launch::Drop, from.pos.x), f32::INFINITY);
    }
    for x in edges.iter().filter_map(|edge| edge.drop_off).filter(|_| !from.hanging) {
        builder.attempt(plain(Launch::StepOff, x), f32::INFINITY);
    }
    let ledges = ledges_near(grid, params, from, depth, |left, right| {
        builder.see(left.as_vec2());
        builder.see(right.as_vec2());
        builder.work += (right.x - left.x) as usize / 4;
    });
    for ledge in ledges {
        if !builder.needs_no_leap(ledge.left) && !builder.links.iter().any(|link| ledge.holds(link.to)) {
            builder.aim_for(ledge, drops);
        }
    }

    let margin = Vec2::splat(params.radius + 3.0) + Vec2::X * params.run_up().min(MAX_RUN_LENGTH);
    let read = [(builder.seen[0] - margin).as_ivec2(), (builder.seen[1] + margin).as_ivec2()];
    FoundLinks { links: builder.links, read, work: builder.work }
}

/// The leaps tried from one foothold.
pub(super) struct LinkBuilder<'a> {
    pub collider: Collider<'a>,
    pub params: MovementParams,
    pub from: Foothold,
    pub edges: [Edge; 2],
    links: Vec<Link>,
    /// Leaps that landed while still far from their aim, each with its least and greatest x.
    fell_short: Vec<(Leap, f32, f32)>,
    seen: [Vec2; 2],
    work: usize,
}

impl LinkBuilder<'_> {
    fn see(&mut self, pos: Vec2) {
        self.seen = [self.seen[0].min(pos), self.seen[1].max(pos)];
    }

    /// Whether the body gets there with no leap, along its floor or its ladder.
    fn needs_no_leap(&self, hold: Foothold) -> bool {
        let gap = hold.cell - self.from.cell;
        let rung = |&at: &Foothold| self.collider.rung(at, gap.y.signum());
        self.collider.in_line(self.from, hold.cell)
            || gap.x == 0 && std::iter::successors(Some(self.from), rung).nth(gap.y.unsigned_abs() as usize).is_some()
    }

    /// Tries a leap, and keeps it wherever it lands, unless that place already has a quicker one. Gives the landing
    /// place, and the least and greatest x on the way.
    fn attempt(&mut self, leap: Leap, lowest: f32) -> Option<(Foothold, [f32; 2])> {
        let body = self.from.body_at(leap.start);
        let (mut low, mut high, mut ticks) = (body.pos, body.pos, 0);
        let landing = ActiveLeap::new(leap, self.params, &body).simulate(self.collider.grid, body, lowest, |pos| {
            (low, high, ticks) = (low.min(pos), high.max(pos), ticks + 1);
        });
        self.see(low);
        self.see(high);
        self.work += ticks;
        let landing = landing?;
        let to = landing.at;
        if !self.collider.in_line(self.from, to.cell) {
            let risk = if matches!(leap.launch, Launch::LateJump { .. }) { 2.0 } else { 1.0 };
            let flown = landing.ticks as f32 * STEP * self.params.speed;
            let link = Link { leap, to, cost: flown.max((to.pos.x - self.from.pos.x).abs()) + LEAP_PENALTY * risk };
            match self.links.iter_mut().find(|known| known.to.cell == to.cell) {
                Some(known) if known.cost > link.cost => *known = link,
                Some(_) => {}
                None => self.links.push(link),
            }
        }
        Some((to, [low.x, high.x]))
    }

    /// Tries a leap at a ledge.
    pub fn lands(&mut self, ledge: Ledge, leap: Leap) -> bool {
        // A leap that came down before it had to slow for its aim would go just the same way to any aim further on.
        let braking = self.params.run_up() + 2.0 * self.params.speed * STEP;
        let heading = |leap: Leap, x: f32| ((leap.aim - x).abs() > braking).then_some(leap.aim > x);
        let repeats = |&(other, low, high): &(Leap, f32, f32)| {
            Leap { aim: leap.aim, ..other } == leap
                && [low, high].iter().all(|&x| heading(leap, x) == Some(other.aim > x))
        };
        if self.fell_short.iter().any(repeats) {
            return false;
        }
        // A ladder can be caught lower down than where it was aimed at.
        let lowest = ledge.left.pos.y + if ledge.left.hanging { 8.0 } else { 2.0 * SKIN };
        let Some((at, [low, high])) = self.attempt(leap, lowest) else { return false };
        if heading(leap, low).is_some() && heading(leap, low) == heading(leap, high) {
            self.fell_short.push((leap, low, high));
        }
        ledge.holds(at)
    }
}
