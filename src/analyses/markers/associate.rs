//! The `associate` analysis: every drug against every feature, uncorrected beside corrected.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::overview::{Chart, DrawOverview};
use super::tally::{Tally, TallyPart};
use super::{Associations, associations};
use crate::analyses::tables::{TableSource, TableView};
use crate::analyses::{Analysis, Findings, Part, Place, Step, Study};
use crate::charts::Picture;
use crate::data::Assay;
use crate::export::{Column, Table};
use crate::glds::{FEWEST_CONTROLS, Preset, ScanSettings, Verdict};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Field, Fields};
use crate::text::{count, counted, list, number};
use crate::{Result, fail, row};

#[derive(Default)]
pub struct Associate(ScanSettings);

impl Fields for Associate {
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.0.fields()
    }
}

const OTHER_WAY: &str = "Compare (`markerlens compare`) tests without it, and can correct by a list of genes instead.";

impl Analysis for Associate {
    const COMMAND: &'static str = "associate";
    const TITLE: &'static str = "Associations";
    const SUMMARY: &'static str =
        "Tests every feature against every drug, before and after correcting for general drug sensitivity.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response()?;
        study.main.need_features()?;
        if study.main.drugs.len() <= FEWEST_CONTROLS {
            let drugs = counted(study.main.drugs.len(), "drug");
            fail!(
                "General sensitivity is estimated from at least {FEWEST_CONTROLS} other drugs, and the screen has {drugs}. {OTHER_WAY}"
            );
        }
        Ok(())
    }

    fn methods(&self, study: &Study) -> Option<String> {
        crate::analyses::report::sentences::association(&self.0, &study.main)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let associations = associations(job, &study.main, &self.0).await?;
        let assays: Vec<Assay> = associations.uncorrected.curves.keys().copied().collect();
        let tally = |assay, part| TallyPart { associations: associations.clone(), assay, part };
        let parts = assays.iter().flat_map(|&assay| (0..TallyPart::PARTS).map(move |part| tally(assay, part)));
        let tallies = job.shards("Counting hits", parts).await?;
        let by_assay = || assays.iter().copied().zip(tallies.chunks(TallyPart::PARTS));
        let charts = by_assay().flat_map(|(assay, tallies)| {
            [Chart::Volcano, Chart::BeforeAndAfter].map(|chart| DrawOverview {
                associations: associations.clone(),
                assay,
                tallies: tallies.into(),
                chart,
            })
        });
        let pictures = job.shards("Drawing", charts).await?;
        let overview =
            |((assay, tallies), &pictures): ((_, &[_]), _)| Overview { assay, tallies: tallies.into(), pictures };
        let overviews = by_assay().zip(pictures.as_chunks().0).map(overview).collect();
        let components = self.0.controls(study.main.drugs.len()).components;
        job.value(DescribeAssociations { associations, overviews, components, preset: self.0.preset }).await
    }
}

#[derive(Serialize, Deserialize)]
struct Overview {
    assay: Assay,
    tallies: Vec<Stored<Tally>>,
    /// In the order of [`Chart`].
    pictures: [Stored<Picture>; 2],
}

#[derive(Serialize, Deserialize)]
pub struct DescribeAssociations {
    associations: Associations,
    overviews: Vec<Overview>,
    components: usize,
    preset: Preset,
}

impl Task for DescribeAssociations {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let mut overviews = Vec::new();
        for overview in &self.overviews {
            let tally = Tally::of_parts(workspace, &overview.tallies)?;
            overviews.extend((tally.tests > 0).then_some((overview, tally)));
        }
        let total = |of: &dyn Fn(&Tally) -> usize| overviews.iter().map(|(_, tally)| of(tally)).sum::<usize>();
        let Some((first, others)) = overviews.split_first() else {
            let fewest = self.associations.pairs().test.fewest_carriers;
            fail!(
                "Nothing could be tested: no feature has {fewest} carriers and {fewest} other samples among those with \
                 a response that varies. Check under Data that the files' samples match."
            );
        };
        let mut findings = Findings::new(self.headline(workspace, &overviews)?);
        let mut facts = vec![
            ("Tests", total(&|tally| tally.tests)),
            ("Hits uncorrected", total(&|tally| tally.uncorrected_hits)),
            ("Hits corrected", total(&Tally::corrected_hits)),
            ("Revealed", total(&|tally| tally.count(Verdict::Revealed))),
            ("Confounded", total(&|tally| tally.count(Verdict::Confounded))),
        ];
        if self.associations.within_tissue.is_some() {
            facts.push(("Hold within tissues", total(&|tally| tally.holding_within_tissues)));
        }
        findings.facts(facts.into_iter().map(|(label, value)| (label, count(value))));
        self.add_caveats(workspace, &mut findings)?;

        add_figures(workspace, &mut findings, first.0)?;
        let present = |verdict: &&Verdict| total(&|tally| tally.count(**verdict)) > 0;
        let mut shortcuts: Vec<String> =
            Verdict::ALL[..4].iter().filter(present).map(|verdict| verdict.name().into()).collect();
        if !others.is_empty() {
            shortcuts.extend(overviews.iter().map(|(overview, _)| overview.assay.label().into()));
        }
        findings.parts.push(Part::Table(TableView {
            file_name: "associations.csv".into(),
            title: "Associations".into(),
            columns: self.associations.columns(),
            rows: total(&|tally| tally.tests),
            shortcuts,
            source: TableSource::Scan(workspace.put(self.associations)),
        }));
        others.iter().try_for_each(|(overview, _)| add_figures(workspace, &mut findings, overview))?;
        if !others.is_empty() {
            findings.table(workspace, "hits_by_assay", "Hits by kind of feature", by_assay(&overviews));
        }
        Ok(findings)
    }
}

impl DescribeAssociations {
    fn headline(&self, workspace: &Workspace, overviews: &[(&Overview, Tally)]) -> Result<String> {
        let associations = &self.associations;
        let hits: usize = overviews.iter().map(|(_, tally)| tally.corrected_hits()).sum();
        let level =
            format!("after correction for general sensitivity, at a false discovery rate of {}", associations.fdr);
        let Some((assay, pair)) =
            overviews.iter().find_map(|(overview, tally)| Some((overview.assay, tally.strongest()?)))
        else {
            return Ok(format!("No association is significant {level}."));
        };
        let (screen, names) = (workspace.get(associations.screen)?, workspace.get(associations.names)?);
        let found = associations.assess(workspace, &[pair])?.pop().flatten();
        let reading = found.and_then(|found| {
            Some(format!(" ({}, q = {})", found.direction(screen.sensitive)?, number(found.leading().q)))
        });
        Ok(format!(
            "{} {} significant {level}. The strongest{} is {} with {}{}.",
            counted(hits, "association"),
            if hits == 1 { "is" } else { "are" },
            if overviews.len() > 1 { format!(" for {}", assay.label()) } else { String::new() },
            names[pair.block][pair.feature],
            screen.drugs[pair.drug],
            reading.unwrap_or_default(),
        ))
    }

    fn add_caveats(&self, workspace: &Workspace, findings: &mut Findings) -> Result<()> {
        let screen = workspace.get(self.associations.screen)?;
        let used = self.associations.corrected.model.glds.as_ref().map_or(&[][..], |glds| &glds.components);
        let uncorrected: Vec<&String> =
            screen.drugs.iter().zip(used).filter(|(_, used)| **used == 0).map(|drug| drug.0).collect();
        if uncorrected.len() == used.len() {
            fail!(
                "No drug is left with {FEWEST_CONTROLS} negative controls, so general sensitivity cannot be estimated. Exclude fewer drugs. {OTHER_WAY}"
            );
        }
        if !uncorrected.is_empty() {
            let drugs = list(&uncorrected, 5);
            findings.warning(format!(
                "With fewer than {FEWEST_CONTROLS} negative controls, {drugs} could not be corrected. {OTHER_WAY}"
            ));
        }
        if let Some(fewest) = used.iter().filter(|&&used| (1..self.components).contains(&used)).min() {
            findings.warning(format!(
                "The screen is small, so general sensitivity is taken from as few as {} in place of {}.",
                counted(*fewest, "component"),
                self.components
            ));
        }
        if self.preset == Preset::Paper {
            findings.warning(
                "The paper's preset tests imputed values too, by a t-test that finds hits even in shuffled data. Use it \
                 to reproduce the paper, and the calibrated preset to find markers.",
            );
        }
        if self.associations.within_tissue.is_none() {
            findings.text("Tissue is not known, so a hit may only stand in for a cancer type. A sample table with tissues adds that check.");
        }
        Ok(())
    }
}

fn add_figures(workspace: &Workspace, findings: &mut Findings, overview: &Overview) -> Result<()> {
    let picture = |chart: Chart| workspace.get(overview.pictures[chart as usize]).map(Arc::unwrap_or_clone);
    let assay = overview.assay.label();
    let stem = |figure: &str| format!("{figure}_{}", assay.replace(' ', "_"));
    let caption = "Each point is a drug and a feature. Where weak points would hide each other, one is drawn.";
    findings.figure(&stem("volcano"), format!("Corrected effects: {assay}"), caption, picture(Chart::Volcano)?);
    let caption = "Correction strengthens the points above the line and weakens those below it. A revealed marker shifts \
                   the response relative to the sample's general sensitivity.";
    let title = format!("Before and after correction: {assay}");
    findings.figure(&stem("before_and_after"), title, caption, picture(Chart::BeforeAndAfter)?);
    Ok(())
}

fn by_assay(overviews: &[(&Overview, Tally)]) -> Table {
    let columns = [
        ("assay", "Assay"),
        ("tests", "Tests"),
        ("robust", "Robust"),
        ("revealed", "Revealed"),
        ("confounded", "Confounded"),
        ("weakened", "Weakened"),
    ];
    let rows = overviews.iter().map(|(overview, tally)| {
        let [robust, revealed, confounded, weakened, _] = tally.verdicts;
        row![overview.assay.label(), tally.tests, robust, revealed, confounded, weakened]
    });
    Table::new(columns.map(|(name, label)| Column::new(name, label)), rows)
}
