//! `sim --record` and `foesmith replay`.

use serde_json::{Value, json};

use crate::project::*;

/// A take of two seconds, and the trace of its recording.
fn recording() -> (String, String) {
    let project = Project::with(&[
        (MAP, "import = 'arena.map'\nplayer = [0, 0]\n[[spawn]]\nkind = 'foe'\ncount = 3"),
        ("maps/arena.map", "type octile\nheight 2\nwidth 8\nmap\n........\n...@....\n"),
        (FOE, "return { run = require('lib.roam') }"),
        (
            "scripts/lib/roam.lua",
            "return function(self) while true do print(self:walk_to(grid.random_point(self.pos, 3))) wait(0.1) end end",
        ),
    ]);
    let run = project
        .run("sim --ticks 120 --seed 9 --set foe.speed=7.3 --sample 10 --trace - --record run.take")
        .expect(0, &[]);
    (project.read("run.take"), run.out)
}

#[test]
fn a_replay_gives_the_same_trace_without_the_users_files() {
    let (take, trace) = recording();
    let elsewhere = Project::with(&[("run.take", &take)]);
    assert_eq!(elsewhere.run("replay run.take --sample 10 --trace -").expect(0, &["120 ticks"]).out, trace);
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let (take, _) = recording();
    let altered = take.replace(
        "return { run",
        "return { update = function(self) if world.tick == 47 then self:damage(1) end end, run",
    );
    Project::with(&[("run.take", &altered)]).run("replay run.take").expect(1, &["tick 47", "foesmith test"]);

    let mut older: Value = serde_json::from_str(&altered).unwrap();
    older["foesmith"] = json!("0.0.7");
    let words = ["120 ticks", "tick 47", "0.0.7", env!("CARGO_PKG_VERSION")];
    Project::with(&[("run.take", &older.to_string())]).run("replay run.take").expect(1, &words);
}

#[test]
fn cut_off_foreign_and_damaged_files_get_a_clear_error() {
    let (take, trace) = recording();
    let with = |key: &str, value: Value| {
        let mut fields: Value = serde_json::from_str(&take).unwrap();
        fields[key] = value;
        fields.to_string()
    };
    let rows = [
        (take[..take.len() / 2].to_owned(), "cut off"),
        (String::new(), "not a foesmith take"),
        (trace, "not a foesmith take"),
        ("\u{89}PNG\r\n\0\0".to_owned(), "run.take"),
        ("[".repeat(100_000), "not a foesmith take"),
        (with("version", json!(99)), "update foesmith"),
        (with("ticks", json!(4_000_000_000_u32)), "damaged"),
        (with("ticks", json!(3)), "damaged"),
        (with("edits", json!([[1, "explode"]])), "damaged"),
    ];
    for (text, cause) in rows {
        assert_eq!(
            Project::with(&[("run.take", &text)]).run("replay run.take").expect(1, &["run.take: ", cause]).out,
            ""
        );
    }
    Project::with(&[]).run("replay missing.take").expect(1, &["missing.take"]);
}
