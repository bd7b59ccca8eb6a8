//! The files that commands write: what is refused before a run, and what is written through.

use std::fs;

use walkdir::WalkDir;

use crate::project::*;

const HELLO: &str = "return { enter = function() print('hello') end }";

fn contents(project: &Project) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
    let entries = WalkDir::new(project.path("")).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
}

#[test]
fn a_wrong_output_is_refused_before_the_run_and_nothing_is_touched() {
    let project = Project::new(HELLO);
    project.run("sim --ticks 2 --record k").expect(0, &[]);
    fs::hard_link(project.path("k"), project.path("twin")).unwrap();
    let before = contents(&project);
    for (arguments, cause) in [
        ("replay k --trace k", "would overwrite"),
        ("replay k --trace maps/../twin", "would overwrite"),
        ("replay k --trace scripts/foe.lua", "would overwrite"),
        ("sim --record scripts/foe.lua", "would overwrite"),
        ("sim --picture ./maps/lab.toml", "would overwrite"),
        ("sim --trace new --record maps/../new", "also the file of --trace"),
        ("sim --record k --picture twin", "also the file of --record"),
        ("sim --trace k --picture nowhere/run.svg", "cannot write"),
        ("sim --trace k --record maps", "folder"),
        ("sim --record new/", "folder"),
        ("sim --trace k --record new --ticks 6000000", "a day"),
    ] {
        assert_eq!(project.run(arguments).expect(1, &[cause]).out, "", "{arguments}");
        assert!(contents(&project) == before, "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn links_pipes_and_devices_are_written_through() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let project = Project::new(HELLO);
    project.run("sim --ticks 2 --record plain").expect(0, &[]);
    project.write("old", "old");
    for target in ["old", "absent"] {
        let link = format!("to-{target}");
        symlink(target, project.path(&link)).unwrap();
        project.run(&format!("sim --ticks 2 --record {link}")).expect(0, &[]);
        assert!(project.path(&link).is_symlink() && project.read(target) == project.read("plain"));
    }

    let pipe = project.path("pipe");
    std::process::Command::new("mkfifo").arg(&pipe).status().unwrap();
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    project.run("sim --ticks 2 --record pipe").expect(0, &[]);
    assert!(fs::metadata(project.path("pipe")).unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), project.read("plain"));

    project.run("sim --ticks 2 --record /dev/stdout --picture /dev/stdout").expect(0, &["foesmith take", "<svg"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure_and_the_files_are_still_whole() {
    let project = Project::new(HELLO);
    let sim = "sim --ticks 2 --record k --trace run.jsonl";
    for arguments in [sim, "replay k", "check", "test", "path lab --from 0,0 --to 1,0", "completions bash", "--help"] {
        let mut command = program(&project.path(""), arguments);
        command.stdout(fs::File::options().write(true).open("/dev/full").unwrap());
        finish(command).expect(1, &["cannot write"]);
    }
    let trace = project.read("run.jsonl");
    assert!(trace.contains("hello") && trace.contains("\"end\""), "{trace}");
}
