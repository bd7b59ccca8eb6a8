//! Opens a file at a line in the user's text editor. The command comes from their environment or their own choice,
//! never from a project, and is started without a shell.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use directories::ProjectDirs;

use crate::project::write_file;

/// Programs by the arguments that take them to a line.
const ARGUMENTS: [(&str, &[&str]); 6] = [
    ("code code-insiders codium vscodium cursor windsurf", &["--goto", "{file}:{line}"]),
    ("subl sublime_text zed zeditor hx helix zbstudio", &["{file}:{line}"]),
    ("kate kwrite geany idea clion pycharm rider rustrover mousepad mate", &["--line", "{line}", "{file}"]),
    ("vi vim nvim nano pico micro kak joe mg mcedit", &["+{line}", "{file}"]),
    ("gvim mvim emacs emacsclient gedit gnome-text-editor xed pluma bbedit", &["+{line}", "{file}"]),
    ("notepad++", &["-n{line}", "{file}"]),
];
/// These draw in a terminal, and have no window of their own.
const TERMINAL_EDITORS: &str = "vi vim nvim nano pico micro kak joe mg mcedit hx helix ed editor sensible-editor";
/// With one of these, Emacs does too.
const EMACS_TERMINAL_FLAGS: [&str; 4] = ["-nw", "--no-window-system", "-t", "--tty"];
/// Those that are offered if they are installed, with where to look.
const OFFERED: [(&str, &[&str]); 12] = [
    ("VS Code", &["code", "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code"]),
    ("VSCodium", &["codium"]),
    ("Cursor", &["cursor"]),
    ("Zed", &["zed", "zeditor", "/Applications/Zed.app/Contents/MacOS/cli"]),
    (
        "Sublime Text",
        &[
            "subl",
            "/Applications/Sublime Text.app/Contents/SharedSupport/bin/subl",
            "C:/Program Files/Sublime Text/subl",
        ],
    ),
    ("Notepad++", &["notepad++", "C:/Program Files/Notepad++/notepad++"]),
    ("ZeroBrane Studio", &["zbstudio"]),
    ("Kate", &["kate"]),
    ("Text Editor", &["gnome-text-editor", "gedit", "xed"]),
    ("Geany", &["geany"]),
    ("gVim", &["gvim", "mvim"]),
    ("Notepad", &["notepad"]),
];

#[derive(Clone)]
pub(super) struct Place {
    /// Absolute, so that no program takes it for an option.
    pub file: PathBuf,
    pub line: Option<u32>,
}

#[derive(Default)]
pub(super) struct TextEditor {
    /// What the user has chosen in this window, which holds even if it could not be stored.
    chosen: Option<String>,
    /// The editors that were started, and whether each has the terminal.
    running: Vec<(Child, bool)>,
}

impl TextEditor {
    /// The user's choice, or else what their environment names.
    pub fn command(&self) -> Option<String> {
        let stored = choice_file().and_then(|file| fs::read_to_string(file).ok());
        let commands = [self.chosen.clone(), stored, env::var("VISUAL").ok(), env::var("EDITOR").ok()];
        commands.into_iter().flatten().map(|command| command.trim().to_owned()).find(|command| !command.is_empty())
    }

    /// Keeps the choice for all projects.
    pub fn choose(&mut self, command: &str) -> io::Result<()> {
        self.chosen = Some(command.to_owned());
        let file = choice_file().ok_or(io::ErrorKind::NotFound)?;
        file.parent().map(fs::create_dir_all).transpose()?;
        write_file(&file, format!("{command}\n"))
    }

    /// The error is a message for the user.
    pub fn open(&mut self, command: &str, place: &Place) -> Result<(), String> {
        self.running.retain_mut(|(child, _)| matches!(child.try_wait(), Ok(None)));
        let (name, arguments) = command_line(command, place)?;
        let program = find(&name).ok_or(format!("`{name}` is not installed, or needs its whole path"))?;
        let needs_terminal = needs_terminal(&name, &arguments);
        let mut process = Command::new(program);
        if !needs_terminal {
            process.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            // Ctrl+C in foesmith's terminal must not end the editor with it.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut process, 0);
        } else if !io::stdin().is_terminal() {
            return Err(format!("`{name}` needs a terminal, and foesmith was not started from one"));
        } else if self.running.iter().any(|(_, has_terminal)| *has_terminal) {
            return Err(format!("`{name}` is still open in foesmith's terminal"));
        }
        let child = process.args(arguments).spawn().map_err(|error| format!("`{name}` did not start: {error}"))?;
        self.running.push((child, needs_terminal));
        Ok(())
    }
}

/// The well-known editors that this machine has: each one's name and command.
pub(super) fn installed() -> Vec<(&'static str, String)> {
    let command = |name: &str, places: &[&str]| {
        let place = places.iter().find(|place| find(place).is_some())?;
        let quoted = if place.contains(' ') { format!("\"{place}\"") } else { (*place).to_owned() };
        // On macOS its program is called `cli`.
        Some(if name == "Zed" { format!("{quoted} {{file}}:{{line}}") } else { quoted })
    };
    OFFERED.iter().filter_map(|&(name, places)| Some((name, command(name, places)?))).collect()
}

fn choice_file() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "foesmith")?.config_dir().join("text-editor.txt"))
}

fn stem(program: &str) -> String {
    Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_one_of(program: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == stem(program))
}

fn needs_terminal(program: &str, arguments: &[OsString]) -> bool {
    let is_terminal_flag = |argument: &OsString| EMACS_TERMINAL_FLAGS.iter().any(|flag| argument == flag);
    is_one_of(program, TERMINAL_EDITORS)
        || is_one_of(program, "emacs emacsclient") && arguments.iter().any(is_terminal_flag)
}

/// The program and its arguments. The command is split into words first, so a file's name is always a part of one.
fn command_line(command: &str, place: &Place) -> Result<(String, Vec<OsString>), String> {
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    let is_one_path = Path::new(&command).is_absolute() && Path::new(&command).is_file();
    let words = if is_one_path { Some(vec![command]) } else { shlex::split(&command) };
    let mut words = words.filter(|words| !words.is_empty()).ok_or("a quote in the command is not closed")?;
    let program = words.remove(0);
    // As in `sh -c "vim {file}"`, such a word is code for another program, and a project chooses its files' names.
    if words.iter().any(|word| word.contains("{file}") && word.contains(char::is_whitespace)) {
        return Err("`{file}` cannot share its quotes with other words, since a shell might run them".to_owned());
    }
    if !words.iter().any(|word| word.contains("{file}")) {
        let known = ARGUMENTS.iter().find(|(names, _)| is_one_of(&program, names));
        words.extend(known.map_or(&["{file}"][..], |(_, arguments)| arguments).iter().map(|&word| word.to_owned()));
    }
    let fill = |word: &String| {
        let word = word.replace("{line}", &place.line.unwrap_or(1).to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(place.file.as_os_str())
    };
    Ok((program, words.iter().map(fill).collect()))
}

/// A relative path, or a relative folder in `PATH`, could lead into the project, so neither counts.
fn find(program: &str) -> Option<PathBuf> {
    let found = which::which_all_global(program).ok()?.find(|found| found.is_absolute())?;
    let is_batch_file =
        found.extension().is_some_and(|it| it.eq_ignore_ascii_case("cmd") || it.eq_ignore_ascii_case("bat"));
    if !is_batch_file {
        return Some(found);
    }
    // A batch file would get its arguments through cmd.exe. VS Code and its kin keep their program a few folders up.
    let names = [format!("{}.exe", stem(program)), "VSCodium.exe".to_owned()];
    found
        .ancestors()
        .skip(1)
        .take(4)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|it| it.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way_and_a_file_name_stays_one_word() {
        const FILE: &str = "/my game/$(rm x); {line} 'a'.lua";
        let with_line = format!("{FILE}:7");
        let rows: [(&str, &str, &[&str]); 6] = [
            ("code --wait", "code", &["--wait", "--goto", &with_line]),
            ("/usr/bin/nvim", "/usr/bin/nvim", &["+7", FILE]),
            ("'/opt/my tools/Subl.exe' -n", "/opt/my tools/Subl.exe", &["-n", &with_line]),
            ("kate", "kate", &["--line", "7", FILE]),
            ("unknown", "unknown", &[FILE]),
            ("xterm -e vim +{line} {file}", "xterm", &["-e", "vim", "+7", FILE]),
        ];
        for (command, program, arguments) in rows {
            let expected = (program.to_owned(), arguments.iter().map(OsString::from).collect());
            assert_eq!(command_line(command, &Place { file: FILE.into(), line: Some(7) }), Ok(expected));
        }
    }

    fn place() -> Place {
        Place { file: env::current_dir().unwrap().join("Cargo.toml"), line: None }
    }

    #[test]
    fn a_file_name_is_not_put_into_a_command_for_a_shell() {
        for command in ["sh -c 'vim {file}'", "xterm -e \"vim +{line} {file}\""] {
            assert!(command_line(command, &place()).unwrap_err().contains("a shell"), "{command}");
        }
        assert!(command_line("xterm -T 'my game' -e vim '{file}'", &place()).is_ok());
    }

    #[test]
    fn emacs_gets_the_terminal_only_when_told_to_use_it() {
        let rows = [("emacs -nw", true), ("emacsclient -t", true), ("emacs", false), ("open -t", false), ("vi", true)];
        for (command, expected) in rows {
            let (program, arguments) = command_line(command, &place()).unwrap();
            assert_eq!(needs_terminal(&program, &arguments), expected, "{command}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_editor_with_a_window_leads_a_process_group_of_its_own() {
        let mut editor = TextEditor::default();
        editor.open("true", &place()).unwrap();
        let (child, _) = &mut editor.running[0];
        // Its id, name, state, parent and group. They can be read until it is waited for.
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        assert_eq!(status.rsplit(") ").next().unwrap().split(' ').nth(2), Some(&*child.id().to_string()));
        child.wait().unwrap();
    }

    #[test]
    fn a_program_is_not_looked_for_in_the_current_folder() {
        assert!(Path::new("tools/demo.sh").is_file());
        assert_eq!(find("tools/demo.sh"), None);
    }
}
