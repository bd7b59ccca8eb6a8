//! The `foesmith` program.

fn main() -> std::process::ExitCode {
    foesmith::run_command_line()
}
