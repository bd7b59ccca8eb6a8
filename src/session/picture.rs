//! Draws a run as SVG: the map, the trails coloured by state, and a timeline of each agent's states.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use svg::Document;
use svg::node::element::{Circle, Group, Polyline, Rectangle, Text, Title};

use super::Scene;
use crate::nav::Cell;
use crate::sim::{self, AgentId, Color, Level};

/// Agents past this many are left out, and the picture says so.
const MOST_AGENTS: usize = 200;
/// Points and changes of state that are kept for one agent. Past that, trails are thinned and the timeline ends.
const MOST_POINTS: usize = 8000;
/// Pixels.
const WIDTH: f32 = 1000.0;
const TALLEST_MAP: f32 = 760.0;
const MARGIN: f32 = 20.0;
const NAMES_WIDTH: f32 = 130.0;
const ROW: f32 = 22.0;
const CHARACTER: f32 = 7.0;

/// A stretch that an agent spent in one state.
struct Spell {
    state: Arc<str>,
    color: Color,
    ticks: std::ops::Range<u32>,
    /// Each line is unbroken by teleports.
    lines: Vec<Vec<Vec2>>,
}

struct Track {
    name: Arc<str>,
    radius: f32,
    spells: Vec<Spell>,
    /// Tiles between two points that are kept.
    spacing: f32,
    points: usize,
    pos: Vec2,
}

#[derive(Default)]
pub(crate) struct Picture {
    tracks: BTreeMap<AgentId, Track>,
    has_left_some_out: bool,
}

impl Picture {
    /// Call after every tick.
    pub fn observe(&mut self, scene: &Scene) {
        for agent in scene.world().agents().filter(|agent| agent.alive()) {
            if self.tracks.len() == MOST_AGENTS && !self.tracks.contains_key(&agent.id) {
                self.has_left_some_out = true;
                break;
            }
            let Some(status) = scene.status(agent.id) else { continue };
            let stateless = (status.state == 0).then_some(agent.traits.color);
            let color = status.color().or(stateless).unwrap_or_else(|| Color::from_name(status.name()));
            let new = || Track {
                name: agent.name.clone(),
                radius: agent.traits.radius,
                spells: Vec::new(),
                spacing: 0.1,
                points: 0,
                pos: agent.pos,
            };
            self.tracks.entry(agent.id).or_insert_with(new).extend(
                scene.tick(),
                status.name(),
                color,
                agent.previous_pos,
                agent.pos,
            );
        }
    }

    pub fn to_svg(&self, scene: &Scene) -> String {
        let level = scene.world().level();
        let scale = ((WIDTH - 2.0 * MARGIN) / level.width as f32).min(TALLEST_MAP / level.height as f32);
        let corner = Vec2::new((WIDTH - scale * level.width as f32) / 2.0, 2.0 * MARGIN + 6.0);
        let trails = self.tracks.values().map(|track| track.trail(scale));
        let map = trails
            .fold(tiles(level), Group::add)
            .set("transform", format!("translate({} {}) scale({scale})", corner.x, corner.y));

        let top = corner.y + scale * level.height as f32 + MARGIN;
        let rows =
            self.tracks.values().enumerate().map(|(row, track)| track.timeline(top + row as f32 * ROW, scene.tick()));
        let bottom = top + self.tracks.len() as f32 * ROW + 14.0;
        let duration = format!("{:.1} s", sim::seconds(scene.tick()));
        let left_out = if self.has_left_some_out { format!(", the first {MOST_AGENTS} agents") } else { String::new() };
        let page = Document::new()
            .set("viewBox", (0, 0, WIDTH, bottom + MARGIN))
            .set("font-family", "sans-serif")
            .set("font-size", 12)
            .add(rectangle(0.0, 0.0, WIDTH, bottom + MARGIN, "#14161c"))
            .add(
                label(&format!("{}, {duration}{left_out}", scene.map_name()), MARGIN, MARGIN + 10.0, "#e6e9f0")
                    .set("font-size", 16),
            )
            .add(map)
            .add(label("0 s", MARGIN + NAMES_WIDTH, bottom, "#8c94a6"))
            .add(label(&duration, WIDTH - MARGIN, bottom, "#8c94a6").set("text-anchor", "end"));
        rows.fold(page, Document::add).to_string()
    }
}

impl Track {
    fn extend(&mut self, tick: u32, state: &Arc<str>, color: Color, from: Vec2, to: Vec2) {
        let goes_on = self.spells.last().is_some_and(|spell| spell.state == *state && spell.ticks.end + 1 >= tick);
        if !goes_on && self.spells.len() < MOST_POINTS {
            self.spells.push(Spell {
                state: state.clone(),
                color,
                ticks: tick.saturating_sub(1)..tick,
                lines: Vec::new(),
            });
        } else if !goes_on {
            return;
        }
        let Some(spell) = self.spells.last_mut() else { return };
        spell.ticks.end = tick;
        match spell.lines.last_mut().filter(|_| from == self.pos) {
            // The last point follows the agent until it is far enough from the one before to stay.
            Some(line) if line[line.len() - 2].distance(line[line.len() - 1]) < self.spacing => {
                line.pop();
                line.push(to);
            }
            Some(line) => {
                line.push(to);
                self.points += 1;
            }
            None => spell.lines.push(vec![from, to]),
        }
        self.pos = to;
        if self.points > MOST_POINTS {
            (self.points, self.spacing) = (0, 2.0 * self.spacing);
        }
    }

    fn trail(&self, scale: f32) -> Group {
        let mut group = Group::new()
            .set("fill", "none")
            .set("stroke-width", 2.5 / scale)
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round");
        for spell in &self.spells {
            for line in &spell.lines {
                let points: Vec<String> = line.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
                group = group.add(
                    Polyline::new()
                        .set("points", points.join(" "))
                        .set("stroke", spell.color.to_string())
                        .set("opacity", 0.85),
                );
            }
        }
        let color = self.spells.last().map_or(Color::WHITE, |spell| spell.color);
        let body = Circle::new().set("cx", self.pos.x).set("cy", self.pos.y).set("r", self.radius.max(2.0 / scale));
        group.add(body.set("fill", color.to_string()).set("stroke", "#14161c").add(Title::new(printable(&self.name))))
    }

    fn timeline(&self, top: f32, ticks: u32) -> Group {
        let x =
            |tick: u32| MARGIN + NAMES_WIDTH + (WIDTH - 2.0 * MARGIN - NAMES_WIDTH) * tick as f32 / ticks.max(1) as f32;
        let name: String = self.name.chars().take((NAMES_WIDTH / CHARACTER) as usize).collect();
        self.spells.iter().fold(Group::new().add(label(&name, MARGIN, top + 13.0, "#c5cad6")), |row, spell| {
            let (left, width) = (x(spell.ticks.start), x(spell.ticks.end) - x(spell.ticks.start));
            let row = row.add(
                rectangle(left, top, width, ROW - 4.0, &spell.color.to_string())
                    .add(Title::new(printable(&spell.state))),
            );
            let has_room = width > CHARACTER * (spell.state.chars().count() + 1) as f32;
            if has_room { row.add(label(&spell.state, left + 4.0, top + 13.0, "#14161c")) } else { row }
        })
    }
}

/// The floor, and one rectangle for each run of like tiles in a row.
fn tiles(level: &Level) -> Group {
    let color_of = |symbol: &char| match level.legend[symbol] {
        sim::Tile { color: Some(color), .. } => Some(color.to_string()),
        sim::Tile { terrain, .. } if terrain.solid => Some("#4a5266".to_owned()),
        sim::Tile { terrain, .. } => (terrain != crate::nav::Terrain::FLOOR).then(|| "#333b4a".to_owned()),
    };
    let floor = rectangle(0.0, 0.0, level.width as f32, level.height as f32, "#1f232d");
    let mut group = Group::new().set("shape-rendering", "crispEdges").add(floor);
    for (y, row) in level.symbols.chunks(level.width as usize).enumerate() {
        let mut cell = Cell::new(0, y as i32);
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(color) = color_of(&run[0]) {
                group = group.add(rectangle(cell.x as f32, cell.y as f32, run.len() as f32, 1.0, &color));
            }
            cell.x += run.len() as i32;
        }
    }
    Group::new().add(group)
}

fn rectangle(x: f32, y: f32, width: f32, height: f32, fill: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", fill)
}

fn label(text: &str, x: f32, y: f32, fill: &str) -> Text {
    Text::new(printable(text)).set("x", x).set("y", y).set("fill", fill)
}

/// XML has no way to write these, even escaped.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
