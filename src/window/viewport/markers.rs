//! What the level tools work on, drawn over the map: spawns, the start, routes, areas, and the drag in progress.

use egui::{Align2, Color32, Painter};
use glam::Vec2;

use super::batch::{Pen, ShapeBatch};
use super::caption::Caption;
use super::tilemap::tile_color;
use crate::nav::{Cell, center_of};
use crate::sim::{Area, Waypoint};
use crate::studio::{Drag, Held, Selection, Tool, Tools, View, facing_handle};
use crate::window::theme;

/// More than this could not be read.
const MAX_CAPTIONS: usize = 80;
/// The opacity of what another tool edits.
const FADED: f32 = 0.4;
/// Tiles between a spawn's frame and the edge of its cell.
const INSET: f32 = 0.04;

struct Markers<'a, 'b> {
    batch: &'a mut ShapeBatch<'b>,
    painter: &'a Painter,
    view: &'a View,
    tools: &'a Tools,
    captions: usize,
}

/// `pointer` is the cell under it, if it is on the map.
pub(super) fn draw(batch: &mut ShapeBatch, painter: &Painter, view: &View, tools: &Tools, pointer: Option<Cell>) {
    if tools.tool() != Tool::Select {
        let mut markers = Markers { batch, painter, view, tools, captions: 0 };
        markers.areas();
        markers.routes();
        markers.spawns();
        markers.brush(pointer);
    }
}

impl<'a> Markers<'a, '_> {
    fn areas(&mut self) {
        let (level, drag) = (&self.view.editor.map.level, self.tools.drag.as_ref());
        let drawn = drag.and_then(|drag| match &drag.held {
            Held::Area(name) if drag.from != drag.to || self.tools.selection.is_some() => {
                Some((name, drag.rectangle()))
            }
            _ => None,
        });
        let others = level.areas.iter().filter(|(name, _)| drawn.is_none_or(|(drawn, _)| drawn != *name));
        for (name, mut area) in others.map(|(name, area)| (name, *area)).chain(drawn) {
            let is_selected = matches!(&self.tools.selection, Some(Selection::Area(selected)) if selected == name);
            if let Some(drag) = self.moving().filter(|_| is_selected) {
                area = drag.moved(area, level);
            }
            let color = self.color(Tool::Area, is_selected, theme::GOOD);
            let (low, high) = (area.corner.as_vec2(), (area.corner + area.size).as_vec2());
            self.batch.rect(low, high, Pen::fill(color.gamma_multiply(0.1)));
            self.batch.rect(low, high, Pen::new(1.5, color));
            self.caption(low + self.batch.projection.tiles(5.0), Align2::LEFT_TOP, name.clone(), color);
            if is_selected {
                for corner in [low, high, low.with_x(high.x), high.with_x(low.x)] {
                    self.handle(corner);
                }
            }
        }
    }

    fn routes(&mut self) {
        let routes = &self.view.editor.map.level.routes;
        let selected = match &self.tools.selection {
            Some(Selection::Waypoint(name, index)) => Some((name, *index)),
            _ => None,
        };
        for (name, route) in routes.iter().filter(|(name, _)| selected.is_none_or(|(selected, _)| selected != *name)) {
            self.route(name, route, None);
        }
        let Some((name, index)) = selected else { return };
        let mut route = routes.get(name).cloned().unwrap_or_default();
        match (&self.tools.drag, route.get_mut(index)) {
            (Some(Drag { held: Held::Move, to, .. }), Some(waypoint)) => waypoint.cell = *to,
            (Some(Drag { held: Held::NewWaypoint(_), to, .. }), _) => {
                route.insert(index.min(route.len()), (*to).into())
            }
            _ => (),
        }
        self.route(name, &route, Some(index.min(route.len().saturating_sub(1))));
    }

    fn route(&mut self, name: &str, route: &[Waypoint], selected: Option<usize>) {
        let color = self.color(Tool::Route, selected.is_some(), theme::INFO);
        let (points, arm) = (route.iter().map(|waypoint| center_of(waypoint.cell)), self.batch.projection.tiles(5.0));
        let legs = if route.len() > 2 { route.len() } else { route.len().saturating_sub(1) };
        for (from, to) in points.clone().zip(points.cycle().skip(1)).take(legs) {
            self.batch.line(from, to, Pen::new(1.5, color.gamma_multiply(0.7)));
            let (middle, way) = (from.midpoint(to), (to - from).normalize_or_zero() * arm);
            for side in [way.perp(), -way.perp()] {
                self.batch.line(middle + way / 2.0, middle - way / 2.0 + side * 0.8, Pen::new(1.5, color));
            }
        }
        for (index, waypoint) in route.iter().enumerate() {
            let pos = center_of(waypoint.cell);
            if let Some(degrees) = waypoint.face {
                self.batch.streak(pos + Vec2::from_angle(degrees.to_radians()) * 0.8, pos, Pen::new(3.0, color));
            }
            self.batch.disc(pos, arm * 0.9, color);
            if selected == Some(index) {
                self.batch.ring(pos, arm * 2.0, Pen::new(1.5, color));
            }
            let wait = (waypoint.wait > 0.0).then(|| format!("{} s", waypoint.wait));
            let words: Vec<String> = (index == 0).then(|| name.to_owned()).into_iter().chain(wait).collect();
            if !words.is_empty() && self.tools.tool() == Tool::Route {
                self.caption(pos - Vec2::Y * 0.5, Align2::CENTER_BOTTOM, words.join(" · "), color);
            }
        }
    }

    fn spawns(&mut self) {
        let (view, tools) = (self.view, self.tools);
        let (map, level) = (&view.editor.map, &view.editor.map.level);
        let color_of = |kind: &String| {
            let index = view.kinds.binary_search(kind).ok()?;
            Some(theme::legible(theme::color(*view.editor.kind_colors.get(index)?)))
        };
        let selected = match &tools.selection {
            Some(Selection::Spawn(key)) => key.find(map),
            _ => None,
        };
        for spawn in &map.spawns {
            let (Some(mut at), Some(color)) = (spawn.at, color_of(&spawn.kind)) else { continue };
            let (is_selected, mut facing) = (selected.is_some_and(|it| std::ptr::eq(it, spawn)), spawn.facing);
            match &tools.drag {
                Some(drag) if is_selected && drag.held == Held::Turn => facing = Some(drag.facing(at)),
                Some(drag) if is_selected => at = drag.to,
                _ => (),
            }
            let count = if spawn.count == 1 { String::new() } else { format!(" ×{}", spawn.count) };
            let color = self.color(Tool::Drop, is_selected, color);
            self.spawn(at, Some(facing.unwrap_or(0.0)), color, || format!("{}{count}", spawn.kind));
            if is_selected && *spawn.file == map.path {
                self.handle(facing_handle(at, facing.unwrap_or(0.0)));
            }
        }
        let is_selected = tools.selection == Some(Selection::Start);
        let start = self.moving().filter(|_| is_selected).map(|drag| drag.to);
        if let Some(at) = start.or(level.has_player.then_some(level.player_start)) {
            self.spawn(at, None, self.color(Tool::Drop, is_selected, theme::TEXT), || "start".to_owned());
        }
        if let Some(drag @ Drag { held: Held::NewSpawn(kind), from, .. }) = &tools.drag {
            self.spawn(*from, Some(drag.facing(*from)), theme::ACCENT, || kind.clone());
        }
    }

    fn spawn(&mut self, at: Cell, facing: Option<f32>, color: Color32, name: impl FnOnce() -> String) {
        let (corner, middle) = (at.as_vec2(), center_of(at));
        if !self.batch.projection.shows(middle, 1.0) {
            return;
        }
        self.batch.rect(corner + INSET, corner + 1.0 - INSET, Pen::fill(color.gamma_multiply(0.14)));
        self.batch.rect(corner + INSET, corner + 1.0 - INSET, Pen::new(1.5, color));
        if let Some(degrees) = facing {
            let tip = facing_handle(at, degrees);
            self.batch.streak(middle, tip, Pen::new(2.5, color));
        }
        if self.tools.tool() == Tool::Drop && self.batch.projection.zoom > 16.0 {
            self.caption(middle - Vec2::Y * 0.54, Align2::CENTER_BOTTOM, name(), color);
        }
    }

    /// What a release would paint, and the cell under the pointer.
    fn brush(&mut self, pointer: Option<Cell>) {
        let tile = self.view.editor.map.level.legend.get(&self.tools.symbol());
        let fill = Pen::fill(tile.map_or(theme::LINE, |&tile| tile_color(tile)));
        let mut rect = |Area { corner, size }, pen| self.batch.rect(corner.as_vec2(), (corner + size).as_vec2(), pen);
        let one = |corner| Area { corner, size: Cell::ONE };
        let outline = Pen::new(1.5, theme::ACCENT);
        match &self.tools.drag {
            Some(Drag { held: Held::Cells(cells), .. }) => {
                let on_map = cells.iter().filter(|&&cell| self.view.editor.map.level.index(cell).is_some());
                on_map.for_each(|&cell| rect(one(cell), fill));
            }
            Some(drag @ Drag { held: Held::Rectangle, .. }) => {
                return [fill, outline].into_iter().for_each(|pen| rect(drag.rectangle(), pen));
            }
            Some(_) => return,
            None => (),
        }
        if let Some(cell) = pointer {
            if matches!(self.tools.tool(), Tool::Paint | Tool::Erase) {
                rect(one(cell), fill);
            }
            rect(one(cell), outline);
        }
    }

    fn moving(&self) -> Option<&'a Drag> {
        self.tools.drag.as_ref().filter(|drag| drag.held == Held::Move)
    }

    fn color(&self, tool: Tool, is_selected: bool, own: Color32) -> Color32 {
        match (is_selected, self.tools.tool() == tool) {
            (true, _) => theme::ACCENT,
            (_, true) => own,
            _ => own.gamma_multiply(FADED),
        }
    }

    fn handle(&mut self, pos: Vec2) {
        self.batch.disc(pos, self.batch.projection.tiles(5.5), theme::ACCENT);
        self.batch.disc(pos, self.batch.projection.tiles(3.0), theme::BACKDROP);
    }

    fn caption(&mut self, pos: Vec2, align: Align2, text: String, color: Color32) {
        if self.captions < MAX_CAPTIONS && self.batch.projection.shows(pos, 1.0) {
            self.captions += 1;
            Caption::new(self.painter, self.batch.projection.to_screen(pos), align, text, color).paint(self.painter);
        }
    }
}
