//! One rule laid over the samples.

use super::editor::pane_link;
use crate::analyses::Findings;
use crate::charts::colours::{self, BLUE, Colour, FAINT, GREY, INK, ORANGE, WHITE};
use crate::charts::recipes::{Strip, strips};
use crate::charts::{Heatmap, Legend, Picture};
use crate::data::{Factor, Screen};
use crate::export::{Column, Row, Table};
use crate::jobs::Workspace;
use crate::moca::frozen::FrozenRule;
use crate::moca::{Confusion, FeatureSettings, Formula, Library, Outcome, Seek, Truth};
use crate::text::number;
use crate::{Result, row};

/// The width of the samples × features grid on a tab, and in the side pane.
pub const WIDE: f64 = 860.0;
pub const NARROW: f64 = 360.0;
/// Rarer tissues share one colour.
const COLOURED_TISSUES: usize = 9;

/// An accuracy in a sentence.
pub fn score(value: f64) -> String {
    format!("{value:.2}")
}

pub fn table_columns() -> [Column; 7] {
    [
        Column::new("tp", "TP").help("Responders that are called."),
        Column::new("fp", "FP").help("Other samples that are called."),
        Column::new("fn", "FN").help("Responders that are missed."),
        Column::new("tn", "TN").help("Other samples that are not called."),
        Column::new("sensitivity", "Sensitivity").help("The share of responders that are called."),
        Column::new("specificity", "Specificity").help("The share of the other samples that are not."),
        Column::new("p_fisher", "p (Fisher)").help("Two-sided and exact. It takes no account of any search."),
    ]
}

/// The cells of [`table_columns`] between two runs of others.
pub fn table_cells(before: Row, table: Confusion, after: Row) -> Row {
    let own = row![table.tp, table.fp, table.fn_, table.tn, table.sensitivity(), table.specificity(), table.p()];
    Row { cells: [before.cells, own.cells, after.cells].concat(), link: None }
}

pub fn responder_colour(seek: Seek) -> Colour {
    if seek == Seek::Sensitivity { BLUE } else { ORANGE }
}

pub fn answer(value: Option<bool>) -> &'static str {
    value.map_or("undecided", |value| if value { "yes" } else { "no" })
}

/// The response of the samples that a rule calls, beside that of the rest. Names follow the outcome's samples.
pub fn called_against_rest(outcome: &Outcome, called: &dyn Fn(usize) -> bool, names: &[&str], axis: &str) -> Picture {
    let strip = |(name, colour, wanted): (&str, Colour, bool)| {
        let own = outcome.measured.members().filter(|&sample| called(sample) == wanted);
        let values: Vec<_> = own.map(|sample| (outcome.values[sample], names[sample].to_string())).collect();
        Strip { name: format!("{name} ({})", values.len()), colour, values }
    };
    let groups = [("Called", responder_colour(outcome.settings.seek), true), ("Not called", GREY, false)];
    strips(groups.map(strip).into(), axis).vertical_guide(outcome.threshold.unwrap_or(f64::NAN)).size(540, 220).draw()
}

pub fn response_axis(screen: &Screen, outcome: &Outcome) -> String {
    screen.axis_label(&outcome.drug).replacen(&format!(", {}", screen.unit), &format!(", {}", outcome.unit), 1)
}

pub struct RuleView<'a> {
    pub library: &'a Library,
    pub outcome: &'a Outcome,
    pub screen: &'a Screen,
    pub formula: &'a Formula,
    pub truth: Truth,
    features: Vec<(&'a str, Truth)>,
    /// Of the library's samples.
    names: Vec<&'a str>,
}

impl<'a> RuleView<'a> {
    pub fn new(library: &'a Library, outcome: &'a Outcome, screen: &'a Screen, formula: &'a Formula) -> Result<Self> {
        let features = formula.features().into_iter().map(|label| Ok((label, library.truth(&library.find(label)?))));
        let names = library.samples.iter().map(|&sample| screen.samples[sample].as_str()).collect();
        let (features, truth) = (features.collect::<Result<_>>()?, library.evaluate(formula)?);
        Ok(Self { library, outcome, screen, formula, truth, features, names })
    }

    /// As the paper's Table 1.
    pub fn steps(&self) -> Result<Table> {
        let step = |step: &Formula| {
            let (text, table) = (step.to_string(), self.outcome.table(&self.library.evaluate(step)?.yes));
            Ok(table_cells(row![&text], table, row![table.balanced_accuracy()])
                .link(pane_link(&self.outcome.drug, &text)))
        };
        let columns = [Column::new("rule", "Rule")].into_iter().chain(table_columns());
        let rows: Vec<Row> = self.formula.steps().into_iter().map(step).collect::<Result<_>>()?;
        Ok(Table::new(columns.chain([Column::new("balanced_accuracy", "Balanced accuracy")]), rows))
    }

    pub fn samples(&self) -> Table {
        let columns =
            [("sample", "Sample"), ("response", "Response"), ("responder", "Responder"), ("called", "Called")];
        let columns =
            columns.into_iter().chain([("tissue", "Tissue")]).chain(self.features.iter().map(|own| (own.0, own.0)));
        let rows = self.outcome.ranked().into_iter().map(|sample| {
            let (responder, called) = (Some(self.outcome.responders.contains(sample)), self.truth.of(sample));
            let tissue = self.outcome.tissue.as_ref().and_then(|tissue| tissue.label(sample));
            let mut row =
                row![self.names[sample], self.outcome.values[sample], answer(responder), answer(called), tissue];
            row.cells.extend(self.features.iter().map(|(_, truth)| truth.of(sample).map(usize::from).into()));
            row
        });
        Table::new(columns.map(Column::from), rows)
    }

    pub fn add_response_picture(&self, findings: &mut Findings) {
        let (called, axis) = (|sample| self.truth.yes.contains(sample), response_axis(self.screen, self.outcome));
        let caption = "Boxes are medians and quartiles. The dashed line is the responders' cut-off.";
        findings.figure(
            "rule_response",
            "Response by call",
            caption,
            called_against_rest(self.outcome, &called, &self.names, &axis),
        );
    }

    /// As the paper's Figure 3E.
    pub fn add_samples_picture(&self, findings: &mut Findings, width: f64) {
        let (outcome, order) = (self.outcome, self.outcome.ranked());
        let accent = responder_colour(outcome.settings.seek);
        let lines: Vec<(&str, &Truth, Colour)> = self
            .features
            .iter()
            .map(|(label, truth)| (*label, truth, INK))
            .chain([("The rule", &self.truth, accent)])
            .collect();
        let rows: Vec<String> = lines
            .iter()
            .map(|line| line.0)
            .chain(outcome.tissue.as_ref().map(|_| "Tissue"))
            .map(String::from)
            .collect();
        let columns: Vec<String> = order.iter().map(|&sample| self.names[sample].into()).collect();
        let key = outcome.tissue.as_ref().map(commonest).unwrap_or_default();
        let tissue = |column: usize| outcome.tissue.as_ref().and_then(|tissue| tissue.label(order[column]));
        let colour = |row: usize, column: usize| match lines.get(row) {
            Some((_, truth, colour)) => truth.of(order[column]).map_or(GREY, |yes| if yes { *colour } else { FAINT }),
            None => key.iter().find(|own| Some(own.1.as_str()) == tissue(column)).map_or(WHITE, |own| own.0),
        };
        let describe = |row: usize, column: usize| {
            let value =
                lines.get(row).map_or(tissue(column).unwrap_or("unknown"), |line| answer(line.1.of(order[column])));
            (
                format!(
                    "{}, {} {}. {}: {value}",
                    columns[column],
                    outcome.unit,
                    number(outcome.values[order[column]]),
                    rows[row]
                ),
                None,
            )
        };
        let bar =
            |&sample: &usize| (outcome.scores[sample], if outcome.responders.contains(sample) { accent } else { GREY });
        let x_label = format!("Samples, from the most {} to {}", outcome.adjective(), outcome.drug);
        let heatmap = Heatmap {
            describe: Some(&describe),
            size: (width, 22.0 * rows.len() as f64),
            x_label: &x_label,
            legends: Some(Legend::Swatches(key.clone())).filter(|_| !key.is_empty()).into_iter().collect(),
            profile: Some(("z-score", order.iter().map(bar).collect())),
            ..Heatmap::new(&rows, &columns, &colour)
        };
        let caption = "Each column is a sample. The bars are its response, in colour for responders. Dark cells carry a \
                       feature, and mid-grey ones were not assayed.";
        findings.figure("rule_samples", format!("{}, sample by sample", self.formula), caption, heatmap.draw());
    }

    pub fn add_frozen_file(
        &self,
        findings: &mut Findings,
        workspace: &Workspace,
        settings: &FeatureSettings,
    ) -> Result<()> {
        let frozen = FrozenRule::new(self.formula, self.library, settings, self.outcome)?;
        findings.file("This rule, frozen with its cut-offs", workspace.put_file("rule.json", frozen.to_json()));
        Ok(())
    }
}

fn commonest(tissue: &Factor) -> Vec<(Colour, String)> {
    let mut levels: Vec<u32> = (0..tissue.levels.len() as u32).collect();
    levels.sort_by_cached_key(|&level| tissue.codes.iter().filter(|&&code| code != Some(level)).count());
    let coloured = levels.into_iter().take(COLOURED_TISSUES).enumerate();
    coloured.map(|(place, level)| (colours::category(place), tissue.levels[level as usize].clone())).collect()
}
