//! What the user is told about a completion.

use serde::{Deserialize, Serialize};

use crate::analyses::Findings;
use crate::charts::colours::{BLUE, FAINT, MUTED};
use crate::charts::{Axis, Crowd, Heatmap, Legend, Picture, Plot, Point, recipes};
use crate::completion::validation::{Accuracy, HeldOut, Hiding, Predictions};
use crate::completion::{Completed, Recipe};
use crate::data::Screen;
use crate::export::{Column, CsvWriter, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::summary::{extent, median};
use crate::text::{count, counted, number, percent};
use crate::{Result, row};

#[derive(Serialize, Deserialize)]
pub struct DescribeCompletion {
    pub screen: Stored<Screen>,
    pub completed: Stored<Completed>,
    pub recipe: Recipe,
    /// The folds of each of [`Hiding::ALL`] in turn, or none.
    pub held_out: Vec<Stored<Predictions>>,
}

impl Task for DescribeCompletion {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (screen, completed) = (workspace.get(self.screen)?, workspace.get(self.completed)?);
        let shape = format!("{} × {}", counted(screen.samples.len(), "sample"), counted(screen.drugs.len(), "drug"));
        let mut findings = Findings::new(match screen.gaps() {
            0 => format!("The screen of {shape} has no gaps."),
            gaps => {
                let share = percent(gaps as f64 / screen.values.len() as f64);
                format!("Filled {} ({share} of {shape}).", counted(gaps, "gap"))
            }
        });
        findings.file("Completed screen", workspace.put_file("completed.csv", completed_csv(&screen, &completed)));

        let folds = workspace.get_all(&self.held_out)?;
        let gather = |folds: &[std::sync::Arc<Predictions>]| {
            HeldOut::gather(screen.values.shape(), folds.iter().map(|fold| &**fold))
        };
        let held_out: Vec<HeldOut> = folds.chunks((folds.len() / Hiding::ALL.len()).max(1)).map(gather).collect();
        let per_drug =
            |held_out: &HeldOut| (0..screen.drugs.len()).map(|drug| held_out.of_drug(&screen.values, drug)).collect();
        let by_drug: Vec<Vec<Accuracy>> = held_out.iter().map(per_drug).collect();
        let pooled: Vec<Accuracy> = held_out.iter().map(|held_out| held_out.pooled(&screen.values)).collect();
        if let Some(first) = held_out.first() {
            describe_accuracy(&mut findings, &screen, first, &pooled, &by_drug[0]);
        }

        let caption = "Drugs are in rows and samples in columns, both from the fewest gaps to the most.";
        findings.figure("gaps", "Where the gaps are", caption, gap_map(&screen));
        if !completed.trace.is_empty() {
            let tuned = if let Recipe::Auto(auto) = self.recipe {
                format!(" The ridge is {}.", auto.ridge)
            } else {
                String::new()
            };
            let caption = format!("How far each sweep moved the imputed values.{tuned}");
            findings.figure("convergence", "Convergence", caption, convergence(&completed.trace));
        }
        if !pooled.is_empty() {
            findings.table(
                workspace,
                "completion_accuracy",
                "Accuracy over all drugs",
                pooled_table(&pooled, &by_drug),
            );
            findings.table(workspace, "completion_by_drug", "Accuracy for each drug", drug_table(&screen, &by_drug));
        }
        Ok(findings)
    }
}

fn describe_accuracy(
    findings: &mut Findings,
    screen: &Screen,
    held_out: &HeldOut,
    pooled: &[Accuracy],
    by_drug: &[Accuracy],
) {
    let Accuracy { rmse, drug_mean_rmse, .. } = pooled[0];
    let typical = median(&correlations(by_drug));
    if rmse.is_nan() || typical.is_nan() {
        return findings.warning("There are too few values, or too few that differ, to score the method.");
    }
    let typical = number(typical);
    findings.headline += &format!(
        " On values that were hidden, the typical drug's imputed and measured responses correlate at {typical}, and the \
         error is {} against {} for the drug's mean.",
        number(rmse),
        number(drug_mean_rmse)
    );
    findings.facts([
        ("Median correlation per drug", typical),
        ("RMSE, cells hidden", number(rmse)),
        ("RMSE, blocks hidden", number(pooled[1].rmse)),
        ("RMSE of the drug mean", number(drug_mean_rmse)),
    ]);
    if rmse > 0.97 * drug_mean_rmse {
        findings.warning(
            "The drugs say little about each other here: the imputed values are hardly better than each drug's mean.",
        );
    }
    let caption = "Each value was imputed while it was hidden. Differences between drugs make this look better than it is for any one drug.";
    findings.figure(
        "imputed_against_measured",
        "Imputed against measured",
        caption,
        imputed_against_measured(screen, held_out),
    );
    let plot = recipes::histogram(
        &correlations(by_drug),
        40,
        Some((-1.0, 1.0)),
        "Correlation of imputed and measured",
        "Drugs",
    );
    let caption = "Drugs near 0 cannot be predicted from the others, and their imputed values say little.";
    findings.figure("accuracy_by_drug", "Accuracy within each drug", caption, plot.draw());
}

fn imputed_against_measured(screen: &Screen, held_out: &HeldOut) -> Picture {
    let (measured, imputed) = (&screen.values, &held_out.imputed);
    let mut crowd = Crowd::new(extent(measured.iter().copied()), extent(imputed.iter().copied()));
    (0..imputed.len())
        .filter(|&cell| !imputed[cell].is_nan())
        .for_each(|cell| crowd.add((measured[cell], imputed[cell]), 0, cell));
    let point = |cell: usize| {
        let (sample, drug) = (&screen.samples[cell % measured.nrows()], &screen.drugs[cell / measured.nrows()]);
        let values = format!("measured {}, imputed {}", number(measured[cell]), number(imputed[cell]));
        Point::at(measured[cell], imputed[cell]).hover(format!("{drug} in {sample}\n{values}"))
    };
    let plot = Plot::new(Axis::new(screen.axis_label("Measured")), Axis::new(format!("Imputed, {}", screen.unit)));
    plot.points("", BLUE, crowd.strongest_first().into_iter().map(point)).diagonal().draw()
}

fn correlations(by_drug: &[Accuracy]) -> Vec<f64> {
    by_drug.iter().map(|accuracy| accuracy.correlation).collect()
}

fn completed_csv(screen: &Screen, completed: &Completed) -> Vec<u8> {
    let mut writer = CsvWriter::default();
    std::iter::once(&screen.sample_header).chain(&screen.drugs).for_each(|name| writer.text(name));
    writer.end_row();
    for (sample, values) in screen.samples.iter().zip(completed.values.row_iter()) {
        writer.text(sample);
        values.iter().for_each(|&value| writer.number(value));
        writer.end_row();
    }
    writer.finish()
}

fn gap_map(screen: &Screen) -> Picture {
    let gaps = screen.values.map(|value| u32::from(value.is_nan()));
    let by_gaps = |counts: &[u32], names: &[String]| -> (Vec<usize>, Vec<String>) {
        let mut order: Vec<usize> = (0..counts.len()).collect();
        order.order_by_key(|&index| counts[index]);
        order.into_iter().map(|index| (index, names[index].clone())).unzip()
    };
    let (drugs, drug_names) = by_gaps(gaps.row_sum().as_slice(), &screen.drugs);
    let (samples, sample_names) = by_gaps(gaps.column_sum().as_slice(), &screen.samples);
    let colour = |row: usize, column: usize| if gaps[(samples[column], drugs[row])] == 1 { MUTED } else { FAINT };
    let legends = vec![Legend::Swatches(vec![(FAINT, "Measured".into()), (MUTED, "Gap".into())])];
    let x_label = &format!("{} samples", count(samples.len()));
    let size = (if drugs.len() <= 27 { 420.0 } else { 520.0 }, 302.0);
    Heatmap { size, legends, x_label, ..Heatmap::new(&drug_names, &sample_names, &colour) }.draw()
}

fn convergence(trace: &[f64]) -> Picture {
    let path = || (1..).map(f64::from).zip(trace.iter().copied());
    let points =
        path().map(|(sweep, change)| Point::at(sweep, change).hover(format!("Sweep {sweep}: {}", number(change))));
    let plot = Plot::new(Axis::new("Sweep"), Axis::new("Change")).horizontal_guide(0.0);
    plot.line("", BLUE, path()).points("", BLUE, points).draw()
}

fn pooled_table(pooled: &[Accuracy], by_drug: &[Vec<Accuracy>]) -> Table {
    let columns = [
        Column::new("hidden", "Hidden").help("Single cells at random, or whole blocks of samples × drugs"),
        Column::new("rmse", "RMSE"),
        Column::new("rmse_drug_mean", "RMSE of drug mean"),
        Column::new("median_drug_correlation", "Median r per drug"),
        Column::new("pooled_correlation", "Pooled r"),
        Column::new("pooled_correlation_drug_mean", "Pooled r of drug mean"),
    ];
    let rows = Hiding::ALL.iter().zip(pooled).zip(by_drug).map(|((hiding, all), by_drug)| {
        let typical = median(&correlations(by_drug));
        row![hiding.name(), all.rmse, all.drug_mean_rmse, typical, all.correlation, all.drug_mean_correlation]
    });
    Table::new(columns, rows)
}

fn drug_table(screen: &Screen, by_drug: &[Vec<Accuracy>]) -> Table {
    let mut columns =
        vec![Column::new("drug", "Drug"), Column::new("measured", "Measured"), Column::new("gaps", "Gaps")];
    for hidden in Hiding::ALL.map(Hiding::name) {
        let measures = [("correlation", "r"), ("rmse", "RMSE"), ("rmse_drug_mean", "Drug mean")];
        columns.extend(
            measures.map(|(name, label)| Column::new(&format!("{name}_{hidden}"), &format!("{label}, {hidden}"))),
        );
    }
    let rows = screen.drugs.iter().enumerate().map(|(drug, name)| {
        let measured = screen.measured(drug).count();
        let mut row = row![name, measured, screen.samples.len() - measured];
        for Accuracy { correlation, rmse, drug_mean_rmse, .. } in by_drug.iter().map(|all| all[drug]) {
            row.cells.extend([correlation, rmse, drug_mean_rmse].map(Into::into));
        }
        row
    });
    Table::new(columns, rows)
}
