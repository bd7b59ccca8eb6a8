//! Scenario tests, as their files declare them.

use glam::Vec2;

use super::Input;
use crate::project::Value;
use crate::script::vm::raw::Anchor;

/// In one file.
const MAX_TESTS: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub name: String,
    pub line: Option<u32>,
    pub map: Option<String>,
    pub tiles: Option<String>,
    /// The path of a take in the project.
    pub take: Option<String>,
    pub legend: Vec<(String, Value)>,
    pub areas: Vec<(String, Value)>,
    pub routes: Vec<(String, Value)>,
    pub gravity: f32,
    pub seed: Option<u64>,
    pub set: Vec<(String, Value)>,
    /// Ticks.
    pub timeout: u32,
}

#[derive(Default)]
pub(crate) struct Scenarios {
    pub declared: Vec<(Scenario, Anchor)>,
    /// The file and line of the test that runs, for an error that has no place of its own.
    pub running: (String, Option<u32>),
    pub passed: bool,
    /// What the test presses, for the next tick.
    pub keys: Input,
    pub pointer: Option<Vec2>,
}

impl Scenarios {
    /// Adds what the test presses to the input of the tick that begins.
    pub fn add_input_to(&mut self, input: &mut Input) {
        input.add_keys(&self.keys);
        self.pointer.into_iter().for_each(|pos| input.point_at(pos));
        self.keys.end_tick();
    }

    pub fn declare(&mut self, scenario: Scenario, body: Anchor) -> Result<(), String> {
        if self.declared.len() == MAX_TESTS {
            return Err(format!("a file can have {MAX_TESTS} tests"));
        }
        self.declared.push((scenario, body));
        Ok(())
    }
}
