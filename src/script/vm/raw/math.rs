//! Gives Luau the `libm` crate's sine, power and the like, whose results are the same on every platform.
//!
//! Luau calls the C library from `math`, from `^` and from its constant folding, and has no hook for the last two. So
//! `math.cpp` defines functions of those names, and the linker takes them before it comes to the C library.

macro_rules! export {
    ($($name:ident($($parameter:ident),*)),*) => {$(
        // SAFETY: nothing else has this name, and `math.cpp` declares it with these types.
        #[unsafe(export_name = concat!("foesmith_", stringify!($name)))]
        extern "C" fn $name($($parameter: f64),*) -> f64 {
            libm::$name($($parameter),*)
        }
    )*};
}

export! {
    acos(x), asin(x), atan(x), atan2(y, x), cos(x), cosh(x), exp(x), log(x), log10(x), log2(x), pow(x, y), sin(x),
    sinh(x), tan(x), tanh(x)
}

// SAFETY: `math.cpp` defines it so, and it does nothing.
unsafe extern "C" {
    safe fn foesmith_link_math();
}

/// Makes the linker take in `math.cpp`, which nothing that it reads before Luau would otherwise ask for.
pub(crate) fn link_math() {
    foesmith_link_math();
}
