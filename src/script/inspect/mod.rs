//! What the inspected agent read and why it chose as it did, as plain data. Inspecting never changes a run.

pub(super) mod entries;
pub(super) mod explain;
pub(super) mod inspection;
pub(super) mod read_tracer;
pub(super) mod reads;
