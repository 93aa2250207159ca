//! Nested cross-validation: how the search does on samples that it has not seen, and which rule to recommend.

use serde::{Deserialize, Serialize};

use super::accuracy::Z_95;
use super::{Learner, Outcome, Problem, Rule, Slot};
use crate::data::BitSet;
use crate::order::Order;
use crate::stats::distributions::normal_two_sided;
use crate::stats::random::{generator, permutation};
use crate::stats::summary::{mean, standard_deviation};

pub const FOLDS: usize = 5;
/// Inside each training set, the choice of a slot rests on this many rounds of cross-validation.
const INNER_REPEATS: usize = 2;
/// A smaller rule is preferred when it gives up no more balanced accuracy than this.
const NEGLIGIBLE: f64 = 0.01;
/// Rules fitted to the responders replace guided ones when they lead by this many standard errors.
const CLEAR_LEAD: f64 = 1.0;
/// From this held-out accuracy there is little noise for the ridge model to smooth, and any lead will do.
const CLEAN: f64 = 0.85;

/// Deals the responders, and then the others, into folds.
pub fn stratified_folds(outcome: &Outcome, among: &BitSet, seed: u64, (purpose, index): (&str, usize)) -> Vec<BitSet> {
    let members: Vec<usize> = among.members().collect();
    let order = permutation(members.len(), &mut generator(seed, purpose, index));
    let mut shuffled: Vec<usize> = order.into_iter().map(|place| members[place]).collect();
    shuffled.order_by_key(|&sample| outcome.responders.contains(sample));
    let fold = |first| BitSet::from_members(among.universe(), shuffled.iter().copied().skip(first).step_by(FOLDS));
    (0..FOLDS).map(fold).collect()
}

/// One search with some samples held out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fold {
    /// Each slot's champion, if it has one.
    rules: Vec<Option<Rule>>,
    /// For each slot, the held-out samples that its champion calls.
    calls: Vec<BitSet>,
    /// The held-out samples whose tissue responds more often than average in training.
    tissue_calls: BitSet,
    /// The slot that a cross-validation within the training samples recommends.
    chosen: usize,
    scored: u64,
}

impl Fold {
    /// The `index`th fold of all repeats.
    pub fn nested(problem: Problem, index: usize) -> Self {
        let (outcome, seed) = (problem.outcome, problem.plan.settings.seed);
        let held_out =
            &stratified_folds(outcome, &outcome.measured, seed, ("rule folds", index / FOLDS))[index % FOLDS];
        let training = outcome.measured.difference(held_out);
        let splits = (0..INNER_REPEATS).flat_map(|repeat| {
            stratified_folds(outcome, &training, seed, ("inner folds", index * INNER_REPEATS + repeat))
        });
        let inner: Vec<Self> = splits.map(|inner| Self::plain(problem, &training.difference(&inner), &inner)).collect();
        let inner: Vec<&Self> = inner.iter().collect();
        let slots = problem.slots();
        let chosen = recommend(&slots, &by_slot(outcome, &training, &inner, slots.len()));
        let outer = Self::plain(problem, &training, held_out);
        Self { chosen, scored: outer.scored + inner.iter().map(|fold| fold.scored).sum::<u64>(), ..outer }
    }

    fn plain(problem: Problem, training: &BitSet, held_out: &BitSet) -> Self {
        let fit = Learner::new(problem, training).fit();
        let champions: Vec<_> = problem.slots().into_iter().map(|slot| fit.champion(slot)).collect();
        let nobody = BitSet::empty(held_out.universe());
        Self {
            rules: champions.iter().map(|found| found.map(|found| found.rule.clone())).collect(),
            calls: champions
                .iter()
                .map(|found| found.map_or(&nobody, |found| &found.called).intersection(held_out))
                .collect(),
            tissue_calls: responsive_tissues(problem.outcome, training).intersection(held_out),
            chosen: 0,
            scored: fit.scored,
        }
    }
}

fn responsive_tissues(outcome: &Outcome, training: &BitSet) -> BitSet {
    let Some(tissue) = &outcome.tissue else { return BitSet::empty(training.universe()) };
    let (groups, rate) = (tissue.groups(), outcome.responders.count_shared(training) as f64 / training.count() as f64);
    let mut excess = vec![0.0; tissue.levels.len() + 1];
    for sample in training.members() {
        excess[groups[sample]] += f64::from(u8::from(outcome.responders.contains(sample))) - rate;
    }
    BitSet::from_fn(groups.len(), |sample| excess[groups[sample]] > 0.0)
}

/// A held-out figure, with the standard error that comes from having only these samples.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Uncertain {
    pub value: f64,
    pub error: f64,
}

impl Uncertain {
    /// 95%.
    pub fn interval(self) -> (f64, f64) {
        (self.value - Z_95 * self.error, self.value + Z_95 * self.error)
    }

    /// The one-sided p-value of being above 0.
    fn p_above_zero(self) -> f64 {
        let tail = if self.value == 0.0 { 0.5 } else { normal_two_sided(self.value / self.error) / 2.0 };
        if self.value > 0.0 { tail } else { 1.0 - tail }
    }
}

/// How often each responder, and each other sample, was called rightly while held out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record([Vec<f64>; 2]);

impl Record {
    fn new(outcome: &Outcome, among: &BitSet, calls: &[&BitSet]) -> Self {
        let mut times = vec![0.0; among.universe()];
        calls.iter().flat_map(|called| called.members()).for_each(|sample| times[sample] += 1.0);
        let share = |sample: usize| times[sample] / (calls.len() / FOLDS) as f64;
        let responders = among.intersection(&outcome.responders).members().map(share).collect();
        Self([responders, among.difference(&outcome.responders).members().map(|sample| 1.0 - share(sample)).collect()])
    }

    pub fn sensitivity(&self) -> f64 {
        mean(&self.0[0])
    }

    pub fn specificity(&self) -> f64 {
        mean(&self.0[1])
    }

    /// Balanced accuracy.
    pub fn accuracy(&self) -> Uncertain {
        let variance = |shares: &Vec<f64>| standard_deviation(shares).powi(2) / shares.len() as f64;
        let value = (self.sensitivity() + self.specificity()) / 2.0;
        // A sample sways the rules that call the others as they sway the rule that calls it, which can double the variance.
        Uncertain { value, error: (2.0 * self.0.iter().map(variance).sum::<f64>()).sqrt() / 2.0 }
    }

    /// The difference in balanced accuracy, paired by sample.
    pub fn lead_over(&self, other: &Self) -> Uncertain {
        Self([0, 1].map(|class| self.0[class].iter().zip(&other.0[class]).map(|(a, b)| a - b).collect())).accuracy()
    }
}

fn by_slot(outcome: &Outcome, among: &BitSet, folds: &[&Fold], slots: usize) -> Vec<Record> {
    let calls = |slot: usize| folds.iter().map(|fold| &fold.calls[slot]).collect::<Vec<_>>();
    (0..slots).map(|slot| Record::new(outcome, among, &calls(slot))).collect()
}

/// The smallest guided rule that is about as good as any, unless a rule fitted to the responders is clearly better.
///
/// Taking the best of all slots does worse on new samples: their differences are mostly noise.
fn recommend(slots: &[Slot], records: &[Record]) -> usize {
    let accuracy: Vec<f64> = records.iter().map(|record| record.accuracy().value).collect();
    let smallest_good = |guided: bool| {
        let family = || (0..slots.len()).filter(move |&slot| slots[slot].guided == guided);
        let best = family().map(|slot| accuracy[slot]).fold(f64::NEG_INFINITY, f64::max);
        family().find(|&slot| accuracy[slot] >= best - NEGLIGIBLE)
    };
    let direct = smallest_good(false).unwrap_or(0);
    let holds = |&guided: &usize| {
        let lead = records[direct].lead_over(&records[guided]);
        lead.value < if accuracy[direct] >= CLEAN { 0.0 } else { CLEAR_LEAD * lead.error }
    };
    smallest_good(true).filter(holds).unwrap_or(direct)
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Validation {
    pub slots: Vec<Slot>,
    /// For each slot.
    pub records: Vec<Record>,
    /// The place in `slots` of the one recommended.
    pub recommended: usize,
    /// Of recommending a rule, with the choice of its slot made anew within each training set.
    pub nested: Record,
    pub tissue_alone: Option<Record>,
    /// The recommended slot's champion in each fold.
    pub resampled: Vec<Option<Rule>>,
    pub scored: u64,
}

impl Validation {
    pub fn new(problem: Problem, folds: &[&Fold]) -> Self {
        let (outcome, slots) = (problem.outcome, problem.slots());
        let records = by_slot(outcome, &outcome.measured, folds, slots.len());
        let recommended = recommend(&slots, &records);
        let record = |calls: fn(&Fold) -> &BitSet| {
            Record::new(outcome, &outcome.measured, &folds.iter().map(|fold| calls(fold)).collect::<Vec<_>>())
        };
        Self {
            nested: record(|fold| &fold.calls[fold.chosen]),
            tissue_alone: outcome.tissue.is_some().then(|| record(|fold| &fold.tissue_calls)),
            resampled: folds.iter().map(|fold| fold.rules[recommended].clone()).collect(),
            scored: folds.iter().map(|fold| fold.scored).sum(),
            slots,
            records,
            recommended,
        }
    }

    pub fn of(&self, slot: Slot) -> Option<&Record> {
        self.slots.iter().position(|&own| own == slot).map(|place| &self.records[place])
    }

    /// The p-value of the recommended rule's lead over the smallest rule, however that one is fitted.
    pub fn p_lead(&self) -> f64 {
        let smallest = self.slots.iter().zip(&self.records).filter(|(slot, _)| slot.size == self.slots[0].size);
        smallest.map(|(_, record)| self.nested.lead_over(record).p_above_zero()).fold(0.0, f64::max)
    }

    /// The smallest rule fitted to the responders: the best single feature, unless the plan needs several.
    pub fn simplest(&self) -> &Record {
        &self.records[0]
    }
}
