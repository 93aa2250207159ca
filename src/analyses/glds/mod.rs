//! The rest of the GLDS paper: the screen's structure, what drives it, and other corrections.

mod compare;
mod components;
mod correlations;
mod drivers;
mod elastic_net;
mod features;
mod gene_list;
mod gsea;
mod outcome;
mod replication;
mod signature;

use self::compare::{CountHits, DescribeComparison, EncodeCovariates, Quantiles, ShuffleBlock};
use self::components::{DescribeComponents, FindComponents, SelectDrugs};
use self::correlations::{CorrelateDrugs, DescribeCorrelations, SortDrugs};
use self::drivers::{ComponentsAsScreen, DescribeDrivers};
use self::elastic_net::{DescribeNets, FitNet};
use self::features::GatherFeatures;
use self::gene_list::SummariseGenes;
use self::gsea::{DescribeEnrichment, DescribeSet, JudgeScores, PermuteScores, PrepareEnrichment};
use self::outcome::{DescribeOutcome, FindOutcome, TestOutcome};
use self::replication::DescribeReplication;
use self::signature::{ChooseGenes, DescribeSignature, VoteForGenes};
use super::{Cohort, Entry};
use crate::charts::colours::{BLUE, Colour, ORANGE};
use crate::data::Direction;
use crate::glds::FEWEST_CONTROLS;
use crate::settings::{Field, Fields};
use crate::{Result, fail};

task_list!(Glds:
    SortDrugs, CorrelateDrugs, DescribeCorrelations,
    FindComponents, SelectDrugs, DescribeComponents,
    ComponentsAsScreen, DescribeDrivers,
    GatherFeatures, SummariseGenes,
    PrepareEnrichment, PermuteScores, JudgeScores, DescribeEnrichment, DescribeSet,
    EncodeCovariates, ShuffleBlock, CountHits, Quantiles, DescribeComparison,
    FitNet, DescribeNets,
    VoteForGenes, ChooseGenes, DescribeSignature,
    DescribeReplication,
    FindOutcome, TestOutcome, DescribeOutcome,
);

pub(super) fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<correlations::Correlations>(),
        Entry::of::<components::ScreenComponents>(),
        Entry::of::<drivers::Drivers>(),
        Entry::of::<gsea::Gsea>(),
        Entry::of::<gsea::GeneSetDetail>(),
        Entry::of::<compare::Compare>(),
        Entry::of::<elastic_net::ElasticNet>(),
        Entry::of::<signature::Signature>(),
        Entry::of::<replication::Replication>(),
        Entry::of::<outcome::Outcome>(),
    ]
}

fn need_drugs(cohort: &Cohort, fewest: usize) -> Result<()> {
    cohort.need_response()?;
    if cohort.drugs.len() < fewest {
        fail!("This needs a screen of at least {fewest} drugs, and this one has {}.", cohort.drugs.len());
    }
    Ok(())
}

/// Whether a drug can have enough others for its negative controls.
fn can_correct(cohort: &Cohort) -> Result<()> {
    need_drugs(cohort, FEWEST_CONTROLS + 1)
}

/// The fields of shared settings that bear on one analysis.
fn only<'a>(settings: &'a mut dyn Fields, flags: &[&str]) -> Vec<Field<'a>> {
    settings.fields().into_iter().filter(|field| flags.contains(&field.spec.flag)).collect()
}

fn seed_field(seed: &mut u64) -> Field<'_> {
    Field::new("seed", "Seed", "The same seed gives the same random splits and shuffles.", seed)
}

fn effect_colour(sensitive: Direction, effect: f64) -> Colour {
    if effect * sensitive.sign() > 0.0 { BLUE } else { ORANGE }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}
