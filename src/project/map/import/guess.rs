//! Guessing rules for a level from the names that its author chose.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{ImportedLevel, Layer, Object, Shape};
use super::rule::{Makes, Rule};
use super::selector::Selector;
use crate::project::PLAYER_KIND;
use crate::project::document::{MAX_NAME_LENGTH, is_name};
use crate::project::paths::file_name;
use crate::sim::Level;

/// The symbols beside the wall that a guess may use: each with the names that suggest it, and its legend entry.
const TERRAINS: [(char, &str, &str); 3] = [
    ('~', "water mud swamp lava", "{ cost = 3 }"),
    ('-', "oneway jumpthrough semisolid", "{ platform = true }"),
    ('H', "ladder climbable", "{ ladder = true }"),
];
const WALLS: &str = "wall collision collider collide collidable solid obstacle blocked blocking impassable";
const WALL_PROPERTIES: &str =
    "collides collide collidable collision solid wall blocked blocks obstacle static impassable";
const FLOORS: &str = "floor grass path road empty air background bg";
/// What the solid layer is called when nothing else says.
const TERRAIN_LAYERS: &str = "platform terrain foreground ground";
/// Words that add nothing to a name.
const FILLERS: &str = "layer tile object is the point pos position location";
const PLAYERS: &str = "player hero";
/// `start` and `spawn` are the player's only if one object is called so.
const STARTS: &str = "player hero start spawn";
const ENEMIES: &str = "enemy enemie mob monster foe boss npc zombie skeleton goblin orc slime bat guard soldier";
const AREAS: &str = "area zone trigger region room location";
/// Of each sort. A level with more has names that were not meant as categories.
const MAX_GUESSES: usize = 48;

#[derive(Default)]
pub(super) struct Guess {
    pub rules: Vec<Rule>,
    /// Why it looks like a side view, if it does.
    pub side_view: Option<&'static str>,
    /// Objects that look like enemies but are named after no kind, each with the kind that stands in.
    pub stand_ins: Vec<(String, String)>,
}

/// The words of a name in small letters, without numbers: `Wall_tops2` and `wallTops` have the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()).take(MAX_NAME_LENGTH) {
        spaced.extend((previous.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known))
}

/// Whether the name says one of the words in `list` and nothing else: `Walls 2` does, and `Wall shadows` does not.
fn means(name: &str, list: &str) -> bool {
    let words: Vec<String> = words(name).into_iter().filter(|word| !is_among(word, FILLERS)).collect();
    !words.is_empty() && (words.iter().all(|word| is_among(word, list)) || is_among(&words.concat(), list))
}

fn mentions(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// The symbol that a name suggests.
fn symbol_for(name: &str) -> Option<char> {
    let special = TERRAINS.iter().find(|(_, names, _)| means(name, names)).map(|&(symbol, ..)| symbol);
    special.or(means(name, WALLS).then_some(Level::WALL))
}

/// What a rule's `object` may call it.
fn labels(object: &Object) -> impl Iterator<Item = &str> {
    [object.class.trim(), object.name.trim()].into_iter().filter(|label| is_name(label))
}

impl Guess {
    /// `kinds` are the project's.
    pub fn of(level: &ImportedLevel, kinds: &[String]) -> Self {
        let mut guess = Self::default();
        guess.add_terrain(level);
        let mut titles = level.level_names.iter().map(String::as_str).chain([file_name(&level.file)]);
        guess.side_view = if guess.symbols().any(|symbol| "-H".contains(symbol)) {
            Some("it has ladders or one-way platforms")
        } else if level.layers.iter().any(|layer| layer.has_parallax) {
            Some("it has parallax layers")
        } else {
            titles.any(|title| mentions(title, "platformer")).then_some("it is called a platformer")
        };
        guess.add_objects(level, kinds);
        guess
    }

    fn symbols(&self) -> impl Iterator<Item = char> {
        self.rules.iter().filter_map(|rule| if let Makes::Symbol(symbol) = rule.makes { Some(symbol) } else { None })
    }

    /// The `[legend]` that the rules need, as TOML.
    pub fn legend(&self) -> String {
        let used = TERRAINS.iter().filter(|(symbol, ..)| self.symbols().any(|used| used == *symbol));
        let entries: String = used.map(|(symbol, _, entry)| format!("\"{symbol}\" = {entry}\n")).collect();
        if entries.is_empty() { entries } else { format!("[legend]\n{entries}") }
    }

    fn add_terrain(&mut self, level: &ImportedLevel) {
        let mut found = int_grid_terrain(level);
        if found.is_empty() {
            found.extend(property_terrain(level));
            found.push((Selector { collision: true, ..Selector::default() }, Level::WALL));
            for layer in &level.layers {
                // A layer called Obstacles may hold the enemies too.
                let is_all_terrain = layer.objects.iter().flat_map(labels).all(|label| symbol_for(label).is_some());
                let symbol = symbol_for(&layer.name).filter(|_| is_all_terrain);
                found.extend(symbol.map(|symbol| (Selector::by_layer(&layer.name), symbol)));
            }
        }
        let classes = level.tile_infos().map(|info| info.class.as_str());
        let named: BTreeSet<&str> = level.objects().flat_map(labels).chain(classes).collect();
        found.extend(named.into_iter().filter_map(|label| Some((Selector::by_object(label), symbol_for(label)?))));
        found.truncate(MAX_GUESSES);
        found.dedup();
        found.retain(|(selector, _)| selector.selects_any(level));
        if !found.iter().any(|&(_, symbol)| symbol == Level::WALL) {
            found.extend(likeliest_walls(level).map(|layer| (Selector::by_layer(&layer.name), Level::WALL)));
        }
        // A bridge of wall beats water, and a ladder goes through a wall.
        found.sort_by_key(|&(_, symbol)| "~#-H".find(symbol));
        self.rules.extend(found.into_iter().map(|(selector, symbol)| Rule { selector, makes: Makes::Symbol(symbol) }));
    }

    /// The objects that no rule selects yet.
    fn unselected_objects<'a>(&self, level: &'a ImportedLevel) -> Vec<&'a Object> {
        let mut objects = Vec::new();
        for (index, layer) in level.layers.iter().enumerate() {
            let selectors = self.rules.iter().map(|rule| &rule.selector);
            let selectors: Vec<_> = selectors.filter(|selector| selector.selects_layer(index, layer)).collect();
            let is_selected = |object| selectors.iter().any(|selector| selector.selects_object(level, layer, object));
            objects.extend(layer.objects.iter().filter(|&object| !is_selected(object)));
        }
        objects
    }

    /// Adds rules for the start, the kinds, other enemies and areas. No object gets two.
    fn add_objects(&mut self, level: &ImportedLevel, kinds: &[String]) {
        let objects = self.unselected_objects(level);
        // By label, the indices of the objects that have it.
        let mut groups = BTreeMap::<&str, BTreeSet<usize>>::new();
        for (index, object) in objects.iter().enumerate() {
            labels(object).for_each(|label| _ = groups.entry(label).or_default().insert(index));
        }
        let mut claimed = BTreeSet::new();
        let mut claim = |group: &BTreeSet<usize>| {
            let is_free = group.is_disjoint(&claimed);
            if is_free {
                claimed.extend(group);
            }
            is_free
        };
        let mut rules = Vec::new();
        let mut add = |label: &str, makes: Makes| rules.push(Rule { selector: Selector::by_object(label), makes });

        let starts = groups
            .iter()
            .filter(|(label, group)| means(label, STARTS) && (group.len() == 1 || mentions(label, PLAYERS)));
        if let Some((label, group)) = starts.min_by_key(|(label, _)| !mentions(label, PLAYERS)) {
            claim(group);
            add(label, Makes::Kind(PLAYER_KIND.to_owned()));
        }
        for (label, group) in &groups {
            let kind = kinds.iter().find(|kind| kind.eq_ignore_ascii_case(label) || words(label) == [kind.as_str()]);
            // In a level editor, a camera is the game's view.
            if let Some(kind) = kind.filter(|kind| *kind != "camera" && claim(group)) {
                add(label, Makes::Kind(kind.clone()));
            }
        }
        let usual = if self.side_view.is_some() { "leaper" } else { "guard" };
        let stand_in = kinds.iter().find(|kind| *kind == usual).or(kinds.first());
        for (label, group) in &groups {
            let is_enemy = mentions(label, ENEMIES) && !mentions(label, AREAS) && !mentions(label, "path route patrol");
            if let Some(kind) = stand_in.filter(|_| is_enemy && claim(group)) {
                add(label, Makes::Kind(kind.clone()));
                self.stand_ins.push(((*label).to_owned(), kind.clone()));
            }
        }
        let has_area = |object: &Object| {
            object.tile.is_none() && (object.size.min_element() > 0.0 || matches!(object.shape, Shape::Polygon(_)))
        };
        for (label, group) in groups.iter().filter(|(label, _)| mentions(label, AREAS)) {
            let shapes: BTreeSet<usize> = group.iter().copied().filter(|&index| has_area(objects[index])).collect();
            if !shapes.is_empty() && claim(&shapes) {
                add(label, Makes::Area);
            }
        }
        self.rules.extend(rules.into_iter().take(MAX_GUESSES));
    }
}

/// In an IntGrid for collisions, a value is a wall unless its name says otherwise.
fn int_grid_terrain(level: &ImportedLevel) -> Vec<(Selector, char)> {
    let grids = || level.layers.iter().filter_map(|layer| Some((layer, layer.int_grid.as_ref()?)));
    let is_named = grids().any(|(layer, _)| mentions(&layer.name, WALLS));
    let mut found = Vec::new();
    for (layer, grid) in grids() {
        let is_for_collisions = if is_named { mentions(&layer.name, WALLS) } else { grids().count() == 1 };
        for value in grid.values.filled().map(|(_, value)| value).collect::<BTreeSet<_>>().into_iter().take(MAX_GUESSES)
        {
            let name = grid.names.get(&value).cloned().unwrap_or_else(|| value.to_string());
            let symbol = symbol_for(&name).or(means(&name, "platform").then_some('-'));
            let symbol = symbol.or((is_for_collisions && !means(&name, FLOORS)).then_some(Level::WALL));
            found.extend(
                symbol.map(|symbol| (Selector { value: Some(name), ..Selector::by_layer(&layer.name) }, symbol)),
            );
        }
    }
    found
}

fn property_terrain(level: &ImportedLevel) -> Vec<(Selector, char)> {
    let guess = |name: &str| {
        // Physics engines' exporters write bodyType = "static".
        let value = means(name, "bodytype").then(|| "static".to_owned());
        let symbol = symbol_for(name).or((value.is_some() || means(name, WALL_PROPERTIES)).then_some(Level::WALL))?;
        Some((Selector { property: Some(name.to_owned()), value, ..Selector::default() }, symbol))
    };
    level.property_names().into_iter().filter_map(guess).collect()
}

/// A layer with tiles and with gaps: the only layer of tiles, or one named like ground to stand on.
fn likeliest_walls(level: &ImportedLevel) -> Option<&Layer> {
    let layers: Vec<&Layer> = level.layers.iter().filter(|layer| level.has_tiles(layer)).collect();
    let cells = level.size.map_or(usize::MAX, |size| size.element_product() as usize);
    let has_gaps = |layer: &&&Layer| level.tiles(layer).count() < cells / 4 * 3;
    layers.iter().filter(has_gaps).find(|layer| layers.len() == 1 || means(&layer.name, TERRAIN_LAYERS)).copied()
}
