//! Runs a project's behaviours from another program. It needs no window:
//!
//! `cargo run --no-default-features --example embed [FOLDER]`

use foesmith::{Diagnostic, EventKind, Options, Session};

fn main() -> Result<(), Diagnostic> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| ".".into());
    let mut session = Session::open(folder, Options::default().seed(7))?;

    for second in 0..6 {
        // Your game's input goes in here: walk right for two seconds, then strike once a second.
        let input = session.input();
        input.release_all();
        input.press(if second < 2 { "right" } else { "h" });

        for _ in 0..Session::TICKS_PER_SECOND {
            for event in session.step() {
                let name = event.agent.map(|(_, name)| name).unwrap_or_default();
                match event.kind {
                    EventKind::Transition { from, to, .. } => {
                        println!("tick {}: {name} goes from {from} to {to}", event.tick)
                    }
                    EventKind::Damage { amount, .. } => println!("tick {}: {name} loses {amount} hp", event.tick),
                    EventKind::Reload { files, .. } => println!("reloaded {}", files.join(", ")),
                    EventKind::Problem(problem) => eprintln!("{problem}"),
                    _ => (),
                }
            }
        }

        // Picks up saved files. `session.watch()` would do that on every step.
        session.reload();
    }

    // Your game would draw these.
    for agent in session.agents() {
        println!("{} is at {:.1} in state {} with {} hp", agent.name, agent.pos, agent.state, agent.hp);
    }
    Ok(())
}
