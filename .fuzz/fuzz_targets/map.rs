#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| foesmith::fuzzing::map(text));
