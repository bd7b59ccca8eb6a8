//! One agent's navigation under gravity: what to ask the planner and when, and following the answer.

use std::sync::Arc;

use glam::Vec2;

use super::errand::Errand;
use super::patrol::Beat;
use super::planner::Question;
use crate::nav::side::{Aim, Controls, Follower, Footing, Physique, Plan};
use crate::sim::wish::{Manner, Wish};
use crate::sim::{Agent, Intent, MAX_SPEED, ON_POINT, Progress, Target, World};

/// Ticks for which a plan is kept although a tile, the threat or an unreachable target has moved on.
const REVIEW_TICKS: u32 = 12;
/// Ticks after which a speed that has stopped changing is planned for exactly.
const STEADY_TICKS: u32 = 30;
/// Tiles that a threat may move before a way away from it is out of date.
const THREAT_DRIFT: f32 = 0.5;

#[derive(Default)]
pub(super) struct Pilot {
    /// What it wants to know in this tick.
    pub question: Option<Question>,
    pub is_queued: bool,
    pub beat: Beat,
    pub errand: Option<Errand>,
    /// The latest question that was answered, and the tick of the answer.
    answered: Option<(Question, u32)>,
    /// That answer, until the agent is free to take it up.
    fresh: Option<Arc<Plan>>,
    /// The latest answer for this errand says that there is no way.
    no_way: bool,
    follower: Option<Follower>,
    /// The speed asked for, and the tick in which it last changed.
    speed: Option<(f32, Option<u32>)>,
    /// It has got as far as its plan goes, or as the crowd allows.
    pub is_resting: bool,
    /// It has rested at this goal, and so gives way to those who have not, even if it has been jostled since.
    has_settled: bool,
    teleports: u8,
}

impl Pilot {
    /// One that has forgotten all but its place on its route.
    pub fn resuming(paused: &Self) -> Self {
        Self { beat: paused.beat, teleports: paused.teleports, ..Self::default() }
    }

    /// Takes in this tick's intent. True if the agent should now join the planner's queue.
    pub fn brief(&mut self, world: &World, agent: &Agent, intent: Intent) -> bool {
        if std::mem::replace(&mut self.teleports, agent.teleports) != agent.teleports {
            self.beat = Beat::None;
            self.drop_plan();
        } else if agent.is_pushed() {
            self.drop_plan();
        }
        let (errand, threat, speed) = match intent {
            Intent::MoveTo { target, speed } => (Errand::of(world, agent, target), None, speed),
            Intent::FleeFrom { target, speed } => (None, world.position(target), speed),
            Intent::Patrol { speed } => (self.waypoint(world, agent), None, speed),
            Intent::Velocity(_) => (None, None, 0.0),
        };
        if !matches!(intent, Intent::Patrol { .. }) {
            self.beat = Beat::None;
        }
        if errand.is_some() != self.errand.is_some() || errand.zip(self.errand).is_some_and(|(a, b)| !a.is_like(&b)) {
            // What it was told about another target says nothing about this one.
            (self.answered, self.no_way) = (None, false);
        }
        self.has_settled &= errand.map(|errand| errand.cell) == self.errand.map(|errand| errand.cell);
        self.errand = errand;

        let speed = self.planning_speed(speed.min(MAX_SPEED), world.tick());
        let physique = agent.physique(world.level().gravity, speed);
        let aim = errand.map(|errand| Aim::Reach(errand.cell)).or(threat.map(Aim::Escape)).filter(|_| speed > 0.0);
        self.question = aim.map(|aim| Question { physique, aim, revision: world.grid().revision() });
        let can_start = agent.body.footing != Footing::Air && !agent.is_pushed() && !self.is_queued;
        let asks = can_start && self.question.is_some_and(|question| self.is_out_of_date(question, world.tick()));
        self.is_queued |= asks;
        asks
    }

    /// Every speed has links of its own. One that keeps changing is rounded down to a power of two, or one and a half
    /// times that, so that it needs only a few sets.
    fn planning_speed(&mut self, speed: f32, tick: u32) -> f32 {
        let changed = self.speed.and_then(|(last, changed)| if last == speed { changed } else { Some(tick) });
        self.speed = Some((speed, changed));
        let is_steady = changed.is_none_or(|changed| tick - changed >= STEADY_TICKS);
        if is_steady { speed } else { f32::from_bits(speed.to_bits() & !0 << 22) }
    }

    fn is_out_of_date(&self, now: Question, tick: u32) -> bool {
        let Some((then, answered_at)) = self.answered else { return true };
        let is_due = tick - answered_at >= REVIEW_TICKS;
        let has_moved = match (then.aim, now.aim) {
            (Aim::Escape(then), Aim::Escape(now)) => is_due && (then.distance(now) > THREAT_DRIFT || !self.is_resting),
            (then, now) => then != now && (is_due || !self.no_way),
        };
        let speed = self.speed.map_or(0.0, |(speed, _)| speed);
        has_moved
            || then.physique.speed > speed
            || then.physique != Physique { speed: then.physique.speed, ..now.physique }
            || is_due && (then.revision != now.revision || then.physique.speed < now.physique.speed)
    }

    pub fn receive(&mut self, question: Question, plan: Arc<Plan>, tick: u32) {
        self.is_queued = false;
        // A long search can outlast the errand that it was for.
        let is_stale = self.answered.is_none() && self.question.is_none_or(|now| now.aim != question.aim);
        if !is_stale {
            (self.answered, self.no_way) = (Some((question, tick)), !plan.complete);
        }
        self.fresh = Some(plan);
    }

    pub fn drop_plan(&mut self) {
        (self.follower, self.fresh, self.answered) = (None, None, None);
        (self.is_resting, self.has_settled) = (false, false);
    }

    /// What it has found out about this errand, if it has been on it.
    pub fn progress(&self, agent: &Agent, errand: &Errand) -> Progress {
        let is_crowded_out = self.is_resting && agent.company.is_touching;
        match self.errand.filter(|known| known.is_like(errand)) {
            Some(_) if self.no_way || self.question.is_none() => Progress::Unreachable,
            Some(_) if is_crowded_out && matches!(errand.target, Target::Point(_)) => Progress::Arrived,
            _ => Progress::Moving,
        }
    }

    pub fn route(&self, world: &World, agent: &Agent) -> Vec<Vec2> {
        let follower = self.follower.as_ref().filter(|_| !self.is_resting);
        follower.map_or(Vec::new(), |follower| follower.route(world.grid(), &agent.body))
    }

    pub fn wish(&mut self, world: &World, agent: &Agent) -> Wish {
        let (grid, body) = (&**world.grid(), &agent.body);
        let speed = self.speed.map_or(0.0, |(speed, _)| speed);
        // A leap is finished whatever has changed, since breaking it off could end anywhere.
        let is_leaping = self.follower.as_ref().is_some_and(|follower| follower.is_leaping(body));
        if !is_leaping {
            if self.question.is_none() {
                self.drop_plan();
                return self.beat.pace(world, agent, speed);
            }
            if let Some(plan) = self.fresh.take() {
                self.follower = Some(Follower::new(plan));
            }
        }
        let goal = self.errand.map(|errand| errand.goal());
        let Some(follower) = &mut self.follower else { return Wish { goal, ..Wish::WAITING } };

        let end = follower.end();
        let final_x = self.errand.map_or(end.pos.x, |errand| errand.stopping_place(agent, end));
        let Some(mut controls) = follower.controls(grid, body, speed, final_x) else {
            self.drop_plan();
            return Wish { goal, ..Wish::WAITING };
        };
        let is_leaping = controls.jump || follower.is_leaping(body);
        let towards_goal = Vec2::new(final_x, end.pos.y) - agent.pos;
        let company = agent.company;
        let is_held_up = company.is_touching && agent.headway.is_pressing();
        let is_crowded_out = company.is_behind_settled
            || company.is_goal_taken && (self.has_settled || is_held_up)
            || (self.has_settled && company.is_touching || is_held_up) && towards_goal.length() < agent.traits.radius;
        // While it waits for a new plan it keeps to the old one, whose end is not where it is going.
        let is_there = self.answered.is_some()
            && follower.is_on_last_stretch()
            && (towards_goal.length() < ON_POINT || is_crowded_out);
        // A take-off or a ladder can need an exact spot, which a jostling crowd would deny to all of its members.
        let slips_through = is_leaping || agent.headway.is_pressing() && !follower.is_on_last_stretch();
        self.is_resting = !is_leaping && (is_there || self.errand.is_some_and(|errand| errand.is_done_by(agent)));
        if self.is_resting {
            self.has_settled = goal.is_some();
            controls = Controls::default();
        }
        Wish {
            circles: false,
            velocity: controls.velocity,
            manner: match (slips_through, self.is_resting) {
                (true, _) => Manner::Driven,
                (_, true) => Manner::Resting,
                _ => Manner::Steered,
            },
            goal,
            remaining: follower.remaining(body, final_x),
            towards_goal,
            has_settled: self.has_settled,
            jump: controls.jump,
            stop_jump: controls.stop_jump,
            slips_through: slips_through && !self.is_resting,
        }
    }

    /// How far it is going to walk on, along this floor.
    pub fn walk_ahead(&self, agent: &Agent) -> f32 {
        self.follower.as_ref().map_or(0.0, |follower| (follower.end_of_stretch().pos.x - agent.pos.x).abs())
    }
}
