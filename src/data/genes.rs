//! Named lists of genes.

use serde::{Deserialize, Serialize};

/// One line of a GMT file, or a whole gene list under its file's name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GeneSet {
    pub name: String,
    pub genes: Vec<String>,
}
