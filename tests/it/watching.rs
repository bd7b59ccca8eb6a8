//! `foesmith sim --watch`, with real saves.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::project::*;

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Watching {
    child: Child,
    lines: Receiver<Value>,
    seen: Vec<Value>,
}

impl Watching {
    fn start(project: &Project, options: &str) -> Self {
        Self::spawn(program(&project.path(""), &format!("sim --watch --trace - {options}")))
    }

    fn spawn(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            output
                .lines()
                .map_while(|line| serde_json::from_str(&line.ok()?).ok())
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines, seen: Vec::new() }
    }

    /// Reads the trace up to a line that has this value in this field.
    #[track_caller]
    fn until(&mut self, field: &str, value: &str) -> &Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            assert!(line.is_ok() && Instant::now() < deadline, "no {field} was {value}");
            self.seen.extend(line);
            if self.seen[self.seen.len() - 1][field] == value {
                return &self.seen[self.seen.len() - 1];
            }
        }
    }

    fn count(&self, event: &str) -> usize {
        self.seen.iter().filter(|line| line["event"] == event).count()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn saying(word: &str) -> String {
    format!("return {{ update = function() print('{word}') end }}")
}

fn save_by_renaming(project: &Project, file: &str, text: &str) {
    project.write("scripts/.saving", text);
    fs::rename(project.path("scripts/.saving"), project.path(file)).unwrap();
}

#[test]
fn each_save_by_renaming_is_one_reload_and_nothing_else_is_any() {
    let project = Project::new(&saying("first"));
    let mut run = Watching::start(&project, "");
    run.until("text", "first");
    save_by_renaming(&project, FOE, &saying("second"));
    assert_eq!(run.until("event", "reload")["files"], json!([FOE]));

    save_by_renaming(&project, FOE, &project.read(FOE));
    for litter in ["scripts/.foe.lua.swp", "scripts/foe.lua~", "scripts/.#foe.lua"] {
        project.write(litter, "not Lua");
    }
    for _ in 0..20 {
        run.until("text", "second");
    }
    save_by_renaming(&project, FOE, &saying("third"));
    run.until("text", "third");
    assert_eq!((run.count("reload"), run.count("error"), run.count("warning")), (2, 0, 0));
}

#[test]
fn agents_keep_their_behaviour_while_an_editor_has_emptied_the_file() {
    let project = Project::new(&saying("old"));
    let mut run = Watching::start(&project, "");
    run.until("text", "old");
    project.write(FOE, "");
    thread::sleep(Duration::from_millis(100));
    project.write(FOE, saying("new"));
    let ticks = run.until("text", "new")["tick"].clone();
    assert_eq!((json!(run.count("log")), run.count("reload")), (ticks, 1));
}

#[test]
fn a_file_that_is_broken_at_the_start_recovers_on_a_save() {
    let project = Project::new("return {\n  update = = 1\n}");
    let mut run = Watching::start(&project, "");
    let error = run.until("event", "error");
    assert_eq!((&error["file"], &error["line"]), (&json!(FOE), &json!(2)));
    project.write(FOE, saying("mended"));
    run.until("text", "mended");
}

#[test]
fn new_modules_settings_and_maps_load() {
    let project = Project::new("return { update = function(self) print(self.cfg.speed, grid.width) end }");
    let mut run = Watching::start(&project, "");
    run.until("text", "3 8");
    project.write("config/enemies.toml", "[foe]\nspeed = 5");
    run.until("text", "5 8");
    project.write(MAP, CORRIDOR.replace("f...", "f...."));
    run.until("text", "5 9");
    project.write(FOE, "return require('lib.shared')");
    project.write("scripts/lib/shared.lua", saying("from a module"));
    run.until("text", "from a module");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_a_picture_and_a_take_that_replays_its_saves() {
    for signal in ["INT", "TERM", "HUP"] {
        let project = Project::new("return {");
        // The tests may themselves be run under `nohup`, and the program would then rightly ignore SIGHUP.
        let hangups_are_ignored = || Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success();
        if signal == "HUP" && hangups_are_ignored() {
            continue;
        }
        let mut run = Watching::start(&project, "--record run.take --picture run.svg");
        run.until("event", "error");
        save_by_renaming(&project, FOE, &saying("mended"));
        run.until("text", "mended");
        send_signal(&run.child, signal);
        run.until("event", "end");
        assert!(run.child.wait().unwrap().success());
        assert_eq!(project.run("replay run.take --trace -").expect(0, &[]).trace(), run.seen);
        assert!(project.read("run.svg").contains("</svg>"));
    }
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hangup_does_not_end_the_run() {
    let project = Project::new(&saying("first"));
    let mut command = Command::new("nohup");
    command.current_dir(project.path("")).args([env!("CARGO_BIN_EXE_foesmith"), "sim", "--watch", "--trace", "-"]);
    let mut run = Watching::spawn(command);
    run.until("text", "first");
    send_signal(&run.child, "HUP");
    save_by_renaming(&project, FOE, &saying("second"));
    run.until("text", "second");
}

#[test]
fn the_take_and_the_picture_are_written_when_the_traces_reader_has_gone() {
    let project = Project::new(&saying("hello"));
    let mut command = program(&project.path(""), "sim --watch --trace - --record run.take --picture run.svg");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().find(|line| line.as_ref().unwrap().contains("hello"));
    assert!(child.wait().unwrap().success());
    project.run("replay run.take").expect(0, &["hello", "as recorded"]);
    assert!(project.path("run.svg").exists());
}

#[test]
fn a_take_that_could_not_be_saved_is_refused_before_the_run() {
    let project = Project::new(&saying("hello"));
    project.run("sim --trace run.jsonl --record nowhere/run.take").expect(1, &["cannot write", "run.take"]);
    assert!(!project.path("run.jsonl").exists());
}
