//! What users made with release 0.1 works for ever. Nothing under `tests/released` is ever edited.

use std::path::Path;

use crate::project::*;

/// That it compiles holds the Rust API of that release.
#[allow(dead_code)]
#[path = "../released/0.1/embed.rs"]
mod embed;

fn run(arguments: &str) -> Output {
    finish(program(&Path::new(REPOSITORY).join("tests/released/0.1"), arguments))
}

#[test]
fn its_examples_load_without_a_warning() {
    assert_eq!(run("check").expect(0, &[]).err, "");
}

#[test]
fn its_scenario_tests_pass() {
    run("test").expect(0, &["70 passed"]);
}

#[test]
fn its_take_plays_to_the_end() {
    let replay = run("replay lab.take --trace - --sample 600");
    let trace = replay.trace();
    assert_eq!(trace.last().unwrap()["tick"], 1800);
    assert!(trace.iter().any(|line| line["event"] == "transition"));
    assert!(trace.iter().all(|line| line["event"] != "error" && line["event"] != "warning"), "{}", replay.out);
    // Mended movement may take other steps.
    if replay.status != Some(0) {
        replay.expect(1, &["1800 ticks", "0.1.0", env!("CARGO_PKG_VERSION")]);
    }
}
