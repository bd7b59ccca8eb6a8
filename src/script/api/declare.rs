//! How a Lua function is declared. Its binding, its reference entry and its editor definition all come from here.
//!
//! Only `reference`, which runs as a test, reads the descriptions and types.

use crate::script::host::{Cx, Mind, Native};
use crate::script::inspect::reads::Callee;
use crate::sim::Agent;

#[cfg_attr(not(test), allow(dead_code))]
pub(crate) struct Group {
    pub title: &'static str,
    pub intro: &'static [&'static str],
    pub functions: &'static [Function],
}

#[cfg_attr(not(test), allow(dead_code))]
pub(crate) struct Function {
    /// As it is called: `wait`, `grid.cell`, `self:move_to`, `agent:heal` or `vector:length`.
    pub name: &'static str,
    /// Lines of Markdown, ending in an example.
    pub doc: &'static [&'static str],
    pub params: &'static [Param],
    /// The LuaLS types of its results, separated by commas.
    pub returns: fn() -> String,
    /// Whether `lua/wrappers.lua` or `lua/sandbox.lua` makes other results from the native ones.
    pub has_lua_wrapper: bool,
    pub native: Native,
}

/// A parameter of a function, or a key of a table that a script writes.
#[cfg_attr(not(test), allow(dead_code))]
pub(crate) struct Param {
    pub name: &'static str,
    /// In LuaLS's notation, ending in `?` if it may be left out.
    pub lua_type: fn() -> String,
    pub doc: &'static str,
}

/// A table with known keys.
pub(crate) struct Class {
    pub name: &'static str,
    pub keys: &'static [Param],
}

#[cfg_attr(not(test), allow(dead_code))]
pub(crate) struct Field<Push> {
    pub name: &'static str,
    pub lua_type: &'static str,
    pub doc: &'static str,
    pub push: Push,
}

pub(crate) type AgentField = Field<fn(&Cx<'_>, &Agent, &Mind)>;
/// Named with its library, as in `world.time`.
pub(crate) type LibraryField = Field<fn(&Cx<'_>)>;

impl Function {
    /// What stands before the dot or colon.
    pub fn owner(&self) -> Option<&'static str> {
        self.name.split_once(['.', ':']).map(|(owner, _)| owner)
    }

    pub fn short_name(&self) -> &'static str {
        self.name.rsplit(['.', ':']).next().unwrap_or(self.name)
    }

    /// Whether it is called on an agent.
    pub fn is_method(&self) -> bool {
        matches!(self.owner(), Some("self" | "agent"))
    }

    /// How the inspector names a call of it, if its result helps to explain a transition.
    pub fn callee(&self) -> Option<Callee> {
        let callee = if self.is_method() { Callee::Method(self.short_name()) } else { Callee::Function(self.name) };
        (!self.has_lua_wrapper && self.name != "vec").then_some(callee)
    }

    /// The name that error messages give it.
    pub fn title(&self) -> &'static str {
        if self.name.contains(':') { self.short_name() } else { self.name }
    }
}

/// Declares a group of functions. A body returns `Result<_, String>`; `as "types"` gives the results of a function
/// that has a Lua wrapper.
macro_rules! api {
    (
        $(#[doc = $intro:literal])*
        $group:ident = $title:literal;
        $(
            $(#[doc = $doc:literal])*
            $name:literal => fn $rust:ident($cx:ident $(, $param:ident: $type:ty)*) -> $result:ty $(as $lua_result:literal)? $body:block
        )*
    ) => {
        pub(super) const $group: Group = Group { title: $title, intro: &[$($intro),*], functions: &[$($rust::DECLARED),*] };
        $(
            mod $rust {
                use super::*;

                #[allow(unused_variables)]
                #[inline(always)]
                fn body<'a>($cx: &mut Cx<'a> $(, $param: $type)*) -> Result<$result, String> $body

                #[allow(unused_mut, unused_variables, unused_assignments)]
                fn native<'a>(cx: &mut Cx<'a>) -> Result<usize, String> {
                    let given = cx.stack.len();
                    cx.stack.pad(DECLARED.params.len());
                    let mut position = 0;
                    $(
                        position += 1;
                        let $param = <$type>::read_at(cx, position).map_err(|why| wrong_argument(cx, &DECLARED, position, why))?;
                    )*
                    let results = body(cx $(, $param)*).map_err(|why| format!("{}: {why}", DECLARED.title()))?.give(cx);
                    if cx.host.probes.explanation.is_recording() {
                        $crate::script::inspect::reads::note_call(cx, DECLARED.callee(), given, results);
                    }
                    Ok(results)
                }

                #[allow(clippy::extra_unused_lifetimes)]
                fn result_types<'a>() -> String {
                    [$($lua_result.to_owned(),)? <$result>::lua_types()][0].clone()
                }

                pub(super) const DECLARED: Function = Function {
                    name: $name,
                    doc: &[$($doc),*],
                    params: &[$(Param { name: stringify!($param), lua_type: type_of!($type), doc: "" }),*],
                    returns: result_types,
                    has_lua_wrapper: !<[&str]>::is_empty(&[$($lua_result)?]),
                    native,
                };
            }
        )*
    };
}

/// A function that gives the LuaLS type of an argument type, which may mention `'a`.
macro_rules! type_of {
    ($type:ty) => {{
        #[allow(clippy::extra_unused_lifetimes)]
        fn lua_type<'a>() -> String {
            <$type as Arg<'a>>::lua_type()
        }
        lua_type
    }};
}

/// Declares a table of options. Every key may be left out, as may the table, and any other key is an error.
macro_rules! options {
    ($name:ident { $(#[doc = $doc:literal] $key:ident: $type:ty,)* }) => {
        #[derive(Default)]
        pub(super) struct $name<'a> {
            $(pub $key: Option<$type>,)*
            call: std::marker::PhantomData<&'a ()>,
        }

        impl $name<'_> {
            pub const CLASS: Class = Class {
                name: stringify!($name),
                keys: &[$(Param { name: stringify!($key), lua_type: type_of!(Option<$type>), doc: $doc }),*],
            };
        }

        impl<'a> Arg<'a> for $name<'a> {
            fn lua_type() -> String {
                format!("{}?", stringify!($name))
            }

            #[inline]
            fn read(cx: &Cx<'a>, value: Val<'a>) -> Result<Self, String> {
                let mut options = Self::default();
                for (key, value) in option_entries(value)? {
                    match key {
                        $(Val::Text(name) if name == stringify!($key).as_bytes() => {
                            let wrong = |why| format!("has a `{}` that {why}", stringify!($key));
                            options.$key = Some(<$type>::read(cx, value).map_err(wrong)?);
                        })*
                        _ => return Err(unknown_key(key, &Self::CLASS)),
                    }
                }
                Ok(options)
            }
        }
    };
}

pub(super) use {api, options, type_of};
