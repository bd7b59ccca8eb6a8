//! The global functions, and `input`.

use super::prelude::*;
use crate::script::host::Note;
use crate::script::input::{KEYS, Keys};
use crate::script::value::{lossy, number_text};

/// Characters of one `print` that are kept.
const LONGEST_LINE: usize = 2000;

arg!(Keys, "Key", |cx, value| {
    let name = <&str>::read(cx, value)?;
    Keys::named(name).ok_or_else(|| format!("is not a key: `{name}`; {}", suggest(name, KEYS)))
});

/// All of `print`'s arguments, which its Lua half has joined.
struct Line(String);
arg!(Line, "...", |_, value| if let Val::Text(bytes) = value {
    Ok(Self(lossy(bytes, LONGEST_LINE)))
} else {
    Err(must_be("text", value))
});

fn module_name(path: &str) -> String {
    path.trim_start_matches("scripts/").trim_end_matches(".lua").replace('/', ".")
}

api! {
    /// `player` is the player's agent. It is never nil: after dying it has `alive` false until it comes back.
    BASICS = "Globals";

    /// Writes a line to the window's log, the terminal and the trace.
    /// ```lua
    /// print(self, "is at", self.pos)
    /// ```
    "print" => fn print(cx, values: Line) -> () as "" {
        cx.host.counts.log_lines += 1;
        cx.enforce(cx.host.counts.log_lines, cx.host.limits.log_lines, "log_lines", "lines were printed in one tick")?;
        cx.host.report.notes.push((cx.host.current, Note::Log(values.0)));
        Ok(())
    }

    /// Returns what a file under `scripts/` returns. Dots separate folders. Every script gets the same instance.
    /// ```lua
    /// local squad = require("lib.squad") -- scripts/lib/squad.lua
    /// ```
    "require" => fn require(cx, name: &'a str) -> String as "any" {
        let path = format!("scripts/{}.lua", name.replace('.', "/"));
        match cx.host.modules.usable.get(&path) {
            Some(true) => Ok(path),
            Some(false) => Err(format!("`{name}` has never loaded; mend the error in {path}")),
            None => {
                let known: Vec<String> = cx.host.modules.usable.keys().map(|path| module_name(path)).collect();
                let written = module_name(name);
                let hint = match known.iter().find(|known| **known == written || known.ends_with(&format!(".{written}"))) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => suggest(name, known.iter().filter(|known| known.contains('.'))),
                };
                Err(format!("there is no module `{name}` under scripts/; {hint}"))
            }
        }
    }

    /// In `run`: pauses the sequence, for at least one tick. Transitions and `update` go on meanwhile.
    /// ```lua
    /// wait(0.5)
    /// ```
    "wait" => fn wait(cx, seconds: Ticks) -> u32 as "" {
        Ok(cx.host.now.saturating_add(seconds.0))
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
            (None, None) => return Ok(cx.host.rng().f64()),
            (Some(m), None) => (1.0, m.0.floor()),
            (m, Some(n)) => (m.map_or(1.0, |m| m.0.floor()), n.0.floor()),
        };
        if !(lowest <= highest && lowest.abs().max(highest.abs()) <= 2e15) {
            let [lowest, highest] = [lowest, highest].map(number_text);
            return Err(format!("there are no whole numbers to choose from between `m` and `n`, {lowest} and {highest}"));
        }
        Ok(cx.host.rng().i64(lowest as i64..=highest as i64) as f64)
    }

    /// Starts the calling agent's random stream again. Scripts rarely need it: `seed` in `game.toml` seeds them all.
    /// ```lua
    /// math.randomseed(self.id)
    /// ```
    "math.randomseed" => fn randomseed(cx, seed: AnyNumber) -> () {
        cx.host.rng().seed(seed.0.to_bits());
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
        Ok(cx.host.input.down.has(key))
    }

    /// Whether a key went down since the last tick.
    /// ```lua
    /// if input.pressed("e") then print("used") end
    /// ```
    "input.pressed" => fn pressed(cx, key: Keys) -> bool {
        Ok(cx.host.input.pressed.has(key))
    }
}
