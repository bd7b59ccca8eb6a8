//! What an agent can find out.

use super::filter::{Filter, neighbours};
use super::prelude::*;
use crate::script::vm::value::number_text;
use crate::sim::{self, Agent, Sight};

#[cold]
fn why_unseen(viewer: &Agent, sight: Sight) -> Option<String> {
    let number = |number: f32| number_text(number.into());
    match sight {
        Sight::Seen => None,
        Sight::Unseen => Some("it is dead or hidden".into()),
        Sight::TooFar { distance } => {
            Some(format!("{} away, and sight is {}", number(distance), number(viewer.stats.sight)))
        }
        Sight::OutsideCone { degrees } => {
            Some(format!("{}° to the side, and fov is {}", degrees.abs().round(), number(viewer.stats.fov)))
        }
        Sight::Blocked(cell) => Some(format!("wall at ({}, {})", cell.x, cell.y)),
    }
}

/// The index of a state in an agent's chart; `None` if the agent has left the world or its script has never loaded.
pub(super) fn find_state(cx: &Cx<'_>, agent: AgentId, name: &str) -> Result<Option<usize>, String> {
    let Some(mind) = cx.host.agents.minds.get(agent).filter(|mind| !mind.behaviour.missing) else { return Ok(None) };
    let chart = &mind.behaviour.chart;
    chart
        .find(name)
        .map(Some)
        .ok_or_else(|| format!("{} has no state `{name}`; {}", chart.script, suggest(name, chart.state_names())))
}

api! {
    /// A `target` is an agent or a position. Methods work on any agent, not only on `self`.
    SENSES = "Senses";

    /// The distance in a straight line, from centre to centre.
    /// ```lua
    /// local is_close = self:distance_to(player) < 2
    /// ```
    "self:distance_to" => fn distance_to(cx, me: Place, target: Place) -> f32 {
        Ok(me.0.distance(target.0))
    }

    /// Whether the target is within `sight`, within the cone of `fov` degrees round `facing`, and not behind anything
    /// opaque. Finding an agent is remembered for `last_seen`.
    /// ```lua
    /// if self:can_see(player) then self:face(player) end
    /// ```
    "self:can_see" => fn can_see(cx, me: Me<'a>, target: Target) -> bool {
        // An agent that is not in the world is read as its position, but there is nothing there to see.
        let is_absent = matches!(target, Target::Point(_)) && cx.stack.agent(2).is_some();
        let sight = if is_absent { Sight::Unseen } else { cx.world.sight(me.0, target) };
        let is_seen = matches!(sight, Sight::Seen);
        if let (true, Target::Agent(other)) = (is_seen && !cx.host.agents.is_in_watch(), target)
            && let (Some(mind), Some(pos)) = (cx.host.agents.minds.get_mut(me.0.id), cx.world.position(target))
        {
            mind.note_sighting(other, pos, cx.host.tick.now);
        }
        if cx.host.probes.explanation.is_recording() {
            cx.host.probes.explanation.remark = why_unseen(me.0, sight);
        }
        Ok(is_seen)
    }

    /// Where `can_see` last found that agent, or nil if it never has.
    /// ```lua
    /// self:move_to(self:last_seen(player) or self.home)
    /// ```
    "self:last_seen" => fn last_seen(cx, me: AgentId, agent: AgentId) -> Option<Vec2> {
        Ok(cx.host.agents.minds.get(me).and_then(|mind| mind.sighting(agent)).map(|seen| seen.pos))
    }

    /// Seconds since `can_see` last found that agent; `math.huge` if it never has.
    /// ```lua
    /// local has_lost_it = not self:can_see(player) and self:time_since_seen(player) > 3
    /// ```
    "self:time_since_seen" => fn time_since_seen(cx, me: AgentId, agent: AgentId) -> f64 {
        let sighting = cx.host.agents.minds.get(me).and_then(|mind| mind.sighting(agent));
        Ok(sighting.map_or(f64::INFINITY, |seen| sim::seconds(cx.host.tick.now - seen.tick)))
    }

    /// The other agents whose centres are within `radius`, nearest first.
    /// ```lua
    /// local friend = self:nearby(6, { team = self.team, limit = 1 })[1]
    /// ```
    "self:nearby" => fn nearby(cx, me: Me<'a>, radius: Size, filter: Filter<'a>) -> Vec<AgentId> {
        Ok(neighbours(cx, me.0, radius.0, &filter, true).map(|other| other.id).collect())
    }

    /// Whether the agent's centre is in one of the map's areas. One that has left the world is in none.
    /// ```lua
    /// if player:in_area("vault") then self:move_to(player) end
    /// ```
    "agent:in_area" => fn in_area(cx, me: AgentId, name: AreaName) -> bool {
        Ok(cx.agent(me).is_some_and(|agent| agent.life != sim::Life::Gone && name.0.contains(agent.pos)))
    }

    /// The nearest other agent that passes the filter, at any distance and through walls, or nil.
    /// ```lua
    /// local foe = self:nearest({ hostile = true, visible = true })
    /// ```
    "self:nearest" => fn nearest(cx, me: Me<'a>, filter: Filter<'a>) -> Option<AgentId> {
        let mut filter = filter;
        filter.limit = Some(Count(1));
        Ok(neighbours(cx, me.0, f32::INFINITY, &filter, true).next().map(|other| other.id))
    }

    /// Whether that state is active, at any depth.
    /// ```lua
    /// if self:in_state("chase") then draw.circle(self.pos, 1, "red") end
    /// ```
    "self:in_state" => fn in_state(cx, me: AgentId, name: &'a str) -> bool {
        let (Some(state), Some(mind)) = (find_state(cx, me, name)?, cx.host.agents.minds.get(me)) else { return Ok(false) };
        Ok(mind.behaviour.chart.ancestry(mind.state()).any(|active| active == state))
    }
}
