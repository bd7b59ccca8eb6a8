//! Completes the name that is being typed in the console.

use super::InspectorView;
use crate::session::{Node, is_in_name};

/// The choices for the end of `typed`, and the offset of the text that they would replace.
pub(crate) fn complete(typed: &str, api_names: &[String], inspected: Option<&InspectorView>) -> (usize, Vec<String>) {
    let before = typed.trim_end_matches(is_in_name);
    let members = |owner: &str| {
        let members = api_names.iter().filter_map(|name| name.strip_prefix(owner));
        members.filter(|member| member.chars().all(is_in_name)).map(str::to_owned).collect::<Vec<_>>()
    };
    let inspection = inspected.map(|inspected| &inspected.inspection);
    let settings = || inspection.iter().flat_map(|it| &it.settings).map(|entry| entry.key.clone()).collect();
    let owner = &before[before.trim_end_matches(|it| is_in_name(it) || it == '.' || it == ':').len()..];
    let owner = owner.rsplit("..").next().unwrap_or(owner);
    let call = before.strip_suffix(['"', '\'']).and_then(|call| call.strip_suffix('('));

    let mut choices: Vec<String> = match owner {
        _ if call.is_some_and(|call| call.ends_with(":change_state") || call.ends_with(":in_state")) => {
            inspection.iter().flat_map(|it| it.chart.state_names()).map(str::to_owned).collect()
        }
        _ if call.is_some_and(|call| call.ends_with(":set")) => settings(),
        _ if before.matches(['"', '\'']).count() % 2 == 1 => Vec::new(),
        "" if before.len() == typed.len() => Vec::new(),
        "" => members("").into_iter().chain(inspected.map(|_| "self".to_owned())).collect(),
        "self.cfg." => settings(),
        "player." => members("agent."),
        _ if [".pos:", ".vel:", ".facing:", ".home:"].iter().any(|field| owner.ends_with(field)) => members("vector:"),
        _ if owner.ends_with(':') => members("agent:"),
        _ => match (owner.strip_prefix("self."), inspection) {
            (Some(""), Some(inspection)) => [members("agent."), fields("", &inspection.memory)].concat(),
            (Some(path), Some(inspection)) => fields(path, &inspection.memory),
            _ => members(owner),
        },
    };
    choices.retain(|choice| choice.starts_with(&typed[before.len()..]));
    choices.sort();
    choices.dedup();
    (before.len(), choices)
}

/// The names in the table that a path such as `plan.goal.` leads to.
fn fields(path: &str, nodes: &[Node]) -> Vec<String> {
    match path.split_once('.') {
        Some((key, rest)) => {
            nodes.iter().find(|node| node.key == key).map_or(Vec::new(), |node| fields(rest, &node.children))
        }
        None => nodes.iter().filter_map(|node| Some(node.accessor.as_ref()?.strip_prefix('.')?.to_owned())).collect(),
    }
}
