//! The event loop: what each event goes to, and when a frame is drawn.

use std::time::{Duration, Instant};

use ggez::winit::application::ApplicationHandler;
use ggez::winit::event::WindowEvent;
use ggez::winit::event_loop::{ActiveEventLoop, ControlFlow};
use ggez::winit::keyboard::{KeyCode, PhysicalKey};
use ggez::winit::window::WindowId;
use ggez::{Context, GameResult};

use super::desk::Desk;
use super::link::Link;
use super::screen::Screen;
use super::screen_text::ScreenText;
use super::stage::Stage;
use super::{keyboard, panels};
use crate::session::studio::Action;

/// The longest sleep, after which the studio's thread is checked for life.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// How much of each frame's time goes into the average.
const WEIGHT: f32 = 0.1;

pub(super) struct App {
    /// Why the window closed itself, if it did.
    pub outcome: Result<(), String>,
    link: Link,
    desk: Desk,
    stage: Stage,
    screen: Screen,
    screen_text: ScreenText,
    last_frame: Instant,
    /// When the picture will be out of date, if that is known.
    due: Option<Instant>,
    hidden: bool,
    /// Last, as the others hold parts of its window and device.
    context: Context,
}

impl App {
    pub fn new(context: Context, link: Link) -> GameResult<Self> {
        Ok(Self {
            outcome: Ok(()),
            link,
            desk: Desk::default(),
            stage: Stage::new(&context.gfx)?,
            screen: Screen::new(&context.gfx),
            screen_text: ScreenText::from_environment(),
            last_frame: Instant::now(),
            due: Some(Instant::now()),
            hidden: false,
            context,
        })
    }

    fn send_actions(&mut self) {
        self.desk.actions.drain(..).for_each(|action| self.link.send(action));
    }

    /// Draws a frame if one is due, and returns when to look again.
    fn update(&mut self) -> Result<Instant, String> {
        let now = Instant::now();
        if self.link.refresh()? || self.link.view.playing {
            self.due = Some(now);
        }
        let Some(due) = self.due.filter(|_| !self.hidden) else { return Ok(now + LONGEST_SLEEP) };
        let due = due.max(self.last_frame + self.shortest_frame());
        if due > now {
            return Ok(due.min(now + LONGEST_SLEEP));
        }
        self.last_frame = now;
        self.draw().map_err(|error| format!("cannot draw: {error}"))?;
        Ok(now)
    }

    /// A little under the monitor's frame time: vertical sync sets the pace, and this only where there is none.
    fn shortest_frame(&self) -> Duration {
        let monitor = self.context.gfx.window().current_monitor();
        let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz()).filter(|&rate| rate > 0);
        Duration::from_secs_f32(900.0 / millihertz.unwrap_or(60_000) as f32)
    }

    fn draw(&mut self) -> GameResult {
        // This waits for the display, so the view is taken after it.
        self.context.gfx.begin_frame()?;
        let started = Instant::now();
        self.link.refresh().ok();
        let view = self.link.view.clone();
        let blend = view.blend(self.link.made.elapsed().as_secs_f32());
        let output = self.screen.lay_out(&self.context.gfx, |ui| {
            panels::show(ui, &view, &mut self.desk, |ui, desk| self.stage.show(ui, &view, blend, desk));
        });
        self.send_actions();
        let repaint = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.due = repaint.and_then(|delay| started.checked_add(delay));
        let text = self.screen_text.read(&output);
        let drawn = self.screen.paint(&mut self.context.gfx, output, |gfx, canvas| self.stage.draw(gfx, canvas, &view));
        self.desk.frame_ms += (started.elapsed().as_secs_f32() * 1e3 - self.desk.frame_ms) * WEIGHT;
        let ended = self.context.gfx.end_frame();
        self.screen_text.write(text);
        drawn.and(ended)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, event_loop: &ActiveEventLoop, mut id: WindowId, mut event: WindowEvent) {
        ggez::event::process_window_event(&mut self.context, &mut id, &mut event);
        let mut for_panels = true;
        match &event {
            WindowEvent::RedrawRequested => for_panels = false,
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Occluded(hidden) => self.hidden = *hidden,
            WindowEvent::Focused(false) => self.desk.act(Action::ReleaseKeys),
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } => {
                if let PhysicalKey::Code(code) = key.physical_key
                    && !(self.screen.is_typing() && key.state.is_pressed())
                {
                    // The panels would take Tab, Space and the arrows for moving between widgets.
                    for_panels = code == KeyCode::Escape || !key.state.is_pressed();
                    let held = self.context.keyboard.active_modifiers;
                    keyboard::handle(code, key, held, &self.link.view, &mut self.desk);
                }
            }
            _ => {}
        }
        if for_panels {
            self.screen.feed(&self.context.gfx, &event);
        }
        self.send_actions();
        self.due = Some(Instant::now());
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.update() {
            Ok(wake) => event_loop.set_control_flow(ControlFlow::WaitUntil(wake)),
            Err(message) => {
                self.outcome = Err(message);
                event_loop.exit();
            }
        }
    }
}
