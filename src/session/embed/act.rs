//! What a host does to a session. Each call is an edit in the take.

use std::collections::BTreeMap;

use glam::Vec2;

use super::Session;
use crate::diagnostic::suggest;
use crate::nav::Cell;
use crate::project::{Entry, GAME_FILE, Layer, Override, Value};
use crate::session::host_edit::{HostEdit, check_value, check_vector};
use crate::session::{Edit, Error};
use crate::sim::AgentId;

impl Session {
    /// Takes over an agent's body until [`Session::release`]: it stays where it is put. Its script still runs, and
    /// [`AgentView::desired_vel`](crate::AgentView::desired_vel) is what that asks for.
    ///
    /// Without `vel`, that is worked out from the last position. Without `facing`, the agent turns as its script says,
    /// or else the way it moves. A place in a wall means the nearest free one.
    pub fn drive(&mut self, id: AgentId, pos: Vec2, vel: Option<Vec2>, facing: Option<Vec2>) -> Result<(), Error> {
        self.host_edit(HostEdit::Drive { id, pos, vel, facing })
    }

    /// Gives a driven body back to the simulation.
    pub fn release(&mut self, id: AgentId) -> Result<(), Error> {
        self.scene.present_agent(id)?;
        self.host_edit(HostEdit::Release(id))
    }

    /// Makes an agent at once. It has its first turn in the next tick.
    pub fn spawn(&mut self, kind: &str, pos: Vec2) -> Result<AgentId, Error> {
        check_vector("pos", pos)?;
        let (kinds, most) = (self.scene.kinds(), self.scene.config().limits.agents);
        let size = self.grid().size();
        if !kinds.iter().any(|known| known == kind) {
            return Err(Error::BadArgument(format!("there is no kind `{kind}` to spawn; {}", suggest(kind, kinds))));
        } else if pos.min_element() < 0.0 || pos.cmpgt(size.as_vec2()).any() {
            let hint = format!("positions are in tiles, and it has {} × {}", size.x, size.y);
            return Err(Error::BadArgument(format!("{pos} is off the map; {hint}")));
        } else if self.scene.world().agents().len() >= most {
            let hint = format!("raise `agents` under [limits] in {GAME_FILE}");
            return Err(Error::BadArgument(format!("the world has {most} agents already; {hint}")));
        }
        self.edit(Edit::Drop { kind: kind.to_owned(), pos });
        Ok(self.scene.world().agents().next_back().expect("the newest agent is last").id)
    }

    /// Takes an agent out of the world, with no death and no corpse.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), Error> {
        if self.scene.present_agent(id)?.id == AgentId::PLAYER {
            return Err(Error::BadArgument("the player cannot be despawned; damage it".into()));
        }
        self.edit(Edit::Remove(id));
        Ok(())
    }

    /// A hit with the fields of `data`, as from `agent:damage`. It lands at the end of the next tick.
    pub fn damage(
        &mut self,
        id: AgentId,
        amount: f32,
        source: Option<AgentId>,
        data: BTreeMap<String, Value>,
    ) -> Result<(), Error> {
        self.host_edit(HostEdit::Damage { id, amount, source, data })
    }

    /// Lands at the end of the next tick.
    pub fn heal(&mut self, id: AgentId, amount: f32) -> Result<(), Error> {
        self.host_edit(HostEdit::Heal { id, amount })
    }

    /// Sends an event with the fields of `data`, which arrives in the next tick.
    pub fn send(&mut self, id: AgentId, name: &str, data: BTreeMap<String, Value>) -> Result<(), Error> {
        self.host_edit(HostEdit::Send { id, name: name.to_owned(), data })
    }

    /// As `world.noise`: all but `source` who are within `radius`, round walls, get the event `noise`.
    pub fn noise(&mut self, pos: Vec2, radius: f32, source: Option<AgentId>) -> Result<(), Error> {
        self.host_edit(HostEdit::Noise { pos, radius, source })
    }

    /// Changes a cell to a tile of the map's legend.
    pub fn set_tile(&mut self, cell: Cell, symbol: char) -> Result<(), Error> {
        let level = self.scene.world().level();
        if level.index(cell).is_none() {
            let last = level.size() - 1;
            return Err(Error::BadArgument(format!("{cell} is off the map; cells go from [0, 0] to {last}")));
        } else if !level.legend.contains_key(&symbol) {
            let known: String = level.legend.keys().collect();
            return Err(Error::BadArgument(format!("{symbol:?} is no tile of the legend, which has {known:?}")));
        }
        self.edit(Edit::Paint { cell, symbol });
        Ok(())
    }

    /// Changes a setting for every agent of a kind at once, as a slider does. `None` undoes that.
    pub fn tune(&mut self, kind: &str, key: &str, value: Option<Value>) -> Result<(), Error> {
        check_value("value", value.as_ref())?;
        let catalog = self.scene.catalog();
        if catalog.script_of(kind).is_none() {
            return Err(Error::BadArgument(format!("there is no kind `{kind}`; {}", suggest(kind, catalog.kinds()))));
        }
        let (kind, key) = (kind.to_owned(), key.to_owned());
        let edit = match value {
            Some(value) => {
                let entry = Entry { key, value, layer: Layer::Override, file: "the host".into(), line: None };
                catalog.check(&kind, &entry).map_err(|problem| Error::BadArgument(problem.text()))?;
                Edit::Tune(Override { kind, key: entry.key, value: entry.value })
            }
            None => Edit::Untune { kind, key },
        };
        self.edit(edit);
        Ok(())
    }

    /// Changes a setting for one agent, as `self:set` does, at the end of the next tick. `None` undoes that.
    pub fn set(&mut self, id: AgentId, key: &str, value: Option<Value>) -> Result<(), Error> {
        self.host_edit(HostEdit::Set { id, key: key.to_owned(), value })
    }

    /// Sets what the agent's script reads as `self.KEY`. `None` is nil.
    pub fn set_memory(&mut self, id: AgentId, key: &str, value: Option<Value>) -> Result<(), Error> {
        self.host_edit(HostEdit::SetMemory { id, key: key.to_owned(), value })
    }

    fn edit(&mut self, edit: Edit) {
        self.scene.edit(edit);
        self.forget_unless_recording();
    }

    fn host_edit(&mut self, edit: HostEdit) -> Result<(), Error> {
        self.scene.host_edit(edit)?;
        self.forget_unless_recording();
        Ok(())
    }
}
