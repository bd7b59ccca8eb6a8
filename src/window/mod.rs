//! The window: input, drawing and panels. It shows a [`Studio`](crate::session::studio::Studio), which runs on a
//! thread of its own so that the window responds however heavy the scene is.

mod app;
mod desk;
mod keyboard;
mod link;
mod panels;
mod screen;
mod screen_text;
mod stage;
mod theme;

use std::panic;

use ggez::conf::{Backend, WindowMode, WindowSetup};
use ggez::winit::dpi::LogicalSize;
use ggez::winit::event_loop::EventLoop;
use ggez::{Context, ContextBuilder, GameError};
use glam::Vec2;

use crate::project::Folder;
use crate::session::{Options, Take};

/// Points. Below this the panels do not fit.
const SMALLEST_WINDOW: Vec2 = Vec2::new(900.0, 520.0);

/// What to show.
pub(crate) struct Launch {
    pub folder: Folder,
    pub options: Options,
    /// A saved run to open on the timeline.
    pub take: Option<Take>,
}

/// Shows the window until it is closed. The error is a message for the user.
pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let link = link::Link::start(launch)?;
    let (context, event_loop) = open(link.view.window_size)
        .map_err(|cause| format!("cannot open a window: {cause}; `foesmith sim` runs the same scene with no window"))?;
    let waker = event_loop.create_proxy();
    link.on_news(move || _ = waker.send_event(()));
    let mut app = app::App::new(context, link).map_err(|error| format!("cannot draw: {error}"))?;
    event_loop.run_app(&mut app).map_err(|error| format!("the window failed: {error}"))?;
    app.outcome
}

fn open(size: Vec2) -> Result<(Context, EventLoop<()>), String> {
    let size = size.max(SMALLEST_WINDOW);
    let mode = WindowMode { logical_size: Some(LogicalSize::new(size.x, size.y)), ..WindowMode::default() };
    let builder = ContextBuilder::new("foesmith", "foesmith")
        .with_conf_file(false)
        // ggez's fallback to OpenGL does not start, and prints a plea for bug reports.
        .backend(Backend::OnlyPrimary)
        .window_setup(WindowSetup::default().title("foesmith"))
        .window_mode(mode.resizable(true).resize_on_scale_factor_change(true));
    // winit panics when one of the system's libraries is missing, after printing which.
    match panic::catch_unwind(panic::AssertUnwindSafe(|| builder.build())) {
        Ok(Ok((context, event_loop))) => {
            context.gfx.window().set_min_inner_size(Some(LogicalSize::new(SMALLEST_WINDOW.x, SMALLEST_WINDOW.y)));
            Ok((context, event_loop))
        }
        Ok(Err(GameError::EventLoopError(_))) => Err("there is no display".to_owned()),
        Ok(Err(GameError::GraphicsInitializationError)) => {
            Err("there is no graphics driver for Vulkan, Metal or DirectX 12".to_owned())
        }
        Ok(Err(error)) => Err(error.to_string()),
        Err(_) => Err("the system's windowing libraries failed".to_owned()),
    }
}
