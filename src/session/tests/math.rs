//! Lua's inexact functions are the `libm` crate's, however they are reached.

use super::rig::*;

#[test]
fn lua_gives_the_bits_of_the_libm_crate_when_running_and_when_folding_constants() {
    type Formula = fn(f64) -> f64;
    let rows: [(&str, Formula); 16] = [
        ("math.acos(X / 9)", |x| libm::acos(x / 9.0)),
        ("math.asin(X / 9)", |x| libm::asin(x / 9.0)),
        ("math.atan(X)", |x| libm::atan2(x, 1.0)),
        ("math.atan2(X, -3)", |x| libm::atan2(x, -3.0)),
        ("math.cos(X)", libm::cos),
        ("math.cosh(X)", libm::cosh),
        ("math.exp(X)", libm::exp),
        ("math.log(X)", libm::log),
        ("math.log(X, 3)", |x| libm::log(x) / libm::log(3.0)),
        ("math.log10(X)", libm::log10),
        ("math.pow(X, 1.7)", |x| libm::pow(x, 1.7)),
        ("X ^ 1.7", |x| libm::pow(x, 1.7)),
        ("math.sin(X)", libm::sin),
        ("math.sinh(X)", libm::sinh),
        ("math.tan(X)", libm::tan),
        ("math.tanh(X)", libm::tanh),
    ];
    // Platforms disagree on a few arguments in a hundred.
    let arguments = || (1..300).map(|step| f64::from(step) / 37.0);
    each_row(rows, |(expression, expected)| {
        let checks = arguments().map(|x| {
            let [folded, run] = [format!("{x}"), format!("tonumber('{x}')")].map(|x| expression.replace('X', &x));
            format!("assert({folded} == {0} and {run} == {0})\n", expected(x))
        });
        Rig::new(&(checks.collect::<String>() + "return {}")).assert_sound();
    });
}
