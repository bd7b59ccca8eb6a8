//! Writes a run as JSON Lines.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::{AgentView, Event, EventKind, Scene};
use crate::project::Value;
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
    Death { kind: &'a str, x: f32, y: f32, source: Option<AgentId> },
    Damage { amount: f32, source: Option<AgentId> },
    Emit { signal: &'a str, data: serde_json::Value },
    Transition { from: &'a str, to: &'a str },
    Finish { results: serde_json::Value },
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

fn json_object(fields: &BTreeMap<String, Value>) -> serde_json::Value {
    fields.iter().map(|(key, value)| (key.clone(), json(value))).collect()
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        // Whole numbers, such as ids, are written with no point.
        &Value::Number(number) if number == number as i64 as f64 && number.abs() < 1e15 => (number as i64).into(),
        &Value::Number(number) => number.into(),
        &Value::Bool(flag) => flag.into(),
        Value::Text(text) => text.as_str().into(),
        Value::Vector(vector) => {
            serde_json::json!({ "x": json(&Value::from_f32(vector.x)), "y": json(&Value::from_f32(vector.y)) })
        }
        Value::List(items) => items.iter().map(json).collect(),
        Value::Table(fields) => json_object(fields),
    }
}

/// `None` for null.
fn plain(json: serde_json::Value) -> Option<Value> {
    Some(match json {
        serde_json::Value::Null => return None,
        serde_json::Value::Bool(flag) => Value::Bool(flag),
        serde_json::Value::Number(number) => Value::Number(number.as_f64()?),
        serde_json::Value::String(text) => Value::Text(text),
        serde_json::Value::Array(items) => Value::List(items.into_iter().filter_map(plain).collect()),
        serde_json::Value::Object(fields) => {
            Value::Table(fields.into_iter().filter_map(|(key, item)| Some((key, plain(item)?))).collect())
        }
    })
}

impl Event {
    /// What the trace calls it, such as `"damage"`.
    pub fn name(&self) -> &'static str {
        self.line().event
    }

    /// The fields of its line in the trace. `None` is null.
    pub fn fields(&self) -> BTreeMap<String, Option<Value>> {
        let Ok(serde_json::Value::Object(fields)) = serde_json::to_value(self.line()) else { return BTreeMap::new() };
        fields.into_iter().map(|(key, value)| (key, plain(value))).collect()
    }

    fn line(&self) -> Line<'_> {
        let Self { tick, agent, kind } = self;
        let (event, fields) = match kind {
            EventKind::Spawn { kind, pos } => ("spawn", Fields::Place { kind, x: pos.x, y: pos.y }),
            EventKind::Death { kind, pos, source } => {
                ("death", Fields::Death { kind, x: pos.x, y: pos.y, source: *source })
            }
            &EventKind::Damage { amount, source } => ("damage", Fields::Damage { amount, source }),
            EventKind::Emit { signal, data } => ("emit", Fields::Emit { signal, data: json_object(data) }),
            EventKind::Transition { from, to } => ("transition", Fields::Transition { from, to }),
            EventKind::Finish { results } => ("finish", Fields::Finish { results: json_object(results) }),
            EventKind::Log { text } => ("log", Fields::Log { text }),
            EventKind::Reload { files } => ("reload", Fields::Reload { files }),
            EventKind::Problem(problem) => {
                let fields = Fields::Problem { file: &problem.file, line: problem.line, message: problem.text() };
                (if problem.is_error() { "error" } else { "warning" }, fields)
            }
        };
        Line { tick: *tick, event, agent: agent.as_ref().map(|(id, name)| Named { id: *id, name }), fields }
    }
}

impl Trace {
    pub fn new(to: Box<dyn Write>) -> Self {
        Self(BufWriter::new(to))
    }

    pub fn event(&mut self, event: &Event) -> io::Result<()> {
        self.write(event.line())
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
