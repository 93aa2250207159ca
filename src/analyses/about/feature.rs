//! What is known of a gene, or of any other feature.

use super::about_link;
use crate::analyses::{Cohort, Findings};
use crate::charts::recipes::histogram;
use crate::data::Kind;
use crate::export::{Column, Table};
use crate::jobs::Workspace;
use crate::text::{count, list};
use crate::{Result, row};

/// `features` are blocks and places in them.
pub fn introduce(
    workspace: &Workspace,
    cohort: &Cohort,
    features: &[(usize, usize)],
    findings: &mut Findings,
) -> Result<()> {
    let (mut name, mut clauses) = (String::new(), Vec::new());
    for &(block, feature) in features {
        let set = workspace.get(cohort.blocks[block].set)?;
        let (assay, assayed) = (set.assay.label(), count(set.assayed(feature).count()));
        name = set.gene(feature).into();
        clauses.push(match set.kind {
            Kind::Binary => format!("{assay} in {} of {assayed} samples", count(set.carriers(feature).count())),
            Kind::Calls | Kind::Continuous => format!("{assay} measured in {assayed} samples"),
        });
    }
    findings.headline += &format!("{name} is a feature: {}. ", list(&clauses, 6));
    Ok(())
}

pub fn add_details(
    workspace: &Workspace,
    cohort: &Cohort,
    features: &[(usize, usize)],
    findings: &mut Findings,
) -> Result<()> {
    let (screen, annotations) = (workspace.get(cohort.screen)?, workspace.get(cohort.annotations)?);
    for (number, &(block, feature)) in features.iter().enumerate() {
        let set = workspace.get(cohort.blocks[block].set)?;
        let (stem, title) =
            (format!("feature_{}", number + 1), format!("{}, {}", set.names[feature], set.assay.label()));
        if set.kind != Kind::Binary {
            let values: Vec<f64> = set.feature(feature).iter().map(|&value| value.into()).collect();
            let picture = histogram(&values, 30, None, &title, "Samples").size(540, 240).draw();
            findings.figure(&stem, title, "In the file's own units.", picture);
            continue;
        }
        let (carriers, sites) = (set.carriers(feature), set.sites.get(feature).map_or(&[][..], Vec::as_slice));
        let rows = carriers.members().map(|sample| {
            let own = sites.iter().filter(|site| site.1.contains(&(sample as u32))).map(|site| site.0.as_str());
            let tissue = annotations.tissue.as_ref().and_then(|tissue| tissue.label(sample));
            row![&screen.samples[sample], tissue, own.collect::<Vec<_>>().join(", ")]
                .link(about_link(&screen.samples[sample]))
        });
        let columns = [
            Column::new("sample", "Sample"),
            Column::new("tissue", "Tissue"),
            Column::new("changes", "Protein changes"),
        ];
        findings.table(workspace, &stem, format!("Carriers: {title}"), Table::new(columns, rows));
    }
    Ok(())
}
