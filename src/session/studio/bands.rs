//! One agent's states over time, for the timeline.

use std::sync::Arc;

use super::{Condition, Frame};
use crate::sim::{AgentId, Color};

/// A stretch of ticks that an agent spent alive in one state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Band {
    pub first: u32,
    pub last: u32,
    pub state: Option<Arc<str>>,
    pub color: Color,
}

/// Bands that grow as frames are added, so that a long history is read only once.
#[derive(Default)]
pub(super) struct Bands {
    bands: Arc<Vec<Band>>,
    /// The first tick not yet read.
    next: u32,
}

impl Bands {
    pub fn update<'a>(
        &mut self,
        id: AgentId,
        last: u32,
        frame_at: impl Fn(u32) -> Option<&'a Arc<Frame>>,
    ) -> Arc<Vec<Band>> {
        for frame in (self.next..=last).filter_map(frame_at) {
            let Some(body) = frame.body(id).filter(|body| body.condition != Condition::Dead) else { continue };
            let (look, tick) = (frame.look(body), frame.tick);
            let bands = Arc::make_mut(&mut self.bands);
            match bands.last_mut() {
                Some(band) if band.last + 1 == tick && band.state == look.state && band.color == look.color => {
                    band.last = tick;
                }
                _ => bands.push(Band { first: tick, last: tick, state: look.state.clone(), color: look.color }),
            }
        }
        self.next = last + 1;
        self.bands.clone()
    }
}
