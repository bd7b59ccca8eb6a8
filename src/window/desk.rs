//! What the user has chosen in the window itself, and the actions waiting to go to the studio.

use super::panels;
use super::stage::Camera;
use crate::session::Edit;
use crate::session::studio::Action;
use crate::sim::Level;

/// The speeds on offer, in game seconds for each real second.
pub(super) const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// What the left mouse button does on the map.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    Paint,
    Erase,
    Drop,
}

pub(super) struct Desk {
    pub actions: Vec<Action>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub tool: Tool,
    /// The symbol that [`Tool::Paint`] paints.
    pub brush: char,
    /// The kind that [`Tool::Drop`] drops.
    pub kind: String,
    pub vision: bool,
    pub paths: bool,
    pub search: bool,
    pub labels: bool,
    pub sidebar: bool,
    pub help: bool,
    pub camera: Camera,
    pub panels: panels::State,
    /// The time that preparing a frame takes, in milliseconds.
    pub frame_ms: f32,
}

impl Default for Desk {
    fn default() -> Self {
        Self {
            actions: Vec::new(),
            speed: SPEEDS.partition_point(|&speed| speed < 1.0),
            tool: Tool::Select,
            brush: Level::WALL,
            kind: String::new(),
            vision: true,
            paths: true,
            search: false,
            labels: true,
            sidebar: true,
            help: false,
            camera: Camera::default(),
            panels: panels::State::default(),
            frame_ms: 0.0,
        }
    }
}

impl Desk {
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn set_speed(&mut self, index: usize) {
        self.speed = index.min(SPEEDS.len() - 1);
        self.act(Action::Speed(SPEEDS[self.speed]));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.act(Action::Edit(edit));
    }
}
