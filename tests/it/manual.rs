//! The manual's own Lua and TOML run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{Project, REPOSITORY};

/// `docs/api.md` is left out: its examples are run from the declarations that it is made from.
fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(REPOSITORY).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let written =
        docs.filter(|page| page.extension().is_some_and(|ending| ending == "md") && !page.ends_with("api.md"));
    written.chain([Path::new(REPOSITORY).join("README.md")]).collect()
}

/// Each block of Lua or TOML, and the comment on its first line.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    let code = fenced.filter_map(|block| block.strip_prefix("lua\n").or(block.strip_prefix("toml\n")));
    code.map(|code| (code.lines().next().unwrap().trim_start_matches(['-', '#', ' ']), code))
}

#[test]
fn every_file_in_the_manual_runs_as_a_reader_would_add_it() {
    let mut files = 0;
    for page in pages() {
        let (text, project) = (fs::read_to_string(&page).unwrap(), Project::with(&[]));
        project.run("new .").expect(0, &[]);
        for (heading, code) in blocks(&text).filter(|(heading, _)| !["[dependencies]", "main.lua"].contains(heading)) {
            let file = heading.trim_start_matches("add to ");
            let before = if file == heading { String::new() } else { project.read(file) };
            project.write(file, before + code);
            let name = Path::new(file).file_stem().unwrap().to_str().unwrap();
            let command = match file.rsplit_once('/').map(|(folder, _)| folder) {
                Some("scripts/tests") => format!("test {name}.lua"),
                Some("scripts") => {
                    project.write("maps/trial.toml", format!("tiles = '@.....e..'\nlegend = {{ e = '{name}' }}"));
                    "sim trial".to_owned()
                }
                Some("maps") => format!("sim {name}"),
                Some("config" | "scripts/lib") => "sim".to_owned(),
                _ => panic!("{}: a block starts with `{heading}`, and not with its file's name", page.display()),
            };
            let output = project.run(&command).expect(0, &[]);
            assert_eq!(output.err, "", "{}: {file}", page.display());
            files += 1;
        }
    }
    assert!(files >= 10);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace(['.', '`', ',', ':'], "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.starts_with("http"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let has_it = fs::read_to_string(target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading);
                assert!(has_it, "{}: {link}", page.display());
            }
        }
    }
}
