//! State bands: one agent's states over time, as the window's timeline and the picture draw them.

use std::sync::Arc;

use super::frame::{Body, BodyStatus, Frame};
use crate::sim::Color;

/// Consecutive ticks that an agent spent alive in one state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StateBand {
    pub first: u32,
    pub last: u32,
    /// `None` if the behaviour has no states.
    pub state: Option<Arc<str>>,
    pub color: Color,
}

impl StateBand {
    /// Adds the frame's tick to one agent's bands, by lengthening the last or starting another.
    pub fn append(bands: &mut Vec<Self>, frame: &Frame, body: &Body) {
        if body.status == BodyStatus::Dead {
            return;
        }
        let (appearance, tick) = (frame.appearance(body), frame.tick);
        match bands.last_mut() {
            Some(band)
                if band.last + 1 == tick && band.state == appearance.state && band.color == appearance.state_color =>
            {
                band.last = tick;
            }
            _ => bands.push(Self {
                first: tick,
                last: tick,
                state: appearance.state.clone(),
                color: appearance.state_color,
            }),
        }
    }
}
