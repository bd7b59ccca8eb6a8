//! Moves the agents that gravity holds.

use glam::Vec2;

use crate::nav::Grid;
use crate::nav::side::{Body, Controls, Footing, Physique, STEP, Space};
use crate::sim::commands::Request;
use crate::sim::wish::Wish;
use crate::sim::{Agent, DT};

const _: () = assert!(STEP == DT, "leaps are planned in the game's own ticks");

impl Agent {
    pub(super) fn physique(&self, gravity: f32, speed: f32) -> Physique {
        let acceleration = self.traits.acceleration.unwrap_or(f32::INFINITY);
        Physique { radius: self.traits.radius, speed, acceleration, jump_height: self.traits.jump_height, gravity }
    }

    pub(super) fn space<'g>(&self, grid: &'g Grid) -> Space<'g> {
        Space { grid, radius: self.traits.radius }
    }

    /// One tick under gravity. `allowed` is what the crowd leaves of its wish.
    pub(in crate::sim) fn fall(&mut self, grid: &Grid, gravity: f32, request: &Request, wish: &Wish, allowed: Vec2) {
        let space = self.space(grid);
        // The world keeps a circle clear of the walls, but the square's corners may still be in one.
        let place = if space.fits(self.pos) { Some(self.pos) } else { space.nearest_fit(self.pos) };
        let Some(place) = place else {
            // Wedged, until the level or its size changes.
            (self.vel, self.on_ground, self.body) = Default::default();
            return;
        };
        if self.body.pos != place {
            self.body = Body::at(space, place);
        }

        let mut physique = self.physique(gravity, self.traits.speed);
        let controls = if self.is_pushed() {
            // A push throws the body up or down once, and drives it sideways for as long as it lasts.
            let thrown = std::mem::take(&mut self.push.velocity.y);
            if thrown != 0.0 {
                self.body.launch(thrown);
            }
            physique.acceleration = f32::INFINITY;
            Controls::moving(self.push.velocity)
        } else if self.alive() {
            Controls {
                velocity: allowed,
                jump: request.jump || wish.jump,
                stop_jump: request.stop_jump || wish.stop_jump,
            }
        } else {
            // Nobody dead holds on to a ladder.
            self.body.launch(self.body.vel.y.max(0.0));
            Controls::default()
        };
        self.body.step(grid, physique, controls);

        (self.pos, self.vel, self.on_ground) = (self.body.pos, self.body.vel, self.body.footing == Footing::Ground);
        // Below a hundredth of a tile a second, it is only lining itself up.
        if wish.velocity.x.abs() > 0.01 && wish.velocity.x * self.vel.x >= 0.0 {
            self.facing = Vec2::X * wish.velocity.x.signum();
        }
    }

    /// Gives way to another body, sideways.
    pub(in crate::sim) fn shove_aside(&mut self, grid: &Grid, distance: f32) {
        if self.body.pos == self.pos {
            self.space(grid).slide(&mut self.body.pos, distance);
            self.pos = self.body.pos;
        }
    }
}
