//! The global functions, and `input`.

use super::prelude::*;
use crate::project::Sources;
use crate::script::host::{KEYS, Keys, Modules, Note, PerTick, Scenarios};
use crate::script::vm::value::{lossy, number_text};

/// Characters of one `print` that are kept.
const MAX_LINE_LENGTH: usize = 2000;

arg!(Keys, "Key", |cx, value| {
    let name = <&str>::read(cx, value)?;
    Keys::named(name).ok_or_else(|| format!("is not a key: `{name}`; {}", suggest(name, KEYS)))
});

/// All of `print`'s arguments, which its Lua wrapper has joined.
struct Line(String);
arg!(Line, "...", |_, value| if let Val::Text(bytes) = value {
    Ok(Self(lossy(bytes, MAX_LINE_LENGTH)))
} else {
    Err(must_be("text", value))
});

/// The running test, whose input `argument` is for.
fn running_test<'b>(cx: &'b mut Cx<'_>, argument: &str) -> Result<&'b mut Scenarios, String> {
    cx.acts()?;
    Some(&mut cx.host.probes.scenarios).filter(|scenarios| !scenarios.running.0.is_empty()).ok_or_else(|| {
        format!("only a scenario test can give the `{argument}`; in play it comes from the keyboard and mouse")
    })
}

fn module_name(path: &str) -> String {
    Sources::script_name(path).replace('/', ".")
}

api! {
    /// `player` is the player's agent. It is never nil: after dying it has `alive` false until it comes back.
    BASICS = "Globals";

    /// Writes a line to the window's log, the terminal and the trace.
    /// ```lua
    /// print(self, "is at", self.pos)
    /// ```
    "print" => fn print(cx, values: Line) -> () as "" {
        cx.count(PerTick::LogLines, 1)?;
        cx.host.report.notes.push((cx.host.agents.current, Note::Log(values.0)));
        Ok(())
    }

    /// Returns what a file under `scripts/` returns. Dots separate folders. Every script gets the same instance.
    /// ```lua
    /// local squad = require("lib.squad") -- scripts/lib/squad.lua
    /// ```
    "require" => fn require(cx, name: &'a str) -> (String, Option<String>) as "any" {
        match cx.host.program.modules.find(name) {
            Some((path, Ok(()))) => Ok((path.clone(), None)),
            // A library's error is not reported until something requires it. The sandbox raises it.
            Some((path, Err(error))) if Modules::is_vendored(path) => Ok((path.clone(), Some(error.clone()))),
            Some((path, Err(_))) => Err(format!("`{name}` has never loaded; mend the error in {path}")),
            None => {
                let known: Vec<String> = cx.host.program.modules.usable.keys().map(|path| module_name(path)).collect();
                let written = module_name(name);
                let hint = match known.iter().find(|known| **known == written || known.ends_with(&format!(".{written}"))) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => suggest(name, known.iter().filter(|known| known.contains('.'))),
                };
                Err(format!("there is no module `{name}` under scripts/; {hint}"))
            }
        }
    }

    /// In `run`: pauses it, for at least one tick. Transitions and `update` go on meanwhile.
    /// ```lua
    /// wait(0.5)
    /// ```
    "wait" => fn wait(cx, seconds: Ticks) -> u32 as "" {
        Ok(cx.host.tick.now.saturating_add(seconds.0))
    }

    /// In `run`: pauses until `condition` returns true. Returns false if `timeout` seconds pass first.
    /// ```lua
    /// local found = wait_until(function() return self:can_see(player) end, 3)
    /// ```
    "wait_until" => fn wait_until(cx, condition: Callback<'a>, timeout: Option<Ticks>) -> u32 as "boolean" {
        Ok(timeout.map_or(u32::MAX, |Ticks(ticks)| ticks))
    }

    /// As in Lua: a number from 0 up to 1, a whole one from 1 to `m`, or one from `m` to `n`. Each agent has a stream of
    /// its own, which the scene's seed starts.
    /// ```lua
    /// local side = math.random(2) == 1 and -90 or 90
    /// ```
    "math.random" => fn random(cx, m: Option<AnyNumber>, n: Option<AnyNumber>) -> f64 {
        let (lowest, highest) = match (m, n) {
            (None, None) => return Ok(cx.host.agents.rng().f64()),
            (Some(m), None) => (1.0, m.0.floor()),
            (m, Some(n)) => (m.map_or(1.0, |m| m.0.floor()), n.0.floor()),
        };
        if !(lowest <= highest && lowest.abs().max(highest.abs()) <= 2e15) {
            let [lowest, highest] = [lowest, highest].map(number_text);
            return Err(format!("there are no whole numbers to choose from between `m` and `n`, {lowest} and {highest}"));
        }
        Ok(cx.host.agents.rng().i64(lowest as i64..=highest as i64) as f64)
    }

    /// Starts the calling agent's random stream again. Scripts rarely need it: `seed` in `game.toml` seeds them all.
    /// ```lua
    /// math.randomseed(self.id)
    /// ```
    "math.randomseed" => fn randomseed(cx, seed: AnyNumber) -> () {
        cx.host.agents.rng().seed(seed.0.to_bits());
        Ok(())
    }
}

api! {
    /// Keys are `"a"` to `"z"`, `"0"` to `"9"`, `"up"`, `"down"`, `"left"`, `"right"`, `"space"`, `"enter"`, `"escape"`,
    /// `"tab"`, `"backspace"`, `"shift"`, `"ctrl"`, `"alt"`, `"mouse_left"`, `"mouse_right"` and `"mouse_middle"`.
    INPUT = "input";

    /// Whether a key is held.
    /// ```lua
    /// if input.down("shift") then self:move_to(input.pointer) end
    /// ```
    "input.down" => fn down(cx, key: Keys) -> bool {
        Ok(cx.host.tick.input.down.has(key))
    }

    /// Whether a key went down since the last tick.
    /// ```lua
    /// if input.pressed("e") then print("used") end
    /// ```
    "input.pressed" => fn pressed(cx, key: Keys) -> bool {
        Ok(cx.host.tick.input.pressed.has(key))
    }

    /// In a test: holds a key down from the next tick on.
    /// ```lua
    /// test("the player walks", function()
    ///   input.press("right")
    ///   assert(wait_until(function() return player.pos.x > player.home.x + 1 end, 1))
    /// end)
    /// ```
    "input.press" => fn press(cx, key: Keys) -> () {
        let test = running_test(cx, "key")?;
        key.names().iter().for_each(|name| test.keys.press(name));
        Ok(())
    }

    /// In a test: lets go of a key that the test holds. Pressed and released in one turn, a key is a tap.
    /// ```lua
    /// test("a tap lasts one tick", function()
    ///   input.press("n")
    ///   input.release("n")
    ///   wait(0)
    ///   assert(input.pressed("n") and not input.down("n"))
    /// end)
    /// ```
    "input.release" => fn release(cx, key: Keys) -> () {
        let test = running_test(cx, "key")?;
        key.names().iter().for_each(|name| test.keys.release(name));
        Ok(())
    }

    /// In a test: puts the pointer there from the next tick on.
    /// ```lua
    /// test("the player shoots at the pointer", function()
    ///   local guard = world.agents({ kind = "guard" })[1]
    ///   input.point_at(guard)
    ///   input.press("mouse_right")
    ///   assert(wait_until(function() return guard.hp < guard.max_hp end, 1))
    /// end)
    /// ```
    "input.point_at" => fn point_at(cx, pos: Place) -> () {
        running_test(cx, "pos")?.pointer = Some(pos.0);
        Ok(())
    }
}
