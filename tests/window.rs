//! Drives the real window with xdotool, and looks at it with ImageMagick's `import`. It needs an X display:
//! `xvfb-run -a -s "-screen 0 1280x800x24 -noreset" cargo test --test window -- --ignored --test-threads=1`

#![cfg(target_os = "linux")]

use std::fs;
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
        let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
        command.current_dir(root.path()).env("FOESMITH_SCREEN_TEXT", root.path().join("screen.txt"));
        let process = command.env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY").spawn().unwrap();
        let mut window = Self { process, id: String::new(), root };
        window.find("all controls");
        let found = run("xdotool", &["search", "--sync", "--onlyvisible", "--pid", &window.process.id().to_string()]);
        window.id = String::from_utf8(found).unwrap().trim().to_owned();
        xdotool(&format!("windowfocus --sync {}", window.id));
        window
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
            assert!(Instant::now() < deadline, "never saw {what}; the window says {:#?}", self.texts());
            sleep(Duration::from_millis(50));
        }
    }

    /// Waits for a text that begins like this.
    #[track_caller]
    fn find(&self, start: &str) -> Point {
        self.wait_for(start, || self.texts().into_iter().find(|(_, text)| text.starts_with(start)).map(|(at, _)| at))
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
    window.save("scripts/walker.lua", WALKER);
    window.wait_until_gone("this is not Lua");
    window.wait_for("the walker turn red again", || window.agent(RED));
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
    let (field, row) = window.wait_for("the speed", || window.texts().into_iter().find(|(_, text)| text == "1.5")).0;
    window.point_at((field - 115, row));
    xdotool("mousedown 1");
    window.find("not saved");
    window.point_at((field - 10, row));
    window.wait_for("the slider at its end", || window.texts().into_iter().find(|(_, text)| text == "5"));
    xdotool("mouseup 1");
    window.click(window.find("Save 1"));
    let saved = || fs::read_to_string(window.root.path().join("config/enemies.toml")).unwrap();
    window.wait_for("the saved speed", || (saved() == ENEMIES.replace("1.5", "5")).then_some(()));
    window.wait_until_gone("not saved");

    // Scrub to the start, and make it walk another way from there.
    let (label, ruler) = window.wait_for("the ruler", || window.texts().into_iter().find(|(_, text)| text == "0:00")).0;
    window.click((label, ruler + 16));
    window.find("The past");
    let start = window.wait_for("the walker back at its start", || window.agent(RED).filter(|at| at.0 < 200));
    window.save("scripts/walker.lua", &WALKER.replace("vec(self.cfg.speed, 0)", "vec(0, -self.cfg.speed)"));
    window.find("first difference");

    // The old trail is grey dashes to its right, and the new one a red line above it.
    let old_trail = || {
        let grey = window.pixels(|[red, _, blue]| red > 70 && blue >= red);
        grey.iter().filter(|(x, y)| (start.0 + 60..start.0 + 140).contains(x) && y.abs_diff(start.1) <= 3).count()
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
fn with_no_display_it_says_what_to_run_instead() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_foesmith"));
    command.current_dir(folder.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("no display") && message.contains("`foesmith sim`"), "{message}");
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
}
