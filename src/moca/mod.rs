//! Boolean rules of genomic features as markers of drug response, after MOCA (Masica and Karchin, 2013).
//!
//! A [`Library`] holds the yes-or-no features of one fixed cohort, and an [`Outcome`] says who responds. A [`Learner`]
//! does everything that looks at the response, so [`validation`] and [`permutation`] need only run it again.

mod accuracy;
mod cutoffs;
mod features;
mod formula;
pub mod frozen;
mod guide;
mod learner;
mod library;
mod outcome;
pub mod pairwise;
mod parser;
pub mod permutation;
mod plan;
mod rule;
pub mod search;
pub mod sites;
mod targets;
pub mod validation;

pub use accuracy::{Confusion, Measure, Objective};
pub use cutoffs::{Cutoffs, FeatureSettings, Scale};
pub use features::{Binarised, Feature, Level, Measurement, Origin};
pub use formula::{Formula, Truth};
pub use guide::Kinship;
pub use learner::{Fit, Found, LISTED, Learner, Problem};
pub use library::{Library, Marker};
pub use outcome::{Basis, Outcome, ResponderSettings, Seek};
pub use plan::{Plan, SearchSettings, Slot};
pub use rule::{Role, Rule, Term};
