//! `foesmith sim`: its trace, options, picture and exit status.

use serde_json::json;

use crate::project::*;

#[test]
fn the_trace_has_the_documented_fields_and_standard_output_holds_nothing_else() {
    let project = Project::new(
        "return { initial = 'a', states = {
          a = { enter = function(self) print('say \"hi\"\\n', 2) self:emit('roar', { at = vec(0.1, 2), to = { player } }) self:damage(40) end, transitions = { { to = 'b', on = 'damaged' } } },
          b = { update = function(self) if world.tick == 3 then self:damage(60, player) end end, exit = function() error('boom') end } } }",
    );
    project.write("config/enemies.toml", "[foe]\nsped = 1");
    let mut trace = project.run("sim --ticks 4 --sample 2 --trace -").expect(1, &["4 ticks"]).trace();

    let hash = trace.last_mut().unwrap().as_object_mut().unwrap().remove("hash").unwrap();
    assert!(u64::from_str_radix(hash.as_str().unwrap(), 16).is_ok());
    let player =
        json!({ "id": 1, "name": "player", "kind": "player", "state": "player", "x": 0.5, "y": 0.5, "hp": 100.0 });
    let foe = json!({ "id": 2, "name": "foe#2", "kind": "foe", "state": "b", "x": 4.5, "y": 0.5, "hp": 60.0 });
    let warning = "foe has no setting `sped`; did you mean `speed`?";
    let data = json!({ "at": { "x": 0.1, "y": 2 }, "to": [1] });
    let expected = [
        json!({ "tick": 0, "event": "warning", "file": "config/enemies.toml", "line": 2, "message": warning }),
        json!({ "tick": 0, "event": "spawn", "id": 1, "name": "player", "kind": "player", "x": 0.5, "y": 0.5 }),
        json!({ "tick": 0, "event": "spawn", "id": 2, "name": "foe#2", "kind": "foe", "x": 4.5, "y": 0.5 }),
        json!({ "tick": 1, "event": "log", "id": 2, "name": "foe#2", "text": "say \"hi\"\n 2" }),
        json!({ "tick": 1, "event": "emit", "id": 2, "name": "foe#2", "signal": "roar", "data": data }),
        json!({ "tick": 1, "event": "damage", "id": 2, "name": "foe#2", "amount": 40.0, "source": 2 }),
        json!({ "tick": 2, "event": "transition", "id": 2, "name": "foe#2", "from": "a", "to": "b" }),
        json!({ "tick": 2, "event": "sample", "agents": [player, foe] }),
        json!({ "tick": 3, "event": "damage", "id": 2, "name": "foe#2", "amount": 60.0, "source": 1 }),
        json!({ "tick": 3, "event": "death", "id": 2, "name": "foe#2", "kind": "foe", "x": 4.5, "y": 0.5, "source": 1 }),
        json!({ "tick": 4, "event": "error", "id": 2, "name": "foe#2", "file": FOE, "line": 3, "message": "boom" }),
        json!({ "tick": 4, "event": "sample", "agents": [player] }),
        json!({ "tick": 4, "event": "end", "agents": [player] }),
    ];
    assert_eq!(trace, expected);
}

#[test]
fn a_trace_file_holds_what_standard_output_would_and_the_summary_has_timings() {
    let project = Project::new("return { enter = function() print('hello') end }");
    project
        .run("sim --trace run.jsonl")
        .expect(0, &["hello", "600 ticks", "median", "99th", "scripts", "navigation", "movement"]);
    assert_eq!(project.read("run.jsonl"), project.run("sim --trace -").out);
}

#[test]
fn set_and_seed_beat_the_files() {
    let project = Project::new(
        "return { defaults = { word = 'a', lose = 1 }, enter = function(self) print(self.cfg.word, self.cfg.lose, player.cfg.speed) print(math.random()) end }",
    );
    project.write("config/game.toml", "seed = 7");
    project.write("config/enemies.toml", "[foe]\nlose = 2");
    project.run("sim --ticks 1 --set foe.word=b --set foe.lose=3.5 --set player.speed=9").expect(0, &["b 3.5 9"]);
    let [unseeded, same, other] =
        ["", "--seed 7", "--seed 8"].map(|seed| project.run(&format!("sim --ticks 1 --trace - {seed}")).out);
    assert!(unseeded == same && same != other);
}

#[test]
fn two_processes_give_the_same_trace_and_hash() {
    for map in ["lab", "squad"] {
        let run = || {
            finish(program(REPOSITORY.as_ref(), &format!("sim {map} --seed 3 --sample 60 --trace -")))
                .expect(0, &["\"hash\""])
        };
        assert_eq!(run().out, run().out);
    }
}

#[test]
fn mistakes_in_files_give_status_1_and_a_wrong_command_line_gives_2() {
    let project = Project::new("return {}");
    let rows: [(&str, i32, &[&str]); 15] = [
        ("sim --ticks 0", 0, &["0 ticks"]),
        ("sim maps/lab.toml --ticks 1", 0, &["lab"]),
        ("--help", 0, &["sim", "check", "test", "replay", "path", "new"]),
        ("--version", 0, &[env!("CARGO_PKG_VERSION")]),
        ("sim lba", 1, &["did you mean `lab`?"]),
        ("sim --root nowhere", 1, &["nowhere", "foesmith new"]),
        ("sim --set foe.speed=-1", 1, &["--set", "speed"]),
        ("sim --trace nowhere/run.jsonl", 1, &["cannot write", "run.jsonl"]),
        ("sim --ticks 1 --record nowhere/run.take", 1, &["cannot write", "run.take"]),
        ("sim --ticks many", 2, &["--ticks"]),
        ("sim --sample 0", 2, &["--sample"]),
        ("sim --set speed=3", 2, &["KIND.KEY=VALUE"]),
        ("sim --tikcs 3", 2, &["--ticks"]),
        ("--seed 3 sim", 2, &["after the command"]),
        ("path lab --from 1,1", 2, &["--to"]),
    ];
    for (arguments, status, words) in rows {
        project.run(arguments).expect(status, words);
    }
    project.run("sim --ticks 1 --set foe.sped=1").expect(0, &["did you mean `speed`?"]);
    project.write(FOE, "return {\n  update = = 1\n}");
    project.run("sim --ticks 1").expect(1, &["scripts/foe.lua:2:"]);
}

#[test]
fn root_names_the_folder_from_anywhere() {
    let (project, elsewhere) = (Project::new("return { enter = function() print('found') end }"), Project::with(&[]));
    let mut command = program(&elsewhere.path(""), "sim --ticks 1 --root");
    command.arg(project.path(""));
    finish(command).expect(0, &["found"]);
}

#[test]
fn lua_files_as_people_save_them_give_the_clean_files_result() {
    let clean = "-- Un garde zélé.\nlocal text = [[\ndéjà\nvu]]\nreturn { enter = function()\n  print(text, #text)\n  error('here')\nend } -- fin\n";
    let expected =
        Project::new(clean).run("sim --ticks 1 --trace -").expect(1, &["foe.lua:7: here", "déjà\\nvu 9"]).out;
    let windows = clean.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{clean}").as_bytes(), windows.as_bytes(), clean.trim_end().as_bytes(), &utf16] {
        let project = Project::new("");
        project.write(FOE, bytes);
        assert_eq!(project.run("sim --ticks 1 --trace -").out, expected);
    }
}

#[test]
fn a_script_may_have_spaces_and_accents_in_its_name() {
    let project = Project::with(&[
        ("maps/salle d'été.toml", "tiles = '@.f'\nlegend = { f = 'garde zélé' }"),
        ("scripts/garde zélé.lua", "return { enter = require('lib.mes clés') }"),
        ("scripts/lib/mes clés.lua", "return function()\n  error('ici')\nend"),
    ]);
    project.run("sim --ticks 1").expect(1, &["scripts/lib/mes clés.lua:2: ici", "salle d'été"]);
}

#[test]
fn the_picture_has_trails_coloured_by_state_and_hostile_names_stay_text() {
    const NAME: &str = "<g id=\"x\"/>&amp;";
    const STATE: &str = "]]></title><script/>";
    let map = format!("tiles = '@...#....'\n[[spawn]]\nkind = 'foe'\nat = [5, 0]\nname = '{NAME}'");
    let foe = format!(
        "return {{ initial = 'a\\0', update = function(self) self:move(vec(1, 0)) end, states = {{
          ['a\\0'] = {{ color = '#112233', transitions = {{ {{ to = '{STATE}', after = 1 }} }} }},
          ['{STATE}'] = {{ color = '#445566' }} }} }}"
    );
    let project = Project::with(&[(MAP, &map), (FOE, &foe)]);
    project.run("sim --ticks 120 --picture run.svg").expect(0, &[]);

    let text = project.read("run.svg");
    let picture = roxmltree::Document::parse(&text).unwrap();
    assert!(picture.descendants().all(|node| !node.has_tag_name("script") && !node.has_attribute("id")));
    for name in [NAME, STATE] {
        assert!(picture.descendants().any(|node| node.text().is_some_and(|text| text.trim() == name)), "{name}");
    }
    for (color, from, to) in [("#112233", "5.50,0.50", "6.50,0.50"), ("#445566", "6.50,0.50", "7.50,0.50")] {
        let trail = picture.descendants().find(|node| node.attribute("stroke") == Some(color)).unwrap();
        let points = trail.attribute("points").unwrap();
        assert!(points.starts_with(from) && points.ends_with(to), "{points}");
        assert!(picture.descendants().any(|node| node.has_tag_name("rect") && node.attribute("fill") == Some(color)));
    }
}
