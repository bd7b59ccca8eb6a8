//! What a host does between two ticks.

use std::ffi::c_char;

use engine::AgentId;
use engine::nav::Cell;

use crate::arguments::{Out, Vec2, optional_id, text};
use crate::boundary::{Status, bad_argument};
use crate::session::{Session, with};
use crate::value::{Value, optional_value, table};

/// Takes over an agent's body until `foesmith_release`. With a null `vel` it is worked out from the last position, and
/// with a null `facing` the agent turns as it would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_drive(
    session: *mut Session,
    id: u32,
    pos: Vec2,
    vel: *const Vec2,
    facing: *const Vec2,
) -> Status {
    unsafe {
        let [vel, facing] = [vel, facing].map(|vector| vector.as_ref().map(|&vector| vector.into()));
        with(session, |it| Ok(it.game.drive(AgentId(id), pos.into(), vel, facing)?))
    }
}

/// Gives a driven body back to foesmith.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_release(session: *mut Session, id: u32) -> Status {
    unsafe { with(session, |it| Ok(it.game.release(AgentId(id))?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_spawn(session: *mut Session, kind: *const c_char, pos: Vec2, id: *mut u32) -> Status {
    unsafe { with(session, |it| Out::new("id", id)?.set(it.game.spawn(text("kind", kind)?, pos.into())?.0)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_despawn(session: *mut Session, id: u32) -> Status {
    unsafe { with(session, |it| Ok(it.game.despawn(AgentId(id))?)) }
}

/// Lands at the end of the next tick. `source` may be `FOESMITH_NOBODY`, and `data` null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_damage(
    session: *mut Session,
    id: u32,
    amount: f32,
    source: u32,
    data: *const Value,
) -> Status {
    unsafe { with(session, |it| Ok(it.game.damage(AgentId(id), amount, optional_id(source), table("data", data)?)?)) }
}

/// Lands at the end of the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_heal(session: *mut Session, id: u32, amount: f32) -> Status {
    unsafe { with(session, |it| Ok(it.game.heal(AgentId(id), amount)?)) }
}

/// Sends an event, which has the fields of the table `data` if that is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_send(
    session: *mut Session,
    id: u32,
    name: *const c_char,
    data: *const Value,
) -> Status {
    unsafe { with(session, |it| Ok(it.game.send(AgentId(id), text("name", name)?, table("data", data)?)?)) }
}

/// `source` may be `FOESMITH_NOBODY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_noise(session: *mut Session, pos: Vec2, radius: f32, source: u32) -> Status {
    unsafe { with(session, |it| Ok(it.game.noise(pos.into(), radius, optional_id(source))?)) }
}

/// `symbol` is one character of the map's legend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_set_tile(session: *mut Session, x: i32, y: i32, symbol: *const c_char) -> Status {
    unsafe {
        with(session, |it| {
            let symbol = text("symbol", symbol)?.parse().map_err(|_| bad_argument("`symbol` must be one character"))?;
            Ok(it.game.set_tile(Cell::new(x, y), symbol)?)
        })
    }
}

/// Changes a setting for every agent of a kind. Nil undoes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_tune(
    session: *mut Session,
    kind: *const c_char,
    key: *const c_char,
    value: *const Value,
) -> Status {
    unsafe { with(session, |it| Ok(it.game.tune(text("kind", kind)?, text("key", key)?, optional_value(value)?)?)) }
}

/// Changes a setting for one agent, as `self:set` does. Nil undoes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_set(
    session: *mut Session,
    id: u32,
    key: *const c_char,
    value: *const Value,
) -> Status {
    unsafe { with(session, |it| Ok(it.game.set(AgentId(id), text("key", key)?, optional_value(value)?)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_set_memory(
    session: *mut Session,
    id: u32,
    key: *const c_char,
    value: *const Value,
) -> Status {
    unsafe { with(session, |it| Ok(it.game.set_memory(AgentId(id), text("key", key)?, optional_value(value)?)?)) }
}

/// Holds or lets go of a key, named as in scripts' `input.down`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_set_key(session: *mut Session, key: *const c_char, down: bool) -> Status {
    let change = if down { engine::Input::press } else { engine::Input::release };
    unsafe { with(session, |it| text("key", key).map(|key| change(it.game.input(), key))) }
}

/// Moves scripts' `input.pointer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_point_at(session: *mut Session, pos: Vec2) -> Status {
    unsafe {
        with(session, |it| {
            let pos = Some(engine::Vec2::from(pos)).filter(|pos| pos.is_finite());
            pos.map(|pos| it.game.input().point_at(pos)).ok_or_else(|| bad_argument("`pos` must be finite"))
        })
    }
}
