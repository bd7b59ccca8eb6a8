//! Places in a map's TOML: cells, `[routes]` and `[areas]`.

use super::keys::{TOP_KEYS, read_degrees};
use crate::nav::Cell;
use crate::project::document::Node;
use crate::project::text::excerpt;
use crate::sim::{Area, Level, Waypoint};

/// Seconds that a waypoint may hold a patrol.
const MAX_WAIT: f64 = 86_400.0;

pub(super) fn read_cell(node: Node, level: &Level) -> Option<Cell> {
    const WANTED: &str = "a cell in whole numbers, such as [3, 2]";
    let parts: Option<Vec<_>> = node.items(WANTED)?.into_iter().map(Node::as_whole).collect();
    let Some(&[x, y]) = parts.as_deref() else { return node.expected(WANTED) };
    if !(0..level.width.into()).contains(&x) || !(0..level.height.into()).contains(&y) {
        let hint = format!("cells go from [0, 0] to [{}, {}]", level.width - 1, level.height - 1);
        return node.fail(format!("[{x}, {y}] is off the map"), hint);
    }
    Some(Cell::new(x as i32, y as i32))
}

/// A wall here is only a warning, so that drawing one over a marked cell does not stop the map from reloading.
pub(super) fn open_cell(node: Node, level: &Level, what: &str) -> Option<Cell> {
    let cell = read_cell(node, level)?;
    if level.tile(cell).terrain.solid {
        node.warn(format!("{what} [{}, {}] is in a wall", cell.x, cell.y), "cells count from 0, x first");
    }
    Some(cell)
}

/// Whether an entry of `[routes]` or `[areas]` is one of the map's own keys, written below the header.
fn is_misplaced(field: Node) -> bool {
    TOP_KEYS.contains(&field.key) && !field.is_list()
}

pub(super) fn read_route(route: Node, level: &Level) -> Vec<Waypoint> {
    const WANTED: &str = "a list of cells, such as [[1, 1], [8, 1]]";
    if is_misplaced(route) {
        return route.misplaced("[routes]").unwrap_or_default();
    }
    let is_route = |points: &Vec<Node>| !points.is_empty() && points.iter().all(|it| it.is_list() || it.is_table());
    let points =
        route.items(WANTED).and_then(|points| Some(points).filter(is_route).or_else(|| route.expected(WANTED)));
    points.into_iter().flatten().filter_map(|point| read_waypoint(point, level)).collect()
}

fn read_waypoint(point: Node, level: &Level) -> Option<Waypoint> {
    if point.is_list() {
        return open_cell(point, level, "the waypoint").map(Waypoint::from);
    }
    point.allow("a waypoint", &["at", "wait", "face"]);
    let at = point.get("at").or_else(|| point.fail("this waypoint has no `at`", "write { at = [8, 1], wait = 2 }"))?;
    Some(Waypoint {
        cell: open_cell(at, level, "the waypoint")?,
        wait: point.get("wait").and_then(|wait| wait.number(0.0..=MAX_WAIT)).unwrap_or(0.0) as f32,
        face: point.get("face").and_then(read_degrees),
    })
}

pub(super) fn read_area(area: Node, level: &Level) -> Option<Area> {
    const WANTED: &str = "[x, y, width, height] in whole cells, such as [10, 2, 6, 4]";
    if is_misplaced(area) {
        return area.misplaced("[areas]");
    }
    let parts: Option<Vec<_>> = area.items(WANTED)?.into_iter().map(|it| i32::try_from(it.as_whole()?).ok()).collect();
    let Some(&[x, y, width @ 1..=i32::MAX, height @ 1..=i32::MAX]) = parts.as_deref() else {
        return area.expected(WANTED);
    };
    let (corner, size) = (Cell::new(x, y), Cell::new(width, height));
    if level.index(corner).and(level.index(corner.saturating_add(size - 1))).is_none() {
        let hint = format!("it is [x, y, width, height], and the map is {} × {} cells", level.width, level.height);
        return area.fail(format!("the area `{}` reaches off the map", excerpt(area.key)), hint);
    }
    Some(Area { corner, size })
}
