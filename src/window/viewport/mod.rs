//! The viewport: the map and everything on it. However many agents there are, it takes three draw calls.

mod agents;
mod batch;
mod caption;
mod effects;
mod heatmap;
mod level_art;
mod markers;
mod overlays;
mod pointer;
mod readout;
mod sprites;
mod tilemap;
mod trails;
mod vision;

use egui::{Sense, Ui};
use ggez::GameResult;
use ggez::graphics::{
    Canvas, DrawParam, GraphicsContext, Image, ImageFormat, InstanceArray, Sampler, Shader, ShaderBuilder,
};
use glam::IVec2;

pub(super) use readout::terrain_name;
pub(super) use tilemap::tile_color;

use super::camera::{Camera, Projection};
use super::ui_state::UiState;
use crate::nav::cell_of;
use crate::sim::AgentId;
use crate::studio::{Action, Overlays, View};
use agents::DrawnAgent;
use batch::ShapeBatch;

/// Tiles. The area whose paths are asked for moves in steps of this, and not with every pixel of the camera.
const AREA_STEP: f32 = 4.0;

pub(super) struct Viewport {
    tilemap: tilemap::TilemapTexture,
    tilemap_shader: Shader,
    level_texture: level_art::LevelTexture,
    sprites: sprites::Sprites,
    shows_art: bool,
    shapes: InstanceArray,
    shapes_shader: Shader,
    pointer: pointer::Pointer,
    /// This frame's projection, and its pixels for each point.
    projection: Option<(Projection, f32)>,
    /// What the studio was last asked to provide.
    overlays: Option<Overlays>,
    /// The map and the selection that the camera last saw.
    last_target: (String, Option<AgentId>),
}

impl Viewport {
    pub fn new(gfx: &GraphicsContext) -> GameResult<Self> {
        Ok(Self {
            tilemap: tilemap::TilemapTexture::default(),
            tilemap_shader: ShaderBuilder::new().fragment_code(include_str!("tilemap.wgsl")).build(gfx)?,
            level_texture: level_art::LevelTexture::default(),
            sprites: sprites::Sprites::default(),
            shows_art: true,
            shapes: InstanceArray::new(gfx, None),
            shapes_shader: ShaderBuilder::from_code(include_str!("shapes.wgsl")).build(gfx)?,
            pointer: pointer::Pointer::default(),
            projection: None,
            overlays: None,
            last_target: (String::new(), None),
        })
    }

    /// Takes the space that the panels left: handles the mouse, writes the labels, and collects the shapes.
    pub fn show(&mut self, ui: &mut Ui, view: &View, blend: f32, ui_state: &mut UiState) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        if self.last_target.0 != view.map {
            ui_state.tools.forget_map();
        }
        let projection = self.update_camera(ui, response.rect, view, blend, &mut ui_state.camera);
        self.projection = Some((projection, ui.pixels_per_point()));
        self.ask_for_overlays(projection, view, ui_state);

        let mut drawn = agents::visible(view, blend, projection);
        let batch = &mut ShapeBatch::new(&mut self.shapes, projection, ui.pixels_per_point());
        self.shows_art = ui_state.art;
        if ui_state.art {
            batch.is_over_art = level_art::picture(view).is_some();
            level_art::mark_changes(batch, view);
            self.sprites.draw(&painter, projection, view, &mut drawn);
        }
        heatmap::mark(batch, view);
        vision::draw(batch, view, &drawn, ui_state.vision);
        match &view.what_if {
            Some(what_if) => trails::draw(batch, &painter, view, what_if, blend),
            None => overlays::paths(batch, view, blend),
        }
        if let Some(inspected) =
            view.inspected.as_ref().filter(|it| it.tick == view.frame.tick && view.what_if.is_none())
        {
            overlays::inspected(batch, view, blend, inspected);
        }
        overlays::drawing(batch, &painter, &view.frame.drawing);
        let hovered = self.pointer.update((ui, &response), projection, view, &drawn, ui_state);
        let point = response.interact_pointer_pos().or(response.hover_pos());
        let cell = point.map(|point| cell_of(projection.to_map(point)));
        let cell = cell.filter(|&cell| view.frame.level.index(cell).is_some());
        markers::draw(batch, &painter, view, &ui_state.tools, cell);
        if let Some(cell) = cell {
            readout::show(ui, response.rect, cell, &view.frame.level, &ui_state.tools);
        }
        agents::draw(batch, view, &drawn, hovered);
        agents::label(&painter, projection, view, &drawn, hovered, ui_state.labels);
        effects::draw(batch, &painter, view, blend);
    }

    fn update_camera(&mut self, ui: &Ui, rect: egui::Rect, view: &View, blend: f32, camera: &mut Camera) -> Projection {
        let (frame, level) = (&view.frame, &view.frame.level);
        let place_of = |id| frame.body(id).map(|body| DrawnAgent::new(frame, body, blend).pos);
        if self.last_target.0 != view.map {
            camera.reset();
        } else if self.last_target.1 != view.selected
            && let (Some(pos), Some((projection, _))) = (view.selected.and_then(place_of), self.projection)
            && !projection.shows(pos, 0.0)
        {
            camera.look_at(pos);
        }
        self.last_target = (view.map.clone(), view.selected);

        let map = level.size().as_vec2();
        let selected = view.selected.filter(|_| camera.follows_selection).and_then(place_of);
        let followed = selected.or_else(|| place_of(AgentId::PLAYER)).unwrap_or(map / 2.0);
        let (seconds, is_focused) = ui.input(|input| (input.stable_dt, input.focused));
        if !is_focused {
            camera.release_keys();
        }
        let projection = camera.update(rect, map, followed, seconds, ui.pixels_per_point());
        if !level.has_player && camera.pan_by_keys(projection, map, seconds) || camera.is_moving(followed) {
            ui.ctx().request_repaint();
        }
        projection
    }

    fn ask_for_overlays(&mut self, projection: Projection, view: &View, ui_state: &mut UiState) {
        let (min, max) = projection.corners();
        let area = ((min / AREA_STEP).floor() * AREA_STEP, (max / AREA_STEP).ceil() * AREA_STEP);
        let overlays = Overlays {
            paths: (ui_state.paths && view.what_if.is_none()).then_some(area),
            search: ui_state.search,
            profile: ui_state.profiling,
        };
        if self.overlays.replace(overlays) != Some(overlays) {
            ui_state.act(Action::Show(overlays));
        }
    }

    /// Draws what [`Self::show`] collected.
    pub fn draw(&mut self, gfx: &GraphicsContext, canvas: &mut Canvas, view: &View) {
        let Some((projection, pixels_per_point)) = self.projection else { return };
        let level = &view.frame.level;
        let tile = projection.zoom * pixels_per_point;
        let at = |cell: IVec2| {
            let corner = projection.to_screen(cell.as_vec2()) * pixels_per_point;
            DrawParam::new().dest([corner.x, corner.y])
        };
        canvas.set_sampler(Sampler::nearest_clamp());
        if let Some(picture) = level_art::picture(view).filter(|_| self.shows_art) {
            let size = level.size().as_vec2() * tile;
            self.level_texture.draw(gfx, canvas, picture, at(IVec2::ZERO), size);
        } else {
            canvas.set_shader(&self.tilemap_shader);
            canvas.draw(self.tilemap.image(gfx, level), at(IVec2::ZERO).scale([tile / 2.0, tile]));
        }

        let (min, max) = heatmap::visible_cells(projection, view);
        if min.cmplt(max).all() && !(view.fields.is_empty() && view.searched.is_empty()) {
            let size = (max - min).as_uvec2();
            let image =
                Image::from_pixels(gfx, &heatmap::texels(projection, view), ImageFormat::Rgba8Unorm, size.x, size.y);
            canvas.set_default_shader();
            canvas.draw(&image, at(min).scale([tile, tile]));
        }

        canvas.set_shader(&self.shapes_shader);
        canvas.draw(&self.shapes, DrawParam::new());
    }
}
