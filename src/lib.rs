//! A sandbox for enemy AI in 2D games: enemies are Lua state machines, tuned in TOML and reloaded while you play.
//!
//! The library is for running those behaviours from another program. Depend on it with `default-features = false` to
//! leave out the window.
//!
//! - [`Session`] opens a project, steps it, drives and acts on its agents, and shows them and its [`Event`]s.
//! - [`nav`] is the grid, optimal path search and sight.
//! - [`steering`] is the steering functions.

#![deny(unsafe_code)]
#![warn(missing_docs)]
// The studio and what it reads are tested without a window, but only the window uses all of them.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

#[cfg(any(test, feature = "bench"))]
#[doc(hidden)]
pub mod benchmarking;
mod cli;
mod diagnostic;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod nav;
mod project;
mod report;
mod reserved;
mod script;
mod session;
mod sim;
pub mod steering;
mod studio;
mod trig;
#[cfg(feature = "window")]
mod window;

pub use diagnostic::{Diagnostic, Severity};
pub use glam::Vec2;
pub use project::Value;
pub use report::{RunOutcome, run};
pub use session::{AgentView, Error, Event, EventKind, Input, Options, Session, ShapeView, ShotView};
pub use sim::AgentId;

/// The `foesmith` program's entry point. It is no part of the library's API.
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::main()
}
