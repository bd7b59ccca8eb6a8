//! Which states and transitions the scenario tests have reached.

use std::collections::BTreeMap;

use crate::diagnostic::place;
use crate::project::PLAYER_SCRIPT;
use crate::script::Coverage;

/// By script, over all the tests so far.
#[derive(Default)]
pub(crate) struct SuiteCoverage(BTreeMap<String, Coverage>);

impl SuiteCoverage {
    /// The behaviours of a scene, with nothing reached.
    pub(super) fn new(of_scene: impl Iterator<Item = Coverage>) -> Self {
        let mut coverage = Self::default();
        coverage.add(of_scene);
        for Coverage { states, transitions, .. } in coverage.0.values_mut() {
            states.fill(false);
            transitions.fill(false);
        }
        coverage
    }

    pub(super) fn add(&mut self, of_scene: impl IntoIterator<Item = Coverage>) {
        for seen in of_scene.into_iter().filter(|seen| seen.chart.script != PLAYER_SCRIPT) {
            if let Some(all) = self.0.get_mut(&seen.chart.script) {
                let states = all.states.iter_mut().zip(seen.states);
                states.chain(all.transitions.iter_mut().zip(seen.transitions)).for_each(|(ever, now)| *ever |= now);
            } else {
                self.0.insert(seen.chart.script.clone(), seen);
            }
        }
    }

    /// The states and transitions that no test has reached, each with its place. Scripts that have not run at all are
    /// listed only if `with_untouched`.
    pub fn unreached(&self, with_untouched: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for Coverage { chart, states, transitions } in self.0.values() {
            if !states[0] {
                lines.extend(with_untouched.then(|| format!("{}: the whole behaviour", chart.file)));
                continue;
            }
            for (state, _) in chart.states.iter().zip(states).filter(|(_, entered)| !**entered) {
                lines.push(format!("{}: state {}", place(&chart.file, state.line), state.name));
            }
            for (transition, _) in chart.transitions.iter().zip(transitions).filter(|(_, taken)| !**taken) {
                let [from, to] = [transition.from, transition.to].map(|state| &chart.states[state].name);
                let place = place(&transition.file, transition.line);
                lines.push(format!("{place}: transition {from} -> {to} ({})", transition.label));
            }
        }
        lines
    }
}
