//! A running mean with its 95% confidence interval: Student's t for numbers, and Wilson's score interval for booleans.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::project::Value;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// Welford's algorithm, which keeps no values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    pub count: u64,
    pub value: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
    has_numbers: bool,
    /// It is of amounts that cannot be negative.
    is_tally: bool,
}

/// A result as a number, with booleans as 1 and 0.
pub(super) fn number_of(result: &Value) -> f64 {
    match *result {
        Value::Number(number) => number,
        _ => f64::from(u8::from(*result == Value::Bool(true))),
    }
}

impl Mean {
    pub fn add(&mut self, result: &Value) {
        let (number, before) = (number_of(result), self.value);
        self.has_numbers |= matches!(result, Value::Number(_));
        self.count += 1;
        self.value += (number - before) / self.count as f64;
        self.squares += (number - before) * (number - self.value);
    }

    /// The mean of a tally over `count` runs, of which those not yet added had 0.
    pub(super) fn padded_with_zeros(self, count: u64) -> Self {
        let share = self.count as f64 / count.max(1) as f64;
        let squares = self.squares + self.value * self.value * share * (count - self.count) as f64;
        Self { count, value: self.value * share, squares, has_numbers: true, is_tally: true }
    }

    pub fn is_of_booleans(&self) -> bool {
        !self.has_numbers
    }

    /// `None` with too few values to tell.
    pub(super) fn interval(&self) -> Option<(f64, f64)> {
        let (count, mean) = (self.count as f64, self.value);
        if self.is_of_booleans() && self.count > 0 {
            let (weight, variance) = (Z * Z / count, (mean * (1.0 - mean)).max(0.0));
            let (middle, half) = (mean + weight / 2.0, (weight * variance + weight * weight / 4.0).sqrt());
            let bound = |end: f64| (end / (1.0 + weight)).clamp(0.0, 1.0);
            return Some((bound(middle - half), bound(middle + half)));
        }
        let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
        let half = t * (self.squares / (count - 1.0) / count).sqrt();
        Some((if self.is_tally { (mean - half).max(0.0) } else { mean - half }, mean + half))
    }

    /// Whether `target` may be the true mean.
    pub(super) fn allows(&self, target: f64) -> bool {
        let rounding = 1e-9 * target.abs().max(self.value.abs());
        self.interval().is_none_or(|(low, high)| (low - rounding..=high + rounding).contains(&target))
    }

    /// A number with as many decimals as the mean is shown with: three digits or more.
    pub(super) fn rounded(&self, number: f64) -> String {
        match self.value.abs() {
            size if size >= 1e9 || (size > 0.0 && size < 1e-4) => format!("{number:.2e}"),
            size if size >= 100.0 => format!("{number:.0}"),
            size if size >= 10.0 => format!("{number:.1}"),
            size if size >= 0.1 || size == 0.0 => format!("{number:.2}"),
            size if size >= 0.01 => format!("{number:.3}"),
            _ => format!("{number:.5}"),
        }
    }

    /// The interval in brackets, or nothing.
    pub(super) fn interval_text(&self) -> String {
        self.interval()
            .map_or_else(String::new, |(low, high)| format!("[{}, {}]", self.rounded(low), self.rounded(high)))
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{} {}", self.rounded(self.value), self.interval_text()).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(results: impl IntoIterator<Item = Value>) -> Mean {
        let mut mean = Mean::default();
        results.into_iter().for_each(|result| mean.add(&result));
        mean
    }

    #[test]
    fn numbers_get_students_interval() {
        // The standard error is the root of 2, and t for four degrees of freedom is 2.776.
        let numbers = [2.0, 4.0, 6.0, 8.0, 10.0];
        assert_eq!(mean_of(numbers.map(Value::Number)).to_string(), "6.00 [2.07, 9.93]");
        let (low, high) = mean_of(numbers.map(|number| Value::Number(number + 1e12))).interval().unwrap();
        assert!((high - low - 7.853).abs() < 0.002);
        assert_eq!(mean_of([Value::Number(1234.5678)]).to_string(), "1235");
        let (low, high) = mean_of((0..1_000_000).map(|index| Value::Number((index % 2).into()))).interval().unwrap();
        assert!((high - low - 0.001_96).abs() < 1e-6);
    }

    #[test]
    fn booleans_get_wilsons_interval() {
        for (wins, runs, text) in
            [(8, 10, "0.80 [0.49, 0.94]"), (0, 20, "0.00 [0.00, 0.16]"), (20, 20, "1.00 [0.84, 1.00]")]
        {
            assert_eq!(mean_of((0..runs).map(|run| Value::Bool(run < wins))).to_string(), text);
        }
    }

    #[test]
    fn padding_is_the_same_as_adding_zeros() {
        let numbers = [30.0, 31.0, 29.0, 35.0, 28.0, 30.0, 0.0, 0.0].map(Value::Number);
        assert_eq!(mean_of(numbers[..6].to_vec()).padded_with_zeros(8).to_string(), mean_of(numbers).to_string());
    }
}
