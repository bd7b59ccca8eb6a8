//! `draw`: shapes that last one tick.

use super::prelude::*;
use crate::script::host::{PerTick, Shape};

/// Lines of `draw.hud` that are kept in a tick.
const MAX_HUD_LINES: usize = 24;

struct Points(Vec<Vec2>);

arg!(Points, "(Agent|Vec)[]", |cx, value| {
    let (list, mut points) = (Slot::read(cx, value)?, Vec::new());
    while points.len() <= cx.host.budget.limits.shapes {
        let place = cx.stack.scratch((cx, list), |_, (cx, list)| {
            Option::<Place>::read(cx, list.get(Val::Number(points.len() as f64 + 1.0)))
        });
        let Some(Place(pos)) = place.map_err(|why| format!("has an item {} that {why}", points.len() + 1))? else {
            break;
        };
        points.push(pos);
    }
    Ok(Self(points))
});

fn add(cx: &mut Cx<'_>, shape: Shape) -> Result<(), String> {
    cx.count(PerTick::Shapes, if let Shape::Path { points, .. } = &shape { points.len().max(1) } else { 1 })?;
    cx.host.tick.drawing.shapes.push(shape);
    Ok(())
}

api! {
    /// A shape lasts one tick, so draw it in `update`. A `color` is any CSS colour, such as `"orange"` or `"#ff880080"`,
    /// and white unless given.
    DRAW = "draw";

    /// A line.
    /// ```lua
    /// draw.line(self.pos, player.pos, "red")
    /// ```
    "draw.line" => fn line(cx, a: Place, b: Place, color: Option<Color>) -> () {
        add(cx, Shape::Line { a: a.0, b: b.0, color: color.unwrap_or(Color::WHITE) })
    }

    /// A circle round `pos`.
    /// ```lua
    /// draw.circle(self.pos, self.cfg.sight, "#ffffff40")
    /// ```
    "draw.circle" => fn circle(cx, pos: Place, radius: Size, color: Option<Color>) -> () {
        add(cx, Shape::Circle { pos: pos.0, radius: radius.0, color: color.unwrap_or(Color::WHITE) })
    }

    /// A rectangle with its top left corner at `pos`.
    /// ```lua
    /// draw.rect(self.pos + vec(-0.5, -1), vec(self.hp / self.max_hp, 0.1), "gold")
    /// ```
    "draw.rect" => fn rect(cx, pos: Place, size: Vec2, color: Option<Color>) -> () {
        if size.min_element() < 0.0 {
            return Err(format!("argument `size` {}", must_be("0 or more both ways", Val::Vector(size))));
        }
        add(cx, Shape::Rect { pos: pos.0, size, color: color.unwrap_or(Color::WHITE) })
    }

    /// A line through the points.
    /// ```lua
    /// draw.path({ self.home, self.pos, player.pos }, "skyblue")
    /// ```
    "draw.path" => fn path(cx, points: Points, color: Option<Color>) -> () {
        add(cx, Shape::Path { points: points.0, color: color.unwrap_or(Color::WHITE) })
    }

    /// Text, centred on `pos`.
    /// ```lua
    /// draw.text(self.pos + vec(0, -1), "!", "yellow")
    /// ```
    "draw.text" => fn text(cx, pos: Place, text: Text, color: Option<Color>) -> () {
        add(cx, Shape::Text { pos: pos.0, text: text.0, color: color.unwrap_or(Color::WHITE) })
    }

    /// A line of text in the window's corner. The first 24 of a tick are shown.
    /// ```lua
    /// draw.hud("time: " .. math.floor(world.time))
    /// ```
    "draw.hud" => fn hud(cx, text: Text) -> () {
        cx.count(PerTick::Shapes, 1)?;
        let lines = &mut cx.host.tick.drawing.hud;
        if lines.len() < MAX_HUD_LINES {
            lines.push(text.0);
        }
        Ok(())
    }
}
