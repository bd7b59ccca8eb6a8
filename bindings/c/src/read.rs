//! What a host reads between two ticks. What a function hands out lasts until the next call of that function.

use std::ffi::c_char;

use engine::{AgentId, AgentView};

use crate::arena::Arena;
use crate::arguments::{Out, OutArray, Vec2, optional_id, text};
use crate::boundary::Status;
use crate::session::{Session, with};
use crate::value::Value;

#[repr(C)]
pub struct Agent {
    /// Never used for another agent.
    pub id: u32,
    pub name: *const c_char,
    pub kind: *const c_char,
    pub team: *const c_char,
    /// Its innermost state.
    pub state: *const c_char,
    pub pos: Vec2,
    /// Where it was a tick ago.
    pub previous_pos: Vec2,
    /// Tiles a second.
    pub vel: Vec2,
    /// For a driven body, the velocity that it asked for in the last tick; for any other, `vel`.
    pub desired_vel: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub radius: f32,
    pub hp: f32,
    pub max_hp: f32,
    pub alive: bool,
    pub on_ground: bool,
    /// An error has stopped its script.
    pub stopped: bool,
}

#[repr(C)]
pub struct Shot {
    pub owner: u32,
    pub pos: Vec2,
    pub vel: Vec2,
    pub radius: f32,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
}

/// What a script drew in the last tick.
#[repr(C)]
pub struct Shape {
    /// "line", "circle", "rect", "path" or "text".
    pub r#type: *const c_char,
    /// A line's ends, a circle's centre, a rectangle's first and last corner, a path's points, or a text's place.
    pub points: *const Vec2,
    pub count: usize,
    pub radius: f32,
    pub text: *const c_char,
    pub color: [u8; 4],
}

/// A mistake in one of the project's files.
#[repr(C)]
pub struct Problem {
    /// Else it is a warning.
    pub is_error: bool,
    pub file: *const c_char,
    /// 0 if it has none.
    pub line: u32,
    /// All of it, as `file:line: what is wrong; what to try`.
    pub text: *const c_char,
}

#[repr(C)]
pub struct Clock {
    /// How many ticks have been run.
    pub tick: u32,
    /// What `foesmith_advance` has left over of a tick, from 0 to 1: draw that far from `previous_pos` to `pos`.
    pub fraction: f32,
}

fn convert_agent(arena: &mut Arena, agent: AgentView<'_>) -> Agent {
    Agent {
        id: agent.id.0,
        name: arena.text(agent.name),
        kind: arena.text(agent.kind),
        team: arena.text(agent.team),
        state: arena.text(agent.state),
        pos: agent.pos.into(),
        previous_pos: agent.previous_pos.into(),
        vel: agent.vel.into(),
        desired_vel: agent.desired_vel.into(),
        facing: agent.facing.into(),
        radius: agent.radius,
        hp: agent.hp,
        max_hp: agent.max_hp,
        alive: agent.alive,
        on_ground: agent.on_ground,
        stopped: agent.stopped,
    }
}

/// Replaces what `arena` holds with an array of `items`, converted.
fn hand_out<T, C: 'static>(
    arena: &mut Arena,
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(&mut Arena, T) -> C,
) -> (*const C, usize) {
    arena.clear();
    let items = items.into_iter().map(|item| convert(arena, item)).collect();
    arena.array(items)
}

/// The agents and corpses, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_agents(
    session: *mut Session,
    agents: *mut *const Agent,
    count: *mut usize,
) -> Status {
    unsafe {
        with(session, |it| {
            OutArray::new("agents", agents, count)?.set(hand_out(
                &mut it.arenas.agents,
                it.game.agents(),
                convert_agent,
            ))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_agent(session: *mut Session, id: u32, agent: *mut Agent) -> Status {
    unsafe {
        with(session, |it| {
            let (out, agent) = (Out::new("agent", agent)?, it.game.agent(AgentId(id))?);
            out.set(convert_agent(it.arenas.agent.clear(), agent))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_shots(session: *mut Session, shots: *mut *const Shot, count: *mut usize) -> Status {
    let convert = |_: &mut Arena, shot: engine::ShotView| Shot {
        owner: shot.owner.0,
        pos: shot.pos.into(),
        vel: shot.vel.into(),
        radius: shot.radius,
        color: shot.color,
    };
    unsafe {
        with(session, |it| {
            OutArray::new("shots", shots, count)?.set(hand_out(&mut it.arenas.shots, it.game.shots(), convert))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_shapes(
    session: *mut Session,
    shapes: *mut *const Shape,
    count: *mut usize,
) -> Status {
    let convert = |arena: &mut Arena, shape: engine::ShapeView<'_>| {
        let (points, count) = arena.array(shape.points.into_iter().map(Vec2::from).collect());
        let (radius, color) = (shape.radius, shape.color);
        Shape { r#type: arena.text(shape.kind), points, count, radius, text: arena.text(shape.text), color }
    };
    unsafe {
        with(session, |it| {
            OutArray::new("shapes", shapes, count)?.set(hand_out(&mut it.arenas.shapes, it.game.shapes(), convert))
        })
    }
}

/// The lines of the last tick's `draw.hud`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_hud(
    session: *mut Session,
    lines: *mut *const *const c_char,
    count: *mut usize,
) -> Status {
    unsafe {
        with(session, |it| {
            OutArray::new("lines", lines, count)?.set(hand_out(&mut it.arenas.hud, it.game.hud(), Arena::text))
        })
    }
}

/// The map's rows of symbols, with what has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_tiles(
    session: *mut Session,
    rows: *mut *const *const c_char,
    count: *mut usize,
) -> Status {
    unsafe {
        with(session, |it| {
            let to_text = |arena: &mut Arena, row: String| arena.text(&row);
            OutArray::new("rows", rows, count)?.set(hand_out(&mut it.arenas.tiles, it.game.tiles(), to_text))
        })
    }
}

/// One field of an agent's memory. It fails if that holds a function, an agent or the like.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_memory(
    session: *mut Session,
    id: u32,
    key: *const c_char,
    value: *mut Value,
) -> Status {
    unsafe {
        with(session, |it| {
            let (out, value) = (Out::new("value", value)?, it.game.memory(AgentId(id), text("key", key)?)?);
            out.set(Value::new(it.arenas.memory.clear(), value.as_ref()))
        })
    }
}

/// The current errors and warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_problems(
    session: *mut Session,
    problems: *mut *const Problem,
    count: *mut usize,
) -> Status {
    let convert = |arena: &mut Arena, problem: engine::Diagnostic| Problem {
        is_error: problem.is_error(),
        file: arena.text(&problem.file),
        line: problem.line.unwrap_or(0),
        text: arena.text(&problem.to_string()),
    };
    unsafe {
        with(session, |it| {
            let out = OutArray::new("problems", problems, count)?;
            out.set(hand_out(&mut it.arenas.problems, it.game.problems(), convert))
        })
    }
}

/// The cheapest path, with no points if there is none. It suits the body of `agent`, unless that is `FOESMITH_NOBODY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_path(
    session: *mut Session,
    start: Vec2,
    goal: Vec2,
    agent: u32,
    points: *mut *const Vec2,
    count: *mut usize,
) -> Status {
    unsafe {
        with(session, |it| {
            let out = OutArray::new("points", points, count)?;
            let path = it.game.path(start.into(), goal.into(), optional_id(agent))?;
            out.set(hand_out(&mut it.arenas.path, path.unwrap_or_default(), |_, point| point.into()))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_line_of_sight(
    session: *mut Session,
    a: Vec2,
    b: Vec2,
    is_clear: *mut bool,
) -> Status {
    unsafe { with(session, |it| Out::new("is_clear", is_clear)?.set(it.game.line_of_sight(a.into(), b.into())?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_clock(session: *mut Session, clock: *mut Clock) -> Status {
    unsafe {
        with(session, |it| Out::new("clock", clock)?.set(Clock { tick: it.game.tick(), fraction: it.game.fraction() }))
    }
}

/// The same files, seed and calls give the same hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_hash(session: *mut Session, hash: *mut u64) -> Status {
    unsafe { with(session, |it| Out::new("hash", hash)?.set(it.game.hash())) }
}
