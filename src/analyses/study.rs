//! The loaded data as an analysis sees it: handles, and the few facts needed to plan work.

use serde::{Deserialize, Serialize};

use crate::data::{Annotations, Assay, Direction, DrugTable, FeatureSet, GeneSet, Kind, Screen, names};
use crate::jobs::{Job, Stored};
use crate::{Error, Result, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub main: Cohort,
    /// Another screen or set of samples, to check findings on.
    pub second: Option<Cohort>,
    /// The sets of every GMT file.
    pub gene_sets: Option<Stored<Vec<GeneSet>>>,
    pub gene_lists: Vec<GeneSet>,
}

/// The screened samples, whether or not they have features. With no response file, the samples that have features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    pub screen: Stored<Screen>,
    pub drug_table: Stored<DrugTable>,
    pub annotations: Stored<Annotations>,
    pub blocks: Vec<Block>,
    pub samples: usize,
    pub drugs: Vec<String>,
    pub sensitive: Direction,
    pub gaps: usize,
    pub has_tissue: bool,
    pub annotation_names: Vec<String>,
}

/// At most [`Block::MOST_CELLS`] values of one file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub set: Stored<FeatureSet>,
    pub assay: Assay,
    pub kind: Kind,
    pub features: usize,
}

impl Block {
    pub const MOST_CELLS: usize = 1 << 21;

    /// Fails unless a worker can hold so many bytes for each feature of these blocks and each of `rows`, which are
    /// samples or drugs as `noun` says.
    pub fn afford(job: &Job, blocks: &[Self], (rows, noun): (usize, &str), per_cell: u64) -> Result<()> {
        let features: usize = blocks.iter().map(|block| block.features).sum();
        let work = format!("{} × {}", text::counted(features, "feature"), text::counted(rows, noun));
        job.afford(per_cell * features as u64 * rows as u64, &work, "Load or choose fewer features")
    }
}

impl Study {
    pub fn second(&self) -> Result<&Cohort> {
        self.second.as_ref().ok_or_else(|| {
            Error::new("This needs a second cohort. Add its files under Data (--second-response, --second-features).")
        })
    }
}

impl Cohort {
    pub fn blocks_of(&self, assay: Assay) -> Vec<Block> {
        self.blocks.iter().copied().filter(|block| block.assay == assay).collect()
    }

    /// Fails unless a worker can hold so many bytes for each cell of the screen, and `besides`.
    pub fn afford_screen(&self, job: &Job, per_cell: u64, besides: u64) -> Result<()> {
        let (samples, drugs) = (self.samples, self.drugs.len());
        let work = format!("A screen of {} × {}", text::counted(samples, "sample"), text::counted(drugs, "drug"));
        let bytes = per_cell * samples as u64 * drugs as u64 + besides;
        job.afford(bytes, &work, "Load fewer drugs or restrict the samples (--restrict)")
    }

    pub fn need_response(&self) -> Result<()> {
        need(!self.drugs.is_empty(), "This needs drug responses. Add a response file under Data (--response).")
    }

    pub fn need_features(&self) -> Result<()> {
        need(!self.blocks.is_empty(), "This needs features, such as mutations. Add a file under Data (--features).")
    }

    pub fn need_expression(&self) -> Result<()> {
        let message =
            "This needs gene expression. Add a file under Data (--features), and check that it is read as expression.";
        need(!self.blocks_of(Assay::Expression).is_empty(), message)
    }

    /// The drug of this name, give or take case and punctuation. A screen of one drug needs no name.
    pub fn drug(&self, name: &str) -> Result<usize> {
        self.need_response()?;
        if name.is_empty() {
            return need(self.drugs.len() == 1, "Choose a drug (--drug).").map(|()| 0);
        }
        names::find(&self.drugs, name).ok_or_else(|| {
            let alike = super::best_matches(self.drugs.iter().map(String::as_str), name);
            let hint = text::list(if alike.is_empty() { &self.drugs } else { &alike }, 5);
            Error::new(format!("The screen has no drug called \"{name}\". It has {hint}."))
        })
    }
}

fn need(met: bool, message: &str) -> Result<()> {
    if met { Ok(()) } else { Err(Error::new(message)) }
}
