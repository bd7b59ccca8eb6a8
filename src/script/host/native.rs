//! What ties the host to `vm`, which knows none of its types.

use mlua::{IntoLuaMulti, Lua};

use super::context::{Acts, Cx, Host, Scope};
use crate::script::vm::raw::{self, Context, Family, Shorten, Stack};
use crate::sim::AgentId;

/// A native function. It returns how many values it pushed, or the message of an error to raise.
pub(crate) type Native = raw::Native<Host>;

impl Context for Host {
    type Scope<'s> = Scope<'s>;
    type Cx<'a> = Cx<'a>;

    #[inline]
    fn cx<'a>(scope: &'a mut Scope<'_>, stack: Stack<'a>) -> Cx<'a> {
        let acts = scope.acts.as_mut().map(|acts| Acts { navigator: acts.navigator, commands: acts.commands });
        Cx { stack, host: scope.host, world: scope.world, acts }
    }
}

impl Scope<'_> {
    /// Lends this scope to the native functions that `work` causes to be called.
    pub fn lend<R>(&mut self, work: impl FnOnce() -> R) -> R {
        raw::lend::<Host, R>(self, work)
    }

    /// Gives Rust code the view that a native function called with `arguments` has.
    pub fn with_stack<R>(
        &mut self,
        lua: &Lua,
        arguments: impl IntoLuaMulti,
        work: impl FnOnce(&mut Cx<'_>) -> R,
    ) -> mlua::Result<R> {
        raw::with_stack::<Host, R>(lua, self, arguments, work)
    }
}

impl Stack<'_> {
    /// The agent whose handle is at `position`.
    #[inline]
    pub fn agent(self, position: usize) -> Option<AgentId> {
        self.handle(position).map(AgentId)
    }
}

impl Family for &'static Cx<'static> {
    type At<'b> = &'b Cx<'b>;
}

impl<'a> Shorten<'a> for &'a Cx<'a> {
    type Family = &'static Cx<'static>;

    fn shorten<'b>(self) -> &'b Cx<'b>
    where
        'a: 'b,
    {
        self
    }
}
