//! Takes that were recorded on one platform replay on whichever runs the tests. To record them again:
//!
//! ```sh
//! UPDATE_TAKES=1 cargo test --lib repeatable
//! ```

use std::collections::BTreeSet;
use std::path::Path;

use super::rig::*;
use crate::project::{ENEMIES_FILE, Folder, GAME_FILE, Sources};
use crate::session::{Input, Options, Replay, Scene, Take};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// Keys that the player holds, for a second each.
const WALK: [&str; 6] = ["right", "down", "space", "right", "mouse_right", "up"];
/// A take is cut short once its agents have had this many turns.
const MAX_TURNS: usize = 30_000;

fn check(name: &str, record: impl FnOnce() -> Take) {
    let path = Path::new(REPOSITORY).join(format!("tests/takes/repeatable/{name}.take"));
    if std::env::var_os("UPDATE_TAKES").is_some() {
        record().save(&path).unwrap();
    }
    let advice = "if runs are meant to have changed, `UPDATE_TAKES=1 cargo test --lib repeatable` records them again";
    let mut replay = Replay::new(Take::load(&path).expect(advice));
    while replay.step() {}
    assert_eq!(replay.first_difference(), None, "{advice}");
    assert!(!replay.scene().hashes().is_empty());
}

/// The files and kinds that a map mentions, at any remove. A take of the whole project would be ten times the size.
fn needed_by(map: &str, all: &Sources) -> Sources {
    let text_of = |path: &str| all.get(path).unwrap().unwrap().to_string();
    let mut kinds: toml::Table = text_of(ENEMIES_FILE).parse().unwrap();
    let (mut needed, mut words) = (Sources::default(), BTreeSet::new());
    let mut unread = vec![text_of(GAME_FILE), text_of(map)];
    let others = all
        .paths()
        .filter(|path| path.starts_with("maps/") && !path.ends_with(".toml") && unread[1].contains(&path[5..]));
    [GAME_FILE, map].into_iter().chain(others).for_each(|path| needed.insert(path, &text_of(path)));
    while let Some(text) = unread.pop() {
        for word in text.split(['"', '\'']).filter(|word| words.insert((*word).to_owned())) {
            let script = format!("scripts/{}.lua", word.replace('.', "/"));
            if all.get(&script).is_some() {
                needed.insert(&script, &text_of(&script));
                unread.push(text_of(&script));
            }
            unread.extend(kinds.get(word).map(toml::Value::to_string));
        }
    }
    kinds.retain(|kind, _| words.contains(kind));
    needed.insert(ENEMIES_FILE, &kinds.to_string());
    needed
}

#[test]
fn the_take_of_each_shipped_map_replays_exactly() {
    let all = Folder::open(Some(Path::new(REPOSITORY))).unwrap().read();
    each_row(all.maps(), |name| {
        check(&name.replace('/', "-"), || {
            let mut scene = Scene::start(needed_by(&all.find_map(name).unwrap(), &all), Options::default().map(name));
            let (mut input, mut turns) = (Input::default(), 0);
            for key in WALK {
                input.release_all();
                input.press(key);
                for _ in 0..if turns < MAX_TURNS { 60 } else { 0 } {
                    scene.step(&input);
                    input.end_tick();
                    turns += scene.agents().count();
                }
            }
            assert_eq!(scene.problems(), []);
            scene.take().clone()
        });
    });
}

#[test]
fn the_take_of_every_math_function_replays_exactly() {
    let script = include_str!("../../../tests/takes/repeatable/math.lua");
    check("math", || Rig::new(script).finish().scene.take().clone());
}
