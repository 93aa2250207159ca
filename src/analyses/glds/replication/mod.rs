//! Which hits hold in a second screen.

mod findings;

use serde::{Deserialize, Serialize};

pub use self::findings::DescribeReplication;
use super::can_correct;
use super::compare::Correction;
use super::features::Scope;
use crate::analyses::markers::{Model, Scan, general_sensitivity};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::data::names::fold;
use crate::data::{Direction, DrugTable};
use crate::glds::{ControlSettings, ScanSettings};
use crate::jobs::{Job, Stored};
use crate::settings::{Field, Fields};
use crate::{Error, Result};

#[derive(Default)]
pub struct Replication {
    scope: Scope,
    same_drugs: Vec<String>,
    scan: ScanSettings,
}

impl Fields for Replication {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "Drugs that the screens name differently: \"A => B\", with the first screen's name first.";
        let mut fields =
            vec![self.scope.field(), Field::new("same-drug", "Drugs to match", help, &mut self.same_drugs)];
        fields.extend(self.scan.fields());
        fields
    }
}

impl Analysis for Replication {
    const COMMAND: &'static str = "replicate";
    const TITLE: &'static str = "Replication";
    const SUMMARY: &'static str = "Checks which hits hold in a second screen, with and without correction.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        let ready = |cohort: &Cohort| cohort.need_response().and(cohort.need_features());
        ready(&study.main)?;
        ready(study.second()?).map_err(in_second)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let (main, second) = (&study.main, study.second()?);
        let same_drug = |line: &String| {
            let wrong = || Error::new(format!("\"{line}\" (--same-drug) should read \"A => B\"."));
            let (ours, theirs) = line.split_once("=>").ok_or_else(wrong)?;
            Ok((main.drug(ours.trim())?, second.drug(theirs.trim()).map_err(in_second)?))
        };
        let named = self.same_drugs.iter().map(same_drug).collect::<Result<_>>()?;
        let narrowed = [(main, second), (second, main)].map(|(own, other)| {
            let shared = own.blocks.iter().copied().filter(|block| !other.blocks_of(block.assay).is_empty());
            Cohort { blocks: shared.collect(), ..own.clone() }
        });
        if narrowed[0].blocks.is_empty() {
            return Err(Error::new("The two screens have no kind of feature in common."));
        }
        // Exclusions that the user set name or count the first screen's drugs.
        let own = self.scan.controls(main.drugs.len());
        let theirs = ControlSettings { method: own.method, components: own.components, ..ControlSettings::default() };
        let first = self.side(job, &narrowed[0], &own).await?;
        let second = self.side(job, &narrowed[1], &theirs).await.map_err(in_second)?;
        job.value(DescribeReplication { sides: [first, second], named, fdr: self.scan.fdr }).await
    }
}

fn in_second(error: Error) -> Error {
    error.within("The second screen")
}

/// One of the two screens.
#[derive(Serialize, Deserialize)]
pub struct Side {
    drugs: Vec<String>,
    table: Stored<DrugTable>,
    sensitive: Direction,
    /// Uncorrected, and then corrected if the screen has enough drugs.
    scans: Vec<Scan>,
}

impl Replication {
    async fn side(&self, job: &Job, cohort: &Cohort, controls: &ControlSettings) -> Result<Side> {
        let pairs = self.scope.pairs(job, cohort, &self.scan).await?;
        let mut models = vec![(Correction::None, Model::default())];
        if can_correct(cohort).is_ok() {
            let glds = Some(general_sensitivity(job, cohort, controls).await?);
            models.push((Correction::Glds, Model { glds, ..Model::default() }));
        }
        let scans = Correction::scan_all(job, &pairs, &models).await?;
        Ok(Side { drugs: cohort.drugs.clone(), table: cohort.drug_table, sensitive: cohort.sensitive, scans })
    }
}

/// For each drug of the first screen, the second's drug of the same name, or else of the same compound, or else with a
/// synonym in common. A synonym that fits several drugs matches none.
fn match_drugs([first, second]: [(&[String], &DrugTable); 2]) -> Vec<Option<usize>> {
    let aliases = |(drugs, table): (&[String], &DrugTable)| -> Vec<Vec<String>> {
        let of = |(name, info): (&String, &crate::data::DrugInfo)| {
            [name, &info.compound].into_iter().chain(&info.synonyms).map(|name| fold(name)).collect()
        };
        drugs.iter().zip(&table.drugs).map(of).collect()
    };
    let mut owners = std::collections::BTreeMap::<String, Vec<(usize, usize)>>::new();
    for (drug, names) in aliases(second).into_iter().enumerate() {
        let known = names.into_iter().enumerate().filter(|(_, name)| !name.is_empty());
        known.for_each(|(rank, name)| owners.entry(name).or_default().push((rank.min(2), drug)));
    }
    let owner = |name: &String| {
        let owners = owners.get(name)?;
        let &(rank, drug) = owners.iter().min()?;
        (rank < 2 || owners.iter().all(|other| other.1 == drug)).then_some(drug)
    };
    aliases(first).iter().map(|names| names.iter().find_map(owner)).collect()
}
