//! Objects as spawns, routes, areas and the player's start.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::model::{ImportedLevel, Object, Property};
use super::outline::Outline;
use super::rule::{Makes, Rule};
use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::document::{MAX_NAME_LENGTH, is_name};
use crate::project::map::builder::MapBuilder;
use crate::project::map::model::SpawnEntry;
use crate::project::{Entry, Layer, MAX_PROBLEMS, PLAYER_KIND, Value};
use crate::sim::{Area, Waypoint};

/// The properties that may refer to an agent's route.
const ROUTE_KEYS: [&str; 3] = ["route", "patrol", "path"];

/// What an object becomes.
#[derive(Clone, Default)]
pub(super) struct Role {
    pub kind: Option<String>,
    /// `kind` is only its class, which may be meant for another program.
    pub is_by_class: bool,
    pub is_terrain: bool,
    pub is_area: bool,
    pub is_route: bool,
}

impl Role {
    pub fn is_ignored(&self) -> bool {
        self.kind.is_none() && !self.is_terrain && !self.is_area && !self.is_route
    }
}

/// What becomes of the objects that no rule selects.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OtherObjects {
    Ignored,
    /// Each is a spawn if its class turns out to be a kind.
    SpawnByClass,
}

/// Each object's role, by layer and then by object. Of two rules that make it an agent, the later wins.
pub(super) fn assign_roles(level: &ImportedLevel, rules: &[Rule], others: OtherObjects) -> Vec<Vec<Role>> {
    let mut roles: Vec<Vec<Role>> = level.layers.iter().map(|it| vec![Role::default(); it.objects.len()]).collect();
    for Rule { selector, makes } in rules {
        for (index, layer) in selector.layers(level) {
            let objects = layer.objects.iter().zip(&mut roles[index]);
            for (_, role) in objects.filter(|(object, _)| selector.selects_object(level, layer, object)) {
                match makes {
                    Makes::Symbol(_) => role.is_terrain = true,
                    Makes::Kind(kind) => role.kind = Some(kind.clone()),
                    Makes::Area => role.is_area = true,
                }
            }
        }
    }
    for (object, role) in level.objects().zip(roles.iter_mut().flatten()).filter(|(_, role)| !role.is_terrain) {
        role.is_route = object.points().is_some() && (is_name(&object.name) || role.kind.is_some());
        if others == OtherObjects::SpawnByClass && role.kind.is_none() && is_name(&object.class) {
            // LDtk starts names with a capital.
            role.kind = Some(if level.is_ldtk() { object.class.to_lowercase() } else { object.class.clone() });
            role.is_by_class = true;
        }
    }
    roles
}

/// Gives out `guard`, `guard#2` and so on.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    /// Also returns whether the name needed a number.
    fn next(&mut self, object: &Object, fallback: &str) -> (String, bool) {
        let name = [&object.name, &object.class].into_iter().find(|name| is_name(name)).map_or(fallback, |name| name);
        let count = self.0.entry(name.to_owned()).or_default();
        *count += 1;
        if *count == 1 { (name.to_owned(), false) } else { (format!("{name}#{count}"), true) }
    }
}

pub(super) struct Placer<'a> {
    level: &'a ImportedLevel,
    builder: &'a mut MapBuilder,
    /// The editor's cell that is (0, 0) in the map.
    origin: Cell,
    others: OtherObjects,
    route_names: Names,
    area_names: Names,
}

impl<'a> Placer<'a> {
    pub fn new(level: &'a ImportedLevel, builder: &'a mut MapBuilder, origin: Cell, others: OtherObjects) -> Self {
        Self { level, builder, origin, others, route_names: Names::default(), area_names: Names::default() }
    }

    /// From the editor's cell. What is off the map moves to its edge.
    fn on_map(&self, cell: Cell) -> Cell {
        cell.saturating_sub(self.origin).clamp(Cell::ZERO, self.builder.level.size() - 1)
    }

    fn warn_of_duplicate(&mut self, line: Option<u32>, message: String) {
        if self.builder.problems.len() < MAX_PROBLEMS {
            let problem = Diagnostic::warning(&*self.level.file, line, message);
            self.builder.problems.push(problem.with_hint("the first one counts"));
        }
    }

    pub fn place_tile(&mut self, cell: Cell, kind: &str) {
        self.place_agent(self.on_map(cell), kind, None);
    }

    pub fn place_objects(&mut self, roles: &[Vec<Role>]) {
        let level = self.level;
        let objects = || level.objects().zip(roles.iter().flatten());
        let referred: BTreeSet<u32> = objects().filter_map(|(object, _)| referred_route(object)).collect();
        let (mut own_routes, mut routes_by_id) = (Vec::new(), BTreeMap::new());
        for (object, role) in objects() {
            let points = object.points().filter(|_| role.is_route || referred.contains(&object.id));
            let route = points.map(|points| self.add_route(object, role, points));
            routes_by_id.extend(route.clone().map(|name| (object.id, name)));
            own_routes.push(route);
        }
        for ((object, role), own_route) in objects().zip(own_routes) {
            if role.is_area {
                let (first, last) = Outline::of(object, level.cell_size).bounds();
                let area = Area { corner: self.on_map(first), size: self.on_map(last) - self.on_map(first) + 1 };
                self.builder.level.areas.insert(self.area_names.next(object, "area").0, area);
            }
            let Some(kind) = &role.kind else { continue };
            let points = [object.agent_pos()].into_iter().chain(object.waypoints.iter().copied());
            let route = (!object.waypoints.is_empty()).then(|| self.add_route(object, role, points)).or(own_route);
            let route = referred_route(object).and_then(|id| routes_by_id.get(&id).cloned()).or(route);
            if let Some(spawn) = self.place_agent(self.on_map(level.cell_at(object.agent_pos())), kind, object.line) {
                // A name that only repeats the kind would be the same for many agents.
                let is_own_name =
                    !object.name.is_empty() && (role.is_by_class || !object.name.eq_ignore_ascii_case(kind));
                spawn.name = is_own_name.then(|| object.name.chars().take(MAX_NAME_LENGTH).collect());
                spawn.route = route;
                read_properties(object, spawn);
            }
        }
    }

    /// Returns the route's name.
    fn add_route(&mut self, object: &Object, role: &Role, points: impl Iterator<Item = Vec2>) -> String {
        let mut route: Vec<Waypoint> = points.map(|pos| self.on_map(self.level.cell_at(pos)).into()).collect();
        route.dedup();
        let (name, is_duplicate) = self.route_names.next(object, "route");
        // With no rules, a route's name is the only way to reach it.
        if is_duplicate && self.others == OtherObjects::SpawnByClass && role.is_route && role.kind.is_none() {
            self.warn_of_duplicate(object.line, format!("a second route is named `{}`", object.name));
        }
        self.builder.level.routes.insert(name.clone(), route);
        name
    }

    /// Returns the spawn, unless it is the player's start.
    fn place_agent(&mut self, cell: Cell, kind: &str, line: Option<u32>) -> Option<&mut SpawnEntry> {
        if kind != PLAYER_KIND {
            let spawn = SpawnEntry::new(kind.to_owned(), self.level.file.clone(), 0);
            self.builder.spawns.push(SpawnEntry { at: Some(cell), line, is_imported: true, ..spawn });
            return self.builder.spawns.last_mut();
        }
        match self.builder.player {
            Some(_) => self.warn_of_duplicate(line, "a second object is the player's start".to_owned()),
            None => self.builder.player = Some(cell),
        }
        None
    }
}

/// The id of the object that is this one's route.
fn referred_route(object: &Object) -> Option<u32> {
    ROUTE_KEYS.iter().find_map(|&key| match object.properties.get(key)? {
        &Property::Object(id @ 1..) => Some(id),
        _ => None,
    })
}

fn read_properties(object: &Object, spawn: &mut SpawnEntry) {
    for (key, property) in &object.properties {
        let Property::Value(value) = property else { continue };
        // A new property is text unless its author picks a type.
        let number = match value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        match (key.as_str(), value, number) {
            ("route", Value::Text(route), _) => spawn.route = Some(route.clone()).filter(|route| !route.is_empty()),
            ("facing", _, Some(degrees)) if degrees.is_finite() => spawn.facing = Some((degrees % 360.0) as f32),
            ("count", _, Some(count)) if count >= 0.0 && count.fract() == 0.0 => spawn.count = count as usize,
            _ => {
                let (key, value, file) = (key.clone(), value.clone(), spawn.file.clone());
                spawn.set.push(Entry { key, value, layer: Layer::Spawn, file, line: spawn.line });
            }
        }
    }
}
