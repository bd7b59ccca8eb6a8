//! Chooses among agents, for `nearby`, `world.agents` and the flocking functions.

use super::prelude::*;
use crate::sim::{Agent, Life, Sight, World};

/// The name of a kind that exists.
pub(super) struct Kind<'a>(pub &'a str);

arg!(Kind<'a>, "string", |cx, value| {
    let (name, catalog) = (<&str>::read(cx, value)?, &cx.host.catalog);
    // While files first load there are no kinds yet.
    if catalog.script_of(name).is_some() || cx.acts.is_none() {
        return Ok(Self(name));
    }
    Err(format!("is not a kind: `{name}`; {}", suggest(name, catalog.kinds())))
});

options!(Filter {
    /// Only agents of this kind
    kind: Kind<'a>,
    /// Only agents of this team
    team: &'a str,
    /// True unless given; false finds corpses
    alive: bool,
    /// Only those that the caller can see, or with false those that it cannot
    visible: bool,
    /// At most this many
    limit: Count,
});

impl Filter<'_> {
    #[inline]
    pub fn accepts(&self, world: &World, viewer: Option<&Agent>, agent: &Agent) -> bool {
        let is_seen =
            || viewer.is_some_and(|viewer| matches!(world.sight(viewer, Target::Agent(agent.id)), Sight::Seen));
        !matches!(agent.life, Life::Gone)
            && agent.alive() == self.alive.unwrap_or(true)
            && self.kind.as_ref().is_none_or(|kind| *agent.kind == *kind.0)
            && self.team.is_none_or(|team| *agent.traits.team == *team)
            && self.visible.is_none_or(|wanted| is_seen() == wanted)
    }

    pub fn most(&self) -> usize {
        self.limit.as_ref().map_or(usize::MAX, |limit| limit.0)
    }
}

pub(super) struct Neighbour {
    pub id: AgentId,
    pub pos: Vec2,
    pub vel: Vec2,
    distance_squared: f32,
}

/// The other agents within `radius` that pass the filter. They are nearest first if `sorted`, or if there is a limit.
pub(super) fn neighbours(
    cx: &mut Cx<'_>,
    me: &Agent,
    radius: f32,
    filter: &Filter<'_>,
    sorted: bool,
) -> Vec<Neighbour> {
    let (world, mut found, mut looked_at) = (cx.world, Vec::new(), 0);
    world.each_within(me.pos, radius, |other| {
        looked_at += 1;
        if other.id != me.id && filter.accepts(world, Some(me), other) {
            found.push(Neighbour {
                id: other.id,
                pos: other.pos,
                vel: other.vel,
                distance_squared: me.pos.distance_squared(other.pos),
            });
        }
    });
    cx.host.guard.charge(looked_at);
    if sorted || found.len() > filter.most() {
        found.sort_unstable_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared).then(a.id.cmp(&b.id)));
        found.truncate(filter.most());
    }
    found
}
