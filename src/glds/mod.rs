//! General levels of drug sensitivity (GLDS), and associations corrected for them.

mod controls;
mod general;
pub mod paper;
pub mod scan;
mod settings;
mod verdict;

pub use controls::{ControlRules, Edits, NegativeControls, Standing};
pub use general::{DrugGlds, FEWEST_CONTROLS, GldsBasis};
pub use settings::{ControlSettings, Preset, ScanSettings};
pub use verdict::{TissueReading, Verdict};
