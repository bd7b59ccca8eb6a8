//! The fixed-step tick, as three phases: think, navigate and advance.

use std::sync::Arc;

use glam::Vec2;

use super::driven::DrivenBodies;
use super::movement::{Cores, Crowd, move_agents};
use super::navigator::Navigator;
use super::world::{AgentId, Commands, Hit, Level, Request, Spawn, Stats, World, make_room};
use crate::nav::Cell;

/// Decides what every agent does.
pub(crate) trait Brain {
    /// Called once a tick. The world does not change until the tick's end.
    fn think(&mut self, world: &World, navigator: &mut Navigator, commands: &mut Commands);

    /// Whether `before_damage` is to be called for these hits. Making the world ready for it takes a new spatial index.
    fn wants_to_see(&self, hits: &[Hit]) -> bool {
        !hits.is_empty()
    }

    /// Called when all of a tick's hits are known, and before they land. It may change their amounts and data.
    fn before_damage(&mut self, _: &World, _: &mut Navigator, _: &mut Commands, _hits: &mut Vec<Hit>) {}
}

/// A world and what runs it. One tick is `think`, `navigate` and `advance`; the other methods act at once, between
/// ticks.
pub(crate) struct Sim {
    world: World,
    navigator: Navigator,
    crowd: Crowd,
    driven: DrivenBodies,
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
            driven: DrivenBodies::default(),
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
        let Self { world, navigator, commands, crowd, .. } = self;
        Cores::for_agents(world.agents.len()).join(|| brain.think(world, navigator, commands), || crowd.prepare(world));
        // The spawns of a whole level need far more room than any later tick.
        self.world.events.shrink_to(4 * self.world.events.len() + 1024);
        self.world.events.clear();
    }

    /// Turns intents into velocities, spending about `node_budget` nodes on searches. Returns how many it spent.
    pub fn navigate(&mut self, node_budget: usize) -> usize {
        self.commands.take_requests(&self.world.agents, &mut self.requests);
        for (id, push) in self.commands.pushes.drain(..) {
            if let Some(agent) = self.world.agents.get_mut(id).filter(|agent| agent.alive()) {
                agent.push = push;
            }
        }
        let spent = self.navigator.navigate(&self.world, &self.requests, node_budget);
        for &(slot, facing) in self.navigator.facings() {
            self.world.agents.values_mut()[slot].facing = facing;
        }
        self.world.update_parked(self.navigator.preferred_velocities());
        spent
    }

    /// Ends the tick, with no brain to see its hits.
    #[cfg(any(test, feature = "bench"))]
    pub fn advance(&mut self) {
        self.advance_with(None);
    }

    /// Ends the tick: movement, shots, damage and healing, deaths, revivals, tile changes, spawns.
    pub fn advance_with(&mut self, brain: Option<&mut dyn Brain>) {
        let Self { world, commands, .. } = self;
        world.tick += 1;
        world.events.append(&mut commands.events);

        self.driven.hold_during(world, |world| {
            move_agents(world, &mut self.crowd, &self.requests, self.navigator.preferred_velocities());
        });
        commands.take_teleports().for_each(|(id, pos)| world.teleport(id, pos));
        let leaving = world.leaving_slots();
        if !leaving.is_empty() {
            self.navigator.forget(&leaving);
            self.crowd.forget(&leaving);
            world.agents.retain(|_, agent| !agent.is_leaving());
        }
        commands.stats.drain(..).for_each(|(id, stats)| world.set_stats(id, stats));

        world.shots.append(&mut commands.shots);
        // Hits that the brain makes while it looks at these are for the next tick, so no exchange of blows is endless.
        let mut hits = std::mem::take(&mut commands.hits);
        world.fly_shots(&mut hits);
        if let Some(brain) = brain.filter(|brain| brain.wants_to_see(&hits)) {
            let amounts: Vec<f32> = hits.iter().map(|hit| hit.amount).collect();
            world.refresh_index();
            brain.before_damage(world, &mut self.navigator, commands, &mut hits);
            let blocked = hits.iter().zip(amounts).filter(|(hit, before)| hit.amount == 0.0 && *before > 0.0);
            blocked.for_each(|(hit, _)| world.note_blocked(hit));
        }
        world.apply_damage(&hits, &commands.heals);
        commands.stats.drain(..).for_each(|(id, stats)| world.set_stats(id, stats));
        commands.revivals.drain(..).for_each(|(id, hp)| world.revive(id, hp));
        world.expire_corpses();
        world.set_tiles(commands.tiles.drain(..));

        // What was aimed at an agent spawned in this tick reaches it at the end of its first one.
        let newcomers = commands.spawns.first().zip(commands.spawns.last()).map(|(first, last)| first.id..=last.id);
        let is_new = |id: &AgentId| newcomers.as_ref().is_some_and(|ids| ids.contains(id));
        commands.hits.splice(..0, hits.into_iter().filter(|hit| is_new(&hit.target)));
        commands.heals.retain(|(id, _)| is_new(id));
        commands.spawns.drain(..).for_each(|agent| world.add(agent));
        commands.despawns.drain(..).for_each(|id| world.despawn(id));
        world.refresh_index();
    }

    /// Lets `think` give commands between ticks. Moves, hits, healing and shots wait for the next tick, and the rest
    /// apply at once.
    pub fn think_between_ticks<R>(&mut self, think: impl FnOnce((&World, &mut Navigator, &mut Commands)) -> R) -> R {
        let Self { world, navigator, commands, .. } = self;
        let result = think((world, navigator, commands));
        world.set_tiles(commands.tiles.drain(..));
        commands.spawns.drain(..).for_each(|agent| world.add(agent));
        commands.take_teleports().for_each(|(id, pos)| world.teleport(id, pos));
        commands.stats.drain(..).for_each(|(id, stats)| world.set_stats(id, stats));
        commands.healths.drain(..).for_each(|(id, hp)| world.set_health(id, hp));
        commands.despawns.drain(..).for_each(|id| world.despawn(id));
        result
    }

    /// For questions between ticks, of which the navigator may cache the answers.
    pub fn for_queries(&mut self) -> (&World, &mut Navigator) {
        (&self.world, &mut self.navigator)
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

    /// Places a body, which from then on stays where it is put.
    pub fn drive(&mut self, id: AgentId, pos: Vec2, vel: Option<Vec2>, facing: Option<Vec2>) {
        self.driven.drive(&mut self.world, id, pos, vel, facing);
    }

    pub fn release(&mut self, id: AgentId) {
        self.driven.release(id);
    }

    pub fn driven(&self) -> impl Iterator<Item = AgentId> {
        self.driven.ids()
    }

    /// The velocity that a driven body asked for in the last tick.
    pub fn desired_vel(&self, id: AgentId) -> Option<Vec2> {
        self.driven.desired_vel(id)
    }

    /// What is added between ticks takes effect at the end of the next.
    pub fn commands(&mut self) -> &mut Commands {
        &mut self.commands
    }

    pub fn set_stats(&mut self, id: AgentId, stats: Arc<Stats>) {
        self.world.set_stats(id, stats);
    }

    pub fn set_route(&mut self, id: AgentId, route: Option<Arc<str>>) {
        if let Some(agent) = self.world.agents.get_mut(id).filter(|agent| agent.route != route) {
            agent.route = route;
            self.navigator.restart_patrol(&self.world, id);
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
