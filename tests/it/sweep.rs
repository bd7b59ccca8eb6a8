//! `world.finish` and `foesmith sweep`.

use std::collections::BTreeMap;

use serde_json::json;

use crate::project::*;

/// Finishes on the tick `length`, after hurting the player by `bite`.
const DUELLIST: &str = "return { defaults = { length = 3, bite = 30, word = 'a', shot = { damage = 1 } }, initial = 'calm',
  states = { calm = { transitions = { { to = 'angry', after = 0.02 } } }, angry = {} },
  update = function(self)
    if world.tick == 1 then player:damage(self.cfg.bite) end
    if world.tick >= self.cfg.length then world.finish({ won = self.cfg.bite < 100, luck = math.random(1e6), shot = self.cfg.shot.damage }) end
  end }";

fn rows(project: &Project) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(project.path("runs.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The report without its styles, and its commands.
fn report(project: &Project) -> (String, Vec<String>) {
    let html = project.read("report.html");
    let body = &html[html.find("<body>").unwrap()..html.find("</html>").unwrap()].replace("<br>", "");
    let page = roxmltree::Document::parse(body).unwrap();
    assert!(page.descendants().all(|node| !node.has_tag_name("script") && !node.has_attribute("src")));
    let commands = page.descendants().filter(|node| node.attribute("class") == Some("command"));
    let commands = commands.map(|node| node.text().unwrap().to_owned()).collect();
    (
        page.descendants()
            .filter(|node| node.is_text())
            .map(|node| format!("{}|", node.text().unwrap().trim()))
            .collect(),
        commands,
    )
}

#[test]
fn finish_ends_sim_and_is_one_line_of_the_trace() {
    let project = Project::new(
        "return { update = function() if world.tick >= 3 then world.finish({ won = true, hp = 2.5 }) world.finish({}) end end }",
    );
    let trace =
        project.run("sim --trace -").expect(0, &["3 ticks", "[3] finished with { hp = 2.5, won = true }"]).trace();
    let finish =
        json!({ "tick": 3, "event": "finish", "id": 2, "name": "foe#2", "results": { "hp": 2.5, "won": true } });
    assert_eq!(trace[2..trace.len() - 1], [finish]);

    for (results, words) in
        [("{ who = 'me' }", "`who` that must be"), ("{ 1 }", "names as keys"), ("{ a = 0 / 0 }", "not nan")]
    {
        project.write(FOE, format!("return {{ enter = function() world.finish({results}) end }}"));
        project.run("sim --ticks 1").expect(1, &["foe.lua:1: world.finish", words]);
    }
}

#[test]
fn the_csv_has_each_run_as_sim_plays_it_whatever_the_number_of_jobs() {
    let project = Project::new(DUELLIST);
    let sweep = |jobs| {
        let options = "--seeds 7..9 --vary foe.bite=30,100 --vary foe.shot.damage=0.1..0.3:0.1 --set foe.length=6";
        let out = project
            .run(&format!("sweep {options} --csv runs.csv --report report.html --jobs {jobs}"))
            .expect(0, &["18 runs"])
            .out;
        (out, project.read("runs.csv"), project.read("report.html"))
    };
    let alone = sweep(1);
    assert_eq!(sweep(8), alone);
    let header = "seed,foe.bite,foe.shot.damage,ticks,finished,error,luck,shot,won,seconds,deaths.foe,deaths.player,damage.foe,damage.player";
    assert_eq!(alone.1.lines().next(), Some(header));

    let luck = |seed| {
        project
            .run(&format!("sim --seed {seed} --set foe.length=6 --trace -"))
            .trace()
            .iter()
            .find_map(|line| line["results"]["luck"].as_f64())
            .unwrap()
    };
    let mut lines = alone.1.lines().skip(1);
    for (seed, luck) in [7, 8, 9].map(|seed| (seed, luck(seed))) {
        for (bite, won, deaths) in [(30, 1, 0), (100, 0, 1)] {
            for shot in [0.1, 0.2, 0.3] {
                assert_eq!(
                    lines.next().unwrap(),
                    format!("{seed},{bite},{shot},6,1,,{luck},{shot},{won},0.1,0,{deaths},0,{bite}")
                );
            }
        }
    }
    // Wilson's interval for three of three.
    assert!(alone.0.contains("1.00 [0.44, 1.00]") && !alone.0.contains("deaths.foe"), "{}", alone.0);
}

#[test]
fn failed_and_unfinished_runs_are_counted_and_the_others_go_on() {
    let project = Project::new(
        "return { defaults = { mode = 1 }, enter = function(self)
          if self.cfg.mode == 1 then error('boom') end
          if self.cfg.mode == 2 then while true do end end
          if self.cfg.mode == 3 then world.spawn('extra', self.pos) world.finish({ ticks = 9, seconds = 4 }) end
        end }",
    );
    project.write("scripts/extra.lua", "return {}");
    let words = [
        "8 runs",
        "2 did not finish",
        "4 failed",
        "foe.lua:2: boom",
        "foesmith play lab --seed 1 --ticks 1 --set foe.mode=1",
    ];
    project.run("sweep --seeds 2 --vary foe.mode=1..4 --ticks 30 --csv runs.csv").expect(1, &words);
    let columns = ["ticks", "finished", "results.ticks", "seconds", "deaths.extra"];
    let rows = rows(&project);
    let cells: Vec<String> = rows[..4].iter().map(|row| columns.map(|column| row[column].as_str()).join(",")).collect();
    assert_eq!(cells, ["1,0,,,", "1,0,,,", "1,1,9,4,0", "30,0,,0.5,0"]);
    assert!(rows[0]["error"].contains("boom") && rows[1]["error"].contains("steps") && rows[3]["error"].is_empty());
}

#[test]
fn a_slow_tick_changes_no_result() {
    let project = Project::new(
        "return { enter = function() local n = 0 for i = 1, 5e6 do n = n + 1 end world.finish({ n = n }) end }",
    );
    project.write("config/game.toml", "[limits]\ntick_seconds = 0.01\nsteps = 100000000");
    project.run("sim").expect(1, &["tick_seconds"]);
    project.run("sweep --seeds 1").expect(0, &["5000000"]);
}

#[test]
fn mistakes_are_refused_before_any_run() {
    let project = Project::new(DUELLIST);
    let rows: [(&str, i32, &str); 13] = [
        ("--vary foe.btie=1,2", 1, "--vary: foe has no setting `btie`; did you mean `bite`?"),
        ("--vary foe.bite=1,2 --set foe.btie=1", 1, "--set: foe has no setting"),
        ("--vary fooe.bite=1,2", 1, "did you mean `foe`?"),
        ("--vary foe.bite=1,many", 1, "must be a number"),
        ("--vary foe.radius=1..9", 1, "from 0.01 to 8"),
        ("--vary foe.bite=1,2 --vary foe.bite=3", 1, "twice"),
        ("--vary foe.bite=0..1000", 1, "0..1000:200"),
        ("--vary foe.bite=0..1e15:1e-300", 1, "limits"),
        ("--vary foe.bite=1..2000:1 --seeds 9000", 1, "18000000 runs"),
        ("--seeds 99999999999", 2, "too many"),
        ("--seeds 0", 2, "101..200"),
        ("--report scripts/foe.lua", 1, "would overwrite"),
        ("lba", 1, "did you mean `lab`?"),
    ];
    for (arguments, status, words) in rows {
        project.run(&format!("sweep {arguments} --csv runs.csv")).expect(status, &[words]);
    }
    project.write(FOE, "return = 1");
    project.run("sweep --csv runs.csv").expect(1, &["foe.lua:1:"]);
    assert!(!project.path("runs.csv").exists());
}

#[test]
fn the_report_has_its_charts_and_names_the_runs_worth_watching() {
    let project = Project::new(DUELLIST);
    project.run("sweep --seeds 2 --vary foe.length=5,2,8 --set foe.bite=100 --report report.html").expect(0, &[]);
    let (text, commands) = report(&project);
    let play =
        |length| format!("foesmith play lab --seed 1 --ticks {length} --set foe.bite=100 --set foe.length={length}");
    assert_eq!(commands, [play(2), play(8)]);
    // Each foe is calm for one tick, of five on average.
    for words in ["|angry|80.0%|", "|calm|20.0%|", "|player|6 died|", "|6 at (0, 0)|", "|foe.length|"] {
        assert!(text.replace("||", "|").replace("||", "|").contains(words), "no {words} in {text}");
    }
    assert!(project.read("report.html").contains("<polyline"));
}

#[test]
fn users_text_stays_text_and_a_reports_command_repeats_its_run() {
    const WORD: &str = "=1+1</code><script>&'$(x) `y`";
    let project = Project::with(&[
        ("maps/-a <b>.toml", CORRIDOR),
        (
            FOE,
            "return { defaults = { word = 'a', other = '', size = 1 }, initial = '<i>', states = { ['<i>'] = { transitions = { { to = '\\1&', after = 0.02 } } }, ['\\1&'] = {
              enter = function(self) if self.cfg.size == 2 then error(self.cfg.word .. self.cfg.other .. math.random(1e9)) end world.finish({ ['@<u>'] = -1 }) end } } }",
        ),
    ]);
    let mut sweep = program(
        &project.path("maps"),
        "sweep --root .. --seeds 5..5 --vary foe.size=1,2 --csv ../runs.csv --report ../report.html",
    );
    sweep.args(["--vary", &format!("foe.word={WORD},b"), "--set", "foe.other=\"1\"", "--", "-a <b>"]);
    finish(sweep).expect(1, &["2 failed"]);
    let rows = rows(&project);
    assert_eq!((&*rows[0]["foe.word"], &*rows[0]["'@<u>"]), (&*format!("'{WORD}"), "-1"));
    let (text, commands) = report(&project);
    assert!([WORD, "Sweep of -a <b>", "|<i>|", "|@<u>|"].iter().all(|words| text.contains(words)), "{text}");

    let mut words = shlex::split(&commands[2]).unwrap();
    assert_eq!(words.drain(..2).collect::<Vec<_>>(), ["foesmith", "play"]);
    let mut again = program(&project.path("scripts"), "sim");
    again.args(&words);
    finish(again).expect(1, &[&rows[2]["error"], "2 ticks"]);
}

#[cfg(unix)]
#[test]
fn a_signal_keeps_the_rows_so_far() {
    let project = Project::new(DUELLIST);
    // A signal that comes before the first row proves nothing, so each try waits longer.
    for patience in [0.5, 2.0, 8.0, 32.0] {
        let mut sweep =
            program(&project.path(""), "sweep --seeds 1000000 --jobs 1 --csv runs.csv --report report.html");
        let child = sweep.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_secs_f64(patience));
        send_signal(&child, "INT");
        let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        if project.path("runs.csv").exists() && !rows(&project).is_empty() {
            let rows = rows(&project);
            assert!(
                rows.iter()
                    .zip(1..)
                    .all(|(row, seed): (_, u32)| row["seed"] == seed.to_string() && row["finished"] == "1")
            );
            let count = format!("{} of 1000000 runs", rows.len());
            return assert!(out.contains(&count) && report(&project).0.contains(&count), "{out}");
        }
    }
    panic!("no row was kept");
}

/// Elsewhere the window would really open.
#[cfg(any(target_os = "linux", not(feature = "window")))]
#[test]
fn a_map_named_sweep_or_tune_is_still_played() {
    let project = Project::new(DUELLIST);
    let run = |arguments| {
        let mut command = program(&project.path(""), arguments);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("HOME", project.path("")).env("XDG_DATA_HOME", project.path("data"));
        finish(command)
    };
    run("sweep").expect(0, &["20 runs"]);
    project.write("maps/sweep.toml", CORRIDOR);
    project.write("maps/tune.toml", CORRIDOR);
    for plays in ["sweep", "sweep --seed 3 --set foe.bite=1", "tune", "play lab --seed 1 --ticks 5 --set foe.bite=1"] {
        assert_eq!(run(plays).expect(1, &["window", "`foesmith sim` runs"]).out, "");
    }
    run("sweep --seeds 2").expect(0, &["lab: 2 runs"]);
    run("sweep --ticks 5").expect(0, &["lab: 20 runs"]);
    run("sweep sweep").expect(0, &["sweep: 20 runs"]);
}

#[test]
fn the_bot_fights_the_boss_as_it_does_in_sim_and_the_referee_gives_the_result() {
    let project = Project::with(&[]);
    let fight =
        "boss --set player.script=bot --set golem.hp=100 --set slime.splits=0 --set player.hp=1000 --ticks 9000";
    project.run(&format!("sweep {fight} --seeds 1 --csv runs.csv")).expect(0, &[]);
    let row = &rows(&project)[0];
    assert_eq!(
        ["finished", "won", "lives_lost", "deaths.golem", "deaths.slime"].map(|name| &*row[name]),
        ["1", "1", "0", "1", "2"]
    );
    // `sim` runs the engine's Lua as machine code, and so small a sweep does not.
    project.run(&format!("sim {fight} --seed 1")).expect(0, &[&format!("[{}] finished", row["ticks"])]);
}
