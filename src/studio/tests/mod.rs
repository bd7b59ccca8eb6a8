//! The studio, driven by actions as a window would drive it, on a real folder.

mod art;
mod console;
mod editing;
mod going_back;
mod inspecting;
mod losing_nothing;
mod playing;
mod rewinding;
mod what_if;
mod writing_tests;

use std::fs;
use std::time::{Duration, Instant};

use glam::Vec2;
use tempfile::TempDir;

use super::{Action, Studio, View};
use crate::project::{Folder, Override, Value};
use crate::session::{Edit, Options};
use crate::sim::AgentId;

const WALKER: AgentId = AgentId(2);
const GAME: &str = "map = \"hall\"\n";
const ENEMIES: &str = "# The only enemy.\n[walker]\nspeed = 1 # tiles a second\n";
/// The walker starts at (2.5, 3.5), with 25 tiles of floor to its right.
const HALL: &str = r#"
tiles = '''
#############################
#@..........................#
#...........................#
#.w.........................#
#...........................#
#############################
'''
[legend]
w = "walker"
"#;
/// Walks right until it is past `goal`, and then rests inside the state `done`.
const SCRIPT: &str = r#"
return {
  defaults = { goal = 5 },
  memory = { hits = 0 },
  initial = "walk",
  update = function(self)
    if input.pressed("j") then
      self.hits = self.hits + 1
      print("tap " .. self.hits)
    end
  end,
  states = {
    walk = {
      update = function(self) self:move(vec(self.cfg.speed, 0)) end,
      transitions = { { to = "done", when = function(self) return self.pos.x > self.cfg.goal end } },
    },
    done = { initial = "rest", states = { rest = {} } },
  },
}
"#;

struct Fixture {
    studio: Studio,
    root: TempDir,
}

impl Fixture {
    fn new() -> Self {
        Self::with(&[])
    }

    /// The usual folder, with these files added or replaced.
    fn with(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        let usual = [
            ("config/game.toml", GAME),
            ("config/enemies.toml", ENEMIES),
            ("maps/hall.toml", HALL),
            ("scripts/walker.lua", SCRIPT),
        ];
        for (file, text) in usual.iter().chain(files) {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let studio = Studio::new(Folder::open(Some(root.path())).unwrap(), Options::default(), None);
        Self { studio, root }
    }

    /// Does it, and waits for any simulating that it needs.
    fn act(&mut self, action: Action) -> View {
        self.studio.act(action);
        self.wait_for(|_| true)
    }

    fn steps(&mut self, ticks: u32) -> View {
        (0..ticks).for_each(|_| self.studio.act(Action::Step));
        self.wait_for(|_| true)
    }

    fn tune(&mut self, key: &str, number: f64) -> View {
        let tuning = Override { kind: "walker".to_owned(), key: key.to_owned(), value: Value::Number(number) };
        self.act(Action::Edit(Edit::Tune(tuning)))
    }

    /// Saves a file, and waits until the studio has noticed.
    fn save(&mut self, file: &str, text: &str) -> View {
        fs::write(self.root.path().join(file), text).unwrap();
        self.wait_for(|studio| studio.files.sources.get(file).is_some_and(|saved| saved.is_ok_and(|it| **it == *text)))
    }

    /// Pauses, and does all that the studio would do while the user does nothing.
    fn idle(&mut self) -> View {
        self.wait_for(|_| true);
        self.studio.set_playing(false);
        while self.studio.timeline.has_idle_work() || self.studio.task().is_some() {
            self.studio.view();
            self.studio.work(Duration::ZERO);
        }
        self.studio.view()
    }

    /// Works, with no game time passing, until there is no task and the condition holds.
    fn wait_for(&mut self, condition: impl Fn(&Studio) -> bool) -> View {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let rest = self.studio.work(Duration::ZERO);
            if self.studio.task().is_none() && condition(&self.studio) {
                return self.studio.view();
            }
            assert!(Instant::now() < deadline, "the studio never got there");
            std::thread::sleep(rest);
        }
    }
}

fn pos(view: &View, id: AgentId) -> Vec2 {
    view.frame.body(id).unwrap().pos
}

fn state(view: &View) -> &str {
    view.frame.appearance(view.frame.body(WALKER).unwrap()).state.as_deref().unwrap()
}

fn printed(view: &View) -> Vec<&str> {
    view.log.output.iter().map(|line| &*line.text).collect()
}

#[track_caller]
fn assert_walker_at(view: &View, x: f32) {
    assert!((pos(view, WALKER).x - x).abs() < 0.002, "it is at {}, not {x}", pos(view, WALKER).x);
}
