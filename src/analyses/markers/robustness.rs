//! How one association holds as the correction is varied.

use serde::{Deserialize, Serialize};

use super::{Pair, Pairs};
use crate::Result;
use crate::charts::colours::{AMBER, BLUE, GREEN, PURPLE, SKY};
use crate::charts::recipes::strength;
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::DrugTable;
use crate::export::{Column, Table};
use crate::glds::scan::{Association, Scanner, Subject};
use crate::glds::{ControlRules, GldsBasis};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::row;
use crate::text::{count, counted, number};

const MOST_COMPONENTS: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct VaryCorrection {
    pub pairs: Pairs,
    pub pair: Pair,
    pub basis: Stored<GldsBasis>,
    pub table: Stored<DrugTable>,
    pub rules: ControlRules,
}

/// For each number of nearest drugs excluded, the association with no components, with one, and so on.
#[derive(Serialize, Deserialize)]
pub struct Robustness(Vec<(usize, Vec<Association>)>);

impl Task for VaryCorrection {
    type Output = Robustness;

    fn run(self, workspace: &Workspace) -> Result<Robustness> {
        let Pair { drug, block, feature } = self.pair;
        let (basis, table) = (workspace.get(self.basis)?, workspace.get(self.table)?);
        let (set, response) =
            (workspace.get(self.pairs.blocks[block].set)?, self.pairs.responses.columns(workspace, &[drug])?);
        let mut excluded =
            vec![0, self.pairs.drugs / 20, self.rules.nearest, self.pairs.drugs * 3 / 10, self.pairs.drugs / 2];
        excluded.order();
        excluded.dedup();
        let choose = |&nearest| basis.controls(drug..drug + 1, &table, &ControlRules { nearest, ..self.rules.clone() });
        let estimates = basis.estimate(&excluded.iter().flat_map(choose).collect::<Vec<_>>(), MOST_COMPONENTS);
        let series = estimates.iter().map(|glds| {
            let subject = |used| Subject {
                response: response.as_slice(),
                covariates: glds.covariates.columns(0, used).into(),
                within_groups: false,
            };
            let subjects: Vec<Subject> = (0..=glds.covariates.ncols()).map(subject).collect();
            let mut found = Vec::new();
            let scanner = Scanner { subjects: &subjects, groups: None, test: self.pairs.test, intervals: false };
            scanner.scan(&set, &[feature], |_, _, association| found.push(association));
            found
        });
        Ok(Robustness(excluded.into_iter().zip(series).collect()))
    }
}

impl Robustness {
    pub fn picture(&self) -> Picture {
        let mut plot =
            Plot::new(Axis::new("Components (0 is uncorrected)"), Axis::new("−log10 p")).horizontal_guide(0.0);
        for ((nearest, series), colour) in self.0.iter().zip([AMBER, SKY, BLUE, GREEN, PURPLE]) {
            let path = || series.iter().enumerate().map(|(used, found)| (used as f64, strength(found.p)));
            let point = |((x, y), found): ((f64, f64), &Association)| {
                let (effect, p) = (number(found.effect), number(found.p));
                Point::at(x, y)
                    .hover(format!("{}, {nearest} excluded\neffect {effect}, p {p}", counted(x as usize, "component")))
            };
            let legend = format!("{} excluded", count(*nearest));
            plot = plot.line(&legend, colour, path()).points("", colour, path().zip(series).map(point));
        }
        plot.size(540, 300).draw()
    }

    pub fn table(&self) -> Table {
        let columns =
            [("nearest_excluded", "Excluded"), ("components", "Components"), ("effect", "Effect"), ("p", "p")];
        let rows = self.0.iter().flat_map(|(nearest, series)| {
            series.iter().enumerate().map(|(used, found)| row![*nearest, used, found.effect, found.p])
        });
        Table::new(columns.map(|(name, label)| Column::new(name, label)), rows)
    }
}
