//! How often the whole search does as well on permuted responses.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Fit, Found, Learner, Problem, Slot};
use crate::data::BitSet;
use crate::stats::random::{generator, permutation, permutation_within};

/// The searches of some permuted responses.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Permuted {
    /// For each permutation, the best score of each slot.
    best: Vec<Vec<f64>>,
    pub scored: u64,
}

impl Permuted {
    pub fn run(problem: Problem, indices: Range<usize>, within_tissue: bool, report: &dyn Fn(f64)) -> Self {
        let (outcome, slots) = (problem.outcome, problem.slots());
        let members: Vec<usize> = outcome.measured.members().collect();
        let tissues = outcome.tissue.as_ref().filter(|_| within_tissue).map(|tissue| tissue.groups());
        let tissues = tissues.map(|groups| members.iter().map(|&sample| groups[sample]).collect::<Vec<_>>());
        let mut learner = Learner::new(problem, &outcome.measured);
        let mut permuted = Self { best: Vec::new(), scored: 0 };
        for index in indices.clone() {
            let generator = &mut generator(problem.plan.settings.seed, "rule permutation", index);
            let order = match &tissues {
                Some(tissues) => permutation_within(tissues, generator),
                None => permutation(members.len(), generator),
            };
            let (mut scores, mut responders) = (outcome.scores.clone(), BitSet::empty(outcome.scores.len()));
            for (&sample, source) in members.iter().zip(order.into_iter().map(|place| members[place])) {
                scores[sample] = outcome.scores[source];
                if outcome.responders.contains(source) {
                    responders.insert(sample);
                }
            }
            let fit = learner.fit_permuted(&scores, &responders);
            permuted.best.push(slots.iter().map(|&slot| fit.best_score(slot)).collect());
            permuted.scored += fit.scored;
            report(permuted.best.len() as f64 / indices.len() as f64);
        }
        permuted
    }
}

/// Westfall and Young's min-p: a rule is compared with the permuted best of its own slot, and that p-value with the
/// smallest that each permutation reaches in any slot.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Null {
    slots: Vec<Slot>,
    /// For each slot, the permuted best scores in ascending order.
    sorted: Vec<Vec<f64>>,
    /// For each permutation, its best rank in any slot, with the real response among those ranked. Ascending.
    best_ranks: Vec<usize>,
    pub scored: u64,
}

impl Null {
    pub fn new(slots: Vec<Slot>, real: &Fit, batches: &[&Permuted]) -> Self {
        let runs = || batches.iter().flat_map(|batch| &batch.best);
        let mut sorted: Vec<Vec<f64>> = (0..slots.len()).map(|slot| runs().map(|run| run[slot]).collect()).collect();
        sorted.iter_mut().for_each(|scores| scores.sort_unstable_by(f64::total_cmp));
        let real: Vec<f64> = slots.iter().map(|&slot| real.best_score(slot)).collect();
        let best_rank = |run: &Vec<f64>| {
            let rank = |slot: usize| at_least(&sorted[slot], run[slot]) + usize::from(real[slot] >= run[slot]);
            (0..slots.len()).map(rank).min().unwrap_or(0)
        };
        let mut best_ranks: Vec<usize> = runs().map(best_rank).collect();
        best_ranks.sort_unstable();
        Self { slots, sorted, best_ranks, scored: batches.iter().map(|batch| batch.scored).sum() }
    }

    pub fn permutations(&self) -> usize {
        self.best_ranks.len()
    }

    /// The family-wise p-value of a rule that the real search listed.
    pub fn p(&self, found: &Found) -> f64 {
        let rank = 1 + at_least(self.scores(found.slot), found.score);
        (1 + self.best_ranks.partition_point(|&other| other <= rank)) as f64 / (1 + self.permutations()) as f64
    }

    /// The p-value of the search as a whole.
    pub fn least_p(&self, real: &Fit) -> f64 {
        real.rules.iter().map(|found| self.p(found)).fold(1.0, f64::min)
    }

    /// A slot's permuted best scores, ascending.
    pub fn scores(&self, slot: Slot) -> &[f64] {
        self.slots.iter().position(|&own| own == slot).map_or(&[], |place| &self.sorted[place])
    }
}

fn at_least(sorted: &[f64], score: f64) -> usize {
    sorted.len() - sorted.partition_point(|&other| other < score)
}
