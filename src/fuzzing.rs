//! What the targets in `.fuzz/` call. Each reader may refuse its input, but must not panic, hang or run out of memory.

use crate::project::{self, Catalog, Declared, ENEMIES_FILE, GAME_FILE, Limits, Sources};
use crate::session::Take;

/// Reads `text` as every kind of file that describes a level. It is also every file that it can link to.
pub fn map(text: &str) {
    let maps = ["maps/a.toml", "maps/a.map", "maps/a.tmx"];
    let mut sources = Sources::default();
    for path in maps.into_iter().chain([GAME_FILE, ENEMIES_FILE]) {
        sources.insert(path, text);
    }
    // A form feed parts the main file from a tileset and a template.
    let mut parts = text.split('\x0c').skip(1);
    for path in ["maps/a.tsx", "maps/a.tx"] {
        sources.insert(path, parts.next().unwrap_or(text));
    }
    let game = project::parse_game(&sources).value.unwrap_or_default();
    let enemies = project::parse_enemies(&sources).value.unwrap_or_default();
    let declared = Declared::from([("guard".to_owned(), Some(Vec::new())), ("brute".to_owned(), None)]);
    let (catalog, _) = Catalog::build(&declared, &enemies, &game, &[]);
    // Small, so that time goes to new inputs and not to filling large maps.
    let limits = Limits { map_side: 128, ..Limits::default() };
    for map in maps.into_iter().filter_map(|path| project::parse_map(&sources, path, &limits).value) {
        catalog.check_map(&map, &limits);
        let level = &map.level;
        assert_eq!(level.symbols.len(), (level.width * level.height) as usize);
        assert!(level.symbols.iter().all(|symbol| level.legend.contains_key(symbol)));
        let spawns = map.spawns.iter().filter_map(|spawn| spawn.at);
        let mut cells = level.routes.values().flatten().copied().chain(spawns).chain([level.player_start]);
        assert!(cells.all(|cell| level.index(cell).is_some()));
        assert!(map.spawns.iter().flat_map(|spawn| &spawn.route).all(|route| level.routes.contains_key(route)));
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
