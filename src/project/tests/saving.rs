use super::*;

fn save(folder: &Folder, kind: &str, assignments: &[&str]) -> Result<String, Diagnostic> {
    let values = assignments.iter().map(|text| format!("a.{text}").parse().unwrap());
    folder.save_settings(kind, &values.map(|given: Override| (given.key, given.value)).collect::<Vec<_>>())
}

fn saved(before: &str, kind: &str, assignments: &[&str]) -> String {
    let (root, folder) = project(&[(ENEMIES_FILE, before)]);
    let file = save(&folder, kind, assignments).unwrap();
    assert_eq!(fs::read_dir(root.path().join("config")).unwrap().count(), 1);
    fs::read_to_string(root.path().join(file)).unwrap()
}

#[test]
fn keeps_comments_order_line_endings_and_the_bom() {
    let before = "# Enemies\n[guard] # é\n# How fast\nspeed   = 3  # tiles\nhp = 5\n\n[brute]\nhp = 1\n";
    let after = "# Enemies\n[guard] # é\n# How fast\nspeed   = 3.5  # tiles\nhp = 5\nlose = 9\n\n[brute]\nhp = 1\n";
    assert_eq!(saved(before, "guard", &["speed=3.5", "lose=9"]), after);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(saved(&windows(before), "guard", &["speed=3.5", "lose=9"]), windows(after));
}

#[test]
fn edits_a_table_in_the_form_that_it_has() {
    assert_eq!(saved("guard = { hp = 1 }\n", "guard", &["hp=2"]), "guard = { hp = 2 }\n");
    assert_eq!(saved("guard.hp = 1\n", "guard", &["fov=2"]), "guard.hp = 1\nguard.fov = 2\n");
    assert_eq!(saved("[guard.gun]\na = 1 # b\n", "guard", &["gun.a=2"]), "[guard.gun]\na = 2 # b\n");
}

#[test]
fn creates_what_is_missing() {
    assert_eq!(saved("[a]\nb = 1\n# c", "élite guard", &["hp=2"]), "[a]\nb = 1\n# c\n\n[\"élite guard\"]\nhp = 2\n");
    let (root, folder) = project(&[]);
    let file = folder.save_settings("player", &[("acceleration".to_owned(), Value::Number(f64::INFINITY))]).unwrap();
    assert_eq!(file, GAME_FILE);
    assert_eq!(fs::read_to_string(root.path().join(file)).unwrap(), "[player]\nacceleration = \"unlimited\"\n");
}

#[test]
fn text_stays_text() {
    let (_root, folder) = project(&[(ENEMIES_FILE, "\r\n")]);
    let value = Value::Text("a\"\n[b]\nc = '''\\".to_owned());
    folder.save_settings("guard", &[("x y".to_owned(), value.clone())]).unwrap();
    let kinds = clean(parse_enemies(&folder.read())).kinds;
    assert_eq!((kinds.len(), &kinds["guard"].entries[0].value), (1, &value));
}

#[test]
fn leaves_a_file_alone_that_it_cannot_understand() {
    let (root, folder) = project(&[]);
    for (bytes, message) in [
        (&b"[guard]\nhp = = 1"[..], "config/enemies.toml:2: nothing was saved: the file is not valid TOML"),
        (b"guard = 1", "config/enemies.toml: nothing was saved: `guard` is not a table"),
        (b"# caf\xe9", "config/enemies.toml: nothing was saved: the file is not UTF-8"),
    ] {
        write(root.path(), ENEMIES_FILE, bytes);
        assert_says(&[save(&folder, "guard", &["hp=2"]).unwrap_err()], message);
        assert_eq!(fs::read(root.path().join(ENEMIES_FILE)).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn saves_through_a_link() {
    let (root, folder) = project(&[("shared.toml", "[guard]\n"), (GAME_FILE, "")]);
    std::os::unix::fs::symlink("../shared.toml", root.path().join(ENEMIES_FILE)).unwrap();
    save(&folder, "guard", &["hp=2"]).unwrap();
    assert_eq!(fs::read_to_string(root.path().join("shared.toml")).unwrap(), "[guard]\nhp = 2\n");
}
