//! Every drug's rule side by side, with the false discovery rate across drugs.

use serde::{Deserialize, Serialize};

use super::Summary;
use crate::analyses::Findings;
use crate::analyses::rules::COMBINE_COMMAND;
use crate::analyses::rules::performance::search_name;
use crate::charts::colours::{BLUE, Colour, GREY, SKY};
use crate::charts::{Axis, Picture, Plot, Point};
use crate::export::{Cell, Column, Table, Tone};
use crate::jobs::{Task, Workspace};
use crate::moca::Slot;
use crate::order::Order;
use crate::settings::Link;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::summary::mean;
use crate::text::{self, count, counted};
use crate::{Result, row};

#[derive(Serialize, Deserialize)]
pub struct DescribeAllDrugs {
    pub(super) drugs: Vec<(String, Result<Summary>)>,
    pub(super) fdr: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Combination,
    Rule,
    Chance,
}

impl Verdict {
    const LOOKS: [(&str, Tone, Colour); 3] = [
        ("combination wins", Tone::Good, BLUE),
        ("beats chance", Tone::New, SKY),
        ("may be chance", Tone::Plain, GREY),
    ];
}

struct Judged<'a> {
    drug: &'a str,
    summary: &'a Summary,
    q_search: f64,
    q_lead: f64,
    verdict: Verdict,
}

impl Task for DescribeAllDrugs {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let judged = self.judge();
        let failures: Vec<_> =
            self.drugs.iter().filter_map(|(drug, summary)| Some((drug, summary.as_ref().err()?))).collect();
        if let ([], Some((drug, reason))) = (&judged[..], failures.first()) {
            return Err((*reason).clone().within(format_args!("No drug has a rule. {drug}")));
        }
        let average = |figure: fn(&Summary) -> f64| mean(&Vec::from_iter(judged.iter().map(|own| figure(own.summary))));
        let winners: Vec<&str> =
            judged.iter().filter(|own| own.verdict == Verdict::Combination).map(|own| own.drug).collect();
        let (held_out, single, tissue) =
            (average(|own| own.held_out), average(|own| own.single), average(|own| own.tissue));
        let mut findings = Findings::new(format!(
            "A rule beats chance for {} of {}, and a combination clearly beats the best single feature for {}. On \
             held-out samples the recommended rules average a balanced accuracy of {held_out:.3}, against {single:.3} \
             for the best single features.",
            count(judged.iter().filter(|own| own.verdict != Verdict::Chance).count()),
            counted(judged.len(), "drug"),
            if winners.is_empty() { "none".into() } else { text::list(&winners, 5) },
        ));
        let means = [("Recommended rule", held_out), ("Best single feature", single), ("Tissue alone", tissue)];
        findings
            .facts(means.into_iter().filter(|own| !own.1.is_nan()).map(|(label, mean)| (label, format!("{mean:.3}"))));
        if judged.iter().any(|own| own.summary.constrained) {
            findings.warning("Here the \"single feature\" is the best rule of the target or required features alone.");
        }
        if tissue > single {
            findings.warning(format!(
                "Tissue alone averages {tissue:.3}, so much of what these rules know is lineage. Each drug's own page \
                 tests its rule within tissues."
            ));
        }
        findings.text(format!("Both counts are at a false discovery rate of {} across the drugs.", self.fdr));
        let caption =
            "Above the line, the recommended rule did better on held-out samples. Click a drug for its rules.";
        findings.figure("all_drugs", "Rules against single features", caption, scatter(&judged));
        findings.table(workspace, "all_drugs", "The recommended rule for each drug", drugs_table(&judged));
        findings.table(workspace, "all_drugs_sizes", "Mean accuracy by size", sizes_table(&judged));
        if !failures.is_empty() {
            let rows = failures.into_iter().map(|(drug, reason)| row![drug, reason.to_string()]);
            let table = Table::new([Column::new("drug", "Drug"), Column::new("reason", "Why")], rows);
            findings.table(workspace, "all_drugs_left_out", "Drugs left out", table);
        }
        Ok(findings)
    }
}

impl DescribeAllDrugs {
    /// The best held-out accuracy first.
    fn judge(&self) -> Vec<Judged<'_>> {
        let done: Vec<_> =
            self.drugs.iter().filter_map(|(drug, summary)| Some((drug, summary.as_ref().ok()?))).collect();
        let adjust = |p: fn(&Summary) -> f64| benjamini_hochberg(&Vec::from_iter(done.iter().map(|own| p(own.1))));
        let q = adjust(|own| own.p_search).into_iter().zip(adjust(|own| own.p_lead));
        let judged = done.iter().zip(q).map(|(&(drug, summary), (q_search, q_lead))| {
            let verdict = match summary.holds && (q_search < self.fdr || q_search.is_nan()) {
                true if q_lead < self.fdr && summary.size > summary.by_slot[0].0.size => Verdict::Combination,
                true => Verdict::Rule,
                false => Verdict::Chance,
            };
            Judged { drug, summary, q_search, q_lead, verdict }
        });
        let mut judged: Vec<Judged> = judged.collect();
        judged.order_by(|a, b| b.summary.held_out.total_cmp(&a.summary.held_out));
        judged
    }
}

fn link(drug: &str) -> Link {
    Link::to(COMBINE_COMMAND).with("drug", drug)
}

fn scatter(judged: &[Judged]) -> Picture {
    let mut plot =
        Plot::new(Axis::new("Best single feature, held out"), Axis::new("Recommended rule, held out")).diagonal();
    for (verdict, (words, _, colour)) in Verdict::LOOKS.into_iter().enumerate() {
        let points = judged.iter().filter(|own| own.verdict as usize == verdict).map(|own| Point {
            name: (own.verdict != Verdict::Chance).then(|| own.drug.into()),
            link: Some(link(own.drug)),
            ..Point::at(own.summary.single, own.summary.held_out).hover(format!("{}: {}", own.drug, own.summary.rule))
        });
        plot = plot.points(words, colour, points);
    }
    plot.size(760, 480).draw()
}

fn drugs_table(judged: &[Judged]) -> Table {
    let columns = [
        Column::new("drug", "Drug"),
        Column::new("rule", "Rule"),
        Column::new("size", ""),
        Column::new("verdict", "Verdict"),
        Column::new("responders", "Responders"),
        Column::new("samples", ""),
        Column::new("cv_balanced_accuracy", "Held out")
            .help("Balanced accuracy, with the choice of size held out too."),
        Column::new("cv_single", "Single feature").help("The best single feature's, on the same folds."),
        Column::new("cv_tissue", "Tissue alone"),
        Column::new("p_search", ""),
        Column::new("q_search", "q (search)").help("p_search, adjusted across the drugs."),
        Column::new("p_lead", ""),
        Column::new("q_lead", "q (lead)")
            .help("For the rule's lead over the single feature, adjusted across the drugs."),
        Column::new("note", "Note"),
    ];
    let rows = judged.iter().map(|&Judged { drug, summary: own, q_search, q_lead, verdict }| {
        let ((words, tone, _), [tp, fp, fn_, tn]) = (Verdict::LOOKS[verdict as usize], own.table.cells());
        let mut row = row![drug, &own.rule, own.size, Cell::Badge(words.into(), tone), tp + fn_, tp + fp + fn_ + tn];
        let figures = [own.held_out, own.single, own.tissue, own.p_search, q_search, own.p_lead, q_lead];
        row.cells.extend(figures.map(Cell::from).into_iter().chain([own.note.as_ref().into()]));
        row.link(link(drug))
    });
    Table::new(columns, rows)
}

fn sizes_table(judged: &[Judged]) -> Table {
    let mut all: Vec<(Slot, f64, f64)> = judged.iter().flat_map(|own| own.summary.by_slot.iter().copied()).collect();
    all.order_by_key(|own| (own.0.guided, own.0.size));
    let rows = all.chunk_by(|a, b| a.0 == b.0).map(|own| {
        let (fitted, held_out): (Vec<f64>, Vec<f64>) = own.iter().map(|own| (own.1, own.2)).unzip();
        row![search_name(own[0].0), own[0].0.size, own.len(), mean(&fitted), mean(&held_out)]
    });
    let columns = [
        ("search", "Search"),
        ("size", "Size"),
        ("drugs", "Drugs"),
        ("balanced_accuracy", "Fitted"),
        ("cv_balanced_accuracy", "Held out"),
    ];
    Table::new(columns.map(Column::from), rows)
}
