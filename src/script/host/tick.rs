//! The tick as scripts see it: its number, the player's input, and what they draw.

use super::drawing::Drawing;
use super::input::Input;

#[derive(Default)]
pub(crate) struct Tick {
    /// The tick being run, counted from 1; between ticks, the last one.
    pub now: u32,
    pub input: Input,
    pub drawing: Drawing,
    /// Once a script has called `world.finish`: its results, as the first line of the HUD from then on.
    pub finish_line: Option<String>,
}

impl Tick {
    pub fn begin(&mut self, now: u32) {
        self.now = now;
        self.drawing.shapes.clear();
        self.drawing.hud.clear();
        self.drawing.hud.extend(self.finish_line.clone());
    }
}
