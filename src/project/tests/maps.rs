use super::*;
use crate::nav::{Cell, Terrain};
use crate::sim::Color;

fn map(text: &str) -> Parsed<Map> {
    parse(&[("m.toml", text)])
}

/// `rest` begins on line 6.
fn room(rest: &str) -> Parsed<Map> {
    map(&format!("tiles = '''\n#####\n#@..#\n#####\n'''\n{rest}"))
}

fn tiles(rows: &str) -> Parsed<Map> {
    map(&format!("tiles = '''\n{rows}'''"))
}

const FULL: &str = r##"gravity = 30
tiles = '''
########
#@.~~.g#
#-H#=éw#
########
'''

[legend]
g = "guard"
w = { kind = "brute", cost = 2, facing = 90, route = "north" }
"~" = { cost = 3 }
"=" = { solid = true, opaque = false, color = "#446688" }
"é" = { solid = true }
"-" = { platform = true }
H = { ladder = true }
"#" = { color = "red" }

[routes]
north = [[1, 1], [6.0, 1]]

[[spawn]]
kind = "guard"
at = [2, 1]
name = "José"
count = 2
facing = 180
route = "north"
set = { speed = 4 }

[[spawn]]
kind = "sentry"
"##;

#[test]
fn reads_every_part_of_a_map() {
    let map = clean(map(FULL));
    assert_eq!(rows(&map), ["########", "#..~~..#", "#-H#=éw#", "########"]);
    let level = &map.level;
    assert_eq!((level.gravity, level.player_start), (30.0, Cell::new(1, 1)));
    assert_eq!(level.routes["north"], [Cell::new(1, 1).into(), Cell::new(6, 1).into()]);
    let terrain = |symbol| level.legend[&symbol].terrain;
    assert_eq!(terrain('~'), Terrain { cost: 3.0, ..Terrain::FLOOR });
    assert_eq!(terrain('='), Terrain { opaque: false, ..Terrain::WALL });
    assert_eq!(terrain('-'), Terrain { platform: true, ..Terrain::FLOOR });
    assert_eq!(terrain('H'), Terrain { ladder: true, ..Terrain::FLOOR });
    assert_eq!([terrain('é'), terrain('#')], [Terrain::WALL; 2]);
    assert_eq!(level.legend[&'='].color, Some(Color([0x44, 0x66, 0x88, 0xff])));

    let spawns: Vec<_> =
        map.spawns.iter().map(|s| (&*s.kind, s.at.map(|at| at.to_array()), s.count, s.facing)).collect();
    let expected = [
        ("guard", Some([6, 1]), 1, None),
        ("brute", Some([6, 2]), 1, Some(90.0)),
        ("guard", Some([2, 1]), 2, Some(180.0)),
        ("sentry", None, 1, None),
    ];
    assert_eq!(spawns, expected);
    let named = &map.spawns[2];
    assert_eq!((named.name.as_deref(), named.route.as_deref()), (Some("José"), Some("north")));
    assert_eq!((&named.set[0].value, named.set[0].line), (&Value::Number(4.0), Some(29)));
}

#[test]
fn a_map_saved_another_way_is_the_same_map() {
    let each_line = |change: fn(&str) -> String| FULL.lines().map(change).collect::<String>();
    for variant in [
        format!("\u{feff}{FULL}"),
        FULL.replace('\n', "\r\n"),
        FULL.replace('\n', "\r"),
        FULL.trim_end().to_owned(),
        FULL.replace("'''", "\"\"\""),
        FULL.replace("count = 2", "count = 2.0").replace("= 30", "= 30.0"),
        each_line(|line| format!("    {line}\n")),
        each_line(|line| format!("\t{line}\n")),
    ] {
        assert_eq!(clean(map(&variant)), clean(map(FULL)), "{variant}");
    }
}

#[test]
fn layout_round_the_rows_is_not_part_of_the_map() {
    for written in [
        "\n\n####\n#@ #\n####\n\n",
        "  ####\n  #@ #\n  ####\n  ",
        "####  \n#@ #  \n####  \n",
        "####\n#@ # \t\n#### ",
        " \n\t####\n\t#@ #\n\t####\n\t",
    ] {
        assert_eq!(rows(&clean(tiles(written))), ["####", "#. #", "####"], "{written:?}");
    }
    assert_eq!(rows(&clean(map(r#"tiles = ["@.", ".#"]"#))), ["..", ".#"]);
}

#[test]
fn spaces_are_floor_where_the_rows_line_up() {
    assert_eq!(rows(&clean(tiles("    \n @  \n    \n####\n"))), ["    ", " .  ", "    ", "####"]);
}

#[test]
fn rows_that_do_not_line_up_are_refused_with_the_odd_line() {
    for (written, message) in [
        ("####\n#@#\n####\n", "m.toml:3: this row has 3 cells, but others have 4"),
        ("####\n#@.#\n#####\n", "m.toml:4: this row has 5 cells, but others have 4"),
        (" ####\n#@.#\n####\n", "m.toml:2: this row has 5 cells, but others have 4; indent all rows alike"),
        ("\n\n####\n\n#@.#\n", "m.toml:5: there is a blank line"),
        ("\t####\n    #@.#\n", "m.toml:3: this row is indented differently from line 2"),
        ("####\n#@\t#\n", "m.toml:3: '\\t' at [2, 1] is not in the legend; a tab"),
        ("####\n#@\u{a0}#\n", "m.toml:3: '\\u{a0}' at [2, 1]…special space"),
        ("@.\n.@\n", "m.toml:3: there is a second '@' at [1, 1]"),
        ("@.\nxx\n", "m.toml:3: 'x' at [0, 1] is not in the legend; under [legend], add x = "),
        ("\n", "m.toml:1: `tiles` has no rows"),
    ] {
        assert_says(&tiles(written).problems, message);
    }
}

#[test]
fn no_slip_in_one_row_changes_the_map_silently() {
    let original = ["######", "#@  .#", "# ## #", "######"];
    let expected = clean(tiles(&original.join("\n"))).level;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let (indent, tail) = (" ".repeat(random.usize(..4)), " ".repeat(random.usize(..3)));
        let mut lines = original.map(|row| format!("{indent}{row}{tail}"));
        let line = &mut lines[random.usize(..4)];
        match random.bool() {
            true => line.insert(random.usize(..=line.len()), random.choice([' ', '\t']).unwrap()),
            false => drop(line.remove(random.usize(..line.len()))),
        }
        let parsed = tiles(&lines.join("\n"));
        match parsed.is_good() {
            true => assert_eq!(parsed.value.unwrap().level, expected, "{lines:?}"),
            false => assert!(parsed.problems[0].line.is_some()),
        }
    }
}

#[test]
fn mistakes_get_a_line_and_a_suggestion() {
    for (rest, message) in [
        ("gravty = 3", "warning: m.toml:6: a map has no key `gravty`; did you mean `gravity`?"),
        ("gravity = -1", "m.toml:6: `gravity` must be a number from 0 to 1000, not -1"),
        ("gravity = nan", "m.toml:6: `gravity` must be a number…not nan"),
        ("gravity = 9,8", "m.toml:6: invalid TOML…with a point"),
        ("import = 'a.map'", "m.toml:6: a map has `tiles` or `import`, not both"),
        ("player = [2, 1]", "warning: m.toml:6: `player` overrides the '@'"),
        ("[legend]\nx = { solld = true }", "warning: m.toml:7:…did you mean `solid`?"),
        ("[legend]\nx = { color = 'ornage' }", "m.toml:7: `ornage` is not a colour; did you mean `orange`?"),
        ("[legend]\nx = { cost = 0 }", "m.toml:7: `cost` must be a number from 0.01"),
        ("[legend]\nx = { cost = inf }", "m.toml:7: `cost` must be"),
        ("[legend]\nx = { solid = true, ladder = true }", "m.toml:7: a solid tile cannot"),
        ("[legend]\nx = “guard”", "m.toml:7: invalid TOML…straight quotes"),
        ("[legend]\n~ = { cost = 2 }", "m.toml:7: invalid TOML…put a symbol in quotes"),
        ("[legend]\nguard = 'g'", "m.toml:7: the legend's `guard` is not one character"),
        ("[legend]\ngravity = 3", "m.toml:7: `gravity` is inside [legend]; move it above"),
        ("[legend]\n'#' = { solid = false }", "m.toml:7: '#' is always a wall"),
        ("[legend]\n'@' = 'guard'", "m.toml:7: '@' is always the player's start"),
        ("[legend]\np = 'player'", "m.toml:7: the player is not spawned"),
        ("[routes]\na = [1, 1]", "m.toml:7: `a` must be a list of cells"),
        ("[routes]\na = [{ wait = 1 }]", "m.toml:7: this waypoint has no `at`"),
        ("[routes]\na = [{ at = [1, 1], wait = -1 }]", "m.toml:7: `wait` must be a number from 0"),
        ("[routes]\na = [{ at = [1, 1], wiat = 1 }]", "warning: m.toml:7: a waypoint has no key `wiat`…`wait`?"),
        ("[areas]\na = [1, 1, 0, 1]", "m.toml:7: `a` must be [x, y, width, height]"),
        ("[areas]\na = [1, 1, 5, 2]", "m.toml:7: the area `a` reaches off the map…5 × 3 cells"),
        ("[areas]\nplayer = false", "m.toml:7: `player` is inside [areas]"),
        ("[routes]\na = []", "m.toml:7: `a` must be a list of cells"),
        ("[routes]\na = [\n[1, 1],\n[5, 1]]", "m.toml:9: [5, 1] is off the map; cells go from [0, 0] to [4, 2]"),
        ("[routes]\na = [[0, 1]]", "warning: m.toml:7: the waypoint [0, 1] is in a wall"),
        ("[[spawn]]\nat = [1, 1]", "m.toml:6: this spawn has no `kind`"),
        ("[[spawn]]\nkind = 'a'\nat = [1.5, 1]", "m.toml:8: `at` must be a cell in whole numbers"),
        ("[[spawn]]\nkind = 'a'\ncount = -1", "m.toml:8: `count` must be a whole number from 0"),
        ("[[spawn]]\nkind = 'a'\nspeed = 1", "warning: m.toml:8:…goes in set = { speed"),
        ("[[spawn]]\nkind = 'a'\nset = { speed = inf }", "m.toml:8: `speed` is not a finite number"),
        ("routes.north = [[1, 1]]\n[spawn]\nkind = 'a'\nroute = 'nroth'", "m.toml:9:…did you mean `north`?"),
    ] {
        assert_says(&room(rest).problems, message);
    }
    assert_says(&map("").problems, "m.toml:1: the map has no `tiles` or `import`");
    assert_says(&map("tiles = '@G'\nlegend.g = 'a'").problems, "m.toml:1: 'G'…did you mean 'g'?");
    let text = "tiles = '@gg'\nlegend.g = { kind = 'a', route = 'x' }";
    assert_says(&map(text).problems, "m.toml:2: there is no route `x`");
}

#[test]
fn without_a_start_the_player_gets_a_free_cell_of_the_largest_area() {
    let map = clean(map("tiles = '...g#.####'\nlegend.g = 'guard'"));
    assert_eq!(map.level.player_start, Cell::new(2, 0));
    assert_says(&tiles("##").problems, "warning: m.toml: every cell is a wall");
}

#[test]
fn limits_are_refused_with_the_key_that_raises_them() {
    assert_says(&tiles(&".".repeat(1_025)).problems, "m.toml:1: the map is 1025 × 1 cells…`map_side`");
    let crowd = format!("tiles = '''\n{}'''\nlegend.g = 'a'", ("g".repeat(1_000) + "\n").repeat(110));
    assert_says(&map(&crowd).problems, "m.toml:102: the map has more than 100000 agents…`agents`");
    assert_says(&room(&format!("a = [{}]", "1,".repeat(1_000_000))).problems, "m.toml:6:…2000000 TOML tokens");
    assert!(!room(&format!("a = {}", "[".repeat(100_000))).is_good());
    assert!(!room(&format!("{}a = 1", "a.".repeat(100_000))).is_good());
}

#[test]
fn a_flood_of_warnings_is_cut_short_but_hides_no_error() {
    let parsed = room(&((0..5_000).map(|key| format!("k{key} = 1\n")).collect::<String>() + "gravity = -1"));
    assert_eq!((parsed.problems.len(), parsed.is_good()), (MAX_PROBLEMS, false));
}

#[test]
fn finds_a_map_by_name_or_path() {
    let sources = sources(&[("maps/lab.toml", ""), ("maps/cave.tmx", ""), ("maps/act 1/intro.toml", "")]);
    for name in ["lab", "lab.toml", "maps/lab", "./maps/lab.toml", "maps\\lab.toml"] {
        assert_eq!(sources.find_map(name).unwrap(), "maps/lab.toml");
    }
    assert_eq!(sources.find_map("cave").unwrap(), "maps/cave.tmx");
    assert_eq!(sources.maps(), ["act 1/intro", "lab"]);
    assert_says(&[sources.find_map("lba").unwrap_err()], "maps: there is no map `lba`; did you mean `lab`?");
}
