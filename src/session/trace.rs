//! Writes a run as JSON Lines.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::{AgentView, Event, EventKind, Scene};
use crate::sim::AgentId;

pub(crate) struct Trace(BufWriter<Box<dyn Write>>);

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    event: &'static str,
    #[serde(flatten)]
    agent: Option<Named<'a>>,
    #[serde(flatten)]
    fields: Fields<'a>,
}

#[derive(Serialize)]
struct Named<'a> {
    id: AgentId,
    name: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    Place { kind: &'a str, x: f32, y: f32 },
    Damage { amount: f32 },
    Transition { from: &'a str, to: &'a str },
    Log { text: &'a str },
    Problem { file: &'a str, line: Option<u32>, message: String },
    Reload { files: &'a [String] },
    Sample { agents: Vec<Sampled<'a>> },
    End { agents: Vec<Sampled<'a>>, hash: String },
}

#[derive(Serialize)]
struct Sampled<'a> {
    id: AgentId,
    name: &'a str,
    kind: &'a str,
    state: &'a str,
    x: f32,
    y: f32,
    hp: f32,
}

fn sampled(scene: &Scene) -> Vec<Sampled<'_>> {
    let sample =
        |AgentView { id, name, kind, state, pos, hp, .. }| Sampled { id, name, kind, state, x: pos.x, y: pos.y, hp };
    scene.agents().map(sample).collect()
}

impl Trace {
    pub fn new(to: Box<dyn Write>) -> Self {
        Self(BufWriter::new(to))
    }

    pub fn event(&mut self, Event { tick, agent, kind }: &Event) -> io::Result<()> {
        let (event, fields) = match kind {
            EventKind::Spawn { kind, pos } => ("spawn", Fields::Place { kind, x: pos.x, y: pos.y }),
            EventKind::Death { kind, pos } => ("death", Fields::Place { kind, x: pos.x, y: pos.y }),
            EventKind::Damage { amount } => ("damage", Fields::Damage { amount: *amount }),
            EventKind::Transition { from, to } => ("transition", Fields::Transition { from, to }),
            EventKind::Log { text } => ("log", Fields::Log { text }),
            EventKind::Reload { files } => ("reload", Fields::Reload { files }),
            EventKind::Problem(problem) => {
                let fields = Fields::Problem { file: &problem.file, line: problem.line, message: problem.text() };
                (if problem.is_error() { "error" } else { "warning" }, fields)
            }
        };
        self.write(Line { tick: *tick, event, agent: agent.as_ref().map(|(id, name)| Named { id: *id, name }), fields })
    }

    pub fn sample(&mut self, scene: &Scene) -> io::Result<()> {
        self.write(Line {
            tick: scene.tick(),
            event: "sample",
            agent: None,
            fields: Fields::Sample { agents: sampled(scene) },
        })
    }

    pub fn end(&mut self, scene: &Scene) -> io::Result<()> {
        let fields = Fields::End { agents: sampled(scene), hash: format!("{:016x}", scene.hash()) };
        self.write(Line { tick: scene.tick(), event: "end", agent: None, fields })?;
        self.flush()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn write(&mut self, line: Line<'_>) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, &line)?;
        self.0.write_all(b"\n")
    }
}
