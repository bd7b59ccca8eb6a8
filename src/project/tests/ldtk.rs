use super::*;
use crate::nav::Cell;

const PROJECT: &str = include_str!("../../../.fuzz/seeds/map/small.ldtk");

fn import(rest: &str) -> Parsed<Map> {
    parse(&[("m.toml", &format!("import = 'a.ldtk'\n{rest}")), ("a.ldtk", PROJECT)])
}

#[test]
fn rules_select_values_tags_and_entities() {
    let map = clean(import(
        "legend = { H = { ladder = true }, '^' = { cost = 9 } }
        convert = [{ layer = 'Collisions', symbol = '#' }, { value = 'ladder', symbol = 'H' },
          { property = 'Spiky', symbol = '^' }, { object = 'Mob', kind = 'leaper' }, { object = 'Player', kind = 'player' }]",
    ));
    assert_eq!(rows(&map), [".H.^", ".H..", "####"]);
    assert_eq!(map.level.player_start, Cell::new(0, 1));
    let [mob] = &map.spawns[..] else { panic!("{:?}", map.spawns) };
    assert_eq!((&*mob.kind, mob.at, mob.line, mob.set.len()), ("leaper", Some(Cell::new(2, 1)), Some(9), 1));
    assert_eq!(map.level.routes[mob.route.as_ref().unwrap()], [Cell::new(2, 1).into(), Cell::new(3, 1).into()]);
    assert_eq!(rows(&clean(import("convert = [{ value = 2, symbol = '#' }]"))), [".#..", ".#..", "...."]);
}

#[test]
fn a_level_is_chosen_by_name_and_takes_its_finest_grid() {
    let map = clean(import(
        "level = 'Second'\nlegend.'~' = { cost = 3 }
        convert = [{ layer = 'Water', symbol = '~' }, { layer = 'Walls', symbol = '#' }, { object = 'Guard', kind = 'a' }]",
    ));
    assert_eq!((rows(&map), map.spawns[0].line), (vec!["~~.#".to_owned(); 2], Some(17)));
    assert_says(&import("level = 'Secnod'").problems, "m.toml:2: a.ldtk has no level `Secnod`; did you mean `Second`?");
}

#[test]
fn with_no_rules_it_plays_by_a_guess() {
    for file in ["a.ldtk", "a.json"] {
        let map = clean(parse(&[(file, PROJECT)]));
        assert_eq!(rows(&map), [".H..", ".H..", "####"]);
        assert!(map.level.gravity > 0.0 && map.level.tile(Cell::X).terrain.ladder);
        assert_eq!((map.level.player_start, &*map.spawns[0].kind), (Cell::new(0, 1), "mob"));
    }
}

#[test]
fn a_level_may_be_in_a_file_of_its_own() {
    let level = r#"{ "identifier": "Apart", "pxWid": 16, "pxHei": 8, "layerInstances": [
        { "__identifier": "Walls", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, 1] }] }"#;
    let map = "import = '../world/a.ldtk'\nlevel = 'Apart'";
    let (_root, folder) = project(&[("maps/m.toml", map), ("world/a.ldtk", PROJECT), ("world/a.ldtkl", level)]);
    assert_eq!(rows(&clean(parse_map(&folder.read(), "maps/m.toml", &Limits::default()))), [".#"]);
    assert_says(&import("level = 'Apart'").problems, "a.ldtk: the level's file a.ldtkl is missing");
}

#[test]
fn a_bad_or_oversized_project_is_refused() {
    let deep = format!("\"__value\": {}", "[".repeat(100_000));
    for (text, message) in [
        (PROJECT.replacen("\"pxWid\": 32", "\"pxWid\": 32000", 1), "a.ldtk: the map is 4000 × 3 cells"),
        (PROJECT.replacen("\"__gridSize\": 8", "\"__gridSize\": 0", 1), "a.ldtk:7: invalid value"),
        (PROJECT.replace("[0, 2, 0, 0, 0,", "[0,"), "a.ldtk: the layer `Collisions` has 8 values for its 12 cells"),
        (PROJECT.replace("\"__value\": 9", &deep), "a.ldtk:10: invalid JSON: recursion limit"),
        ("{}".to_owned(), "a.ldtk:1: missing field `defs`; save it again from LDtk"),
    ] {
        assert_says(&parse(&[("a.ldtk", &text)]).problems, message);
    }
}
