//! The `controls` analysis: which drugs stand for one drug's general sensitivity, and why the others do not.

use serde::{Deserialize, Serialize};

use super::glds_basis;
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::charts::colours::{BLUE, GREY};
use crate::charts::recipes::{Strip, strips};
use crate::data::{DrugTable, Screen};
use crate::export::{Cell, Column, Table, Tone};
use crate::glds::{ControlRules, FEWEST_CONTROLS, GldsBasis, ScanSettings, Standing};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Link, Source};
use crate::text::{count, counted, number};
use crate::{Result, fail, row};

#[derive(Default)]
pub struct Controls {
    drug: String,
    scan: ScanSettings,
}

impl Fields for Controls {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let drug = Field::new("drug", "Drug", "The drug whose controls are shown. Blank is the first.", &mut self.drug);
        let mut fields = vec![drug.control(Control::Pick(Source::Drug)).primary()];
        let about_tests = |field: &Field| matches!(field.spec.flag, "fdr" | "fewest-carriers" | "components");
        fields.extend(self.scan.fields().into_iter().filter(|field| !about_tests(field)));
        fields
    }
}

impl Analysis for Controls {
    const COMMAND: &'static str = "controls";
    const TITLE: &'static str = "Controls";
    const SUMMARY: &'static str =
        "Shows which unrelated drugs estimate general sensitivity for a drug, and lets you change them.";
    const PLACE: Place = Place::Tab(Step::Markers);
    const LIVE: bool = true;

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response()?;
        if study.main.drugs.len() == 1 {
            fail!("A screen of one drug has no others to serve as controls.");
        }
        Ok(())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let drug = if self.drug.is_empty() { 0 } else { cohort.drug(&self.drug)? };
        let settings = self.scan.controls(cohort.drugs.len());
        let (rules, basis) = (settings.rules(&cohort.drugs)?, glds_basis(job, cohort, &settings).await?);
        job.value(DescribeControls { screen: cohort.screen, table: cohort.drug_table, basis, drug, rules }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeControls {
    screen: Stored<Screen>,
    table: Stored<DrugTable>,
    basis: Stored<GldsBasis>,
    drug: usize,
    rules: ControlRules,
}

impl Task for DescribeControls {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let Self { drug, ref rules, .. } = self;
        let (screen, table, basis) =
            (workspace.get(self.screen)?, workspace.get(self.table)?, workspace.get(self.basis)?);
        let (drugs, correlations) = (&screen.drugs, basis.correlations(drug..drug + 1));
        let standings = basis.controls(drug..drug + 1, &table, rules).swap_remove(0).0;
        let mut others: Vec<usize> = (0..drugs.len()).filter(|&other| other != drug).collect();
        others.order_by(|&a, &b| correlations[b].abs().total_cmp(&correlations[a].abs()));

        let controls = standings.iter().filter(|standing| standing.is_control()).count();
        let mut findings = Findings::new(format!(
            "{} has {} among the {} other drugs.",
            drugs[drug],
            counted(controls, "negative control"),
            count(others.len())
        ));
        if controls < FEWEST_CONTROLS {
            findings.warning(format!("It needs at least {FEWEST_CONTROLS} to be corrected."));
        }
        findings.text("Click a row to move that drug into or out of the controls. Every corrected analysis then uses your choice.");

        let mut kinds: Vec<Standing> = others.iter().map(|&other| standings[other]).collect();
        kinds.order();
        kinds.dedup();
        let strip = |&kind: &Standing| {
            let members = others.iter().filter(|&&other| standings[other] == kind);
            let values = members
                .map(|&other| (correlations[other], format!("{}: {}", drugs[other], number(correlations[other]))));
            Strip {
                name: kind.reason().into(),
                colour: if kind.is_control() { BLUE } else { GREY },
                values: values.collect(),
            }
        };
        let plot = strips(kinds.iter().map(strip).collect(), &format!("Spearman correlation with {}", drugs[drug]));
        let (caption, picture) = ("Blue drugs are the controls.", plot.size(1100, 70 + 48 * kinds.len() as u32).draw());
        findings.figure("controls", "Correlation with the other drugs", caption, picture);

        let columns = [
            ("drug", "Drug"),
            ("spearman", "Correlation"),
            ("role", "Role"),
            ("reason", "Reason"),
            ("mechanism", "Mechanism"),
        ];
        let rows = others.iter().map(|&other| {
            let standing = standings[other];
            let (role, tone) = if standing.is_control() { ("control", Tone::Good) } else { ("excluded", Tone::Plain) };
            let mechanisms = table.drugs[other].mechanisms.join("; ");
            let mut row =
                row![&drugs[other], correlations[other], Cell::Badge(role.into(), tone), standing.reason(), mechanisms];
            row.link = (standing != Standing::SameCompound).then(|| {
                let toggled = rules.toggled(other, drug, standing);
                let link = Link::to(Controls::COMMAND).with("bar-control", toggled.barred.text(drugs));
                link.with("allow-control", toggled.allowed.text(drugs))
            });
            row
        });
        let table = Table::new(columns.map(|(name, label)| Column::new(name, label)), rows);
        findings.table(workspace, "controls", "The other drugs", table);
        Ok(findings)
    }
}
