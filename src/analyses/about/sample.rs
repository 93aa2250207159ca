//! What is known of a sample.

use super::about_link;
use crate::analyses::{Cohort, Findings};
use crate::data::{Kind, Values};
use crate::export::{Cell, Column, Table};
use crate::jobs::Workspace;
use crate::order::Order;
use crate::stats::summary::median;
use crate::text::{count, counted, percent};
use crate::{Result, row};

pub fn describe(workspace: &Workspace, cohort: &Cohort, sample: usize, findings: &mut Findings) -> Result<()> {
    let (screen, annotations) = (workspace.get(cohort.screen)?, workspace.get(cohort.annotations)?);
    let standing = |drug: usize| {
        let (response, sign) = (screen.response(drug), screen.sensitive.sign());
        let less_sensitive = response.iter().filter(|&&other| other * sign < response[sample] * sign).count();
        (less_sensitive as f64 / screen.measured(drug).count() as f64, drug)
    };
    let measured = (0..screen.drugs.len()).filter(|&drug| !screen.response(drug)[sample].is_nan());
    let mut standings: Vec<(f64, usize)> = measured.map(standing).collect();
    standings.order_by(|a, b| b.0.total_cmp(&a.0));

    let tissue =
        annotations.tissue.as_ref().and_then(|tissue| tissue.label(sample)).map(|tissue| format!(" ({tissue})"));
    let (name, drugs) = (&screen.samples[sample], counted(screen.drugs.len(), "drug"));
    findings.headline += &format!(
        "{name} is a sample{}, measured with {} of {drugs}. ",
        tissue.unwrap_or_default(),
        count(standings.len())
    );
    if !standings.is_empty() {
        let typical = percent(median(&standings.iter().map(|standing| standing.0).collect::<Vec<_>>()));
        findings.headline += &format!("To the typical drug it is more sensitive than {typical} of samples. ");
        let rows = standings.iter().map(|&(share, drug)| {
            row![&screen.drugs[drug], screen.response(drug)[sample], 100.0 * share]
                .link(about_link(&screen.drugs[drug]))
        });
        let columns = [
            Column::new("drug", "Drug"),
            Column::new("response", &screen.unit),
            Column::new("percentile", "More sensitive than (%)"),
        ];
        findings.table(workspace, "sample_responses", "Responses", Table::new(columns, rows));
    }

    let mut carried = Vec::new();
    for block in cohort.blocks.iter().filter(|block| block.kind == Kind::Binary) {
        let set = workspace.get(block.set)?;
        let own = (0..set.names.len()).filter(|&feature| set.feature(feature)[sample] > 0.0);
        carried.extend(
            own.map(|feature| row![&set.names[feature], set.assay.label()].link(about_link(&set.names[feature]))),
        );
    }
    if !carried.is_empty() {
        let columns = [Column::new("feature", "Feature"), Column::new("assay", "Assay")];
        findings.table(workspace, "sample_alterations", "Alterations", Table::new(columns, carried));
    }
    if !annotations.columns.is_empty() {
        let rows = annotations.columns.iter().map(|annotation| match &annotation.values {
            Values::Numbers(numbers) => row![&annotation.name, Cell::Number(numbers[sample])],
            Values::Labels(labels) => row![&annotation.name, labels.label(sample)],
        });
        let columns = [Column::new("annotation", "Annotation"), Column::new("value", "Value")];
        findings.table(workspace, "sample_annotations", "Annotations", Table::new(columns, rows));
    }
    Ok(())
}
