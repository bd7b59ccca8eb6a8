//! A frame is a snapshot of one tick: small enough to keep minutes of, and enough to draw it with no scene.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{Chart, Drawing, Scene, Shape, Status};
use crate::nav::Grid;
use crate::sim::{Agent, AgentId, Color, Hit, HitShape, Level, Life, World, WorldEvent};

/// More hits, deaths and noises in one tick than this could not be told apart on screen.
const MAX_EFFECTS: usize = 200;
/// Bytes: an estimate for one cell of a level and its grid.
const CELL_BYTES: usize = 32;

pub(crate) struct Frame {
    pub tick: u32,
    pub level: Arc<Level>,
    pub grid: Arc<Grid>,
    /// In id order.
    pub bodies: Vec<Body>,
    appearances: Vec<Appearance>,
    pub shots: Vec<ShotSnapshot>,
    pub effects: Vec<Effect>,
    pub drawing: Arc<Drawing>,
}

/// A snapshot of one agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub id: AgentId,
    pub pos: Vec2,
    pub previous_pos: Vec2,
    pub facing: Vec2,
    pub hp: f32,
    appearance: u32,
    pub status: BodyStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyStatus {
    Normal,
    /// It has asked to move for two seconds and got nowhere.
    Stuck,
    /// Its script failed.
    Stopped,
    Dead,
}

/// How a body is drawn. Bodies with the same settings and state share one.
#[derive(Clone, Debug)]
pub(crate) struct Appearance {
    pub kind: Arc<str>,
    /// The innermost state, unless the behaviour has none.
    pub state: Option<Arc<str>>,
    pub color: Color,
    /// For its label, its trail and its band on the timeline.
    pub state_color: Color,
    /// Its chart, and its innermost state there.
    status: Option<(Arc<Chart>, usize)>,
    pub sprite: Option<Arc<str>>,
    pub radius: f32,
    pub max_hp: f32,
    pub sight: f32,
    pub fov: f32,
    /// It cannot move and sees all round, so its facing means nothing.
    pub is_prop: bool,
}

impl Appearance {
    /// From the innermost out to the behaviour itself.
    pub fn active_states(&self) -> impl Iterator<Item = &Arc<str>> {
        self.status.iter().flat_map(|(chart, state)| chart.ancestry(*state).map(|state| &chart.states[state].name))
    }
}

/// A shot in flight.
#[derive(Clone, Copy)]
pub(crate) struct ShotSnapshot {
    pub pos: Vec2,
    pub previous_pos: Vec2,
    pub radius: f32,
    pub color: Color,
    pub gravity: f32,
}

/// Something that took one tick, and is shown for a moment afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effect {
    pub tick: u32,
    pub pos: Vec2,
    pub kind: EffectKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EffectKind {
    Hit { amount: f32, radius: f32 },
    Death { radius: f32, color: Color },
    Noise { radius: f32 },
    Impact { color: Color },
    Blocked { direction: Vec2, radius: f32 },
    Strike { facing: Vec2, shape: HitShape, color: Color },
    Splash { radius: f32, color: Color },
    Revival { radius: f32, color: Color },
}

impl Frame {
    /// Shares what it can with the frame before it.
    pub fn capture(scene: &Scene, previous: Option<&Frame>) -> Self {
        let world = scene.world();
        let (bodies, appearances) = bodies_of(scene);
        let shots = world.shots().iter();
        Self {
            tick: scene.tick(),
            level: world.level().clone(),
            grid: world.grid().clone(),
            bodies,
            appearances,
            shots: shots
                .map(|shot| ShotSnapshot {
                    pos: shot.pos,
                    previous_pos: shot.previous_pos,
                    radius: shot.radius,
                    color: shot.color,
                    gravity: shot.extras.gravity,
                })
                .collect(),
            effects: world.events().iter().filter_map(|event| effect_of(world, event)).take(MAX_EFFECTS).collect(),
            drawing: match previous {
                Some(previous) if *previous.drawing == *scene.drawing() => previous.drawing.clone(),
                _ => Arc::new(scene.drawing().clone()),
            },
        }
    }

    pub fn body(&self, id: AgentId) -> Option<&Body> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &self.bodies[index])
    }

    pub fn appearance(&self, body: &Body) -> &Appearance {
        &self.appearances[body.appearance as usize]
    }

    /// The `sprite` settings of its bodies, some more than once.
    pub fn sprites(&self) -> impl Iterator<Item = &Arc<str>> {
        self.appearances.iter().filter_map(|appearance| appearance.sprite.as_ref())
    }

    /// The memory that keeping this frame takes, beyond what it shares with `previous`.
    pub fn bytes(&self, previous: Option<&Frame>) -> usize {
        let mut bytes = size_of::<Self>()
            + self.bodies.capacity() * size_of::<Body>()
            + self.appearances.capacity() * size_of::<Appearance>()
            + self.shots.capacity() * size_of::<ShotSnapshot>()
            + self.effects.capacity() * size_of::<Effect>();
        if previous.is_some_and(|previous| !Arc::ptr_eq(&previous.level, &self.level)) {
            bytes += self.level.symbols.len() * CELL_BYTES;
        }
        if previous.is_none_or(|previous| !Arc::ptr_eq(&previous.drawing, &self.drawing)) {
            bytes += self.drawing.shapes.iter().map(shape_bytes).sum::<usize>();
            bytes += self.drawing.hud.iter().map(|line| size_of::<String>() + line.len()).sum::<usize>();
        }
        bytes
    }
}

/// The colour of a state wherever it is drawn. One with no `color` gets a shade of the nearest parent's, or else one of
/// a series that starts with the agent's.
pub(crate) fn state_color(chart: &Chart, state: usize, agent_color: Color) -> Color {
    let earlier_from = |first: usize| {
        chart.states[first..state]
            .iter()
            .filter(|it| it.color.is_none() && it.initial.is_none() && it.list.is_none())
            .count()
    };
    match chart.ancestry(state).find_map(|outer| Some((outer, chart.states[outer].color?))) {
        Some((outer, color)) => color.shade(earlier_from(outer)),
        None => agent_color.contrasting(earlier_from(0)),
    }
}

/// A body has the colour that its state or its settings ask for. If neither does, it has that of its state.
fn body_color(agent: &Agent, status: &Status<'_>, of_state: Color) -> Color {
    let chosen = Some(agent.stats.color).filter(|&color| color != Color::from_name(&agent.kind));
    status.chart.color(status.state).or(chosen).unwrap_or(of_state)
}

fn shape_bytes(shape: &Shape) -> usize {
    size_of::<Shape>()
        + match shape {
            Shape::Path { points, .. } => points.len() * size_of::<Vec2>(),
            Shape::Text { text, .. } => text.len(),
            _ => 0,
        }
}

fn bodies_of(scene: &Scene) -> (Vec<Body>, Vec<Appearance>) {
    let agents = scene.world().agents();
    let mut bodies = Vec::with_capacity(agents.len());
    let mut appearances = Vec::new();
    let mut known = FxHashMap::default();
    for agent in agents.filter(|agent| !matches!(agent.life, Life::Gone)) {
        let status = scene.status(agent.id);
        let state = status.as_ref().map(|status| (Arc::as_ptr(status.chart), status.state));
        let appearance = *known.entry((&*agent.kind, Arc::as_ptr(&agent.stats), state)).or_insert_with(|| {
            let status = status.as_ref();
            let state_color = status.map_or(agent.stats.color, |it| state_color(it.chart, it.state, agent.stats.color));
            appearances.push(Appearance {
                kind: agent.kind.clone(),
                state: status.filter(|it| it.state != 0).map(|it| it.chart.states[it.state].name.clone()),
                color: status.map_or(state_color, |status| body_color(agent, status, state_color)),
                state_color,
                status: status.map(|it| (it.chart.clone(), it.state)),
                sprite: agent.stats.sprite.clone(),
                radius: agent.stats.radius,
                max_hp: agent.stats.max_hp,
                sight: agent.stats.sight,
                fov: agent.stats.fov,
                is_prop: agent.stats.speed == 0.0 && agent.stats.fov >= 360.0,
            });
            appearances.len() as u32 - 1
        });
        let status = if !agent.alive() {
            BodyStatus::Dead
        } else if status.is_some_and(|status| status.stopped) {
            BodyStatus::Stopped
        } else if agent.is_stuck() {
            BodyStatus::Stuck
        } else {
            BodyStatus::Normal
        };
        let (id, pos, previous_pos, facing, hp) = (agent.id, agent.pos, agent.previous_pos, agent.facing, agent.hp);
        bodies.push(Body { id, pos, previous_pos, facing, hp, appearance, status });
    }
    (bodies, appearances)
}

fn effect_of(world: &World, world_event: &WorldEvent) -> Option<Effect> {
    let (pos, kind) = match *world_event {
        WorldEvent::Damaged(Hit { target, amount, .. }) => {
            let agent = world.agent(target)?;
            (agent.pos, EffectKind::Hit { amount, radius: agent.stats.radius })
        }
        WorldEvent::Died(Hit { target, .. }) => {
            let agent = world.agent(target)?;
            (agent.pos, EffectKind::Death { radius: agent.stats.radius, color: agent.stats.color })
        }
        WorldEvent::Blocked { target, direction } => {
            let agent = world.agent(target)?;
            (agent.pos, EffectKind::Blocked { direction, radius: agent.stats.radius })
        }
        WorldEvent::Revived(id) => {
            let agent = world.agent(id)?;
            (agent.pos, EffectKind::Revival { radius: agent.stats.radius, color: agent.stats.color })
        }
        WorldEvent::Strike { striker, hitbox } => {
            let color = world.agent(striker).map_or(Color::WHITE, |agent| agent.stats.color);
            (hitbox.origin, EffectKind::Strike { facing: hitbox.facing, shape: hitbox.shape, color })
        }
        WorldEvent::Splash { pos, radius, color } => (pos, EffectKind::Splash { radius, color }),
        WorldEvent::Noise { pos, radius } => (pos, EffectKind::Noise { radius }),
        WorldEvent::ShotEnded { pos, color } => (pos, EffectKind::Impact { color }),
        WorldEvent::Spawned(_) | WorldEvent::Despawned(_) | WorldEvent::Impact { .. } => return None,
    };
    Some(Effect { tick: world.tick(), pos, kind })
}
