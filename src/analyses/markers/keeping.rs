//! The association table as a project keeps it.

use serde::{Deserialize, Serialize};

use super::{Associations, Glance, Tile};
use crate::Result;
use crate::data::Assay;
use crate::export::{Arrangement, Cell, Chunk, Column, Row};
use crate::glds::{TissueReading, Verdict};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::stats::fdr::Evidence;

/// The rows of one tile.
#[derive(Serialize, Deserialize)]
pub struct AssociationPart {
    associations: Stored<Associations>,
    tile: Tile,
    /// Weaker rows are left out.
    floor: Option<Evidence>,
}

fn place(columns: &[Column], name: &str) -> usize {
    columns.iter().position(|column| column.name == name).expect("the association table has this column")
}

impl AssociationPart {
    /// All of the table in the order of its CSV file, or at most so many of its strongest rows.
    pub async fn plan(job: &Job, associations: Stored<Associations>, most: Option<usize>) -> Result<Vec<Self>> {
        let floor = match most {
            Some(most) => Some(job.value(FindFloor { associations, most }).await?),
            None => None,
        };
        let tiles = job.fetch(associations).await?.pairs().tiles();
        Ok(tiles.into_iter().map(|tile| Self { associations, tile, floor }).collect())
    }

    /// How [`super::OrderAssociations`] searches and sorts, said of the table's cells.
    pub fn arrangement(columns: &[Column]) -> Arrangement {
        let levels = |name, words: &[&str]| (place(columns, name), words.iter().map(|&word| word.into()).collect());
        let assays = [Assay::Mutation, Assay::Expression, Assay::CopyNumber, Assay::Methylation].map(Assay::label);
        Arrangement {
            opening: Some(place(columns, "p")),
            unsearched: vec![place(columns, "direction"), place(columns, "tissue")],
            levels: vec![
                levels("verdict", &Verdict::ALL.map(Verdict::name)),
                levels("assay", &assays),
                levels("tissue", &[TissueReading::Holds.name()]),
            ],
        }
    }

    pub fn chunks(self, workspace: &Workspace, take: &mut dyn FnMut(&Chunk) -> Result<()>) -> Result<()> {
        let associations = workspace.get(self.associations)?;
        let mut pairs = Vec::new();
        match self.floor {
            None => pairs.extend(self.tile.pairs()),
            Some(floor) => {
                let keep = |glance: Glance| pairs.extend((strength(&glance) >= floor).then_some(glance.pair));
                associations.glance(workspace, |tile| tile.index == self.tile.index, keep)?;
            }
        }
        let columns = associations.columns();
        let (verdict, p_uncorrected) = (place(&columns, "verdict"), place(&columns, "p_uncorrected"));
        let lost = [Verdict::Confounded, Verdict::Weakened].map(Verdict::name);
        let chunk = |rows: &[Row]| {
            Chunk::new(columns.len(), rows, |row| {
                let is_lost = matches!(&row.cells[verdict], Cell::Badge(name, _) if lost.contains(&name.as_str()));
                is_lost.then(|| &row.cells[p_uncorrected])
            })
        };
        let (mut rows, mut taken) = (Vec::new(), Ok(()));
        associations.each_linked_row(workspace, &pairs, |row| {
            rows.push(row);
            if rows.len() == Chunk::ROWS {
                taken = taken.clone().and_then(|()| take(&chunk(&rows)));
                rows.clear();
            }
        })?;
        if rows.is_empty() { taken } else { taken.and_then(|()| take(&chunk(&rows))) }
    }
}

/// A hit that correction lost counts by its uncorrected test, so that it is kept too.
fn strength(glance: &Glance) -> Evidence {
    glance.leading().evidence
}

/// The least strength that no more than `most` rows reach.
#[derive(Serialize, Deserialize)]
pub struct FindFloor {
    associations: Stored<Associations>,
    most: usize,
}

impl Task for FindFloor {
    type Output = Evidence;

    fn run(self, workspace: &Workspace) -> Result<Evidence> {
        const COARSENESS: u32 = 12;
        let mut counts = vec![0; 1 << (Evidence::BITS - COARSENESS)];
        let tally = |glance: Glance| counts[(strength(&glance) >> COARSENESS) as usize] += 1;
        workspace.get(self.associations)?.without_tissue_check().glance(workspace, |_| true, tally)?;
        let mut kept = 0;
        let too_weak = counts.iter().rposition(|count| {
            kept += count;
            kept > self.most
        });
        Ok(too_weak.map_or(0, |bin| (bin as Evidence + 1).saturating_mul(1 << COARSENESS)))
    }
}
