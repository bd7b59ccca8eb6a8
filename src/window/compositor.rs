//! Puts a ggez canvas and egui's panels into one frame.

use egui::{FullOutput, TextureId, ViewportId};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor, wgpu};
use ggez::graphics::{Canvas, GraphicsContext, Image, ImageFormat, ScreenImage};
use ggez::winit::event::WindowEvent;
use ggez::{GameError, GameResult};

use super::{size, theme};

/// Colours are blended as they are written, not in linear light: egui's text and translucent shapes are made for that.
const FORMAT: ImageFormat = ImageFormat::Bgra8Unorm;

pub(super) struct Compositor {
    egui: egui::Context,
    input: egui_winit::State,
    renderer: Renderer,
    target: ScreenImage,
    /// The target's bytes, labelled as sRGB for a display that expects that.
    relabelled: Option<Image>,
    /// Textures that the frame in flight may still use.
    retired: Vec<TextureId>,
}

impl Compositor {
    pub fn new(gfx: &GraphicsContext) -> Self {
        let egui = egui::Context::default();
        theme::install(&egui);
        let (window, device) = (gfx.window(), &gfx.wgpu().device);
        let (scale, texture_side) = (window.scale_factor() as f32, device.limits().max_texture_dimension_2d as usize);
        Self {
            input: egui_winit::State::new(
                egui.clone(),
                ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(texture_side),
            ),
            egui,
            renderer: Renderer::new(device, FORMAT, RendererOptions { dithering: false, ..RendererOptions::default() }),
            target: ScreenImage::new_raw(gfx, FORMAT, 1.0, 1.0, 1),
            relabelled: None,
            retired: Vec::new(),
        }
    }

    pub fn feed(&mut self, gfx: &GraphicsContext, event: &WindowEvent) {
        let _ = self.input.on_window_event(gfx.window(), event);
    }

    pub fn is_typing(&self) -> bool {
        self.egui.text_edit_focused()
    }

    pub fn lay_out(&mut self, gfx: &GraphicsContext, show: impl FnMut(&mut egui::Ui)) -> FullOutput {
        self.egui.set_zoom_factor(size::zoom(gfx.window()));
        let mut output = self.egui.run_ui(self.input.take_egui_input(gfx.window()), show);
        self.input.handle_platform_output(gfx.window(), std::mem::take(&mut output.platform_output));
        output
    }

    /// Draws the world, and the panels over it. A frame must have begun.
    pub fn paint(
        &mut self,
        gfx: &mut GraphicsContext,
        output: FullOutput,
        draw_world: impl FnOnce(&GraphicsContext, &mut Canvas),
    ) -> GameResult {
        let target = self.target.image(gfx);
        let [red, green, blue, _] = theme::BACKDROP.to_array();
        // ggez takes a colour to be sRGB and makes it linear, so undo that beforehand.
        let [red, green, blue] =
            [red, green, blue].map(|part| egui::ecolor::gamma_from_linear(f32::from(part) / 255.0));
        let mut canvas = Canvas::from_image(gfx, target.clone(), ggez::graphics::Color::new(red, green, blue, 1.0));
        draw_world(gfx, &mut canvas);
        canvas.finish(gfx)?;
        self.paint_panels(gfx, &target, output)?;
        self.present(gfx, &target)
    }

    fn paint_panels(&mut self, gfx: &mut GraphicsContext, target: &Image, output: FullOutput) -> GameResult {
        let (device, queue) = (gfx.wgpu().device.clone(), gfx.wgpu().queue.clone());
        for id in std::mem::replace(&mut self.retired, output.textures_delta.free) {
            self.renderer.free_texture(&id);
        }
        for (id, delta) in &output.textures_delta.set {
            self.renderer.update_texture(&device, &queue, *id, delta);
        }
        let pixels_per_point = output.pixels_per_point;
        let meshes = self.egui.tessellate(output.shapes, pixels_per_point);
        let screen = ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let encoder = encoder(gfx)?;
        self.renderer.update_buffers(&device, &queue, encoder, &meshes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.wgpu(),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..wgpu::RenderPassDescriptor::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &meshes, &screen);
        Ok(())
    }

    fn present(&mut self, gfx: &mut GraphicsContext, target: &Image) -> GameResult {
        if !gfx.surface_format().is_srgb() {
            return gfx.present(target);
        }
        let (width, height) = (target.width(), target.height());
        self.relabelled.take_if(|image| (image.width(), image.height()) != (width, height));
        let relabelled = self.relabelled.get_or_insert_with(|| {
            let pixels = vec![0; width as usize * height as usize * 4];
            Image::from_pixels(gfx, &pixels, FORMAT.add_srgb_suffix(), width, height)
        });
        let (from, to) = (target.wgpu().texture(), relabelled.wgpu().texture());
        encoder(gfx)?.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        gfx.present(relabelled)
    }
}

fn encoder(gfx: &mut GraphicsContext) -> GameResult<&mut wgpu::CommandEncoder> {
    gfx.commands().ok_or_else(|| GameError::RenderError("no frame has begun".to_owned()))
}
