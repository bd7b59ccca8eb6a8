//! Notes the values and the results of calls that an inspected transition or entry reads.

use crate::script::host::describe::{describe, describe_flat};
use crate::script::host::{Cx, Read};
use crate::script::vm::raw::Val;
use crate::sim::AgentId;

/// A function of the API, by the name that a script calls it by.
pub(crate) enum Callee {
    Method(&'static str),
    Function(&'static str),
}

/// How a script would name something of `owner`'s: with no prefix if that is the inspected agent.
pub(super) fn prefix(cx: &Cx<'_>, owner: Val<'_>, separator: char) -> String {
    match owner {
        Val::Handle(id, _) if Some(AgentId(id)) == cx.host.probes.explanation.agent => String::new(),
        _ => format!("{}{separator}", describe_flat(cx, owner)),
    }
}

/// Notes a value, and leaves it on top of the stack.
pub(crate) fn note_value(cx: &mut Cx<'_>, name: &str, value: Val<'_>) {
    let read = Read::Value { name: name.to_owned(), value: describe(cx, value), remark: None };
    cx.host.probes.explanation.note(read);
    cx.stack.push(value);
}

/// Notes a call of the API, whose `results` are on top of the stack and are left there. With no `callee` the
/// call is left out.
#[cold]
pub(crate) fn note_call(cx: &mut Cx<'_>, callee: Option<Callee>, arguments: usize, results: usize) {
    let remark = cx.host.probes.explanation.remark.take();
    let Some(callee) = callee.filter(|_| results > 0) else { return };
    let (stack, first) = (cx.stack, cx.stack.len() + 1 - results);
    let list = |cx: &Cx<'_>, from: usize, to: usize| {
        (from..to).map(|at| describe(cx, stack.get(at))).collect::<Vec<_>>().join(", ")
    };
    let call = match callee {
        Callee::Method(name) => format!("{}{name}({})", prefix(cx, stack.get(1), ':'), list(cx, 2, arguments + 1)),
        Callee::Function(name) => format!("{name}({})", list(cx, 1, arguments + 1)),
    };
    let read = Read::Value { name: call, value: list(cx, first, first + 1), remark };
    cx.host.probes.explanation.note(read);
    (first..first + results).for_each(|position| stack.push(stack.get(position)));
}
