use std::thread::sleep;
use std::time::{Duration, Instant};

use super::*;

const GUARD: &str = "scripts/guard.lua";

struct Watched {
    root: tempfile::TempDir,
    watcher: Watcher,
    sources: Sources,
}

impl Watched {
    fn new(files: &[(&str, &str)]) -> Self {
        let (root, folder) = project(files);
        Self { root, watcher: folder.watch().unwrap(), sources: folder.read() }
    }

    fn write(&self, path: &str, text: &str) {
        write(self.root.path(), path, text);
    }

    /// Asserts that the next delivery changes just this file, to this text.
    #[track_caller]
    fn expect(&mut self, path: &str, text: Option<&str>) {
        let start = Instant::now();
        let sources = loop {
            if let Some(sources) = self.watcher.changed() {
                break sources;
            }
            assert!(start.elapsed() < Duration::from_secs(20), "no change of {path} arrived");
            sleep(Duration::from_millis(1));
        };
        assert_eq!(sources.changes_from(&self.sources).paths().collect::<Vec<_>>(), [path]);
        assert_eq!(sources.get(path).map(|text| &**text.unwrap()), text);
        self.sources = sources;
    }

    #[track_caller]
    fn save(&mut self, path: &str, text: &str) {
        self.write(path, text);
        self.expect(path, Some(text));
    }

    #[track_caller]
    fn expect_nothing(&mut self) {
        sleep(Duration::from_millis(100));
        assert_eq!(self.watcher.changed(), None);
    }
}

#[test]
fn one_save_is_one_change_and_the_same_bytes_or_a_read_none() {
    let mut watched = Watched::new(&[(GUARD, "0")]);
    watched.save(GUARD, "1");
    watched.write(GUARD, "1");
    fs::read(watched.root.path().join(GUARD)).unwrap();
    for litter in [".guard.lua.swp", "guard.lua~", ".#guard.lua", "4913"] {
        watched.write(&format!("scripts/{litter}"), "x");
    }
    watched.expect_nothing();
}

#[test]
fn saves_by_renaming_all_arrive() {
    let mut watched = Watched::new(&[(GUARD, "0")]);
    for (temporary, text) in [("scripts/guard.lua.tmp", "1"), ("scripts/.goutputstream", "2"), ("build/x", "3")] {
        watched.write(temporary, text);
        fs::rename(watched.root.path().join(temporary), watched.root.path().join(GUARD)).unwrap();
        watched.expect(GUARD, Some(text));
    }
}

#[test]
fn a_slow_save_never_shows_an_empty_or_missing_file() {
    let mut watched = Watched::new(&[(GUARD, "0")]);
    watched.write(GUARD, "");
    sleep(Duration::from_millis(100));
    watched.save(GUARD, "1");
    fs::rename(watched.root.path().join(GUARD), watched.root.path().join("scripts/guard.lua~")).unwrap();
    sleep(Duration::from_millis(100));
    watched.save(GUARD, "2");
}

#[test]
fn a_file_that_stays_empty_or_away_arrives_in_the_end() {
    let mut watched = Watched::new(&[(GUARD, "0")]);
    watched.save(GUARD, "");
    fs::remove_dir_all(watched.root.path().join("scripts")).unwrap();
    watched.expect(GUARD, None);
    watched.save(GUARD, "1");
    watched.save(GUARD, "2");
}

#[test]
fn files_in_new_folders_arrive() {
    let mut watched = Watched::new(&[]);
    for folder in 0..8 {
        let path = format!("scripts/lib/{folder}/deeper/a.lua");
        watched.save(&path, "0");
        watched.save(&path, "1");
    }
}

#[test]
fn an_imported_file_is_watched_wherever_it_is() {
    let mut watched = Watched::new(&[("maps/m.toml", "import = '../art/levels/a.tmx'")]);
    watched.save("art/levels/a.tmx", r#"<map><tileset source="../a.tsx"/></map>"#);
    watched.save("art/a.tsx", "0");
    watched.save("art/a.tsx", "1");
    watched.save("maps/m.toml", "import = '../world/a.ldtk'");
    watched.save("world/a.ldtk", "0");
    watched.save("world/a.ldtk", "1");
}

#[cfg(unix)]
#[test]
fn a_save_to_the_target_of_a_link_arrives() {
    let (root, folder) = project(&[("elsewhere/a.lua", "0"), ("scripts/b.lua", "")]);
    std::os::unix::fs::symlink("../elsewhere/a.lua", root.path().join(GUARD)).unwrap();
    let mut watched = Watched { root, watcher: folder.watch().unwrap(), sources: folder.read() };
    watched.write("elsewhere/a.lua", "1");
    watched.expect(GUARD, Some("1"));
}

#[test]
fn a_save_that_sends_no_event_arrives_though_it_keeps_the_files_length_and_time() {
    let mut watched = Watched::new(&[(GUARD, "0"), ("elsewhere/other", "")]);
    let twin = watched.root.path().join("elsewhere/twin");
    fs::hard_link(watched.root.path().join(GUARD), &twin).unwrap();
    let modified = twin.metadata().unwrap().modified().unwrap();
    for text in ["1", "2"] {
        fs::write(&twin, text).unwrap();
        fs::File::options().write(true).open(&twin).unwrap().set_modified(modified).unwrap();
        watched.expect(GUARD, Some(text));
    }
}

#[cfg(unix)]
#[test]
fn saves_arrive_after_a_linked_folders_target_or_the_projects_parent_is_replaced() {
    for replaced in ["shared", "parent"] {
        let (root, _) = project(&[("shared/lib/guard.lua", "0"), ("parent/game/maps/m.toml", "")]);
        let path = |path: &str| root.path().join(path);
        std::os::unix::fs::symlink(path("shared/lib"), path("parent/game/scripts")).unwrap();
        let folder = Folder::open(Some(&path("parent/game"))).unwrap();
        let (watcher, sources) = (folder.watch().unwrap(), folder.read());
        if replaced == "shared" {
            write(root.path(), "new/lib/guard.lua", "1");
        } else {
            write(root.path(), "new/game/maps/m.toml", "");
            write(root.path(), "new/game/scripts/guard.lua", "1");
        }
        fs::rename(path(replaced), path("old")).unwrap();
        fs::rename(path("new"), path(replaced)).unwrap();
        let mut watched = Watched { root, watcher, sources };
        watched.expect(GUARD, Some("1"));
        watched.write("parent/game/scripts/guard.lua", "3");
        watched.expect(GUARD, Some("3"));
    }
}
