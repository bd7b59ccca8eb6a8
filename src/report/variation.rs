//! A setting and the values to try for it, as `--vary` gives them.

use std::str::FromStr;

use crate::diagnostic::Diagnostic;
use crate::project::Override;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variation {
    /// `KIND.KEY`, or `KIND.KEY.FIELD`.
    pub name: String,
    pub(super) values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    /// Each as it was typed.
    List(Vec<String>),
    Range {
        low: f64,
        high: f64,
        step: Option<f64>,
        /// Both ends were typed as whole numbers.
        is_whole: bool,
    },
}

/// Evenly spaced numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps {
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) step: f64,
}

impl Steps {
    /// The index of the last number that is not past `high`.
    pub(super) fn last(&self) -> u64 {
        ((self.high - self.low) / self.step + 1e-6) as u64
    }

    /// Rounded far below the step, so that three steps of 0.1 are 0.3.
    pub(super) fn value(&self, index: u64) -> f64 {
        let (exact, decimals) = (self.low + index as f64 * self.step, (6.0 - libm::log10(self.step)) as usize);
        format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0
    }
}

/// An error about `--vary`.
pub(super) fn refusal(message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Variation::FLAG, None, message).with_hint(hint)
}

impl Variation {
    /// Stands for the file in its diagnostics, like [`Override::FLAG`].
    pub(super) const FLAG: &str = "--vary";

    /// The override for one value, written as for `--set`.
    pub(super) fn setting(&self, value: &str) -> Override {
        format!("{}={value}", self.name)
            .parse()
            .expect("the name and listed values were checked, and numbers are finite")
    }
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = "write KIND.KEY=A,B,C or KIND.KEY=A..B:STEP, as in golem.hp=1000..3000:500";
        let (name, typed) = text.split_once('=').ok_or(malformed)?;
        let (name, typed) = (name.split('.').map(str::trim).collect::<Vec<_>>().join("."), typed.trim());
        format!("{name}=0").parse::<Override>().map_err(|_| malformed)?;
        let is_range = typed.contains("..") && typed.starts_with(|first: char| "0123456789+-.".contains(first));
        let values = if is_range { range(typed).ok_or(malformed)?? } else { list(&name, typed, malformed)? };
        Ok(Self { name, values })
    }
}

/// `None` if it is not written as a range.
fn range(typed: &str) -> Option<Result<Values, &'static str>> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.abs() <= 1e15);
    let (ends, step) = match typed.split_once(':') {
        Some((ends, step)) => (ends, Some(number(step)?)),
        None => (typed, None),
    };
    let (low, high) = ends.split_once("..").filter(|_| !ends.contains("..."))?;
    let is_whole = [low, high].iter().all(|end| end.trim().parse::<i64>().is_ok());
    let (low, high) = (number(low)?, number(high)?);
    Some(match step {
        _ if low > high => Err("write the lower end of the range first"),
        Some(step) if step <= 0.0 => Err("the step must be above 0"),
        _ => Ok(Values::Range { low, high, step, is_whole }),
    })
}

/// Splits at the commas that are not inside a list, a table or quotes.
fn list(name: &str, typed: &str, malformed: &str) -> Result<Values, String> {
    let (mut values, mut start) = (Vec::new(), 0);
    for end in typed.match_indices(',').map(|(comma, _)| comma).chain([typed.len()]) {
        let value = typed[start..end].trim();
        match format!("{name}={value}").parse::<Override>() {
            Ok(_) => {
                values.push(value.to_owned());
                start = end + 1;
            }
            Err(_) if value.is_empty() => return Err(malformed.to_owned()),
            Err(why) if end == typed.len() => return Err(why),
            Err(_) => (),
        }
    }
    Ok(Values::List(values))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(typed: &str) -> Result<Vec<String>, String> {
        Ok(match typed.parse::<Variation>()?.values {
            Values::List(values) => values,
            Values::Range { low, high, step, .. } => {
                let steps = Steps { low, high, step: step.unwrap_or(1.0) };
                (0..=steps.last()).map(|index| steps.value(index).to_string()).collect()
            }
        })
    }

    #[test]
    fn ranges_include_both_ends_and_lists_keep_their_values_whole() {
        let rows: [(&str, &[&str]); 7] = [
            ("a.b=1000..3000:1000", &["1000", "2000", "3000"]),
            ("a.b=-0.3..0.3:0.1", &["-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]),
            ("a.b = 1 .. 10 : 4", &["1", "5", "9"]),
            ("a.b=2..2:1", &["2"]),
            ("a.b=1, 2.5,true", &["1", "2.5", "true"]),
            ("a.b=[1, 2],{ x = 1, y = 2 },\"a,b\"", &["[1, 2]", "{ x = 1, y = 2 }", "\"a,b\""]),
            ("a.b.c=wait...,go", &["wait...", "go"]),
        ];
        for (typed, expected) in rows {
            assert_eq!(values(typed).unwrap(), expected, "{typed}");
        }
    }

    #[test]
    fn mistakes_are_refused() {
        for typed in [
            "hp=1,2",
            "a.b",
            "a.b=",
            "a.b=1,,2",
            "a.b=3..1:1",
            "a.b=1..3:0",
            "a.b=0...5",
            "a.b=1..inf:1",
            "a.b=1..3,5",
            "a.b=[1,2",
        ] {
            assert!(values(typed).is_err(), "{typed}");
        }
    }
}
