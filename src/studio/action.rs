//! What a user can ask of the studio.

use glam::Vec2;

use super::{Answer, Breakpoint, Leaving, Origin, Template};
use crate::project::MapEdit;
use crate::session::Edit;
use crate::sim::AgentId;

pub(crate) enum Action {
    /// A key or mouse button for the scripts, by its name in `input`.
    Key {
        name: &'static str,
        down: bool,
    },
    ReleaseKeys,
    /// Where the pointer is on the map.
    Point(Vec2),

    /// Pauses or plays. In the past, playing shows what was recorded.
    TogglePause,
    Step,
    StepBack,
    /// Game seconds for each real second.
    Speed(f32),
    /// Ends the run. If anything would be lost, the view has a question first.
    Leave(Leaving),
    Answer(Answer),

    Select(Option<AgentId>),
    SetBreakpoints(Vec<Breakpoint>),
    Show(Overlays),
    /// Changes the present, or in the past starts or extends a what-if.
    Edit(Edit),
    /// Writes what the sliders have changed for this kind to its TOML file.
    SaveSettings {
        kind: String,
    },

    /// Runs a line of Lua with the selected agent as `self`.
    Console(String, Origin),
    /// Adds a watch of this expression, with the selected agent as `self`.
    Watch(String),
    RemoveWatch(u32),
    /// Whether the watch with this id pauses the scene when it becomes true.
    PauseOnWatch(u32, bool),

    /// Changes the map, as a save of its file would.
    EditMap(MapEdit),
    Undo,
    Redo,
    NewEnemy {
        name: String,
        template: Template,
    },
    /// Writes the level edits and all sliders to their files.
    Save,
    /// Asks where to make a project of the built-in examples.
    OfferProject,

    /// Pauses and shows this tick.
    Seek(u32),
    /// Plays on from the tick shown, and forgets what came after it.
    Resume,
    /// Stops whatever is being simulated again.
    Cancel,
    KeepWhatIf,
    DiscardWhatIf,
    SaveTake,
    /// Looks again at which takes the project has.
    ListTakes,
    /// Saves the take, and a test that asserts the selected agent's changes of state in it.
    WriteTest,
    /// Shows a failure of the window's own among the notices.
    Report(String),
}

/// The parts of a view that cost something, and so are made only on request.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Overlays {
    /// The paths of the agents between these two corners.
    pub paths: Option<(Vec2, Vec2)>,
    /// The last search and the distance fields.
    pub search: bool,
    /// Script time by kind.
    pub profile: bool,
}
