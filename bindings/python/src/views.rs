//! What a session hands out: copies, which later ticks do not change.

use std::sync::Arc;

use engine::{AgentView, Diagnostic, ShapeView, ShotView};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{dict, tuple};

type Point = (f32, f32);
type Color = (u8, u8, u8, u8);

#[pyclass(frozen, module = "foesmith")]
pub(crate) struct Agent {
    #[pyo3(get)]
    id: u32,
    /// One text for all the agents of a call, so that a name which is never read costs no object.
    texts: Arc<str>,
    /// Where its name, kind, team and state begin in that, and where the last ends.
    bounds: [usize; 5],
    #[pyo3(get)]
    pos: Point,
    #[pyo3(get)]
    previous_pos: Point,
    #[pyo3(get)]
    vel: Point,
    #[pyo3(get)]
    desired_vel: Point,
    #[pyo3(get)]
    facing: Point,
    #[pyo3(get)]
    radius: f32,
    #[pyo3(get)]
    hp: f32,
    #[pyo3(get)]
    max_hp: f32,
    #[pyo3(get)]
    alive: bool,
    #[pyo3(get)]
    on_ground: bool,
    #[pyo3(get)]
    stopped: bool,
}

impl Agent {
    pub fn all(views: &[AgentView<'_>]) -> Vec<Self> {
        fn texts_of<'a>(view: &AgentView<'a>) -> [&'a str; 4] {
            [view.name, view.kind, view.team, view.state]
        }
        let (texts, mut end): (Arc<str>, _) = (views.iter().flat_map(texts_of).collect::<String>().into(), 0);
        let copy = |view: &AgentView<'_>| {
            let mut bounds = [end; 5];
            for (bound, text) in bounds[1..].iter_mut().zip(texts_of(view)) {
                end += text.len();
                *bound = end;
            }
            Self {
                id: view.id.0,
                texts: texts.clone(),
                bounds,
                pos: tuple(view.pos),
                previous_pos: tuple(view.previous_pos),
                vel: tuple(view.vel),
                desired_vel: tuple(view.desired_vel),
                facing: tuple(view.facing),
                radius: view.radius,
                hp: view.hp,
                max_hp: view.max_hp,
                alive: view.alive,
                on_ground: view.on_ground,
                stopped: view.stopped,
            }
        };
        views.iter().map(copy).collect()
    }

    fn text(&self, index: usize) -> &str {
        &self.texts[self.bounds[index]..self.bounds[index + 1]]
    }
}

#[pymethods]
impl Agent {
    #[getter]
    fn name(&self) -> &str {
        self.text(0)
    }

    #[getter]
    fn kind(&self) -> &str {
        self.text(1)
    }

    #[getter]
    fn team(&self) -> &str {
        self.text(2)
    }

    #[getter]
    fn state(&self) -> &str {
        self.text(3)
    }

    fn __repr__(&self) -> String {
        format!("<Agent {} {:?} at {:?} in {:?}>", self.id, self.name(), self.pos, self.state())
    }
}

#[pyclass(frozen, module = "foesmith")]
pub(crate) struct Event {
    #[pyo3(get)]
    r#type: &'static str,
    #[pyo3(get)]
    fields: Py<PyDict>,
}

impl Event {
    pub fn all(py: Python<'_>, events: &[engine::Event]) -> PyResult<Vec<Self>> {
        let copy = |event: &engine::Event| {
            let fields = dict(py, event.fields().iter().map(|(key, value)| (key, value.as_ref())))?;
            Ok(Self { r#type: event.name(), fields: fields.unbind() })
        };
        events.iter().map(copy).collect()
    }
}

#[pymethods]
impl Event {
    /// `from` is a keyword, so it is also `from_`.
    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        match self.fields.bind(py).get_item(if name == "from_" { "from" } else { name })? {
            Some(value) => Ok(value),
            None if ["id", "name"].contains(&name) => Ok(py.None().into_bound(py)),
            None => Err(PyAttributeError::new_err(format!("a {} event has no `{name}`", self.r#type))),
        }
    }

    fn __repr__(&self) -> String {
        format!("<Event {}>", self.fields)
    }
}

#[pyclass(frozen, get_all, module = "foesmith")]
pub(crate) struct Shot {
    owner: u32,
    pos: Point,
    vel: Point,
    radius: f32,
    color: Color,
}

impl From<ShotView> for Shot {
    fn from(ShotView { owner, pos, vel, radius, color, .. }: ShotView) -> Self {
        Self { owner: owner.0, pos: tuple(pos), vel: tuple(vel), radius, color: color.into() }
    }
}

#[pyclass(frozen, get_all, module = "foesmith")]
pub(crate) struct Shape {
    r#type: &'static str,
    points: Vec<Point>,
    radius: f32,
    text: String,
    color: Color,
}

impl From<ShapeView<'_>> for Shape {
    fn from(ShapeView { kind, points, radius, text, color, .. }: ShapeView<'_>) -> Self {
        let points = points.into_iter().map(tuple).collect();
        Self { r#type: kind, points, radius, text: text.to_owned(), color: color.into() }
    }
}

#[pyclass(frozen, module = "foesmith")]
pub(crate) struct Problem(pub Diagnostic);

#[pymethods]
impl Problem {
    #[getter]
    fn is_error(&self) -> bool {
        self.0.is_error()
    }

    #[getter]
    fn file(&self) -> &str {
        &self.0.file
    }

    #[getter]
    fn line(&self) -> Option<u32> {
        self.0.line
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
