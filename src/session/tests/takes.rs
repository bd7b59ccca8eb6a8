//! Recording, replaying and branching a run.

use std::collections::HashSet;
use std::path::Path;

use glam::Vec2;

use super::rig::*;
use crate::nav::Cell;
use crate::session::{Edit, Event, EventKind, Options, Replay, Take};
use crate::sim::AgentId;

const CHASER: &str = "return { defaults = { word = 'old' }, update = function(self)
  self:move_to(player.pos + vec(2, math.random() - 0.5))
  if input.pressed('e') then print(self.cfg.word, input.pointer) end
end }";

/// A run with input, and every kind of edit.
fn eventful_run() -> Rig {
    let options = Options::default().map("lab").seed(5).set("foe.speed=2").unwrap();
    let mut rig = Rig::with_options(&[(FOE, CHASER), (MODULE, "return {}")], options);
    let edits = [
        Edit::Tune("foe.word=tuned".parse().unwrap()),
        Edit::Untune { kind: "foe".into(), key: "word".into() },
        Edit::Paint { cell: Cell::new(9, 1), symbol: '#' },
        Edit::Drop { kind: "foe".into(), pos: Vec2::new(8.5, 3.5) },
        Edit::Drag { id: AgentId(3), pos: Vec2::new(7.25, 1.5) },
        Edit::Remove(AgentId(3)),
        Edit::Invulnerable(true),
        Edit::Unseen(true),
    ];
    rig.input.point_at(Vec2::new(3.25, 1.5));
    for (index, edit) in edits.into_iter().enumerate() {
        rig.scene.edit(edit);
        rig.input.release_all();
        rig.input.press(if index == 0 { "e" } else { "right" });
        rig.run(3);
    }
    rig.replace(FOE, "old", "new").delete(MODULE).input.press("e");
    rig.run(6).assert_sound();
    rig
}

fn replayed(take: Take) -> (Replay, Vec<Event>) {
    let mut replay = Replay::new(take);
    while replay.step() {}
    let events = replay.scene_mut().drain_events();
    (replay, events)
}

#[test]
fn a_saved_take_replays_to_the_same_events_and_hash() {
    let rig = eventful_run();
    let (replay, events) = replayed(Take::parse("run.take", &rig.scene.take().to_json()).unwrap());
    assert_eq!((replay.first_difference(), replay.scene().hash(), events), (None, rig.scene.hash(), rig.events));
}

#[test]
fn a_branch_plays_the_same_inputs_with_the_edit_from_its_tick_on() {
    let rig = eventful_run();
    let mut branch = rig.scene.take().branch(10, vec![Edit::Tune("foe.speed=0.5".parse().unwrap())]);
    branch.hashes.clone_from(&rig.scene.take().hashes);
    let (replay, _) = replayed(branch);
    assert_eq!((replay.first_difference(), replay.scene().tick()), (Some(11), 30));
    assert_eq!(replay.scene().agents().next().unwrap().pos, rig.agent(1).pos);
}

#[test]
fn a_take_cut_off_anywhere_is_refused() {
    let text = eventful_run().scene.take().to_json();
    for end in (30..text.len() - 1).step_by(7) {
        assert!(Take::parse("run.take", &text[..end]).unwrap_err().message.contains("cut off"), "at {end}");
    }
}

#[test]
fn a_take_of_format_version_1_opens_whole_and_replays_to_its_end() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/takes/version-1.take");
    let take = Take::load(&path).unwrap();
    assert_eq!(take.sources.paths().collect::<Vec<_>>(), [MAP, FOE, MODULE]);
    assert_eq!(take.options, Options::default().map("lab").seed(5).set("foe.speed=2").unwrap());
    assert_eq!((take.ticks(), take.hashes.len()), (30, 30));
    assert_eq!(take.edits.iter().map(|(_, edit)| std::mem::discriminant(edit)).collect::<HashSet<_>>().len(), 9);

    let (replay, events) = replayed(take);
    let printed: Vec<(u32, &str)> = events
        .iter()
        .filter_map(|event| if let EventKind::Log { text } = &event.kind { Some((event.tick, &**text)) } else { None })
        .collect();
    assert_eq!(printed, [(1, "tuned (3.25, 1.5)"), (25, "new (3.25, 1.5)")]);
    let (scene, world) = (replay.scene(), replay.scene().world());
    assert!(scene.tick() == 30 && scene.problems().is_empty() && scene.sources().get(MODULE).is_none());
    assert!(world.player_invulnerable() && world.player_unseen() && !world.grid().is_walkable(Cell::new(9, 1)));
    assert!(scene.agents().count() == 2 && scene.agents().next().unwrap().pos.x > 2.0);
}

#[test]
fn fifty_saves_of_a_large_map_grow_the_take_by_about_the_changed_lines() {
    const LARGE: &str = "maps/large.toml";
    const SIDE: usize = 400;
    let mut rng = fastrand::Rng::with_seed(1);
    for (line_ending, wall_share) in [("\n", 0.5), ("\n", 0.01), ("", 0.3)] {
        let mut row = || (0..SIDE).map(|_| if rng.f32() < wall_share { '#' } else { '.' }).collect::<String>();
        let mut rows: Vec<String> = (0..SIDE).map(|_| row()).collect();
        let mut rig = Rig::with(&[(FOE, "return {}"), (LARGE, &rows.join(line_ending))]);
        let before = rig.scene.take().to_json().len();
        for save in 0..50 {
            rows[save * 97 % SIDE] = row();
            rig.save(LARGE, &rows.join(line_ending));
        }
        let text = rig.scene.take().to_json();
        assert!(text.len() - before < 2 * 50 * SIDE, "it grew by {}", text.len() - before);
        assert!(Take::parse("run.take", &text).unwrap().edits == rig.scene.take().edits);
        let altered = text.replacen(&rows[2], &rows[3], 1);
        assert!(Take::parse("run.take", &altered).unwrap_err().message.contains("damaged"));
    }
}
