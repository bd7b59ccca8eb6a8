//! The selected agent's state bands, kept between views so that a long history is read only once.

use std::sync::Arc;

use crate::session::{Frame, StateBand};
use crate::sim::AgentId;

#[derive(Default)]
pub(super) struct BandCache {
    bands: Arc<Vec<StateBand>>,
    /// The first tick not yet read.
    next: u32,
}

impl BandCache {
    /// Reads the new frames up to the tick `last`, and returns all the bands.
    pub fn update<'a>(
        &mut self,
        id: AgentId,
        last: u32,
        frame_at: impl Fn(u32) -> Option<&'a Arc<Frame>>,
    ) -> Arc<Vec<StateBand>> {
        for frame in (self.next..=last).filter_map(frame_at) {
            if let Some(body) = frame.body(id) {
                StateBand::append(Arc::make_mut(&mut self.bands), frame, body);
            }
        }
        self.next = last + 1;
        self.bands.clone()
    }

    /// Forgets this tick and all later ones.
    pub fn truncate(&mut self, tick: u32) {
        let bands = Arc::make_mut(&mut self.bands);
        bands.retain(|band| band.first < tick);
        if let Some(band) = bands.last_mut() {
            band.last = band.last.min(tick - 1);
        }
        self.next = self.next.min(tick);
    }
}
