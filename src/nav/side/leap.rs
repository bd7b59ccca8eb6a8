//! A leap is a jump or a drop: a rule for the controls, from take-off to landing. It steers by position and not by
//! time, so it also works from a slightly different start.

use glam::Vec2;

use super::body::{Body, Controls, Footing, JUMP_CUT, MovementParams, STEP};
use super::collider::SKIN;
use super::foothold::Foothold;
use crate::nav::Grid;

/// Ticks. No leap that takes longer than this is planned.
const MAX_LEAP_TICKS: u32 = 1800;
/// Tiles a second of climbing: enough to take hold of a ladder, too little to move.
const GRIP: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Launch {
    /// Run to `x` and jump, letting go so as to peak at `apex`, a y.
    Jump { x: f32, apex: f32 },
    /// Run off the edge on this side (-1 or 1), and jump in the last tick of coyote time.
    LateJump { side: f32 },
    /// Just steer, until the floor or ladder ends.
    StepOff,
    /// Go down through a platform, or off the foot of a ladder.
    Drop,
}

/// Steer for `x` at first, to get round a ledge or a ceiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Detour {
    pub x: f32,
    /// It ends when the body passes this y.
    pub until: f32,
    /// On the way up, or else on the way down.
    pub rising: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leap {
    /// The x from which it is known to work, starting at rest.
    pub start: f32,
    pub launch: Launch,
    pub detour: Option<Detour>,
    /// The x to steer for in the air.
    pub aim: f32,
    /// Take hold of a ladder at `aim`.
    pub grab: bool,
}

/// A leap under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveLeap {
    leap: Leap,
    params: MovementParams,
    origin: Vec2,
    launched: bool,
    airborne: bool,
    ticks: u32,
}

pub(super) struct Landing {
    /// Where the body can come to rest.
    pub at: Foothold,
    pub ticks: u32,
}

impl ActiveLeap {
    pub fn new(leap: Leap, params: MovementParams, body: &Body) -> Self {
        Self { leap, params, origin: body.pos, launched: false, airborne: false, ticks: 0 }
    }

    /// This tick's controls; `None` once it is over.
    #[inline]
    pub fn controls(&mut self, grid: &Grid, body: &Body) -> Option<Controls> {
        let in_air = body.footing == Footing::Air;
        self.ticks += 1;
        if self.airborne && !in_air || self.ticks > MAX_LEAP_TICKS {
            return None;
        }
        self.airborne |= in_air;
        let run = |velocity| Some(Controls::moving(Vec2::X * velocity));
        let mut controls = Controls::default();
        match self.leap.launch {
            Launch::Jump { x, .. } if !self.launched => {
                let side = (x - self.origin.x).signum();
                if (x - body.pos.x) * side > SKIN / 4.0 && !in_air {
                    // Aim for the very spot, but never brake for it.
                    return run(body.steer(grid, MovementParams { acceleration: f32::INFINITY, ..self.params }, x));
                }
                controls.jump = true;
            }
            Launch::LateJump { side } if !self.launched => {
                if !in_air || body.coyote_ticks > 1 {
                    return run(side * self.params.speed);
                }
                controls.jump = true;
            }
            Launch::Jump { apex, .. } => {
                let rest_of_rise = (JUMP_CUT * body.vel.y).powi(2) / (2.0 * self.params.gravity);
                controls.stop_jump = body.pos.y - rest_of_rise <= apex;
            }
            Launch::Drop if !in_air || body.pos.y < self.origin.y + 2.0 * SKIN => {
                controls.velocity.y = self.params.speed;
                if !in_air {
                    return Some(controls);
                }
            }
            _ => {}
        }
        self.launched = true;
        self.leap.detour.take_if(|detour| match detour.rising {
            true => body.pos.y <= detour.until + SKIN,
            false => in_air && body.vel.y >= 0.0 && body.pos.y >= detour.until - SKIN,
        });
        let x = self.leap.detour.map_or(self.leap.aim, |detour| detour.x);
        controls.velocity.x = body.steer(grid, self.params, x);
        if self.leap.grab && in_air && (body.pos.x - self.leap.aim).abs() < 0.5 {
            controls.velocity.y = -GRIP;
        }
        Some(controls)
    }

    /// Runs the rest of the leap on a copy of the body, showing `visit` each position. It gives up on
    /// falling past `lowest`, a y.
    #[inline]
    pub fn simulate(
        mut self,
        grid: &Grid,
        mut body: Body,
        lowest: f32,
        mut visit: impl FnMut(Vec2),
    ) -> Option<Landing> {
        while let Some(controls) = self.controls(grid, &body) {
            let before = body;
            body.step(grid, self.params, controls);
            visit(body.pos);
            let missed = self.launched && body.pos.y > lowest && body.vel.y > 0.0;
            if missed || body.footing != Footing::Air && body == before {
                return None;
            }
        }
        // A landing counts only if the body can stop before it slides off again.
        let collider = self.params.collider(grid);
        let touchdown = collider.locate(&body).filter(|_| self.ticks <= MAX_LEAP_TICKS)?;
        let mut at = touchdown;
        if body.footing == Footing::Ground && body.vel.x.abs() > self.params.acceleration * STEP {
            for _ in 0..MAX_LEAP_TICKS {
                body.step(grid, self.params, Controls::default());
                visit(body.pos);
                if body.vel.x == 0.0 || body.footing != Footing::Ground {
                    break;
                }
            }
            at = collider.locate(&body).filter(|at| body.vel.x == 0.0 && collider.in_line(touchdown, at.cell))?;
        }
        Some(Landing { at, ticks: self.ticks })
    }
}
