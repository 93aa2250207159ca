//! The `pairwise` analysis: every yes-or-no feature against every drug's responders.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::editor::pane_link;
use super::prepare::{Definitions, Prepared, needs_screen_and_features};
use super::view::{table_cells, table_columns};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::charts::colours::{BLUE, FAINT, ORANGE, WHITE};
use crate::charts::{Heatmap, Legend};
use crate::export::{Column, Row, Table};
use crate::jobs::{Job, Stored, Task, Workspace, batches};
use crate::moca::pairwise::{self, relation};
use crate::moca::{Confusion, Formula, Library, Marker, Origin, Seek};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Source};
use crate::stats::fdr::{Evidence, FdrCurve, evidence};
use crate::stats::fisher::FisherCache;
use crate::text::{self, count, counted, number};
use crate::{Result, row};

/// The strongest tests are listed even if they are not significant.
const ALWAYS_LISTED: usize = 100;
const MOST_IN_GRID: usize = 60;
const USUAL_GRID: usize = 20;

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

#[derive(Serialize, Deserialize)]
pub struct DescribePairs {
    prepared: Prepared,
    control: Stored<Controlled>,
    hits: Vec<Stored<Vec<Test>>>,
    genes: Vec<String>,
}

impl Task for DescribePairs {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (library, control) = (workspace.get(self.prepared.library)?, workspace.get(self.control)?);
        let (screen, seek) = (workspace.get(self.prepared.responses.screen)?, self.prepared.responses.settings.seek);
        let pairs = Pairs { library: &library, control: &control, drugs: &screen.drugs, seek };
        let mut hits: Vec<Test> = workspace.get_all(&self.hits)?.iter().flat_map(|hits| hits.iter().copied()).collect();
        hits.order_by_key(|test| std::cmp::Reverse(test.evidence));
        hits.truncate(control.most_rows);
        let tests: usize = control.curves.values().map(|curve| curve.tests).sum();
        let share =
            format!("of {} is significant at a false discovery rate of {}", counted(tests, "pair"), control.fdr);
        let mut findings = Findings::new(match hits.iter().find(|test| pairs.q(test) < control.fdr) {
            _ if tests == 0 => "Nothing could be tested: no drug has enough responders and carriers.".into(),
            None => format!("None {share}."),
            Some(first) => {
                let share = if control.significant == 1 { share } else { share.replacen(" is ", " are ", 1) };
                format!("{} {share}. The strongest: {}.", count(control.significant), pairs.sentence(first))
            }
        });
        let drugs = count(screen.drugs.len() - control.passed_over);
        findings.facts([
            ("Drugs", drugs),
            ("Features", count(library.features.len())),
            ("Samples", count(library.samples.len())),
        ]);
        findings.text("These tests take no account of tissue, which can pass for a marker. Click a pair to check it.");
        if control.passed_over > 0 {
            findings.warning(format!("Left out for want of responders: {}.", counted(control.passed_over, "drug")));
        }
        if control.significant > control.most_rows {
            findings.warning(format!("The table holds the strongest {} (--pairwise-rows).", count(control.most_rows)));
        }
        let shown = self.grid_features(&mut findings, &library, &hits);
        let grid = self.grid(workspace, &library, &shown, screen.drugs.len())?;
        pairs.add_grid(&mut findings, &shown, &grid);
        findings.table(workspace, "pairwise", "The significant and the strongest pairs", pairs.table(hits.iter()));
        findings.table(workspace, "pairwise_grid", "The pairs in the grid", pairs.table(grid.iter().flatten()));
        Ok(findings)
    }
}

impl DescribePairs {
    fn grid_features(&self, findings: &mut Findings, library: &Library, hits: &[Test]) -> Vec<u32> {
        let mut wanted: Vec<u32> = Vec::new();
        for gene in &self.genes {
            let own = library.features_of_target(gene);
            if own.is_empty() {
                findings.warning(format!("No feature with enough carriers belongs to {gene}."));
            }
            wanted.extend(own);
        }
        let most = if wanted.is_empty() { USUAL_GRID } else { MOST_IN_GRID };
        if wanted.is_empty() {
            // Each drug's best first, or one drug's hundreds of hits would fill the grid.
            let mut drugs = rustc_hash::FxHashSet::default();
            wanted.extend(hits.iter().filter(|test| drugs.insert(test.drug)).chain(hits).map(|test| test.feature));
        } else if wanted.len() > most {
            findings.warning(format!("The grid shows the first {most} features of the genes chosen."));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        wanted.into_iter().filter(|&feature| seen.insert(feature)).take(most).collect()
    }

    /// Drug by drug.
    fn grid(&self, workspace: &Workspace, library: &Library, shown: &[u32], drugs: usize) -> Result<Vec<Option<Test>>> {
        let (mut grid, mut fisher) = (Vec::new(), FisherCache::default());
        for drug in 0..drugs {
            let outcome = self.prepared.responses.usable(workspace, &library.samples, drug)?.ok();
            grid.extend(shown.iter().map(|&feature| {
                let marker = Marker::Feature(feature);
                let table = pairwise::table(library, &marker, outcome.as_ref()?, self.prepared.fewest_carriers)?;
                let (origin, evidence) = (library.definition(&marker).0.origin, evidence(fisher.p(table.cells())));
                Some(Test { drug, feature, origin, table, evidence })
            }));
        }
        Ok(grid)
    }
}

/// Tests in words, rows and colours.
struct Pairs<'a> {
    library: &'a Library,
    control: &'a Controlled,
    drugs: &'a [String],
    seek: Seek,
}

impl Pairs<'_> {
    fn q(&self, test: &Test) -> f64 {
        self.control.q(test.origin, test.evidence)
    }

    fn label(&self, feature: u32) -> String {
        self.library.label(&Marker::Feature(feature))
    }

    fn link(&self, test: &Test) -> crate::settings::Link {
        let feature = Formula::Feature(self.label(test.feature));
        pane_link(
            &self.drugs[test.drug],
            &if test.table.balanced_accuracy() < 0.5 { !feature } else { feature }.to_string(),
        )
    }

    fn sentence(&self, test: &Test) -> String {
        let (feature, drug, sought) =
            (self.label(test.feature), &self.drugs[test.drug], crate::settings::Choice::name(self.seek));
        format!("{feature} and {sought} to {drug} are {} (q = {})", relation(test.table), number(self.q(test)))
    }

    fn table<'a>(&self, tests: impl Iterator<Item = &'a Test>) -> Table {
        let named = [("drug", "Drug"), ("feature", "Feature"), ("kind", "Kind"), ("relation", "Relation")];
        let columns = named.map(Column::from).into_iter().chain(table_columns());
        let row = |test: &Test| -> Row {
            let names =
                row![&self.drugs[test.drug], self.label(test.feature), test.origin.label(), relation(test.table)];
            table_cells(names, test.table, row![self.q(test)]).link(self.link(test))
        };
        Table::new(
            columns.chain([Column::new("q", "q").help("Benjamini–Hochberg, within this kind of feature.")]),
            tests.map(row),
        )
    }

    /// As the paper's Figure 2.
    fn add_grid(&self, findings: &mut Findings, shown: &[u32], grid: &[Option<Test>]) {
        if shown.is_empty() {
            return;
        }
        let (rows, sought) = (Vec::from_iter(shown.iter().map(|&feature| self.label(feature))), self.seek.adjective());
        let (together, apart) = if self.seek == Seek::Sensitivity { (BLUE, ORANGE) } else { (ORANGE, BLUE) };
        let test = |row: usize, drug: usize| grid[drug * shown.len() + row].as_ref();
        let colour = |row, drug| match test(row, drug) {
            None => WHITE,
            Some(test) if self.q(test) >= self.control.fdr => FAINT,
            Some(test) if test.table.balanced_accuracy() < 0.5 => apart,
            Some(_) => together,
        };
        let describe = |row, drug| {
            test(row, drug).map_or(("Not tested".into(), None), |test| (self.sentence(test), Some(self.link(test))))
        };
        let key = [(together, "Co-occurring"), (apart, "Mutually exclusive"), (FAINT, "Not significant")];
        let legends = vec![Legend::Swatches(key.map(|(colour, words)| (colour, words.into())).into())];
        let heatmap = Heatmap { describe: Some(&describe), legends, ..Heatmap::new(&rows, self.drugs, &colour) };
        let caption = format!(
            "How each feature goes with being {sought} to each of {}.",
            text::counted(self.drugs.len(), "drug")
        );
        findings.figure("pairwise_grid", "Features by drugs", caption, heatmap.draw());
    }
}
