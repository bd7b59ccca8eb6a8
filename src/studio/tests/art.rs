use super::*;
use crate::studio::art::Art;

const TILES: &[u8] = include_bytes!("../../../art/garden.png");
const KEEPER: &[u8] = include_bytes!("../../../art/keeper.png");
const LEVEL: &str = r#"<map width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="../art/a.png"/></tileset>
<layer width="2" height="1"><data encoding="csv">1,0</data></layer>
<objectgroup><object type="walker" x="16"/></objectgroup></map>"#;

impl Fixture {
    fn wait_for_art(&mut self, condition: impl Fn(&Art) -> bool) -> View {
        self.studio.view();
        self.wait_for(|studio| condition(&studio.files.art.art))
    }
}

#[test]
fn art_loads_when_it_is_saved_and_leaves_the_run_and_its_take_alone() {
    let enemies = "[walker]\nsprite = 'b.png'";
    let mut fixture = Fixture::with(&[
        ("maps/hall.toml", "import = 'a.tmx'"),
        ("maps/a.tmx", LEVEL),
        ("config/enemies.toml", enemies),
    ]);
    let view = fixture.wait_for_art(|art| !art.warnings.is_empty());
    let warned: Vec<_> = view.problems.iter().map(|it| (&*it.diagnostic.file, it.diagnostic.is_error())).collect();
    assert_eq!(warned, [("art/a.png", false), ("art/b.png", false)]);
    let run = |fixture: &Fixture| {
        let scene = fixture.studio.timeline.latest();
        (scene.hash(), scene.sources().clone(), scene.reloads().count())
    };
    let before = run(&fixture);

    let art = fixture.root.path().join("art");
    fs::create_dir(&art).unwrap();
    let mut shown = Vec::new();
    for (image, width) in [(TILES, 160), (KEEPER, 192)] {
        let last = fixture.studio.files.art.art.level.as_ref().map(|(_, picture)| picture.mipmaps[0].clone());
        ["a.png", "b.png"].iter().for_each(|name| fs::write(art.join(name), image).unwrap());
        let view = fixture.wait_for_art(|art| {
            art.level.as_ref().is_some_and(|(_, picture)| Some(&picture.mipmaps[0]) != last.as_ref())
                && art.sprites.get("b.png").is_some_and(|sprite| sprite.bitmap.size.x == width)
        });
        assert!(view.problems.is_empty());
        shown.push(view.art.level.as_ref().unwrap().1.mipmaps[0].pixels[0][3]);
    }
    // Grass is opaque, and the corner of a keeper is not.
    assert_eq!(shown, [255, 0]);
    assert!(run(&fixture) == before);
}
