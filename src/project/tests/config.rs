use super::*;

fn game(text: &str) -> Parsed<GameConfig> {
    parse_game(&sources(&[(GAME_FILE, text)]))
}

#[test]
fn absent_files_are_the_defaults() {
    assert_eq!(clean(parse_game(&Sources::default())), GameConfig::default());
    assert_eq!(clean(parse_enemies(&Sources::default())), EnemiesConfig::default());
}

#[test]
fn reads_game_toml() {
    let text = "seed = 9007199254740993\nmap = 'lab'\n[nav]\nnodes_per_tick = 5e3\n[window]\nwidth = 640.0\n\
                [limits]\nagents = 50_000\ntick_seconds = 1";
    let game = clean(game(text));
    assert_eq!((game.map.as_deref(), game.map_line, game.seed), (Some("lab"), Some(2), (1 << 53) + 1));
    assert_eq!((game.nav.nodes_per_tick, game.window.width, game.window.height), (5_000, 640, 800));
    assert_eq!(game.limits, Limits { agents: 50_000, tick_seconds: 1.0, ..Limits::default() });
}

#[test]
fn mistakes_in_game_toml_get_a_line() {
    for (text, message) in [
        ("\nsead = 1", "warning: config/game.toml:2: game.toml has no key `sead`; did you mean `seed`?"),
        ("[limit]", "warning: config/game.toml:1:…did you mean `limits`?"),
        ("[limits]\nagent = 1", "warning: config/game.toml:2: [limits] has no key `agent`; did you mean `agents`?"),
        ("[limits]\nmap_side = 5000", "config/game.toml:2: `map_side` must be a whole number from 1 to 4096, not 5000"),
        ("[window]\nwidth = -640", "config/game.toml:2: `width` must be a whole number"),
        ("seed = 1.5", "config/game.toml:1: `seed` must be a whole number"),
        ("nav = 3", "config/game.toml:1: `nav` must be a table, not 3"),
        ("map = lab", "config/game.toml:1: invalid TOML at `map = lab`"),
        ("seed = 1\nseed = 2\n", "config/game.toml:2: invalid TOML at `seed = 2`: duplicate key"),
        ("```toml", "config/game.toml:1:…remove the lines of backticks"),
        ("seed = '7'", "config/game.toml:1: `seed` must be a whole number…leave out the quotes"),
        ("-- a note", "config/game.toml:1:…a comment starts with #"),
    ] {
        assert_says(&game(text).problems, message);
    }
}

#[test]
fn mistakes_in_the_shape_of_enemies_toml_get_a_line() {
    let deep = format!("[guard]\na = {}{}", "[".repeat(20), "]".repeat(20));
    for (text, message) in [
        ("speed = 3", "config/enemies.toml:1: `speed` belongs to no kind"),
        ("[[guard]]\nspeed = 3", "config/enemies.toml:1:…write `[guard]`"),
        ("\n[player]", "warning: config/enemies.toml:2:…move it to config/game.toml"),
        ("[guard]\nlose = nan", "config/enemies.toml:2: `lose` is not a finite number"),
        ("[guard]\nlose = [1, -inf]", "config/enemies.toml:2: `lose` is not a finite number"),
        ("[guard]\nwait = 00:00:03", "config/enemies.toml:2: `wait` is a date or a time of day"),
        (&deep, "config/enemies.toml:2: `a` is nested more than 16 deep"),
    ] {
        assert_says(&parse_enemies(&sources(&[(ENEMIES_FILE, text)])).problems, message);
    }
}
