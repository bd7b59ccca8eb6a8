//! Damage, healing, death, corpses, reviving and the player's return.

use glam::Vec2;

use super::agent::Push;
use super::{AgentId, Hit, Life, World, WorldEvent, ticks};
use crate::nav::center_of;

impl World {
    /// Deals the damage, then heals, and only then sees who died: healing in the same tick can save an agent.
    pub(in crate::sim) fn apply_damage(&mut self, hits: &[Hit], heals: &[(AgentId, f32)]) {
        let mut killing_blows = Vec::new();
        for hit in hits {
            let Some(agent) = self.agents.get_mut(hit.target).filter(|agent| agent.alive()) else { continue };
            let amount = (hit.amount * agent.stats.damage_scale).min(f32::MAX);
            if hit.amount <= 0.0 || (hit.target == AgentId::PLAYER && self.player_invulnerable) {
                continue;
            } else if amount <= 0.0 {
                self.note_blocked(hit);
                continue;
            }
            let hit = Hit { amount, ..hit.clone() };
            if agent.hp > 0.0 && agent.hp <= amount {
                killing_blows.push(hit.clone());
            }
            agent.hp -= amount;
            self.events.push(WorldEvent::Damaged(hit));
        }
        for &(id, amount) in heals {
            if let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.alive()) {
                agent.hp = (agent.hp + amount.max(0.0)).min(agent.stats.max_hp);
            }
        }
        for blow in killing_blows {
            let id = blow.target;
            let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.hp <= 0.0) else { continue };
            let stays = if id == AgentId::PLAYER {
                // Its brain gets at least one think in which it is dead.
                agent.stats.respawn.map_or(u32::MAX, |seconds| ticks(seconds.into()).max(1))
            } else {
                ticks(agent.stats.corpse.into())
            };
            let until = self.tick.saturating_add(stays);
            agent.life = if stays == 0 { Life::Gone } else { Life::Corpse { until } };
            if stays > 0 {
                self.next_expiry = self.next_expiry.min(until);
            }
            (agent.hp, agent.vel, agent.push) = (0.0, Vec2::ZERO, Push::default());
            self.events.push(WorldEvent::Died(blow));
            self.index_is_stale = true;
        }
    }

    pub(in crate::sim) fn set_health(&mut self, id: AgentId, hp: f32) {
        if let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.alive()) {
            agent.hp = hp.min(agent.stats.max_hp);
        }
    }

    pub(in crate::sim) fn note_blocked(&mut self, hit: &Hit) {
        self.events.push(WorldEvent::Blocked { target: hit.target, direction: hit.direction });
    }

    pub(in crate::sim) fn revive(&mut self, id: AgentId, hp: f32) {
        if let Some(agent) = self.agents.get_mut(id).filter(|agent| matches!(agent.life, Life::Corpse { .. })) {
            (agent.life, agent.hp) = (Life::Alive, hp.min(agent.stats.max_hp));
            agent.place(agent.pos);
            self.events.push(WorldEvent::Revived(id));
            self.index_is_stale = true;
        }
    }

    /// Clears away the corpses whose time is over, and brings the player back.
    pub(in crate::sim) fn expire_corpses(&mut self) {
        if self.tick < self.next_expiry {
            return;
        }
        self.next_expiry = u32::MAX;
        let mut player_returns = false;
        for agent in self.agents.values_mut() {
            let Life::Corpse { until } = agent.life else { continue };
            if until > self.tick {
                self.next_expiry = self.next_expiry.min(until);
            } else {
                self.index_is_stale = true;
                if agent.id == AgentId::PLAYER {
                    player_returns = true;
                } else {
                    agent.life = Life::Gone;
                }
            }
        }
        if player_returns {
            self.bring_player_back();
        }
    }

    pub(super) fn bring_player_back(&mut self) {
        let id = AgentId::PLAYER;
        let Some(player) = self.agents.get_mut(id) else { return };
        (player.life, player.hp) = (Life::Alive, player.stats.max_hp);
        self.teleport(id, center_of(self.level.player_start));
        self.events.push(WorldEvent::Spawned(id));
    }
}
