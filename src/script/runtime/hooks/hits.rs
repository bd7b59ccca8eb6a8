//! The hooks through which the engine's Lua reads hits, and changes their amounts.

use crate::script::host::hits::{data_table, handle_of, hit_table};
use crate::script::host::{Cx, LARGEST, Mind};
use crate::script::vm::raw::Val;
use crate::sim::WorldEvent;

/// The fields of the world's event at `index`, if that is a hit or a shot's impact.
pub(super) fn event_fields<'a>(cx: &mut Cx<'a>, index: usize) -> Option<Val<'a>> {
    Some(Val::Table(match cx.world.events().get(index)? {
        WorldEvent::Damaged(hit) | WorldEvent::Died(hit) => hit_table(cx, hit),
        WorldEvent::Impact { shooter, pos, target, data, .. } => {
            let table = data_table(cx, data.as_ref(), Some(*shooter));
            table.set(Val::text("pos"), Val::Vector(*pos));
            table.set(Val::text("target"), handle_of(cx, *target));
            table
        }
        _ => return None,
    }))
}

/// Goes on to the next incoming hit that a `before_damage` may want to see, and returns its target's id.
pub(super) fn next_hit<'a>(cx: &mut Cx<'a>) -> Option<Val<'a>> {
    let (hits, minds) = (&mut cx.host.hits, &cx.host.agents.minds);
    while let Some(hit) = hits.incoming.get(hits.seen) {
        hits.seen += 1;
        if minds.get(hit.target).is_some_and(Mind::sees_hits)
            && cx.world.agent(hit.target).is_some_and(|agent| agent.alive())
        {
            return Some(Val::Number(hit.target.0.into()));
        }
    }
    None
}

/// That hit as a table. It becomes the hit's data, so `damaged` has the fields that `before_damage` adds.
pub(super) fn open_hit<'a>(cx: &mut Cx<'a>) -> Option<Val<'a>> {
    let index = cx.host.hits.seen.checked_sub(1)?;
    let table = hit_table(cx, cx.host.hits.incoming.get(index)?);
    let key = cx.host.hits.keep(table);
    cx.host.hits.incoming[index].data = Some(key);
    Some(Val::Table(table))
}

/// Gives that hit another amount, and returns it. Armour that takes off more than there is leaves 0.
pub(super) fn set_hit_amount<'a>(cx: &mut Cx<'a>, amount: Val<'a>) -> Result<Val<'a>, String> {
    let number = amount.as_number().filter(|number| !number.is_nan()).ok_or_else(|| {
        format!("`before_damage` must return a number or nothing, not {}; return 0 to block the hit", amount.kind())
    })?;
    let (number, hits) = (number.clamp(0.0, LARGEST), &mut cx.host.hits);
    if let Some(hit) = hits.seen.checked_sub(1).and_then(|index| hits.incoming.get_mut(index)) {
        hit.amount = number as f32;
    }
    Ok(Val::Number(number))
}
