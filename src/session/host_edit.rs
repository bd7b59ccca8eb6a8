//! What a host game does between two ticks, beyond what the window's tools can.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::scene::Scene;
use crate::project::Value;
use crate::script::{LARGEST, Scripts};
use crate::sim::{Agent, AgentId, Hit, Life};

/// Why a [`Session`](crate::Session) refused a call. It then has done nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The agent has left the world, or never was in it.
    NoSuchAgent(AgentId),
    /// What is wrong with an argument, and what to try.
    BadArgument(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchAgent(id) => write!(f, "there is no agent {id} in the world"),
            Self::BadArgument(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// Takes store these, so their serialised form must stay readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HostEdit {
    Drive {
        id: AgentId,
        pos: Vec2,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        vel: Option<Vec2>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        facing: Option<Vec2>,
    },
    Release(AgentId),
    Damage {
        id: AgentId,
        amount: f32,
        source: Option<AgentId>,
        data: BTreeMap<String, Value>,
    },
    Heal {
        id: AgentId,
        amount: f32,
    },
    Send {
        id: AgentId,
        name: String,
        data: BTreeMap<String, Value>,
    },
    Noise {
        pos: Vec2,
        radius: f32,
        source: Option<AgentId>,
    },
    Set {
        id: AgentId,
        key: String,
        value: Option<Value>,
    },
    SetMemory {
        id: AgentId,
        key: String,
        value: Option<Value>,
    },
}

pub(super) fn check_vector(name: &str, vector: Vec2) -> Result<(), Error> {
    match vector.abs().cmple(Vec2::splat(LARGEST as f32)).all() {
        true => Ok(()),
        false => Err(Error::BadArgument(format!("`{name}` must be finite and within {LARGEST}, not {vector}"))),
    }
}

pub(super) fn check_amount(name: &str, amount: f32, most: f32) -> Result<(), Error> {
    match (0.0..=most).contains(&amount) {
        true => Ok(()),
        false => Err(Error::BadArgument(format!("`{name}` must be from 0 to {most:e}, not {amount}"))),
    }
}

pub(super) fn check_value(name: &str, value: Option<&Value>) -> Result<(), Error> {
    let checked = value.map_or(Ok(()), crate::script::check_value);
    checked.map_err(|why| Error::BadArgument(format!("`{name}` must {why}")))
}

impl Scene {
    pub(super) fn present_agent(&self, id: AgentId) -> Result<&Agent, Error> {
        self.world().agent(id).filter(|agent| agent.life != Life::Gone).ok_or(Error::NoSuchAgent(id))
    }

    /// A take may hold anything, so the checks are here and not in the session.
    pub(super) fn apply_host_edit(&mut self, edit: &HostEdit) -> Result<(), Error> {
        let table = |data: &BTreeMap<String, Value>| {
            let table = Value::Table(data.clone());
            check_value("data", Some(&table)).map(|()| table)
        };
        match *edit {
            HostEdit::Drive { id, pos, vel, facing } => {
                self.present_agent(id)?;
                let vectors = [("pos", Some(pos)), ("vel", vel), ("facing", facing)];
                vectors.into_iter().try_for_each(|(name, vector)| check_vector(name, vector.unwrap_or_default()))?;
                self.sim.drive(id, self.on_map(pos), vel, facing);
            }
            HostEdit::Release(id) => self.sim.release(id),
            HostEdit::Damage { id, amount, source, ref data } => {
                check_amount("amount", amount, f32::MAX).and(table(data))?;
                let target = self.present_agent(id)?;
                let origin = source.map_or(Ok(target), |source| self.present_agent(source))?.pos;
                let hit = Hit::new(target, amount, source, origin);
                let data = self.scripts.keep_data(self.sim.world(), data, source);
                self.sim.commands().hit(Hit { data, ..hit });
            }
            HostEdit::Heal { id, amount } => {
                check_amount("amount", amount, f32::MAX).and(self.present_agent(id))?;
                self.sim.commands().heal(id, amount);
            }
            HostEdit::Send { id, ref name, ref data } => {
                self.present_agent(id)?;
                self.scripts.send(self.sim.world(), &[id], name, None, &table(data)?);
            }
            HostEdit::Noise { pos, radius, source } => {
                check_vector("pos", pos).and(check_amount("radius", radius, LARGEST as f32))?;
                source.map(|source| self.present_agent(source)).transpose()?;
                let mut hearers = self.world().hearers(pos, radius);
                hearers.retain(|&id| Some(id) != source);
                let data = Value::Table([("pos".to_owned(), Value::Vector(pos))].into());
                self.scripts.send(self.sim.world(), &hearers, "noise", source, &data);
                self.sim.commands().noise(pos, radius);
            }
            HostEdit::Set { id, ref key, ref value } => {
                self.present_agent(id).and(check_value("value", value.as_ref()))?;
                let entry = self.scripts.own_setting(id, key, value.as_ref()).map_err(Error::BadArgument)?;
                self.scripts.set_own_setting(id, key, entry);
            }
            HostEdit::SetMemory { id, ref key, ref value } => {
                self.present_agent(id).and(check_value("value", value.as_ref()))?;
                if Scripts::is_built_in(key) {
                    return Err(Error::BadArgument(format!("every agent has `{key}` built in; choose another name")));
                }
                self.scripts.set_memory(self.sim.world(), id, key, value.as_ref());
            }
        }
        Ok(())
    }
}
