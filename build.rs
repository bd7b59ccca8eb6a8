//! Compiles the C++ files, and rebuilds the program when one of the examples built into it changes.

const CPP_FILES: [&str; 2] = ["src/script/vm/raw/math.cpp", "src/script/vm/raw/unwind.cpp"];

fn main() {
    for path in ["config", "scripts", "maps", "art"].iter().chain(&CPP_FILES) {
        println!("cargo::rerun-if-changed={path}");
    }
    let mut build = cc::Build::new();
    if build.get_compiler().is_like_msvc() {
        // With the usual `/EHsc`, a C function is taken never to throw.
        build.flag("/EHs");
    } else {
        // The compiler's own idea of `sin` would keep ours from being hidden.
        build.flag("-fno-builtin");
    }
    build.cpp(true).std("c++17").files(CPP_FILES).compile("foesmith_cpp");
}
