//! Finds where a noisy mean meets a target, by bisection with a sequential test at each value.
//!
//! A value is run on N seeds, and on up to 4N while its interval still holds the target. So values far from the answer
//! are cheap, and noise rarely sends the search the wrong way. A value that passes is run on 4N seeds that no run has
//! had. If it fails there, the search goes on.

use crate::report::variation::Steps;
use crate::report::{Mean, Seeds};

/// The seeds that a value has had after each round, in multiples of N.
const SEED_MULTIPLES: [u64; 3] = [1, 2, MAX_MULTIPLE];
const MAX_MULTIPLE: u64 = 4;
/// If the ends do not enclose the target, the range is cut into this many parts, since the mean may turn back.
const SCAN_PARTS: u64 = 4;

/// A value's mean result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    index: u64,
    pub value: f64,
    pub mean: Mean,
    pub seeds: Seeds,
    /// Whether no other run had these seeds.
    pub is_fresh: bool,
}

#[derive(Debug)]
pub(crate) enum Verdict {
    /// On fresh seeds, its interval holds the target.
    Confirmed(Probe),
    /// The mean passes the target between two neighbouring values. `nearer` is one of them, on fresh seeds.
    Between { neighbours: [Probe; 2], nearer: Probe },
    /// Every mean was on one side of the target. This one came closest.
    OutOfReach(Probe),
}

pub(super) trait Sampler {
    type Error;

    /// Adds the results of one value on these seeds to `mean`.
    fn sample(&mut self, value: f64, seeds: Seeds, mean: &mut Mean) -> Result<(), Self::Error>;

    /// Called when a value has had all its seeds.
    fn finish(&mut self, probe: &Probe) -> Result<(), Self::Error>;
}

struct Search<'a, S> {
    sampler: &'a mut S,
    steps: Steps,
    target: f64,
    seeds: Seeds,
    /// How many seeds, from the first, are no longer fresh.
    used: u64,
}

pub(super) fn search<S: Sampler>(
    sampler: &mut S,
    steps: Steps,
    target: f64,
    seeds: Seeds,
) -> Result<Verdict, S::Error> {
    let mut search = Search { sampler, steps, target, seeds, used: MAX_MULTIPLE * seeds.count };
    let is_above = |probe: &Probe| probe.mean.value > target;
    let miss = |probe: &Probe| (probe.mean.value - target).abs();
    let closer = |a: Probe, b: Probe| if miss(&b) < miss(&a) { b } else { a };

    let first = search.probe(0)?;
    let (mut probes, mut crossing) = (vec![first], None);
    for index in [SCAN_PARTS].into_iter().chain(1..SCAN_PARTS).map(|part| steps.last() * part / SCAN_PARTS) {
        if crossing.is_none() && probes.iter().all(|probe| probe.index != index) {
            let probe = search.probe(index)?;
            let before = probes.iter().rfind(|earlier| earlier.index < index).copied().unwrap_or(first);
            crossing = (is_above(&probe) != is_above(&first)).then_some((before, probe));
            probes.push(probe);
        }
    }
    let Some((mut left, mut right)) = crossing else {
        let closest = search.confirmed_if_plausible(probes.into_iter().fold(first, closer))?;
        return Ok(if closest.mean.allows(target) {
            Verdict::Confirmed(closest)
        } else {
            Verdict::OutOfReach(closest)
        });
    };

    while right.index - left.index > 1 {
        let middle = search.probe(left.index.midpoint(right.index))?;
        let middle = search.confirmed_if_plausible(middle)?;
        if middle.mean.allows(target) {
            return Ok(Verdict::Confirmed(middle));
        }
        *(if is_above(&middle) == is_above(&left) { &mut left } else { &mut right }) = middle;
    }
    let nearer = search.on_fresh_seeds(closer(left, right))?;
    Ok(if nearer.mean.allows(target) {
        Verdict::Confirmed(nearer)
    } else {
        Verdict::Between { neighbours: [left, right], nearer }
    })
}

impl<S: Sampler> Search<'_, S> {
    fn probe(&mut self, index: u64) -> Result<Probe, S::Error> {
        let (value, mut mean, mut done) = (self.steps.value(index), Mean::default(), 0);
        for total in SEED_MULTIPLES.map(|multiple| multiple * self.seeds.count) {
            self.sampler.sample(value, Seeds { first: self.seeds.first + done, count: total - done }, &mut mean)?;
            done = total;
            if mean.count == 0 || !mean.allows(self.target) {
                break;
            }
        }
        let probe = Probe { index, value, mean, seeds: Seeds { count: done, ..self.seeds }, is_fresh: false };
        self.sampler.finish(&probe).map(|()| probe)
    }

    fn confirmed_if_plausible(&mut self, probe: Probe) -> Result<Probe, S::Error> {
        if probe.mean.allows(self.target) { self.on_fresh_seeds(probe) } else { Ok(probe) }
    }

    fn on_fresh_seeds(&mut self, probe: Probe) -> Result<Probe, S::Error> {
        let seeds = Seeds { first: self.seeds.first + self.used, count: MAX_MULTIPLE * self.seeds.count };
        self.used += seeds.count;
        let mut probe = Probe { mean: Mean::default(), seeds, is_fresh: true, ..probe };
        self.sampler.sample(probe.value, seeds, &mut probe.mean)?;
        self.sampler.finish(&probe).map(|()| probe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Value;

    /// A result as a function of the value and of a number from 0 to 1 that chance picks for each run.
    struct Model(fn(f64, f64) -> Value, Vec<Probe>);

    impl Sampler for Model {
        type Error = ();

        fn sample(&mut self, value: f64, seeds: Seeds, mean: &mut Mean) -> Result<(), ()> {
            let chance =
                |seed: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&value.to_le_bytes(), seed) as f64 / u64::MAX as f64;
            seeds.iter().for_each(|seed| mean.add(&self.0(value, chance(seed))));
            Ok(())
        }

        fn finish(&mut self, probe: &Probe) -> Result<(), ()> {
            self.1.push(*probe);
            Ok(())
        }
    }

    /// Searches the whole numbers up to 1,000.
    fn verdict(result: fn(f64, f64) -> Value, target: f64, first: u64) -> Verdict {
        let mut model = Model(result, Vec::new());
        let verdict =
            search(&mut model, Steps { low: 0.0, high: 1000.0, step: 1.0 }, target, Seeds { first, count: 50 });
        for (index, fresh) in model.1.iter().enumerate().filter(|(_, probe)| probe.is_fresh) {
            assert!(model.1[..index].iter().all(|earlier| *earlier.seeds.iter().end() < fresh.seeds.first));
        }
        verdict.unwrap()
    }

    #[test]
    fn a_win_rate_is_met_through_noise() {
        let misses = (1..=200).map(|search| {
            let target = 0.2 + 0.003 * search as f64;
            match verdict(|value, chance| Value::Bool(chance > value / 1000.0), target, search * 100_000) {
                Verdict::Confirmed(probe) | Verdict::Between { nearer: probe, .. } => {
                    (1.0 - probe.value / 1000.0 - target).abs()
                }
                other => panic!("{other:?}"),
            }
        });
        let mut misses: Vec<f64> = misses.collect();
        misses.sort_by(f64::total_cmp);
        assert!(misses[100] < 0.04 && misses[190] < 0.09 && misses[199] < 0.15, "{misses:?}");
    }

    #[test]
    fn without_noise_the_answer_is_exact_or_the_nearer_neighbour() {
        let square = |value: f64, _| Value::Number(value * value);
        assert!(matches!(verdict(square, 119_716.0, 1), Verdict::Confirmed(probe) if probe.value == 346.0));
        assert!(matches!(verdict(square, 120_400.0, 1), Verdict::Between { nearer, .. } if nearer.value == 347.0));
        assert!(matches!(verdict(square, 1e6, 1), Verdict::Confirmed(probe) if probe.value == 1000.0));
        assert!(matches!(verdict(square, 2e6, 1), Verdict::OutOfReach(probe) if probe.value == 1000.0));
    }

    #[test]
    fn a_target_that_only_the_middle_of_the_range_reaches_is_found() {
        let hump = |value: f64, _| Value::Number(500.0 - (value - 500.0).abs());
        assert!(matches!(verdict(hump, 400.0, 1), Verdict::Confirmed(probe) if probe.value == 400.0));
    }
}
