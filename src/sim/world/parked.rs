//! Parked bodies: solid agents of speed 0, which nothing can shove.
//!
//! Local avoidance gets round one, but not round a row. So an agent that they hold up plans a detour, on a grid in which
//! every cell that one reaches into is a wall. That overstates them, so if there is no detour it presses on for a
//! while before it gives up. This is for agents without gravity; the others have `navigator/side/obstacles.rs`.

use std::collections::BTreeSet;

use glam::Vec2;

use super::{Agent, DT, GoalKey, MoveMode, PreferredVelocity, World};
use crate::nav::{Cell, cell_of, cells_between};

/// Ticks between checks of who is parked, and who is held up.
const CHECK_TICKS: u32 = 8;
/// Tiles between two bodies within which one may be what holds the other up.
const NEAR: f32 = 0.75;
/// Tiles by which a parked body may reach into a cell and leave it open.
const TOLERANCE: f32 = 0.02;

/// How much parked bodies have held an agent up. Until it plans a detour, each check that finds no trouble lowers it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Hindrance(u8);

impl Hindrance {
    const DETOURS: u8 = 10;
    const GIVES_UP: u8 = 32;

    #[inline]
    pub fn wants_detour(self) -> bool {
        self.0 >= Self::DETOURS
    }

    pub fn has_given_up(self) -> bool {
        self.0 >= Self::GIVES_UP
    }

    fn record(&mut self, trouble: Trouble) {
        self.0 = match trouble {
            Trouble::HeldUp => self.0.saturating_add(2),
            _ if self.wants_detour() => self.0,
            Trouble::Lingering => self.0 + 1,
            Trouble::None => self.0.saturating_sub(1),
        };
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    None,
    /// It is near a parked body. If that goes on, it may be stepping round it and back onto its path by turns.
    Lingering,
    HeldUp,
}

impl Agent {
    /// One whose setting is 0 can still move, by giving a speed with its request.
    #[inline]
    pub(in crate::sim) fn is_parked(&self) -> bool {
        self.stats.speed == 0.0 && self.stats.solid && self.alive() && self.vel == Vec2::ZERO
    }
}

impl World {
    /// Visits the parked bodies that reach to within `radius` of `pos`.
    pub(in crate::sim) fn each_parked<'w>(&'w self, pos: Vec2, radius: f32, mut visit: impl FnMut(&'w Agent)) {
        let Some(widest) = self.widest_parked else { return };
        self.each_within(pos, radius + widest, |other| {
            if other.is_parked() && other.pos.distance(pos) <= radius + other.stats.radius {
                visit(other);
            }
        });
    }

    /// Whether `test` holds for any of those.
    pub(in crate::sim) fn any_parked(&self, pos: Vec2, radius: f32, test: impl Fn(&Agent) -> bool) -> bool {
        let mut holds = false;
        self.each_parked(pos, radius, |parked| holds |= test(parked));
        holds
    }

    /// Whether an agent is stuck against a parked body although it plans round them, as when it stands between two.
    #[inline]
    pub(in crate::sim) fn is_wedged(&self, agent: &Agent) -> bool {
        agent.hindrance.wants_detour()
            && agent.is_stuck()
            && self.any_parked(agent.pos, agent.stats.radius + NEAR, |_| true)
    }

    /// Finds out who is held up, and keeps their grids up to date. `preferred` is this tick's, by slot.
    pub(in crate::sim) fn update_parked(&mut self, preferred: &[PreferredVelocity]) {
        if !self.tick.is_multiple_of(CHECK_TICKS) {
            return;
        }
        let widest = self.agents().filter(|agent| agent.is_parked()).map(|agent| agent.stats.radius).reduce(f32::max);
        if std::mem::replace(&mut self.widest_parked, widest).is_none() && widest.is_none() {
            return;
        }
        let troubles = self.find_troubles(preferred);
        let (mut detouring, gravity) = (BTreeSet::new(), self.level.gravity);
        for ((agent, preferred), trouble) in self.agents.values_mut().iter_mut().zip(preferred).zip(troubles) {
            let has_gravity = gravity > 0.0 && !agent.stats.flying;
            let can_detour = agent.stats.solid && agent.stats.speed > 0.0 && !has_gravity;
            if preferred.goal.is_none() || widest.is_none() || !can_detour {
                agent.hindrance = Hindrance::default();
            } else {
                agent.hindrance.record(trouble);
                detouring.extend(agent.hindrance.wants_detour().then_some(agent.grid));
            }
        }
        let parked = self.agents().filter(|agent| !detouring.is_empty() && agent.is_parked());
        self.grids.set_parked(&self.level, parked.flat_map(cells_under).map(Into::into).collect(), &detouring);
    }

    /// By slot. An agent is held up when it makes under half its speed behind a parked body, or behind another that
    /// has been held up.
    fn find_troubles(&self, preferred: &[PreferredVelocity]) -> Vec<Trouble> {
        let is_slow = |agent: &Agent, PreferredVelocity { velocity, .. }: &PreferredVelocity| {
            (agent.pos - agent.previous_pos).dot(*velocity) <= velocity.length_squared() * DT / 2.0
        };
        let travellers = self.agents().zip(preferred).filter(|(_, preferred)| preferred.goal.is_some());
        let widest = travellers.map(|(agent, _)| agent.stats.radius).fold(0.0, f32::max);
        let mut troubles = vec![Trouble::None; preferred.len()];
        for (obstacle, its_own) in self.agents().zip(preferred) {
            if !(obstacle.is_parked() || obstacle.hindrance.wants_detour() && is_slow(obstacle, its_own)) {
                continue;
            }
            self.each_within(obstacle.pos, obstacle.stats.radius + NEAR + widest, |agent| {
                let Some(slot) = self.agents.slot(agent.id) else { return };
                let (preferred, offset) = (&preferred[slot], obstacle.pos - agent.pos);
                let reach = obstacle.stats.radius + agent.stats.radius;
                if preferred.mode != MoveMode::Steered
                    || preferred.goal == Some(GoalKey::Agent(obstacle.id))
                    || offset.length() > reach + NEAR
                {
                    return;
                }
                let is_pressing_on = agent.hindrance.wants_detour() && obstacle.is_parked();
                let trouble =
                    match offset.dot(preferred.velocity) > 0.0 && (is_pressing_on || is_slow(agent, preferred)) {
                        true => Trouble::HeldUp,
                        false if obstacle.is_parked() => Trouble::Lingering,
                        false => Trouble::None,
                    };
                troubles[slot] = troubles[slot].max(trouble);
            });
        }
        troubles
    }
}

fn cells_under(agent: &Agent) -> impl Iterator<Item = Cell> {
    let reach = (agent.stats.radius - TOLERANCE).max(0.0);
    let pos = agent.pos;
    cells_between(cell_of(pos - reach), cell_of(pos + reach))
        .filter(move |cell| pos.distance(pos.clamp(cell.as_vec2(), cell.as_vec2() + 1.0)) <= reach)
}
