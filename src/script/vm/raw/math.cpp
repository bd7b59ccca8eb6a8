// The C library's inexact functions, as Luau is to see them. math.rs says why, and has their bodies.
//
// They are hidden, so a program that loads foesmith as a shared library keeps its own, and foesmith does not get those.

#ifdef _WIN32
#define HIDDEN
#else
#define HIDDEN __attribute__((visibility("hidden")))
#endif

#ifdef _MSC_VER
#define NOT_INTRINSIC(name) __pragma(function(name))
#else
#define NOT_INTRINSIC(name)
#endif

#define REPLACE(name, parameters, arguments)      \
    extern "C" double foesmith_##name parameters; \
    extern "C" HIDDEN double name parameters;     \
    NOT_INTRINSIC(name)                           \
    extern "C" double name parameters { return foesmith_##name arguments; }

REPLACE(acos, (double x), (x))
REPLACE(asin, (double x), (x))
REPLACE(atan, (double x), (x))
REPLACE(atan2, (double y, double x), (y, x))
REPLACE(cos, (double x), (x))
REPLACE(cosh, (double x), (x))
REPLACE(exp, (double x), (x))
REPLACE(log, (double x), (x))
REPLACE(log10, (double x), (x))
REPLACE(pow, (double x, double y), (x, y))
REPLACE(sin, (double x), (x))
REPLACE(sinh, (double x), (x))
REPLACE(tan, (double x), (x))
REPLACE(tanh, (double x), (x))

// Microsoft's headers import this one from their DLL, where there is one, and a second definition would not link.
#if !defined(_MSC_VER) || !defined(_DLL)
REPLACE(log2, (double x), (x))
#endif

extern "C" void foesmith_link_math() {}
