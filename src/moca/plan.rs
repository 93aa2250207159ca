//! What a search is asked for.

use serde::{Deserialize, Serialize};

use super::{Library, Marker, Measure, Objective};
use crate::glds::Preset;
use crate::settings::{Control, Field, Fields, Source};
use crate::{Result, fail, text};

/// The paper's largest rule has nine features.
const LARGEST_RULE: usize = 9;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchSettings {
    pub preset: Preset,
    pub max_size: usize,
    pub objective: Objective,
    targets: Vec<String>,
    anchor: bool,
    required: Vec<String>,
    favoured: Vec<String>,
    limits: [Option<usize>; 3],
    pub optimise_mutations: bool,
    guided: bool,
    pub fdr: f64,
    pub seed: u64,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self {
            preset: Preset::default(),
            max_size: 5,
            objective: Objective { measure: Measure::default(), floor: 0.7 },
            targets: Vec::new(),
            anchor: false,
            required: Vec::new(),
            favoured: Vec::new(),
            limits: [None; 3],
            optimise_mutations: false,
            guided: true,
            fdr: 0.05,
            seed: 1,
        }
    }
}

impl Fields for SearchSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let preset = "Calibrated runs a beam search. The paper's preset runs its stochastic optimiser, and also gives \
                      its false discovery rate, which does not allow for the search.";
        let targets = "Every rule holds a feature of one of these genes or families, such as EGFR or MEK.";
        let anchor = "Takes the targets from the drug table when none are given.";
        let floor = "The least sensitivity or specificity that a rule must keep, for the objectives with a floor.";
        let required = "Every rule holds each of these features. A gene stands for any one of its features.";
        let favoured = "Features or genes that are always tried, and that win unless another scores 0.01 more.";
        let optimise = "Also tries, for each gene, the union of its mutated sites that best tracks the response.";
        let guided = "Also fits rules to a ridge model's smoothed response. Those tend to hold better on new samples.";
        let [unions, intersections, differences] = &mut self.limits;
        let genes = Control::List(Source::Feature);
        vec![
            Field::new("preset", "Preset", preset, &mut self.preset),
            Field::new("max-size", "Largest rule", "The most features in a rule.", &mut self.max_size)
                .range(1.0, LARGEST_RULE as f64),
            Field::new("target", "Targets", targets, &mut self.targets).control(genes.clone()),
            Field::new("anchor", "Anchor on the drug's targets", anchor, &mut self.anchor),
            Field::new("objective", "Objective", "What the search maximises.", &mut self.objective.measure),
            Field::new("floor", "Floor", floor, &mut self.objective.floor).range(0.0, 1.0),
            Field::new("require-feature", "Required features", required, &mut self.required).control(genes.clone()),
            Field::new("favour-feature", "Favoured features", favoured, &mut self.favoured).control(genes),
            Field::new("max-unions", "Most unions", "The most ORs in a rule. Blank is no limit.", unions),
            Field::new("max-intersections", "Most intersections", "The most ANDs. Blank is no limit.", intersections),
            Field::new("max-differences", "Most differences", "The most NOTs. Blank is no limit.", differences),
            Field::new("optimise-mutations", "Optimise mutations", optimise, &mut self.optimise_mutations),
            Field::new("guided", "Model-guided rules", guided, &mut self.guided),
            Field::new("fdr", "False discovery rate", "The share of hits that may be false.", &mut self.fdr)
                .range(1e-6, 0.5),
            Field::new("seed", "Seed", "The same seed gives the same folds and permutations.", &mut self.seed),
        ]
    }
}

impl SearchSettings {
    /// Whether rules are also fitted to the ridge model, which stands in for balanced accuracy alone.
    pub fn is_guided(&self) -> bool {
        self.guided && self.preset == Preset::Calibrated && self.objective.measure == Measure::Balanced
    }
}

/// One list of rules that a search makes: those of one size, fitted to the responders or to the ridge model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub guided: bool,
    pub size: usize,
}

impl Slot {
    pub fn fitted_to(self) -> &'static str {
        if self.guided { "ridge model" } else { "responders" }
    }
}

/// [`SearchSettings`] with their names looked up for one drug.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub settings: SearchSettings,
    /// A rule holds one feature from each of these.
    pub needs: Vec<Vec<u32>>,
    pub favoured: Vec<u32>,
    /// The most unions, intersections and differences.
    pub limits: [usize; 3],
    pub fewest_carriers: usize,
    /// The targets that rules are anchored on. Their features are the first of `needs`.
    pub anchors: Vec<String>,
    /// What could not be done as asked.
    pub warning: Option<String>,
}

impl Plan {
    pub fn new(settings: SearchSettings, library: &Library, known: &[String], fewest_carriers: usize) -> Result<Self> {
        let given = !settings.targets.is_empty();
        let targets = if given || !settings.anchor { &settings.targets } else { known };
        let found = targets.iter().map(|target| (target.clone(), library.features_of_target(target)));
        let (usable, unusable): (Vec<_>, Vec<_>) = found.partition(|(_, features)| !features.is_empty());
        let unusable: Vec<String> = unusable.into_iter().map(|(target, _)| target).collect();
        let lacking = format!("No feature with enough carriers belongs to {}", text::list(&unusable, 6));
        let warning = match (usable.is_empty(), unusable.is_empty()) {
            (true, false) => Some(format!("{lacking}, so there is no usable anchor and the search is not anchored.")),
            (true, true) if settings.anchor => {
                Some("The drug table gives this drug no target, so the search is not anchored.".into())
            }
            (false, false) => Some(format!("{lacking}.")),
            _ => None,
        };
        let (anchors, features): (Vec<String>, Vec<Vec<u32>>) = usable.into_iter().unzip();
        let mut needs = if anchors.is_empty() { Vec::new() } else { vec![features.concat()] };
        for name in &settings.required {
            needs.push(features_named(library, name)?);
        }
        if needs.len() > settings.max_size {
            fail!("A rule must hold {} features, but may have only {} (--max-size).", needs.len(), settings.max_size);
        }
        let favoured: Result<Vec<_>> = settings.favoured.iter().map(|name| features_named(library, name)).collect();
        let limits = settings.limits.map(|limit| limit.unwrap_or(LARGEST_RULE).min(LARGEST_RULE));
        Ok(Self { needs, favoured: favoured?.concat(), limits, fewest_carriers, anchors, warning, settings })
    }
}

/// The feature with this label, or else every feature of this gene.
fn features_named(library: &Library, name: &str) -> Result<Vec<u32>> {
    let of_gene = library.features_of_gene(name);
    match library.find(name) {
        Ok(Marker::Feature(feature)) => Ok(vec![feature]),
        Err(_) if !of_gene.is_empty() => Ok(of_gene),
        Err(error) => Err(error),
        Ok(Marker::Sites { .. }) => fail!("\"{name}\" has too few carriers to be a feature of its own."),
    }
}
