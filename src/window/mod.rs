//! The window: input, drawing and panels. It shows a [`Studio`](crate::studio::Studio), which runs on a
//! thread of its own so that the window responds however heavy the scene is.

mod app;
mod camera;
mod compositor;
mod graphics;
mod keyboard;
mod panels;
mod screen_text;
mod size;
mod studio_thread;
mod text_editor;
mod theme;
mod ui_state;
mod viewport;
mod visibility;

use std::io::{self, Write};
use std::panic;

use directories::ProjectDirs;
use ggez::conf::{Conf, WindowMode, WindowSetup};
use ggez::winit::dpi::LogicalSize;
use ggez::winit::event_loop::EventLoop;
use glam::Vec2;

use crate::project::Folder;
use crate::session::{Options, Take};
use crate::studio::RecoveryFiles;

/// Shows the window until it is closed. A `take` opens on the timeline. The error is a message for the user.
pub(crate) fn run(folder: Folder, options: Options, take: Option<Take>) -> Result<(), String> {
    let cannot_open =
        |cause| format!("cannot open a window: {cause}; `foesmith sim` runs the same scene with no window");
    let event_loop = event_loop().map_err(cannot_open)?;
    let recovery = recovery_files(&folder);
    let start = || studio_thread::StudioThread::start(folder.clone(), options.clone(), take.clone(), recovery.clone());
    let studio = start()?;
    let (wanted, mut unused) = (studio.view.window_size, Some(studio));
    let opened = graphics::open(&event_loop, &conf(size::first(wanted)), |context| {
        size::fit(&context.gfx, wanted);
        let (studio, waker) = (unused.take().map_or_else(start, Ok)?, event_loop.create_proxy());
        studio.on_new_view(move || _ = waker.send_event(()));
        app::App::new(context, studio, recovery.clone()).map_err(|error| error.to_string())
    });
    let mut app = opened.inspect_err(|_| recovery.iter().for_each(|files| files.close(false))).map_err(cannot_open)?;
    event_loop.run_app(&mut app).map_err(|error| format!("the window failed: {error}"))?;
    app.result
}

fn event_loop() -> Result<EventLoop<()>, String> {
    // winit panics when one of the system's libraries is missing, after printing which.
    let made = panic::catch_unwind(EventLoop::new).map_err(|_| "the system's windowing libraries failed")?;
    made.map_err(|_| "there is no display".to_owned())
}

fn conf(size: Vec2) -> Conf {
    let mode = WindowMode { logical_size: Some(LogicalSize::new(size.x, size.y)), ..WindowMode::default() };
    Conf {
        window_mode: mode.resizable(true).resize_on_scale_factor_change(true),
        window_setup: WindowSetup::default().title("foesmith"),
        ..Conf::default()
    }
}

/// They are kept outside the project, whose folder may be under version control or synchronised.
fn recovery_files(folder: &Folder) -> Option<RecoveryFiles> {
    let directories = ProjectDirs::from("", "", "foesmith")?;
    let place = directories.state_dir().unwrap_or(directories.data_local_dir()).join("recovery");
    let files = RecoveryFiles::create(&place, folder.root());
    let note = match files.as_ref().map(RecoveryFiles::offer) {
        Ok(offer) => offer.map(|take| format!("note: the last session was cut short; its take is {}", take.display())),
        Err(error) => Some(format!("warning: cannot keep a recovery take in {}: {error}", place.display())),
    };
    note.inspect(|note| drop(writeln!(io::stderr(), "{note}")));
    files.ok()
}
