//! What the pairwise scan found: its table, and the grid of features by drugs.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Controlled, Test};
use crate::analyses::Findings;
use crate::analyses::rules::editor::pane_link;
use crate::analyses::rules::prepare::Prepared;
use crate::analyses::rules::view::{table_cells, table_columns};
use crate::charts::colours::{BLUE, FAINT, ORANGE, WHITE};
use crate::charts::{Heatmap, Legend};
use crate::export::{Column, Row, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::moca::pairwise::{self, relation};
use crate::moca::{Formula, Library, Marker, Seek};
use crate::order::Order;
use crate::settings::{Choice, Link};
use crate::stats::fdr::evidence;
use crate::stats::fisher::FisherCache;
use crate::text::{count, counted, number};
use crate::{Result, row};

/// How many features the grid shows when genes are chosen, and when they are not.
const MOST_IN_GRID: usize = 60;
const USUAL_GRID: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct DescribePairs {
    pub(super) prepared: Prepared,
    pub(super) control: Stored<Controlled>,
    pub(super) hits: Vec<Stored<Vec<Test>>>,
    pub(super) genes: Vec<String>,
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
            let mut drugs = FxHashSet::default();
            wanted.extend(hits.iter().filter(|test| drugs.insert(test.drug)).chain(hits).map(|test| test.feature));
        } else if wanted.len() > most {
            findings.warning(format!("The grid shows the first {most} features of the genes chosen."));
        }
        let mut seen = FxHashSet::default();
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

    fn link(&self, test: &Test) -> Link {
        let feature = Formula::Feature(self.label(test.feature));
        pane_link(
            &self.drugs[test.drug],
            &if test.table.balanced_accuracy() < 0.5 { !feature } else { feature }.to_string(),
        )
    }

    fn sentence(&self, test: &Test) -> String {
        let (feature, drug, sought) = (self.label(test.feature), &self.drugs[test.drug], self.seek.name());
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
        let caption =
            format!("How each feature goes with being {sought} to each of {}.", counted(self.drugs.len(), "drug"));
        findings.figure("pairwise_grid", "Features by drugs", caption, heatmap.draw());
    }
}
