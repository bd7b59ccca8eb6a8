//! The UI state: what the user has chosen in the window, and the actions waiting to go to the studio.

use std::path::PathBuf;

use super::camera::Camera;
use super::text_editor::{Place, TextEditor};
use crate::nav::Cell;
use crate::session::Edit;
use crate::studio::{Action, Template, Tool, Tools};

/// The speeds on offer, in game seconds for each real second.
pub(super) const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// A form that is being filled in.
pub(super) enum Dialog {
    NewMap {
        name: String,
        size: Cell,
        side_view: bool,
    },
    /// The flags say where columns and rows are added or removed.
    Resize {
        size: Cell,
        at_left: bool,
        at_top: bool,
    },
    /// `terrain` is an index into the form's choices.
    NewSymbol {
        symbol: String,
        terrain: usize,
        cost: f64,
        color: Option<[u8; 3]>,
    },
    NewEnemy {
        name: String,
        template: Template,
    },
    /// `installed` has names and commands, and `failure` is why the last command did not open `place`.
    TextEditor {
        command: String,
        installed: Vec<(&'static str, String)>,
        place: Place,
        failure: Option<String>,
    },
}

pub(super) struct UiState {
    pub actions: Vec<Action>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub tools: Tools,
    pub dialog: Option<Dialog>,
    /// Whether levels and agents are drawn with their art, where they have any.
    pub art: bool,
    pub vision: bool,
    pub paths: bool,
    pub search: bool,
    pub labels: bool,
    pub sidebar: bool,
    pub console: bool,
    pub help: bool,
    pub text_editor: TextEditor,
    /// The take of a session that was cut short, until the user opens or discards it.
    pub recovery_offer: Option<PathBuf>,
    pub camera: Camera,
    /// Whether script time by kind is on screen, and so worth measuring.
    pub profiling: bool,
    /// The time that preparing a frame takes, in milliseconds.
    pub frame_ms: f32,
}

impl Default for UiState {
    fn default() -> Self {
        Self {
            actions: Vec::new(),
            speed: SPEEDS.partition_point(|&speed| speed < 1.0),
            tools: Tools::default(),
            dialog: None,
            art: true,
            vision: true,
            paths: true,
            search: false,
            labels: true,
            sidebar: true,
            console: false,
            help: false,
            text_editor: TextEditor::default(),
            recovery_offer: None,
            camera: Camera::default(),
            profiling: false,
            frame_ms: 0.0,
        }
    }
}

impl UiState {
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn set_speed(&mut self, index: usize) {
        self.speed = index.min(SPEEDS.len() - 1);
        self.act(Action::Speed(SPEEDS[self.speed]));
    }

    /// A level tool's palette is in the side panel.
    pub fn choose(&mut self, tool: Tool) {
        self.tools.choose(tool);
        self.sidebar |= tool != Tool::Select;
    }

    pub fn edit(&mut self, edit: Edit) {
        self.act(Action::Edit(edit));
    }
}
