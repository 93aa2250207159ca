//! The `pairwise` analysis: every yes-or-no feature against every drug's responders.

mod findings;

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::findings::DescribePairs;
use super::prepare::{Definitions, Prepared, needs_screen_and_features};
use crate::Result;
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::jobs::{Job, Stored, Task, Workspace, batches};
use crate::moca::pairwise::{self};
use crate::moca::{Confusion, Origin};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Source};
use crate::stats::fdr::{Evidence, FdrCurve, evidence};

/// The strongest tests are listed even if they are not significant.
const ALWAYS_LISTED: usize = 100;

pub struct Pairwise {
    definitions: Definitions,
    genes: Vec<String>,
    fdr: f64,
    most_rows: usize,
}

impl Default for Pairwise {
    fn default() -> Self {
        Self { definitions: Definitions::default(), genes: Vec::new(), fdr: 0.05, most_rows: 50_000 }
    }
}

impl Fields for Pairwise {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let genes = "The genes, families or features in the grid. Blank is those with the strongest associations.";
        let fdr = "The share of hits that may be false, within each kind of feature.";
        let rows = "The table holds at most this many of the significant pairs, the strongest first.";
        self.definitions.fields_around(vec![
            Field::new("grid-gene", "Genes to show", genes, &mut self.genes)
                .control(Control::List(Source::Feature))
                .primary(),
            Field::new("fdr", "False discovery rate", fdr, &mut self.fdr).range(1e-6, 0.5),
            Field::new("pairwise-rows", "Most rows", rows, &mut self.most_rows).range(100.0, 2e6),
        ])
    }
}

impl Analysis for Pairwise {
    const COMMAND: &'static str = "pairwise";
    const TITLE: &'static str = "Pairwise";
    const SUMMARY: &'static str = "Tests every yes-or-no feature against every drug's responders, one at a time.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let prepared = self.definitions.prepare(job, &study.main).await?;
        let shards = batches(study.main.drugs.len(), (400_000 / prepared.size.rows).clamp(1, 48));
        let shards = shards.map(|drugs| Tests { prepared: prepared.clone(), drugs });
        let counts = job.shards("Testing pairs", shards.clone().map(CountPairs)).await?;
        let control = job.run(ControlPairwiseFdr { counts, fdr: self.fdr, most_rows: self.most_rows }).await?;
        let hits = job.shards("Listing pairs", shards.map(|tests| ListPairs { tests, control })).await?;
        job.value(DescribePairs { prepared, control, hits, genes: self.genes }).await
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Tests {
    prepared: Prepared,
    drugs: Range<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Test {
    drug: usize,
    feature: u32,
    origin: Origin,
    table: Confusion,
    evidence: Evidence,
}

impl Tests {
    /// Drugs with too few responders are passed over, and counted.
    fn each(&self, workspace: &Workspace, mut visit: impl FnMut(Test)) -> Result<usize> {
        let (library, mut passed_over) = (workspace.get(self.prepared.library)?, 0);
        for drug in self.drugs.clone() {
            let Ok(outcome) = self.prepared.responses.usable(workspace, &library.samples, drug)? else {
                passed_over += 1;
                continue;
            };
            let mut known = FxHashMap::default();
            let tables =
                pairwise::tables(&library, (&outcome.responders, &outcome.measured), self.prepared.fewest_carriers);
            for (feature, table) in
                tables.into_iter().enumerate().filter_map(|(feature, table)| Some((feature, table?)))
            {
                let evidence = *known.entry(table).or_insert_with(|| evidence(table.p()));
                let origin = library.measurements[library.features[feature].measurement as usize].origin;
                visit(Test { drug, feature: feature as u32, origin, table, evidence });
            }
        }
        Ok(passed_over)
    }
}

#[derive(Serialize, Deserialize)]
pub struct CountPairs(Tests);

/// For each kind of feature, how many tests have each p-value; and how many drugs were passed over.
type Counts = (Vec<((Origin, Evidence), usize)>, usize);

impl Task for CountPairs {
    type Output = Counts;

    fn run(self, workspace: &Workspace) -> Result<Counts> {
        let mut counts = FxHashMap::default();
        let passed_over =
            self.0.each(workspace, |test| *counts.entry((test.origin, test.evidence)).or_insert(0) += 1)?;
        Ok((counts.into_iter().collect(), passed_over))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ControlPairwiseFdr {
    counts: Vec<Stored<Counts>>,
    fdr: f64,
    most_rows: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Controlled {
    curves: BTreeMap<Origin, FdrCurve>,
    fdr: f64,
    significant: usize,
    passed_over: usize,
    /// The evidence from which any test is listed, and that from which a significant one is.
    listed_from: [Evidence; 2],
    most_rows: usize,
}

impl Controlled {
    fn q(&self, origin: Origin, evidence: Evidence) -> f64 {
        self.curves.get(&origin).map_or(f64::NAN, |curve| curve.q(evidence))
    }
}

impl Task for ControlPairwiseFdr {
    type Output = Controlled;

    fn run(self, workspace: &Workspace) -> Result<Controlled> {
        let (counts, mut families) = (workspace.get_all(&self.counts)?, BTreeMap::<_, Vec<_>>::new());
        let mut all: Vec<_> = counts.iter().flat_map(|counts| counts.0.iter().copied()).collect();
        all.order_by_key(|&((origin, evidence), _)| (std::cmp::Reverse(evidence), origin));
        all.iter().for_each(|&((origin, evidence), tests)| families.entry(origin).or_default().push((evidence, tests)));
        let curves: BTreeMap<_, _> =
            families.into_iter().map(|(origin, own)| (origin, FdrCurve::from_counts(own))).collect();
        let thresholds: BTreeMap<_, _> =
            curves.iter().map(|(&origin, curve)| (origin, curve.threshold(self.fdr))).collect();
        let (mut seen, mut significant, mut listed_from) = (0, 0, [Evidence::MAX; 2]);
        for ((origin, evidence), tests) in all {
            // Where nearly all tests have p = 1, the strongest hundred would be all of them.
            if seen < ALWAYS_LISTED && seen + tests <= self.most_rows {
                listed_from[0] = evidence;
            }
            if evidence >= thresholds[&origin] {
                listed_from[1] = if significant < self.most_rows { evidence } else { listed_from[1] };
                significant += tests;
            }
            seen += tests;
        }
        let passed_over = counts.iter().map(|counts| counts.1).sum();
        Ok(Controlled { curves, fdr: self.fdr, significant, passed_over, listed_from, most_rows: self.most_rows })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListPairs {
    tests: Tests,
    control: Stored<Controlled>,
}

impl Task for ListPairs {
    type Output = Vec<Test>;

    fn run(self, workspace: &Workspace) -> Result<Vec<Test>> {
        let (control, mut listed) = (workspace.get(self.control)?, Vec::new());
        let [any, significant] = control.listed_from;
        self.tests.each(workspace, |test| {
            if test.evidence >= any
                || (test.evidence >= significant && control.q(test.origin, test.evidence) < control.fdr)
            {
                listed.push(test);
            }
        })?;
        Ok(listed)
    }
}
