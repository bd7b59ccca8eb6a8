//! `vec` and the methods of vectors.

use super::prelude::*;

api! {
    /// A `Vec` has `x` and `y`, and cannot be changed. `+`, `-`, `*`, `/` and `==` work, and `..` joins one to a string.
    /// Angles are degrees: 0 points right and 90 down.
    VECTORS = "Vectors";

    /// Makes a vector.
    /// ```lua
    /// local above = self.pos + vec(0, -1)
    /// ```
    "vec" => fn vec(cx, x: AnyNumber, y: AnyNumber) -> Vec2 {
        Ok(Vec2::new(x.0 as f32, y.0 as f32))
    }

    /// Its length.
    /// ```lua
    /// local speed = self.vel:length()
    /// ```
    "vector:length" => fn length(cx, me: AnyVector) -> f32 {
        Ok(me.0.length())
    }

    /// The same direction with length 1. Zero stays zero.
    /// ```lua
    /// local towards = (player.pos - self.pos):normalized()
    /// ```
    "vector:normalized" => fn normalized(cx, me: AnyVector) -> Vec2 {
        Ok(me.0.normalize_or_zero())
    }

    /// The same direction, no longer than `max`.
    /// ```lua
    /// self:move((player.pos - self.pos):limited(4))
    /// ```
    "vector:limited" => fn limited(cx, me: AnyVector, max: Size) -> Vec2 {
        Ok(me.0.clamp_length_max(max.0))
    }

    /// The dot product: above 0 when the two point the same way.
    /// ```lua
    /// local is_behind = self.facing:dot(player.pos - self.pos) < 0
    /// ```
    "vector:dot" => fn dot(cx, me: AnyVector, other: AnyVector) -> f32 {
        Ok(me.0.dot(other.0))
    }

    /// Its direction, from -180 to 180.
    /// ```lua
    /// local heading = self.facing:angle()
    /// ```
    "vector:angle" => fn angle(cx, me: AnyVector) -> f64 {
        Ok(libm::atan2(me.0.y.into(), me.0.x.into()).to_degrees())
    }

    /// Turned clockwise on the screen.
    /// ```lua
    /// local to_the_right = self.facing:rotated(90)
    /// ```
    "vector:rotated" => fn rotated(cx, me: AnyVector, degrees: AnyNumber) -> Vec2 {
        let (sin, cos) = libm::sincos(degrees.0.to_radians());
        // Without the rounding, a quarter turn leaves a tiny error that fails `==`.
        let turn = (glam::DVec2::new(cos, sin) * 1e12).round() / 1e12;
        Ok(turn.rotate(me.0.as_dvec2()).as_vec2())
    }
}
