//! The types of arguments. Each checks what a script passed, so that nothing wrong, huge or NaN reaches the world.

use glam::Vec2;

use super::declare::{Class, Function};
use crate::diagnostic::suggest;
use crate::script::host::describe::{describe_flat, describe_key};
use crate::script::host::handles::detached_fields;
use crate::script::host::{Cx, LARGEST};
use crate::script::vm::raw::{Slot, Val};
use crate::script::vm::value::lossy;
use crate::sim::{self, Agent, AgentId, Color, Target};

/// Tiles a second.
pub(super) const FASTEST: f32 = 1000.0;
/// Bytes.
const MAX_NAME_LENGTH: usize = 200;

pub(super) trait Arg<'a>: Sized {
    fn lua_type() -> String;

    /// The error completes a sentence about the argument, such as "must be a number, not nil".
    fn read(cx: &Cx<'a>, value: Val<'a>) -> Result<Self, String>;

    #[inline]
    fn read_at(cx: &Cx<'a>, position: usize) -> Result<Self, String> {
        Self::read(cx, cx.stack.get(position))
    }
}

#[cold]
pub(super) fn must_be(wanted: &str, value: Val<'_>) -> String {
    format!("must be {wanted}, not {}", value.kind())
}

#[cold]
pub(super) fn wrong_argument(cx: &Cx<'_>, function: &Function, position: usize, why: String) -> String {
    let (name, first) = (function.params[position - 1].name, cx.stack.get(1));
    let is_library = first.as_table().is_some_and(|table| table.is_frozen() && table.metatable().is_some());
    let hint = match function.name.split_once(':') {
        Some((owner, method)) if position == 1 && !matches!(first, Val::Handle(..)) => {
            format!("; call it with a colon, as in `{owner}:{method}(…)`")
        }
        // With a dot, the first argument is taken for the agent and the others move up.
        Some((owner, method))
            if function.is_method()
                && matches!(cx.stack.get(position), Val::Nil)
                && cx.stack.agent(1) != cx.host.agents.current =>
        {
            format!("; if it was called with a dot, use a colon, as in `{owner}:{method}(…)`")
        }
        None if position == 1 && is_library => format!("; call it with a dot, as in `{}(…)`", function.name),
        _ => String::new(),
    };
    let name = if name == "me" { "self" } else { name };
    format!("{}: argument `{name}` {why}{hint}", function.title())
}

/// The entries of a table of options, which may be left out.
#[inline]
pub(super) fn option_entries(value: Val<'_>) -> Result<impl Iterator<Item = (Val<'_>, Val<'_>)>, String> {
    match value {
        Val::Nil | Val::Table(_) => Ok(value.as_table().into_iter().flat_map(Slot::entries)),
        other => Err(must_be("a table", other)),
    }
}

#[cold]
pub(super) fn unknown_key(key: Val<'_>, class: &Class) -> String {
    let Some(name) = key.as_str() else {
        return format!("must have names as keys, as in `{{ {} = … }}`", class.keys[0].name);
    };
    let hint = suggest(name, class.keys.iter().map(|key| key.name));
    format!("has an unknown key `{}`; {hint}", lossy(name.as_bytes(), 60))
}

/// Implements [`Arg`] from a LuaLS type and a reader.
macro_rules! arg {
    ($type:ty, $lua_type:literal, |$cx:pat_param, $value:ident| $read:expr) => {
        impl<'a> Arg<'a> for $type {
            fn lua_type() -> String {
                $lua_type.into()
            }

            #[inline]
            fn read($cx: &Cx<'a>, $value: Val<'a>) -> Result<Self, String> {
                $read
            }
        }
    };
}
pub(super) use arg;

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    fn lua_type() -> String {
        T::lua_type() + "?"
    }

    #[inline]
    fn read(cx: &Cx<'a>, value: Val<'a>) -> Result<Self, String> {
        if let Val::Nil = value { Ok(None) } else { T::read(cx, value).map(Some) }
    }
}

#[inline]
fn number_within(value: Val<'_>, lowest: f64, highest: f64) -> Result<f64, String> {
    match value {
        Val::Number(number) if (lowest..=highest).contains(&number) => Ok(number),
        Val::Number(_) => Err(must_be(&format!("from {lowest} to {highest}"), value)),
        _ => Err(must_be("a number", value)),
    }
}

/// A size, distance or amount: 0 or more.
pub(super) struct Size(pub f32);
pub(super) struct Speed(pub f32);
pub(super) struct Count(pub usize);
/// Given in seconds.
pub(super) struct Ticks(pub u32);
/// A number that stays in Lua, so that it may be anything.
pub(super) struct AnyNumber(pub f64);
/// A vector that stays in Lua.
pub(super) struct AnyVector(pub Vec2);
/// A position, or an agent for its position.
pub(super) struct Place(pub Vec2);
/// An agent that is in the world, as a method's `self`.
pub(super) struct Me<'a>(pub &'a Agent);
/// One of the map's areas, given by name.
pub(super) struct AreaName(pub sim::Area);
/// Anything that can be shown as text.
pub(super) struct Text(pub String);
pub(super) struct Callback<'a>(pub Slot<'a>);

arg!(Val<'a>, "any", |_, value| Ok(value));
arg!(f32, "number", |_, value| Ok(number_within(value, -LARGEST, LARGEST)? as f32));
arg!(Size, "number", |_, value| Ok(Self(number_within(value, 0.0, LARGEST)? as f32)));
arg!(Speed, "number", |_, value| Ok(Self(number_within(value, 0.0, FASTEST.into())? as f32)));
arg!(Count, "integer", |_, value| Ok(Self(number_within(value, 0.0, 1e9)? as usize)));
arg!(Ticks, "number", |_, value| Ok(Self(sim::ticks(number_within(value, 0.0, LARGEST)?))));
arg!(AnyNumber, "number", |_, value| value.as_number().map(Self).ok_or_else(|| must_be("a number", value)));
arg!(AreaName, "string", |cx, value| {
    let (name, areas) = (<&str>::read(cx, value)?, &cx.world.level().areas);
    areas.get(name).copied().map(Self).ok_or_else(|| {
        let hint = match areas.is_empty() {
            true => "add it under [areas] in the map".to_owned(),
            false => crate::diagnostic::suggest(name, areas.keys()),
        };
        format!("is not an area: `{name}`; {hint}")
    })
});
arg!(Slot<'a>, "table", |_, value| value.as_table().ok_or_else(|| must_be("a table", value)));
arg!(bool, "boolean", |_, value| if let Val::Bool(flag) = value {
    Ok(flag)
} else {
    Err(must_be("true or false", value))
});

arg!(&'a str, "string", |_, value| match value {
    Val::Text(bytes) if bytes.len() > MAX_NAME_LENGTH => Err(format!("must be at most {MAX_NAME_LENGTH} bytes long")),
    _ => value.as_str().ok_or_else(|| must_be("a string", value)),
});

arg!(Text, "string|number", |cx, value| match value {
    Val::Text(bytes) => Ok(Self(lossy(bytes, MAX_NAME_LENGTH))),
    Val::Number(_) | Val::Vector(_) | Val::Handle(..) | Val::Bool(_) => Ok(Self(describe_flat(cx, value))),
    _ => Err(must_be("a string", value)),
});

arg!(Callback<'a>, "function", |_, value| match value {
    Val::Other(slot) if slot.type_name() == "function" => Ok(Self(slot)),
    _ => Err(must_be("a function", value)),
});

arg!(Color, "string", |cx, value| {
    Color::parse(<&str>::read(cx, value)?)
        .map_err(|hint| format!("is not a colour: `{}`; {hint}", describe_key(cx, value)))
});

arg!(AnyVector, "Vec", |_, value| match value {
    Val::Vector(vector) => Ok(Self(vector)),
    _ => Err(must_be("a vector", value)),
});

arg!(Vec2, "Vec", |_, value| match value {
    Val::Vector(vector) if vector.abs().cmple(Vec2::splat(LARGEST as f32)).all() => Ok(vector),
    Val::Vector(_) => Err(must_be(&format!("a vector of numbers up to {LARGEST}"), value)),
    _ => Err(must_be("a vector", value) + "; make one with `vec(x, y)`"),
});

arg!(AgentId, "Agent", |_, value| if let Val::Handle(id, _) = value {
    Ok(AgentId(id))
} else {
    Err(must_be("an agent", value))
});

arg!(Target, "Agent|Vec", |cx, value| match value {
    Val::Handle(id, _) if cx.world.agent(AgentId(id)).is_some() => Ok(Self::Agent(AgentId(id))),
    _ => Place::read(cx, value).map(|Place(pos)| Self::Point(pos)),
});

arg!(Place, "Agent|Vec", |cx, value| match value {
    Val::Handle(id, slot) => match cx.agent(AgentId(id)) {
        Some(agent) => Ok(Self(agent.pos)),
        None => Self::read(cx, detached_fields(slot).ok_or("is not in the world yet")?.get(Val::text("pos"))),
    },
    Val::Vector(_) => Vec2::read(cx, value).map(Self),
    Val::Number(_) | Val::Table(_) => Err(must_be("an agent or a position", value) + "; make one with `vec(x, y)`"),
    _ => Err(must_be("an agent or a position", value)),
});

impl<'a> Arg<'a> for Me<'a> {
    fn lua_type() -> String {
        "Agent".into()
    }

    fn read(cx: &Cx<'a>, value: Val<'a>) -> Result<Self, String> {
        let id = AgentId::read(cx, value)?;
        cx.world.agent(id).map(Self).ok_or_else(|| match cx.agent(id) {
            Some(_) => "was spawned in this tick, and starts on the next".into(),
            None => "is not in the world; check its `alive` first".into(),
        })
    }

    #[inline]
    fn read_at(cx: &Cx<'a>, position: usize) -> Result<Self, String> {
        match cx.stack.agent(position).and_then(|id| cx.world.agent(id)) {
            Some(agent) => Ok(Self(agent)),
            None => Self::read(cx, cx.stack.get(position)),
        }
    }
}

impl Me<'_> {
    #[inline]
    pub fn speed_or_own(&self, speed: Option<Speed>) -> f32 {
        speed.map_or(self.0.stats.speed, |Speed(speed)| speed)
    }
}
