//! What the targets in `.fuzz/` call. Each reader may refuse its input, but must not panic, hang or run out of memory.

use crate::project::{
    self, Catalog, Declared, ENEMIES_FILE, GAME_FILE, LevelPicture, Limits, Proposal, Source, Sources, Sprite,
};
use crate::session::Take;

/// Reads `text` as every kind of file that describes a level. It is also every file that it can link to.
pub fn map(text: &str) {
    let maps = ["maps/a.toml", "maps/a.map", "maps/a.tmx", "maps/a.tmj", "maps/a.ldtk"];
    let mut sources = Sources::default();
    for path in [GAME_FILE, ENEMIES_FILE] {
        sources.insert(path, text);
    }
    // Form feeds part the main file from a tileset, a template, and a map with rules for the main file.
    let part = |index| text.split('\x0c').nth(index).unwrap_or(text);
    maps.iter().for_each(|path| sources.insert(path, part(0)));
    for (index, paths) in [(1, "maps/a.tsx maps/a.tsj maps/a.ldtkl"), (2, "maps/a.tx maps/a.tj"), (3, "maps/a.toml")] {
        paths.split(' ').for_each(|path| sources.insert(path, part(index)));
    }
    let game = project::parse_game(&sources).value.unwrap_or_default();
    let enemies = project::parse_enemies(&sources).value.unwrap_or_default();
    let declared = Declared::from([("guard".to_owned(), Some(Vec::new())), ("brute".to_owned(), None)]);
    let (catalog, _) = Catalog::build(&declared, &enemies, &game, &[]);
    // Small, so that time goes to new inputs and not to filling large maps.
    let limits = Limits { map_side: 128, ..Limits::default() };
    for path in &maps[1..] {
        // What `foesmith import` proposes must load.
        let source = Source { path, link: path.trim_start_matches("maps/"), level: None };
        if let Ok(proposal) = Proposal::new(&source, &sources, &["guard".to_owned()], &limits) {
            let mut sources = sources.clone();
            sources.insert("maps/b.toml", &proposal.toml);
            assert!(project::parse_map(&sources, "maps/b.toml", &limits).value.is_some() || text.contains('\u{fffd}'));
        }
    }
    for map in maps.into_iter().filter_map(|path| project::parse_map(&sources, path, &limits).value) {
        catalog.check_map(&map, &limits);
        let level = &map.level;
        assert_eq!(level.symbols.len(), (level.width * level.height) as usize);
        assert!(level.symbols.iter().all(|symbol| level.legend.contains_key(symbol)));
        let spawns = map.spawns.iter().filter_map(|spawn| spawn.at);
        let mut cells =
            level.routes.values().flatten().map(|waypoint| waypoint.cell).chain(spawns).chain([level.player_start]);
        assert!(cells.all(|cell| level.index(cell).is_some()));
        assert!(
            level
                .areas
                .values()
                .all(|area| level.index(area.corner).and(level.index(area.corner + area.size - 1)).is_some())
        );
        assert!(map.spawns.iter().flat_map(|spawn| &spawn.route).all(|route| level.routes.contains_key(route)));
    }
}

/// Reads the bytes before the first two form feeds as a sprite sheet and a Tiled map, and the rest as their images.
pub fn art(bytes: &[u8]) {
    let mut parts = bytes.splitn(3, |&byte| byte == b'\x0c');
    let [sheet, map, image] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let read = &mut |path: &str| Ok(if path == "art/a.json" { sheet } else { image }.to_vec());
    for sprite in ["a.json", "a.png"].into_iter().filter_map(|name| Sprite::load(name, read).ok()) {
        assert!(sprite.frame(sprite.tag_for(["walk"]), 12_345).full_size.min_element() > 0.0);
    }
    let mut sources = Sources::default();
    sources.insert("a.tmx", &String::from_utf8_lossy(map));
    let map = project::parse_map(&sources, "a.tmx", &Limits { map_side: 16, ..Limits::default() }).value;
    // Small cells only, so that time goes to new inputs and not to filling large pictures.
    if let Some((map, level)) = map.as_ref().and_then(|map| Some((map, map.imported.as_ref()?)))
        && level.cell_size.max_element() <= 32.0
    {
        LevelPicture::paint(level, map.level.size(), &[], read).ok();
    }
}

/// Reads `text` as a Moving AI scenario file.
pub fn scenario(text: &str) {
    for scenario in project::parse_scenarios("a.scen", text).unwrap_or_default() {
        assert!(scenario.length.is_none_or(|length| length.is_finite() && length >= 0.0));
    }
}

/// Reads `text` as a take.
pub fn take(text: &str) {
    if let Ok(take) = Take::parse("a.take", text) {
        assert_eq!(take.branch(take.ticks() / 2, Vec::new()).ticks(), take.ticks());
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use fastrand::Rng;

    /// For each seed, unless `FOESMITH_MUTANTS` says.
    const MUTANTS: usize = 100;
    const NUMBERS: [&str; 9] = ["0", "-1", "3", "0.001", "70", "999999999", "-2147483648", "4294967295", "1e38"];

    /// Puts other numbers in place of a few, or cuts a piece out.
    fn mutate(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..=bytes.len());
            match bytes[start..].iter().position(u8::is_ascii_digit).filter(|_| rng.u8(..8) > 0) {
                Some(gap) => {
                    let digits = bytes[start + gap..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                    bytes.splice(start + gap..start + gap + digits, NUMBERS[rng.usize(..NUMBERS.len())].bytes());
                }
                None => drop(bytes.drain(start..(start + rng.usize(..30)).min(bytes.len()))),
            }
        }
        bytes
    }

    #[test]
    fn the_seeds_and_their_mutants_pass() {
        type Target = fn(&[u8]);
        let targets: [(&str, Target); 4] = [
            ("map", |bytes| super::map(&String::from_utf8_lossy(bytes))),
            ("art", super::art),
            ("scenario", |bytes| super::scenario(&String::from_utf8_lossy(bytes))),
            ("take", |bytes| super::take(&String::from_utf8_lossy(bytes))),
        ];
        let mutants = std::env::var("FOESMITH_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
        for (name, target) in targets {
            for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(".fuzz/seeds").join(name).read_dir().unwrap() {
                let (seed, mut rng) = (std::fs::read(file.unwrap().path()).unwrap(), Rng::with_seed(1));
                target(&seed);
                for mutant in (0..mutants).map(|_| mutate(seed.clone(), &mut rng)) {
                    let outcome = std::panic::catch_unwind(|| target(&mutant));
                    assert!(outcome.is_ok(), "{}", String::from_utf8_lossy(&mutant));
                }
            }
        }
    }
}
