//! Damage, healing, death, corpses and the player's return.

use glam::Vec2;

use super::agent::Push;
use super::commands::Harm;
use super::{AgentId, Happening, Life, World, ticks};
use crate::nav::center_of;

impl World {
    /// Deals the damage, then heals, and only then sees who died: healing in the same tick can save an agent.
    pub(super) fn settle_health(&mut self, harms: &[Harm], heals: &[(AgentId, f32)]) {
        let mut killing_blows = Vec::new();
        for &Harm { target, amount, source } in harms {
            let Some(agent) = self.agents.get_mut(target).filter(|agent| agent.alive()) else { continue };
            let amount = (amount * agent.traits.damage_scale).min(f32::MAX);
            if amount <= 0.0 || (target == AgentId::PLAYER && self.player_invulnerable) {
                continue;
            }
            if agent.hp > 0.0 && agent.hp <= amount {
                killing_blows.push((target, source));
            }
            agent.hp -= amount;
            self.happenings.push(Happening::Damaged { target, source, amount });
        }
        for &(id, amount) in heals {
            if let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.alive()) {
                agent.hp = (agent.hp + amount.max(0.0)).min(agent.traits.max_hp);
            }
        }
        for (id, source) in killing_blows {
            let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.hp <= 0.0) else { continue };
            let stays = if id == AgentId::PLAYER {
                // Its brain gets at least one think in which it is dead.
                agent.traits.respawn.map_or(u32::MAX, |seconds| ticks(seconds.into()).max(1))
            } else {
                ticks(agent.traits.corpse.into())
            };
            agent.life = if stays == 0 { Life::Gone } else { Life::Corpse { until: self.tick.saturating_add(stays) } };
            (agent.hp, agent.vel, agent.push) = (0.0, Vec2::ZERO, Push::default());
            self.happenings.push(Happening::Died { id, source });
            self.index_is_stale = true;
        }
    }

    /// Clears away the corpses whose time is over, and brings the player back.
    pub(super) fn expire_corpses(&mut self) {
        let mut player_returns = false;
        for agent in self.agents.values_mut() {
            if matches!(agent.life, Life::Corpse { until } if until <= self.tick) {
                self.index_is_stale = true;
                if agent.id == AgentId::PLAYER {
                    (agent.life, agent.hp, player_returns) = (Life::Alive, agent.traits.max_hp, true);
                } else {
                    agent.life = Life::Gone;
                }
            }
        }
        if player_returns {
            self.teleport(AgentId::PLAYER, center_of(self.level.player_start));
            self.happenings.push(Happening::Spawned(AgentId::PLAYER));
        }
    }
}
