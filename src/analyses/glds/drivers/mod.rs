//! The features that go with the screen's components.

mod shared;

use self::shared::describe_shared;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::components::{MOST_COMPONENTS, screen_components};
use super::features::sets;
use super::{need_drugs, only};
use crate::analyses::markers::{Model, Pairs, Responses, Scan, scans};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::charts::colours::{AMBER, GREEN, PURPLE, RED, SKY};
use crate::charts::recipes;
use crate::data::{Assay, Direction, FeatureSet, Screen};
use crate::export::{Cell, Column, Table};
use crate::glds::ScanSettings;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Field, Fields};
use crate::stats::fdr::{benjamini_hochberg, p_value};
use crate::stats::pca::Components;
use crate::text::{counted, list};
use crate::{Result, fail, row};

pub struct Drivers {
    components: usize,
    scan: ScanSettings,
}

impl Default for Drivers {
    fn default() -> Self {
        Self { components: 10, scan: ScanSettings::default() }
    }
}

impl Fields for Drivers {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "How many of the screen's components are tested against every feature.";
        let components = Field::new("driver-components", "Components tested", help, &mut self.components);
        let mut fields = vec![components.range(1.0, MOST_COMPONENTS as f64)];
        fields.extend(only(&mut self.scan, &["preset", "fdr", "fewest-carriers", "method"]));
        fields
    }
}

impl Analysis for Drivers {
    const COMMAND: &'static str = "drivers";
    const TITLE: &'static str = "Drivers";
    const SUMMARY: &'static str = "Finds the genes and mutations that go with general sensitivity.";
    const PLACE: Place = Place::Tab(Step::Screen);

    fn needs(study: &Study) -> Result<()> {
        need_drugs(&study.main, 3).and(study.main.need_features())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let main = self.test(job, &study.main, self.components).await?;
        let second = match study.second.as_ref().filter(|other| need_drugs(other, 3).and(other.need_features()).is_ok())
        {
            Some(second) => Some(self.test(job, second, 1).await?),
            None => None,
        };
        job.value(DescribeDrivers { main, second, fdr: self.scan.fdr }).await
    }
}

impl Drivers {
    async fn test(&self, job: &Job, cohort: &Cohort, most: usize) -> Result<Scan> {
        let components = screen_components(job, cohort, self.scan.controls(cohort.drugs.len()).method).await?;
        let (screen, drugs) = job.value(ComponentsAsScreen { components, most }).await?;
        let (blocks, test) = (cohort.blocks.clone(), self.scan.test());
        let pairs = Pairs { responses: Responses::Measured(screen), drugs, blocks, test };
        Ok(scans(job, "Testing features against components", &pairs, vec![Model::default()]).await?.remove(0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ComponentsAsScreen {
    components: Stored<Components>,
    most: usize,
}

impl Task for ComponentsAsScreen {
    /// With its number of components.
    type Output = (Stored<Screen>, usize);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let scores = &workspace.get(self.components)?.scores;
        let kept = scores.ncols().min(self.most);
        let screen = Screen {
            sample_header: String::new(),
            samples: vec![String::new(); scores.nrows()],
            drugs: (1..=kept).map(|number| format!("PC{number}")).collect(),
            values: scores.columns(0, kept).into_owned(),
            sensitive: Direction::High,
            unit: String::new(),
        };
        Ok((workspace.put(screen), kept))
    }
}

#[derive(Clone, Copy)]
struct Test {
    effect: f64,
    p: f64,
    q: f64,
}

/// A scan of components, with a false discovery rate for each component and assay.
struct Tests {
    sets: Vec<Arc<FeatureSet>>,
    /// By block, feature and component.
    tests: Vec<Vec<Vec<Test>>>,
}

impl Tests {
    fn new(workspace: &Workspace, scan: &Scan) -> Result<Self> {
        let tests = scan.pairs.blocks.iter().map(|block| vec![Vec::new(); block.features]).collect();
        let mut all = Self { sets: sets(workspace, &scan.pairs.blocks)?, tests };
        for tile in scan.pairs.tiles() {
            let shard = workspace.get(scan.shards[tile.index])?;
            for (entry, pair) in tile.pairs().enumerate() {
                let test = Test { effect: shard.effects[entry].into(), p: p_value(shard.evidence[entry]), q: f64::NAN };
                all.tests[pair.block][pair.feature].push(test);
            }
        }
        for (&assay, component) in scan.curves.keys().flat_map(|assay| (0..scan.pairs.drugs).map(move |at| (assay, at)))
        {
            let q = benjamini_hochberg(&all.of(assay, component).map(|test| test.p).collect::<Vec<_>>());
            let family = all.tests.iter_mut().zip(&all.sets).filter(|(_, set)| set.assay == assay);
            family.flat_map(|(block, _)| block).zip(q).for_each(|(tests, q)| tests[component].q = q);
        }
        Ok(all)
    }

    fn of(&self, assay: Assay, component: usize) -> impl Iterator<Item = Test> {
        let family = self.tests.iter().zip(&self.sets).filter(move |(_, set)| set.assay == assay);
        family.flat_map(|(block, _)| block).map(move |tests| tests[component])
    }

    /// Those that were tested, by their evidence for the first component.
    fn features(&self) -> Vec<(&String, Assay, &[Test])> {
        let blocks = self.sets.iter().zip(&self.tests);
        let all =
            blocks.flat_map(|(set, tests)| set.names.iter().zip(tests).map(|(name, of)| (name, set.assay, &of[..])));
        let mut features: Vec<_> = all.filter(|feature| !feature.2[0].p.is_nan()).collect();
        features.order_by(|a, b| a.2[0].p.total_cmp(&b.2[0].p));
        features
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeDrivers {
    main: Scan,
    second: Option<Scan>,
    fdr: f64,
}

impl Task for DescribeDrivers {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (tests, components, fdr) = (Tests::new(workspace, &self.main)?, self.main.pairs.drugs, self.fdr);
        let (features, assays) = (tests.features(), self.main.curves.keys().copied().collect::<Vec<_>>());
        if features.is_empty() {
            fail!("No feature varies in enough of the screened samples to be tested.");
        }
        let hits = |assay, component| tests.of(assay, component).filter(|test| test.q < fdr).count();
        let found = |&assay: &Assay| counted(hits(assay, 0), &format!("{} feature", assay.label()));
        let leading: Vec<&String> = features.iter().filter(|of| of.2[0].q < fdr).map(|of| of.0).take(3).collect();
        let mut findings = Findings::new(format!(
            "At FDR {fdr}, general sensitivity (PC1) goes with {}{}.",
            list(&assays.iter().map(found).collect::<Vec<_>>(), 5),
            if leading.is_empty() { String::new() } else { format!(", led by {}", list(&leading, 3)) }
        ));
        findings
            .text("As in the paper, these tests do not adjust for tissue: a gene may only mark a sensitive tissue.");

        let mut plot = recipes::qq_plot();
        for &assay in &assays {
            let points = recipes::qq_points(tests.of(assay, 0).map(|test| test.p).collect());
            plot = plot.points(assay.label(), [GREEN, PURPLE, AMBER, SKY, RED][assay as usize], points);
        }
        let caption = "Points above the line are smaller p-values than chance gives.";
        findings.figure("drivers_qq", "Association with PC1", caption, plot.draw());
        let total = |component| assays.iter().map(|&assay| hits(assay, component)).sum::<usize>() as f64;
        let totals: Vec<_> =
            (0..components).map(|component| (format!("PC{}", component + 1), total(component))).collect();
        let caption = "The false discovery rate is controlled within each component and kind of feature.";
        let plot = recipes::ranked_bars(&totals, &format!("Features at FDR {fdr}")).size(540, 360);
        findings.figure("drivers_by_component", "Hits for each component", caption, plot.draw());
        findings.table(workspace, "drivers", "Every feature", feature_table(&features, components));
        match &self.second {
            Some(second) => describe_shared(&mut findings, workspace, &tests, &Tests::new(workspace, second)?, fdr),
            None => findings.text("Add a second screen with its features to see which of these the two share."),
        }
        Ok(findings)
    }
}

fn feature_table(features: &[(&String, Assay, &[Test])], components: usize) -> Table {
    let mut columns = Column::all(&[("feature", "Feature"), ("assay", "Kind"), ("direction_pc1", "With more of it")]);
    for number in 1..=components {
        columns.extend(["effect", "p"].map(|name| Column::new(&format!("{name}_pc{number}"), "")));
        columns.push(Column::new(&format!("q_pc{number}"), &format!("q, PC{number}")));
    }
    let rows = features.iter().map(|&(name, assay, tests)| {
        let mut row = row![name, assay.label(), Direction::High.describe(tests[0].effect)];
        row.cells.extend(tests.iter().flat_map(|test| [test.effect, test.p, test.q]).map(Cell::Number));
        row
    });
    Table::new(columns, rows)
}
