//! Bytes to tables, and tables to data.

use serde::{Deserialize, Serialize};

/// What a file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Response,
    Features,
    Samples,
    Drugs,
    Related,
    GeneSets,
    GeneList,
}

impl crate::settings::Choice for Role {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Response, "response", "Drug response"),
        (Self::Features, "features", "Features"),
        (Self::Samples, "samples", "Sample table"),
        (Self::Drugs, "drugs", "Drug table"),
        (Self::Related, "related", "Related drugs"),
        (Self::GeneSets, "gene-sets", "Gene sets"),
        (Self::GeneList, "genes", "Gene list"),
    ];
}
