//! The strongest pairs of a comparison, in full under each model.

use super::{Agreement, DescribeComparison};
use crate::analyses::glds::features::sets;
use crate::analyses::markers::{Detail, Pair, marker_link, verdict_badge};
use crate::data::{Assay, Screen};
use crate::export::{Column, Table};
use crate::glds::Verdict;
use crate::jobs::Workspace;
use crate::settings::Link;
use crate::{Result, row};

/// Where hits are fewer, the next strongest pairs are listed too.
const FEWEST_LISTED: usize = 2_000;

/// One pair under each model.
pub struct Listed {
    pub drug: String,
    pub feature: String,
    assay: Assay,
    pub details: Vec<Option<Detail>>,
}

impl Listed {
    pub fn link(&self) -> Link {
        marker_link(&self.drug, &self.feature, self.assay)
    }

    pub fn p(&self, model: usize) -> f64 {
        self.details[model].map_or(f64::INFINITY, |detail| detail.association.p)
    }

    /// `None` where the model could not test it.
    pub fn is_hit(&self, model: usize, fdr: f64) -> Option<bool> {
        self.details[model].map(|detail| detail.q < fdr)
    }
}

impl DescribeComparison {
    pub(super) fn listed(&self, workspace: &Workspace, screen: &Screen, agreement: &Agreement) -> Result<Vec<Listed>> {
        let strongest = agreement.strongest.iter().take(agreement.hits_in_any().max(FEWEST_LISTED));
        let pairs: Vec<Pair> = strongest.map(|ranked| ranked.1).collect();
        let details =
            self.scans.iter().map(|scan| scan.details(workspace, &pairs, true)).collect::<Result<Vec<_>>>()?;
        let sets = sets(workspace, &self.scans[0].pairs.blocks)?;
        let listed = pairs.iter().enumerate().map(|(index, pair)| Listed {
            drug: screen.drugs[pair.drug].clone(),
            feature: sets[pair.block].names[pair.feature].clone(),
            assay: sets[pair.block].assay,
            details: details.iter().map(|of_model| of_model[index]).collect(),
        });
        Ok(listed.collect())
    }

    /// The file has everything; the screen has each model's q, and the effects before and after the main correction.
    pub(super) fn table(&self, screen: &Screen, pairs: &[&Listed], focus: usize) -> Table {
        let mut columns = Column::all(&[
            ("drug", "Drug"),
            ("feature", "Feature"),
            ("assay", "Kind"),
            ("direction", "Direction"),
            ("verdict", "Verdict"),
        ]);
        for (model, correction) in self.corrections.iter().enumerate() {
            let (key, title) = (correction.key(), correction.title());
            let effect = if model == 0 || model == focus { format!("Effect: {title}") } else { String::new() };
            let parts =
                [("n", ""), ("effect", &effect), ("low", ""), ("high", ""), ("p", ""), ("q", &format!("q: {title}"))];
            columns.extend(parts.map(|(part, label)| Column::new(&format!("{part}_{key}"), label)));
        }
        let rows = pairs.iter().map(|pair| {
            let telling = pair.details[if pair.is_hit(focus, self.fdr) == Some(true) { focus } else { 0 }];
            let direction = telling.map(|detail| screen.sensitive.describe(detail.association.effect));
            let [before, after] = [0, focus]
                .map(|model| pair.details[model].map(|detail| (detail.q < self.fdr, detail.association.effect)));
            let verdict = before.zip(after).map(|(before, after)| verdict_badge(Verdict::of(before, after)));
            let mut row = row![&pair.drug, &pair.feature, pair.assay.label(), direction, verdict].link(pair.link());
            for detail in &pair.details {
                let found = detail.map(|detail| detail.association);
                let (low, high) = found.and_then(|found| found.interval).unzip();
                let (effect, p) = found.map(|found| (found.effect, found.p)).unzip();
                row.cells.extend(
                    row![found.map(|found| found.samples), effect, low, high, p, detail.map(|detail| detail.q)].cells,
                );
            }
            row
        });
        Table::new(columns, rows)
    }
}
