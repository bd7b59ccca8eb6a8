//! The event loop: it routes each event, and decides when to draw.

use std::time::{Duration, Instant};

use ggez::GameResult;
use ggez::winit::application::ApplicationHandler;
use ggez::winit::event::{KeyEvent, MouseButton, WindowEvent};
use ggez::winit::event_loop::{ActiveEventLoop, ControlFlow};
use ggez::winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use ggez::winit::window::WindowId;

use super::compositor::Compositor;
use super::graphics::Context;
use super::keyboard;
use super::panels::Panels;
use super::screen_text::ScreenText;
use super::size;
use super::studio_thread::StudioThread;
use super::ui_state::UiState;
use super::viewport::Viewport;
use super::visibility::Visibility;
use crate::studio::{Action, Leaving, RecoveryFiles};

/// The longest sleep, after which the window checks that the studio's thread still runs.
const MAX_SLEEP: Duration = Duration::from_millis(250);
/// How much of each frame's time goes into the average.
const SMOOTHING: f32 = 0.1;

pub(super) struct App {
    /// Why the window closed itself, if it did.
    pub result: Result<(), String>,
    studio: StudioThread,
    ui_state: UiState,
    panels: Panels,
    viewport: Viewport,
    compositor: Compositor,
    screen_text: ScreenText,
    last_frame: Instant,
    /// When the picture will be out of date, if that is known.
    redraw_at: Option<Instant>,
    visibility: Visibility,
    recovery: Option<RecoveryFiles>,
    /// A click counts in the next frame, so keys that come after it wait for that: Ctrl+Z must not overtake a stroke.
    keys_after_click: Option<Vec<(KeyCode, KeyEvent, ModifiersState)>>,
    title_bar: TitleBar,
    /// Last, as the others hold parts of its window and device.
    context: Context,
}

#[derive(Default, PartialEq)]
struct TitleBar {
    title: String,
    /// Whether the studio waits for an answer.
    has_question: bool,
}

impl App {
    /// Draws a first frame too, if it may, since only that shows whether the graphics work.
    pub fn new(context: Context, studio: StudioThread, recovery: Option<RecoveryFiles>) -> GameResult<Self> {
        let recovery_offer = recovery.as_ref().and_then(|files| Some(files.offer()?.to_owned()));
        let mut app = Self {
            result: Ok(()),
            studio,
            ui_state: UiState { recovery_offer, ..UiState::default() },
            panels: Panels::default(),
            viewport: Viewport::new(&context.gfx)?,
            compositor: Compositor::new(&context.gfx),
            screen_text: ScreenText::from_environment(),
            last_frame: Instant::now(),
            redraw_at: Some(Instant::now()),
            visibility: Visibility::default(),
            recovery,
            keys_after_click: None,
            title_bar: TitleBar::default(),
            context,
        };
        if app.may_draw() && !size::shrink_if_too_large(&app.context.gfx) {
            app.draw()?;
        }
        // The first action starts the scene, which must also run behind a hidden window.
        app.studio.send(Action::ReleaseKeys);
        app.redraw_at = Some(Instant::now());
        Ok(app)
    }

    fn may_draw(&self) -> bool {
        self.visibility.may_draw(self.context.gfx.window())
    }

    fn send_actions(&mut self) {
        self.ui_state.actions.drain(..).for_each(|action| self.studio.send(action));
    }

    fn panels_have_keys(&self) -> bool {
        self.compositor.is_typing() || self.ui_state.dialog.is_some() || self.studio.view.editor.question.is_some()
    }

    /// Names the map and the project in the title bar, marks unsaved work there, and comes forward to ask about it.
    fn update_title_bar(&mut self) {
        let (view, window) = (&self.studio.view, self.context.gfx.window());
        let mark = if view.editor.unsaved.is_empty() { "" } else { "*" };
        let project =
            view.root.as_ref().map_or("examples".into(), |root| root.file_name().unwrap_or_default().to_string_lossy());
        let title = format!("{mark}{} - {project} - foesmith", view.map);
        let now = TitleBar { title, has_question: view.editor.question.is_some() };
        if now != self.title_bar {
            window.set_title(&now.title);
            if now.has_question && !window.has_focus() {
                window.set_minimized(false);
                window.focus_window();
            }
            self.title_bar = now;
        }
    }

    /// Draws a frame if one is due, and returns when to look again.
    fn update(&mut self) -> Result<Instant, String> {
        let now = Instant::now();
        if self.studio.refresh()? || self.studio.view.playing {
            self.redraw_at = Some(now);
        }
        self.update_title_bar();
        let Some(redraw_at) = self.redraw_at.filter(|_| self.may_draw()) else { return Ok(now + MAX_SLEEP) };
        let redraw_at = redraw_at.max(self.last_frame + self.shortest_frame());
        if redraw_at > now {
            return Ok(redraw_at.min(now + MAX_SLEEP));
        }
        if size::shrink_if_too_large(&self.context.gfx) {
            return Ok(now + MAX_SLEEP);
        }
        self.last_frame = now;
        self.draw().map_err(|error| format!("cannot draw: {error}"))?;
        Ok(now)
    }

    /// A little under the monitor's frame time: it caps the frame rate where there is no vertical sync.
    fn shortest_frame(&self) -> Duration {
        let monitor = self.context.gfx.window().current_monitor();
        let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz()).filter(|&rate| rate > 0);
        Duration::from_secs_f32(900.0 / millihertz.unwrap_or(60_000) as f32)
    }

    fn draw(&mut self) -> GameResult {
        // This waits for the display, so the view is taken after it.
        self.context.gfx.begin_frame()?;
        let started = Instant::now();
        self.studio.refresh().ok();
        let view = self.studio.view.clone();
        let blend = view.blend(self.studio.made_at.elapsed().as_secs_f32());
        let output = self.compositor.lay_out(&self.context.gfx, |ui| {
            self.panels
                .show(ui, &view, &mut self.ui_state, |ui, ui_state| self.viewport.show(ui, &view, blend, ui_state));
        });
        for (code, key, held) in self.keys_after_click.take().unwrap_or_default() {
            keyboard::handle(code, &key, held, &view, &mut self.ui_state);
        }
        self.send_actions();
        let repaint = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = repaint.and_then(|delay| started.checked_add(delay));
        let text = self.screen_text.read(&output);
        let drawn =
            self.compositor.paint(&mut self.context.gfx, output, |gfx, canvas| self.viewport.draw(gfx, canvas, &view));
        self.ui_state.frame_ms += (started.elapsed().as_secs_f32() * 1e3 - self.ui_state.frame_ms) * SMOOTHING;
        let ended = self.context.gfx.end_frame();
        self.screen_text.write(text);
        drawn.and(ended)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, mut id: WindowId, mut event: WindowEvent) {
        // The window of a backend that failed still has events to deliver.
        if id != self.context.gfx.window().id() {
            return;
        }
        if matches!(event, WindowEvent::Resized(_)) && size::shrink_if_too_large(&self.context.gfx) {
            return;
        }
        ggez::event::process_window_event(&mut self.context, &mut id, &mut event);
        let mut for_panels = true;
        match &event {
            WindowEvent::RedrawRequested => for_panels = false,
            WindowEvent::CloseRequested => self.ui_state.act(Action::Leave(Leaving::Quit)),
            WindowEvent::Occluded(hidden) => self.visibility.is_reported_hidden = *hidden,
            WindowEvent::Focused(false) => {
                self.keys_after_click = None;
                self.ui_state.act(Action::ReleaseKeys);
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } => {
                _ = self.keys_after_click.get_or_insert_default()
            }
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } => {
                if let PhysicalKey::Code(code) = key.physical_key
                    && !(self.panels_have_keys() && key.state.is_pressed())
                {
                    // The panels would take Tab, Space and the arrows for moving between widgets.
                    for_panels = code == KeyCode::Escape || !key.state.is_pressed();
                    let held = self.context.keyboard.active_modifiers;
                    match &mut self.keys_after_click {
                        Some(keys) => keys.push((code, key.clone(), held)),
                        None => keyboard::handle(code, key, held, &self.studio.view, &mut self.ui_state),
                    }
                }
            }
            _ => {}
        }
        if for_panels {
            self.compositor.feed(&self.context.gfx, &event);
        }
        self.send_actions();
        self.redraw_at = Some(Instant::now());
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On macOS, Command+Q ends the program without the question about unsaved work.
        let editor = &self.studio.view.editor;
        if let (Some(files), Ok(())) = (&self.recovery, &self.result)
            && (editor.has_quit || editor.unsaved.is_empty())
        {
            files.close(self.ui_state.recovery_offer.is_none());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.update() {
            Ok(_) if self.studio.view.editor.has_quit => event_loop.exit(),
            Ok(wake) => event_loop.set_control_flow(ControlFlow::WaitUntil(wake)),
            Err(message) => {
                self.result = Err(message);
                event_loop.exit();
            }
        }
    }
}
