//! Lints: what loads but can never happen, such as an event that nothing sends or an entry that is never reached.

use mlua::Table;

use super::place::{Place, Places};
use super::read::{Draft, can_be_done};
use super::table::has_any;
use crate::diagnostic::{Diagnostic, closest};
use crate::project::Sources;
use crate::reserved;
use crate::script::host::{Lint, List};
use crate::script::vm::value::is_in_name;

/// Checks an event that `state` waits for.
pub(super) fn check_event(event: &str, state: &Table, place: impl FnOnce() -> Place) -> Option<Lint> {
    let hint: String = match event {
        "done" if !can_be_done(state) => "`done` reaches only the state whose own `run` or list has ended".into(),
        _ if reserved::EVENTS.contains(&event) => return None,
        "death" | "dead" | "killed" => "did you mean `died`?".into(),
        _ => format!("did you mean `{}`?", closest(event, reserved::EVENTS)?),
    };
    let Place { file, line } = place();
    let warning = Diagnostic::warning(file, line, format!("nothing sends `{event}` to this state")).with_hint(hint);
    Some(Lint { warning, unless_mentioned: Some(("on", event.to_owned())) })
}

/// Checks every state for keys that its place in a tree makes useless, and every list for an entry it cannot reach.
pub(super) fn check_lists(draft: &Draft, places: &Places<'_>) -> Vec<Lint> {
    let of_state = |state| idle_keys(draft, places, state).chain(unreachable_entry(draft, state));
    (0..draft.states.len()).flat_map(of_state).collect()
}

fn idle_keys(draft: &Draft, places: &Places<'_>, state: usize) -> impl Iterator<Item = Lint> {
    const AT_ONCE: &str = "an entry with nothing to do succeeds at once, so give it a `run` or an `update`";
    let (table, info) = (&draft.states[state], &draft.chart.states[state]);
    let (listed_in, is_instant) = (draft.chart.listed_in(state), draft.is_instant(state));
    let rules = [
        ("score", listed_in != Some(List::Utility), "only a `utility` list scores its entries"),
        ("weight", listed_in != Some(List::Random), "only a `random` list weighs its entries"),
        ("margin", info.list != Some(List::Utility), "it belongs beside a `utility` list"),
        ("no_repeat", info.list != Some(List::Random), "it belongs beside a `random` list"),
    ];
    let need_time = ["timeout", "min_time", "interval", "transitions", "on"].map(|key| (key, is_instant, AT_ONCE));
    let idle = rules.into_iter().chain(need_time).filter(move |&(key, is_idle, _)| is_idle && has_any(table, &[key]));
    idle.map(move |(key, _, hint)| {
        let Place { file, line } = places.of_key(table, key);
        let warning = Diagnostic::warning(file, line, format!("`{key}` has no effect on `{}`", info.name));
        Lint { warning: warning.with_hint(hint), unless_mentioned: None }
    })
}

/// The first entry that `state`'s list cannot get to, because of the one before it.
fn unreachable_entry(draft: &Draft, state: usize) -> Option<Lint> {
    let (chart, entries) = (&draft.chart, draft.chart.children(state).collect::<Vec<_>>());
    let list = chart.states[state].list?;
    entries.windows(2).find_map(|pair| {
        let (table, before, entry) = (&draft.states[pair[0]], &chart.states[pair[0]].name, &chart.states[pair[1]]);
        let (why, hint) = match list {
            List::Selector if !can_be_done(table) && !has_any(table, &["when", "cooldown", "timeout"]) => {
                ("is always ready and never fails", format!("give `{before}` a `when`, or put it last"))
            }
            List::Sequence if !can_be_done(table) && !draft.is_instant(pair[0]) => {
                ("never succeeds", format!("give `{before}` a `run` that returns, since a `timeout` is a failure"))
            }
            _ => return None,
        };
        let message = format!("`{}` is never reached, because `{before}` {why}", entry.name);
        let warning = Diagnostic::warning(&*entry.file, entry.line, message).with_hint(hint);
        Some(Lint { warning, unless_mentioned: Some(("name", entry.name.to_string())) })
    })
}

/// The lint's warning, unless a script has the name in quotes elsewhere, and so may send that event or go to that entry.
pub(crate) fn warning<'a>(lint: &'a Lint, sources: &Sources) -> Option<&'a Diagnostic> {
    let Some((own_key, name)) = &lint.unless_mentioned else { return Some(&lint.warning) };
    let mentions = |text: &str, quote: char| {
        let name = format!("{quote}{name}{quote}");
        text.match_indices(&name).any(|(at, _)| {
            let key = text[..at]
                .trim_end()
                .strip_suffix('=')
                .map(str::trim_end)
                .and_then(|before| before.strip_suffix(own_key));
            key.is_none_or(|before| before.ends_with(is_in_name))
        })
    };
    let mut texts = sources.paths().filter_map(|path| sources.text(path));
    (!texts.any(|text| mentions(text, '"') || mentions(text, '\''))).then_some(&lint.warning)
}
