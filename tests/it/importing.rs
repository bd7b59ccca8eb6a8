//! `foesmith import`, from a file to a map that plays.

use std::fs;

use crate::project::{Output, Project, finish, program, public_data};

const LDTK: &str = include_str!("../../.fuzz/seeds/map/small.ldtk");
const TMX: &str = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
<layer name="grass" width="4" height="1"><data encoding="csv">1,1,1,1</data></layer><objectgroup name="Obstacles">
<object name="wall" x="24" width="8" height="8"/><object name="player"/><object name="zombie" x="16"/>
<object name="a &quot;key&quot;&#10;x = 1"/></objectgroup></map>"#;

#[test]
fn outside_a_project_it_writes_the_map_and_the_scripts_that_it_needs() {
    let project = Project::with(&[("levels/a.tmx", TMX)]);
    let summary = "Wrote maps/a.toml: 4 × 1 cells, 1 wall, the start at [0, 0], 1 `zombie`.";
    project.run("import levels/a.tmx").expect(0, &[summary, "scripts/zombie.lua", "`grass`", "left out: 1 `a \"key\""]);
    assert!(project.read("maps/a.toml").starts_with("import = \"../levels/a.tmx\"\n"));
    project.run("check").expect(0, &[]);
    project.run("sim a --ticks 5").expect(0, &["zombie"]);
    project.run("path a --from 0,0 --to 3,0").expect(1, &["no path"]);
}

#[test]
fn it_never_writes_over_a_map_or_for_a_file_that_it_cannot_read() {
    let project = Project::with(&[("maps/a.toml", "tiles = '@'"), ("a.tmx", TMX), ("b.tmx", "<map>"), ("c.png", "")]);
    project.run("import a.tmx").expect(1, &["maps/a.toml is there already", "--name"]);
    project.run("import b.tmx").expect(1, &["b.tmx:1: the file ends inside <map>"]);
    project.run("import c.png").expect(1, &["cannot be imported", ".ldtk"]);
    project.run("import d.tmx").expect(1, &["no such file"]);
    project.run("import a.tmx --level x").expect(1, &["only an LDtk project"]);
    project.run("import a.tmx --name ../x").expect(1, &["cannot name a map"]);
    assert_eq!(
        (project.read("maps/a.toml").as_str(), fs::read_dir(project.path("maps")).unwrap().count()),
        ("tiles = '@'", 1)
    );
    project.run("import a.tmx --name b").expect(0, &["Wrote maps/b.toml", "left out", "`zombie`"]);
}

#[test]
fn an_ldtk_project_imports_level_by_level_and_plays_by_its_path() {
    let project = Project::with(&[("scripts/foe.lua", "return {}"), ("a.ldtk", LDTK)]);
    project
        .run("import a.ldtk")
        .expect(0, &["4 walls, 2 `H`", "1 `foe`, 1 route", "side view", "`foe` stands in", "`Second`"]);
    project.run("import a.ldtk --level Second").expect(0, &["Wrote maps/Second.toml: 4 × 2 cells, 2 walls"]);
    project.run("check").expect(0, &[]);
    project.run("sim a.ldtk --ticks 5").expect(0, &[]);
}

#[test]
fn a_level_beside_the_project_is_linked_by_a_relative_path() {
    let project = Project::with(&[("game/a.tmx", TMX), ("ai/scripts/zombie.lua", "return {}")]);
    finish(program(&project.path("game"), "import a.tmx --root ../ai")).expect(0, &["1 `zombie`"]);
    assert!(project.read("ai/maps/a.toml").starts_with("import = \"../../game/a.tmx\"\n"));
}

/// The counts are those of the files' own descriptions.
#[test]
#[ignore = "needs the public files in FOESMITH_DATA"]
fn every_public_level_plays_after_import_alone() {
    let levels: [(&str, &[&str]); 7] = [
        ("zombies/maps/level1.tmx", &["50 × 30 cells", "the start at [5, 3], 30 `zombie`", "9 `breakable`"]),
        ("town/tuxemon-town.tmx", &["691 walls, the start at [11, 38]"]),
        ("town/tuxemon-town.json", &["691 walls, the start at [11, 38]"]),
        ("ldtk/Typical_TopDown_example.ldtk", &["200 walls, the start at [10, 10]", "Nothing is named like an enemy"]),
        (
            "ldtk/Typical_2D_platformer_example.ldtk",
            &["636 walls, 21 `H`, the start at [11, 12], 3 `leaper`, 3 routes"],
        ),
        ("knight/sandbox.tmx", &["the start at [3, 28]", "side view", "6 `coin`"]),
        ("outside/orthogonal-outside.tmx", &["the start at [12, 10], 2 `guard`, 2 routes", "`Fringe`"]),
    ];
    for (file, words) in levels {
        let project = Project::with(&[]);
        let mut import = program(&project.path(""), "import --name it");
        import.arg(public_data("levels").join(file));
        let Output { out, .. } = finish(import).expect(0, words);
        assert!(!out.contains(" 0 walls"), "{out}");
        assert_eq!(project.run("sim it --ticks 60").expect(0, &[]).err, "", "{file}");
    }
}

#[test]
fn the_command_that_it_suggests_suits_any_name() {
    let project = Project::with(&[("a.tmx", TMX)]);
    for (name, words) in [("a", "play a`"), ("-x", "play -- -x`"), ("$x", "play '$x'`")] {
        project.run(&format!("import a.tmx --name={name}")).expect(0, &[words]);
    }
}

#[test]
fn a_level_in_maps_is_found_by_a_name_that_finds_nothing_else() {
    let project = Project::with(&[("scripts/foe.lua", "return {}"), ("maps/a.ldtk", LDTK), ("maps/b.tmj", "{")]);
    project.run("sim a --ticks 5").expect(0, &[]);
    project.run("sim b --ticks 5").expect(1, &["maps/b.tmj:1"]);
    project.write("maps/b.map", "height 1\nwidth 2\nmap\n..");
    project.run("sim b --ticks 5").expect(0, &[]);
}
