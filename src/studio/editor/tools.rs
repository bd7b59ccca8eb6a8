//! The mouse's tools: from a press, a drag and a release on the map to one [`MapEdit`].

use glam::Vec2;

use crate::nav::{Cell, cell_of, cells_between, center_of};
use crate::project::{Map, MapEdit, SpawnChange, SpawnKey};
use crate::sim::{Area, Level, Waypoint};

/// Tiles from a spawn's middle to the handle that turns it.
const HANDLE_DISTANCE: f32 = 0.95;
/// Tiles within which the pointer takes hold of a handle.
const HANDLE_REACH: f32 = 0.3;
/// Degrees.
const TURN_STEP: f32 = 15.0;

/// What the left mouse button does on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tool {
    Select,
    Paint,
    Erase,
    Drop,
    Route,
    Area,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PaintMode {
    Brush,
    Rectangle,
    Fill,
}

/// It may name what the map lacks: an edit takes a moment to come back from the studio, and may be undone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selection {
    Start,
    Spawn(SpawnKey),
    /// A route, and the index of a waypoint.
    Waypoint(String, usize),
    Area(String),
}

/// What a drag does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Held {
    /// Paints these cells, of a brush stroke or a flood fill.
    Cells(Vec<Cell>),
    Rectangle,
    /// Places a spawn where it began, facing the pointer.
    NewSpawn(String),
    /// Moves what is selected.
    Move,
    /// Turns the selected spawn.
    Turn,
    /// Adds the selected waypoint, and gives the route to this spawn.
    NewWaypoint(Option<SpawnKey>),
    /// Gives the area of this name the rectangle from where it began.
    Area(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Drag {
    pub held: Held,
    pub from: Cell,
    pub to: Cell,
    pos: Vec2,
    /// Whether it has ever left `from`, or is just a click.
    has_moved: bool,
}

pub(crate) struct Tools {
    tool: Tool,
    pub mode: PaintMode,
    /// The symbol that [`Tool::Paint`] paints.
    pub brush: char,
    /// The kind that [`Tool::Drop`] places, or with none the player's start.
    pub kind: Option<String>,
    pub selection: Option<Selection>,
    pub drag: Option<Drag>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Tool::Select, mode: PaintMode::Brush, brush: Level::WALL, kind: None, selection: None, drag: None }
    }
}

impl Drag {
    /// The cells from one end to the other.
    pub fn rectangle(&self) -> Area {
        Area { corner: self.from.min(self.to), size: (self.to - self.from).abs() + 1 }
    }

    /// Degrees from `cell` to the pointer, from 0 to 345.
    pub fn facing(&self, cell: Cell) -> f32 {
        let degrees = if self.has_moved { (self.pos - center_of(cell)).to_angle().to_degrees() } else { 0.0 };
        ((degrees / TURN_STEP).round() * TURN_STEP + 360.0) % 360.0
    }

    /// The area moved as far as the pointer, within the level.
    pub fn moved(&self, area: Area, level: &Level) -> Area {
        let corner = (area.corner + self.to - self.from).min(level.size() - area.size).max(Cell::ZERO);
        Area { corner, ..area }
    }
}

/// Where a selected spawn's handle is.
pub(crate) fn facing_handle(cell: Cell, degrees: f32) -> Vec2 {
    center_of(cell) + Vec2::from_angle(degrees.to_radians()) * HANDLE_DISTANCE
}

impl Tools {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn choose(&mut self, tool: Tool) {
        if tool != self.tool {
            (self.tool, self.selection, self.drag) = (tool, None, None);
        }
    }

    /// Another map has other symbols, spawns, routes and areas.
    pub fn forget_map(&mut self) {
        (self.brush, self.selection, self.drag) = (Level::WALL, None, None);
    }

    /// What Paint or Erase leaves.
    pub fn symbol(&self) -> char {
        if self.tool == Tool::Erase { Level::FLOOR } else { self.brush }
    }

    /// Gives up the drag, or else the selection, or else the tool. False if there was none of them.
    pub fn escape(&mut self) -> bool {
        let was_busy = self.drag.take().is_some() || self.selection.take().is_some();
        was_busy || std::mem::replace(&mut self.tool, Tool::Select) != Tool::Select
    }

    /// The button goes down. `shown` is the level with what scripts have changed in it.
    pub fn press(&mut self, map: &Map, shown: &Level, pos: Vec2) {
        let cell = cell_of(pos);
        let mut from = cell.clamp(Cell::ZERO, map.level.size() - 1);
        let held = match (self.tool, self.mode) {
            (Tool::Select, _) => None,
            (Tool::Paint | Tool::Erase, PaintMode::Brush) => Some(Held::Cells(vec![cell])),
            (Tool::Paint | Tool::Erase, PaintMode::Rectangle) => Some(Held::Rectangle),
            (Tool::Paint | Tool::Erase, PaintMode::Fill) => Some(Held::Cells(flood_fill(shown, cell))),
            (Tool::Area, _) => Some(self.press_area(map, pos, &mut from)),
            _ if from != cell => None,
            (Tool::Drop, _) => Some(self.press_spawn(map, pos)),
            (Tool::Route, _) => Some(self.press_route(map, cell)),
        };
        self.drag = held.map(|held| Drag { held, from, to: from, pos, has_moved: false });
        self.drag_to(map, pos);
    }

    fn press_spawn(&mut self, map: &Map, pos: Vec2) -> Held {
        let cell = cell_of(pos);
        if let Some(Selection::Spawn(key)) = &self.selection
            && let Some(spawn) = key.find(map)
            && facing_handle(key.at, spawn.facing.unwrap_or(0.0)).distance(pos) < HANDLE_REACH
        {
            return Held::Turn;
        }
        let is_start = map.level.has_player && map.level.player_start == cell;
        self.selection = spawn_in(map, cell).map(Selection::Spawn).or(is_start.then_some(Selection::Start));
        match &self.kind {
            Some(kind) if self.selection.is_none() => Held::NewSpawn(kind.clone()),
            _ => {
                self.selection.get_or_insert(Selection::Start);
                Held::Move
            }
        }
    }

    fn press_route(&mut self, map: &Map, cell: Cell) -> Held {
        let routes = &map.level.routes;
        let waypoint_of = |name: &String| {
            let index = routes.get(name)?.iter().position(|waypoint| waypoint.cell == cell)?;
            Some(Selection::Waypoint(name.clone(), index))
        };
        let found = match &self.selection {
            Some(Selection::Waypoint(name, _)) => waypoint_of(name),
            _ => routes.keys().find_map(waypoint_of),
        };
        if found.is_some() {
            self.selection = found;
            return Held::Move;
        }
        if let Some(Selection::Waypoint(_, index)) = &mut self.selection {
            *index += 1;
            return Held::NewWaypoint(None);
        }
        self.selection = Some(Selection::Waypoint(free_name("route", |name| routes.contains_key(name)), 0));
        let is_own = |key: &SpawnKey| key.find(map).is_some_and(|spawn| *spawn.file == map.path);
        Held::NewWaypoint(spawn_in(map, cell).filter(is_own))
    }

    /// To resize an area is to draw it anew from the opposite corner, so that becomes `from`.
    fn press_area(&mut self, map: &Map, pos: Vec2, from: &mut Cell) -> Held {
        let areas = &map.level.areas;
        if let Some(Selection::Area(name)) = &self.selection
            && let Some(area) = areas.get(name)
        {
            let (low, high) = (area.corner, area.corner + area.size);
            let is_low = pos.cmplt((low + high).as_vec2() / 2.0);
            if Cell::select(is_low, low, high).as_vec2().distance(pos) < HANDLE_REACH {
                *from = Cell::select(is_low, high - 1, low);
                return Held::Area(name.clone());
            } else if area.contains(pos) {
                return Held::Move;
            }
        }
        self.selection = None;
        Held::Area(free_name("area", |name| areas.contains_key(name)))
    }

    pub fn drag_to(&mut self, map: &Map, pos: Vec2) {
        let Some(drag) = &mut self.drag else { return };
        let mut cell = cell_of(pos);
        if let (Held::Cells(cells), PaintMode::Brush) = (&mut drag.held, self.mode) {
            // Every cell on the way, so that a quick stroke has no gaps.
            let last = cells.last().copied().unwrap_or(cell);
            let steps = (cell - last).abs().max_element();
            let between = |step| last.as_vec2().lerp(cell.as_vec2(), step as f32 / steps as f32).round().as_ivec2();
            cells.extend((1..=steps).map(between));
        } else if matches!(drag.held, Held::Area(_)) && self.selection.is_some() {
            // A corner's handle lies between cells, and goes to the nearest such place.
            let corner = pos.round().as_ivec2();
            cell = Cell::select(corner.cmpgt(drag.from), corner - 1, corner);
        }
        (drag.to, drag.pos) = (cell.clamp(Cell::ZERO, map.level.size() - 1), pos);
        drag.has_moved |= drag.to != drag.from || drag.held == Held::Turn;
    }

    /// The button comes up.
    pub fn release(&mut self, map: &Map) -> Option<MapEdit> {
        let drag = self.drag.take()?;
        match (drag.held.clone(), &mut self.selection) {
            (Held::Cells(cells), _) => Some(MapEdit::Paint { cells, symbol: self.symbol() }),
            (Held::Rectangle, _) => {
                let Area { corner, size } = drag.rectangle();
                let cells = cells_between(corner, corner + size - 1);
                Some(MapEdit::Paint { cells: cells.collect(), symbol: self.symbol() })
            }
            (Held::NewSpawn(kind), _) if kind.is_empty() => None,
            (Held::NewSpawn(kind), _) => {
                Some(MapEdit::AddSpawn { spawn: SpawnKey { kind, at: drag.from }, facing: drag.facing(drag.from) })
            }
            (Held::Turn, Some(Selection::Spawn(key))) => {
                Some(MapEdit::ChangeSpawn(key.clone(), SpawnChange::Turn(drag.facing(key.at))))
            }
            (Held::NewWaypoint(walker), Some(Selection::Waypoint(route, index))) => {
                Some(MapEdit::AddWaypoint { route: route.clone(), index: *index, cell: drag.to, walker })
            }
            (Held::Area(name), selection) if drag.has_moved || selection.is_some() => {
                *selection = Some(Selection::Area(name.clone()));
                Some(MapEdit::SetArea(name, drag.rectangle()))
            }
            (Held::Area(_), selection) => {
                let around = map.level.areas.iter().filter(|(_, area)| area.contains(drag.pos));
                let smallest = around.min_by_key(|(_, area)| area.size.element_product());
                *selection = smallest.map(|(name, _)| Selection::Area(name.clone()));
                None
            }
            (Held::Move, Some(Selection::Start)) if drag.to != map.level.player_start || !map.level.has_player => {
                Some(MapEdit::SetStart(Some(drag.to)))
            }
            _ if drag.to == drag.from => None,
            (Held::Move, Some(Selection::Spawn(key))) => {
                let moved = SpawnKey { at: drag.to, ..key.clone() };
                Some(MapEdit::ChangeSpawn(std::mem::replace(key, moved), SpawnChange::Move(drag.to)))
            }
            (Held::Move, Some(Selection::Waypoint(route, index))) => {
                let waypoint = Waypoint { cell: drag.to, ..*map.level.routes.get(route)?.get(*index)? };
                Some(MapEdit::SetWaypoint { route: route.clone(), index: *index, waypoint })
            }
            (Held::Move, Some(Selection::Area(name))) => {
                Some(MapEdit::SetArea(name.clone(), drag.moved(*map.level.areas.get(name)?, &map.level)))
            }
            _ => None,
        }
    }

    /// Removes what is selected. In a route, the waypoint before it is then selected.
    pub fn delete(&mut self, map: &Map) -> Option<MapEdit> {
        self.drag = None;
        Some(match self.selection.take()? {
            Selection::Start => MapEdit::SetStart(None),
            Selection::Spawn(key) => MapEdit::RemoveSpawn(key),
            Selection::Area(name) => MapEdit::RemoveArea(name),
            Selection::Waypoint(route, index) => {
                let last = map.level.routes.get(&route)?.len().checked_sub(1)?;
                self.selection =
                    (last > 0).then(|| Selection::Waypoint(route.clone(), index.min(last).saturating_sub(1)));
                MapEdit::RemoveWaypoint { route, index: index.min(last) }
            }
        })
    }
}

fn spawn_in(map: &Map, cell: Cell) -> Option<SpawnKey> {
    map.spawns.iter().rfind(|spawn| spawn.at == Some(cell)).and_then(SpawnKey::of)
}

/// The first of `route1`, `route2` and so on that is not taken.
fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..).map(|number| format!("{stem}{number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The cells of one symbol that are joined to `seed` by their sides.
fn flood_fill(level: &Level, seed: Cell) -> Vec<Cell> {
    let plain = |symbol| if symbol == ' ' { Level::FLOOR } else { symbol };
    let mut unvisited: Vec<bool> = level.symbols.iter().map(|&it| plain(it) == plain(level.symbol(seed))).collect();
    level.flood_fill(seed, &mut unvisited)
}
