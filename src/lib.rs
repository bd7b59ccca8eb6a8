//! A sandbox for enemy AI in 2D games.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod diagnostic;
#[cfg(fuzzing)]
pub mod fuzzing;
pub mod nav;
mod project;
mod sim;
pub mod steering;

pub use diagnostic::{Diagnostic, Severity};
pub use glam::Vec2;
