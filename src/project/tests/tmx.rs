use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::*;
use crate::nav::Cell;

const CSV: &str = r#"encoding="csv">1,1,1,1, 2147483649,0,0,0, 1,0,0,1"#;
const WALLS: [&str; 3] = ["####", "#...", "#..#"];

/// A 4 × 3 map of 10-pixel tiles. `body` begins on line 2.
fn tmx(body: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"4\" height=\"3\" tilewidth=\"10\" tileheight=\"10\">\n{body}\n</map>"
    )
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="3"><data {data}</data></layer>"#)
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes),
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(bytes),
        "zstd" => zstd::stream::copy_encode(bytes, &mut out, 1),
        _ => out.write_all(bytes),
    }
    .unwrap();
    format!("encoding=\"base64\" compression=\"{compression}\"> {} ", BASE64_STANDARD.encode(out))
}

fn bare(text: &str) -> Parsed<Map> {
    parse(&[("a.tmx", text)])
}

fn infinite(chunks: &str) -> Parsed<Map> {
    bare(&tmx(&layer("a", &format!("encoding=\"csv\">{chunks}"))).replace("<map ", "<map infinite=\"1\" "))
}

#[test]
fn every_encoding_gives_the_same_walls() {
    let tiles: Vec<u32> = WALLS.concat().chars().map(|symbol| u32::from(symbol == '#')).collect();
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let elements: String = tiles.iter().map(|&tile| ["<tile/>", "<tile gid=\"7\"/>"][tile as usize]).collect();
    let packed = ["", "zlib", "gzip", "zstd"].map(|compression| packed(compression, &bytes));
    for data in packed.into_iter().chain([CSV.to_owned(), format!(">{elements}")]) {
        assert_eq!(rows(&clean(bare(&tmx(&layer("any", &data))))), WALLS, "{data}");
    }
}

#[test]
fn the_walls_are_the_named_layer() {
    let floor = layer("floor", r#"encoding="csv">1,1,1,1,1,1,1,1,1,1,1,0"#);
    let text = tmx(&format!("{floor}<group>{}</group>", layer("solid", CSV)));
    let import = |rest: &str| parse(&[("m.toml", &format!("import = 'a.tmx'\n{rest}")), ("a.tmx", &text)]);
    assert_eq!(rows(&clean(import("walls = 'solid'"))), WALLS);
    assert_says(&import("walls = 'soild'").problems, "m.toml:2: a.tmx has no tile layer…did you mean `solid`?");
    assert_says(&import("").problems, "m.toml:1: a.tmx has 2 tile layers; say which…`floor`, `solid`");
    assert_says(&bare(&text).problems, "warning: a.tmx:2: of 2 tile layers, the first (`floor`)");
    assert_eq!(rows(&clean(bare(&text.replace("solid", "Walls")))), WALLS);
}

#[test]
fn objects_give_spawns_routes_and_the_start() {
    let text = tmx(r#"<tileset firstgid="1" source="../art/a.tsx"/><objectgroup>
<object name="A &amp; B" class="guard" x="5" y="5" width="20" height="20"><properties>
  <property name="route" value="north"/><property name="facing" value="90"/>
  <property name="speed" type="float" value="0.1"/><property name="tint" type="color" value=""/>
</properties></object>
<object gid="2" x="20" y="20" width="10" height="10"/>
<object template="../art/t.tx" x="30" y="30"/>
<object name="north" x="15" y="5" rotation="90"><polyline points="0,0 20,0 20,-20"/></object>
<object name="scenery" x="0" y="0"/>
</objectgroup><group offsetx="10"><objectgroup offsety="10">
<object type="player" x="11" y="11"><point/></object></objectgroup></group>"#);
    let (_root, folder) = project(&[
        ("maps/a.tmx", &text),
        (
            "art/a.tsx",
            r#"<tileset tilecount="4000000000"><image source="a.png"/><tile id="1" type="brute"/></tileset>"#,
        ),
        (
            "art/t.tx",
            r#"<template><tileset firstgid="1" source="b.tsx"/><object gid="1" width="10" height="10"/></template>"#,
        ),
        ("art/b.tsx", r#"<tileset objectalignment="bottomright"><tile id="0" class="sentry"/></tileset>"#),
    ]);
    // Through the form in which a take stores them, which must hold every linked file.
    let sources = serde_json::from_str(&serde_json::to_string(&folder.read()).unwrap()).unwrap();
    let map = clean(parse_map(&sources, "maps/a.tmx", &Limits::default()));
    let spawns: Vec<_> = map.spawns.iter().map(|s| (&*s.kind, s.at.unwrap().to_array(), s.line.unwrap())).collect();
    assert_eq!(spawns, [("guard", [1, 1], 3), ("brute", [2, 1], 7), ("sentry", [2, 2], 8)]);
    let guard = &map.spawns[0];
    assert_eq!(
        (guard.name.as_deref(), guard.route.as_deref(), guard.facing),
        (Some("A & B"), Some("north"), Some(90.0))
    );
    assert_eq!(guard.set.iter().map(|entry| &entry.value).collect::<Vec<_>>(), [&Value::Number(0.1)]);
    assert_eq!(map.level.routes["north"], [(1, 0), (1, 2), (3, 2)].map(|cell| Cell::from(cell).into()));
    assert_eq!(map.level.player_start, Cell::new(2, 2));
}

#[test]
fn an_infinite_map_grows_from_the_origin_to_hold_what_is_drawn() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">0,1,0,0</chunk>"#);
    assert_eq!(rows(&clean(infinite(&chunk(1, 1)))), ["...", "..#"]);
    assert_eq!(rows(&clean(infinite(&(chunk(-3, -1) + &chunk(0, 1))))), ["#...", "....", "...#"]);
    assert_says(&infinite(&chunk(i32::MAX, 0)).problems, "a.tmx:2: the map is over the limit of 1024");
    assert_says(&infinite(&(chunk(-600, 0) + &chunk(600, 0))).problems, "a.tmx: the map is 1201 × 1 cells");
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_line() {
    let good = tmx(&layer("a", CSV));
    for (text, message) in [
        (good.replace("orthogonal", "isometric"), "a.tmx:1: this map is isometric, and only orthogonal"),
        (good.replace("tilewidth=\"10\"", "tilewidth=\"0\""), "a.tmx:1: a tile must be at least one pixel"),
        (good.replacen("width=\"4\"", "width=\"99999\"", 1), "a.tmx:1: the map is 99999 × 3 cells"),
        (good.replace("\"a\" width=\"4\"", "\"a\" width=\"99999\""), "a.tmx:2: the map is 99999 × 3 cells"),
        (good.replace(",0,1<", "<"), "a.tmx:2: the layer has 10 of its 12 cells"),
        (good.replace(",0,1<", ",x,1<"), "a.tmx:2:…`x` is not a tile's number"),
        (good.replace("</map>", ""), "a.tmx:2: the file ends inside <map>"),
        (good.replace("</layer>", ""), "a.tmx:3: invalid XML"),
        ("{ \"type\": \"map\" }".to_owned(), "a.tmx:1: this is not XML"),
        (tmx(&"<group>".repeat(100_000)), "a.tmx:2: elements nest more than 32 deep"),
        (tmx(r#"<objectgroup><object template="t.tx"/></objectgroup>"#), "a.tmx:2: the template t.tx is missing"),
    ] {
        assert_says(&bare(&text).problems, message);
    }
    for compression in ["zlib", "gzip", "zstd"] {
        let bomb = tmx(&layer("a", &packed(compression, &vec![0; 4 << 20])));
        assert_says(&bare(&bomb).problems, "a.tmx:2: the layer has more than its 12 cells");
    }
}

#[test]
fn a_missing_tileset_or_a_circle_of_templates_still_loads() {
    let parsed = bare(&tmx(&format!(r#"<tileset firstgid="1" source="gone.tsx"/>{}"#, layer("a", CSV))));
    assert_says(&parsed.problems, "warning: a.tmx:2: the tileset gone.tsx is missing");
    assert_eq!(rows(&parsed.value.unwrap()), WALLS);
    let text = tmx(r#"<objectgroup><object template="t.tx"/></objectgroup>"#);
    let circle = r#"<template><object type="guard" template="t.tx"/></template>"#;
    assert_eq!(clean(parse(&[("a.tmx", &text), ("t.tx", circle)])).spawns[0].kind, "guard");
}

#[test]
#[ignore = "needs the public files in FOESMITH_DATA"]
fn the_public_samples_have_their_wall_counts() {
    let folder = public_data("tiled");
    let walls = |name: &str| {
        let parsed = parse_file(&folder.join(format!("tiled_{name}.tmx")));
        assert!(parsed.is_good(), "{}", messages(&parsed.problems));
        let level = parsed.value.unwrap().level;
        (level.width, level.height, level.symbols.iter().filter(|&&symbol| symbol == '#').count())
    };
    for name in ["csv", "base64", "base64_zlib", "base64_gzip", "base64_zstandard", "base64_external"] {
        assert_eq!(walls(name), (100, 100, 161), "{name}");
    }
    assert_eq!(walls("xml"), (100, 100, 70));
    assert_eq!([walls("group_layers"), walls("object_template"), walls("flipped")], [(8, 8, 9), (3, 3, 9), (2, 2, 4)]);
    assert_eq!(walls("base64_zlib_infinite").2, 2_304);
}
