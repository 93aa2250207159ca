//! How well a search's rules do: fitted, held out and against shuffled responses.

use super::editor::pane_link;
use super::view::{score, table_cells, table_columns};
use crate::analyses::Findings;
use crate::charts::colours::{BLUE, Colour, GREEN, GREY, MUTED, PURPLE, SKY};
use crate::charts::recipes::histogram;
use crate::charts::{Axis, Picture, Plot, Point};
use crate::export::{Column, Table};
use crate::moca::permutation::Null;
use crate::moca::validation::{Record, Uncertain, Validation};
use crate::moca::{Confusion, Fit, Found, Measure, Problem, Rule, Slot};
use crate::order::Order;
use crate::row;
use crate::text::{self, percent};

pub const SIGNIFICANT: f64 = 0.05;

/// The recommended rule, and the checks of its search.
pub struct Assessed<'a> {
    pub rule: &'a Found,
    pub validation: &'a Validation,
    /// Of all samples, and within tissues.
    pub nulls: [Option<&'a Null>; 2],
}

impl<'a> Assessed<'a> {
    /// None if no rule meets the settings.
    pub fn new(fit: &'a Fit, validation: &'a Validation, nulls: [Option<&'a Null>; 2]) -> Option<Self> {
        let rule = fit.champion(validation.slots[validation.recommended]).or(fit.rules.first())?;
        Some(Self { rule, validation, nulls })
    }

    pub fn p_search(&self, found: &Found) -> [Option<f64>; 2] {
        self.nulls.map(|null| null.map(|null| null.p(found)))
    }

    /// Whether the held-out accuracy's interval lies above chance.
    pub fn holds(&self) -> bool {
        self.validation.nested.accuracy().interval().0 > 0.5
    }

    pub fn add_figures(&self, findings: &mut Findings, problem: Problem, fit: &Fit) {
        let caption = "The fit always improves with size. Only the held-out lines say what to expect of new samples; \
                       bars are 95% intervals, and 0.5 is chance.";
        findings.figure("rule_sizes", "Accuracy by size of rule", caption, self.by_size(problem, fit));
        let Some(null) = self.nulls[0] else { return };
        let best: Vec<f64> = null.scores(self.rule.slot).iter().copied().filter(|score| score.is_finite()).collect();
        let balanced = problem.plan.settings.objective.measure == Measure::Balanced;
        let label = format!("Best fitted {}", if balanced { "balanced accuracy" } else { "value of the objective" });
        let real = Point::at(self.rule.score, 0.0).hover(format!("The recommended rule: {}", score(self.rule.score)));
        let plot = histogram(&best, 30, None, &label, "Shuffled responses").vertical_guide(self.rule.score);
        let caption = format!(
            "What the same search reaches with {} when the response is shuffled. The line is the recommended rule.",
            text::counted(self.rule.slot.size, "feature")
        );
        findings.figure(
            "rule_permutations",
            "Against shuffled responses",
            caption,
            plot.points("", PURPLE, [real]).draw(),
        );
    }

    pub fn sizes_table(&self, Problem { library, outcome, .. }: Problem, fit: &Fit) -> Table {
        let columns = [
            Column::new("search", "Search"),
            Column::new("size", "Size"),
            Column::new("rule", "Best rule"),
            Column::new("balanced_accuracy", "Fitted"),
            Column::new("cv_balanced_accuracy", "Held out"),
            Column::new("cv_standard_error", "Standard error"),
            Column::new("cv_sensitivity", "Sensitivity"),
            Column::new("cv_specificity", "Specificity"),
        ];
        let line = |search: &str, size: Option<usize>, found: Option<&Found>, record: &Record| {
            let (text, Uncertain { value, error }) = (found.map(|found| found.rule.text(library)), record.accuracy());
            let fitted = found.map(|found| found.table.balanced_accuracy());
            let mut row =
                row![search, size, text.as_ref(), fitted, value, error, record.sensitivity(), record.specificity()];
            row.link = text.map(|text| pane_link(&outcome.drug, &text));
            row
        };
        let Validation { slots, records, nested, tissue_alone, .. } = self.validation;
        let mut rows = vec![line("recommended", Some(self.rule.slot.size), Some(self.rule), nested)];
        let by_slot = slots.iter().zip(records);
        rows.extend(
            by_slot.map(|(&slot, record)| line(search_name(slot), Some(slot.size), fit.champion(slot), record)),
        );
        rows.extend(tissue_alone.iter().map(|record| line("tissue alone", None, None, record)));
        Table::new(columns, rows)
    }

    fn by_size(&self, Problem { library, outcome, plan, .. }: Problem, fit: &Fit) -> Picture {
        let Validation { slots, records, tissue_alone, .. } = self.validation;
        let sizes = Axis::categories(1..=plan.settings.max_size).label("Features in the rule");
        let place = |slot: Slot| (slot.size - 1) as f64 + if slot.guided { 0.08 } else { 0.0 };
        let direct = slots.iter().filter(|slot| !slot.guided);
        let fitted = direct.filter_map(|&slot| Some((place(slot), fit.champion(slot)?.table.balanced_accuracy())));
        let mut plot =
            Plot::new(sizes, Axis::new("Balanced accuracy")).horizontal_guide(0.5).line("Fitted", GREY, fitted);
        if let Some(tissue) = tissue_alone {
            let ends = [-0.3, plan.settings.max_size as f64 - 0.7].map(|x| (x, tissue.accuracy().value));
            plot = plot.line("Tissue alone, held out", GREEN, ends);
        }
        for (guided, legend, colour) in [(false, "Held out", BLUE), (true, "Held out, model-guided", PURPLE)] {
            let family = || {
                slots
                    .iter()
                    .zip(records)
                    .filter(|(slot, _)| slot.guided == guided)
                    .map(|(&slot, record)| (slot, record.accuracy()))
            };
            let bars =
                family().map(|(slot, own)| [(place(slot), own.interval().0), (place(slot), own.interval().1.min(1.0))]);
            let points = family().map(|(slot, own)| {
                let text = fit.champion(slot).map(|found| found.rule.text(library));
                let hover = format!("{}: {}", text.as_deref().unwrap_or("No rule"), score(own.value));
                Point {
                    link: text.map(|text| pane_link(&outcome.drug, &text)),
                    ..Point::at(place(slot), own.value).hover(hover)
                }
            });
            let path = family().map(|(slot, own)| (place(slot), own.value));
            plot = plot.line(legend, colour, path).segments(colour, bars).points("", colour, points);
        }
        plot.draw()
    }
}

pub fn search_name(slot: Slot) -> &'static str {
    if slot.guided { "fitted to the ridge model" } else { "fitted to the responders" }
}

/// The rules of up to `size` features that no other beats in both sensitivity and specificity.
fn frontier(rules: &[(Rule, Confusion)], size: usize) -> Vec<&(Rule, Confusion)> {
    let mut front: Vec<_> = rules.iter().filter(|(rule, _)| rule.size() <= size).collect();
    front.order_by_key(|(rule, table)| (table.fp, table.fn_, rule.size()));
    front.dedup_by(|(_, later), (_, kept)| later.tp <= kept.tp);
    front
}

/// Adds the figure, and gives the table of its points.
pub fn add_frontier(findings: &mut Findings, problem: Problem, rules: &[(Rule, Confusion)]) -> Table {
    let (Problem { library, outcome, plan, .. }, mut rows) = (problem, Vec::new());
    let (smallest, largest) = (plan.needs.len().max(1), plan.settings.max_size);
    let mut sizes: Vec<(usize, Colour)> = vec![(largest, BLUE), ((smallest + 1).min(largest), SKY), (smallest, MUTED)];
    sizes.dedup_by_key(|(size, _)| *size);
    let mut plot = Plot::new(Axis::new("Specificity").range(0.0, 1.02), Axis::new("Sensitivity").range(0.0, 1.02));
    for (size, colour) in sizes {
        let mut points = Vec::new();
        for (rule, table) in frontier(rules, size) {
            let (text, at) = (rule.text(library), Point::at(table.specificity(), table.sensitivity()));
            let link = pane_link(&outcome.drug, &text);
            let hover = format!("{text}: sensitivity {}, specificity {}", percent(at.y), percent(at.x));
            points.push(Point { link: Some(link.clone()), ..at.hover(hover) });
            rows.push(table_cells(row![size, text], *table, row![]).link(link));
        }
        let legend = format!("{}{}", if size > smallest { "Up to " } else { "" }, text::counted(size, "feature"));
        plot = plot.line("", colour, points.iter().map(|point| (point.x, point.y))).points(&legend, colour, points);
    }
    let caption = "The best trade-offs found on the samples searched, so larger rules look better than they will prove. \
                   Click a point to see its rule.";
    findings.figure("rule_frontier", "Sensitivity against specificity", caption, plot.draw());
    let columns =
        [Column::new("largest_size", "Up to"), Column::new("rule", "Rule")].into_iter().chain(table_columns());
    Table::new(columns, rows)
}
