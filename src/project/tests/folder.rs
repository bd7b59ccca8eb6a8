use super::*;

#[test]
fn reads_the_projects_files_and_no_others() {
    let kept = ["config/game.toml", "maps/a.toml", "scripts/guard.lua", "scripts/lib/a.lua", "scripts/tests/a.lua"];
    let ignored =
        [".guard.lua.swp", "guard.lua~", ".#guard.lua", "#guard.lua#", "._guard.lua", ".old/a.lua", "notes.md"];
    let (root, folder) = project(&kept.map(|path| (path, "")));
    ignored.iter().for_each(|name| write(root.path(), &format!("scripts/{name}"), ""));
    write(root.path(), "target/a.lua", "");
    let sources = folder.read();
    assert_eq!(sources.paths().collect::<Vec<_>>(), kept);
    assert_eq!(sources.tests(), [kept[4]]);
}

#[test]
fn notepads_encodings_give_the_same_text() {
    let (root, folder) = project(&[]);
    let text = "\u{feff}-- é\r\nreturn {}";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        write(root.path(), "scripts/é b.lua", bytes);
        assert_eq!(folder.read(), sources(&[("scripts/é b.lua", "-- é\nreturn {}")]));
    }
    write(root.path(), ENEMIES_FILE, b"# caf\xe9\n[guard]\nteam = 'caf\xe9'");
    assert_says(&parse_enemies(&folder.read()).problems, "config/enemies.toml:3:…save the file as UTF-8");
}

#[test]
fn a_misnamed_file_is_pointed_out() {
    for (path, hint) in [("config/enemy.toml", "did you mean `enemies.toml`?"), ("scripts/a.lua.txt", "rename it to")] {
        let (_root, folder) = project(&[(path, "")]);
        assert_says(&parse_game(&folder.read()).problems, &format!("warning: {path}: this file is not read; {hint}"));
    }
}

#[test]
fn a_file_past_the_limit_is_refused_until_the_limit_is_raised() {
    let (root, folder) = project(&[("scripts/a.lua", "")]);
    let file = fs::File::options().write(true).open(root.path().join("scripts/a.lua")).unwrap();
    file.set_len((8 << 20) + 1).unwrap();
    let problem = folder.read().get("scripts/a.lua").unwrap().unwrap_err();
    assert_says(&[problem], "scripts/a.lua: cannot be read: it is larger than the limit of 8 MB; raise `file_mb`");
    write(root.path(), GAME_FILE, "limits.file_mb = 9");
    assert_eq!(folder.read().get("scripts/a.lua").unwrap().unwrap().len(), (8 << 20) + 1);
}

#[test]
fn too_many_or_too_deep_files_are_refused() {
    let (_root, folder) = project(&[(&format!("scripts/{}a.lua", "d/".repeat(20)), "")]);
    assert_says(&parse_game(&folder.read()).problems, "scripts/d/…folders nest at most 16 deep");
    let (root, folder) = project(&[]);
    (0..4_100).for_each(|number| write(root.path(), &format!("scripts/{number}.lua"), ""));
    assert_says(&parse_game(&folder.read()).problems, "./: the project has more than 4096 files");
}

#[cfg(unix)]
#[test]
fn pipes_and_circles_of_links_do_not_hang() {
    use std::os::unix::fs::symlink;
    let (root, folder) = project(&[("scripts/a.lua", ""), ("elsewhere/b.lua", "b")]);
    let scripts = root.path().join("scripts");
    assert!(std::process::Command::new("mkfifo").arg(scripts.join("pipe.lua")).status().unwrap().success());
    symlink(&scripts, scripts.join("again")).unwrap();
    symlink("self.lua", scripts.join("self.lua")).unwrap();
    symlink("../elsewhere", scripts.join("lib")).unwrap();
    symlink("nobody@host.1234", scripts.join(".#a.lua")).unwrap();
    let sources = folder.read();
    let found: Vec<_> = sources.paths().map(|path| (&path[8..], sources.get(path).unwrap().is_ok())).collect();
    assert_eq!(found, [("a.lua", true), ("lib/b.lua", true), ("pipe.lua", false), ("self.lua", false)]);
}

#[test]
fn a_map_from_elsewhere_brings_its_import() {
    let (other, _) = project(&[("a/m.toml", "import = '../g.map'"), ("g.map", "height 1\nwidth 2\nmap\n.@")]);
    assert_eq!(rows(&clean(parse_file(&other.path().join("a/m.toml")))), [".#"]);
    let (root, mut folder) = project(&[("maps/m.toml", "")]);
    assert_eq!(folder.include_map(root.path().join("maps/m.toml").to_str().unwrap()), "maps/m.toml");
    assert_eq!(folder.include_map("lab"), "lab");
    assert_says(&[Folder::open(Some(&root.path().join("nowhere"))).unwrap_err()], "…cannot open this folder");
}

#[test]
fn changes_lead_from_one_snapshot_to_the_next() {
    let mut older = sources(&[("same", "1"), ("edited", "1"), ("removed", "1")]);
    let mut newer = sources(&[("same", "1"), ("edited", "2"), ("added", "1")]);
    newer.insert_problem("huge", "too large".to_owned());
    let stored = serde_json::to_string(&newer.changes_from(&older)).unwrap();
    assert_eq!(stored, r#"{"added":"1","edited":"2","huge":{"problem":"too large"},"removed":null}"#);
    older.apply(&serde_json::from_str(&stored).unwrap());
    assert_eq!(older, newer);
}

#[test]
fn the_examples_are_written_whole_and_never_over_a_file() {
    let (root, folder) = project(&[(GAME_FILE, "# mine")]);
    let (written, left_alone) = Folder::write_examples(root.path(), &[("types/a.lua", "a")]).unwrap();
    assert_eq!((written.last().unwrap().as_str(), left_alone), ("types/a.lua", vec![GAME_FILE.to_owned()]));
    let repository = Folder::open(Some(Path::new(env!("CARGO_MANIFEST_DIR")))).unwrap().read();
    assert_eq!(folder.read().changes_from(&repository).paths().collect::<Vec<_>>(), [GAME_FILE]);
    assert_eq!(folder.read().line(GAME_FILE, 1), Some("# mine"));
}
