//! The `marker` analysis: one drug and one feature, sample by sample.

use serde::{Deserialize, Serialize};

use super::associate::Associate;
use super::robustness::{Robustness, VaryCorrection};
use super::rows::Assessment;
use super::samples::Samples;
use super::{Associations, Detail, Pair, associations, glds_basis};
use crate::analyses::{Analysis, Findings, Place, Study};
use crate::charts::colours::BLUE;
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::{Annotations, Assay, Direction, Kind, Screen, names};
use crate::glds::{ScanSettings, TissueReading, Verdict};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Choice, Control, Field, Fields, Link, Source};
use crate::text::{count, number};
use crate::{Error, Result, fail};

/// Opens the samples behind an association.
pub fn marker_link(drug: &str, feature: &str, assay: Assay) -> Link {
    Link::to(Marker::COMMAND).with("drug", drug).with("feature", feature).with("feature-assay", assay.name())
}

#[derive(Default)]
pub struct Marker {
    drug: String,
    feature: String,
    assay: Option<Assay>,
    scan: ScanSettings,
}

impl Fields for Marker {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let assay = "Which measurement is meant, where several have the feature's name.";
        let mut fields = vec![
            Field::new("drug", "Drug", "The drug.", &mut self.drug).control(Control::Pick(Source::Drug)),
            Field::new("feature", "Feature", "The feature.", &mut self.feature).control(Control::Pick(Source::Feature)),
            Field::new("feature-assay", "Assay", assay, &mut self.assay),
        ];
        fields.extend(self.scan.fields());
        fields
    }
}

impl Analysis for Marker {
    const COMMAND: &'static str = "marker";
    const TITLE: &'static str = "Marker";
    const SUMMARY: &'static str =
        "Shows the samples behind one association, and how it holds as the correction is varied.";
    const PLACE: Place = Place::Detail;

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response()?;
        study.main.need_features()
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let drug = cohort.drug(&self.drug)?;
        let associations = associations(job, cohort, &self.scan).await?;
        let assays = cohort.blocks.iter().map(|block| block.assay).collect();
        let find = FindMarker { names: associations.names, assays, name: self.feature, assay: self.assay };
        let (block, feature) = job.value(find).await?;
        let pair = Pair { drug, block, feature };
        let mut robustness = None;
        if Associate::needs(study).is_ok() {
            let controls = self.scan.controls(cohort.drugs.len());
            let (basis, rules) = (glds_basis(job, cohort, &controls).await?, controls.rules(&cohort.drugs)?);
            let vary =
                VaryCorrection { pairs: associations.pairs().clone(), pair, basis, table: cohort.drug_table, rules };
            robustness = Some(job.stage("Varying the correction", vary).await?);
        }
        job.value(DescribeMarker { associations, pair, annotations: cohort.annotations, robustness }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindMarker {
    names: Stored<Vec<Vec<String>>>,
    /// Of each block.
    assays: Vec<Assay>,
    name: String,
    assay: Option<Assay>,
}

impl Task for FindMarker {
    /// The block, and the feature's place in it.
    type Output = (usize, usize);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let names = workspace.get(self.names)?;
        let blocks = (0..names.len()).filter(|&block| self.assay.is_none_or(|assay| assay == self.assays[block]));
        let mut found: Vec<_> =
            blocks.filter_map(|block| Some((block, names::find(&names[block], &self.name)?))).collect();
        let exact = |&(block, feature): &(usize, usize)| names[block][feature] == self.name;
        if found.iter().any(exact) {
            found.retain(exact);
        }
        match found[..] {
            [only] => Ok(only),
            [] => fail!("The data has no feature called \"{}\" (--feature).", self.name),
            _ => fail!("Several features are called \"{}\". Say which assay is meant (--feature-assay).", self.name),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeMarker {
    associations: Associations,
    pair: Pair,
    annotations: Stored<Annotations>,
    robustness: Option<Stored<Robustness>>,
}

impl Task for DescribeMarker {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let Self { associations, pair, .. } = &self;
        let (screen, set) =
            (workspace.get(associations.screen)?, workspace.get(associations.pairs().blocks[pair.block].set)?);
        let (drug, feature) =
            (&screen.drugs[pair.drug], format!("{} ({})", set.names[pair.feature], set.assay.label()));
        let found = associations.assess(workspace, &[*pair])?.pop().flatten().ok_or_else(|| {
            Error::new(format!("{feature} varies in too few of the samples screened with {drug} to be tested."))
        })?;
        let mut findings = Findings::new(headline(&found, (drug, &feature), set.kind, screen.sensitive));
        let before = found.uncorrected.association;
        let mut facts = vec![("Samples", count(before.samples))];
        facts.extend((set.kind != Kind::Continuous).then(|| ("Carriers", count(before.carriers))));
        facts.push(("q uncorrected", number(found.uncorrected.q)));
        facts.extend(found.corrected.map(|detail| ("q corrected", number(detail.q))));
        findings.facts(facts);

        let glds =
            associations.corrected.model.glds.as_ref().map(|glds| glds.of_drug(workspace, pair.drug)).transpose()?;
        let annotations = workspace.get(self.annotations)?;
        let samples = Samples::new(&screen, &set, *pair, glds.as_ref(), annotations.tissue.as_ref());
        samples.add_figures(&mut findings);
        let caption = "Bars are 95% intervals, which allow carriers and the rest to differ in spread.";
        findings.figure("marker_effects", "The effect under each model", caption, self.effects(workspace, &screen)?);
        let robustness = workspace.get_optional(self.robustness)?;
        if let Some(robustness) = &robustness {
            let caption = "Each line keeps a different number of the most correlated drugs out of the controls. A sound \
                           marker does not hang on either choice.";
            findings.figure("marker_robustness", "As the correction is varied", caption, robustness.picture());
        }
        findings.table(workspace, "marker_samples", "Samples", samples.table());
        if let Some(robustness) = &robustness {
            findings.table(workspace, "marker_robustness", "The test under each correction", robustness.table());
        }
        let for_drug = |command| Link::to(command).with("drug", drug);
        findings.links([
            ("This drug's negative controls", for_drug("controls")),
            ("Find rules for this drug", for_drug("combine")),
        ]);
        Ok(findings)
    }
}

impl DescribeMarker {
    fn effects(&self, workspace: &Workspace, screen: &Screen) -> Result<Picture> {
        let Associations { uncorrected, corrected, within_tissue, .. } = &self.associations;
        let scans = [uncorrected, corrected].into_iter().chain(within_tissue.iter().flatten());
        let mut models: Vec<(&str, Detail)> = Vec::new();
        for (name, scan) in
            ["Uncorrected", "Corrected", "Within tissues", "Corrected, within tissues"].into_iter().zip(scans)
        {
            models.extend(scan.details(workspace, &[self.pair], true)?[0].map(|detail| (name, detail)));
        }
        let rows = || (0..).map(f64::from).zip(models.iter().map(|model| model.1));
        let bars =
            rows().filter_map(|(y, detail)| detail.association.interval.map(|(low, high)| [(low, y), (high, y)]));
        let points = rows().map(|(y, Detail { association, q })| {
            Point::at(association.effect, y).hover(format!("effect {}, q {}", number(association.effect), number(q)))
        });
        let plot =
            Plot::new(Axis::new(screen.axis_label("Effect")), Axis::categories(models.iter().map(|model| model.0)));
        Ok(plot
            .size(540, 70 + 28 * models.len() as u32)
            .segments(BLUE, bars)
            .points("", BLUE, points)
            .vertical_guide(0.0)
            .draw())
    }
}

fn headline(found: &Assessment, (drug, feature): (&str, &str), kind: Kind, sensitive: Direction) -> String {
    let who = format!("Samples with {}{feature}", if kind == Kind::Binary { "" } else { "higher " });
    let effect = found.leading().association.effect;
    let claim = match found.direction(sensitive) {
        Some(direction) if direction == sensitive.describe(effect) => format!("{who} are {direction} to {drug}"),
        _ => format!("{who} differ in how widely their responses to {drug} spread"),
    };
    let before = found.uncorrected.association;
    let flipped = effect * before.effect < 0.0 && before.p < 0.05;
    let verdict = match found.verdict {
        Some(Verdict::Robust | Verdict::Revealed) if flipped => {
            format!("{claim}, relative to their general sensitivity. Without that correction they lean the other way.")
        }
        Some(Verdict::Robust) => format!("{claim}, with or without correction for general sensitivity."),
        Some(Verdict::Revealed) => {
            format!("{claim}, relative to their general sensitivity. Only correction reveals it.")
        }
        Some(Verdict::Confounded) => format!("{claim}, but their general sensitivity accounts for much of that."),
        Some(Verdict::Weakened) => format!("{claim}. Correction leaves the effect, but it is no longer significant."),
        Some(Verdict::None) => format!("{feature} has no significant association with {drug}."),
        None => format!("{feature} with {drug} is shown uncorrected: the other drugs do not allow a correction."),
    };
    verdict
        + match found.tissue {
            Some(TissueReading::Holds) => " It holds within tissues.",
            Some(TissueReading::Explained) => " Tissue explains it: among samples of one tissue, it goes.",
            Some(TissueReading::Inseparable) => " It cannot be told from tissue.",
            None => "",
        }
}
