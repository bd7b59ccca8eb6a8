//! `foesmith NAME` plays the map NAME, even if a command of that name has been added since release 0.1.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Command, Parser};

use super::play::Play;
use crate::project::Folder;
use crate::reserved;

/// A command line with no command.
#[derive(Parser)]
struct PlayLine {
    #[arg(long)]
    root: Option<PathBuf>,
    #[command(flatten)]
    play: Play,
}

/// What to play, if `arguments` name both a later command of `program` and a map, and have nothing that only the
/// command takes.
pub(super) fn map_to_play(program: &Command, arguments: &[OsString]) -> Option<(Play, Folder)> {
    let PlayLine { root, play } =
        PlayLine::try_parse_from(arguments).ok().filter(|line| !line.play.has_later_option())?;
    let name =
        play.map().filter(|name| program.find_subcommand(name).is_some() && !reserved::COMMANDS.contains(name))?;
    let folder = Folder::open(root.as_deref()).ok()?;
    folder.read().find_map(name).ok()?;
    Some((play, folder))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::CommandLine;

    #[test]
    fn a_later_command_gives_way_to_a_map_unless_an_argument_of_its_own_follows() {
        let project = tempfile::tempdir().unwrap();
        std::fs::create_dir(project.path().join("maps")).unwrap();
        for map in ["later", "sim"] {
            std::fs::write(project.path().join(format!("maps/{map}.toml")), "tiles = '@.'").unwrap();
        }
        let program = CommandLine::command().subcommands([Command::new("later"), Command::new("mapless")]);
        for (line, plays) in [
            ("later", true),
            ("later --seed 3 --set guard.speed=4", true),
            ("--seed 3 later", true),
            ("later --seeds 3", false),
            ("later --ticks 3", false),
            ("later arena", false),
            ("later --help", false),
            ("mapless", false),
            ("sim", false),
        ] {
            let mut arguments: Vec<OsString> = vec!["foesmith".into(), "--root".into(), project.path().into()];
            arguments.extend(line.split(' ').map(OsString::from));
            let played = map_to_play(&program, &arguments);
            assert_eq!(played.as_ref().and_then(|(play, _)| play.map()), plays.then_some("later"), "{line}");
        }
    }

    #[test]
    fn the_reserved_commands_are_those_of_the_first_release() {
        assert_eq!(reserved::COMMANDS.join(" "), "check completions new path play replay sim test");
        assert!(reserved::COMMANDS.iter().all(|name| CommandLine::command().find_subcommand(name).is_some()));
    }
}
