//! A simulated screen with known answers, as the files that a user would bring. Every name in it is invented.

mod files;
mod names;
mod simulation;

pub use files::{ExampleFile, files};
pub use simulation::Size;

pub const RESPONSE_FILE: &str = "simulated_ln_ic50.csv";

/// A gene whose mutation is tied to a drug on purpose.
pub struct Planted {
    pub gene: &'static str,
    pub drug: &'static str,
}

/// Makes lines sensitive to the drug.
pub const TRUE_MARKER: Planted = Planted { gene: "KELVO1", drug: "Velorinib" };
/// Makes lines sensitive to every drug.
pub const CONFOUNDED: Planted = Planted { gene: "MORAD2", drug: "Tabrexel" };
/// Makes lines resistant to every drug, which hides their sensitivity to this one.
pub const REVEALED: Planted = Planted { gene: "TESIP3", drug: "Quenastat" };
/// Does nothing, but is common in the one tissue that is sensitive to the drug.
pub const TISSUE_PROXY: Planted = Planted { gene: "DUNOF4", drug: "Pelmatrex" };
/// Lines respond to this drug if they have either of the first two of [`RULE_GENES`] mutated, and not the third.
pub const RULE_DRUG: &str = "Oxarafen";
pub const RULE_GENES: [&str; 3] = ["ARVEN5", "BOLIX6", "CYRUD7"];
