//! How alike the drugs' responses are.

use std::collections::BTreeMap;
use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::{need_drugs, only, share};
use crate::analyses::completion::complete;
use crate::analyses::markers::Responses;
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::charts::colours::{self, FAINT};
use crate::charts::{Heatmap, Legend, Picture, recipes};
use crate::data::{DrugTable, Screen};
use crate::export::{Column, Table};
use crate::glds::ScanSettings;
use crate::glds::correlations::SortedDrugs;
use crate::jobs::{Job, Stored, Task, Workspace, batches};
use crate::order::Order;
use crate::settings::{Field, Fields};
use crate::stats::clustering::leaf_order;
use crate::stats::distributions::correlation_p;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::summary::median;
use crate::text::{count, counted, number, percent};
use crate::{Result, fail, row};

const MOST_DRUGS: usize = 5_000;
/// The screen, a copy of it, and its sorted form with its bytes.
const BYTES_PER_CELL: u64 = 42;
/// The shards, their three columns, the q-values and their order.
const BYTES_PER_PAIR: u64 = 90;
const MOST_ROWS: usize = 150_000;
/// The t approximation gives p = 0 to a perfect correlation, which fewer samples than this reach too often by chance.
const FEWEST_SHARED: usize = 10;
/// Drugs are clustered by their correlations with at most about this many drugs.
const MOST_LANDMARKS: usize = 600;

#[derive(Default)]
pub struct Correlations {
    use_imputed: bool,
    scan: ScanSettings,
}

impl Fields for Correlations {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "Correlates the completed screen, as the paper does. Imputed values make drugs look more alike.";
        let mut fields = vec![Field::new("use-imputed", "Use imputed values", help, &mut self.use_imputed)];
        fields.extend(only(&mut self.scan, &["fdr", "method"]));
        fields
    }
}

impl Analysis for Correlations {
    const COMMAND: &'static str = "correlate";
    const TITLE: &'static str = "Correlations";
    const SUMMARY: &'static str = "Shows whether samples that resist one drug tend to resist the others.";
    const PLACE: Place = Place::Tab(Step::Screen);

    fn needs(study: &Study) -> Result<()> {
        if study.main.drugs.len() > MOST_DRUGS {
            fail!("Correlating every pair of drugs is limited to {} drugs.", count(MOST_DRUGS));
        }
        need_drugs(&study.main, 2)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let (cohort, drugs) = (&study.main, study.main.drugs.len());
        cohort.afford_screen(job, BYTES_PER_CELL, BYTES_PER_PAIR * (drugs * drugs / 2) as u64)?;
        let imputed = self.use_imputed && cohort.gaps > 0;
        let responses = match imputed {
            true => Responses::Completed(complete(job, cohort, self.scan.controls(drugs).method).await?),
            false => Responses::Measured(cohort.screen),
        };
        let sorted = job.stage("Ranking responses", SortDrugs { responses, drugs }).await?;
        let shards = batches(drugs, 30_000 / drugs).map(|drugs| CorrelateDrugs { sorted, drugs });
        let shards = job.shards("Correlating drugs", shards).await?;
        let (screen, table, fdr) = (cohort.screen, cohort.drug_table, self.scan.fdr);
        job.value(DescribeCorrelations { screen, table, shards, fdr, imputed }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct SortDrugs {
    responses: Responses,
    drugs: usize,
}

impl Task for SortDrugs {
    type Output = SortedDrugs;

    fn run(self, workspace: &Workspace) -> Result<SortedDrugs> {
        Ok(SortedDrugs::new(&self.responses.columns(workspace, &(0..self.drugs).collect::<Vec<_>>())?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct CorrelateDrugs {
    sorted: Stored<SortedDrugs>,
    drugs: Range<usize>,
}

/// Rows of the lower triangle. Each entry is a correlation, its p-value and its number of samples.
#[derive(Serialize, Deserialize)]
pub struct Triangle(#[serde(with = "crate::data::raw")] Vec<[f64; 3]>);

impl Task for CorrelateDrugs {
    type Output = Triangle;

    fn run(self, workspace: &Workspace) -> Result<Triangle> {
        let sorted = workspace.get(self.sorted)?;
        let test = |(r, shared): (f64, usize)| {
            let r = if shared < FEWEST_SHARED { f64::NAN } else { r };
            [r, correlation_p(r, shared), shared as f64]
        };
        Ok(Triangle(self.drugs.flat_map(|drug| sorted.with_earlier(drug)).map(test).collect()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeCorrelations {
    screen: Stored<Screen>,
    table: Stored<DrugTable>,
    shards: Vec<Stored<Triangle>>,
    fdr: f64,
    imputed: bool,
}

impl Task for DescribeCorrelations {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (screen, table) = (workspace.get(self.screen)?, workspace.get(self.table)?);
        let shards = workspace.get_all(&self.shards)?;
        let [r, p, shared] = [0, 1, 2]
            .map(|part| -> Vec<f64> { shards.iter().flat_map(|shard| &shard.0).map(|entry| entry[part]).collect() });
        let q = benjamini_hochberg(&p);
        let mut tested: Vec<usize> = (0..p.len()).filter(|&pair| !p[pair].is_nan()).collect();
        if tested.is_empty() {
            fail!("No two drugs both vary over {FEWEST_SHARED} or more shared samples, so none can be correlated.");
        }
        let significant = q.iter().filter(|&&q| q < self.fdr).count();
        let positive = tested.iter().filter(|&&pair| q[pair] < self.fdr && r[pair] > 0.0).count();
        let positive = if significant > 0 { percent(share(positive, significant)) } else { "none".into() };
        let mut findings = Findings::new(format!(
            "{} of {} of drugs are correlated at FDR {}{}.",
            count(significant),
            counted(tested.len(), "pair"),
            self.fdr,
            if significant > 0 { format!(", and {positive} of those positively") } else { String::new() }
        ));
        findings.facts([
            ("Pairs tested", count(tested.len())),
            ("Significant", count(significant)),
            ("Positive among those", positive),
            ("Median correlation", number(median(&r))),
        ]);
        if self.imputed {
            findings
                .warning("Imputed values are included. They come from the other drugs, and so inflate correlations.");
        }
        if tested.len() < p.len() {
            let left_out = counted(p.len() - tested.len(), "pair");
            findings
                .text(format!("Not tested: {left_out} with under {FEWEST_SHARED} shared samples or a constant drug."));
        }
        let caption = "Spearman correlations, clustered by Euclidean distance. The strip gives the commonest mechanisms, \
                       where they are known. Grey pairs were not tested.";
        findings.figure("drug_correlations", "Correlations between drugs", caption, heatmap(&screen.drugs, &table, &r));
        let plot = recipes::histogram(&p, 20, Some((0.0, 1.0)), "p-value", "Pairs of drugs");
        findings.figure("correlation_p_values", "P-values", "Unrelated drugs would give level bars.", plot.draw());
        let plot = recipes::histogram(&r, 40, Some((-1.0, 1.0)), "Spearman correlation", "Pairs of drugs");
        let caption = "General sensitivity shifts the whole distribution to the right of 0.";
        findings.figure("correlation_sizes", "Correlations", caption, plot.vertical_guide(0.0).draw());

        let title = match tested.len() > MOST_ROWS {
            true => format!("The {} strongest pairs", count(MOST_ROWS)),
            false => "Every pair".into(),
        };
        tested.order_by(|&a, &b| p[a].total_cmp(&p[b]));
        let rows = tested.iter().take(MOST_ROWS).map(|&pair| {
            let later = (8 * pair + 1).isqrt().div_ceil(2);
            let earlier = pair - entry(later, 0);
            let theirs = &table.drugs[later].mechanisms;
            let mechanism = table.drugs[earlier].mechanisms.iter().find(|mechanism| theirs.contains(mechanism));
            row![
                &screen.drugs[earlier],
                &screen.drugs[later],
                shared[pair] as usize,
                r[pair],
                p[pair],
                q[pair],
                mechanism
            ]
        });
        let columns = [
            ("drug", "Drug"),
            ("other_drug", "Other drug"),
            ("n", "Samples"),
            ("spearman", "Spearman"),
            ("p", "p"),
            ("q", "q"),
            ("shared_mechanism", "Shared mechanism"),
        ];
        findings.table(workspace, "drug_correlations", title, Table::new(Column::all(&columns), rows));
        Ok(findings)
    }
}

/// Where two different drugs lie in the lower triangle.
fn entry(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) - 1) / 2 + a.min(b)
}

fn heatmap(drugs: &[String], table: &DrugTable, triangle: &[f64]) -> Picture {
    let r = |a: usize, b: usize| if a == b { 1.0 } else { triangle[entry(a, b)] };
    let stride = drugs.len().div_ceil(MOST_LANDMARKS);
    let profiles = DMatrix::from_fn(drugs.len() / stride, drugs.len(), |landmark, drug| r(landmark * stride, drug));
    let order = leaf_order(&profiles.map(|r| if r.is_nan() { 0.0 } else { r }));

    let mechanism = |drug: usize| table.drugs[drug].mechanisms.first();
    let mut sizes = BTreeMap::<&String, usize>::new();
    (0..drugs.len()).filter_map(mechanism).for_each(|name| *sizes.entry(name).or_default() += 1);
    let mut commonest: Vec<&String> = sizes.keys().copied().collect();
    commonest.order_by_key(|name| std::cmp::Reverse(sizes[name]));
    commonest.truncate(9);
    let band = |&drug: &usize| commonest.iter().position(|&name| Some(name) == mechanism(drug));
    let mut legends = vec![Legend::Diverging("Correlation −1".into(), "+1".into())];
    let swatches = commonest.iter().enumerate().map(|(index, &name)| (colours::category(index), name.clone()));
    legends.extend((!commonest.is_empty()).then(|| Legend::Swatches(swatches.collect())));
    let band = order.iter().filter(|_| !commonest.is_empty()).map(|drug| band(drug).map_or(FAINT, colours::category));

    let label = |&drug: &usize| mechanism(drug).map_or(drugs[drug].clone(), |name| format!("{} ({name})", drugs[drug]));
    let rows: Vec<String> = order.iter().map(label).collect();
    let columns: Vec<String> = order.iter().map(|&drug| drugs[drug].clone()).collect();
    let colour = |row: usize, column: usize| colours::diverging(r(order[row], order[column]));
    let describe = |row: usize, column: usize| {
        (format!("{} and {}: {}", rows[row], rows[column], number(r(order[row], order[column]))), None)
    };
    let side = (22.0 * drugs.len() as f64).min(700.0);
    let plain = Heatmap::new(&rows, &columns, &colour);
    Heatmap { size: (side, side), describe: Some(&describe), legends, band: band.collect(), ..plain }.draw()
}
