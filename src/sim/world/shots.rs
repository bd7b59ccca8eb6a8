//! Projectiles, with swept collision against walls and moving agents. They may arc, home, pierce and splash.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;

use super::spatial::Entry;
use super::{Agent, AgentId, Color, DT, DataKey, Hit, Hitbox, MAX_SPEED, World, WorldEvent};
use crate::nav::raycast;
use crate::trig;

/// With more agents than this round a shot, it looks through all those of other teams instead, if they are fewer.
const MAX_SCANNED: usize = 256;
/// Agents that splashes may look at and piercing shots pass through in one tick. Past it, shots are plain ones.
const MAX_EXTRA_WORK: usize = 500_000;
/// Tiles in front of a wall at which a shot bursts, so that the wall does not hide the burst from its own side.
const WALL_GAP: f32 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub owner: AgentId,
    /// It passes through this team.
    pub team: Arc<str>,
    pub pos: Vec2,
    pub previous_pos: Vec2,
    pub vel: Vec2,
    pub damage: f32,
    /// Tiles that it can still fly.
    pub range: f32,
    /// Counts against agents. Only its centre meets walls.
    pub radius: f32,
    pub color: Color,
    pub extras: ShotExtras,
}

/// What a plain shot lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShotExtras {
    /// Tiles a second squared, downwards.
    pub gravity: f32,
    /// Whom it turns towards, and by how many degrees a second.
    pub homing: Option<(AgentId, f32)>,
    /// How many more it can pass through.
    pub pierce: usize,
    /// The radius of its bursts.
    pub splash: f32,
    pub data: Option<DataKey>,
    /// What its shooter calls the event of an impact.
    pub event: Option<Arc<str>>,
    pub already_hit: BTreeSet<AgentId>,
}

impl Shot {
    /// The velocity with which a shot meets what is `offset` away, and a bound on the length of its arc if it has one.
    /// An arc takes as long as a straight shot would, so no target is out of reach.
    pub fn aim(offset: Vec2, facing: Vec2, speed: f32, gravity: f32) -> (Vec2, f32) {
        let straight = offset.normalize_or(facing) * speed;
        if gravity == 0.0 {
            return (straight, 0.0);
        }
        let lift = (gravity * offset.length() / speed / 2.0).min(MAX_SPEED);
        (straight - Vec2::Y * lift, (offset.length() + lift * lift / gravity).min(f32::MAX))
    }

    /// Turns and falls for one tick, and returns its mean velocity in that tick.
    fn steer(&mut self, world: &World) -> Vec2 {
        if let Some((id, rate)) = self.extras.homing
            && let Some(target) = world.agent(id).filter(|it| it.alive() && !self.extras.already_hit.contains(&id))
        {
            let (offset, most) = (target.pos - self.pos, rate.to_radians() * DT);
            let wanted = trig::angle(Vec2::new(self.vel.dot(offset), self.vel.perp_dot(offset)));
            self.vel = trig::direction(wanted.clamp(-most, most)).rotate(self.vel);
        }
        if self.extras.gravity == 0.0 {
            return self.vel;
        }
        let gain = Vec2::Y * self.extras.gravity * DT;
        self.vel += gain;
        self.vel - gain / 2.0
    }
}

/// What the shots of one tick have done.
struct Impacts<'a> {
    hits: &'a mut Vec<Hit>,
    events: Vec<WorldEvent>,
    work_left: usize,
}

impl Impacts<'_> {
    /// The shot, going in `direction`, meets an agent or else a wall or the end of its range.
    fn add(&mut self, world: &World, shot: &mut Shot, direction: Vec2, target: Option<AgentId>) {
        let (pos, amount, source, extras) = (shot.pos, shot.damage, Some(shot.owner), &mut shot.extras);
        let hit = |target, direction| Hit { target, amount, source, pos, direction, data: extras.data.clone() };
        self.hits.extend(target.map(|target| hit(target, direction)));
        if extras.pierce > 0 || extras.splash > 0.0 {
            extras.already_hit.extend(target);
            self.work_left = self.work_left.saturating_sub(1);
        }
        if extras.splash > 0.0 && self.work_left > 0 {
            let burst = Hitbox::circle(pos - direction * WALL_GAP, extras.splash);
            let (victims, looked_at) = world.victims(&burst, shot.owner, &shot.team);
            for victim in victims.into_iter().filter(|victim| extras.already_hit.insert(victim.id)) {
                self.hits.push(hit(victim.id, (victim.pos - pos).normalize_or(direction)));
            }
            self.work_left = self.work_left.saturating_sub(looked_at);
            self.events.push(WorldEvent::Splash { pos, radius: extras.splash, color: shot.color });
        }
        if let Some(name) = extras.event.clone() {
            self.events.push(WorldEvent::Impact { shooter: shot.owner, name, pos, target, data: extras.data.clone() });
        }
    }
}

impl World {
    /// Flies every shot for one tick, after the agents have moved, and adds to `hits`.
    pub(in crate::sim) fn fly_shots(&mut self, hits: &mut Vec<Hit>) {
        if self.shots.is_empty() {
            return;
        }
        self.refresh_index();
        let longest_step =
            self.agents().map(|agent| agent.pos.distance_squared(agent.previous_pos)).fold(0.0, f32::max);
        let agent_reach = self.index.largest_radius() + longest_step.sqrt();

        let mut shots = std::mem::take(&mut self.shots);
        let (by_team, mut met) = (OnceCell::new(), Vec::new());
        let mut impacts = Impacts { hits, events: Vec::new(), work_left: MAX_EXTRA_WORK };
        shots.retain_mut(|shot| {
            let (direction, speed) = shot.steer(self).normalize_and_length();
            let flight = (speed * DT).min(shot.range.max(0.0));
            let (from, to) = (shot.pos, shot.pos + direction * flight);
            let wall = raycast(self.grid(), from, to);
            let end = wall.as_ref().map_or(to, |hit| hit.point);
            shot.extras.pierce = shot.extras.pierce.min(impacts.work_left);
            self.find_agents_met(shot, end, agent_reach, &by_team, &mut met);
            (shot.previous_pos, shot.range) = (from, shot.range - flight);

            let is_spent = met.drain(..).any(|(share, target)| {
                if shot.extras.already_hit.contains(&target) {
                    return false;
                }
                shot.pos = from.lerp(end, share);
                impacts.add(self, shot, direction, Some(target));
                shot.extras.pierce.checked_sub(1).map(|left| shot.extras.pierce = left).is_none()
            });
            // A shot that is thrown straight up may stand still at the top.
            let is_moving = flight > 0.0 || shot.extras.gravity > 0.0;
            let flies_on = !is_spent && wall.is_none() && shot.range > 0.0 && is_moving;
            if !is_spent {
                shot.pos = end;
                if !flies_on {
                    impacts.add(self, shot, direction, None);
                }
            }
            if !flies_on {
                impacts.events.push(WorldEvent::ShotEnded { pos: shot.pos, color: shot.color });
            }
            flies_on
        });
        self.shots = shots;
        self.events.append(&mut impacts.events);
    }

    /// Lists in `met` whom the shot meets on its way to `end`, in order, each with its share of that way. For a shot
    /// that cannot pierce, that is only the first.
    fn find_agents_met(
        &self,
        shot: &Shot,
        end: Vec2,
        agent_reach: f32,
        by_team: &OnceCell<Vec<Entry>>,
        met: &mut Vec<(f32, AgentId)>,
    ) {
        let reach = shot.radius + agent_reach;
        let (low, high) = (shot.pos.min(end) - reach, shot.pos.max(end) + reach);
        let pierces = shot.extras.pierce > 0;
        let mut look_through = |entries: &[Entry]| {
            for entry in entries.iter().filter(|entry| entry.pos.clamp(low, high) == entry.pos) {
                let agent = &self.agents.values()[entry.slot as usize];
                if let Some(share) = time_of_impact(shot, end, agent)
                    && (pierces || met.first().is_none_or(|&first| (share, agent.id) < first))
                    && agent.can_be_hit_by(shot.owner, &shot.team)
                    && !shot.extras.already_hit.contains(&agent.id)
                {
                    met.truncate(if pierces { usize::MAX } else { 0 });
                    met.push((share, agent.id));
                }
            }
        };
        for (run, _) in self.index.runs(low, high) {
            if run.len() > MAX_SCANNED
                && let [before, after] = self.other_teams(&shot.team, by_team)
                && before.len() + after.len() < run.len()
            {
                look_through(before);
                look_through(after);
                break;
            }
            look_through(&self.index.entries()[run]);
        }
        met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }

    /// The index's entries for all who are not of `team`. They are sorted into `by_team` when first asked for.
    fn other_teams<'a>(&self, team: &str, by_team: &'a OnceCell<Vec<Entry>>) -> [&'a [Entry]; 2] {
        let team_of = |entry: &Entry| &*self.agents.values()[entry.slot as usize].stats.team;
        let sorted = by_team.get_or_init(|| {
            let mut entries = self.index.entries().to_vec();
            entries.sort_by_key(team_of);
            entries
        });
        let start = sorted.partition_point(|entry| team_of(entry) < team);
        let end = sorted.partition_point(|entry| team_of(entry) <= team);
        [&sorted[..start], &sorted[end..]]
    }
}

/// The share of the tick at which the two touch. Both move, so that neither can slip through the other.
fn time_of_impact(shot: &Shot, end: Vec2, agent: &Agent) -> Option<f32> {
    let reach = shot.radius + agent.stats.radius;
    let gap = agent.previous_pos - shot.pos;
    if gap.length_squared() <= reach * reach {
        return Some(0.0);
    }
    let (direction, closing) = ((end - shot.pos) - (agent.pos - agent.previous_pos)).normalize_and_length();
    let (along, aside) = (direction.dot(gap), direction.perp_dot(gap));
    let distance = along - (reach * reach - aside * aside).max(0.0).sqrt();
    (closing > 0.0 && along > 0.0 && aside.abs() <= reach && distance <= closing).then(|| (distance / closing).max(0.0))
}
