//! Recovery takes, and saves that fail or go unnoticed.

use super::*;
use crate::nav::Cell;
use crate::project::MapEdit;
use crate::studio::{Answer, Leaving, RecoveryFiles, RecoveryWriter};

/// Lets the writer save the studio's take as it is now.
fn keep_take(fixture: &mut Fixture, files: &RecoveryFiles, folder: &TempDir) {
    let takes = || {
        folder
            .path()
            .read_dir()
            .unwrap()
            .filter(|it| it.as_ref().unwrap().path().extension().unwrap() == "take")
            .count()
    };
    let (before, started) = (takes(), Instant::now());
    RecoveryWriter::new(files.clone()).update(&mut fixture.studio, started + Duration::from_secs(60));
    while takes() == before {
        assert!(started.elapsed() < Duration::from_secs(60), "no take was written");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_session_that_ended_badly_is_offered_to_the_next_with_its_sliders_until_it_is_answered() {
    let (mut fixture, folder) = (Fixture::new(), TempDir::new().unwrap());
    let root = fixture.root.path().to_owned();
    let session = || RecoveryFiles::create(folder.path(), Some(&root)).unwrap();
    let first = session();
    fixture.tune("speed", 2.0);
    fixture.steps(30);
    keep_take(&mut fixture, &first, &folder);
    let beside = session();
    assert_eq!(beside.offer(), None, "a running session's take was offered");
    beside.close(true);

    drop(first);
    let mut fixture =
        Fixture { studio: Studio::new(Folder::open(Some(&root)).unwrap(), Options::default(), None), ..fixture };
    // The writing thread holds the lock until it has ended.
    fixture.wait_for(|_| {
        let next = session();
        next.close(false);
        next.offer().is_some()
    });
    assert_eq!(RecoveryFiles::create(folder.path(), None).inspect(|other| other.close(true)).unwrap().offer(), None);

    let next = session();
    fixture.act(Action::Leave(Leaving::OpenTake(next.offer().unwrap().to_owned())));
    let view = fixture.act(Action::Seek(u32::MAX));
    assert_eq!((view.last, view.tunings.len()), (30, 1));
    assert_walker_at(&view, 3.5);
    keep_take(&mut fixture, &next, &folder);
    next.close(true);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_save_that_fails_is_marked_and_says_whether_an_old_version_runs_on() {
    for (file, broken, mended) in [
        ("scripts/walker.lua", "return {", SCRIPT),
        ("config/enemies.toml", "[walker", ENEMIES),
        ("maps/hall.toml", "=", HALL),
    ] {
        let mut fixture = Fixture::new();
        fixture.steps(2);
        assert!(fixture.save(file, broken).problems[0].old_version_runs, "{file}");
        fixture.steps(1);
        let view = fixture.save(file, mended);
        assert_eq!((view.reloads, view.failed_saves), (vec![2, 3], vec![2]));
    }
    let mut never_loaded = Fixture::with(&[("scripts/walker.lua", "return {")]);
    assert!(!never_loaded.save("scripts/walker.lua", "return {{").problems[0].old_version_runs);
    let mut failing_later = Fixture::new();
    failing_later.save("scripts/walker.lua", "return { update = function() error('boom') end }");
    assert!(!failing_later.steps(1).problems[0].old_version_runs);
}

#[test]
fn a_restart_reads_the_disk_without_waiting_for_the_watcher() {
    let mut fixture = Fixture::new();
    fs::write(fixture.root.path().join("config/enemies.toml"), "[walker]\nspeed = 2\n").unwrap();
    fixture.studio.act(Action::Leave(Leaving::Restart));
    (0..30).for_each(|_| fixture.studio.act(Action::Step));
    assert_walker_at(&fixture.studio.view(), 3.5);
}

/// Saves the run, and returns the action that opens it.
fn save_take(fixture: &mut Fixture) -> Action {
    fixture.act(Action::SaveTake);
    Action::Leave(Leaving::OpenTake(fixture.root.path().join("takes/hall-1.take")))
}

#[test]
fn level_edits_stay_until_a_take_has_really_been_opened() {
    let mut fixture = Fixture::new();
    let open = save_take(&mut fixture);
    fixture.act(Action::EditMap(MapEdit::Paint { cells: [Cell::new(9, 2)].into(), symbol: '#' }));
    fixture.act(Action::Leave(Leaving::OpenTake(fixture.root.path().join("missing.take"))));
    let view = fixture.act(Action::Answer(Answer::Discard));
    assert_eq!((view.editor.unsaved, view.opened_take), (vec!["maps/hall.toml".to_owned()], None));

    assert_eq!(fixture.act(open).opened_take, None);
    let view = fixture.act(Action::Answer(Answer::Discard));
    assert!(view.editor.unsaved.is_empty() && view.opened_take.is_some());
}

#[test]
fn quitting_while_a_take_opens_does_not_ask_about_its_sliders() {
    let mut fixture = Fixture::new();
    fixture.tune("speed", 2.0);
    fixture.steps(10);
    for action in [save_take(&mut fixture), Action::Answer(Answer::Discard), Action::Leave(Leaving::Quit)] {
        fixture.studio.act(action);
    }
    assert!(fixture.studio.view().editor.has_quit);
}

#[test]
fn a_test_that_is_being_written_when_a_take_is_opened_still_tells_how_it_went() {
    let mut fixture = Fixture::new();
    fixture.act(Action::Select(Some(WALKER)));
    fixture.steps(200);
    let open = save_take(&mut fixture);
    fixture.studio.act(Action::WriteTest);
    fixture.studio.act(open);
    let view = fixture.wait_for(|studio| studio.test_writer.is_none());
    assert!(view.log.notices.iter().any(|notice| notice.text.starts_with("Wrote scripts/tests/hall-2.lua")));
}
