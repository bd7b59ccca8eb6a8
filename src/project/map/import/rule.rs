//! `[[convert]]`: a rule that selects tiles or objects of an imported level, and says what they become.

use std::collections::BTreeSet;
use std::fmt;

use super::model::ImportedLevel;
use super::selector::Selector;
use crate::diagnostic::suggest;
use crate::project::document::Node;
use crate::project::map::keys::TOP_KEYS;
use crate::project::map::legend::{Legend, START};
use crate::project::text::excerpt;

const MAX_RULES: usize = 256;
const SELECTORS: [&str; 6] = ["layer", "property", "tile", "value", "object", "collision"];
const RESULTS: [&str; 3] = ["symbol", "kind", "area"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Makes {
    Symbol(char),
    Kind(String),
    Area,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub selector: Selector,
    pub makes: Makes,
}

impl Rule {
    pub fn makes_anything(&self, level: &ImportedLevel) -> bool {
        match self.makes {
            Makes::Area => self.selector.selects_any_object(level),
            _ => self.selector.selects_any(level),
        }
    }
}

/// The rules that can be read, each with its table.
pub(super) fn read_rules<'a>(convert: Node<'a>, legend: &Legend) -> Vec<(Rule, Node<'a>)> {
    let tables = convert.tables("tables, each under [[convert]]");
    if let Some(extra) = tables.get(MAX_RULES) {
        extra.reject(format!("there are more than {MAX_RULES} rules"), "list several ids in one `tile`");
        return Vec::new();
    }
    tables.into_iter().filter_map(|table| Some((read_rule(table, legend)?, table))).collect()
}

fn read_rule(table: Node, legend: &Legend) -> Option<Rule> {
    if !table.is_table() {
        return table.expected("a table under [[convert]]");
    }
    if let Some(field) = table.fields().find(|field| TOP_KEYS.contains(&field.key)) {
        return field.misplaced("[[convert]]");
    }
    table.allow("a rule", &[SELECTORS.as_slice(), &RESULTS].concat());
    // A key that is given and cannot be read must not leave a rule that selects more than was meant.
    let text = |node: Node| node.text().map(str::to_owned);
    let flag = |key| table.get(key).map_or(Some(false), Node::flag);
    let selector = Selector {
        layer: table.optional("layer", text)?,
        layer_index: None,
        property: table.optional("property", text)?,
        tiles: table.optional("tile", read_ids)?,
        value: table.optional("value", |it| if it.is_text() { it.name() } else { Some(it.source().to_owned()) })?,
        object: table.optional("object", Node::name)?,
        collision: flag("collision")?,
    };
    if selector == Selector::default() {
        return table.fail("this rule selects nothing", format!("give any of {}", SELECTORS.join(", ")));
    }
    let makes = match (table.get("symbol"), table.get("kind"), flag("area")?) {
        (Some(symbol), None, false) => Makes::Symbol(read_symbol(symbol, legend)?),
        (None, Some(kind), false) => Makes::Kind(kind.name()?),
        (None, None, true) => Makes::Area,
        _ => {
            return table
                .fail("a rule makes one thing", "give it one of symbol = \"#\", kind = \"NAME\" or area = true");
        }
    };
    Some(Rule { selector, makes })
}

fn read_ids(node: Node) -> Option<BTreeSet<u32>> {
    let ids =
        if node.as_whole().is_some() { vec![node] } else { node.items("a list of tiles' ids, such as [12, 13]")? };
    ids.into_iter().map(|id| id.whole(0..=u32::MAX - 1)).collect()
}

fn read_symbol(node: Node, legend: &Legend) -> Option<char> {
    let symbol: char = node.text()?.parse().ok().or_else(|| node.expected("one character"))?;
    if legend.tiles.contains_key(&symbol) {
        return Some(symbol);
    }
    let hint = match symbol == START || legend.spawns.contains_key(&symbol) {
        true => "to place an agent, write kind = \"NAME\" in place of `symbol`".to_owned(),
        false => format!("under [legend], add {} = {{ solid = true }}", toml_edit::Key::new(symbol)),
    };
    node.fail(format!("{symbol:?} is not a tile of the legend"), hint)
}

/// For a rule that selects nothing. It points at the first name in the rule that the level does not have.
pub(super) fn warn_of_no_match(level: &ImportedLevel, selector: &Selector, table: Node) {
    let layers = level.layers.iter().flat_map(|it| it.groups.iter().map(|group| &**group).chain([&*it.name]));
    let values = level.layers.iter().flat_map(|it| &it.int_grid).flat_map(|grid| grid.names.values());
    let labels = level.objects().flat_map(|it| [&it.class, &it.name]).chain(level.tile_infos().map(|it| &it.class));
    let value = selector.value.clone().filter(|value| selector.property.is_none() && value.parse::<u32>().is_err());
    let names: [(&str, &Option<String>, BTreeSet<&str>); 4] = [
        ("layer", &selector.layer, layers.collect()),
        ("property", &selector.property, level.property_names()),
        ("value", &value, values.map(String::as_str).collect()),
        ("object", &selector.object, labels.map(|label| label.trim()).collect()),
    ];
    for (key, wanted, mut known) in names {
        let Some((wanted, node)) = wanted.as_ref().zip(table.get(key)) else { continue };
        known.remove("");
        let ignores_case = ["value", "object"].contains(&key);
        if !known.iter().any(|name| name == wanted || ignores_case && name.eq_ignore_ascii_case(wanted)) {
            return node.warn(format!("{} has no {key} `{}`", level.file, excerpt(wanted)), suggest(wanted, known));
        }
    }
    table.warn(format!("this rule selects nothing in {}", level.file), "all that a rule gives must match");
}

/// As TOML. Guessed rules, which are all that is written, use no `tile`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Selector { layer, property, value, object, collision, .. } = &self.selector;
        writeln!(f, "[[convert]]")?;
        for (key, text) in [("layer", layer), ("property", property), ("value", value), ("object", object)] {
            text.iter().try_for_each(|text| writeln!(f, "{key} = {}", toml_edit::Value::from(text)))?;
        }
        if *collision {
            writeln!(f, "collision = true")?;
        }
        match &self.makes {
            Makes::Symbol(symbol) => writeln!(f, "symbol = \"{symbol}\""),
            Makes::Kind(kind) => writeln!(f, "kind = {}", toml_edit::Value::from(kind)),
            Makes::Area => writeln!(f, "area = true"),
        }
    }
}
