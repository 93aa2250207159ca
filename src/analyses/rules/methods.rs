//! The report's methods paragraph for a search for rules.

use super::prepare::Definitions;
use super::searching::Checks;
use crate::analyses::Cohort;
use crate::data::{Assay, Kind};
use crate::glds::Preset;
use crate::moca::validation::FOLDS;
use crate::moca::{Basis, FeatureSettings, Measure, Origin, ResponderSettings, Scale, SearchSettings};
use crate::settings::Choice;
use crate::text::counted;

pub fn rule_search(
    cohort: &Cohort,
    drug: &str,
    definitions: &Definitions,
    search: &SearchSettings,
    checks: &Checks,
) -> String {
    let Definitions { responders, features, .. } = definitions;
    let sentences = [
        responding(drug, responders),
        binarising(cohort, features),
        searching(search),
        checking(cohort, search, checks),
    ];
    sentences.join(" ")
}

fn responding(drug: &str, settings: &ResponderSettings) -> String {
    let corrected = match settings.basis {
        Basis::Raw => "",
        Basis::Corrected => ", corrected for general drug sensitivity (Geeleher et al. 2016),",
    };
    let place = match (settings.scale, settings.cutoff.or(settings.scale.usual(1.0))) {
        (Scale::Absolute, Some(at)) => format!("at or past {at}"),
        (Scale::Quantile, Some(at)) => format!("past the {at} quantile"),
        (_, None | Some(1.0)) => "1 standard deviation or more from the mean".into(),
        (_, Some(at)) => format!("{at} standard deviations or more from the mean"),
    };
    format!(
        "Responders were the samples whose response to {drug}{corrected} lay {place}, on the {} side; a response of \
         only 0s and 1s was taken as it stood.",
        settings.seek.adjective()
    )
}

fn binarising(cohort: &Cohort, settings: &FeatureSettings) -> String {
    let continuous = cohort.blocks.iter().filter(|block| block.kind == Kind::Continuous);
    let assays: std::collections::BTreeSet<Assay> = continuous.map(|block| block.assay).collect();
    let cut = |assay: Assay| {
        let cutoffs = settings.cutoffs(assay);
        let [low, high] = [(cutoffs.low, -1.0), (cutoffs.high, 1.0)].map(|(at, side)| {
            let blank = || format!("the mean {} 1 standard deviation", if side < 0.0 { "−" } else { "+" });
            at.or(cutoffs.scale.usual(side)).map_or_else(blank, |at| at.to_string().replace('-', "−"))
        });
        let at = match cutoffs.scale {
            Scale::ZScore => format!("{low} and {high} standard deviations from the mean"),
            Scale::Quantile => format!("the {low} and {high} quantiles"),
            Scale::Absolute => format!("{low} and {high}"),
        };
        format!("Each {} feature was split into low and high at {at}. ", assay.label())
    };
    let cuts: String = assays.into_iter().filter(|&assay| settings.uses(Origin::Assay(assay))).map(cut).collect();
    format!(
        "{cuts}A feature was used where at least {} had it and as many lacked it. Rules were scored on the samples that \
         had {} kind of data in use, and a sample that a rule could not decide was counted as not called.",
        counted(settings.fewest_carriers(), "sample"),
        if settings.partial_samples { "any" } else { "every" }
    )
}

fn searching(settings: &SearchSettings) -> String {
    let how = match settings.preset {
        Preset::Calibrated => "a beam search",
        Preset::Paper => "their stochastic optimiser",
    };
    let objective = match settings.objective.measure {
        Measure::Balanced => "balanced accuracy".into(),
        Measure::Mcc => "the Matthews correlation".into(),
        floored => format!("{} of {}", floored.label().to_lowercase(), settings.objective.floor),
    };
    let guided = " Rules were also fitted to the predictions of a ridge regression on all features, where the cohort \
                  was small enough for that.";
    let optimised = " For each gene, the union of mutated sites that best tracked the response was also tried.";
    format!(
        "Boolean rules of up to {}, joined by union, intersection and difference as by Masica and Karchin (2013), were \
         sought by {how} that maximised {objective}.{}{}",
        counted(settings.max_size, "feature"),
        if settings.is_guided() { guided } else { "" },
        if settings.optimise_mutations { optimised } else { "" },
    )
}

fn checking(cohort: &Cohort, search: &SearchSettings, checks: &Checks) -> String {
    let permuting = match checks.permutations {
        0 => "No permutation test was made.".into(),
        most => format!(
            "Family-wise p-values come from the same search on up to {} of the responses{}, stopped early where the \
             result was plainly due to chance. Each rule was compared with the best permuted rule of its size, with \
             the min-p adjustment across sizes.",
            counted(most, "permutation"),
            if cohort.has_tissue { ", both freely and within tissues" } else { "" },
        ),
    };
    format!(
        "The whole search was run again within {} of stratified {FOLDS}-fold cross-validation (seed {}), and the \
         smallest rule that the held-out samples supported was recommended. {permuting}",
        counted(checks.repeats, "repeat"),
        search.seed
    )
}
