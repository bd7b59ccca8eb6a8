//! Memory stays level through many reloads.

use super::rig::*;
use crate::project::Folder;
use crate::sim::TICKS_PER_SECOND;

/// Bytes. Reloads that each kept as much as one small table would pass this.
const SLACK: usize = 40_000;

#[test]
fn a_thousand_reloads_keep_memory_level() {
    let foe = |n: u32| {
        format!(
            "local tools = require('lib.tools')
            return {{ defaults = {{ n = {n} }}, memory = {{ seen = {{}} }}, initial = 's{n}', run = function() wait(99) end,
              states = {{ s{n} = {{ update = function(self) self.last = tools.n end }} }} }}"
        )
    };
    let mut rig = Rig::with(&[(FOE, &foe(0)), (MODULE, "return {}")]);
    let mut held = Vec::new();
    for n in 1..=1000 {
        rig.save_all(&[(FOE, &foe(n)), (MODULE, &format!("return {{ n = {n}, big = table.create(200, {n}) }}"))]);
        rig.run(1).assert_sound();
        held.extend((n % 100 == 0).then(|| rig.memory_held()));
    }
    assert_eq!((rig.foe().state, rig.reloads().len()), ("s1000", 1000));
    assert!(held[9] < held[0] + SLACK, "{held:?}");
}

/// Ways to spoil any of the lab's scripts, by replacing the start of the table that it returns.
const BROKEN_SCRIPTS: [&str; 9] = [
    "\nreturn { {",
    "\nerror('at load') return {",
    "\nreturn { udpate = print,",
    "\nrequire('lib.nowhere') return {",
    "\nwhile true do end return {",
    "\nreturn { update = function(self) print(self.nothing.here) end,",
    "\nreturn { update = function() while true do end end,",
    "\nlocal function f() return 1 + f() end return { update = f,",
    "\nlocal kept = {} return { update = function() table.insert(kept, buffer.create(1e6)) end,",
];

#[test]
#[ignore = "takes about 20 s: cargo test --lib an_hour -- --ignored --nocapture"]
fn an_hour_of_the_lab_with_a_save_every_second_and_a_third_broken_keeps_memory_level() {
    let shipped = Folder::open(Some(env!("CARGO_MANIFEST_DIR").as_ref())).unwrap().read();
    let scripts = ["sentry", "brute", "guard", "wanderer"].map(|name| format!("scripts/{name}.lua"));
    let lab_tables = |text: &str| -> String {
        let mut all: toml::Table = text.parse().unwrap();
        all.retain(|kind, _| scripts.contains(&format!("scripts/{kind}.lua")));
        all.to_string()
    };
    let text = |path: &str| shipped.get(path).unwrap().unwrap().to_string();
    let mut files: Vec<(&str, String)> = scripts.iter().map(|path| (path.as_str(), text(path))).collect();
    files.extend([(MAP, text(MAP)), (ENEMIES, lab_tables(&text(ENEMIES)))]);
    let mut good: Vec<(&str, &str)> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
    good.push((GAME, "[limits]\nsteps = 20000\nmemory_mb = 16\ntick_seconds = 60"));

    let (mut rig, mut rng) = (Rig::with(&good), fastrand::Rng::with_seed(7));
    let (mut held, mut errors) = (Vec::new(), 0);
    for second in 1..=3600 {
        let (path, text) = &files[rng.usize(..files.len())];
        let comment = if path.ends_with(".lua") { "--" } else { "#" };
        match (second % 3, rng.u32(..8)) {
            (1, 0) => rig.delete(path),
            (1, 1) => rig.save(path, ""),
            (1, 2) => rig.save(path, &text[..text.floor_char_boundary(rng.usize(..text.len()))]),
            (1, _) if comment == "#" => rig.save(path, &format!("{text}\n= 1")),
            (1, _) => rig.save(path, &text.replace("\nreturn {", rng.choice(BROKEN_SCRIPTS).unwrap())),
            (2, _) => rig.save_all(&good),
            _ => rig.save(path, &format!("{text}\n{comment} {second}")),
        };
        rig.input.release_all();
        rig.input.press(rng.choice(["up", "down", "left", "right", "n"]).unwrap());
        errors += rig.run(TICKS_PER_SECOND).told().iter().filter(|problem| problem.is_error()).count();
        if second % 3 == 0 {
            assert!(rig.assert_sound().scene.agents().all(|agent| agent.pos.is_finite() && !agent.stopped));
        }
        held.extend((second % 30 == 0).then(|| rig.memory_held()));
        rig.forget();
    }
    // The VM's stack stays large for a while after an endless recursion, so each stretch counts by its least.
    let held: Vec<usize> = held.chunks(20).filter_map(|stretch| stretch.iter().min().copied()).collect();
    println!("{errors} errors; least bytes held in each ten minutes: {held:?}");
    assert!(errors > 1000 && held[5] < held[0] + SLACK, "{errors} errors, {held:?}");
}
