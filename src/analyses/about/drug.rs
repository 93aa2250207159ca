//! What is known of a drug.

use super::about_link;
use crate::analyses::{Cohort, Findings};
use crate::charts::colours::BLUE;
use crate::charts::recipes::{Strip, histogram, strips};
use crate::export::{Column, Table};
use crate::jobs::Workspace;
use crate::order::Order;
use crate::settings::Link;
use crate::stats::ranks::spearman;
use crate::text::{count, counted, list, number};
use crate::{Result, row};

pub fn introduce(workspace: &Workspace, cohort: &Cohort, drug: usize, findings: &mut Findings) -> Result<()> {
    let (screen, table) = (workspace.get(cohort.screen)?, workspace.get(cohort.drug_table)?);
    let (name, about) = (&screen.drugs[drug], &table.drugs[drug]);
    let measured = count(screen.measured(drug).count());
    findings.headline +=
        &format!("{name} is a drug, measured in {measured} of {}. ", counted(cohort.samples, "sample"));
    let lists = [("Targets", &about.targets), ("Mechanism", &about.mechanisms), ("Also called", &about.synonyms)];
    findings
        .facts(lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(label, names)| (label, list(names, 6))));
    let for_drug = |command| Link::to(command).with("drug", name);
    findings.links([("Find rules", for_drug("combine")), ("Negative controls", for_drug("controls"))]);
    Ok(())
}

pub fn add_details(workspace: &Workspace, cohort: &Cohort, drug: usize, findings: &mut Findings) -> Result<()> {
    let (screen, annotations) = (workspace.get(cohort.screen)?, workspace.get(cohort.annotations)?);
    let (response, measured, axis) = (screen.response(drug), screen.measured(drug), screen.axis_label("Response"));
    let plot = match &annotations.tissue {
        Some(tissue) => {
            let strip = |level: &String| {
                let members = measured.members().filter(|&sample| tissue.label(sample) == Some(level));
                let value = |sample: usize| {
                    (response[sample], format!("{}: {}", screen.samples[sample], number(response[sample])))
                };
                Strip { name: level.clone(), colour: BLUE, values: members.map(value).collect() }
            };
            strips(tissue.levels.iter().map(strip).collect(), &axis)
        }
        None => histogram(response, 30, None, &axis, "Samples"),
    };
    findings.figure("drug_response", "Measured response", "Imputed values are left out.", plot.draw());

    let others = (0..screen.drugs.len()).filter(|&other| other != drug);
    let mut alike: Vec<(f64, &String)> =
        others.map(|other| (spearman(response, screen.response(other)), &screen.drugs[other])).collect();
    alike.retain(|(correlation, _)| !correlation.is_nan());
    alike.order_by(|a, b| b.0.total_cmp(&a.0));
    let rows = alike.into_iter().map(|(correlation, name)| row![name, correlation].link(about_link(name)));
    let columns = [Column::new("drug", "Drug"), Column::new("spearman", "Spearman correlation")];
    findings.table(workspace, "drug_neighbours", "Drugs that act alike", Table::new(columns, rows));
    Ok(())
}
