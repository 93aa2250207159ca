//! The scans that together give each drug and feature its verdict.

use serde::{Deserialize, Serialize};

use super::{Model, Pair, Pairs, Scan, Tile, general_sensitivity, marker_link, scans};
use crate::Result;
use crate::analyses::Cohort;
use crate::analyses::suggest::FeatureNames;
use crate::data::{Assay, Screen};
use crate::glds::{ScanSettings, Verdict};
use crate::jobs::{Job, Stored, Workspace};
use crate::settings::Link;
use crate::stats::fdr::{Evidence, UNTESTED};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Associations {
    pub screen: Stored<Screen>,
    /// The features' names, block by block.
    pub names: Stored<Vec<Vec<String>>>,
    pub uncorrected: Scan,
    pub corrected: Scan,
    /// The same two within tissues, where tissue is known.
    pub within_tissue: Option<[Scan; 2]>,
    pub fdr: f64,
}

/// What the scans keep of one pair.
#[derive(Debug, Clone, Copy)]
pub struct Glance {
    pub pair: Pair,
    /// Its place among all pairs, tile after tile.
    pub position: u32,
    pub uncorrected: Reading,
    pub corrected: Reading,
    /// `None` if the corrected test could not be made.
    pub verdict: Option<Verdict>,
    /// For a hit, the test that makes it one, repeated within tissues.
    pub within_tissue: Option<Reading>,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub evidence: Evidence,
    pub effect: f32,
    pub significant: bool,
}

pub async fn associations(job: &Job, cohort: &Cohort, settings: &ScanSettings) -> Result<Associations> {
    let pairs = Pairs::of(job, cohort, settings).await?;
    let glds = general_sensitivity(job, cohort, &settings.controls(cohort.drugs.len())).await?;
    let both = |tissue| [None, Some(glds.clone())].map(|glds| Model { glds, tissue, covariates: None });
    let mut models = both(None).to_vec();
    if cohort.has_tissue {
        models.extend(both(Some(cohort.annotations)));
    }
    let mut found = scans(job, "Testing associations", &pairs, models).await?;
    let (uncorrected, corrected, within_tissue) = (found.remove(0), found.remove(0), found.try_into().ok());
    let names = job.run(FeatureNames(cohort.blocks.clone())).await?;
    Ok(Associations { screen: cohort.screen, names, uncorrected, corrected, within_tissue, fdr: settings.fdr })
}

impl Glance {
    pub fn is_hit(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::None)
    }

    /// The test that a hit rests on: the corrected one, unless correction lost it.
    pub fn leading(&self) -> Reading {
        if self.uncorrected.significant && !self.corrected.significant { self.uncorrected } else { self.corrected }
    }

    pub fn holds_within_tissues(&self) -> bool {
        self.within_tissue.is_some_and(|within| within.significant && within.effect * self.leading().effect > 0.0)
    }
}

impl Associations {
    pub fn pairs(&self) -> &Pairs {
        &self.uncorrected.pairs
    }

    pub fn assay(&self, block: usize) -> Assay {
        self.pairs().blocks[block].assay
    }

    /// The pairs at these positions.
    pub fn locate(&self, positions: &[u32]) -> Vec<Pair> {
        let tiles = self.pairs().tiles();
        let locate = |&position: &u32| {
            let tile = &tiles[tiles.partition_point(|tile| tile.start <= position as usize) - 1];
            tile.pair(position as usize - tile.start)
        };
        positions.iter().map(locate).collect()
    }

    /// The position of the pair that a link leads to.
    pub fn position(&self, workspace: &Workspace, link: &Link) -> Result<Option<usize>> {
        let (screen, names) = (workspace.get(self.screen)?, workspace.get(self.names)?);
        let place = |names: &[String], flag| names.iter().position(|name| Some(name.as_str()) == link.get(flag));
        let Some(drug) = place(&screen.drugs, "drug") else { return Ok(None) };
        Ok(self.pairs().tiles().iter().filter(|tile| tile.drugs.contains(&drug)).find_map(|tile| {
            let (block, feature) = (tile.block, place(&names[tile.block], "feature")?);
            let meant = marker_link(&screen.drugs[drug], &names[block][feature], self.assay(block)) == *link;
            meant.then(|| tile.start + tile.entry(Pair { drug, block, feature }))
        }))
    }

    /// Half as much to read, for whoever has no use for [`Glance::within_tissue`].
    pub fn without_tissue_check(&self) -> Self {
        Self { within_tissue: None, ..self.clone() }
    }

    /// Visits every tested pair of the tiles that are `wanted`.
    pub fn glance(
        &self,
        workspace: &Workspace,
        wanted: impl Fn(&Tile) -> bool,
        mut visit: impl FnMut(Glance),
    ) -> Result<()> {
        for tile in self.pairs().tiles().iter().filter(|tile| wanted(tile)) {
            let reader = |scan: &Scan| -> Result<_> {
                let shard = workspace.get(scan.shards[tile.index])?;
                let threshold = scan.curve(workspace, tile.block)?.threshold(self.fdr);
                Ok(move |entry: usize| {
                    let evidence = shard.evidence[entry];
                    Reading { evidence, effect: shard.effects[entry], significant: evidence >= threshold }
                })
            };
            let (read_uncorrected, read_corrected) = (reader(&self.uncorrected)?, reader(&self.corrected)?);
            let read_within = self.within_tissue.iter().flatten().map(reader).collect::<Result<Vec<_>>>()?;
            for (entry, pair) in tile.pairs().enumerate() {
                let (uncorrected, corrected) = (read_uncorrected(entry), read_corrected(entry));
                if uncorrected.evidence == UNTESTED {
                    continue;
                }
                let summary = |reading: Reading| (reading.significant, f64::from(reading.effect));
                let verdict =
                    (corrected.evidence != UNTESTED).then(|| Verdict::of(summary(uncorrected), summary(corrected)));
                let position = (tile.start + entry) as u32;
                let mut glance = Glance { pair, position, uncorrected, corrected, verdict, within_tissue: None };
                if glance.is_hit() {
                    glance.within_tissue = read_within.get(usize::from(corrected.significant)).map(|read| read(entry));
                }
                visit(glance);
            }
        }
        Ok(())
    }
}
