//! One assay's tests, drawn.

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::{Associations, Glance, Pair, marker_link};
use crate::Result;
use crate::charts::colours::{AMBER, BLUE, Colour, GREEN, GREY, ORANGE, PURPLE, RED};
use crate::charts::recipes::strength;
use crate::charts::{Axis, Crowd, Picture, Plot, Point};
use crate::data::{Assay, Screen};
use crate::glds::Verdict;
use crate::jobs::{Stored, Task, Workspace};
use crate::stats::fdr::{Evidence, p_value};
use crate::text::number;

/// So many of the strongest hits are named, as far as there is room.
const NAMED: usize = 8;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Chart {
    Volcano,
    BeforeAndAfter,
}

#[derive(Serialize, Deserialize)]
pub struct DrawOverview {
    pub associations: Associations,
    pub assay: Assay,
    pub tallies: Vec<Stored<Tally>>,
    pub chart: Chart,
}

impl Task for DrawOverview {
    type Output = Picture;

    fn run(self, workspace: &Workspace) -> Result<Picture> {
        let Tally { effects, most_evidence, .. } = Tally::of_parts(workspace, &self.tallies)?;
        let [before, after] = most_evidence.map(|most| (0.0, f64::from(most)));
        let mut crowd = match self.chart {
            Chart::Volcano => Crowd::new((effects.0.into(), effects.1.into()), after),
            Chart::BeforeAndAfter => Crowd::new(before, after),
        };
        let (associations, assay) = (self.associations.without_tissue_check(), self.assay);
        let of_assay = |tile: &super::Tile| associations.assay(tile.block) == assay;
        associations.glance(workspace, of_assay, |glance| {
            let (before, after) = (glance.uncorrected.evidence, glance.corrected.evidence);
            match self.chart {
                _ if glance.verdict.is_none() => (),
                Chart::Volcano => crowd.add((glance.corrected.effect.into(), after.into()), after, glance),
                Chart::BeforeAndAfter => crowd.add((before.into(), after.into()), before.max(after), glance),
            }
        })?;
        let (screen, names) = (workspace.get(associations.screen)?, workspace.get(associations.names)?);
        let painter = Painter { screen: &screen, names: &names, assay };
        Ok(match self.chart {
            Chart::Volcano => painter.volcano(&crowd.strongest_first()),
            Chart::BeforeAndAfter => painter.before_and_after(&crowd.strongest_first()),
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
