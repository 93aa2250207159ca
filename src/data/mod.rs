//! What a study consists of. Every type here lists the cohort's samples in the same order.

mod annotations;
mod bits;
mod drugs;
mod features;
mod genes;
pub mod names;
pub mod raw;
mod screen;

pub use annotations::{Annotation, Annotations, Factor, Values};
pub use bits::BitSet;
pub use drugs::{DrugInfo, DrugTable};
pub use features::{Assay, FeatureSet, Kind, Sites};
pub use genes::GeneSet;
pub use screen::{Direction, Screen};
