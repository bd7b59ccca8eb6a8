//! Each edit against the text that a careful person would have typed.

use super::*;
use crate::project::Folder;

const PATH: &str = "maps/yard.toml";
const YARD: &str = r#"# The yard.
tiles = '''
  #######
  #@..g.#
  #..~..#
  #######
  ''' # seen from above

[legend]
g = { kind = "guard", route = "beat" }
"~" = { cost = 3 }   # water

[routes]
# Round the pond.
beat = [
  [1, 2], # the gate
  [5, 2],
]
post = [[2, 1]]

# The boss.
[[spawn]]
kind = "brute"
at = [4, 2] # by the water
route = "beat"
"#;

fn try_edit(text: &str, edit: MapEdit) -> Outcome<String> {
    let mut sources = Sources::default();
    sources.insert(PATH, text);
    sources.insert("maps/arena.map", "type octile\nheight 1\nwidth 4\nmap\n....\n");
    edit.apply(&sources, PATH, &Limits::default())
}

/// Asserts that the edit makes these replacements, and changes nothing else.
#[track_caller]
fn check(text: &str, edit: MapEdit, replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(try_edit(text, edit), Ok(expected));
}

fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

fn paint(x: i32, y: i32, symbol: char) -> MapEdit {
    MapEdit::Paint { cells: vec![cell(x, y)], symbol }
}

fn spawn(kind: &str, x: i32, y: i32) -> SpawnKey {
    SpawnKey { kind: kind.to_owned(), at: cell(x, y) }
}

fn add_waypoint(route: &str, index: usize, walker: Option<SpawnKey>) -> MapEdit {
    MapEdit::AddWaypoint { route: route.to_owned(), index, cell: cell(3, 1), walker }
}

#[test]
fn painting_keeps_the_form_of_the_rows() {
    check(YARD, paint(1, 2, '~'), &[("#..~", "#~.~")]);
    check(YARD, paint(99, -1, '.'), &[]);
    check("tiles = [\n  \"@..\", # top\n  \"...\",\n]\n", paint(1, 1, '#'), &[("...", ".#.")]);
    check("tiles = \"\"\"\n\t #.\n\t@..\n\"\"\"\n", paint(2, 0, '#'), &[(" #.", " ##")]);
    let quotes = "tiles = '''\n@...\n'''\n[legend]\n\"'\" = { cost = 2 }\n";
    let edit = MapEdit::Paint { cells: (1..4).map(|x| cell(x, 0)).collect(), symbol: '\'' };
    assert_eq!(try_edit(quotes, edit).unwrap().parse::<DocumentMut>().unwrap()["tiles"].as_str(), Some("@'''\n"));
}

#[test]
fn painting_never_loses_the_start_or_an_enemy() {
    check(YARD, paint(1, 1, '.'), &[]);
    check(YARD, paint(1, 1, '~'), &[("#@", "#~"), ("above\n", "above\nplayer = [1, 1]\n")]);
    let own = "\n[[spawn]]\nkind = \"guard\"\nat = [4, 1]\nroute = \"beat\"\n";
    assert_eq!(try_edit(YARD, paint(4, 1, '~')).unwrap(), YARD.replace(".g.", ".~.") + own);
}

#[test]
fn the_start_moves_as_a_symbol_where_it_can() {
    check(YARD, MapEdit::SetStart(Some(cell(2, 1))), &[("#@.", "#.@")]);
    check(YARD, MapEdit::SetStart(Some(cell(3, 2))), &[("@", "."), ("above\n", "above\nplayer = [3, 2]\n")]);
    check("player = [0, 0] # here\ntiles = '..'\n", MapEdit::SetStart(None), &[("[0, 0]", "false")]);
}

#[test]
fn spawns_of_both_sorts_move_turn_and_go() {
    let change = |kind, x, y, change| MapEdit::ChangeSpawn(spawn(kind, x, y), change);
    check(YARD, change("brute", 4, 2, SpawnChange::Move(cell(2, 2))), &[("[4, 2]", "[2, 2]")]);
    check(YARD, change("guard", 4, 1, SpawnChange::Move(cell(5, 1))), &[(".g.", "..g")]);
    let turned = "\n[[spawn]]\nkind = \"guard\"\nat = [4, 1]\nroute = \"beat\"\nfacing = 90\n";
    assert_eq!(
        try_edit(YARD, change("guard", 4, 1, SpawnChange::Turn(90.0))).unwrap(),
        YARD.replace(".g.", "...") + turned
    );
    check(YARD, MapEdit::RemoveSpawn(spawn("guard", 4, 1)), &[(".g.", "...")]);
    check(YARD, MapEdit::RemoveSpawn(spawn("brute", 4, 2)), &[(&YARD[YARD.find("\n# The boss").unwrap()..], "")]);
    let gone = Refusal::Invalid("the map has no brute at [1, 1]".to_owned());
    assert_eq!(try_edit(YARD, MapEdit::RemoveSpawn(spawn("brute", 1, 1))), Err(gone));
}

#[test]
fn a_spawn_joins_any_form_of_list() {
    let add = || MapEdit::AddSpawn { spawn: spawn("b", 1, 0), facing: 0.0 };
    let table = "\n[[spawn]]\nkind = \"b\"\nat = [1, 0]\n";
    check("tiles = '@.'\n# The end.\n", add(), &[("end.\n", &format!("end.\n{table}"))]);
    check(
        "tiles = '@.'\n[spawn]\nkind = 'a'\n",
        add(),
        &[("[spawn]", "[[spawn]]"), ("'a'\n", &format!("'a'\n{table}"))],
    );
    check("tiles = '@.'\nspawn = [{ kind = 'a' }]\n", add(), &[("}]", "}, { kind = \"b\", at = [1, 0] }]")]);
}

#[test]
fn waypoints_keep_the_layout_of_their_route() {
    check(YARD, add_waypoint("beat", 1, None), &[("gate\n", "gate\n  [3, 1],\n")]);
    check(YARD, add_waypoint("beat", 9, None), &[("[5, 2],\n", "[5, 2],\n  [3, 1],\n")]);
    check(YARD, add_waypoint("post", 0, None), &[("[[2, 1]]", "[[3, 1], [2, 1]]")]);
    let waypoint = Waypoint { cell: cell(2, 1), wait: 1.5, face: Some(90.0) };
    let waiting = "[{ at = [2, 1], wait = 1.5, face = 90 }]";
    check(YARD, MapEdit::SetWaypoint { route: "post".into(), index: 0, waypoint }, &[("[[2, 1]]", waiting)]);
    check(YARD, MapEdit::RemoveWaypoint { route: "beat".into(), index: 1 }, &[("  [5, 2],\n", "")]);
    check(YARD, MapEdit::RemoveWaypoint { route: "post".into(), index: 0 }, &[("post = [[2, 1]]\n", "")]);
}

#[test]
fn spawns_follow_their_route() {
    let new = [("[[2, 1]]\n", "[[2, 1]]\nnew = [[3, 1]]\n"), ("\nroute = \"beat\"", "\nroute = \"new\"")];
    check(YARD, add_waypoint("new", 0, Some(spawn("brute", 4, 2))), &new);
    let rename = |to: &str| MapEdit::RenameRoute { from: "beat".into(), to: to.into() };
    check(YARD, rename("the pond"), &[("beat =", "\"the pond\" ="), ("beat", "the pond")]);
    assert_eq!(try_edit(YARD, rename("post")), Err(Refusal::Invalid("the name `post` is taken".to_owned())));
    assert!(!try_edit(YARD, MapEdit::RemoveRoute("beat".into())).unwrap().contains("beat"));
}

#[test]
fn new_tables_go_above_the_spawns() {
    let area = MapEdit::SetArea("vault".into(), Area { corner: cell(1, 1), size: cell(2, 2) });
    check(YARD, area, &[("\n# The boss", "\n[areas]\nvault = [1, 1, 2, 2]\n\n# The boss")]);
    let add = |symbol| MapEdit::AddSymbol { symbol, keys: vec![("opaque", Value::Bool(true))] };
    check(YARD, add('%'), &[("# water\n", "# water\n\"%\" = { opaque = true }\n")]);
    for taken in ['g', '~', '#', '@', ' ', '\t'] {
        assert!(matches!(try_edit(YARD, add(taken)), Err(Refusal::Invalid(_))), "{taken:?}");
    }
}

#[test]
fn resizing_moves_the_outer_wall_and_all_that_stands_on_the_map() {
    let old = "  #######\n  #@..g.#\n  #..~..#\n  #######\n";
    let grown = "  ########\n  #......#\n  #@..g..#\n  #..~...#\n  ########\n";
    let moved = [(old, grown), (", 2]", ", 3]"), ("[2, 1]", "[2, 2]")];
    check(YARD, MapEdit::Resize { size: cell(8, 5), offset: cell(0, 1) }, &moved);

    let areas = YARD.replace("[routes]", "[areas]\nall = [1, 1, 5, 2]\nend = [5, 1, 1, 1]\n[routes]");
    let boss = &YARD[YARD.find("\n# The boss").unwrap()..];
    let cut = [
        (old, "  #####\n  #@..#\n  #..~#\n  #####\n"),
        ("  [5, 2],\n", ""),
        (boss, ""),
        ("5, 2]\nend = [5, 1, 1, 1]", "4, 2]"),
    ];
    check(&areas, MapEdit::Resize { size: cell(5, 4), offset: Cell::ZERO }, &cut);
    assert!(try_edit(YARD, MapEdit::Resize { size: cell(i32::MAX, 4), offset: Cell::ZERO }).is_err());
}

#[test]
fn an_imported_map_takes_all_but_tiles() {
    let text = "import = 'arena.map'\n";
    assert_eq!(try_edit(text, paint(1, 0, '#')), Err(Refusal::Imported));
    check(text, MapEdit::SetStart(Some(cell(1, 0))), &[("\n", "\nplayer = [1, 0]\n")]);
}

#[test]
fn no_edit_leaves_a_map_that_does_not_load() {
    assert_eq!(try_edit("tiles = '@?'", paint(0, 0, '#')), Err(Refusal::Broken));
    assert!(matches!(try_edit(YARD, paint(2, 1, '?')), Err(Refusal::Invalid(_))));
    assert!(matches!(try_edit(YARD, MapEdit::SetStart(Some(cell(9, 9)))), Err(Refusal::Invalid(_))));
}

#[test]
fn painting_and_erasing_gives_each_example_back_unchanged() {
    let (examples, limits) = (Folder::default().read(), Limits::default());
    for name in examples.maps() {
        let (path, mut sources) = (format!("maps/{name}.toml"), examples.clone());
        let level = parse_map(&sources, &path, &limits).value.unwrap().level;
        for symbol in [if level.symbol(Cell::ZERO) == '#' { '.' } else { '#' }, level.symbol(Cell::ZERO)] {
            match paint(0, 0, symbol).apply(&sources, &path, &limits) {
                Err(Refusal::Imported) => (),
                text => sources.insert(&path, &text.unwrap()),
            }
        }
        assert!(sources == examples, "{name}");
    }
}

#[test]
fn a_cell_that_is_written_with_a_decimal_point_can_be_edited() {
    let text = "tiles = '''\n...\n'''\nplayer = [0.0, 0]\n\n[[spawn]]\nkind = 'imp'\nat = [1.0, 0.0]\n";
    check(text, MapEdit::ChangeSpawn(spawn("imp", 1, 0), SpawnChange::Move(cell(2, 0))), &[("[1.0, 0.0]", "[2, 0]")]);
    let moved = [("...", "...."), ("[0.0, 0]", "[1, 0]"), ("[1.0, 0.0]", "[2, 0]")];
    check(text, MapEdit::Resize { size: cell(4, 1), offset: cell(1, 0) }, &moved);
}
