//! What every analysis of rules starts from: the library of features, and each drug's responders.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analyses::markers::{GeneralSensitivity, general_sensitivity};
use crate::analyses::{Block, Cohort, Study};
use crate::data::{Annotations, Assay, BitSet, Factor, FeatureSet, Screen};
use crate::glds::ControlSettings;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::{Basis, Binarised, FeatureSettings, Library, Origin, Outcome, ResponderSettings};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Source};
use crate::{Result, fail, text};

pub fn needs_screen_and_features(study: &Study) -> Result<()> {
    study.main.need_response()?;
    study.main.need_features()
}

/// The settings that say who responds and what a feature is.
#[derive(Default)]
pub struct Definitions {
    pub responders: ResponderSettings,
    pub features: FeatureSettings,
    pub controls: ControlSettings,
}

impl Definitions {
    /// An analysis's own fields come between the response's and the features'.
    pub fn fields_around<'a>(&'a mut self, own: Vec<Field<'a>>) -> Vec<Field<'a>> {
        [self.responders.fields(), own, self.features.fields(), self.controls.fields()].into_iter().flatten().collect()
    }

    pub async fn prepare(&self, job: &Job, cohort: &Cohort) -> Result<Prepared> {
        let settings = &self.features;
        settings.check()?;
        let blocks = || cohort.blocks.iter().filter(|block| settings.uses(Origin::Assay(block.assay)));
        // The library has about two bits for each value, and is held as blocks, as rows and as their bytes.
        Block::afford(job, &blocks().copied().collect::<Vec<_>>(), (cohort.samples, "sample"), 1)?;
        let assayed = job.shards("Making features", blocks().map(|block| FindAssayed(block.set))).await?;
        let assayed = blocks().map(|block| block.assay).zip(assayed).collect();
        let samples =
            job.run(ChooseCohort { screen: cohort.screen, assayed, partial: settings.partial_samples }).await?;
        let binarise = blocks().map(|block| Binarise { set: block.set, samples, settings: settings.clone() });
        let blocks = job.shards("Making features", binarise).await?;
        let assemble = AssembleLibrary { samples, blocks, annotations: cohort.annotations, settings: settings.clone() };
        let (library, size) = job.value(assemble).await?;
        let responses = Responses::of(job, cohort, self.responders, &self.controls).await?;
        Ok(Prepared { library, size, responses, fewest_carriers: settings.fewest_carriers() })
    }
}

/// The `drug` flag, which may be left blank.
#[derive(Default)]
pub struct DrugChoice(String);

impl DrugChoice {
    pub fn field(&mut self) -> Field<'_> {
        Field::new("drug", "Drug", "The drug whose response is to be explained.", &mut self.0)
            .control(Control::Pick(Source::Drug))
            .primary()
    }

    pub fn index(&self, cohort: &Cohort) -> Result<usize> {
        if self.0.is_empty() { Ok(0) } else { cohort.drug(&self.0) }
    }

    /// What a headline ends with when the drug was not the user's choice.
    pub fn remark(&self, cohort: &Cohort) -> &'static str {
        if self.0.is_empty() && cohort.drugs.len() > 1 {
            " No drug was chosen, so this is the screen's first."
        } else {
            ""
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prepared {
    pub library: Stored<Library>,
    pub size: LibrarySize,
    pub responses: Responses,
    pub fewest_carriers: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LibrarySize {
    pub samples: usize,
    pub rows: usize,
}

impl Prepared {
    /// The inner error says why no rule can be learnt for this drug.
    pub async fn try_outcome(&self, job: &Job, drug: usize) -> Result<Result<Stored<Outcome>>> {
        job.value(DefineOutcome { prepared: self.clone(), drug }).await
    }

    pub async fn outcome(&self, job: &Job, drug: usize) -> Result<Stored<Outcome>> {
        self.try_outcome(job, drug).await?
    }
}

/// What it takes to define any drug's responders.
#[derive(Clone, Serialize, Deserialize)]
pub struct Responses {
    pub screen: Stored<Screen>,
    pub annotations: Stored<Annotations>,
    pub settings: ResponderSettings,
    glds: Option<GeneralSensitivity>,
}

impl Responses {
    pub async fn of(
        job: &Job,
        cohort: &Cohort,
        settings: ResponderSettings,
        controls: &ControlSettings,
    ) -> Result<Self> {
        let glds = match settings.basis {
            Basis::Raw => None,
            Basis::Corrected => Some(general_sensitivity(job, cohort, controls).await?),
        };
        Ok(Self { screen: cohort.screen, annotations: cohort.annotations, settings, glds })
    }

    /// The inner error is about this drug alone.
    pub fn outcome(&self, workspace: &Workspace, samples: &[usize], drug: usize) -> Result<Result<Outcome>> {
        let glds = self.glds.as_ref().map(|glds| glds.of_drug(workspace, drug)).transpose()?;
        let tissue = tissue_of(&*workspace.get(self.annotations)?, samples);
        let covariates = glds.as_ref().map(|glds| &glds.covariates);
        Ok(Outcome::new((&*workspace.get(self.screen)?, drug), samples, self.settings, covariates, tissue))
    }

    /// As [`Self::outcome`], for a drug that rules can be learnt for.
    pub fn usable(&self, workspace: &Workspace, samples: &[usize], drug: usize) -> Result<Result<Outcome>> {
        Ok(self.outcome(workspace, samples, drug)?.and_then(|outcome| outcome.check().map(|()| outcome)))
    }
}

fn tissue_of(annotations: &Annotations, samples: &[usize]) -> Option<Factor> {
    let tissue = annotations.tissue.as_ref()?;
    Some(Factor::from_labels(samples.iter().map(|&sample| tissue.label(sample)))).filter(|own| own.levels.len() > 1)
}

#[derive(Serialize, Deserialize)]
pub struct FindAssayed(Stored<FeatureSet>);

impl Task for FindAssayed {
    /// The samples that have any value in the block.
    type Output = BitSet;

    fn run(self, workspace: &Workspace) -> Result<BitSet> {
        let set = workspace.get(self.0)?;
        let mut known = vec![false; set.samples];
        for index in 0..set.names.len() {
            known.iter_mut().zip(set.feature(index)).for_each(|(known, value)| *known |= !value.is_nan());
        }
        Ok(BitSet::from_fn(set.samples, |sample| known[sample]))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ChooseCohort {
    screen: Stored<Screen>,
    assayed: Vec<(Assay, Stored<BitSet>)>,
    partial: bool,
}

impl Task for ChooseCohort {
    /// In the order of their names, so that folds and permutations do not depend on the order of a file.
    type Output = Vec<usize>;

    fn run(self, workspace: &Workspace) -> Result<Vec<usize>> {
        let names = &workspace.get(self.screen)?.samples;
        let mut by_assay = BTreeMap::new();
        for (assay, assayed) in self.assayed {
            let known = by_assay.entry(assay).or_insert_with(|| BitSet::empty(names.len()));
            *known = known.union(&*workspace.get(assayed)?);
        }
        let needed = if self.partial { by_assay.len().min(1) } else { by_assay.len() };
        let has_data = |&sample: &usize| by_assay.values().filter(|known| known.contains(sample)).count() >= needed;
        let mut samples: Vec<usize> = (0..names.len()).filter(has_data).collect();
        if samples.is_empty() {
            let kinds: Vec<&str> = by_assay.keys().map(|assay| assay.label()).collect();
            fail!(
                "No screened sample has all of the {} data. Use fewer kinds (--use-kind), or keep samples with partial \
                 data (--partial-samples).",
                text::list(&kinds, 5)
            );
        }
        samples.order_by_key(|&sample| &names[sample]);
        Ok(samples)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Binarise {
    set: Stored<FeatureSet>,
    samples: Stored<Vec<usize>>,
    settings: FeatureSettings,
}

impl Task for Binarise {
    type Output = Binarised;

    fn run(self, workspace: &Workspace) -> Result<Binarised> {
        Ok(Binarised::new(&*workspace.get(self.set)?, &workspace.get(self.samples)?, &self.settings))
    }
}

#[derive(Serialize, Deserialize)]
pub struct AssembleLibrary {
    samples: Stored<Vec<usize>>,
    blocks: Vec<Stored<Binarised>>,
    annotations: Stored<Annotations>,
    settings: FeatureSettings,
}

impl Task for AssembleLibrary {
    type Output = (Stored<Library>, LibrarySize);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let (samples, stored) = (workspace.get(self.samples)?, workspace.get_all(&self.blocks)?);
        let tissue =
            tissue_of(&*workspace.get(self.annotations)?, &samples).filter(|_| self.settings.uses(Origin::Tissue));
        let tissues = tissue.map(|tissue| Binarised::of_tissues(&tissue, &self.settings));
        let blocks: Vec<&Binarised> = stored.iter().map(Arc::as_ref).chain(&tissues).collect();
        let library = Library::new(samples.to_vec(), &blocks, &self.settings.barred)?;
        let size = LibrarySize { samples: samples.len(), rows: library.rows.len() };
        Ok((workspace.put(library), size))
    }
}

#[derive(Serialize, Deserialize)]
pub struct DefineOutcome {
    prepared: Prepared,
    drug: usize,
}

impl Task for DefineOutcome {
    type Output = Result<Stored<Outcome>>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let library = workspace.get(self.prepared.library)?;
        Ok(self
            .prepared
            .responses
            .usable(workspace, &library.samples, self.drug)?
            .map(|outcome| workspace.put(outcome)))
    }
}
