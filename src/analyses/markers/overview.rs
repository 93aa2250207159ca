//! One assay's tests, counted and drawn.

use serde::{Deserialize, Serialize};

use super::{Associations, Glance, Pair, marker_link};
use crate::Result;
use crate::charts::colours::{AMBER, BLUE, Colour, GREEN, GREY, ORANGE, PURPLE, RED};
use crate::charts::recipes::strength;
use crate::charts::{Axis, Crowd, Picture, Plot, Point};
use crate::data::{Assay, Screen};
use crate::glds::Verdict;
use crate::jobs::{Task, Workspace};
use crate::stats::fdr::{Evidence, p_value};
use crate::text::number;

/// So many of the strongest hits are named, as far as there is room.
const NAMED: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Overview {
    pub assay: Assay,
    pub tests: usize,
    pub uncorrected_hits: usize,
    /// Of the corrected hits.
    pub holding_within_tissues: usize,
    /// In the order of [`Verdict::ALL`].
    pub verdicts: [usize; 5],
    pub strongest: Option<Pair>,
    pub volcano: Picture,
    pub before_and_after: Picture,
}

impl Overview {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub fn corrected_hits(&self) -> usize {
        self.count(Verdict::Robust) + self.count(Verdict::Revealed)
    }
}

#[derive(Serialize, Deserialize)]
pub struct DrawOverview {
    pub associations: Associations,
    pub assay: Assay,
}

impl Task for DrawOverview {
    type Output = Overview;

    fn run(self, workspace: &Workspace) -> Result<Overview> {
        let Self { associations, assay } = self;
        let of_assay = |tile: &super::Tile| associations.assay(tile.block) == assay;
        let (mut tests, mut uncorrected_hits, mut holding_within_tissues, mut verdicts) = (0, 0, 0, [0; 5]);
        let (mut effects, mut most_before, mut most_after) = ((0f64, 0f64), 0, 0);
        associations.glance(workspace, of_assay, |glance| {
            tests += 1;
            uncorrected_hits += usize::from(glance.uncorrected.significant);
            holding_within_tissues += usize::from(glance.corrected.significant && glance.holds_within_tissues());
            glance.verdict.into_iter().for_each(|verdict| verdicts[verdict as usize] += 1);

            effects = (effects.0.min(glance.corrected.effect.into()), effects.1.max(glance.corrected.effect.into()));
            (most_before, most_after) =
                (most_before.max(glance.uncorrected.evidence), most_after.max(glance.corrected.evidence));
        })?;

        let [before, after] = [most_before, most_after].map(|most| (0.0, f64::from(most)));
        let (mut volcano, mut change) = (Crowd::new(effects, after), Crowd::new(before, after));
        associations.glance(workspace, of_assay, |glance| {
            let (before, after) = (glance.uncorrected.evidence, glance.corrected.evidence);
            if glance.verdict.is_some() {
                volcano.add((glance.corrected.effect.into(), after.into()), after, glance);
                change.add((before.into(), after.into()), before.max(after), glance);
            }
        })?;
        let (volcano, change) = (volcano.strongest_first(), change.strongest_first());

        let (screen, names) = (workspace.get(associations.screen)?, workspace.get(associations.names)?);
        let painter = Painter { screen: &screen, names: &names, assay };
        Ok(Overview {
            assay,
            tests,
            uncorrected_hits,
            holding_within_tissues,
            verdicts,
            strongest: volcano.first().filter(|glance| glance.corrected.significant).map(|glance| glance.pair),
            volcano: painter.volcano(&volcano),
            before_and_after: painter.before_and_after(&change),
        })
    }
}

struct Painter<'a> {
    screen: &'a Screen,
    names: &'a [Vec<String>],
    assay: Assay,
}

fn height(evidence: Evidence) -> f64 {
    strength(p_value(evidence))
}

impl Painter<'_> {
    fn volcano(&self, glances: &[Glance]) -> Picture {
        let leaning = |glance: &Glance| {
            let sensitive = f64::from(glance.corrected.effect) * self.screen.sensitive.sign() > 0.0;
            glance.corrected.significant.then_some(sensitive)
        };
        let layers = [
            (None, "Not significant", GREY),
            (Some(false), "More resistant", ORANGE),
            (Some(true), "More sensitive", BLUE),
        ];
        let plot = Plot::new(Axis::new(self.screen.axis_label("Effect")), Axis::new("−log10 p, corrected"));
        let layer = |plot: Plot, (kind, legend, colour): (Option<bool>, _, _)| {
            let place = |glance: &Glance| (glance.corrected.effect.into(), height(glance.corrected.evidence));
            plot.points(legend, colour, self.points(glances, |glance| leaning(glance) == kind, kind.is_some(), place))
        };
        layers.into_iter().fold(plot, layer).vertical_guide(0.0).draw()
    }

    fn before_and_after(&self, glances: &[Glance]) -> Picture {
        let plot = Plot::new(Axis::new("−log10 p, uncorrected"), Axis::new("−log10 p, corrected"));
        let layer = |plot: Plot, verdict: Verdict| {
            let place = |glance: &Glance| (height(glance.uncorrected.evidence), height(glance.corrected.evidence));
            let points =
                self.points(glances, |glance| glance.verdict == Some(verdict), verdict != Verdict::None, place);
            plot.points(
                if verdict == Verdict::None { "not significant" } else { verdict.name() },
                colour(verdict),
                points,
            )
        };
        Verdict::ALL.into_iter().rev().fold(plot, layer).diagonal().draw()
    }

    fn points(
        &self,
        glances: &[Glance],
        wanted: impl Fn(&Glance) -> bool,
        named: bool,
        place: impl Fn(&Glance) -> (f64, f64),
    ) -> Vec<Point> {
        let point = |(rank, glance): (usize, &Glance)| {
            let Pair { drug, block, feature } = glance.pair;
            let (drug, feature, (x, y)) = (&self.screen.drugs[drug], &self.names[block][feature], place(glance));
            let (effect, p) = (number(glance.corrected.effect.into()), number(p_value(glance.corrected.evidence)));
            Point {
                name: (named && rank < NAMED).then(|| format!("{feature} · {drug}")),
                link: Some(marker_link(drug, feature, self.assay)),
                ..Point::at(x, y).hover(format!("{feature} with {drug}\neffect {effect}, p {p}"))
            }
        };
        glances.iter().enumerate().filter(|(_, glance)| wanted(glance)).map(point).collect()
    }
}

fn colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Robust => GREEN,
        Verdict::Revealed => PURPLE,
        Verdict::Confounded => RED,
        Verdict::Weakened => AMBER,
        Verdict::None => GREY,
    }
}
