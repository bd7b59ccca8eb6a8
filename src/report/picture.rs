//! Draws a run as SVG: the map, the trails coloured by state, the deaths, and a timeline of states for each agent or,
//! when they are many, for each kind.

mod crowds;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use svg::Document;
use svg::node::element::{Circle, Group, Path, Polyline, Text, Title};

use self::crowds::Crowds;
use super::census::deaths;
use super::drawing::{BACKGROUND, DEATH, HEADING, MUTED, TEXT, printable, rectangle, tiles, visible};
use crate::session::{BodyStatus, Frame, Scene, StateBand};
use crate::sim::{self, AgentId, Color};

/// Agents past this many, in all or of one kind, have no trail, and the picture says so.
const MAX_TRACKS: usize = 200;
const MAX_TRACKS_OF_A_KIND: usize = 30;
/// With more agents than this, a kind that has more than a few gets one timeline for all of them.
const MAX_ROWS: usize = 24;
const FEW: usize = 3;
/// Later deaths are counted on the timeline, but not marked on the map.
const MAX_CROSSES: usize = 5000;
/// For one agent. Its timeline ends at this many state bands, and its trail at this many lines.
const MAX_PIECES: usize = 8000;
/// Each time that a trail has gained this many points, the spacing of later ones doubles.
const POINTS_PER_SPACING: usize = 8000;
/// Pixels.
const WIDTH: f32 = 1000.0;
const TALLEST_MAP: f32 = 760.0;
const MARGIN: f32 = 20.0;
const NAMES_WIDTH: f32 = 130.0;
const ROW: f32 = 22.0;
const CHARACTER: f32 = 7.0;

/// One agent's part of the picture. Frames are not kept, so a run of any length takes bounded memory.
struct Track {
    name: Arc<str>,
    kind: Arc<str>,
    bands: Vec<StateBand>,
    trail: Trail,
    /// The ticks in which it died.
    deaths: Vec<u32>,
}

/// Where an agent went.
struct Trail {
    /// A new line starts at each change of colour and each teleport.
    lines: Vec<(Color, Vec<Vec2>)>,
    end: Vec2,
    /// Tiles between two points that are kept.
    spacing: f32,
    /// How many have been kept at this spacing.
    points: usize,
}

#[derive(Default)]
pub(crate) struct Picture {
    tracks: BTreeMap<AgentId, Track>,
    /// How many agents of each kind have a track.
    tracked: BTreeMap<Arc<str>, usize>,
    /// The kinds with agents that have none.
    left_out: BTreeSet<Arc<str>>,
    crowds: Crowds,
    /// Who died where.
    crosses: Vec<(Arc<str>, Vec2)>,
}

impl Picture {
    /// Call after every tick.
    pub fn observe(&mut self, scene: &Scene) {
        let frame = Frame::capture(scene, None);
        for body in frame.bodies.iter().filter(|body| body.status != BodyStatus::Dead) {
            let appearance = frame.appearance(body);
            if !self.tracks.contains_key(&body.id) {
                let of_its_kind = self.tracked.entry(appearance.kind.clone()).or_default();
                if *of_its_kind == MAX_TRACKS_OF_A_KIND || self.tracks.len() == MAX_TRACKS {
                    self.left_out.insert(appearance.kind.clone());
                    continue;
                }
                *of_its_kind += 1;
            }
            let track = self.tracks.entry(body.id).or_insert_with(|| Track {
                name: scene.world().agent(body.id).map_or(&appearance.kind, |agent| &agent.name).clone(),
                kind: appearance.kind.clone(),
                bands: Vec::new(),
                trail: Trail::new(body.pos),
                deaths: Vec::new(),
            });
            StateBand::append(&mut track.bands, &frame, body);
            track.bands.truncate(MAX_PIECES);
            track.trail.extend(appearance.state_color, body.previous_pos, body.pos);
        }
        for agent in deaths(scene.world()) {
            self.crosses.extend((self.crosses.len() < MAX_CROSSES).then(|| (agent.name.clone(), agent.pos)));
            if let Some(track) = self.tracks.get_mut(&agent.id).filter(|track| track.deaths.len() < MAX_PIECES) {
                track.deaths.push(scene.tick());
            }
        }
        self.crowds.observe(scene);
    }

    /// Whether a kind has one timeline for all its agents.
    fn is_crowd(&self, kind: &str) -> bool {
        self.left_out.contains(kind) || (self.tracks.len() > MAX_ROWS && self.tracked[kind] > FEW)
    }

    /// In tiles. `scale` is pixels to a tile.
    fn map(&self, scene: &Scene, scale: f32) -> Group {
        // A crowd's trails are fine, and lie under the others.
        let (crowd, others): (Vec<_>, Vec<_>) = self.tracks.values().partition(|track| self.is_crowd(&track.kind));
        let fine = crowd.iter().map(|track| track.trail(1.0 / scale, 0.4));
        let trails = fine.chain(others.iter().map(|track| track.trail(2.5 / scale, 0.85)));

        let frame = Frame::capture(scene, None);
        let bodies = frame.bodies.iter().rev().filter(|body| body.status != BodyStatus::Dead).map(|body| {
            let appearance = frame.appearance(body);
            let name = self.tracks.get(&body.id).map(|track| Title::new(printable(&track.name)));
            let disc = Circle::new().set("cx", format!("{:.2}", body.pos.x)).set("cy", format!("{:.2}", body.pos.y));
            let disc = disc.set("r", appearance.radius.max(1.5 / scale)).set("fill", appearance.color.to_string());
            name.into_iter()
                .fold(disc, |disc, name| disc.add(name).set("stroke", BACKGROUND).set("stroke-width", 1.5 / scale))
        });
        let crosses = self
            .crosses
            .iter()
            .map(|(name, pos)| cross(*pos, 1.0 / scale).add(Title::new(printable(&format!("{name} died")))));
        let map = bodies.fold(trails.fold(tiles(scene.world().level()), Group::add), Group::add);
        crosses.fold(map, Group::add)
    }

    pub fn to_svg(&self, scene: &Scene) -> String {
        let level = scene.world().level();
        let scale = ((WIDTH - 2.0 * MARGIN) / level.width as f32).min(TALLEST_MAP / level.height as f32);
        let corner = Vec2::new((WIDTH - scale * level.width as f32) / 2.0, 2.0 * MARGIN + 6.0);
        let map =
            self.map(scene, scale).set("transform", format!("translate({} {}) scale({scale})", corner.x, corner.y));

        let (mut top, mut rows) = (corner.y + scale * level.height as f32 + MARGIN, Vec::new());
        for track in self.tracks.values().filter(|track| !self.is_crowd(&track.kind)) {
            rows.push(track.timeline(top, scene.tick()));
            top += ROW;
        }
        for kind in self.tracked.keys().filter(|kind| self.is_crowd(kind)) {
            rows.push(self.crowds.timeline(kind, top + 6.0));
            top += crowds::HEIGHT;
        }
        let bottom = top + 14.0;
        let duration = format!("{:.1} s", sim::seconds(scene.tick()));
        let left_out = if self.left_out.is_empty() {
            String::new()
        } else {
            format!(", with the trails of {} agents", self.tracks.len())
        };
        let page = Document::new()
            .set("viewBox", (0, 0, WIDTH, bottom + MARGIN))
            .set("font-family", "sans-serif")
            .set("font-size", 12)
            .add(rectangle(0.0, 0.0, WIDTH, bottom + MARGIN, BACKGROUND))
            .add(
                label(&format!("{}, {duration}{left_out}", scene.map_name()), MARGIN, MARGIN + 10.0, HEADING)
                    .set("font-size", 16),
            )
            .add(map)
            .add(label("0 s", MARGIN + NAMES_WIDTH, bottom, MUTED))
            .add(label(&duration, WIDTH - MARGIN, bottom, MUTED).set("text-anchor", "end"));
        rows.into_iter().fold(page, Document::add).to_string()
    }
}

impl Trail {
    fn new(pos: Vec2) -> Self {
        Self { lines: Vec::new(), end: pos, spacing: 0.1, points: 0 }
    }

    fn extend(&mut self, color: Color, from: Vec2, to: Vec2) {
        let is_full = self.lines.len() == MAX_PIECES;
        match self.lines.last_mut().filter(|(last, _)| *last == color && from == self.end) {
            // The last point follows the agent until it is far enough from the one before to stay.
            Some((_, line)) if line[line.len() - 2].distance(line[line.len() - 1]) < self.spacing => {
                line.pop();
                line.push(to);
            }
            Some((_, line)) => {
                line.push(to);
                self.points += 1;
            }
            None if is_full => return,
            None => self.lines.push((color, vec![from, to])),
        }
        self.end = to;
        if self.points > POINTS_PER_SPACING {
            (self.points, self.spacing) = (0, 2.0 * self.spacing);
        }
    }
}

impl Track {
    fn trail(&self, width: f32, opacity: f32) -> Group {
        let mut group = Group::new()
            .set("fill", "none")
            .set("stroke-width", width)
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round");
        for (color, line) in &self.trail.lines {
            let points: Vec<String> = line.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
            let line = Polyline::new().set("points", points.join(" "));
            group = group.add(line.set("stroke", color.to_string()).set("opacity", opacity));
        }
        group
    }

    fn timeline(&self, top: f32, ticks: u32) -> Group {
        let x = |tick: u32| x_of(tick, ticks);
        let row = self.bands.iter().fold(Group::new().add(name_label(&self.name, top)), |row, band| {
            let (left, state) = (x(band.first.saturating_sub(1)), band.state.as_ref().unwrap_or(&self.kind));
            let width = x(band.last) - left;
            // The gap parts neighbours of one colour.
            let filled = rectangle(left, top, width - (width / 4.0).min(1.0), ROW - 4.0, &visible(band.color));
            let row = row.add(filled.add(Title::new(printable(state))));
            let has_room = width > CHARACTER * (state.chars().count() + 1) as f32;
            if has_room { row.add(label(state, left + 4.0, top + 13.0, BACKGROUND)) } else { row }
        });
        let crosses = self.deaths.iter().map(|tick| cross(Vec2::new(x(*tick) + 6.0, top + ROW / 2.0 - 2.0), 1.0));
        crosses.fold(row, |row, cross| row.add(cross.add(Title::new("died"))))
    }
}

/// Where the end of a tick is on a timeline of `ticks`.
fn x_of(tick: u32, ticks: u32) -> f32 {
    MARGIN + NAMES_WIDTH + (WIDTH - 2.0 * MARGIN - NAMES_WIDTH) * tick as f32 / ticks.max(1) as f32
}

fn name_label(name: &str, top: f32) -> Text {
    label(&name.chars().take((NAMES_WIDTH / CHARACTER) as usize).collect::<String>(), MARGIN, top + 13.0, TEXT)
}

/// The mark of a death. `pixel` is the size of one in the units of `centre`.
fn cross(centre: Vec2, pixel: f32) -> Path {
    let (corner, side) = (centre - 3.5 * pixel, 7.0 * pixel);
    let strokes = format!("M{:.2} {:.2}l{side:.2} {side:.2}m0 -{side:.2}l-{side:.2} {side:.2}", corner.x, corner.y);
    Path::new().set("d", strokes).set("stroke", DEATH).set("stroke-width", 2.0 * pixel).set("stroke-linecap", "round")
}

fn label(text: &str, x: f32, y: f32, fill: &str) -> Text {
    Text::new(printable(text)).set("x", x).set("y", y).set("fill", fill)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::tests::rig::Rig;

    #[test]
    fn a_state_with_no_color_has_the_one_that_the_window_draws() {
        let mut rig = Rig::new("return { defaults = { color = '#123456' }, initial = 'idle', states = { idle = {} } }");
        let mut picture = Picture::default();
        picture.observe(&rig.run(1).scene);
        let (frame, id) = (Frame::capture(&rig.scene, None), rig.foe().id);
        assert_eq!(frame.appearance(frame.body(id).unwrap()).color.to_string(), "#123456");
        let svg = picture.to_svg(&rig.scene);
        assert!(svg.contains("stroke=\"#123456\"") && svg.contains("<rect fill=\"#123456\""), "{svg}");
    }

    #[test]
    fn a_trail_stops_growing() {
        let corner = |step: usize| Vec2::splat((step % 2) as f32);
        // One agent runs to and fro, and the other teleports on every tick.
        for start_of_step in [0, 1] {
            let mut trail = Trail::new(Vec2::ZERO);
            let mut points_after = |steps: std::ops::Range<usize>| {
                steps.for_each(|step| trail.extend(Color::WHITE, corner(step + start_of_step), corner(step + 1)));
                trail.lines.iter().map(|(_, line)| line.len()).sum::<usize>()
            };
            assert_eq!(points_after(0..100_000), points_after(100_000..200_000));
        }
    }
}
