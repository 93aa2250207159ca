//! Rows of the association table, computed in full when they are shown or saved.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Associations, Detail, Pair, Scan, Tile, marker_link};
use crate::data::Direction;
use crate::export::{Cell, Column, CsvWriter, Row, Tone};
use crate::glds::{TissueReading, Verdict};
use crate::jobs::{FileRef, Job, Stored, Task, Workspace};
use crate::{Result, row};

/// One pair in full. Hits have intervals and the test within tissues.
pub struct Assessment {
    pub uncorrected: Detail,
    pub corrected: Option<Detail>,
    pub verdict: Option<Verdict>,
    pub within_tissue: Option<Detail>,
    pub tissue: Option<TissueReading>,
}

impl Assessment {
    pub fn is_hit(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::None)
    }

    /// Whether it was a hit only before correction.
    fn is_lost(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Confounded | Verdict::Weakened))
    }

    /// The test that a hit rests on.
    pub fn leading(&self) -> Detail {
        self.corrected.filter(|_| !self.is_lost()).unwrap_or(self.uncorrected)
    }

    /// The test also answers to unequal spread, so a hit whose interval spans 0 is given no direction.
    pub fn direction(&self, sensitive: Direction) -> Option<&'static str> {
        let association = self.leading().association;
        let (low, high) = association.interval.filter(|_| self.is_hit())?;
        Some(if low * high > 0.0 { sensitive.describe(association.effect) } else { "differs in spread" })
    }
}

impl Associations {
    /// `None` for a pair that cannot be tested.
    pub fn assess(&self, workspace: &Workspace, pairs: &[Pair]) -> Result<Vec<Option<Assessment>>> {
        let summary = |detail: Detail| (detail.q < self.fdr, detail.association.effect);
        let assess = |(uncorrected, corrected): (Option<Detail>, Option<Detail>)| {
            let uncorrected = uncorrected?;
            let verdict = corrected.map(|corrected| Verdict::of(summary(uncorrected), summary(corrected)));
            Some(Assessment { uncorrected, corrected, verdict, within_tissue: None, tissue: None })
        };
        let before = self.uncorrected.details(workspace, pairs, false)?;
        let mut all: Vec<_> =
            before.into_iter().zip(self.corrected.details(workspace, pairs, false)?).map(assess).collect();

        let mut deepen =
            |scan: &Scan, wanted: &dyn Fn(&Assessment) -> bool, keep: &dyn Fn(&mut Assessment, Option<Detail>)| {
                let chosen = all
                    .iter_mut()
                    .zip(pairs)
                    .filter_map(|(one, pair)| Some((one.as_mut().filter(|one| wanted(one))?, *pair)));
                let (chosen, pairs): (Vec<_>, Vec<_>) = chosen.unzip();
                let details = scan.details(workspace, &pairs, true)?;
                chosen.into_iter().zip(details).for_each(|(one, detail)| keep(one, detail));
                Ok::<_, crate::Error>(())
            };
        deepen(&self.corrected, &Assessment::is_hit, &|one, detail| one.corrected = detail.or(one.corrected))?;
        deepen(&self.uncorrected, &Assessment::is_lost, &|one, detail| {
            one.uncorrected = detail.unwrap_or(one.uncorrected)
        })?;
        for (scan, lost) in self.within_tissue.iter().flatten().zip([true, false]) {
            deepen(scan, &|one| one.is_hit() && one.is_lost() == lost, &|one, within| {
                let estimate =
                    within.and_then(|within| Some((within.association.effect, within.association.interval?)));
                let significant = within.is_some_and(|within| within.q < self.fdr);
                one.tissue = Some(TissueReading::of(one.leading().association.effect, significant, estimate));
                one.within_tissue = within;
            })?;
        }
        Ok(all)
    }

    pub fn columns(&self) -> Vec<Column> {
        let on_screen_if = |shown: bool, label| if shown { label } else { "" };
        let (tissue, assays) = (self.within_tissue.is_some(), self.uncorrected.curves.len());
        let effect = "The shift in response for carrying the feature, or for one unit more of it";
        vec![
            Column::new("drug", "Drug"),
            Column::new("feature", "Feature"),
            Column::new("n", "n").help("Samples tested"),
            Column::new("carriers", "Carriers").help("Samples that have the feature; blank for continuous features"),
            Column::new("effect_uncorrected", "Raw effect").help(&format!("{effect}, uncorrected")),
            Column::new("p_uncorrected", ""),
            Column::new("q_uncorrected", "Raw q").help("The false discovery rate, uncorrected"),
            Column::new("effect", "Effect").help(&format!("{effect}, corrected for general sensitivity")),
            Column::new("p", "p").help("Corrected for general sensitivity"),
            Column::new("q", "q").help("The false discovery rate, corrected for general sensitivity"),
            Column::new("verdict", "Verdict").help(
                "Robust: a hit both ways. Revealed: only when corrected. Confounded: only uncorrected, and the effect \
                 shrinks. Weakened: only uncorrected, but the effect stays.",
            ),
            Column::new("assay", on_screen_if(assays > 1, "Assay")),
            Column::new("direction", "Direction").help("For hits: what carrying the feature, or more of it, goes with"),
            Column::new("ci_low", ""),
            Column::new("ci_high", ""),
            Column::new("q_within_tissue", ""),
            Column::new("tissue", on_screen_if(tissue, "Tissue check"))
                .help("For hits: the same test among samples of one tissue"),
        ]
    }

    /// Calls `take` with each pair that can be tested and its row, which has no link.
    fn rows(&self, workspace: &Workspace, pairs: &[Pair], mut take: impl FnMut(Pair, Row)) -> Result<()> {
        let (screen, names) = (workspace.get(self.screen)?, workspace.get(self.names)?);
        for (&pair, assessment) in pairs.iter().zip(self.assess(workspace, pairs)?) {
            let Some(one) = assessment else { continue };
            let (before, after) = (one.uncorrected.association, one.corrected.map(|detail| detail.association));
            let block = self.pairs().blocks[pair.block];
            let interval = after.and_then(|after| after.interval);
            let row = row![
                &screen.drugs[pair.drug],
                &names[pair.block][pair.feature],
                before.samples,
                (block.kind != crate::data::Kind::Continuous).then_some(before.carriers),
                before.effect,
                before.p,
                one.uncorrected.q,
                after.map(|after| after.effect),
                after.map(|after| after.p),
                one.corrected.map(|detail| detail.q),
                one.verdict.map(verdict_badge),
                block.assay.label(),
                one.direction(screen.sensitive),
                interval.map(|interval| interval.0),
                interval.map(|interval| interval.1),
                one.within_tissue.map(|detail| detail.q),
                one.tissue.map(TissueReading::name),
            ];
            take(pair, row);
        }
        Ok(())
    }

    /// The rows of these pairs, each leading to its samples.
    pub fn linked_rows(&self, workspace: &Workspace, pairs: &[Pair]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.each_linked_row(workspace, pairs, |row| rows.push(row))?;
        Ok(rows)
    }

    pub fn each_linked_row(&self, workspace: &Workspace, pairs: &[Pair], mut take: impl FnMut(Row)) -> Result<()> {
        let (screen, names) = (workspace.get(self.screen)?, workspace.get(self.names)?);
        self.rows(workspace, pairs, |Pair { drug, block, feature }, row| {
            take(row.link(marker_link(&screen.drugs[drug], &names[block][feature], self.assay(block))));
        })
    }
}

pub fn verdict_badge(verdict: Verdict) -> Cell {
    let tone = match verdict {
        Verdict::Robust => Tone::Good,
        Verdict::Revealed => Tone::New,
        Verdict::Confounded => Tone::Bad,
        Verdict::Weakened => Tone::Caution,
        Verdict::None => Tone::Plain,
    };
    Cell::Badge(verdict.name().into(), tone)
}

#[derive(Serialize, Deserialize)]
pub struct AssociationRows {
    pub associations: Stored<Associations>,
    pub order: Stored<Vec<u32>>,
    pub rows: Range<usize>,
}

impl Task for AssociationRows {
    type Output = Vec<Row>;

    fn run(self, workspace: &Workspace) -> Result<Vec<Row>> {
        let associations = workspace.get(self.associations)?;
        associations.linked_rows(workspace, &associations.locate(&workspace.get(self.order)?[self.rows]))
    }
}

/// Hands over the CSV file tile by tile, and keeps none of it.
pub async fn save_associations(
    job: &Job,
    associations: Stored<Associations>,
    mut take: impl FnMut(&FileRef) -> Result<()>,
) -> Result<()> {
    let tiles = job.fetch(associations).await?.pairs().tiles();
    let pieces = tiles.into_iter().map(|tile| SaveAssociations { associations, tile });
    job.stream("Writing the table", pieces.collect(), |piece| take(&piece)).await
}

#[derive(Serialize, Deserialize)]
pub struct SaveAssociations {
    associations: Stored<Associations>,
    tile: Tile,
}

impl Task for SaveAssociations {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        let associations = workspace.get(self.associations)?;
        let (columns, mut writer) = (associations.columns(), CsvWriter::default());
        if self.tile.index == 0 {
            writer.header(&columns);
        }
        let pairs: Vec<Pair> = self.tile.pairs().collect();
        associations.rows(workspace, &pairs, |_, row| writer.row(&columns, &row.cells))?;
        Ok(workspace.put_file("", writer.finish()))
    }
}
