//! What is known about the screen's drugs.

use serde::{Deserialize, Serialize};

use super::BitSet;

/// In the order of [`super::Screen::drugs`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DrugTable {
    pub drugs: Vec<DrugInfo>,
    /// From a relatedness matrix: for each drug, the drugs that may not be its controls. It need not be symmetric.
    pub related: Option<Vec<BitSet>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DrugInfo {
    /// The name without its id. One compound screened under two ids is two drugs with the same `compound`.
    pub compound: String,
    pub synonyms: Vec<String>,
    /// As the drug table spells them, one target each: "EGFR", "c-MET", "MEK".
    pub targets: Vec<String>,
    /// Drugs that have one in common are related. "Other", "Unclassified" and their like are left out.
    pub mechanisms: Vec<String>,
}
