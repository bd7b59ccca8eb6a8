//! The seeds that `--seeds` names.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The most runs that one sweep may make, and so the most seeds.
pub(super) const MAX_RUNS: u64 = 10_000_000;

/// Consecutive seeds, at least one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seeds {
    pub first: u64,
    pub count: u64,
}

impl Seeds {
    pub fn iter(self) -> RangeInclusive<u64> {
        self.first..=self.first + (self.count - 1)
    }
}

impl FromStr for Seeds {
    type Err = String;

    /// Reads `N`, which is `1..N`, or `A..B` with both ends.
    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or(("1", text));
        match (first.trim().parse::<u64>(), last.trim().parse::<u64>()) {
            (Ok(first), Ok(last)) if first <= last && last - first < MAX_RUNS => {
                Ok(Self { first, count: last - first + 1 })
            }
            (Ok(first), Ok(last)) if first <= last => Err(format!("that is too many: the limit is {MAX_RUNS} runs")),
            _ => Err("write how many seeds, as in 100, or the first and the last, as in 101..200".into()),
        }
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "seed {}", self.first),
            _ => write!(f, "seeds {}..{}", self.first, self.iter().end()),
        }
    }
}
