//! Who gives way to whom.
//!
//! Agents going the same way queue: the one behind never walks into the one ahead, so no pressure builds up and the
//! front of a queue is always free to go. Anyone else is stepped round, by the right when it is head on. An agent that
//! gets nowhere like that presses on, and in the end squeezes past.

use glam::Vec2;

use crate::nav::body::is_clear;
use crate::sim::wish::{Goal, Manner, Wish};
use crate::sim::{Agent, DT, World};

/// The gap that an agent keeps to one that it gives way to, in its own radii.
const CUSHION: f32 = 0.12;
/// The gap within which it counts as touching another, in its own radii.
const TOUCH: f32 = 0.3;
/// How much of its own heading an agent keeps while it steps round another.
const LEAN: f32 = 0.8;
/// How many others an agent gives way to at once. Six of its own size fit round it.
const MOST_LIMITS: usize = 8;

/// Whom an agent was up against in the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Company {
    pub is_touching: bool,
    /// It touches one that has settled nearer to their common goal.
    pub is_behind_settled: bool,
    /// It touches one that stands on its goal for reasons of its own.
    pub is_goal_taken: bool,
    /// It is part way through squeezing past another.
    pub is_amid_a_squeeze: bool,
}

/// Two neighbours, as the first one sees it.
pub(super) struct Meeting<'a> {
    me: &'a Agent,
    mine: &'a Wish,
    other: &'a Agent,
    theirs: &'a Wish,
}

impl<'a> Meeting<'a> {
    #[inline]
    pub fn of(agents: &'a [Agent], wishes: &'a [Wish], me: usize, other: usize) -> Self {
        Self { me: &agents[me], mine: &wishes[me], other: &agents[other], theirs: &wishes[other] }
    }

    /// The share of their overlap by which the first one moves. `None`: they do not push each other.
    #[inline]
    pub fn share_of_overlap(&self) -> Option<f32> {
        match (self.me.traits.speed > 0.0, self.other.traits.speed > 0.0) {
            (false, false) => return None,
            (true, false) => return Some(1.0),
            (false, true) => return Some(0.0),
            (true, true) => {}
        }
        let holds_its_ground =
            |wish: &Wish, id, chaser: &Wish| chaser.goal == Some(Goal::Agent(id)) && wish.velocity == Vec2::ZERO;
        if self.is_squeeze() || self.is_leap_past() {
            None
        } else if holds_its_ground(self.mine, self.me.id, self.theirs)
            != holds_its_ground(self.theirs, self.other.id, self.mine)
        {
            Some(if holds_its_ground(self.mine, self.me.id, self.theirs) { 0.0 } else { 1.0 })
        } else if self.is_queue() && !self.mine.has_settled {
            Some(if self.is_behind() { 0.8 } else { 0.2 })
        } else if self.mine.has_settled != self.theirs.has_settled {
            Some(if self.mine.has_settled { 0.9 } else { 0.1 })
        } else {
            Some(0.5)
        }
    }

    /// A leap that is jostled misses, so agents that find their own way let each other's leaps through.
    #[inline]
    fn is_leap_past(&self) -> bool {
        let lets_through = |wish: &Wish| wish.slips_through || matches!(wish.manner, Manner::Steered | Manner::Resting);
        (self.mine.slips_through || self.theirs.slips_through) && lets_through(self.mine) && lets_through(self.theirs)
    }

    #[inline]
    fn have_one_goal(&self) -> bool {
        self.mine.goal.is_some() && self.mine.goal == self.theirs.goal
    }

    #[inline]
    fn is_queue(&self) -> bool {
        let is_same_way = || {
            self.mine.manner == Manner::Steered
                && self.theirs.manner == Manner::Steered
                && self.mine.velocity.dot(self.theirs.velocity) > 0.0
        };
        self.mine.has_settled == self.theirs.has_settled && (self.have_one_goal() || is_same_way())
    }

    /// In a queue, whether the other comes first. Of any two, exactly one does.
    #[inline]
    fn is_behind(&self) -> bool {
        let lead = if self.have_one_goal() {
            self.mine.remaining - self.theirs.remaining
        } else {
            let onward = self.mine.velocity.normalize_or_zero() + self.theirs.velocity.normalize_or_zero();
            onward.dot(self.other.pos - self.me.pos)
        };
        lead > 0.0 || (lead == 0.0 || lead.is_nan()) && self.other.id < self.me.id
    }

    /// Only agents that find their own way squeeze past each other. One that is driven, like the player, or that asks
    /// for nothing, can hold a corridor.
    #[inline]
    fn is_squeeze(&self) -> bool {
        let navigates = |wish: &Wish| matches!(wish.manner, Manner::Steered | Manner::Resting);
        (self.me.headway.is_squeezing() || self.other.headway.is_squeezing())
            && navigates(self.mine)
            && navigates(self.theirs)
            && self.me.traits.speed > 0.0
            && self.other.traits.speed > 0.0
            && !self.have_one_goal()
            && !self.is_queue()
    }
}

/// What is left of the wish of the agent in `slot` once it has heeded its neighbours.
pub(super) fn give_way(
    world: &World,
    wishes: &[Wish],
    slot: usize,
    neighbours: impl Iterator<Item = usize>,
) -> (Vec2, Company) {
    let agents = world.agents.values();
    let (me, mine) = (&agents[slot], &wishes[slot]);
    let mut company = Company::default();
    if matches!(mine.manner, Manner::Still | Manner::Driven) {
        return (mine.velocity, company);
    }
    let radius = me.traits.radius;
    let (heading, speed) = mine.velocity.normalize_and_length();
    let mut limits = Limits::default();
    let mut obstacle = None::<(f32, usize)>;
    // On the left and on the right. Stepping round two that stand either side of its line would lead from one to the other.
    let mut is_hemmed_in = [false; 2];
    let mut is_standing_aside = false;

    for other in neighbours {
        let meeting = Meeting::of(agents, wishes, slot, other);
        let offset = meeting.other.pos - me.pos;
        let (towards, distance) = offset.normalize_and_length();
        let reach = radius + meeting.other.traits.radius;
        let gap = distance - reach;
        let touches = gap < TOUCH * radius;
        company.is_touching |= touches;

        let gives_way = if mine.goal == Some(Goal::Agent(meeting.other.id)) {
            false
        } else if meeting.have_one_goal() {
            company.is_behind_settled |= touches && meeting.theirs.has_settled && meeting.is_behind();
            meeting.is_behind() && (mine.has_settled || !meeting.theirs.has_settled)
        } else if meeting.is_squeeze() {
            company.is_amid_a_squeeze |= gap < 0.0 && heading.dot(towards) > -0.7;
            false
        } else if meeting.is_queue() {
            meeting.is_behind()
        } else if is_on_goal(me, mine, meeting.other) {
            let is_only_passing = matches!(meeting.theirs.manner, Manner::Steered | Manner::Resting)
                && meeting.theirs.remaining > CUSHION * radius;
            company.is_goal_taken |= touches && !is_only_passing;
            false
        } else if mine.has_settled && !meeting.theirs.has_settled && meeting.theirs.manner == Manner::Steered {
            // Shouldered off its place, it lets the other by before it goes back.
            is_standing_aside |= touches && meeting.theirs.velocity.dot(towards) < 0.0;
            true
        } else {
            let to_the_right = heading.perp_dot(offset);
            if heading.dot(offset) > 0.0 && to_the_right.abs() < reach {
                if obstacle.is_none_or(|(nearest, _)| gap < nearest) {
                    obstacle = Some((gap, other));
                }
                is_hemmed_in[usize::from(to_the_right > 0.0)] |=
                    meeting.theirs.manner != Manner::Steered || meeting.theirs.has_settled;
            }
            let yields = meeting.theirs.has_settled && !mine.has_settled;
            !(me.headway.is_pressing() || yields) || meeting.other.traits.speed == 0.0
        };
        if gives_way {
            let leaving = (meeting.other.pos - meeting.other.previous_pos).dot(towards).max(0.0);
            limits.add(towards, (gap - CUSHION * radius + leaving).max(0.0) / DT);
        }
    }

    let velocity = match obstacle.filter(|_| is_hemmed_in != [true; 2]) {
        _ if speed == 0.0 || is_standing_aside => Vec2::ZERO,
        _ if !me.traits.diagonal || world.is_grounded(me) => limits.shortened(mine.velocity),
        Some((_, other)) => {
            // Leaning onwards keeps a change of side from being a turn on its heel.
            let aside = sidestep(world, heading, &Meeting::of(agents, wishes, slot, other));
            limits.nearest_to((aside + heading * LEAN).normalize_or(heading) * speed)
        }
        None => limits.nearest_to(mine.velocity),
    };
    (velocity, company)
}

/// Whether `other` covers the point that the agent is about to arrive at.
#[inline]
fn is_on_goal(me: &Agent, mine: &Wish, other: &Agent) -> bool {
    let reach = me.traits.radius + other.traits.radius;
    matches!(mine.goal, Some(Goal::Cell(..)))
        && mine.remaining < 3.0 * reach
        && (me.pos + mine.towards_goal).distance_squared(other.pos) < reach * reach
}

/// The direction that just clears the other agent.
fn sidestep(world: &World, heading: Vec2, meeting: &Meeting) -> Vec2 {
    let Meeting { me, other, theirs, .. } = *meeting;
    let (towards, distance) = (other.pos - me.pos).normalize_and_length();
    let reach = me.traits.radius * (1.0 + CUSHION) + other.traits.radius;
    // With y down, a positive turn is to the right.
    let to_the_right = heading.perp_dot(towards) * distance;
    let side = if theirs.manner == Manner::Steered {
        // Both lean right, which sorts two streams into lanes.
        if to_the_right > 0.6 * reach { -1.0 } else { 1.0 }
    } else {
        let nearer = if to_the_right > 0.0 { -1.0 } else { 1.0 };
        let has_room =
            |side: f32| is_clear(world.grid(), me.pos, other.pos + heading.perp() * side * reach, me.traits.radius);
        if has_room(nearer) || !has_room(-nearer) { nearer } else { -nearer }
    };
    let sine = (reach / distance).min(1.0);
    towards * (1.0 - sine * sine).sqrt() + towards.perp() * (sine * side)
}

/// How fast an agent may close on each of some others. Standing still is always within them all.
#[derive(Default)]
struct Limits {
    /// A unit vector to the other, and the most speed along it.
    limits: [(Vec2, f32); MOST_LIMITS],
    count: usize,
}

impl Limits {
    #[inline]
    fn add(&mut self, towards: Vec2, speed: f32) {
        if let Some(limit) = self.limits.get_mut(self.count) {
            *limit = (towards, speed);
            self.count += 1;
        }
    }

    /// The allowed velocity nearest to `wish`. It is exact, since a near miss would tremble between two others.
    #[inline]
    fn nearest_to(&self, wish: Vec2) -> Vec2 {
        let mut velocity = wish;
        for (index, &(towards, most)) in self.limits[..self.count].iter().enumerate() {
            if velocity.dot(towards) <= most {
                continue;
            }
            // The answer is now on this limit's edge, within the stretch that the earlier limits leave of it.
            let (foot, along) = (towards * most, towards.perp());
            let mut slide = wish.dot(along);
            for &(earlier, its_most) in &self.limits[..index] {
                let (rate, spare) = (along.dot(earlier), its_most - foot.dot(earlier));
                if rate.abs() > 1e-4 && slide * rate > spare {
                    slide = spare / rate;
                }
            }
            velocity = foot + along * slide;
        }
        velocity
    }

    /// As much of `wish` as is allowed without turning.
    fn shortened(&self, wish: Vec2) -> Vec2 {
        let allowed =
            |&(towards, most): &(Vec2, f32)| if wish.dot(towards) > most { most / wish.dot(towards) } else { 1.0 };
        wish * self.limits[..self.count].iter().map(allowed).fold(1.0, f32::min)
    }
}
