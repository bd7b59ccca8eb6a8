//! The platformer controller, with coyote time, jump buffering and variable jump height. The game and the planner
//! both run exactly this.

use glam::Vec2;

use super::collider::{Collider, SKIN};
use crate::nav::{Grid, GridId};

/// Seconds in a tick.
pub(crate) const STEP: f32 = 1.0 / 60.0;
/// Ticks after leaving the ground in which a jump still works.
pub(super) const COYOTE_TICKS: u8 = 6;
/// Ticks for which a jump that was pressed in the air waits for the ground.
const JUMP_BUFFER_TICKS: u8 = 7;
/// The share of its upward speed that a jump keeps when it is let go.
pub(super) const JUMP_CUT: f32 = 0.4;
/// Tiles added to a jump, so that rounding never denies a ledge exactly `jump_height` high.
const HEADROOM: f32 = 2.0 * SKIN;

/// Everything that decides where a body can go. Bodies with equal parameters share their links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MovementParams {
    /// Tiles.
    pub radius: f32,
    /// Tiles a second, walking, climbing and in the air. Only steering reads it.
    pub speed: f32,
    /// Tiles a second squared, sideways. Infinite if unlimited.
    pub acceleration: f32,
    /// Tiles.
    pub jump_height: f32,
    /// Tiles a second squared, above 0.
    pub gravity: f32,
    pub grid: GridId,
}

impl MovementParams {
    pub fn collider(self, grid: &Grid) -> Collider<'_> {
        Collider { grid, radius: self.radius }
    }

    /// Its numbers, to use as a key.
    pub fn bits(self) -> [u32; 6] {
        [self.radius, self.speed, self.acceleration, self.jump_height, self.gravity, self.grid.0.into()]
            .map(f32::to_bits)
    }

    /// The upward speed at take-off.
    pub(super) fn jump_speed(self) -> f32 {
        if self.jump_height > 0.0 { (2.0 * self.gravity * (self.jump_height + HEADROOM)).sqrt() } else { 0.0 }
    }

    /// The distance in which it gets from rest to full speed, or back.
    pub fn run_up(self) -> f32 {
        self.speed * self.speed / (2.0 * self.acceleration)
    }

    /// The highest speed from which it stops exactly `distance` on, a tick at a time.
    fn stopping_speed(self, distance: f32) -> f32 {
        let change = self.acceleration * STEP;
        if distance <= change * STEP {
            return distance * (1.0 / STEP);
        }
        let ticks = ((0.25 + 2.0 * distance / (change * STEP)).sqrt() + 0.5) as u32 as f32;
        distance / (STEP * ticks) + change * (ticks - 1.0) / 2.0
    }
}

/// What a body is asked to do for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    /// Tiles a second. x walks; y climbs ladders, and above 0 drops through platforms.
    pub velocity: Vec2,
    pub jump: bool,
    /// Cuts a rising jump short.
    pub stop_jump: bool,
}

impl Controls {
    pub fn moving(velocity: Vec2) -> Self {
        Self { velocity, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Footing {
    Ground,
    Ladder,
    #[default]
    Air,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub pos: Vec2,
    pub vel: Vec2,
    pub footing: Footing,
    /// Ticks left in which it can jump.
    pub(super) coyote_ticks: u8,
    /// Ticks left in which a pressed jump will happen if it can.
    jump_buffer: u8,
    /// It is rising from a jump that has not been cut.
    can_cut_jump: bool,
}

impl Body {
    /// A body at rest, on the floor if there is one under its feet.
    pub fn at(collider: Collider, pos: Vec2) -> Self {
        if collider.is_standing(pos) { Self::resting(pos, Footing::Ground) } else { Self { pos, ..Self::default() } }
    }

    pub(super) fn resting(pos: Vec2, footing: Footing) -> Self {
        Self { pos, footing, coyote_ticks: COYOTE_TICKS, ..Self::default() }
    }

    /// Throws the body up or down, off whatever it holds.
    pub fn launch(&mut self, vertical_speed: f32) {
        if vertical_speed < 0.0 || self.footing != Footing::Ground {
            *self = Self { pos: self.pos, vel: Vec2::new(self.vel.x, vertical_speed), ..Self::default() };
        }
    }

    #[inline]
    pub fn step(&mut self, grid: &Grid, params: MovementParams, controls: Controls) {
        let collider = params.collider(grid);
        let Vec2 { x: walk, y: climb } = controls.velocity;
        if climb != 0.0 && self.footing != Footing::Ladder {
            self.grab_ladder(collider, climb);
        }
        let slowness = self.slowness(collider);
        self.jump(params, controls);

        let change = if self.footing == Footing::Ladder { f32::INFINITY } else { params.acceleration * STEP };
        let wanted = if self.footing == Footing::Air { walk } else { walk / slowness };
        let gap = wanted - self.vel.x;
        self.vel.x = if gap.abs() <= change { wanted } else { self.vel.x + change.copysign(gap) };
        if self.vel.x != 0.0 && collider.slide(&mut self.pos, self.vel.x * STEP) {
            self.vel.x = 0.0;
        }

        if self.footing == Footing::Ladder {
            self.climb(collider, climb / slowness, walk == 0.0);
        } else {
            self.fall(collider, params.gravity, climb > 0.0);
        }
        self.coyote_ticks =
            if self.footing == Footing::Air { self.coyote_ticks.saturating_sub(1) } else { COYOTE_TICKS };
    }

    /// Slow ground slows only what touches it.
    #[inline]
    fn slowness(&self, collider: Collider) -> f32 {
        if self.footing == Footing::Air { 1.0 } else { collider.ground_at(self.pos).slowness() }
    }

    fn grab_ladder(&mut self, collider: Collider, climb: f32) {
        // Grabbing never slows a jump, or nobody holding "up" could jump off a ladder.
        let reached = self.pos + Vec2::Y * if climb > 0.0 { 4.0 * SKIN } else { 0.0 };
        let stuck = climb > 0.0 && collider.sink(&mut self.pos.clone(), 2.0 * SKIN, true);
        if -self.vel.y <= climb.abs() && !stuck && collider.ladder_at(reached).is_some() {
            self.footing = Footing::Ladder;
            self.can_cut_jump = false;
        }
    }

    #[inline]
    fn jump(&mut self, params: MovementParams, controls: Controls) {
        self.jump_buffer = if controls.jump { JUMP_BUFFER_TICKS } else { self.jump_buffer.saturating_sub(1) };
        if self.jump_buffer > 0 && self.coyote_ticks > 0 && params.jump_height > 0.0 {
            self.launch(-params.jump_speed());
            self.can_cut_jump = true;
        } else if controls.stop_jump && self.can_cut_jump {
            self.vel.y *= JUMP_CUT;
            self.can_cut_jump = false;
        }
    }

    fn climb(&mut self, collider: Collider, speed: f32, line_up: bool) {
        let distance = speed.abs() * STEP;
        let before = self.pos;
        let stopped = match speed {
            ..0.0 => collider.rise(&mut self.pos, distance),
            0.0 => collider.is_standing(self.pos),
            _ => collider.sink(&mut self.pos, distance, true),
        };
        self.vel.y = if stopped { 0.0 } else { speed };
        match collider.ladder_at(self.pos) {
            Some(_) if stopped && speed >= 0.0 => self.footing = Footing::Ground,
            // Caught on the lip of a hatch: ease into line with it.
            Some(column) if stopped && line_up => {
                collider.slide(&mut self.pos, (column as f32 + 0.5 - before.x).clamp(-distance, distance));
            }
            Some(_) => {}
            None => {
                // Off the top, it steps onto the ladder's end rather than shooting past it.
                let climbed = (before.y - self.pos.y).max(0.0);
                let landed = collider.sink(&mut self.pos, climbed, speed > 0.0);
                self.footing = if landed { Footing::Ground } else { Footing::Air };
                self.vel.y = 0.0;
            }
        }
        if self.footing == Footing::Ground {
            // Acceleration does not apply on a ladder, so speed from there could not be braked in time.
            self.vel.x = 0.0;
        }
    }

    #[inline]
    fn fall(&mut self, collider: Collider, gravity: f32, through: bool) {
        let before = self.vel.y;
        self.vel.y += gravity * STEP;
        self.footing = Footing::Air;
        if before < 0.0 {
            // The last tick of a rise ends at the very top of the arc, so the height does not depend on the tick.
            let peaks = self.vel.y >= 0.0;
            let distance = if peaks { before * before / (2.0 * gravity) } else { -(before + self.vel.y) / 2.0 * STEP };
            if collider.rise(&mut self.pos, distance) || peaks {
                self.vel.y = 0.0;
                self.can_cut_jump = false;
            }
        } else if collider.sink(&mut self.pos, (before + self.vel.y) / 2.0 * STEP, through) {
            self.vel.y = 0.0;
            self.footing = Footing::Ground;
        }
    }

    /// The sideways control that gets the body to `x` soonest, and leaves it at rest there.
    #[inline]
    pub fn steer(&self, grid: &Grid, params: MovementParams, x: f32) -> f32 {
        let gap = x - self.pos.x;
        // Most ticks of most leaps, so it is worth sparing them the divisions.
        let far = gap.abs() - params.speed * STEP;
        if self.footing == Footing::Air && far * 2.0 * params.acceleration > params.speed * params.speed {
            return params.speed.copysign(gap);
        }
        let speed = if self.footing == Footing::Ladder { gap.abs() / STEP } else { params.stopping_speed(gap.abs()) };
        (speed * self.slowness(params.collider(grid))).min(params.speed).copysign(gap)
    }

    /// The vertical control that climbs to `y` without passing it.
    pub(super) fn steer_up(&self, grid: &Grid, params: MovementParams, y: f32) -> f32 {
        let gap = y - self.pos.y;
        let speed = (gap.abs() / STEP * self.slowness(params.collider(grid))).min(params.speed);
        if gap.abs() < SKIN / 2.0 { 0.0 } else { speed.copysign(gap) }
    }
}
