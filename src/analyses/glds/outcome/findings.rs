//! What the user is told about a gene list and an outcome.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::Classes;
use crate::analyses::glds::features::sets;
use crate::analyses::glds::gene_list::Coverage;
use crate::analyses::glds::share;
use crate::analyses::{Block, Findings};
use crate::charts::colours::{BLUE, GREY};
use crate::charts::recipes::{self, strength};
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::{Factor, GeneSet, Screen};
use crate::export::{Column, Table};
use crate::glds::feature_matrix::FeatureMatrix;
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::distributions::normal_quantile;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::matrix::{normalise_columns, transposed_product};
use crate::stats::random::{generator, permutation};
use crate::stats::ranks::normalised_ranks;
use crate::text::{count, counted, number, percent};
use crate::{Result, fail, row};

const NOMINAL: f64 = 0.05;
const PERMUTATIONS: usize = 1_000;
const FEWEST_IN_CLASS: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct DescribeOutcome {
    pub genes: GeneSet,
    pub screen: Stored<Screen>,
    pub blocks: Vec<Block>,
    pub outcome: Stored<Classes>,
    pub background: Vec<Stored<Vec<(f64, f64)>>>,
    pub seed: u64,
}

impl Task for DescribeOutcome {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (outcome, (coverage, matrix)) =
            (workspace.get(self.outcome)?, Coverage::of(workspace, &self.genes, &self.blocks)?);
        let matrix = matrix.by_name(&workspace.get(self.screen)?.samples);
        let Classes { name, factor } = &*outcome;
        let sizes =
            [0, 1].map(|class| matrix.samples.iter().filter(|&&sample| factor.codes[sample] == Some(class)).count());
        let classes = format!("{} {}, {} {}", count(sizes[0]), factor.levels[0], count(sizes[1]), factor.levels[1]);
        if sizes[0].min(sizes[1]) < FEWEST_IN_CLASS {
            fail!("Each class of {name} needs {FEWEST_IN_CLASS} samples with expression, and there are {classes}.");
        }
        let (shards, sets) = (workspace.get_all(&self.background)?, sets(workspace, &self.blocks)?);
        let listed: std::collections::BTreeSet<&String> = matrix.features.iter().map(|feature| &feature.name).collect();
        let all = sets.iter().flat_map(|set| &set.names).zip(shards.iter().flat_map(|shard| shard.iter().copied()));
        let (mut tests, others): (Vec<_>, Vec<_>) =
            all.filter(|gene| !gene.1.1.is_nan()).partition(|gene| listed.contains(gene.0));
        tests.order_by(|a, b| a.1.1.total_cmp(&b.1.1));
        let [found, found_elsewhere] =
            [&tests, &others].map(|genes| genes.iter().filter(|gene| gene.1.1 < NOMINAL).count());
        let counts = permuted_counts(&matrix, factor, self.seed);
        let p = share(1 + counts.iter().filter(|&&count| count >= found as f64).count(), 1 + counts.len());
        let mut findings = Findings::new(format!(
            "{} of {} differ by {name} at p < {NOMINAL}, where chance would give {} (p = {} by shuffling the outcome).",
            count(found),
            counted(tests.len(), "gene"),
            number(NOMINAL * tests.len() as f64),
            number(p)
        ));
        let (own, elsewhere) = (share(found, tests.len()), share(found_elsewhere, others.len()));
        findings.facts([
            ("Samples", classes),
            ("Significant in the list", percent(own)),
            (
                "Significant among other genes",
                if others.is_empty() { "none tested".into() } else { percent(elsewhere) },
            ),
            ("p against chance", number(p)),
        ]);
        findings.text(coverage.sentence());
        if p < NOMINAL && own < elsewhere + 2.0 * (elsewhere * (1.0 - elsewhere) / tests.len() as f64).sqrt() {
            findings
                .warning("Other genes differ about as often, so a list drawn at random would do as well as this one.");
        }
        let caption = format!("Wilcoxon's rank-sum test. Right of 0.5, a gene is higher in \"{}\".", factor.levels[1]);
        findings.figure("outcome_genes", "Each gene", caption, volcano(&tests));
        let most = counts.iter().copied().fold(found as f64, f64::max) + 1.0;
        let plot = recipes::histogram(
            &counts,
            (most as usize).min(50),
            Some((-0.5, most - 0.5)),
            "Genes at p < 0.05",
            "Shuffles",
        );
        let caption = "Shuffling keeps the genes' correlations with each other. The dashed line is the real outcome.";
        findings.figure("outcome_by_chance", "Against chance", caption, plot.vertical_guide(found as f64).draw());
        let q = benjamini_hochberg(&tests.iter().map(|gene| gene.1.1).collect::<Vec<_>>());
        let rows = tests
            .iter()
            .zip(q)
            .map(|(&(gene, (auc, p)), q)| row![gene, &factor.levels[usize::from(auc > 0.5)], auc, p, q]);
        let columns = [("gene", "Gene"), ("higher_in", "Higher in"), ("auc", "AUC"), ("p", "p"), ("q", "q")];
        findings.table(workspace, "outcome", "Genes of the list", Table::new(Column::all(&columns), rows));
        Ok(findings)
    }
}

/// How many genes are significant for each shuffle of the outcome. The rank-sum statistic is the
/// correlation of ranks with the class, so one product scores them all.
fn permuted_counts(genes: &FeatureMatrix, outcome: &Factor, seed: u64) -> Vec<f64> {
    let known =
        genes.samples.iter().enumerate().filter_map(|(row, &sample)| Some((row, f64::from(outcome.codes[sample]?))));
    let (rows, classes): (Vec<usize>, Vec<f64>) = known.unzip();
    let shuffles = (0..PERMUTATIONS).flat_map(|run| permutation(rows.len(), &mut generator(seed, "outcome", run)));
    let outcomes = DMatrix::from_vec(rows.len(), PERMUTATIONS, shuffles.map(|at| classes[at]).collect());
    let ranks = normalised_ranks(&genes.values.select_rows(&rows).map(f64::from));
    let least = -normal_quantile(NOMINAL / 2.0) / ((rows.len() - 1) as f64).sqrt();
    let correlations = transposed_product(&ranks, &normalise_columns(outcomes));
    correlations.column_iter().map(|run| run.iter().filter(|r| r.abs() > least).count() as f64).collect()
}

fn volcano(tests: &[(&String, (f64, f64))]) -> Picture {
    let points = |significant: bool| {
        let genes = tests.iter().enumerate().filter(move |(_, gene)| (gene.1.1 < NOMINAL) == significant);
        genes.map(move |(rank, &(gene, (auc, p)))| Point {
            name: (significant && rank < 8).then(|| gene.clone()),
            ..Point::at(auc, strength(p)).hover(format!("{gene}: AUC {}, p = {}", number(auc), number(p)))
        })
    };
    let plot = Plot::new(Axis::new("AUC"), Axis::new("−log10 p")).points("", GREY, points(false)).points(
        "",
        BLUE,
        points(true),
    );
    plot.vertical_guide(0.5).horizontal_guide(strength(NOMINAL)).draw()
}
