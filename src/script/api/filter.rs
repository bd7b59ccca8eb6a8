//! Chooses among agents, for `nearby`, `nearest`, `world.agents` and the flocking functions.

use std::collections::BTreeSet;

use super::prelude::*;
use crate::diagnostic::{Diagnostic, closest};
use crate::sim::{Agent, GroupSet, Near, Sight, World};

/// The team of props and referees, which is hostile to nobody.
const NO_TEAM: &str = "none";
const MAX_LISTED: u32 = 64;
/// Past this many, a script must be making up names as it goes.
const MAX_CHECKED_TEAMS: usize = 1000;

/// One value, or a list of them.
pub(super) enum AnyOf<T> {
    One(T),
    List(Vec<T>),
}

impl<T> AnyOf<T> {
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        match self {
            Self::One(one) => std::slice::from_ref(one).iter(),
            Self::List(list) => list.iter(),
        }
    }
}

impl<'a, T: Arg<'a>> Arg<'a> for AnyOf<T> {
    fn lua_type() -> String {
        format!("{0}|{0}[]", T::lua_type())
    }

    #[inline]
    fn read(cx: &Cx<'a>, value: Val<'a>) -> Result<Self, String> {
        let Val::Table(table) = value else { return T::read(cx, value).map(Self::One) };
        let (wrong, mut length) = (|| format!("must be a name, or a list of up to {MAX_LISTED} names"), 0);
        table.each(|key, _| {
            length += 1;
            if key.as_number().is_some() && length <= MAX_LISTED { Ok(()) } else { Err(wrong()) }
        })?;
        let items = (1..=length).map(|index| T::read(cx, table.get(Val::Number(index.into()))));
        items.collect::<Result<_, _>>().map(Self::List)
    }
}

/// The name of a kind that exists.
pub(super) struct Kind<'a>(pub &'a str);

arg!(Kind<'a>, "string", |cx, value| {
    let (name, catalog) = (<&str>::read(cx, value)?, &cx.host.program.catalog);
    // While files first load there are no kinds yet.
    if catalog.script_of(name).is_some() || cx.acts.is_none() {
        return Ok(Self(name));
    }
    Err(format!("is not a kind: `{name}`; {}", suggest(name, catalog.kinds())))
});

options!(Filter {
    /// Only agents of this kind, or of one of these
    kind: AnyOf<Kind<'a>>,
    /// Only agents of this team, or of one of these
    team: AnyOf<&'a str>,
    /// Only those of a team that is neither the caller's nor `"none"`, or with false only the others
    hostile: bool,
    /// Only those in this area of the map
    area: AreaName,
    /// True unless given; false finds corpses
    alive: bool,
    /// Only those that the caller can see, or with false those that it cannot
    visible: bool,
    /// At most this many
    limit: Count,
});

impl Filter<'_> {
    /// The groups to look in, and the test that their members must pass as well, if there is one.
    #[inline]
    pub fn split(&self, world: &World, viewer: Option<&Agent>) -> (GroupSet, Option<impl Fn(&Agent) -> bool>) {
        let groups = world.groups(self.alive.unwrap_or(true), |kind, team| self.accepts_names(viewer, kind, team));
        let is_all = groups.is_exact && self.area.is_none() && self.visible.is_none();
        (groups, (!is_all).then_some(move |agent: &Agent| self.accepts(world, viewer, agent)))
    }

    #[inline]
    fn accepts_names(&self, viewer: Option<&Agent>, kind: &str, team: &str) -> bool {
        let is_hostile = || viewer.is_some_and(|viewer| team != &*viewer.stats.team && team != NO_TEAM);
        self.kind.as_ref().is_none_or(|kinds| kinds.iter().any(|wanted| kind == wanted.0))
            && self.team.as_ref().is_none_or(|teams| teams.iter().any(|&wanted| team == wanted))
            && self.hostile.is_none_or(|wanted| is_hostile() == wanted)
    }

    fn accepts(&self, world: &World, viewer: Option<&Agent>, agent: &Agent) -> bool {
        let is_seen =
            || viewer.is_some_and(|viewer| matches!(world.sight(viewer, Target::Agent(agent.id)), Sight::Seen));
        self.accepts_names(viewer, &agent.kind, &agent.stats.team)
            && self.area.as_ref().is_none_or(|area| area.0.contains(agent.pos))
            && self.visible.is_none_or(|wanted| is_seen() == wanted)
    }

    /// Warns of a misspelt team, once for each name.
    #[inline]
    pub fn check_teams(&self, cx: &mut Cx<'_>) {
        for &team in self.team.iter().flat_map(AnyOf::iter) {
            let checked = &cx.host.report.checked_teams;
            if !checked.contains(team)
                && checked.len() < MAX_CHECKED_TEAMS
                && cx.acts.is_some()
                && cx.host.agents.console.is_none()
            {
                check_team(cx, team);
            }
        }
    }

    pub fn most(&self) -> usize {
        self.limit.as_ref().map_or(usize::MAX, |limit| limit.0)
    }
}

/// Any name can become a team in play, so only a near miss of a known one is suspect. Numbered teams always look alike.
#[cold]
fn check_team(cx: &mut Cx<'_>, team: &str) {
    cx.host.report.checked_teams.insert(team.to_owned());
    let catalog = &cx.host.program.catalog;
    let of_kinds = catalog.kinds().filter_map(|kind| Some(catalog.resolve(kind, &[], &[])?.stats.team.clone()));
    let of_agents = cx.world.agents().map(|agent| agent.stats.team.clone());
    let known: BTreeSet<_> = of_kinds.chain(of_agents).collect();
    if !known.contains(team)
        && team != NO_TEAM
        && !team.ends_with(|last: char| last.is_ascii_digit())
        && let (Some(near), Some(frame)) = (closest(team, &known), cx.caller())
    {
        let warning =
            Diagnostic::warning(frame.file, Some(frame.line), format!("no agent or kind is of team `{team}`"));
        cx.host.report.problem(cx.host.agents.current, warning.with_hint(format!("did you mean `{near}`?")));
    }
}

/// The other agents within `radius` that pass the filter. They are nearest first if `sorted`.
pub(super) fn neighbours<'a>(
    cx: &mut Cx<'a>,
    me: &Agent,
    radius: f32,
    filter: &Filter<'_>,
    sorted: bool,
) -> impl Iterator<Item = &'a Agent> + use<'a> {
    filter.check_teams(cx);
    let world = cx.world;
    let (groups, accepts) = filter.split(world, Some(me));
    // The slack leaves it to `accepts` to judge one at the very edge of sight.
    let radius = if filter.visible == Some(true) { radius.min(me.stats.sight + 0.01) } else { radius };
    let query = Near { pos: me.pos, radius, groups, except: me.id, limit: filter.most(), sorted };
    let (found, looked_at) = world.near(query, accepts);
    cx.host.budget.charge(looked_at);
    found.into_iter().map(|found| found.agent(world))
}
