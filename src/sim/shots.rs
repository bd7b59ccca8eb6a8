use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec2;

use super::commands::Harm;
use super::spatial::Entry;
use super::{Agent, AgentId, Color, DT, Happening, World};
use crate::nav::raycast;

/// Agents round a shot past which they may be a heap of its own team, and the other teams are fewer to look through.
const HEAP: usize = 256;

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
}

impl World {
    /// Flies every shot for one tick, after the agents have moved, and adds the hits to `harms`.
    pub(super) fn fly_shots(&mut self, harms: &mut Vec<Harm>) {
        if self.shots.is_empty() {
            return;
        }
        self.refresh_index();
        let longest_step =
            self.agents().map(|agent| agent.pos.distance_squared(agent.previous_pos)).fold(0.0, f32::max);
        let agent_reach = self.index.largest_radius() + longest_step.sqrt();

        let mut shots = std::mem::take(&mut self.shots);
        let by_team = OnceCell::new();
        shots.retain_mut(|shot| {
            let (direction, speed) = shot.vel.normalize_and_length();
            let flight = (speed * DT).min(shot.range.max(0.0));
            let (from, to) = (shot.pos, shot.pos + direction * flight);
            let wall = raycast(&self.grid, from, to);
            let end = wall.as_ref().map_or(to, |hit| hit.point);
            let victim = self.first_victim(shot, end, agent_reach, &by_team);

            (shot.previous_pos, shot.pos) = (from, victim.map_or(end, |(share, _)| from.lerp(end, share)));
            shot.range -= flight;
            harms.extend(victim.map(|(_, target)| Harm { target, amount: shot.damage, source: Some(shot.owner) }));
            let flies_on = wall.is_none() && victim.is_none() && shot.range > 0.0 && flight > 0.0;
            if !flies_on {
                self.happenings.push(Happening::ShotEnded { pos: shot.pos, color: shot.color });
            }
            flies_on
        });
        self.shots = shots;
    }

    /// Whom the shot meets first on its way to `end`, and at what share of that way.
    fn first_victim(
        &self,
        shot: &Shot,
        end: Vec2,
        agent_reach: f32,
        by_team: &OnceCell<Vec<Entry>>,
    ) -> Option<(f32, AgentId)> {
        let reach = shot.radius + agent_reach;
        let (low, high) = (shot.pos.min(end) - reach, shot.pos.max(end) + reach);
        let mut first = None;
        let mut look_through = |entries: &[Entry]| {
            for entry in entries.iter().filter(|entry| entry.pos.clamp(low, high) == entry.pos) {
                let agent = &self.agents.values()[entry.slot as usize];
                if let Some(share) = meeting(shot, end, agent)
                    && first.is_none_or(|first| (share, agent.id) < first)
                    && agent.alive()
                    && agent.traits.hittable
                    && agent.id != shot.owner
                    && agent.traits.team != shot.team
                {
                    first = Some((share, agent.id));
                }
            }
        };
        for (run, _) in self.index.runs(low, high) {
            if run.len() > HEAP
                && let [before, after] = self.other_teams(&shot.team, by_team)
                && before.len() + after.len() < run.len()
            {
                look_through(before);
                look_through(after);
                break;
            }
            look_through(&self.index.entries()[run]);
        }
        first
    }

    /// The index's entries for all who are not of `team`. They are sorted into `by_team` when first asked for.
    fn other_teams<'a>(&self, team: &str, by_team: &'a OnceCell<Vec<Entry>>) -> [&'a [Entry]; 2] {
        let team_of = |entry: &Entry| &*self.agents.values()[entry.slot as usize].traits.team;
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
fn meeting(shot: &Shot, end: Vec2, agent: &Agent) -> Option<f32> {
    let reach = shot.radius + agent.traits.radius;
    let gap = agent.previous_pos - shot.pos;
    if gap.length_squared() <= reach * reach {
        return Some(0.0);
    }
    let (direction, closing) = ((end - shot.pos) - (agent.pos - agent.previous_pos)).normalize_and_length();
    let (along, aside) = (direction.dot(gap), direction.perp_dot(gap));
    let distance = along - (reach * reach - aside * aside).max(0.0).sqrt();
    (closing > 0.0 && along > 0.0 && aside.abs() <= reach && distance <= closing).then(|| (distance / closing).max(0.0))
}
