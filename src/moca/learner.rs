//! Everything that looks at the response, in one step that folds and permutations repeat.

use serde::{Deserialize, Serialize};

use super::search::{Candidate, Effort, Goal, Partner, Search};
use super::sites::SiteOptimiser;
use super::{Confusion, Kinship, Library, Marker, Outcome, Plan, Rule, Slot};
use crate::data::BitSet;
use crate::glds::Preset;
use crate::order::Order;
use crate::stats::fdr::{FdrCurve, evidence};
use crate::stats::fisher::FisherCache;
use crate::stats::random::generator;

/// How many rules of each size are listed. The paper's blind test takes the top 25.
pub const LISTED: usize = 25;
/// Guided rules are tested on the best of their list, so a short list keeps the test sharp.
const LISTED_GUIDED: usize = 5;

/// One drug's search.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub library: &'a Library,
    /// Present when rules are also fitted to the ridge model.
    pub kinship: Option<&'a Kinship>,
    pub outcome: &'a Outcome,
    pub plan: &'a Plan,
}

impl Problem<'_> {
    /// Those fitted to the responders come first, and sizes ascend.
    pub fn slots(&self) -> Vec<Slot> {
        let families = [false, true].into_iter().take(1 + usize::from(self.kinship.is_some()));
        let sizes = self.plan.needs.len().max(1)..=self.plan.settings.max_size;
        families.flat_map(|guided| sizes.clone().map(move |size| Slot { guided, size })).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Found {
    pub rule: Rule,
    pub slot: Slot,
    /// Among all samples, held-out ones included.
    pub called: BitSet,
    /// On the training samples.
    pub table: Confusion,
    /// The objective's value for that table.
    pub score: f64,
    /// What its search ranked it by.
    pub rank: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fit {
    /// Slot by slot, the best first.
    pub rules: Vec<Found>,
    pub scored: u64,
    /// The paper's false discovery rate over the rules tried, if its optimiser ran on the real response.
    pub published_fdr: Option<FdrCurve>,
}

impl Fit {
    /// The rule that the search puts first when it may use up to the slot's size. The smaller wins a tie.
    pub fn champion(&self, slot: Slot) -> Option<&Found> {
        self.within(slot).reduce(|best, found| if found.rank > best.rank { found } else { best })
    }

    /// The best score among the rules listed up to the slot's size, which is what a permutation must match.
    pub fn best_score(&self, slot: Slot) -> f64 {
        self.within(slot).map(|found| found.score).fold(f64::NEG_INFINITY, f64::max)
    }

    fn within(&self, slot: Slot) -> impl Iterator<Item = &Found> {
        self.rules.iter().filter(move |found| found.slot.guided == slot.guided && found.slot.size <= slot.size)
    }
}

/// Learns from the `training` samples alone.
pub struct Learner<'a> {
    problem: Problem<'a>,
    training: &'a BitSet,
    sites: Option<SiteOptimiser<'a>>,
    fisher: FisherCache,
}

impl<'a> Learner<'a> {
    pub fn new(problem: Problem<'a>, training: &'a BitSet) -> Self {
        let (settings, responders) = (&problem.plan.settings, problem.outcome.responders.count_shared(training));
        let optimiser = || SiteOptimiser::new(problem.library, training, responders, settings.seed);
        Self { problem, training, sites: settings.optimise_mutations.then(optimiser), fisher: FisherCache::default() }
    }

    /// Fits the real response.
    pub fn fit(&mut self) -> Fit {
        let Problem { library, outcome, plan, .. } = self.problem;
        let is_final = *self.training == outcome.measured;
        let mut fit = self.run(&outcome.scores, &outcome.responders, is_final);
        if is_final && plan.needs.is_empty() {
            // People read a rule from the left. An anchored one starts with its anchor.
            let worth = |marker: &Marker| outcome.table(&library.carriers(marker)).balanced_accuracy();
            fit.rules.iter_mut().for_each(|found| found.rule = found.rule.clone().strongest_first(worth));
        }
        fit
    }

    /// Fits a permutation of the response.
    pub fn fit_permuted(&mut self, scores: &[f64], responders: &BitSet) -> Fit {
        self.run(scores, responders, false)
    }

    /// The features that cut the p-value of the plan's anchor a hundredfold.
    pub fn partners(&mut self) -> Vec<Partner> {
        let Problem { library, outcome, plan, .. } = self.problem;
        let goal = Goal::of(plan.settings.objective, &outcome.responders, self.training);
        Search::new(library, &self.optimised_mutations(&outcome.responders), plan, &goal).partners(&mut self.fisher)
    }

    /// The best rules of every size over a range of trade-offs between sensitivity and specificity, and the number
    /// of rules scored.
    pub fn trade_offs(&mut self) -> (Vec<(Rule, Confusion)>, u64) {
        let Problem { library, outcome, plan, .. } = self.problem;
        let extras = self.optimised_mutations(&outcome.responders);
        let (mut rules, mut scored) = (Vec::new(), 0);
        for worth in [[1, 16], [1, 6], [1, 3], [2, 3], [1, 1], [3, 2], [3, 1], [8, 1]] {
            let goal = Goal::trading(worth, &outcome.responders, self.training);
            let mut search = Search::new(library, &extras, plan, &goal);
            let found = search.beam(Effort::Thorough, LISTED).into_iter().flatten();
            rules.extend(found.map(|one| (one.rule, Confusion::of(&one.called, &outcome.responders, self.training))));
            scored += search.rules_scored();
        }
        (rules, scored)
    }

    fn optimised_mutations(&mut self, responders: &BitSet) -> Vec<Marker> {
        let Some(sites) = &self.sites else { return Vec::new() };
        let limits = (self.problem.plan.fewest_carriers, self.problem.plan.settings.fdr);
        let unions = sites.optimise(responders, limits, &mut self.fisher).into_iter();
        unions.filter(|union| union.kept).map(|union| union.marker).collect()
    }

    fn run(&mut self, scores: &[f64], responders: &BitSet, keep_tried: bool) -> Fit {
        let Problem { library, kinship, plan, .. } = self.problem;
        let extras = self.optimised_mutations(responders);
        let goal = Goal::of(plan.settings.objective, responders, self.training);
        let mut search = Search::new(library, &extras, plan, &goal);
        let mut fit = Fit::default();
        let lists = match plan.settings.preset {
            Preset::Calibrated => search.beam(Effort::Thorough, LISTED),
            Preset::Paper => {
                let (mut tried, mut generator) = (Vec::new(), generator(plan.settings.seed, "optimiser", 0));
                let lists =
                    search.optimise(LISTED, (&mut self.fisher, &mut generator), keep_tried.then_some(&mut tried));
                let evidence = tried.into_iter().map(|table| evidence(self.fisher.p(table.cells())));
                fit.published_fdr = keep_tried.then(|| FdrCurve::new(evidence.collect()));
                lists
            }
        };
        fit.scored = search.rules_scored();
        self.record(&mut fit, lists, false, responders);
        if let Some(kinship) = kinship {
            let goal = Goal::weighted(&kinship.weights(self.training, scores, responders), self.training);
            let mut search = Search::new(library, &extras, plan, &goal);
            self.record(&mut fit, search.beam(Effort::Light, LISTED_GUIDED), true, responders);
            fit.scored += search.rules_scored();
        }
        fit
    }

    fn record(&mut self, fit: &mut Fit, lists: Vec<Vec<Candidate>>, guided: bool, responders: &BitSet) {
        let objective = self.problem.plan.settings.objective;
        for (list, size) in lists.into_iter().zip(1..) {
            let first = fit.rules.len();
            for Candidate { rule, called, rank } in list {
                let table = Confusion::of(&called, responders, self.training);
                if objective.allows(table) {
                    let (slot, score) = (Slot { guided, size }, objective.score(table));
                    fit.rules.push(Found { rule, slot, called, table, score, rank });
                }
            }
            fit.rules[first..].order_by(|a, b| {
                let mut p = |found: &Found| self.fisher.p(found.table.cells());
                let by_score = b.rank.total_cmp(&a.rank).then(b.score.total_cmp(&a.score));
                by_score.then_with(|| p(a).total_cmp(&p(b)))
            });
        }
    }
}
