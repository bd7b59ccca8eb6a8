use glam::Vec2;

use super::*;
use crate::sim::Color;

fn entry(assignment: &str, layer: Layer) -> Entry {
    let Override { key, value, .. } = format!("any.{assignment}").parse().unwrap();
    Entry { key, value, layer, file: "scripts/guard.lua".into(), line: Some(2) }
}

fn declared(defaults: &[&str]) -> Declared {
    let mut entries: Vec<_> = defaults.iter().map(|text| entry(text, Layer::Defaults)).collect();
    entries.push(Entry { value: Value::Vector(Vec2::ZERO), ..entry("post=0", Layer::Defaults) });
    let scripts = [("guard", Some(entries)), ("broken", None), (PLAYER_SCRIPT, Some(Vec::new()))];
    scripts.map(|(name, defaults)| (name.to_owned(), defaults)).into()
}

const DEFAULTS: &[&str] = &["lose=9", "speed=2", "gun={ damage = 1, range = 5 }", "waves=[1, 2]"];

fn build(defaults: &[&str], enemies: &str, game: &str, overrides: &[&str]) -> Parsed<Catalog> {
    let sources = sources(&[(ENEMIES_FILE, enemies), (GAME_FILE, game)]);
    let overrides: Vec<_> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let (enemies, game) = (clean(parse_enemies(&sources)), clean(parse_game(&sources)));
    let (catalog, problems) = Catalog::build(&declared(defaults), &enemies, &game, &overrides);
    Parsed { value: Some(catalog), problems }
}

fn guard(table: &str) -> Settings {
    clean(build(DEFAULTS, &format!("[guard]\n{table}"), "", &[])).resolve("guard", &[], &[]).unwrap()
}

#[test]
fn the_last_layer_that_speaks_wins() {
    let layers = [Layer::BuiltIn, Layer::Defaults, Layer::Config, Layer::Spawn, Layer::Override, Layer::Own];
    for choice in 0..32 {
        let speaks = |index: usize| index == 0 || choice >> (index - 1) & 1 == 1;
        let some = |index, text| speaks(index).then_some(text).into_iter().collect::<Vec<&str>>();
        let entries = |index, text| some(index, text).iter().map(|text| entry(text, layers[index])).collect::<Vec<_>>();
        let catalog =
            clean(build(&some(1, "speed=4"), &some(2, "guard.speed=5").concat(), "", &some(4, "guard.speed=7")));
        let settings = catalog.resolve("guard", &entries(3, "speed=6"), &entries(5, "speed=8")).unwrap();
        let last = (0..6).rfind(|&index| speaks(index)).unwrap();
        assert_eq!(settings.stats.speed, 3.0 + last as f32);
        assert_eq!(settings.get("speed"), Some(&Value::Number(3.0 + last as f64)));
        assert_eq!(settings.entry("speed").unwrap().layer, layers[last]);
    }
}

#[test]
fn every_built_in_setting_reaches_its_trait() {
    let settings = guard(
        "hp = 1\ndamage_scale = 2\nradius = 0.01\nspeed = 4\nacceleration = 5\nsight = 6\nfov = 7\nteam = 'a'\n\
         color = 'red'\nsolid = false\nhittable = false\ncorpse = 8\ndiagonal = false\njump_height = 9\nflying = true",
    );
    let t = &settings.stats;
    let numbers = [t.max_hp, t.damage_scale, t.radius, t.speed, t.sight, t.fov, t.corpse, t.jump_height];
    assert_eq!(numbers, [1.0, 2.0, 0.01, 4.0, 6.0, 7.0, 8.0, 9.0]);
    assert_eq!([t.solid, t.hittable, t.diagonal, t.flying], [false, false, false, true]);
    assert_eq!((t.acceleration, &*t.team, t.color, t.respawn), (Some(5.0), "a", Color([255, 0, 0, 255]), None));
    assert_eq!(guard("acceleration = 'unlimited'").get("acceleration"), Some(&Value::Number(f64::INFINITY)));
    assert_eq!(guard("lose = 7\nhp = 9"), guard("lose = 7.0\nhp = 9.0"));
}

#[test]
fn a_value_takes_the_shape_of_its_default() {
    for text in ["post = [1, 2.5]", "post = { x = 1, y = 2.5 }"] {
        assert_eq!(guard(text).get("post"), Some(&Value::Vector(Vec2::new(1.0, 2.5))));
    }
    assert_eq!(guard("gun.damage = 3").get("gun").unwrap().to_string(), "{ damage = 3, range = 5 }");
    assert_eq!(guard("waves = [7]").get("waves").unwrap().to_string(), "[7]");
}

#[test]
fn kinds_come_from_scripts_and_tables() {
    let enemies = "guard.hp = 5\nbroken.anything = 1\n[captain]\nscript = 'guard.lua'";
    let catalog = clean(build(DEFAULTS, enemies, "[player]\nrespawn = 5", &[]));
    assert_eq!(catalog.kinds().collect::<Vec<_>>(), ["broken", "captain", "guard", "player"]);
    assert_eq!([catalog.script_of("captain"), catalog.script_of("player")], [Some("guard"), Some(PLAYER_SCRIPT)]);
    let captain = catalog.resolve("captain", &[], &[]).unwrap();
    assert_eq!((captain.stats.max_hp, captain.stats.speed), (100.0, 2.0));
    let player = catalog.resolve("player", &[], &[]).unwrap().stats;
    assert_eq!((&*player.team, player.respawn), ("player", Some(5.0)));
    assert_eq!(clean(build(DEFAULTS, "", "player.script = 'guard'", &[])).script_of("player"), Some("guard"));
    assert_eq!(clean(build(DEFAULTS, "imp.script = 'scripts/guard.luau'", "", &[])).script_of("imp"), Some("guard"));
    assert_eq!(Catalog::default().resolve("player", &[], &[]).unwrap().stats.respawn, Some(2.0));
}

#[test]
fn a_bad_entry_is_reported_and_changes_nothing() {
    for (line, message) in [
        ("sped = 1", "warning: config/enemies.toml:2: guard has no setting `sped`; did you mean `speed`?"),
        ("banana = 1", "warning: …declare it under `defaults` in scripts/guard.lua"),
        ("respawn = 1", "warning: …guard has no setting `respawn`"),
        ("gun.damge = 1", "warning: …`gun` has no field `damge`; did you mean `damage`?"),
        ("radius = -1", "config/enemies.toml:2: `radius` must be a number from 0.01 to 8, not -1"),
        ("hp = 0", "config/enemies.toml:2: `hp` must be a number from 0.001"),
        ("sight = 1e300", "config/enemies.toml:2: `sight` must be a number"),
        ("speed = '3'", "config/enemies.toml:2: `speed` must be a number…leave out the quotes"),
        ("solid = 1", "config/enemies.toml:2: `solid` must be true or false, not 1"),
        ("color = 'gren'", "config/enemies.toml:2: `gren` is not a colour; did you mean `green`?"),
        ("lose = true", "config/enemies.toml:2: `lose` must be a number, not true"),
        ("waves = [1, 'a']", "config/enemies.toml:2: `waves[2]` must be a number"),
        ("post = [1, 1e300]", "config/enemies.toml:2: `post` must be a vector"),
        ("script = 'gaurd'", "config/enemies.toml:2: there is no script scripts/gaurd.lua; did you mean `guard`?"),
    ] {
        let built = build(DEFAULTS, &format!("[guard]\n{line}"), "", &[]);
        assert_says(&built.problems, message);
        assert_eq!(built.value.unwrap().resolve("guard", &[], &[]), Some(guard("")));
    }
    let problems = |enemies, game, overrides| build(DEFAULTS, enemies, game, overrides).problems;
    assert_says(&problems("\n[gaurd]", "", &[]), "config/enemies.toml:2: the kind `gaurd` has no script; did you mean");
    assert_says(&problems("", "[player]\nseed = 1", &[]), "warning: config/game.toml:2:…move it above");
    assert_says(&problems("", "", &["gaurd.hp=1"]), "--set: there is no kind `gaurd`; did you mean `guard`?");
    assert_says(&problems("", "", &["guard.hp=lots"]), "--set: `hp` must be a number");
}

#[test]
fn numbers_from_lua_that_are_not_finite_are_refused() {
    let catalog = clean(build(DEFAULTS, "", "", &[]));
    for key in ["speed", "acceleration", "lose"] {
        for number in [f64::NAN, f64::INFINITY] {
            let entry = Entry { value: Value::Number(number), ..entry(&format!("{key}=0"), Layer::Own) };
            assert!(check_default(&entry).is_err_and(|problem| problem.is_error()));
            assert!(catalog.check("guard", &entry).is_err_and(|problem| problem.is_error()));
            assert_eq!(catalog.resolve("guard", &[], &[entry]), Some(guard("")));
        }
    }
}

#[test]
fn checks_a_maps_spawns() {
    let catalog = clean(build(DEFAULTS, "", "", &[]));
    let check = |file, text: &str| catalog.check_map(&clean(parse(&[(file, text)])), &Limits::default());
    assert_says(&check("m.toml", "tiles = '@ggg'\nlegend.g = 'gaurd'"), "m.toml:2:…did you mean `guard`?");
    for (rest, message) in [
        ("set.loose = 1", "warning: m.toml:4: guard has no setting `loose`; did you mean `lose`?"),
        ("count = 100000", "m.toml:3: the map has more than 100000 agents"),
        ("at = [1, 0]", "warning: m.toml:3: the guard at [1, 0] is in a wall"),
    ] {
        assert_says(&check("m.toml", &format!("tiles = '@#'\n[[spawn]]\nkind = 'guard'\n{rest}")), message);
    }
    let tiled = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"><objectgroup>
        <object type="torch"/><object type="Guard"/>
        <object type="guard"><properties><property name="loot" value="key"/></properties></object></objectgroup></map>"#;
    assert_says(&check("a.tmx", tiled), "warning: a.tmx:2: the class `Guard` is no kind…did you mean `guard`?");
}

#[test]
fn a_changed_default_that_toml_overrides_is_pointed_out() {
    let catalog = |defaults| clean(build(defaults, "[guard]\nlose = 5\nhp = 7", "", &[]));
    let hidden = catalog(&["lose=10", "speed=3", "hp=1"]).hidden_defaults(&catalog(&["lose=9", "speed=2", "hp=1"]));
    assert_says(
        &hidden,
        "warning: scripts/guard.lua:2: the default of `lose` changed, but config/enemies.toml:2 sets it to 5",
    );
}

#[test]
fn reads_the_set_flag() {
    for (typed, value) in [
        ("a.b=4", "4"),
        (" a.b = .5 ", "0.5"),
        ("a.b=false", "false"),
        ("a.b=#ff0000", "\"#ff0000\""),
        ("a.b=dark red", "\"dark red\""),
        ("a.b=\"4\"", "\"4\""),
        ("a.b=[1,2]", "[1, 2]"),
        ("a.b.c=1", "{ c = 1 }"),
    ] {
        let given: Override = typed.parse().unwrap();
        assert_eq!((&*given.kind, &*given.key, &*given.value.to_string()), ("a", "b", value));
    }
    for typed in ["a.b", "b=1", ".b=1", "a.b=", "a.b=nan", "a.b=[1"] {
        assert!(typed.parse::<Override>().is_err(), "{typed}");
    }
}
