//! What `foesmith import` writes and says: a map's TOML with guessed rules, and what those leave out.

use std::collections::BTreeMap;

use super::convert::{Converted, convert};
use super::guess::Guess;
use super::ldtk::LevelName;
use super::model::{ImportedLevel, Layer};
use super::placing::OtherObjects;
use super::rule::{Makes, Rule};
use super::selector::Selector;
use super::{IMPORTABLE, read_level};
use crate::Diagnostic;
use crate::project::map::format::Format;
use crate::project::map::model::SIDE_VIEW_GRAVITY;
use crate::project::map::moving_ai;
use crate::project::text::excerpt;
use crate::project::{Limits, Sources};
use crate::sim::Level;

/// Names in one note, and rules offered as comments.
const MAX_LISTED: usize = 12;

pub(crate) struct Proposal {
    pub toml: String,
    /// What was guessed or left out, and what to do if that is wrong.
    pub notes: Vec<String>,
}

/// The level to import.
pub(crate) struct Source<'a> {
    /// As [`Sources`] calls the file.
    pub path: &'a str,
    /// What the map's `import` is to say.
    pub link: &'a str,
    pub level: Option<&'a str>,
}

impl Proposal {
    /// `kinds` are those that rules may use.
    pub fn new(source: &Source, sources: &Sources, kinds: &[String], limits: &Limits) -> Result<Self, Diagnostic> {
        let error = |message: &str| Diagnostic::error(source.path, None, message);
        let format = Format::of_import(source.path);
        let format = format.ok_or_else(|| error("this cannot be imported").with_hint(format!("give {IMPORTABLE}")))?;
        let text = sources.get(source.path).ok_or_else(|| error("there is no such file"))??;
        let mut proposal = Self { toml: format!("import = {}\n", quoted(source.link)), notes: Vec::new() };
        let wanted = source.level.map(|name| LevelName { name, file: "--level", line: None });
        let level = match format {
            Format::MovingAi => moving_ai::read(source.path, text, limits).map(|_| None)?,
            _ => Some(read_level(source.path, text, wanted, sources, limits)?),
        };
        if source.level.is_some() && !level.as_ref().is_some_and(ImportedLevel::is_ldtk) {
            return Err(error("only an LDtk project has levels to choose from").with_hint("leave out --level"));
        }
        let Some(level) = level else { return Ok(proposal) };
        if let Some(name) = source.level.or(level.level_names.first().map(String::as_str)) {
            proposal.toml += &format!("level = {}\n", quoted(name));
            let others = list(level.level_names.iter().filter(|other| *other != name).map(|other| named(other)));
            if !others.is_empty() {
                proposal.notes.push(format!("This is the level {}. --level picks another: {others}.", named(name)));
            }
        }
        let mut guess = Guess::of(&level, kinds);
        if guess.rules.is_empty() {
            // With no rule at all, a Tiled map's walls would be one of its layers.
            let layer = level.layers.iter().max_by_key(|layer| layer.item_count());
            let selector = layer.map(|layer| Selector::by_layer(&layer.name));
            guess.rules.extend(selector.map(|selector| Rule { selector, makes: Makes::Symbol(Level::FLOOR) }));
        }
        let converted = convert(&level, &guess.rules, OtherObjects::Ignored, limits)?;
        proposal.write_guess(&guess, &converted);
        let unused = [proposal.unused_layers(&level, &guess, &converted), proposal.unused_objects(&level, &converted)];
        proposal.write_as_comments(&unused.concat());
        Ok(proposal)
    }

    fn write_guess(&mut self, guess: &Guess, converted: &Converted) {
        match guess.side_view {
            Some(why) => {
                self.toml += &format!("gravity = {SIDE_VIEW_GRAVITY}\n");
                self.notes.push(format!(
                    "It is taken for a side view, since {why}. If it is seen from above, remove `gravity`."
                ));
            }
            None => self.toml += &format!("# gravity = {SIDE_VIEW_GRAVITY}  # for a side view\n"),
        }
        let legend = Some(guess.legend()).filter(|legend| !legend.is_empty());
        for table in legend.into_iter().chain(guess.rules.iter().map(Rule::to_string)) {
            self.toml += &format!("\n{table}");
        }
        for (label, kind) in guess.stand_ins.iter().take(MAX_LISTED) {
            self.notes
                .push(format!("No kind is called {}, so `{kind}` stands in. Change that rule's `kind`.", named(label)));
        }
        if converted.builder.player.is_none() {
            let advice = "Add player = [x, y], or a rule with kind = \"player\".";
            self.notes.push(format!("Nothing is named like the player's start. {advice}"));
        }
        if converted.builder.spawns.is_empty() {
            self.notes.push("Nothing is named like an enemy. Add a [[spawn]], or a rule with a `kind`.".to_owned());
        }
    }

    /// Notes the layers that no rule uses, and returns a rule for each.
    fn unused_layers(&mut self, level: &ImportedLevel, guess: &Guess, converted: &Converted) -> Vec<Rule> {
        let rules = guess.rules.iter().filter(|rule| rule.makes != Makes::Symbol(Level::FLOOR));
        let used: Vec<&String> = rules.filter_map(|rule| rule.selector.layer.as_ref()).collect();
        let has_values = level.layers.iter().any(|layer| layer.int_grid.is_some());
        let has_cells = |layer: &&Layer| if has_values { layer.int_grid.is_some() } else { level.has_tiles(layer) };
        let layers: Vec<&String> =
            level.layers.iter().filter(has_cells).map(|it| &it.name).filter(|name| !used.contains(name)).collect();
        let choices = list(layers.iter().map(|name| named(name)));
        if !converted.has_walls() {
            let which = if layers.is_empty() {
                "the objects that are solid".to_owned()
            } else {
                format!("one of the layers {choices}")
            };
            self.notes.push(format!("Nothing is marked as a wall. Choose {which}, in a rule with symbol = \"#\"."));
        } else if !layers.is_empty() {
            self.notes.push(format!("Layers with no rule of their own: {choices}."));
        }
        let rule = |name: &String| Rule { selector: Selector::by_layer(name), makes: Makes::Symbol(Level::WALL) };
        layers.into_iter().take(MAX_LISTED).map(rule).collect()
    }

    /// Notes the objects that no rule uses, and returns a rule for each class or name.
    fn unused_objects(&mut self, level: &ImportedLevel, converted: &Converted) -> Vec<Rule> {
        let mut ignored = BTreeMap::<&str, usize>::new();
        for object in converted.ignored_objects(level) {
            *ignored.entry(if object.class.is_empty() { object.name.trim() } else { &object.class }).or_default() += 1;
        }
        let unnamed = ignored.remove("").map(|count| format!("{count} with no name or class"));
        let counted = list(ignored.iter().map(|(label, count)| format!("{count} {}", named(label))).chain(unnamed));
        if !counted.is_empty() {
            self.notes.push(format!("Objects left out: {counted}."));
        }
        let rule = |label| Rule { selector: Selector::by_object(label), makes: Makes::Kind("KIND".to_owned()) };
        ignored.into_keys().take(MAX_LISTED).map(rule).collect()
    }

    fn write_as_comments(&mut self, rules: &[Rule]) {
        if !rules.is_empty() {
            self.toml +=
                "\n# Left out. To use one, remove its # signs and give it a `symbol`, a `kind` or area = true.\n";
            self.notes.push("The end of the map's file has a rule for each of those, as a comment.".to_owned());
        }
        for rule in rules {
            self.toml.push('\n');
            self.toml.extend(rule.to_string().lines().map(|line| format!("# {line}\n")));
        }
    }
}

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn named(name: &str) -> String {
    format!("`{}`", excerpt(name))
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    if let Some(more @ 1..) = items.len().checked_sub(MAX_LISTED) {
        items.truncate(MAX_LISTED);
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}
