//! Painting levels and reading sprites.

use std::io::Cursor;
use std::process::Command;

use glam::Vec2;
use image::{ImageFormat, RgbaImage};

use super::*;

/// A PNG whose pixels have these reds, and are opaque unless 0.
fn png(width: u32, reds: &[u8]) -> Vec<u8> {
    let pixels = reds.iter().flat_map(|&red| [red, 0, 0, if red > 0 { 255 } else { 0 }]).collect();
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_raw(width, reds.len() as u32 / width, pixels)
        .unwrap()
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn paint(map: &Map, read: ReadFile) -> Result<Option<LevelPicture>, Diagnostic> {
    let cells = map.level.size();
    LevelPicture::paint(map.imported.as_ref().unwrap(), cells, &["guard".to_owned()], read)
}

/// Two cells of 2 × 2 pixels, with a tileset whose tiles have a margin and a gap.
fn small_map(body: &str) -> Map {
    let tileset = r#"<tileset firstgid="1" tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="t.png"/></tileset>"#;
    let text = format!(r#"<map width="2" height="1" tilewidth="2" tileheight="2">{tileset}{body}</map>"#);
    parse(&[("a.tmx", &text)]).value.unwrap()
}

fn layer(attributes: &str, ids: [u32; 2]) -> String {
    format!(r#"<layer width="2" height="1" {attributes}><data encoding="csv">{},{}</data></layer>"#, ids[0], ids[1])
}

#[test]
fn tiles_are_painted_with_their_flips_offsets_and_opacity() {
    let sheet = png(6, &[[9; 6], [9, 1, 2, 9, 200, 200], [9, 3, 4, 9, 200, 0]].concat());
    let (across, down, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    for (body, reds) in [
        (layer("", [1, 2]), [1, 2, 200, 200, 3, 4, 200, 0]),
        (layer("", [1 | across, 1 | down]), [2, 1, 3, 4, 4, 3, 1, 2]),
        (layer("", [1 | diagonal, 1 | diagonal | across]), [1, 3, 3, 1, 2, 4, 4, 2]),
        (format!("<group offsetx='1'>{}</group>", layer("offsety='1'", [1, 0])), [0, 0, 0, 0, 0, 1, 2, 0]),
        (layer("", [1, 0]) + &layer("opacity='0.5'", [2, 2]), [100, 101, 100, 100, 101, 4, 100, 0]),
        (layer("", [1, 0]) + &layer("visible='0'", [2, 2]), [1, 2, 0, 0, 3, 4, 0, 0]),
        ("<objectgroup><object gid='1' y='2' width='4' height='2'/></objectgroup>".into(), [1, 1, 2, 2, 3, 3, 4, 4]),
        (
            "<objectgroup><object gid='1' rotation='90'/><object gid='2' y='2' type='guard'/></objectgroup>".into(),
            [3, 1, 0, 0, 4, 2, 0, 0],
        ),
    ] {
        let picture = paint(&small_map(&body), &mut |_| Ok(sheet.clone())).unwrap().unwrap();
        assert_eq!(picture.mipmaps[0].pixels.iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), reds, "{body}");
        assert_eq!(picture.mipmaps.iter().map(|it| it.size.to_array()).collect::<Vec<_>>(), [[4, 2], [2, 1], [1, 1]]);
    }
}

#[test]
fn a_missing_broken_or_oversized_image_is_one_warning() {
    let map = small_map(&layer("", [1, 2]));
    for (file, message) in [
        (Err("there is no such file".to_owned()), "there is no such file; the plain view"),
        (Ok(png(9_000, &[1; 9_000])), "the image is over the limit of 8192 pixels a side"),
        (Ok(png(2, &[1; 4])[..40].to_vec()), "the image cannot be read"),
        (Ok(b"GIF89a".to_vec()), "the image is not a PNG or JPEG"),
    ] {
        assert_says(&[paint(&map, &mut |_| file.clone()).err().unwrap()], &format!("warning: t.png: {message}"));
    }
    assert!(paint(&small_map(&layer("", [0, 0])), &mut |_| unreachable!()).unwrap().is_none());
}

/// Frames 1 pixel wide, whose names sort in another order than they are written in.
const SHEET: &str = r#"{ "frames": {
  "a 9": { "frame": { "x": 0, "y": 0, "w": 1, "h": 1 }, "duration": 50 },
  "a 10": { "frame": { "x": 1, "y": 0, "w": 1, "h": 1 }, "duration": 100 },
  "a 11": { "frame": { "x": 2, "y": 0, "w": 1, "h": 1 }, "duration": 50,
    "spriteSourceSize": { "x": 2, "y": 1 }, "sourceSize": { "w": 4, "h": 3 } } },
  "meta": { "image": "C:\\art\\a.png", "frameTags": [
    { "name": "Walk", "from": 0, "to": 2, "direction": "pingpong" },
    { "name": "hit", "from": 1, "to": 2, "direction": "reverse", "repeat": "1" }] } }"#;

fn sprite(name: &str, sheet: &str) -> Result<Sprite, Diagnostic> {
    Sprite::load(name, &mut |path| match path {
        "art/a.json" => Ok(sheet.into()),
        "art/a.png" => Ok(png(3, &[1, 2, 3])),
        _ => Err("there is no such file".to_owned()),
    })
}

#[test]
fn a_sheets_tags_play_by_the_innermost_state_that_has_one() {
    let sheet = sprite("a.json", SHEET).unwrap();
    let played = |states: &[&str]| {
        Vec::from_iter((0..7).map(|step| sheet.frame(sheet.tag_for(states), step * 50).corner.x as u8))
    };
    assert_eq!(played(&["turn", "walk", "hit"]), [0, 1, 1, 2, 1, 1, 0]);
    assert_eq!(played(&["hit", "walk"]), [2, 1, 1, 1, 1, 1, 1]);
    assert_eq!(played(&["rest"]), [0; 7]);
    let trimmed = sheet.frame(Some(1), 0);
    assert_eq!((trimmed.offset, trimmed.full_size), (Vec2::new(2.0, 1.0), Vec2::new(4.0, 3.0)));
    assert_eq!(sprite("a.png", "").unwrap().frame(None, 999).size, Vec2::new(3.0, 1.0));
}

#[test]
fn a_bad_sheet_is_a_warning_with_its_line() {
    for (text, message) in [
        (
            SHEET.replace("\"to\": 2, \"direction\": \"reverse\"", "\"to\": 3"),
            "art/a.json:8: the tag `hit` has no frames",
        ),
        (SHEET.replacen("\"w\": 1", "\"w\": 0", 1), "art/a.json:2: this frame has no size"),
        (SHEET.replace("a.png", "b.png"), "art/b.png: there is no such file"),
        ("{}".to_owned(), "art/a.json: this is not a sprite sheet"),
    ] {
        assert_says(&[sprite("a.json", &text).err().unwrap()], &format!("warning: {message}"));
    }
}

#[test]
#[ignore = "needs the public files in FOESMITH_DATA, and Tiled's tmxrasterizer"]
fn public_levels_are_painted_as_tmxrasterizer_does() {
    let garden = Path::new(env!("CARGO_MANIFEST_DIR")).join("maps/garden.tmx");
    let public =
        ["zombies/maps/level1.tmx", "outside/orthogonal-outside.tmx"].map(|file| public_data("levels").join(file));
    for file in public.into_iter().chain([garden]) {
        // It also outlines the objects that are shapes, so their layers are hidden in both pictures.
        let (scratch, hidden) = (tempfile::tempdir().unwrap(), ["Objects", "Obstacles"]);
        let mut rasterizer = Command::new("tmxrasterizer");
        rasterizer.env("QT_QPA_PLATFORM", "offscreen").args(hidden.iter().flat_map(|name| ["--hide-layer", name]));
        assert!(rasterizer.arg(&file).arg(scratch.path().join("a.png")).output().unwrap().status.success());
        let expected = image::open(scratch.path().join("a.png")).unwrap().into_rgba8();

        let mut map = parse_file(&file).value.unwrap();
        let level = std::sync::Arc::get_mut(map.imported.as_mut().unwrap()).unwrap();
        level.layers.retain(|layer| !hidden.contains(&&*layer.name));
        let picture = paint(&map, &mut |path| fs::read(path).map_err(|error| error.to_string())).unwrap().unwrap();
        let bitmap = &picture.mipmaps[0];
        let rows = bitmap.pixels.chunks(bitmap.size.x as usize).zip(expected.chunks(4 * expected.width() as usize));
        let pairs = rows.flat_map(|(ours, theirs)| ours.as_flattened().iter().zip(theirs));
        let worst = pairs.map(|(ours, theirs)| ours.abs_diff(*theirs)).max();
        assert!(worst.is_some_and(|worst| worst <= 2), "{}: a channel differs by {worst:?}", file.display());
    }
}
