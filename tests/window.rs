//! Drives the real window with xdotool, and looks at it with ImageMagick's `import`. It needs an X display:
//! `xvfb-run -a -s "-screen 0 1280x800x24 -noreset" cargo test --test window -- --ignored --test-threads=1`

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Software rendering on a busy machine can be very slow.
const PATIENCE: Duration = Duration::from_secs(90);
const WIDTH: usize = 1_000;
/// The corners of the part of the window that shows the map, in pixels.
const STAGE: [(usize, usize); 2] = [(0, 44), (640, 550)];

const GAME: &str = "map = \"room\"\n[window]\nwidth = 1000\nheight = 640\n[player]\ncolor = \"#0000ff\"\n";
const ENEMIES: &str = "[walker]\nspeed = 1.5 # tiles a second\nsight = 0\n";
const ROOM: &str = r#"
tiles = '''
##############
#@...........#
#............#
#............#
#............#
#.w..........#
#............#
#............#
#............#
##############
'''
[legend]
w = "walker"
"#;
const WALKER: &str = r##"
return {
  defaults = { alarm = 0.5 },
  initial = "walk",
  states = {
    walk = {
      color = "#ff0000",
      update = function(self) self:move(vec(self.cfg.speed, 0)) end,
      transitions = { { to = "freeze", when = function(self) return self:distance_to(player) < self.cfg.alarm end } },
    },
    freeze = {},
  },
}
"##;

type Point = (usize, usize);

/// The program, running on a project of its own.
struct Window {
    process: Child,
    id: String,
    root: TempDir,
}

impl Window {
    fn open() -> Self {
        Self::at_scale("1")
    }

    fn at_scale(scale: &str) -> Self {
        let root = TempDir::new().unwrap();
        let files = [
            ("config/game.toml", GAME),
            ("config/enemies.toml", ENEMIES),
            ("maps/room.toml", ROOM),
            ("scripts/walker.lua", WALKER),
        ];
        for (file, text) in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut window = Self { process: start(&root, scale, &[]), id: String::new(), root };
        window.focus();
        window
    }

    /// Waits for the program to end by itself, and starts it again with these arguments.
    fn reopen(&mut self, arguments: &[&str]) {
        let deadline = Instant::now() + PATIENCE;
        while self.process.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it never quit; the window says {:?}", self.texts());
            sleep(Duration::from_millis(50));
        }
        assert!(self.process.wait().unwrap().success());
        self.restart(arguments);
    }

    /// Opens the window again, once its process has ended.
    fn restart(&mut self, arguments: &[&str]) {
        fs::remove_file(self.root.path().join("screen.txt")).unwrap();
        self.process = start(&self.root, "1", arguments);
        self.focus();
    }

    fn focus(&mut self) {
        self.find("all controls");
        let found = run("xdotool", &["search", "--sync", "--onlyvisible", "--pid", &self.process.id().to_string()]);
        self.id = String::from_utf8(found).unwrap().trim().to_owned();
        xdotool(&format!("windowfocus --sync {}", self.id));
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.path().join(file)).unwrap_or_default()
    }

    fn save(&self, file: &str, text: &str) {
        fs::write(self.root.path().join(file), text).unwrap();
    }

    /// Every text on screen, with its centre.
    fn texts(&self) -> Vec<(Point, String)> {
        let lines = fs::read_to_string(self.root.path().join("screen.txt")).unwrap_or_default();
        let parse = |line: &str| {
            let mut fields = line.splitn(3, '\t');
            Some(((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?), fields.next()?.to_owned()))
        };
        lines.lines().filter_map(parse).collect()
    }

    #[track_caller]
    fn wait_for<T>(&self, what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(found) = probe() {
                return found;
            }
            assert!(Instant::now() < deadline, "never saw {what}; the window says {:?}", self.texts());
            sleep(Duration::from_millis(50));
        }
    }

    /// Waits for a text that begins like this.
    #[track_caller]
    fn find(&self, start: &str) -> Point {
        self.wait_for(start, || self.texts().into_iter().find(|(_, text)| text.starts_with(start)).map(|(at, _)| at))
    }

    #[track_caller]
    fn find_exactly(&self, wanted: &str) -> Point {
        self.wait_for(wanted, || self.texts().into_iter().find(|(_, text)| text == wanted).map(|(at, _)| at))
    }

    #[track_caller]
    fn wait_until_gone(&self, start: &str) {
        let is_gone = || !self.texts().iter().any(|(_, text)| text.starts_with(start));
        self.wait_for(&format!("the end of {start}"), || is_gone().then_some(()));
    }

    /// The seconds that the transport's clock shows, during the first minute.
    fn seconds(&self) -> Option<f32> {
        self.texts().iter().find_map(|(_, text)| text.strip_prefix("0:").filter(|it| it.contains('.'))?.parse().ok())
    }

    fn point_at(&self, (x, y): Point) {
        xdotool(&format!("mousemove --window {} {x} {y}", self.id));
    }

    fn click(&self, at: Point) {
        self.point_at(at);
        xdotool("click 1");
    }

    /// Moves the pointer until the window says that it is over this cell, and returns what terrain it names.
    #[track_caller]
    fn point_at_cell(&self, cell: Point) -> String {
        // A map of 24 × 16 cells is fitted to the stage at 25 pixels a cell.
        self.point_at((22 + cell.0 * 25 + 12, 99 + cell.1 * 25 + 12));
        let start = format!("[{}, {}]  ", cell.0, cell.1);
        self.wait_for(&start, || self.texts().iter().find_map(|(_, text)| Some(text.strip_prefix(&start)?.to_owned())))
    }

    #[track_caller]
    fn click_cell(&self, cell: Point) {
        self.point_at_cell(cell);
        xdotool("click 1");
    }

    /// The pixels of the map whose red, green and blue pass the test.
    fn pixels(&self, test: impl Fn([u8; 3]) -> bool) -> Vec<Point> {
        let bytes = run("import", &["-silent", "-window", &self.id, "-depth", "8", "rgb:-"]);
        let passing = bytes.as_chunks().0.iter().enumerate().filter(|(_, pixel)| test(**pixel));
        let [(left, top), (right, bottom)] = STAGE;
        let points = passing.map(|(index, _)| (index % WIDTH, index / WIDTH));
        points.filter(|(x, y)| (left..right).contains(x) && (top..bottom).contains(y)).collect()
    }

    /// The middle of an agent whose colour is pure red (0), green (1) or blue (2).
    fn agent(&self, channel: usize) -> Option<Point> {
        let pixels = self.pixels(|pixel| (0..3).all(|it| if it == channel { pixel[it] > 180 } else { pixel[it] < 40 }));
        let mean = |part: fn(&Point) -> usize| pixels.iter().map(part).sum::<usize>() / pixels.len();
        (pixels.len() > 200).then(|| (mean(|point| point.0), mean(|point| point.1)))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn start(root: &TempDir, scale: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
    command.args(arguments).current_dir(root.path()).env("FOESMITH_SCREEN_TEXT", root.path().join("screen.txt"));
    command.env("XDG_STATE_HOME", root.path().join("state")).env("XDG_CONFIG_HOME", root.path().join("own"));
    command.env_remove("VISUAL").env_remove("EDITOR");
    command.env("WINIT_X11_SCALE_FACTOR", scale).env_remove("WAYLAND_DISPLAY").spawn().unwrap()
}

fn run(program: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(program).args(arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"));
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn xdotool(command: &str) {
    run("xdotool", &command.split(' ').collect::<Vec<_>>());
}

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

#[test]
#[ignore = "needs an X display"]
fn keys_and_saves_change_the_picture() {
    let window = Window::open();
    let start = window.wait_for("the player", || window.agent(BLUE));
    xdotool("keydown d");
    window.wait_for("the player walk right", || window.agent(BLUE).filter(|now| now.0 > start.0 + 40));
    xdotool("keyup d");

    xdotool("key h key h key h");
    window.point_at(window.wait_for("the walker", || window.agent(RED)));
    xdotool("key Tab");
    window.wait_for("three hits", || window.texts().into_iter().find(|(_, text)| text.trim() == "25/100 hp"));

    // A save shows even while paused. The flash of a hit would stay too, and hide the colour.
    window.wait_until_gone("−");
    window.wait_for("the flash to fade", || window.agent(RED));
    xdotool("key p");
    assert_eq!(window.agent(GREEN), None);
    window.save("scripts/walker.lua", &WALKER.replace("#ff0000", "#00ff00"));
    window.wait_for("the walker turn green", || window.agent(GREEN));
    assert_eq!(window.agent(RED), None);

    window.save("scripts/walker.lua", "return {\n  this is not Lua\n}\n");
    window.find("scripts/walker.lua:2");
    window.find("this is not Lua");
    window.find("The old version runs on");
    window.click(window.find("Hide"));
    window.wait_until_gone("this is not Lua");
    window.click(window.find("1 problem"));
    window.find("this is not Lua");
    window.save("scripts/walker.lua", WALKER);
    window.wait_until_gone("this is not Lua");
    window.wait_for("the walker turn red again", || window.agent(RED));

    window.save("scripts/walker.lua", "return { update = function() draw.hud('Lives: 3') end }");
    xdotool("key p");
    window.click((STAGE[0].0 + 24, window.find("Lives: 3").1));
    window.wait_until_gone("Lives: 3");
}

#[test]
#[ignore = "needs an X display"]
fn an_agent_is_inspected_tuned_and_rewound() {
    let window = Window::open();
    // Pause, and go back and forth by a tick: from then on the run is known not to move.
    window.wait_for("three seconds of play", || window.seconds().filter(|&seconds| seconds > 3.0));
    xdotool("key comma");
    window.find("The past");
    xdotool("key period");
    window.find("all controls");

    // Select it, and read why it does not freeze.
    window.click(window.wait_for("the walker", || window.agent(RED)));
    window.find("distance_to(player) = ");
    window.find("cfg.alarm = 0.5");
    window.find("false");

    // Drag the slider of its speed, and save.
    window.click(window.find("Settings"));
    let (field, row) = window.find_exactly("1.5");
    window.point_at((field - 115, row));
    xdotool("mousedown 1");
    window.find("not saved");
    window.point_at((field - 10, row));
    window.find_exactly("5");
    xdotool("mouseup 1");
    window.click(window.find("Save 1"));
    let saved = || window.read("config/enemies.toml");
    window.wait_for("the saved speed", || (saved() == ENEMIES.replace("1.5", "5")).then_some(()));
    window.wait_until_gone("not saved");

    // Scrub to the start, and make it walk another way from there.
    let (label, ruler) = window.find_exactly("0:00");
    window.click((label, ruler + 16));
    window.find("The past");
    let start = window.wait_for("the walker back at its start", || window.agent(RED).filter(|at| at.0 < 200));
    window.save("scripts/walker.lua", &WALKER.replace("vec(self.cfg.speed, 0)", "vec(0, -self.cfg.speed)"));
    window.find("first difference");

    // The old trail is red dashes to its right, and the new one a red line above it.
    let old_trail = || {
        let red = window.pixels(|[red, green, _]| red > 200 && green < 150);
        red.iter().filter(|(x, y)| (start.0 + 60..start.0 + 140).contains(x) && y.abs_diff(start.1) <= 3).count()
    };
    let new_trail = || {
        let red = window.pixels(|[red, green, _]| red > 200 && green < 150);
        red.iter().filter(|(x, y)| x.abs_diff(start.0) <= 6 && (start.1 - 130..start.1 - 80).contains(y)).count()
    };
    window.wait_for("two trails", || (old_trail() > 30 && new_trail() > 60).then_some(()));

    window.click(window.find("Keep the new future"));
    window.wait_for("the walker at the top", || window.agent(RED).filter(|at| at.1 < start.1 - 120));
    assert_eq!(old_trail(), 0);
}

#[test]
#[ignore = "needs an X display"]
fn the_console_the_inspector_and_the_diagram_change_an_agent() {
    let window = Window::open();
    let health = |hp: &str| window.wait_for(hp, || window.texts().into_iter().find(|(_, text)| text.trim() == hp)).0;
    xdotool("key p key Tab key grave");
    window.find("Enter runs");
    xdotool("type self.mood=self.max_");
    window.find("max_hp");
    xdotool("key Tab");
    window.find("self.mood=self.max_hp");
    xdotool("key Return");
    window.find("> self.mood=self.max_hp");
    xdotool("type self.mood+1");
    window.find("self.mood+1");
    xdotool("key shift+Return");
    window.find("101");

    window.click(window.find("Memory"));
    window.find("mood");
    let value = window.find_exactly("100");
    window.click(value);
    window.wait_until_gone("Enter runs");
    xdotool("type 41");
    window.find("41");
    xdotool("key Return");
    window.find("42");

    let (x, y) = health("100/100 hp");
    window.click((x - 100, y));
    window.find("> self.hp = ");
    window.wait_until_gone(" 100/100 hp");

    window.point_at(window.find_exactly("freeze"));
    xdotool("click 3");
    window.click(window.find("Go to this state"));
    window.find("> self:change_state(\"freeze\")");
    window.wait_for("the walker lose its red", || window.agent(RED).is_none().then_some(()));
}

#[test]
#[ignore = "needs an X display"]
fn a_link_asks_for_an_editor_once_and_opens_it_at_its_line() {
    let window = Window::open();
    let editor = window.root.path().join("kate");
    fs::write(&editor, "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.txt\"\n").unwrap();
    fs::set_permissions(&editor, fs::Permissions::from_mode(0o755)).unwrap();
    let opens = |file: &str, line: u32| {
        let expected = format!("--line\n{line}\n{}\n", window.root.path().join(file).display());
        window.wait_for("the editor", || (window.read("kate.txt") == expected).then_some(()));
    };
    xdotool("key Tab");
    window.find("self:distance_to(player) < self.cfg.alarm");
    window.click(window.find("walker.lua:9"));
    window.find("Your text editor");
    xdotool(&format!("type {}", editor.display()));
    window.find(&editor.display().to_string());
    xdotool("key Return");
    opens("scripts/walker.lua", 9);
    window.wait_until_gone("Your text editor");
    window.click(window.find("Settings"));
    window.click(window.find("enemies.toml:2"));
    opens("config/enemies.toml", 2);

    let project = window.root.path().file_name().unwrap().to_string_lossy();
    assert_eq!(run("xdotool", &["getwindowname", &window.id]), format!("room - {project} - foesmith\n").as_bytes());
}

/// Each step waits until the window shows the one before, so that no machine is too slow.
#[test]
#[ignore = "needs an X display"]
fn a_level_is_drawn_saved_and_there_again_after_quitting() {
    let mut window = Window::open();
    window.click(window.find("room"));
    window.click(window.find("New map"));
    window.find("maps/NAME.toml");
    xdotool("type cave");
    window.find("maps/cave.toml");
    xdotool("key Return");
    window.find("24 × 16");
    window.wait_until_gone("maps/cave.toml");

    window.point_at_cell((8, 4));
    xdotool("mousedown 1");
    window.point_at_cell((8, 7));
    // A key that comes in the same frame must not overtake the end of the stroke.
    xdotool("mouseup 1 key 4");
    window.find("[8, 7]  wall");
    window.find("New enemy");
    window.click_cell((12, 3));
    window.find("×1");

    xdotool("key 5");
    window.find("None yet");
    for (index, cell) in [(12, 3), (18, 3), (18, 9), (12, 9)].into_iter().enumerate() {
        window.click_cell(cell);
        window.find(&format!("Waypoint {0} of {0}", index + 1));
    }
    xdotool("key ctrl+z");
    window.find("Waypoint 3 of 3");

    // Quitting asks first. The S of Ctrl+S stays down for ten ticks, and is no step down.
    xdotool("key ctrl+q");
    window.find("Save before quitting?");
    xdotool("key Escape");
    window.wait_until_gone("Save before quitting?");
    assert_eq!(window.read("maps/cave.toml"), "");
    let player = || window.pixels(|[red, green, blue]| blue > 180 && red.max(green) < 40).first().copied();
    let start = window.wait_for("the player", player);
    xdotool("keydown ctrl keydown s");
    window.wait_until_gone("Save edits");
    let clock = || {
        window
            .texts()
            .into_iter()
            .find(|(_, text)| text.starts_with(char::is_numeric) && text.contains(':') && text.contains('.'))
    };
    for _ in 0..10 {
        let before = clock();
        window.wait_for("another tick", || (clock() != before).then_some(()));
    }
    xdotool("keyup s keyup ctrl");
    assert_eq!(player(), Some(start));

    let saved = window.read("maps/cave.toml");
    let rows: Vec<&str> = saved.lines().skip(1).take(16).collect();
    assert_eq!(rows.iter().map(|row| &row[8..9]).collect::<String>(), "#...####.......#");
    let rest = "[routes]\nroute1 = [[12, 3], [18, 3], [18, 9]]\n\n\
        [[spawn]]\nkind = \"walker\"\nat = [12, 3]\nroute = \"route1\"\n";
    assert!(saved.ends_with(rest), "{saved}");

    xdotool("key ctrl+q");
    window.reopen(&["cave"]);
    assert_eq!([(8, 5), (9, 5)].map(|cell| window.point_at_cell(cell)), ["wall", "floor"]);
    xdotool("key 4");
    window.find("New enemy");
    window.click_cell((12, 3));
    window.find("walker at [12, 3]");
    window.find("route1");
}

#[test]
#[ignore = "needs an X display"]
fn it_fits_the_monitor_at_a_large_scale_and_outlives_a_size_past_the_texture_limit() {
    let window = Window::at_scale("2");
    let size = || {
        let geometry = String::from_utf8(run("xdotool", &["getwindowgeometry", &window.id])).unwrap();
        let (width, height) = geometry.split_whitespace().last().unwrap().split_once('x').unwrap();
        (width.parse::<usize>().unwrap(), height.parse::<usize>().unwrap())
    };
    let monitor = String::from_utf8(run("xdotool", &["getdisplaygeometry"])).unwrap();
    let monitor: Vec<usize> = monitor.split_whitespace().map(|side| side.parse().unwrap()).collect();
    window
        .wait_for("it to fit", || Some(size()).filter(|&(width, height)| width <= monitor[0] && height <= monitor[1]));
    window.wait_for("every tool, with room between them", || {
        let xs = ["Select", "Paint", "Erase", "Drop", "Route", "Area", "Show", "Help"].map(|name| window.find(name).0);
        (xs.windows(2).all(|pair| pair[0] + 50 < pair[1]) && xs[7] < size().0).then_some(())
    });

    xdotool(&format!("windowsize {} 9000 400", window.id));
    window.wait_for("a frame at the limit", || (size().0 == 8_192 && window.find("Help").0 > 8_000).then_some(()));
}

#[test]
#[ignore = "needs an X display"]
fn a_killed_session_is_offered_to_the_next_and_a_closed_one_leaves_nothing() {
    let mut window = Window::open();
    let folder = window.root.path().join("state/foesmith/recovery");
    let files = || folder.read_dir().unwrap().map(|file| file.unwrap().path());
    window.wait_for("a recovery take", || files().find(|file| file.extension().is_some_and(|it| it == "take")));
    window.process.kill().unwrap();
    window.process.wait().unwrap();
    window.restart(&[]);
    window.click(window.find("Open its take"));
    window.find("The past");
    xdotool("key ctrl+q");
    window.reopen(&[]);
    assert!(!window.texts().iter().any(|(_, text)| text == "Open its take"));
}

#[test]
fn with_no_display_it_says_what_to_run_instead() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
    command.current_dir(folder.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("no display") && message.contains("`foesmith sim`"), "{message}");
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
}
