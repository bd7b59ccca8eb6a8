//! What a user can ask of the studio.

use glam::Vec2;

use super::Breakpoint;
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
    Restart,
    OpenMap(String),

    Select(Option<AgentId>),
    SetBreakpoints(Vec<Breakpoint>),
    Show(Overlays),
    /// Changes the present, or in the past starts or extends a what-if.
    Edit(Edit),
    /// Writes what the sliders have changed for this kind to its TOML file.
    SaveSettings {
        kind: String,
    },

    /// Pauses and shows this tick.
    Seek(u32),
    /// Plays on from the tick shown, and forgets what came after it.
    Resume,
    /// Stops whatever is being simulated again.
    Cancel,
    KeepWhatIf,
    DiscardWhatIf,
    SaveTake,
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
