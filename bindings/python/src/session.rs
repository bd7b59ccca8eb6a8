//! `foesmith.Session`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use engine::{AgentId, Vec2};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use send_wrapper::SendWrapper;

use crate::convert::{Pair, exception, options, table, to_python, tuple, value};
use crate::views::{Agent, Event, Problem, Shape, Shot};

type Dict<'a, 'py> = Option<&'a Bound<'py, PyDict>>;
type Object<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

#[derive(FromPyObject)]
enum Project {
    Folder(PathBuf),
    Texts(BTreeMap<String, String>),
}

#[derive(FromPyObject)]
enum Rows {
    Text(String),
    List(Vec<String>),
}

/// `None` once it is closed.
#[pyclass(module = "foesmith")]
pub(crate) struct Session(Option<SendWrapper<engine::Session>>);

impl Session {
    fn game(&mut self) -> PyResult<&mut engine::Session> {
        match &mut self.0 {
            Some(game) if game.valid() => Ok(game),
            Some(_) => Err(PyRuntimeError::new_err("a session can be used only on the thread that opened it")),
            None => Err(PyValueError::new_err("the session is closed")),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Python may collect it on any thread. On another, a leak is the only safe choice.
        std::mem::forget(self.0.take_if(|game| !game.valid()));
    }
}

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (
        project, map=None, seed=None, set=None, *, tiles=None, legend=None, areas=None, routes=None, gravity=0.0, record=true
    ))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        project: Project,
        map: Option<&str>,
        seed: Option<u64>,
        set: Dict<'_, '_>,
        tiles: Option<Rows>,
        legend: Dict<'_, '_>,
        areas: Dict<'_, '_>,
        routes: Dict<'_, '_>,
        gravity: f32,
        record: bool,
    ) -> PyResult<Self> {
        let options = options(map, seed, set)?.areas(table(areas)?).routes(table(routes)?).record(record);
        let options = match tiles {
            Some(Rows::Text(rows)) => options.tiles(&rows, table(legend)?, gravity),
            Some(Rows::List(rows)) => options.tiles(&rows.join("\n"), table(legend)?, gravity),
            None => options,
        };
        let game = match project {
            Project::Folder(folder) => {
                engine::Session::open(folder, options).map_err(|problem| PyOSError::new_err(problem.to_string()))?
            }
            Project::Texts(texts) => engine::Session::from_texts(texts, options),
        };
        Ok(Self(Some(SendWrapper::new(game))))
    }

    fn close(&mut self) -> PyResult<()> {
        if self.0.is_some() {
            self.game()?;
            self.0 = None;
        }
        Ok(())
    }

    fn step(&mut self, py: Python<'_>) -> PyResult<Vec<Event>> {
        Event::all(py, &self.game()?.step())
    }

    fn advance(&mut self, py: Python<'_>, seconds: f64) -> PyResult<Vec<Event>> {
        Event::all(py, &self.game()?.advance(seconds).map_err(exception)?)
    }

    fn fraction(&mut self) -> PyResult<f32> {
        Ok(self.game()?.fraction())
    }

    fn tick(&mut self) -> PyResult<u32> {
        Ok(self.game()?.tick())
    }

    fn hash(&mut self) -> PyResult<u64> {
        Ok(self.game()?.hash())
    }

    #[pyo3(signature = (id, pos, vel=None, facing=None))]
    fn drive(&mut self, id: u32, pos: Pair, vel: Option<Pair>, facing: Option<Pair>) -> PyResult<()> {
        self.game()?.drive(AgentId(id), pos.into(), vel.map(Vec2::from), facing.map(Vec2::from)).map_err(exception)
    }

    fn release(&mut self, id: u32) -> PyResult<()> {
        self.game()?.release(AgentId(id)).map_err(exception)
    }

    fn spawn(&mut self, kind: &str, pos: Pair) -> PyResult<u32> {
        Ok(self.game()?.spawn(kind, pos.into()).map_err(exception)?.0)
    }

    fn despawn(&mut self, id: u32) -> PyResult<()> {
        self.game()?.despawn(AgentId(id)).map_err(exception)
    }

    #[pyo3(signature = (id, amount, source=None, data=None))]
    fn damage(&mut self, id: u32, amount: f32, source: Option<u32>, data: Dict<'_, '_>) -> PyResult<()> {
        self.game()?.damage(AgentId(id), amount, source.map(AgentId), table(data)?).map_err(exception)
    }

    fn heal(&mut self, id: u32, amount: f32) -> PyResult<()> {
        self.game()?.heal(AgentId(id), amount).map_err(exception)
    }

    #[pyo3(signature = (id, name, data=None))]
    fn send(&mut self, id: u32, name: &str, data: Dict<'_, '_>) -> PyResult<()> {
        self.game()?.send(AgentId(id), name, table(data)?).map_err(exception)
    }

    #[pyo3(signature = (pos, radius, source=None))]
    fn noise(&mut self, pos: Pair, radius: f32, source: Option<u32>) -> PyResult<()> {
        self.game()?.noise(pos.into(), radius, source.map(AgentId)).map_err(exception)
    }

    fn set_tile(&mut self, cell: [i32; 2], symbol: char) -> PyResult<()> {
        self.game()?.set_tile(cell.into(), symbol).map_err(exception)
    }

    fn tune(&mut self, kind: &str, key: &str, value: Object<'_, '_>) -> PyResult<()> {
        self.game()?.tune(kind, key, self::value(value)?).map_err(exception)
    }

    fn set(&mut self, id: u32, key: &str, value: Object<'_, '_>) -> PyResult<()> {
        self.game()?.set(AgentId(id), key, self::value(value)?).map_err(exception)
    }

    fn set_memory(&mut self, id: u32, key: &str, value: Object<'_, '_>) -> PyResult<()> {
        self.game()?.set_memory(AgentId(id), key, self::value(value)?).map_err(exception)
    }

    fn set_key(&mut self, key: &str, down: bool) -> PyResult<()> {
        let change = if down { engine::Input::press } else { engine::Input::release };
        change(self.game()?.input(), key);
        Ok(())
    }

    fn point_at(&mut self, pos: Pair) -> PyResult<()> {
        let (game, pos) = (self.game()?, Vec2::from(pos));
        if !pos.is_finite() {
            return Err(PyValueError::new_err("`pos` must be finite"));
        }
        game.input().point_at(pos);
        Ok(())
    }

    fn agents(&mut self) -> PyResult<Vec<Agent>> {
        Ok(Agent::all(&self.game()?.agents().collect::<Vec<_>>()))
    }

    fn agent(&mut self, id: u32) -> PyResult<Agent> {
        Ok(Agent::all(&[self.game()?.agent(AgentId(id)).map_err(exception)?]).remove(0))
    }

    fn shots(&mut self) -> PyResult<Vec<Shot>> {
        Ok(self.game()?.shots().map(Shot::from).collect())
    }

    fn shapes(&mut self) -> PyResult<Vec<Shape>> {
        Ok(self.game()?.shapes().map(Shape::from).collect())
    }

    fn tiles(&mut self) -> PyResult<Vec<String>> {
        Ok(self.game()?.tiles().collect())
    }

    fn hud(&mut self) -> PyResult<Vec<String>> {
        Ok(self.game()?.hud().map(str::to_owned).collect())
    }

    fn memory(&mut self, py: Python<'_>, id: u32, key: &str) -> PyResult<Py<PyAny>> {
        to_python(py, self.game()?.memory(AgentId(id), key).map_err(exception)?.as_ref())
    }

    fn problems(&mut self) -> PyResult<Vec<Problem>> {
        Ok(self.game()?.problems().into_iter().map(Problem).collect())
    }

    #[pyo3(signature = (start, goal, agent=None))]
    fn path(&mut self, start: Pair, goal: Pair, agent: Option<u32>) -> PyResult<Option<Vec<(f32, f32)>>> {
        let path = self.game()?.path(start.into(), goal.into(), agent.map(AgentId)).map_err(exception)?;
        Ok(path.map(|points| points.into_iter().map(tuple).collect()))
    }

    fn line_of_sight(&mut self, a: Pair, b: Pair) -> PyResult<bool> {
        self.game()?.line_of_sight(a.into(), b.into()).map_err(exception)
    }

    fn reload(&mut self) -> PyResult<()> {
        self.game().map(engine::Session::reload)
    }

    fn watch(&mut self) -> PyResult<()> {
        self.game()?.watch().map_err(|problem| PyOSError::new_err(problem.to_string()))
    }

    fn set_text(&mut self, path: &str, text: &str) -> PyResult<()> {
        self.game().map(|game| game.set_text(path, text))
    }

    fn save_take(&mut self, file: PathBuf) -> PyResult<()> {
        Ok(self.game()?.save_take(file)?)
    }
}
