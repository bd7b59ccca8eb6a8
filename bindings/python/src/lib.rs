//! The Python package. `foesmith.pyi` has its types and documentation.

mod convert;
mod run;
mod session;
mod views;

#[pyo3::pymodule(name = "foesmith")]
mod package {
    #[pymodule_export]
    use crate::run::run;
    #[pymodule_export]
    use crate::session::Session;
    #[pymodule_export]
    use crate::views::{Agent, Event, Problem, Shape, Shot};

    #[pymodule_export]
    const PLAYER: u32 = engine::AgentId::PLAYER.0;
    #[pymodule_export]
    const TICKS_PER_SECOND: u32 = engine::Session::TICKS_PER_SECOND;
}
