//! `foesmith path`.

use std::path::PathBuf;

use serde_json::json;

use crate::project::*;

const ARENA: &str = "type octile\nheight 2\nwidth 5\nmap\n...@.\n...@.\n";

#[test]
fn it_prints_the_cost_and_the_cells() {
    let project = Project::with(&[(MAP, "tiles = '''\n@.#.\n#.#.\n#...\n'''"), ("arena.map", ARENA)]);
    let cells = [[0, 0], [1, 0], [1, 1], [1, 2], [2, 2], [3, 2], [3, 1]];
    assert_eq!(
        project.run("path lab --from 0,0 --to 3,1").expect(0, &[]).trace(),
        [json!({ "cost": 6, "cells": cells })]
    );
    let cost = |options: &str| {
        project.run(&format!("path arena.map --from 0,0 --to 2,1 {options}")).trace()[0]["cost"].as_f64().unwrap()
    };
    assert!((cost("") - 1.0 - 2_f64.sqrt()).abs() < 1e-6);
    assert_eq!(cost("--four-way"), 3.0);
}

#[test]
fn no_path_is_status_1_with_a_reason() {
    let project = Project::with(&[("arena.map", ARENA)]);
    for goal in ["4,0", "3,0", "-1,0", "2147483647,-2147483648"] {
        assert_eq!(
            project.run(&format!("path arena.map --from 0,0 --to {goal}")).expect(1, &["no path", goal]).out,
            ""
        );
    }
    project.run("path arena.map --from 0,0 --to 1.5,1").expect(2, &["whole numbers"]);
}

#[test]
fn a_scenario_row_that_does_not_match_is_named() {
    let rows = "version 1\n0\tarena.map\t5\t2\t0\t0\t2\t1\t2.41421\n0\tarena.map\t5\t2\t0\t0\t2\t0\t3\n";
    let project = Project::with(&[("arena.map", ARENA), ("arena.scen", rows)]);
    project.run("path arena.map --scen arena.scen").expect(1, &["1 of 2 rows", "arena.scen:3: "]);
}

#[test]
#[ignore = "needs the public files in FOESMITH_DATA"]
fn every_row_of_the_public_moving_ai_benchmarks_matches() {
    let files = public_data("movingai").read_dir().unwrap();
    let scenarios: Vec<PathBuf> = files
        .map(|file| file.unwrap().path())
        .filter(|file| file.extension().is_some_and(|end| end == "scen"))
        .collect();
    assert!(!scenarios.is_empty());
    for scenario in scenarios {
        let rows =
            std::fs::read_to_string(&scenario).unwrap().lines().skip(1).filter(|row| !row.trim().is_empty()).count();
        let mut command = program(REPOSITORY.as_ref(), "path");
        command.arg(scenario.with_extension("")).arg("--scen").arg(&scenario);
        finish(command).expect(0, &[&format!("{rows} of {rows} rows match")]);
    }
}

#[test]
fn outside_a_project_a_missing_map_says_where_it_was_looked_for() {
    let output = Project::with(&[]).run("path mine --from 0,0 --to 1,1");
    output.expect(1, &["there is no map `mine`", "the built-in examples were searched"]);
}
