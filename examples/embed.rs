//! Five seconds of a game that has its own level and player, and foesmith's enemies. It needs no window:
//!
//! `cargo run --no-default-features --example embed [FOLDER] [TAKE]`
//!
//! `bindings/check` makes the same run from C, Python and LÖVE, and compares the hashes.

use foesmith::{AgentId, EventKind, Options, Session, Value, Vec2};

const LEVEL: &str = "
##############
#@...........#
#.....#......#
#..~~.#......#
#............#
##############";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let water = Value::Table([("cost".into(), Value::Number(3.0))].into());
    let options = Options::default().tiles(LEVEL, [("~".into(), water)].into(), 0.0).seed(7).set("guard.speed=2.5")?;
    let mut game = Session::open(arguments.next().unwrap_or_else(|| ".".into()), options)?;
    let guard = game.spawn("guard", Vec2::new(8.5, 3.5))?;
    let brute = game.spawn("brute", Vec2::new(11.5, 4.5))?;
    let sentry = game.spawn("sentry", Vec2::new(2.5, 4.5))?;

    for tick in 0..5 * Session::TICKS_PER_SECOND {
        // Your game moves the player, and says what else has happened.
        game.drive(AgentId::PLAYER, Vec2::new(1.5 + tick as f32 / 32.0, 1.5), None, None)?;
        match tick {
            30 => game.noise(Vec2::new(7.5, 4.5), 6.0, Some(AgentId::PLAYER))?,
            60 => game.damage(sentry, 75.0, Some(AgentId::PLAYER), [("fire".into(), Value::Bool(true))].into())?,
            90 => game.set_tile((6, 4).into(), '#')?,
            120 => game.send(guard, "alarm", [("pos".into(), Value::Vector(Vec2::new(2.0, 2.0)))].into())?,
            150 => game.heal(sentry, 40.0)?,
            180 => game.tune("brute", "speed", Some(Value::Number(4.0)))?,
            200 => game.set(brute, "damage", Some(Value::Number(7.0)))?,
            220 => game.set_memory(guard, "mood", Some(Value::Text("angry".into())))?,
            280 => game.despawn(sentry)?,
            _ => (),
        }
        for event in game.step() {
            let name = event.agent.map(|(_, name)| name).unwrap_or_default();
            match event.kind {
                EventKind::Emit { signal, .. } => println!("tick {}: {name} emits {signal}", event.tick),
                EventKind::Problem(problem) => eprintln!("{problem}"),
                _ => (),
            }
        }
    }

    // Your game would draw these.
    for agent in game.agents() {
        println!("{} is in {} with {:.0} hp", agent.name, agent.state, agent.hp);
    }
    println!("hash {:016x}", game.hash());
    arguments.next().map_or(Ok(()), |file| Ok(game.save_take(file)?))
}
