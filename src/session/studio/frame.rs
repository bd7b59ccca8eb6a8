//! What one tick looked like: small enough to keep minutes of, and enough to draw it with no scene.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::nav::Grid;
use crate::session::{Drawing, Scene, Shape};
use crate::sim::{AgentId, Color, Happening, Level, Life, World};

/// More hits, deaths and noises in one tick than this could not be told apart on screen.
const MOST_EFFECTS: usize = 200;
/// Bytes: an estimate for one cell of a level and its grid.
const CELL_BYTES: usize = 32;

pub(crate) struct Frame {
    pub tick: u32,
    pub level: Arc<Level>,
    pub grid: Arc<Grid>,
    /// In id order.
    pub bodies: Vec<Body>,
    looks: Vec<Look>,
    pub shots: Vec<Tracer>,
    pub effects: Vec<Effect>,
    pub drawing: Arc<Drawing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub id: AgentId,
    pub pos: Vec2,
    pub previous_pos: Vec2,
    pub facing: Vec2,
    pub hp: f32,
    look: u32,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Well,
    /// It has asked to move for two seconds and got nowhere.
    Stuck,
    /// Its script failed.
    Stopped,
    Dead,
}

/// What many bodies have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub kind: Arc<str>,
    /// The innermost state, unless the behaviour has none.
    pub state: Option<Arc<str>>,
    pub color: Color,
    pub radius: f32,
    pub max_hp: f32,
    pub sight: f32,
    pub fov: f32,
    /// It neither moves nor looks one way, so the way it faces means nothing.
    pub is_prop: bool,
}

/// A shot in flight.
#[derive(Clone, Copy)]
pub(crate) struct Tracer {
    pub pos: Vec2,
    pub previous_pos: Vec2,
    pub radius: f32,
    pub color: Color,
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
}

impl Frame {
    /// Shares what it can with the frame before it.
    pub(super) fn of(scene: &Scene, previous: Option<&Frame>) -> Self {
        let world = scene.world();
        let (bodies, looks) = bodies_of(scene);
        let shots = world.shots().iter();
        Self {
            tick: scene.tick(),
            level: world.level().clone(),
            grid: world.grid().clone(),
            bodies,
            looks,
            shots: shots
                .map(|shot| Tracer {
                    pos: shot.pos,
                    previous_pos: shot.previous_pos,
                    radius: shot.radius,
                    color: shot.color,
                })
                .collect(),
            effects: world.happenings().iter().filter_map(|event| effect_of(world, event)).take(MOST_EFFECTS).collect(),
            drawing: match previous {
                Some(previous) if *previous.drawing == *scene.drawing() => previous.drawing.clone(),
                _ => Arc::new(scene.drawing().clone()),
            },
        }
    }

    pub fn body(&self, id: AgentId) -> Option<&Body> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &self.bodies[index])
    }

    pub fn look(&self, body: &Body) -> &Look {
        &self.looks[body.look as usize]
    }

    /// The memory that keeping this frame takes, beyond what it shares with `previous`.
    pub(super) fn bytes(&self, previous: Option<&Frame>) -> usize {
        let mut bytes = size_of::<Self>()
            + self.bodies.capacity() * size_of::<Body>()
            + self.looks.capacity() * size_of::<Look>()
            + self.shots.capacity() * size_of::<Tracer>()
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

fn shape_bytes(shape: &Shape) -> usize {
    size_of::<Shape>()
        + match shape {
            Shape::Path { points, .. } => points.len() * size_of::<Vec2>(),
            Shape::Text { text, .. } => text.len(),
            _ => 0,
        }
}

fn bodies_of(scene: &Scene) -> (Vec<Body>, Vec<Look>) {
    let agents = scene.world().agents();
    let mut bodies = Vec::with_capacity(agents.len());
    let mut looks = Vec::new();
    let mut known = FxHashMap::default();
    for agent in agents.filter(|agent| !matches!(agent.life, Life::Gone)) {
        let status = scene.status(agent.id);
        let state = status.as_ref().map(|status| (Arc::as_ptr(status.chart), status.state));
        let look = *known.entry((&*agent.kind, Arc::as_ptr(&agent.traits), state)).or_insert_with(|| {
            let status = status.as_ref();
            looks.push(Look {
                kind: agent.kind.clone(),
                state: status.filter(|it| it.state != 0).map(|it| it.chart.states[it.state].name.clone()),
                color: status.and_then(|status| status.color()).unwrap_or(agent.traits.color),
                radius: agent.traits.radius,
                max_hp: agent.traits.max_hp,
                sight: agent.traits.sight,
                fov: agent.traits.fov,
                is_prop: agent.traits.speed == 0.0 && agent.traits.fov >= 360.0,
            });
            looks.len() as u32 - 1
        });
        let condition = if !agent.alive() {
            Condition::Dead
        } else if status.is_some_and(|status| status.stopped) {
            Condition::Stopped
        } else if agent.is_stuck() {
            Condition::Stuck
        } else {
            Condition::Well
        };
        let (id, pos, previous_pos, facing, hp) = (agent.id, agent.pos, agent.previous_pos, agent.facing, agent.hp);
        bodies.push(Body { id, pos, previous_pos, facing, hp, look, condition });
    }
    (bodies, looks)
}

fn effect_of(world: &World, happening: &Happening) -> Option<Effect> {
    let (pos, kind) = match *happening {
        Happening::Damaged { target, amount, .. } => {
            let agent = world.agent(target)?;
            (agent.pos, EffectKind::Hit { amount, radius: agent.traits.radius })
        }
        Happening::Died { id, .. } => {
            let agent = world.agent(id)?;
            (agent.pos, EffectKind::Death { radius: agent.traits.radius, color: agent.traits.color })
        }
        Happening::Noise { pos, radius } => (pos, EffectKind::Noise { radius }),
        Happening::ShotEnded { pos, color } => (pos, EffectKind::Impact { color }),
        Happening::Spawned(_) | Happening::Despawned(_) => return None,
    };
    Some(Effect { tick: world.tick(), pos, kind })
}
