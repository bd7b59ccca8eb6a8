use std::sync::Arc;

use glam::Vec2;

use super::commands::Request;
use super::crowd::Crowd;
use super::id_map::make_room;
use super::movement::move_agents;
use super::{AgentId, Commands, Level, Life, Navigator, Spawn, Traits, World};
use crate::nav::Cell;

/// Decides what every agent does.
pub(crate) trait Brain {
    /// Called once a tick. The world does not change until the tick's end.
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands);
}

/// A world and what runs it. One tick is `think`, `navigate` and `advance`; the other methods act at once, between
/// ticks.
pub(crate) struct Sim {
    world: World,
    navigator: Navigator,
    crowd: Crowd,
    commands: Commands,
    /// This tick's, by slot.
    requests: Vec<Request>,
}

impl Sim {
    pub fn new(level: Level) -> Self {
        Self {
            navigator: Navigator::default(),
            world: World::new(level),
            crowd: Crowd::default(),
            commands: Commands::default(),
            requests: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    pub fn think(&mut self, brain: &mut dyn Brain) {
        self.world.refresh_index();
        make_room(&mut self.commands.intents, self.world.agents.len());
        brain.think(&self.world, &mut self.navigator, &mut self.commands);
        // The spawns of a whole level need far more room than any later tick.
        self.world.happenings.shrink_to(4 * self.world.happenings.len() + 1024);
        self.world.happenings.clear();
    }

    /// Turns intents into velocities, spending about `node_budget` nodes on searches. Returns how many it spent.
    pub fn navigate(&mut self, node_budget: usize) -> usize {
        self.commands.take_requests(&self.world.agents, &mut self.requests);
        for (id, push) in self.commands.pushes.drain(..) {
            if let Some(agent) = self.world.agents.get_mut(id).filter(|agent| agent.alive()) {
                agent.push = push;
            }
        }
        self.navigator.navigate(&self.world, &self.requests, node_budget)
    }

    /// Ends the tick: movement, shots, damage and healing, deaths, tile changes, spawns.
    pub fn advance(&mut self) {
        let Self { world, commands, .. } = self;
        world.tick += 1;
        world.happenings.append(&mut commands.noises);

        move_agents(world, &mut self.crowd, &self.requests, self.navigator.wishes());
        commands.take_teleports().for_each(|(id, pos)| world.teleport(id, pos));
        if world.agents().any(|agent| agent.life == Life::Gone) {
            self.navigator.forget_gone(world);
            world.agents.retain(|_, agent| agent.life != Life::Gone);
        }
        commands.traits.drain(..).for_each(|(id, traits)| world.set_traits(id, traits));

        world.shots.append(&mut commands.shots);
        world.fly_shots(&mut commands.harms);
        world.settle_health(&commands.harms, &commands.heals);
        world.expire_corpses();
        world.set_tiles(commands.tiles.drain(..));

        // What was aimed at an agent spawned in this tick reaches it at the end of its first one.
        let newcomers = commands.spawns.first().zip(commands.spawns.last()).map(|(first, last)| first.id..=last.id);
        let is_new = |id: &AgentId| newcomers.as_ref().is_some_and(|ids| ids.contains(id));
        commands.harms.retain(|harm| is_new(&harm.target));
        commands.heals.retain(|(id, _)| is_new(id));
        commands.spawns.drain(..).for_each(|agent| world.add(agent));
        commands.despawns.drain(..).for_each(|id| world.despawn(id));
        world.refresh_index();
    }

    /// The first agent spawned is the player.
    pub fn spawn(&mut self, spawn: Spawn) -> AgentId {
        let id = self.commands.spawn(spawn);
        self.commands.spawns.drain(..).for_each(|agent| self.world.add(agent));
        id
    }

    pub fn despawn(&mut self, id: AgentId) {
        self.world.despawn(id);
    }

    pub fn teleport(&mut self, id: AgentId, pos: Vec2) {
        self.world.teleport(id, pos);
    }

    pub fn set_traits(&mut self, id: AgentId, traits: Arc<Traits>) {
        self.world.set_traits(id, traits);
    }

    pub fn set_route(&mut self, id: AgentId, route: Option<Arc<str>>) {
        if let Some(agent) = self.world.agents.get_mut(id).filter(|agent| agent.route != route) {
            agent.route = route;
            self.navigator.forget_beat(&self.world, id);
        }
    }

    pub fn set_tile(&mut self, cell: Cell, symbol: char) {
        self.world.set_tiles([(cell, symbol)]);
    }

    /// Takes a level of any size, and moves agents out of its walls.
    pub fn replace_level(&mut self, level: Level) {
        let old = Arc::clone(&self.world.level);
        self.world.replace_level(level);
        self.navigator.level_replaced(&self.world, &old);
    }

    pub fn set_player_invulnerable(&mut self, invulnerable: bool) {
        self.world.player_invulnerable = invulnerable;
    }

    pub fn set_player_unseen(&mut self, unseen: bool) {
        self.world.player_unseen = unseen;
    }
}
