//! The examples are built into the program, so a change to one of them must rebuild it.

fn main() {
    for folder in ["config", "scripts", "maps"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
