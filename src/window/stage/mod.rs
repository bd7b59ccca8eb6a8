//! The map and everything on it. However many agents there are, it takes three draw calls.

mod agents;
mod batch;
mod camera;
mod caption;
mod effects;
mod ground;
mod heat;
mod overlays;
mod pointer;
mod trails;
mod vision;

use egui::{Sense, Ui};
use ggez::GameResult;
use ggez::graphics::{
    Canvas, DrawParam, GraphicsContext, Image, ImageFormat, InstanceArray, Sampler, Shader, ShaderBuilder,
};
use glam::{IVec2, Vec2};

pub(super) use agents::health_color;
pub(super) use camera::Camera;
pub(super) use ground::tile_color;

use super::desk::Desk;
use crate::session::studio::{Action, Overlays, View};
use crate::sim::AgentId;
use agents::Placed;
use batch::Batch;
use camera::Lens;

/// Tiles. The area whose paths are asked for moves in steps of this, and not with every pixel of the camera.
const AREA_STEP: f32 = 4.0;

pub(super) struct Stage {
    ground: ground::Ground,
    ground_shader: Shader,
    shapes: InstanceArray,
    shapes_shader: Shader,
    pointer: pointer::Pointer,
    /// This frame's, with its pixels for each point.
    lens: Option<(Lens, f32)>,
    /// What the studio was last asked to provide.
    overlays: Option<Overlays>,
    /// The map and the selection that the camera was last aimed for.
    aimed_for: (String, Option<AgentId>),
}

impl Stage {
    pub fn new(gfx: &GraphicsContext) -> GameResult<Self> {
        Ok(Self {
            ground: ground::Ground::default(),
            ground_shader: ShaderBuilder::new().fragment_code(include_str!("ground.wgsl")).build(gfx)?,
            shapes: InstanceArray::new(gfx, None),
            shapes_shader: ShaderBuilder::from_code(include_str!("shapes.wgsl")).build(gfx)?,
            pointer: pointer::Pointer::default(),
            lens: None,
            overlays: None,
            aimed_for: (String::new(), None),
        })
    }

    /// Takes the space that the panels left: handles the mouse, writes the labels, and collects the shapes.
    pub fn show(&mut self, ui: &mut Ui, view: &View, blend: f32, desk: &mut Desk) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let lens = self.aim(ui, response.rect, view, blend, &mut desk.camera);
        self.lens = Some((lens, ui.pixels_per_point()));
        self.ask_for_overlays(lens, view, desk);

        let placed = agents::place(view, blend, lens);
        let batch = &mut Batch::new(&mut self.shapes, lens, ui.pixels_per_point());
        heat::mark(batch, view);
        vision::draw(batch, view, &placed, desk.vision);
        match &view.what_if {
            Some(what_if) => trails::draw(batch, &painter, view, what_if, blend),
            None => overlays::paths(batch, view, blend),
        }
        if let Some(focus) = view.focus.as_ref().filter(|it| it.tick == view.frame.tick && view.what_if.is_none()) {
            overlays::focus(batch, view, blend, focus);
        }
        overlays::drawing(batch, &painter, &view.frame.drawing);
        let hovered = self.pointer.update((ui, &response), batch, view, &placed, desk);
        agents::draw(batch, view, &placed, hovered);
        agents::label(&painter, lens, view, &placed, hovered, desk.labels);
        effects::draw(batch, &painter, view, blend);
    }

    fn aim(&mut self, ui: &Ui, rect: egui::Rect, view: &View, blend: f32, camera: &mut Camera) -> Lens {
        let (frame, level) = (&view.frame, &view.frame.level);
        let place_of = |id| frame.body(id).map(|body| Placed::new(frame, body, blend).pos);
        if self.aimed_for.0 != view.map {
            camera.reset();
        } else if self.aimed_for.1 != view.selected
            && let (Some(pos), Some((lens, _))) = (view.selected.and_then(place_of), self.lens)
            && !lens.shows(pos, 0.0)
        {
            camera.look_at(pos);
        }
        self.aimed_for = (view.map.clone(), view.selected);

        let map = Vec2::new(level.width as f32, level.height as f32);
        let player = place_of(AgentId::PLAYER).unwrap_or(map / 2.0);
        let lens = camera.aim(rect, map, player, ui.input(|input| input.stable_dt), ui.pixels_per_point());
        if camera.is_moving(player) {
            ui.ctx().request_repaint();
        }
        lens
    }

    fn ask_for_overlays(&mut self, lens: Lens, view: &View, desk: &mut Desk) {
        let (min, max) = lens.corners();
        let area = ((min / AREA_STEP).floor() * AREA_STEP, (max / AREA_STEP).ceil() * AREA_STEP);
        let overlays = Overlays {
            paths: (desk.paths && view.what_if.is_none()).then_some(area),
            search: desk.search,
            profile: desk.panels.shows_costs,
        };
        if self.overlays.replace(overlays) != Some(overlays) {
            desk.act(Action::Show(overlays));
        }
    }

    /// Draws what [`Self::show`] collected.
    pub fn draw(&mut self, gfx: &GraphicsContext, canvas: &mut Canvas, view: &View) {
        let Some((lens, pixels_per_point)) = self.lens else { return };
        let level = &view.frame.level;
        let tile = lens.zoom * pixels_per_point;
        let at = |cell: IVec2| {
            let corner = lens.to_screen(cell.as_vec2()) * pixels_per_point;
            DrawParam::new().dest([corner.x, corner.y])
        };
        canvas.set_sampler(Sampler::nearest_clamp());
        canvas.set_shader(&self.ground_shader);
        canvas.draw(self.ground.image(gfx, level), at(IVec2::ZERO).scale([tile / 2.0, tile]));

        let (min, max) = heat::visible_cells(lens, view);
        if min.cmplt(max).all() && !(view.fields.is_empty() && view.searched.is_empty()) {
            let size = (max - min).as_uvec2();
            let image = Image::from_pixels(gfx, &heat::texels(lens, view), ImageFormat::Rgba8Unorm, size.x, size.y);
            canvas.set_default_shader();
            canvas.draw(&image, at(min).scale([tile, tile]));
        }

        canvas.set_shader(&self.shapes_shader);
        canvas.draw(&self.shapes, DrawParam::new());
    }
}
