//! A new user's first commands: the built-in examples, `new` and `completions`.

use crate::project::*;

#[test]
fn an_empty_folder_runs_the_built_in_examples_and_says_how_to_get_a_copy() {
    let empty = Project::with(&[]);
    empty.run("sim --ticks 60").expect(0, &["lab", "sentry", "foesmith new"]);
    empty.run("check").expect(0, &["built-in"]);
    empty.run("test brute").expect(0, &["ok "]);
    empty.run("path lab --from 1,1 --to 2,1").expect(0, &["[[1, 1], [2, 1]]"]);
    assert_eq!(empty.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn new_writes_a_copy_that_runs_as_the_examples_do() {
    let home = Project::with(&[]);
    home.run("new my/game").expect(0, &[]);
    assert!(home.read("my/game/types/foesmith.lua").contains("---@meta") && home.path("my/game/.luarc.json").exists());
    assert!(!home.run("check --root my/game").expect(0, &[]).out.contains("built-in"));
    assert_eq!(home.run("sim --trace - --root my/game").out, home.run("sim --trace -").out);
}

#[test]
fn new_never_overwrites_a_file() {
    let mine = [("scripts/sentry.lua", "mine"), (".luarc.json", ""), ("config/game.toml", "seed = 1")];
    let project = Project::with(&mine);
    project.run("new .").expect(0, &mine.map(|(file, _)| file));
    assert!(mine.iter().all(|(file, text)| project.read(file) == *text) && project.path(MAP).exists());
    project.run("new .luarc.json").expect(1, &["cannot write"]);
}

#[test]
fn completions_name_the_commands_and_flags() {
    let empty = Project::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        empty.run(&format!("completions {shell}")).expect(0, &["replay", "four-way"]);
    }
    empty.run("completions dos").expect(2, &["bash"]);
}

#[test]
fn what_is_missing_outside_a_project_says_where_it_was_looked_for() {
    let nowhere = Project::with(&[]);
    nowhere.run("sim crypt").expect(1, &["no map `crypt`", "built-in examples"]);
    nowhere.run("test crypt").expect(1, &["built-in examples"]);
    nowhere.run("chek").expect(1, &["did you mean `foesmith check`?"]);
    assert!(!Project::new("return {}").run("sim crypt").err.contains("built-in"));
}
