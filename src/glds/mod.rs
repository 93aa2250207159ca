//! General levels of drug sensitivity (GLDS), and associations corrected for them.

mod controls;
pub mod correlations;
pub mod feature_matrix;
mod general;
pub mod scan;
mod settings;
pub mod signature;
mod verdict;

pub use controls::{ControlRules, Edits, NegativeControls, Standing};
pub use general::{DrugGlds, FEWEST_CONTROLS, GldsBasis};
pub use settings::{ControlSettings, Preset, ScanSettings};
pub use verdict::{TissueReading, Verdict};
