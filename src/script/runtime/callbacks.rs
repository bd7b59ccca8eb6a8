//! The host's answers to Luau's most frequent calls: at every step, every turn and every method call.

use super::hooks;
use crate::script::api::handle;
use crate::script::host::{Cx, Host, Native, Scope, catch};
use crate::script::vm::raw::Callbacks;
use crate::sim::AgentId;

impl Callbacks for Host {
    #[inline]
    fn step(scope: &mut Scope<'_>) -> bool {
        scope.host.budget.guard.step()
    }

    fn allocated_large_block(scope: &mut Scope<'_>, bytes: usize) {
        scope.host.budget.guard.note_large_block(bytes);
    }

    fn interrupted(cx: &mut Cx<'_>) -> String {
        catch::interrupted(cx)
    }

    #[inline]
    fn start_turn(cx: &mut Cx<'_>) -> Result<usize, String> {
        hooks::begin_turn(cx)
    }

    fn member_named(name: &[u8]) -> Option<usize> {
        handle::member_named(name)
    }

    #[inline]
    fn read_member(cx: &mut Cx<'_>, id: u32, member: usize) -> Result<usize, String> {
        handle::read(cx, AgentId(id), Some(member))
    }

    #[inline]
    fn native_method(scope: &Scope<'_>, member: usize) -> Option<Native> {
        *scope.host.anchors.native_members.get(member)?
    }

    fn find_method(cx: &mut Cx<'_>) -> Result<usize, String> {
        handle::find_method(cx)
    }
}
