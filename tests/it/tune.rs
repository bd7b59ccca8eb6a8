//! `foesmith tune`.

use crate::project::*;

const ENEMIES: &str = "config/enemies.toml";
const JUDGE: &str = "return { defaults = { size = 10, share = 0.5, shot = { damage = 1, range = 2 } }, enter = function(self)
  local cfg = self.cfg
  world.finish({ won = math.random() > cfg.hp / 1000, area = cfg.size ^ 2, twice = 2 * (cfg.share + cfg.speed + cfg.shot.damage) })
end }";

fn answer(output: Output) -> String {
    output.out.lines().last().unwrap().to_owned()
}

#[test]
fn it_finds_an_even_fight_and_confirms_it_on_fresh_seeds() {
    let output = Project::new(JUDGE)
        .run("tune --vary foe.hp=1..1000 --target won=0.3 --seeds 15")
        .expect(0, &["Confirmed on 60 fresh"]);
    let hp: u32 = answer(output).strip_prefix("foe.hp=").unwrap().parse().unwrap();
    assert!(hp.abs_diff(700) < 150, "{hp}");
}

#[test]
fn whole_settings_stay_whole_and_others_get_fractions() {
    let project = Project::new(JUDGE);
    for (arguments, expected) in [
        ("foe.size=1..20 --target area=53", "foe.size=7"),
        ("foe.size=1.0..20.0 --target area=56.25", "foe.size=7.5"),
        ("foe.size=0..20:5 --target area=53", "foe.size=5"),
        ("foe.share=0..5 --target twice=10.5", "foe.share=1.25"),
        ("foe.speed=0..5 --target twice=7.4", "foe.speed=2.2"),
    ] {
        assert_eq!(answer(project.run(&format!("tune --seeds 2 --vary {arguments}")).expect(0, &[])), expected);
    }
}

#[test]
fn save_writes_the_answer_and_keeps_the_rest_of_the_file() {
    let project = Project::new(JUDGE);
    project.write(ENEMIES, "# Mine.\n[foe]\nsize = 3 # tiles\nshot = { damage = 1, range = 9 }\n");
    let tune = |arguments| project.run(&format!("tune --seeds 2 --save --vary {arguments}"));
    let output =
        tune("foe.size=1..20 --target area=53").expect(0, &["between 7 and 8", "Saved to config/enemies.toml"]);
    assert_eq!((&*output.err.clone(), &*answer(output)), ("", "foe.size=7"));
    tune("foe.shot.damage=1..9 --target twice=15").expect(0, &[]);
    let saved = "# Mine.\n[foe]\nsize = 7 # tiles\nshot = { damage = 4, range = 9 }\n";
    assert_eq!(project.read(ENEMIES), saved);

    tune("foe.size=1..20 --target area=500").expect(1, &["cannot reach area=500", "400", "foe.size=20"]);
    assert_eq!(project.read(ENEMIES), saved);
    project.write(MAP, "tiles = '@..'\n[[spawn]]\nkind = 'foe'\nat = [2, 0]\nset.size = 2");
    tune("foe.size=1..20 --target area=16").expect(0, &["still wins over the saved value"]);
}

#[test]
fn it_says_what_is_wrong() {
    let project = Project::new(JUDGE);
    let tune = |arguments| project.run(&format!("tune --seeds 2 --ticks 6 --vary {arguments}"));
    tune("foe.size=1..9 --target aera=4").expect(1, &["did you mean `area`?"]);
    tune("foe.size=1..9 --target deaths.fooe=4").expect(1, &["did you mean `foe`?"]);
    tune("foe.szie=1..9 --target area=4").expect(1, &["did you mean `size`?"]);
    tune("foe.size=1,9 --target area=4").expect(1, &["foe.size=A..B"]);
    tune("foe.size=1..9 --target area").expect(2, &["RESULT=NUMBER"]);
    project.write(FOE, "return { run = function() world.finish({ won = true }) end }");
    tune("foe.hp=1..9 --target won=50").expect(1, &["from 0 to 1"]);
    project.write(FOE, "return {}");
    tune("foe.hp=1..9 --target won=1").expect(1, &["none called `world.finish`", "referee", "--ticks"]);
    project.write(FOE, "return { enter = function() error('boom') end }");
    tune("foe.hp=1..9 --target won=1").expect(1, &["foe.lua:1: boom", "foesmith play lab --seed 1", "all failed"]);
    Project::with(&[]).run("tune boss --vary golem.hp=1..9 --target won=1 --save").expect(1, &["foesmith new"]);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_with_a_message_and_nothing_is_saved() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // Only the first value's runs finish.
    let project =
        Project::new("return { enter = function(self) if self.cfg.hp == 1 then world.finish({ won = true }) end end }");
    let arguments = "tune --vary foe.hp=1..9 --target won=0.5 --seeds 50 --ticks 100000 --jobs 1 --save";
    let mut tune = program(&project.path(""), arguments);
    let mut child = tune.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    send_signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted before it had an answer"), "{output:?}");
    assert!(!project.path(ENEMIES).exists());
}
