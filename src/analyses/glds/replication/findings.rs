//! What the user is told about replication.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Side, match_drugs};
use crate::analyses::Findings;
use crate::analyses::glds::features::{by_identity, identity, sets};
use crate::analyses::glds::share;
use crate::analyses::markers::{Pair, marker_link};
use crate::charts::colours::{BLUE, GREY};
use crate::charts::recipes::{self, strength};
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::{Assay, Direction};
use crate::export::{Cell, Column, Table, Tone};
use crate::jobs::{Task, Workspace};
use crate::order::Order;
use crate::stats::fdr::p_value;
use crate::text::{count, counted, percent};
use crate::{Result, fail, row};

const NOMINAL: f64 = 0.05;
const MOST_ROWS: usize = 50_000;

/// Which scan of each screen a check uses, and its name. The last is the paper's.
const CHECKS: [([usize; 2], &str); 3] =
    [([0, 0], "uncorrected"), ([1, 1], "corrected in both"), ([1, 0], "corrected in the first only")];

#[derive(Serialize, Deserialize)]
pub struct DescribeReplication {
    pub sides: [Side; 2],
    /// The drugs that the user matched.
    pub named: Vec<(usize, usize)>,
    pub fdr: f64,
}

#[derive(Clone, Copy)]
struct Test {
    effect: f64,
    /// 1 for more sensitive, and -1 for more resistant.
    direction: f64,
    p: f64,
    q: f64,
}

/// A hit of the first screen that has a match in the second.
struct Hit {
    drug: String,
    feature: String,
    assay: Assay,
    /// By screen and scan.
    tests: [[Option<Test>; 2]; 2],
}

impl Hit {
    /// `None` unless it is a hit of the check's first scan that the check's second could test.
    fn replicates(&self, [ours, theirs]: [usize; 2], fdr: f64) -> Option<bool> {
        let (found, again) = (self.tests[0][ours].filter(|test| test.q < fdr)?, self.tests[1][theirs]?);
        Some(again.p < NOMINAL && again.direction == found.direction)
    }
}

impl Side {
    fn tests(&self, workspace: &Workspace, pairs: impl Iterator<Item = Pair>) -> Result<Vec<[Option<Test>; 2]>> {
        let (tiles, pairs): (_, Vec<Pair>) = (self.scans[0].pairs.tiles(), pairs.collect());
        let mut tests = vec![[None; 2]; pairs.len()];
        for (number, scan) in self.scans.iter().enumerate() {
            for (tests, &pair) in tests.iter_mut().zip(&pairs) {
                let tile =
                    &tiles[tiles.partition_point(|tile| (tile.block, tile.drugs.end) <= (pair.block, pair.drug))];
                let (shard, entry) = (workspace.get(scan.shards[tile.index])?, tile.entry(pair));
                let (evidence, effect) = (shard.evidence[entry], f64::from(shard.effects[entry]));
                let (p, q) = (p_value(evidence), scan.curve(workspace, pair.block)?.q(evidence));
                let direction = effect.signum() * self.sensitive.sign();
                tests[number] = (!p.is_nan()).then_some(Test { effect, direction, p, q });
            }
        }
        Ok(tests)
    }
}

impl Task for DescribeReplication {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let ([first, second], fdr) = (&self.sides, self.fdr);
        let tables = workspace.get_all(&[first.table, second.table])?;
        let mut drugs = match_drugs([(&first.drugs, &tables[0]), (&second.drugs, &tables[1])]);
        self.named.iter().for_each(|&(ours, theirs)| drugs[ours] = Some(theirs));
        if drugs.iter().all(Option::is_none) {
            fail!("The screens have no drug's name in common. Match drugs by hand with \"A => B\" (--same-drug).");
        }
        let (hits, features) = self.hits(workspace, &drugs)?;
        let checks: Vec<_> = CHECKS
            .into_iter()
            .filter(|(scans, _)| scans[0] < first.scans.len() && scans[1] < second.scans.len())
            .collect();
        let tally = |&(scans, _): &([usize; 2], &str)| {
            let outcomes = hits.iter().filter_map(|hit| hit.replicates(scans, fdr));
            outcomes.fold((0, 0), |(held, all), holds| (held + usize::from(holds), all + 1))
        };
        let tallies: Vec<(usize, usize)> = checks.iter().map(tally).collect();
        let say = |(held, all): (usize, usize), noun: &str| match all {
            0 => format!("no {noun} can be checked"),
            _ => format!("{} of {} replicate ({})", count(held), counted(all, noun), percent(share(held, all))),
        };
        let corrected = tallies.get(1).map_or(String::new(), |&tally| format!(", and {}", say(tally, "corrected hit")));
        let mut findings =
            Findings::new(format!("In the second screen, {}{corrected}.", say(tallies[0], "uncorrected hit")));
        findings
            .facts([("Drugs matched", count(drugs.iter().flatten().count())), ("Features matched", count(features))]);
        findings.text(format!(
            "A hit at FDR {fdr} replicates when the second screen gives p < {NOMINAL} in the same direction, as 2.5% \
             would by chance. Cell lines that both screens use repeat the measurement, and are not new evidence of biology."
        ));
        if checks.len() < CHECKS.len() {
            findings.warning("One of the screens has too few drugs to be corrected for general sensitivity.");
        }
        for (&(scans, name), stem) in checks.iter().zip(["replication_uncorrected", "replication_corrected"]) {
            let caption = "Positive is more sensitive. The dashed lines are at p = 0.05 in the second screen.";
            findings.figure(stem, format!("Hits in both screens, {name}"), caption, scatter(&hits, scans, fdr));
        }
        let rates = checks.iter().zip(&tallies).map(|(check, &(held, all))| (check.1.into(), 100.0 * share(held, all)));
        let plot = recipes::ranked_bars(&rates.collect::<Vec<_>>(), "Hits that replicate (%)");
        findings.figure(
            "replication_rates",
            "Replication",
            "The paper corrects in the first screen only.",
            plot.draw(),
        );
        let rows = checks.iter().zip(&tallies).map(|(check, &(held, all))| row![check.1, all, held, share(held, all)]);
        let columns = [("check", "Check"), ("hits", "Hits checked"), ("replicated", "Replicated"), ("share", "Share")];
        findings.table(
            workspace,
            "replication_summary",
            "With and without correction",
            Table::new(Column::all(&columns), rows),
        );
        let title =
            if hits.len() > MOST_ROWS { format!("The {} strongest hits", count(MOST_ROWS)) } else { "Each hit".into() };
        findings.table(workspace, "replication", title, hit_table(&hits, checks.get(1).unwrap_or(&CHECKS[1]).0, fdr));
        findings.table(workspace, "matched_drugs", "Drugs of the second screen", self.drug_table(&drugs));
        Ok(findings)
    }
}

impl DescribeReplication {
    /// From the strongest down, and how many features match.
    fn hits(&self, workspace: &Workspace, drugs: &[Option<usize>]) -> Result<(Vec<Hit>, usize)> {
        let [first, second] = &self.sides;
        let ours = sets(workspace, &first.scans[0].pairs.blocks)?;
        let theirs = by_identity(&sets(workspace, &second.scans[0].pairs.blocks)?);
        let matched = by_identity(&ours).keys().filter(|identity| theirs.contains_key(identity)).count();
        if matched == 0 {
            fail!("The screens have no feature in common. Check that both name genes in the same way.");
        }
        let mut found = BTreeSet::new();
        for scan in &first.scans {
            found.extend(
                scan.hits(workspace, self.fdr)?.into_iter().map(|hit| hit.0).filter(|pair| drugs[pair.drug].is_some()),
            );
        }
        let twin = |pair: Pair| {
            let &(block, feature) = theirs.get(&identity(&ours[pair.block], pair.feature))?;
            Some([pair, Pair { drug: drugs[pair.drug]?, block, feature }])
        };
        let pairs: Vec<[Pair; 2]> = found.into_iter().filter_map(twin).collect();
        let [own, other] = [0, 1].map(|side| self.sides[side].tests(workspace, pairs.iter().map(|both| both[side])));
        let hit = |((&[pair, _], own), other): ((&[Pair; 2], _), _)| Hit {
            drug: first.drugs[pair.drug].clone(),
            feature: ours[pair.block].names[pair.feature].clone(),
            assay: ours[pair.block].assay,
            tests: [own, other],
        };
        let mut hits: Vec<Hit> = pairs.iter().zip(own?).zip(other?).map(hit).collect();
        let least_p = |hit: &Hit| hit.tests[0].iter().flatten().fold(1.0, |least, test| test.p.min(least));
        hits.order_by(|a, b| least_p(a).total_cmp(&least_p(b)));
        Ok((hits, matched))
    }

    fn drug_table(&self, drugs: &[Option<usize>]) -> Table {
        let [first, second] = &self.sides;
        let rows = second.drugs.iter().enumerate().map(|(theirs, name)| {
            let matches = first.drugs.iter().zip(drugs).filter(|(_, matched)| **matched == Some(theirs));
            row![name, matches.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join("; ")]
        });
        Table::new(Column::all(&[("second", "Second screen"), ("first", "Matched in the first")]), rows)
    }
}

fn scatter(hits: &[Hit], scans: [usize; 2], fdr: f64) -> Picture {
    let points = |holds: bool| {
        hits.iter().take(MOST_ROWS).filter(move |hit| hit.replicates(scans, fdr) == Some(holds)).map(move |hit| {
            let [x, y] = [0, 1]
                .map(|side| hit.tests[side][scans[side]].map_or(f64::NAN, |test| strength(test.p) * test.direction));
            let link = Some(marker_link(&hit.drug, &hit.feature, hit.assay));
            Point { link, ..Point::at(x, y).hover(format!("{} and {}", hit.drug, hit.feature)) }
        })
    };
    let [x, y] = ["First", "Second"].map(|screen| Axis::new(format!("{screen} screen: signed −log10 p")));
    let plot =
        Plot::new(x, y).points("Does not replicate", GREY, points(false)).points("Replicates", BLUE, points(true));
    plot.horizontal_guide(strength(NOMINAL)).horizontal_guide(-strength(NOMINAL)).draw()
}

/// `corrected` is the check by which corrected hits are judged.
fn hit_table(hits: &[Hit], corrected: [usize; 2], fdr: f64) -> Table {
    let mut columns =
        Column::all(&[("drug", "Drug"), ("feature", "Feature"), ("assay", "Kind"), ("direction", "Direction")]);
    for (suffix, label) in [("_uncorrected", "Uncorrected"), ("", "Corrected")] {
        let parts = [
            ("effect", ""),
            ("q", "q"),
            ("effect_second", ""),
            ("p_second", "p in the second"),
            ("replicates", "replicates"),
        ];
        columns.extend(parts.map(|(name, shown)| {
            Column::new(
                &format!("{name}{suffix}"),
                &if shown.is_empty() { String::new() } else { format!("{label}: {shown}") },
            )
        }));
    }
    let rows = hits.iter().take(MOST_ROWS).map(|hit| {
        let telling = hit.tests[0].iter().flatten().rfind(|test| test.q < fdr);
        let direction = telling.map(|test| Direction::High.describe(test.direction));
        let mut row = row![&hit.drug, &hit.feature, hit.assay.label(), direction];
        for scans in [CHECKS[0].0, corrected] {
            let (effect, q) = hit.tests[0][scans[0]].map(|test| (test.effect, test.q)).unzip();
            let (their_effect, their_p) = hit.tests[1][scans[1]].map(|test| (test.effect, test.p)).unzip();
            let badge =
                |holds| if holds { Cell::Badge("yes".into(), Tone::Good) } else { Cell::Badge("no".into(), Tone::Bad) };
            row.cells.extend(row![effect, q, their_effect, their_p, hit.replicates(scans, fdr).map(badge)].cells);
        }
        row.link(marker_link(&hit.drug, &hit.feature, hit.assay))
    });
    Table::new(columns, rows)
}
