//! Rules, Tiled's JSON, and what Tiled's objects inherit.

use super::*;
use crate::nav::Cell;
use crate::sim::Area;

/// A 6 × 4 map of 10-pixel tiles. Tile 2 `collides`, 3 has a collision shape, and 4 is a `guard`. `body` is on line 2.
fn tmx(body: &str) -> String {
    let tiles = concat!(
        r#"<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>"#,
        r#"<tile id="2"><objectgroup><object width="5" height="5"/></objectgroup></tile>"#,
        r#"<tile id="3" type="guard"><properties><property name="hp" type="int" value="7"/></properties></tile>"#,
    );
    let map = r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">"#;
    format!("{map}<tileset firstgid=\"1\" tilewidth=\"10\" tileheight=\"10\">{tiles}</tileset>\n{body}\n</map>")
}

fn layer(attributes: &str, digits: &str) -> String {
    let cells: Vec<String> = digits.split_whitespace().flat_map(str::chars).map(String::from).collect();
    format!(r#"<layer {attributes} width="6" height="4"><data encoding="csv">{}</data></layer>"#, cells.join(","))
}

fn objects(body: &str) -> String {
    tmx(&format!("<objectgroup name=\"things\">{body}</objectgroup>"))
}

/// `rules` begin on line 3.
fn converted(level: &str, rules: &str) -> Parsed<Map> {
    let map = format!("import = 'a.tmx'\nlegend.H = {{ ladder = true }}\n{rules}");
    parse(&[("m.toml", &map), ("a.tmx", level)])
}

fn drawn(map: &Map) -> String {
    rows(map).join(" ")
}

#[test]
fn rules_select_tiles_and_apply_in_order() {
    let upper = format!("<group name=\"upper\">{}</group>", layer("name='b'", "000000 000000 000000 120000"));
    let level = tmx(&(layer("name='a'", "123400 111000 000000 000000") + &upper));
    for (rules, cells) in [
        ("{ layer = 'a', symbol = '#' }", "####.. ###... ...... ......"),
        ("{ layer = 'upper', symbol = '#' }", "...... ...... ...... ##...."),
        ("{ property = 'collides', symbol = '#' }", ".#.... ...... ...... .#...."),
        ("{ property = 'collides', layer = 'b', symbol = '#' }", "...... ...... ...... .#...."),
        ("{ collision = true, symbol = '#' }", "..#... ...... ...... ......"),
        ("{ layer = 'a', symbol = '#' }, { tile = [2, 4], symbol = 'H' }", "#H#H.. ###... ...... .H...."),
        ("{ tile = 2, symbol = 'H' }, { layer = 'a', symbol = '#' }", "####.. ###... ...... .H...."),
    ] {
        assert_eq!(drawn(&clean(converted(&level, &format!("convert = [{rules}]")))), cells, "{rules}");
    }
    let map =
        clean(converted(&level, "convert = [{ tile = [3], kind = 'player' }, { object = 'guard', kind = 'imp' }]"));
    assert_eq!((map.level.player_start, map.spawns[0].at), (Cell::new(2, 0), Some(Cell::new(3, 0))));
}

#[test]
fn an_object_covers_the_cells_whose_centres_it_holds_or_if_thin_those_that_it_crosses() {
    for (object, cells) in [
        (r#"x="10" y="10" width="20" height="10">"#, "...... .##... ...... ......"),
        (r#"x="6" y="4" width="22" height="12">"#, ".##... .##... ...... ......"),
        (r#"x="11" y="0" width="2" height="30">"#, ".#.... .#.... .#.... ......"),
        (r#"x="18" y="10" width="4" height="10">"#, "...... .##... ...... ......"),
        (r#"x="30" y="0" width="30" height="10" rotation="90">"#, "..#... ..#... ..#... ......"),
        (r#"x="0" y="0" width="40" height="40"><ellipse/>"#, ".##... ####.. ####.. .##..."),
        (r#"x="0" y="0"><polygon points="0,0 41,0 0,41"/>"#, "####.. ###... ##.... #....."),
        (r#"x="0" y="0"><polygon points="1,1 39,1 39,29 37,29 37,3 1,3"/>"#, "####.. ...#.. ...#.. ......"),
        (r#"x="0" y="20"><polyline points="0,0 30,0"/>"#, "...... ...... ###... ......"),
        (r#"x="2" y="5"><polyline points="0,0 40,20"/>"#, "##.... .###.. ...##. ......"),
        (r#"x="25" y="15"><point/>"#, "...... ..#... ...... ......"),
        (r#"gid="1" x="40" y="40" width="90" height="20">"#, "...... ...... ....## ....##"),
    ] {
        let level = objects(&format!("<object name=\"wall\" {object}</object>"));
        let map = clean(converted(&level, "convert = [{ object = 'wall', symbol = '#' }]"));
        assert_eq!(drawn(&map), cells, "{object}");
    }
}

#[test]
fn rules_make_agents_routes_and_areas_and_the_map_lies_over_them() {
    let level = objects(
        r#"<object name="hero" x="0" y="30" width="10" height="10"/>
        <object class="NPC" name="bob" x="5" y="5"><polyline points="0,0 30,0"/></object>
        <object class="NPC" name="bob" x="5" y="15"><polyline points="0,0 40,0"/></object>
        <object class="Zone" name="vault" x="20" y="10" width="30" height="20"/><object class="guard"/>"#,
    );
    let rules = "convert = [{ object = 'hero', kind = 'player' }, { object = 'NPC', kind = 'imp' }, { object = 'Zone', area = true }]";
    let map = clean(converted(&level, rules));
    let spawns: Vec<_> = map.spawns.iter().map(|it| (&*it.kind, it.at.unwrap().into(), it.route.as_deref())).collect();
    assert_eq!(spawns, [("imp", (0, 0), Some("bob")), ("imp", (0, 1), Some("bob#2"))]);
    assert_eq!(map.level.routes["bob#2"], [Cell::new(0, 1).into(), Cell::new(4, 1).into()]);
    assert_eq!(map.level.areas["vault"], Area { corner: Cell::new(2, 1), size: Cell::new(3, 2) });
    assert_eq!(map.level.player_start, Cell::new(0, 3));

    let over = clean(converted(&level, &format!("{rules}\nplayer = [5, 3]\nroutes.bob = [[1, 1]]\nspawn.kind = 'a'")));
    assert_eq!((over.level.player_start, over.level.routes["bob"].len(), over.spawns.len()), (Cell::new(5, 3), 1, 3));
}

#[test]
fn a_mistake_in_a_rule_is_named_with_its_line() {
    let level = tmx(&layer("name='solid'", "120000 000000 000000 000000"));
    for (rule, message) in [
        ("layer = 'soild'\nsymbol = '#'", "warning: m.toml:4: a.tmx has no layer `soild`; did you mean `solid`?"),
        ("property = 'colides'\nsymbol = '#'", "warning: m.toml:4:…did you mean `collides`?"),
        ("tile = [9]\nsymbol = '#'", "warning: m.toml:3: this rule selects nothing in a.tmx"),
        ("object = 'GUARD'\nkind = 'a'", "warning: m.toml:3: this rule selects nothing in a.tmx"),
        ("layer = 'solid'\narea = true", "warning: m.toml:3: this rule selects nothing in a.tmx"),
        ("symbol = '#'", "m.toml:3: this rule selects nothing; give any of"),
        ("layer = 'solid'", "m.toml:3: a rule makes one thing"),
        ("layer = 'solid'\nsymbol = '#'\nkind = 'a'", "m.toml:3: a rule makes one thing"),
        ("layer = 'solid'\nsymbol = '~'", "m.toml:5: '~' is not a tile of the legend; under [legend]"),
        ("tile = ['a']\nsymbol = '#'", "m.toml:4: `tile` must be a whole number"),
        ("layer = 'solid'\nsymbol = '#'\ngravity = 9", "m.toml:6: `gravity` is inside [[convert]]"),
    ] {
        assert_says(&converted(&level, &format!("[[convert]]\n{rule}")).problems, message);
    }
    let map = clean(converted(&level, "[[convert]]\ntile = 2\nkind = 'gaurd'"));
    assert_says(&guard_catalog().check_map(&map, &Limits::default()), "m.toml:5: there is no kind `gaurd`…`guard`?");
}

fn guard_catalog() -> Catalog {
    let declared = Declared::from([("guard".to_owned(), Some(Vec::new()))]);
    Catalog::build(&declared, &EnemiesConfig::default(), &GameConfig::default(), &[]).0
}

#[test]
fn an_offset_moves_tiles_as_it_does_objects() {
    let inner = layer("offsety='10'", "100001 000000 000000 000000")
        + "<objectgroup offsety='10'><object type='guard'/></objectgroup>";
    let map = clean(parse(&[("a.tmx", &tmx(&format!("<group offsetx='20'>{inner}</group>")))]));
    assert_eq!((drawn(&map).as_str(), map.spawns[0].at), ("...... ..#... ...... ......", Some(Cell::new(2, 1))));
}

#[test]
fn properties_come_from_tiles_and_templates_and_may_be_long_empty_or_references() {
    let level = objects(
        r#"<object gid="4" x="0" y="10"><properties><property name="say">one
two</property><property name="route" type="object" value="9"/></properties></object>
        <object id="9" x="5" y="25"><polyline points="0,0 20,0"/></object>
        <object template="t.tx"><properties><property name="say" value=""/><property name="route" value=""/></properties></object>
        <object type="guard" x="30" y="10"><polygon points="0,0 30,0 30,30 0,30"/></object>"#,
    );
    let template = r#"<template><object type="guard"><properties>
        <property name="say" value="halt"/><property name="route" value="gone"/></properties></object></template>"#;
    let map = clean(parse(&[("a.tmx", &level), ("t.tx", template)]));
    let set = |index: usize| Vec::from_iter(map.spawns[index].set.iter().map(|it| (&*it.key, it.value.clone())));
    assert_eq!(set(0), [("hp", Value::Number(7.0)), ("say", Value::Text("one\ntwo".into()))]);
    assert_eq!(
        map.level.routes[map.spawns[0].route.as_ref().unwrap()],
        [Cell::new(0, 2).into(), Cell::new(2, 2).into()]
    );
    assert_eq!((set(1), &map.spawns[1].route), (vec![("say", Value::Text(String::new()))], &None));
    assert_eq!(map.spawns[2].at, Some(Cell::new(4, 2)));
}

#[test]
fn a_level_that_comes_to_nothing_points_to_the_import_command() {
    let (full, wall) = ("111111 ".repeat(4), layer("", "100000 000000 000000 000000"));
    for (body, message) in [
        (layer("", &full), "every cell is a wall"),
        (layer("", &full) + "<objectgroup><object type='player'/></objectgroup>", "every cell is a wall"),
        ("<objectgroup><object width='9' height='9'/></objectgroup>".to_owned(), "no cell is a wall"),
        (
            format!("{wall}<objectgroup>{}</objectgroup>", "<object name='zombie'/>".repeat(30)),
            "30 objects have no class",
        ),
    ] {
        assert_says(&parse(&[("a.tmx", &tmx(&body))]).problems, &format!("warning: a.tmx…{message}…`foesmith import"));
    }
    let map = clean(parse(&[("a.tmx", &objects(&"<object type='Mob'/>".repeat(30)))]));
    assert_says(
        &guard_catalog().check_map(&map, &Limits::default()),
        "warning: a.tmx:2: 30 objects…`Mob`…`foesmith import",
    );
}

const JSON: &str = r#"{ "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "infinite": false, "type": "map",
"tilesets": [{ "firstgid": 1, "source": "../art/a.tsj" }],
"layers": [{ "type": "group", "offsetx": 10, "layers": [
  { "type": "tilelayer", "name": "a", "width": 3, "height": 2, "data": [2, 1, 0, 0, 2147483650, 0] }] },
{ "type": "objectgroup", "objects": [
  { "template": "../art/a.tj", "x": 5, "y": 15, "properties": [{ "name": "hp", "type": "int", "value": 3 }] },
  { "name": "beat", "x": 5, "y": 5, "polyline": [{ "x": 0, "y": 0 }, { "x": 20, "y": 0 }] }] }] }"#;

#[test]
fn json_reads_with_its_linked_files_and_lines() {
    let rules =
        "import = 'a.json'\nconvert = [{ property = 'solid', symbol = '#' }, { object = 'imp', kind = 'guard' }]";
    let tilesets = [
        r#"{ "tiles": [{ "id": 1, "properties": [{ "name": "solid", "type": "bool", "value": true }] }] }"#,
        r#"{ "tileproperties": { "0": { "solid": false }, "1": { "solid": true } } }"#,
    ];
    for tileset in tilesets {
        let template = r#"{ "type": "template", "object": { "type": "imp", "point": true } }"#;
        let (_root, folder) = project(&[
            ("maps/m.toml", rules),
            ("maps/a.json", JSON),
            ("maps/notes.json", "{}"),
            ("art/a.tsj", tileset),
            ("art/a.tj", template),
        ]);
        let sources = folder.read();
        assert_eq!((sources.paths().count(), sources.playable_maps()), (4, vec!["maps/m.toml"]));
        let map = clean(parse_map(&sources, "maps/m.toml", &Limits::default()));
        assert_eq!(rows(&map), [".#.", "..#"]);
        let spawn = &map.spawns[0];
        assert_eq!((spawn.at, spawn.line, &spawn.set[0].value), (Some(Cell::Y), Some(6), &Value::Number(3.0)));
        assert_eq!(map.level.routes["beat"], [Cell::ZERO.into(), Cell::new(2, 0).into()]);
    }
}

#[test]
fn json_that_is_played_by_its_path_has_its_walls_guessed_if_its_first_layer_is_full() {
    let layer =
        |name, data| format!(r#"{{ "type": "tilelayer", "name": "{name}", "width": 2, "height": 1, "data": {data} }}"#);
    let (grass, solid) = (layer("Grass", "[1, 1]"), layer("Collisions", "[0, 1]"));
    let text =
        format!(r#"{{ "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [{grass}, {solid}] }}"#);
    let parsed = parse(&[("a.json", &text)]);
    assert_says(&parsed.problems, "warning: a.json:…its walls are a guess…`foesmith import");
    assert_eq!(rows(&parsed.value.unwrap()), [".#"]);
}

#[test]
fn json_chunks_may_be_packed() {
    let text = r#"{ "tilewidth": 8, "tileheight": 8, "infinite": true, "layers": [{ "type": "tilelayer",
        "encoding": "base64", "compression": "", "chunks": [{ "x": 1, "y": 0, "width": 2, "height": 1, "data": "AAAAAAEAAAA=" }] }] }"#;
    assert_eq!(rows(&clean(parse(&[("a.tmj", text)]))), ["..#"]);
}

#[test]
fn bad_or_oversized_files_are_refused_with_their_line() {
    let json = JSON.replace("\"template\": \"../art/a.tj\",", "");
    for (text, message) in [
        (json[..200].to_owned(), "a.tmj:3: the JSON ends too soon"),
        (json.replace("\"a\",", "\"a\""), "a.tmj:4: invalid JSON"),
        (json.replace("objectgroup", "objects"), "a.tmj:5: the layer needs a whole number for `width`"),
        (json.replace("[2, 1,", "[2,"), "a.tmj:4: the layer has 5 of its 6 cells"),
        (json.replace("\"x\": 5, \"y\": 15", "\"x\": 1e99"), "a.tmj:6: the object needs a number for `x`"),
        (json.replacen("\"width\": 3", "\"width\": 99999", 1), "a.tmj:1: the map is 99999 × 2 cells"),
        ("{ \"name\": \"package\" }".to_owned(), "a.tmj:1: this is not a Tiled map"),
        ("{ \"type\": \"tileset\" }".to_owned(), "a.tmj:1: this holds a tileset, not a Tiled map"),
        ("{\"layers\": [".repeat(100_000), "a.tmj:1: values nest more than 64 deep"),
    ] {
        assert_says(&parse(&[("a.tmj", &text)]).problems, message);
    }
    let zigzag = format!("<object name='wall'><polygon points='{}'/></object>", "0,0 9000,9000 ".repeat(50_000));
    let level = objects(&zigzag).replace("width=\"6\" height=\"4\"", "width=\"900\" height=\"900\"");
    let rule = "{ object = 'wall', symbol = '#' }";
    let sources = sources(&[("m.toml", &format!("import = 'a.tmx'\nconvert = [{rule}]")), ("a.tmx", &level)]);
    let parsed = parse_map(&sources, "m.toml", &Limits { map_side: 900, ..Limits::default() });
    assert_says(&parsed.problems, "a.tmx: the rules go over too many cells");
}
