//! What is done to minds from outside the scripts, between two ticks: events, settings and plain values in memory.

use std::collections::BTreeMap;

use mlua::{IntoLua, Lua};

use super::Scripts;
use crate::project::{Entry, Layer, Value};
use crate::script::api::handle;
use crate::script::host::hits::{copy_of, handle_of};
use crate::script::vm::raw::Val;
use crate::script::vm::value;
use crate::sim::{AgentId, DataKey, World};

/// A value on its way to Lua, where its tables can be changed.
pub(super) struct Plain<'a>(pub &'a Value);

impl IntoLua for Plain<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self.0 {
            Value::Number(number) => number.into_lua(lua),
            Value::Bool(flag) => flag.into_lua(lua),
            Value::Text(text) => text.as_str().into_lua(lua),
            Value::Vector(vector) => mlua::Vector::new(vector.x, vector.y, 0.0).into_lua(lua),
            Value::List(items) => lua.create_sequence_from(items.iter().map(Plain))?.into_lua(lua),
            Value::Table(fields) => {
                lua.create_table_from(fields.iter().map(|(key, item)| (key.as_str(), Plain(item))))?.into_lua(lua)
            }
        }
    }
}

impl Scripts {
    /// Each of `ids` gets the event in the next tick.
    pub fn send(&mut self, world: &World, ids: &[AgentId], name: &str, source: Option<AgentId>, data: &Value) {
        self.vm.send(&mut self.host.between_ticks(world), ids, name, source, Plain(data));
    }

    /// Keeps the data of a hit, unless there is none.
    pub fn keep_data(
        &mut self,
        world: &World,
        data: &BTreeMap<String, Value>,
        source: Option<AgentId>,
    ) -> Option<DataKey> {
        let data = (!data.is_empty()).then(|| Value::Table(data.clone()))?;
        self.vm.with_stack(&mut self.host.between_ticks(world), |cx| {
            let table = copy_of(cx.stack, value::to_lua(cx.stack, &data).as_table());
            table.set(Val::text("source"), handle_of(cx, source));
            cx.host.hits.keep(table)
        })
    }

    /// The entry that would give an agent this setting, or why it cannot have it.
    pub fn own_setting(&self, id: AgentId, key: &str, value: Option<&Value>) -> Result<Option<Entry>, String> {
        let settings = &self.host.agents.minds.get(id).ok_or("it has no script")?.settings;
        settings.check_key(key)?;
        let entry = |value: &Value| {
            let (key, value) = (key.to_owned(), value.clone());
            let entry = Entry { key, value, layer: Layer::Own, file: "the host".into(), line: None };
            self.catalog().check(&settings.kind, &entry).map(|()| entry).map_err(|problem| problem.text())
        };
        value.map(entry).transpose()
    }

    /// As `self:set`: it takes effect at the end of the next tick.
    pub fn set_own_setting(&mut self, id: AgentId, key: &str, entry: Option<Entry>) {
        if let Some(mind) = self.host.agents.minds.get(id) {
            self.host.program.settings.request(id, &mind.settings, key, entry, None);
        }
    }

    /// Whether every agent has this name built in, so that no memory can have it.
    pub fn is_built_in(key: &str) -> bool {
        handle::member_named(key.as_bytes()).is_some()
    }

    pub fn set_memory(&mut self, world: &World, id: AgentId, key: &str, value: Option<&Value>) {
        self.vm.set_memory(&mut self.host.between_ticks(world), id, key, value.map(Plain));
    }

    /// The error completes "it must …".
    pub fn memory(&mut self, world: &World, id: AgentId, key: &str) -> Result<Option<Value>, String> {
        let read = self.vm.with_stack(&mut self.host.between_ticks(world), |cx| {
            let memory = cx.stack.anchored(&cx.host.agents.minds.get(id)?.memory).as_table()?;
            match memory.get(Val::text(key)) {
                Val::Nil => None,
                Val::Handle(id, _) => Some(Ok(Value::Number(id.into()))),
                other => Some(value::from_lua(other)),
            }
        });
        read.flatten().transpose()
    }
}
