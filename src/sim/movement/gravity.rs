//! Moves the agents that have gravity, by the platformer controller in `nav::side`.

use glam::Vec2;

use crate::nav::Grid;
use crate::nav::side::{Body, Controls, Footing, STEP};
use crate::sim::world::{Agent, DT, PreferredVelocity, Request};

const _: () = assert!(STEP == DT, "leaps are planned in the game's own ticks");

impl Agent {
    /// One tick under gravity. `allowed` is its velocity after local avoidance.
    pub(super) fn fall(
        &mut self,
        grid: &Grid,
        gravity: f32,
        request: &Request,
        preferred: &PreferredVelocity,
        allowed: Vec2,
    ) {
        let collider = self.collider(grid);
        // The world keeps a circle clear of the walls, but the square's corners may still be in one.
        let place = if collider.fits(self.pos) { Some(self.pos) } else { collider.nearest_fit(self.pos) };
        let Some(place) = place else {
            // Wedged, until the level or its size changes.
            (self.vel, self.on_ground, self.body) = Default::default();
            return;
        };
        if self.body.pos != place {
            self.body = Body::at(collider, place);
        }

        let mut params = self.params(gravity, self.stats.speed);
        let controls = if self.is_pushed() {
            // A push throws the body up or down once, and drives it sideways for as long as it lasts.
            let thrown = std::mem::take(&mut self.push.velocity.y);
            if thrown != 0.0 {
                self.body.launch(thrown);
            }
            params.acceleration = f32::INFINITY;
            Controls::moving(self.push.velocity)
        } else if self.alive() {
            Controls {
                velocity: allowed,
                jump: request.jump || preferred.jump,
                stop_jump: request.stop_jump || preferred.stop_jump,
            }
        } else {
            // Nobody dead holds on to a ladder.
            self.body.launch(self.body.vel.y.max(0.0));
            Controls::default()
        };
        self.body.step(grid, params, controls);

        (self.pos, self.vel, self.on_ground) = (self.body.pos, self.body.vel, self.body.footing == Footing::Ground);
        // Below a hundredth of a tile a second, it is only lining itself up.
        if preferred.velocity.x.abs() > 0.01 && preferred.velocity.x * self.vel.x >= 0.0 {
            self.facing = Vec2::X * preferred.velocity.x.signum();
        }
    }

    /// Gives way to another body, sideways.
    pub(super) fn shove_aside(&mut self, grid: &Grid, distance: f32) {
        if self.body.pos == self.pos {
            self.collider(grid).slide(&mut self.body.pos, distance);
            self.pos = self.body.pos;
        }
    }
}
