//! Path following under gravity: when an agent needs a new plan, and steering along the one that it has.

use std::sync::Arc;

use glam::Vec2;

use super::destination::Destination;
use super::obstacles::Obstacles;
use super::patrol::{pace, waypoint};
use super::query::PathQuery;
use crate::nav::side::{Controls, Footing, MovementParams, PathFollower, Plan, SearchGoal};
use crate::sim::navigator::common::{MoveGoal, PatrolState};
use crate::sim::world::{Agent, Intent, MAX_SPEED, MoveMode, ON_POINT, PreferredVelocity, Target, World};

/// Ticks for which a plan is kept although a tile, the threat or an unreachable target has moved on.
const CHECK_TICKS: u32 = 12;
/// Ticks after which a speed that has stopped changing is planned for exactly.
const STEADY_TICKS: u32 = 30;
/// Tiles that a threat may move before a way away from it is out of date.
const THREAT_DRIFT: f32 = 0.5;

#[derive(Default)]
pub(super) struct PathState {
    /// The path that it needs in this tick.
    pub query: Option<PathQuery>,
    destination: Option<Destination>,
    /// The latest query that was answered, and the tick of the answer.
    answered: Option<(PathQuery, u32)>,
    /// The latest plan, until the agent has landed and can follow it.
    next_plan: Option<Arc<Plan>>,
    /// The latest search for this destination found no path.
    is_unreachable: bool,
    follower: Option<PathFollower>,
    pub obstacles: Obstacles,
    /// The speed asked for, and the tick in which it last changed.
    speed: Option<(f32, Option<u32>)>,
    /// It has got as far as its plan goes, or as the crowd allows.
    is_resting: bool,
    /// It has rested at this goal, and so gives way to those who have not, even if it has been jostled since.
    has_settled: bool,
}

impl PathState {
    /// Takes in this tick's intent. True if the agent needs a search, and is somewhere that one can start from.
    pub fn update(&mut self, world: &World, agent: &Agent, intent: Intent, patrol: &mut PatrolState) -> bool {
        let (destination, threat, speed) = match intent {
            Intent::MoveTo { target, speed } => (Destination::of(world, agent, target), None, speed),
            Intent::FleeFrom { target, speed } => (None, world.position(target), speed),
            Intent::Patrol { speed } => {
                let point = waypoint(world, agent, patrol, self.is_resting);
                self.is_resting &= point.is_none();
                (point.and_then(|point| Destination::of(world, agent, Target::Point(point))), None, speed)
            }
            Intent::Velocity(_) => (None, None, 0.0),
        };
        if destination.is_some() != self.destination.is_some()
            || destination.zip(self.destination).is_some_and(|(a, b)| !a.goal.is_like(&b.goal))
        {
            // What it was told about another target says nothing about this one.
            (self.answered, self.is_unreachable) = (None, false);
            self.obstacles.renew();
        }
        self.has_settled &=
            destination.map(|destination| destination.cell) == self.destination.map(|destination| destination.cell);
        self.destination = destination;

        let speed = self.planning_speed(speed.min(MAX_SPEED), world.tick());
        let params = agent.params(world.level().gravity, speed);
        let goal = destination
            .map(|destination| SearchGoal::Reach(destination.cell))
            .or(threat.map(SearchGoal::Escape))
            .filter(|_| speed > 0.0);
        self.query = goal.map(|goal| PathQuery { params, goal, revision: world.grid_of(agent).revision() });
        let can_start = agent.body.footing != Footing::Air && !agent.is_pushed();
        can_start && self.query.is_some_and(|query| self.is_out_of_date(query, world.tick()))
    }

    /// Every speed has links of its own. A speed that keeps changing is rounded down to a power of two, or one and
    /// a half times that, so that it needs only a few sets.
    fn planning_speed(&mut self, speed: f32, tick: u32) -> f32 {
        let changed = self.speed.and_then(|(last, changed)| if last == speed { changed } else { Some(tick) });
        self.speed = Some((speed, changed));
        let is_steady = changed.is_none_or(|changed| tick - changed >= STEADY_TICKS);
        if is_steady { speed } else { f32::from_bits(speed.to_bits() & !0 << 22) }
    }

    fn is_out_of_date(&self, now: PathQuery, tick: u32) -> bool {
        let Some((then, answered_at)) = self.answered else { return true };
        let is_due = tick - answered_at >= CHECK_TICKS;
        let has_moved = match (then.goal, now.goal) {
            (SearchGoal::Escape(then), SearchGoal::Escape(now)) => {
                is_due && (then.distance(now) > THREAT_DRIFT || !self.is_resting)
            }
            (then, now) => then != now && (is_due || !self.is_unreachable),
        };
        let speed = self.speed.map_or(0.0, |(speed, _)| speed);
        has_moved
            || then.params.speed > speed
            || then.params != MovementParams { speed: then.params.speed, ..now.params }
            || is_due && (then.revision != now.revision || then.params.speed < now.params.speed)
    }

    pub fn receive(&mut self, query: PathQuery, plan: Arc<Plan>, tick: u32) {
        // A long search can outlast the destination that it was for.
        let is_stale = self.answered.is_none() && self.query.is_none_or(|now| now.goal != query.goal);
        if !is_stale {
            (self.answered, self.is_unreachable) = (Some((query, tick)), !plan.complete);
        }
        self.next_plan = Some(plan);
    }

    pub fn note_obstacles(&mut self, world: &World, agent: &Agent, preferred: &PreferredVelocity) {
        if self.query.is_some() && self.obstacles.update(world, agent, preferred) {
            self.answered = None;
            self.follower.take_if(|follower| !follower.is_leaping(&agent.body));
        }
    }

    pub fn drop_plan(&mut self) {
        (self.follower, self.next_plan, self.answered) = (None, None, None);
        (self.is_resting, self.has_settled) = (false, false);
    }

    /// Whether it has been heading for this goal, and so knows something about it.
    pub fn is_for(&self, goal: &MoveGoal) -> bool {
        self.destination.is_some_and(|known| known.goal.is_like(goal))
    }

    /// Its search found no path, or it has no speed to follow one with.
    pub fn has_no_path(&self) -> bool {
        self.is_unreachable || self.query.is_none() || self.obstacles.has_given_up()
    }

    pub fn is_crowded_out(&self, agent: &Agent) -> bool {
        self.is_resting && agent.contacts.is_touching
    }

    pub fn route(&self, world: &World, agent: &Agent) -> Vec<Vec2> {
        let follower = self.follower.as_ref().filter(|_| !self.is_resting);
        follower.map_or(Vec::new(), |follower| follower.route(world.grid_of(agent), &agent.body))
    }

    pub fn steer(&mut self, world: &World, agent: &Agent, patrol: &mut PatrolState) -> PreferredVelocity {
        let (grid, body) = (&**world.grid_of(agent), &agent.body);
        let speed = self.speed.map_or(0.0, |(speed, _)| speed);
        // A leap is finished whatever has changed, since breaking it off could end anywhere.
        let is_leaping = self.follower.as_ref().is_some_and(|follower| follower.is_leaping(body));
        if !is_leaping {
            if self.query.is_none() {
                self.drop_plan();
                return pace(world, agent, patrol, speed);
            }
            // Lining up for a leap can lead away from the goal, so one that began it anew for each plan might never go.
            let is_committed = |plan: &Plan| {
                let is_blocked = agent.stuck.is_pressing() && agent.pos == agent.previous_pos;
                !is_blocked && self.follower.as_ref().is_some_and(|it| it.should_leap_before(plan, body))
            };
            if let Some(plan) = self.next_plan.take_if(|plan| !is_committed(plan)) {
                self.follower = Some(PathFollower::new(plan));
            }
        }
        let goal = self.destination.map(|destination| destination.key());
        let Some(follower) = &mut self.follower else {
            return PreferredVelocity { goal, ..PreferredVelocity::WAITING };
        };

        let end = follower.end();
        let final_x = self.destination.map_or(end.pos.x, |destination| destination.stopping_x(agent, end));
        let Some(mut controls) = follower.controls(grid, body, speed, final_x) else {
            self.drop_plan();
            return PreferredVelocity { goal, ..PreferredVelocity::WAITING };
        };
        let is_leaping = controls.jump || follower.is_leaping(body);
        let towards_goal = Vec2::new(final_x, end.pos.y) - agent.pos;
        let contacts = agent.contacts;
        let is_held_up = contacts.is_touching && agent.stuck.is_pressing();
        let is_crowded_out = contacts.is_behind_settled
            || contacts.is_goal_taken && (self.has_settled || is_held_up)
            || (self.has_settled && contacts.is_touching || is_held_up) && towards_goal.length() < agent.stats.radius;
        // While it waits for a new plan it keeps to the old one, whose end is not where it is going.
        let is_there = self.answered.is_some()
            && follower.is_on_last_stretch()
            && (towards_goal.length() < ON_POINT || is_crowded_out);
        // A take-off or a ladder can need an exact spot, which a jostling crowd would deny to all of its members.
        let slips_through = is_leaping || agent.stuck.is_pressing() && !follower.is_on_last_stretch();
        self.is_resting =
            !is_leaping && (is_there || self.destination.is_some_and(|destination| destination.is_reached_by(agent)));
        if self.is_resting {
            self.has_settled = goal.is_some();
            controls = Controls::default();
        }
        PreferredVelocity {
            is_bound_for_corner: false,
            circles: false,
            velocity: controls.velocity,
            mode: match (slips_through, self.is_resting) {
                (true, _) => MoveMode::Direct,
                (_, true) => MoveMode::Resting,
                _ => MoveMode::Steered,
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
