//! A repeatable order for `pairs`. Luau's own depends on the addresses of any agents and tables that are keys, or ever
//! were, which nothing records. So every table but a list is sorted.

use crate::script::host::Cx;
use crate::script::vm::raw::Val;
use crate::sim::AgentId;

/// Where a key is sorted to.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Text(Vec<u8>),
    Bool(bool),
    Vector([f32; 2]),
    Other,
    Agent(AgentId),
}

impl Rank {
    fn of(key: Val<'_>) -> Self {
        match key {
            Val::Number(number) => Self::Number(number),
            Val::Text(bytes) => Self::Text(bytes.to_vec()),
            Val::Bool(flag) => Self::Bool(flag),
            Val::Vector(vector) => Self::Vector(vector.to_array()),
            Val::Handle(id, _) => Self::Agent(AgentId(id)),
            Val::Nil | Val::Table(_) | Val::Other(_) => Self::Other,
        }
    }
}

/// All the keys of a table in order, or nil if Luau's own order is that already.
pub(super) fn order_keys<'a>(cx: &mut Cx<'a>, subject: Val<'a>) -> Result<Option<Val<'a>>, String> {
    let Val::Table(table) = subject else {
        return Err(format!("pairs: its argument must be a table, not {}", subject.kind()));
    };
    let (mut count, mut text_bytes, mut is_list) = (0, 0, true);
    table.for_each(|key, _| {
        count += 1;
        text_bytes += if let Val::Text(bytes) = key { bytes.len() } else { 0 };
        is_list &= matches!(key, Val::Number(number) if number == count as f64);
    });
    cx.host.budget.charge(count / 8 + text_bytes / 1024);
    if is_list || count == 1 {
        return Ok(None);
    }
    let mut ranked = Vec::with_capacity(count);
    table.for_each(|key, _| ranked.push((Rank::of(key), ranked.len())));
    ranked.sort_unstable_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));
    let mut places = vec![0; count];
    (1_u32..).zip(ranked).for_each(|(place, (_, visit))| places[visit] = place);

    let (keys, mut places) = (cx.stack.new_table(count), places.into_iter());
    table.for_each_with(keys, |keys, key, _| keys.set(Val::Number(places.next().unwrap_or(0).into()), key));
    Ok(Some(Val::Table(keys)))
}
