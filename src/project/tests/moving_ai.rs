use super::*;
use crate::nav::Cell;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

#[test]
fn reads_a_bare_map_however_it_is_saved() {
    let reordered = MAP.replace("height 2\nwidth 4", "Width\t4\nheight  2");
    for text in [MAP, MAP.replace('\n', "\r\n").trim_end(), &MAP.replace('\n', " \n\n  "), &reordered] {
        let map = clean(parse(&[("a.map", text)]));
        assert_eq!(rows(&map), ["...#", "###."]);
        assert_eq!(map.level.player_start, Cell::new(1, 0));
    }
}

#[test]
fn imports_relative_to_the_map() {
    let text = "import = '..\\grids\\a.map'\nplayer = [3, 1]\n[[spawn]]\nkind = 'guard'\nat = [0, 0]";
    let map = clean(parse(&[("maps/m.toml", text), ("grids/a.map", MAP)]));
    assert_eq!((map.level.player_start, map.spawns.len()), (Cell::new(3, 1), 1));
    let misspelt = parse(&[("maps/m.toml", "\nimport = 'arnea.map'"), ("maps/arena.map", MAP)]);
    assert_says(&misspelt.problems, "maps/m.toml:2: there is no file arnea.map; did you mean `arena.map`?");
    assert_says(&parse(&[("m.toml", "import = 'm.toml'")]).problems, "m.toml:1: `import` must be a Tiled…or Moving AI");
}

#[test]
fn a_damaged_map_is_refused_with_its_line() {
    for (from, to, message) in [
        ("OTW.\n", "", "a.map:5: the file ends after 1 of 2 rows"),
        ("OTW.", "OTW", "a.map:6: this row has 3 cells"),
        ("OTW.", "OTW.\n....", "a.map:7: there are more rows"),
        ("OTW.", "OT?.", "a.map:6: '?' is not a Moving AI symbol"),
        ("width 4", "width -4", "a.map:3: cannot read `width -4`"),
        ("width 4", "width 4000000000", "a.map:4: the map is 4000000000 × 2 cells, and the limit"),
        ("height 2", "height 0", "a.map:4: the map is 4 × 0 cells"),
        ("height 2\n", "", "a.map:3: the map's size is missing"),
    ] {
        assert_says(&parse(&[("a.map", &MAP.replace(from, to))]).problems, message);
    }
}

#[test]
fn reads_scenarios_with_the_benchmarks_quirks() {
    let text = "version 1.0\n0\ta.map\t4\t2\t0\t1\t2\t3\t2.5\n1 my maps/a.map 4 2 0 0 3 1 0\n\n2 a 4 2 1 1 1 1 0\n\n";
    let found: Vec<_> = parse_scenarios("s", text).unwrap().iter().map(|s| (s.line, s.from, s.to, s.length)).collect();
    let cell = Cell::new;
    let expected = [
        (2, cell(0, 1), cell(2, 3), Some(2.5)),
        (3, cell(0, 0), cell(3, 1), None),
        (5, cell(1, 1), cell(1, 1), Some(0.0)),
    ];
    assert_eq!(found, expected);
    for (text, message) in [
        ("version 2\n", "s:1: `version 2` is not a known"),
        ("version 1\n", "s: there are no scenarios"),
        ("version 1\n0 a 4 2 0 1 2 3", "s:2: this row has 8 of 9 columns"),
        ("0 a 4 2 0 -1 2 3 1", "s:1: start y must be a whole number"),
        ("0 a 4 2 0 1 2 3 2,5", "s:1: length must be a number"),
        ("0 a 4 2 0 1 2 3 nan", "s:1: length must be a number"),
        ("0 a 4 2 0 1 2 3 2 7", "s:1: this row has 10 of 9 columns"),
    ] {
        assert_says(&[parse_scenarios("s", text).unwrap_err()], message);
    }
}

#[test]
#[ignore = "needs the public files in FOESMITH_DATA"]
fn every_public_scenario_starts_and_ends_on_its_maps_floor() {
    let folder = public_data("movingai");
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|found| found == "scen")).collect();
    assert!(!files.is_empty());
    for file in files {
        let level = clean(parse_file(&file.with_extension(""))).level;
        let text = read_text(&file, 8 << 20).unwrap();
        let scenarios = parse_scenarios("s", &text).unwrap();
        assert_eq!(scenarios.len(), text.lines().filter(|line| !line.is_empty()).count() - 1);
        assert!(scenarios.iter().all(|s| level.symbol(s.from) == '.' && level.symbol(s.to) == '.'), "{file:?}");
        let unreachable = scenarios.iter().filter(|scenario| scenario.length.is_none()).count();
        assert_eq!(unreachable, if file.ends_with("den200d.map.scen") { 10 } else { 0 });
    }
}
