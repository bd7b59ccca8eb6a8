//! Which floors and ladders are worth aiming for from a foothold: a cheap and generous guess, made by flooding rows
//! of bits up and then down within the body's range. The real movement code has the last word.

use super::body::{COYOTE_TICKS, MovementParams, STEP};
use super::foothold::Foothold;
use crate::nav::{Cell, Grid};

/// Columns looked at on each side. Together they fill a `u128`.
const SIDE: i32 = 63;
/// How many ledges to aim for, above the foothold and again below it. The nearest rows win.
const MAX_LEDGES: usize = 8;

/// A stretch of floor, or a place on a ladder.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledge {
    pub left: Foothold,
    pub right: Foothold,
}

impl Ledge {
    /// Whether a body that ends at `hold` has reached this.
    pub fn holds(self, hold: Foothold) -> bool {
        (self.left.cell.x..=self.right.cell.x).contains(&hold.cell.x)
            && (hold.cell.y == self.left.cell.y || hold.hanging && self.left.hanging)
    }
}

impl MovementParams {
    /// How far sideways a jump can carry before the feet come down past a point `rise` tiles above the start.
    pub(super) fn range(self, rise: f32) -> f32 {
        let fall = (2.0 * (self.jump_height - rise).max(0.0) / self.gravity).sqrt();
        self.speed * (self.jump_speed() / self.gravity + fall + 3.0 * STEP)
    }
}

/// The ledges near `from`, down to `depth` rows below it. `look` is shown both ends of each row that was read.
pub(super) fn ledges_near(
    grid: &Grid,
    params: MovementParams,
    from: Foothold,
    depth: i32,
    mut look: impl FnMut(Cell, Cell),
) -> Vec<Ledge> {
    let collider = params.collider(grid);
    let Cell { x: middle, y: start } = from.cell;
    let bit = |x: i32| 1u128 << (x - middle + SIDE);
    let slack = 2.0 * params.radius + 1.5 + params.speed * STEP * f32::from(COYOTE_TICKS);
    let mut open_cells = |y: i32| {
        let side = ((params.range((start - y) as f32) + slack) as i32).min(SIDE);
        let (left, right) = ((middle - side).max(0), (middle + side).min(grid.width() - 1));
        look(Cell::new(left, y), Cell::new(right, y));
        (left..=right).filter(|&x| !collider.is_solid(x, y)).fold(0, |bits, x| bits | bit(x))
    };

    // A ladder is in reach when the head gets to it.
    let top = start - (params.jump_height + 2.0 * params.radius).ceil() as i32;
    let mut rising = Vec::new();
    let mut reached = bit(middle);
    for y in (top..=start).rev() {
        let open = open_cells(y);
        reached = spread(reached, open, SIDE);
        if reached == 0 {
            break;
        }
        rising.push((open, reached));
    }

    let (mut above, mut below) = (Vec::new(), Vec::new());
    let (mut falling, mut ladders) = (0, 0);
    for y in start + 1 - rising.len() as i32..=start.saturating_add(depth) {
        let rise = (start - y) as f32;
        let reached = match rising.pop() {
            Some((open, risen)) => spread(falling | risen, open, SIDE),
            None if falling == 0 || below.len() >= MAX_LEDGES => break,
            None => spread(falling, open_cells(y), (params.range(rise - 1.0) - params.range(rise) + 2.0) as i32),
        };
        let ledges: &mut Vec<Ledge> = if y < start { &mut above } else { &mut below };
        let ladders_above = std::mem::take(&mut ladders);
        falling = reached;
        for x in ones(reached).map(|index| middle + index - SIDE) {
            if collider.is_floor(x, y + 1) && (y != start || (x - middle).abs() > 1) {
                falling &= !bit(x);
            }
            let Some(hold) = collider.foothold(Cell::new(x, y)) else { continue };
            if hold.hanging {
                ladders |= bit(x);
                if ladders_above & bit(x) == 0 {
                    ledges.push(Ledge { left: hold, right: hold });
                }
            } else if rise <= params.jump_height {
                let joins = |last: Foothold| last.cell + Cell::X == hold.cell && collider.beside(last, 1).is_some();
                match ledges.last_mut() {
                    Some(ledge) if joins(ledge.right) => ledge.right = hold,
                    _ => ledges.push(Ledge { left: hold, right: hold }),
                }
            }
        }
    }
    above.into_iter().rev().take(MAX_LEDGES).chain(below).collect()
}

/// Grows `bits` through `open` by up to `steps` each way.
fn spread(bits: u128, open: u128, steps: i32) -> u128 {
    let mut bits = bits & open;
    for _ in 0..steps {
        let grown = (bits | bits << 1 | bits >> 1) & open;
        if grown == bits {
            break;
        }
        bits = grown;
    }
    bits
}

fn ones(mut bits: u128) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as i32)?;
        bits &= bits - 1;
        Some(index)
    })
}
