//! The features that go with general sensitivity in both of two screens.

use super::{Test, Tests};
use crate::analyses::Findings;
use crate::analyses::glds::features::by_identity;
use crate::analyses::glds::share;
use crate::charts::colours::{BLUE, GREY};
use crate::charts::{Axis, Plot, Point, recipes};
use crate::data::{Assay, Direction};
use crate::export::{Column, Table};
use crate::jobs::Workspace;
use crate::order::Order;
use crate::row;
use crate::stats::distributions::overlap_p;
use crate::text::{count, number, percent};

/// A feature, with its test against PC1 in each screen.
type Matched<'a> = (&'a String, Assay, [Test; 2]);

pub(super) fn describe_shared(findings: &mut Findings, workspace: &Workspace, main: &Tests, second: &Tests, fdr: f64) {
    findings.heading("Shared with the second screen");
    let theirs = by_identity(&second.sets);
    let matched = by_identity(&main.sets).into_iter().filter_map(|(identity, (block, feature))| {
        let &(their_block, their_feature) = theirs.get(&identity)?;
        let both = [main.tests[block][feature][0], second.tests[their_block][their_feature][0]];
        both.iter().all(|test| !test.p.is_nan()).then_some((&main.sets[block].names[feature], identity.0, both))
    });
    let mut matched: Vec<Matched> = matched.collect();
    if matched.is_empty() {
        return findings.warning("No feature of the same kind and gene could be tested in both screens.");
    }
    matched.order_by(|a, b| a.2[0].p.max(a.2[1].p).total_cmp(&b.2[0].p.max(b.2[1].p)));
    let (shared, rest): (Vec<&Matched>, Vec<_>) = matched.iter().partition(|of| of.2.iter().all(|test| test.q < fdr));

    // Chance is reckoned within each assay, or two screens would agree just because expression gives more hits.
    let mut assays: Vec<Assay> = matched.iter().map(|of| of.1).collect();
    assays.order();
    assays.dedup();
    let mut expected = 0.0;
    let overlap = |assay: Assay| {
        let mut cells = [0; 4];
        let family = matched.iter().filter(|of| of.1 == assay);
        family.for_each(|of| cells[2 * usize::from(of.2[0].q >= fdr) + usize::from(of.2[1].q >= fdr)] += 1);
        let (tested, first, second) = (cells.iter().sum(), cells[0] + cells[1], cells[0] + cells[2]);
        let by_chance = first as f64 * share(second, tested);
        expected += by_chance;
        row![assay.label(), tested, first, second, cells[0], by_chance, overlap_p(tested, [first, second], cells[0])]
    };
    let overlaps: Vec<_> = assays.into_iter().map(overlap).collect();
    let agreeing = shared.iter().filter(|of| of.2[0].effect * of.2[1].effect > 0.0).count();
    findings.headline +=
        &format!(" The second screen shares {}, where chance would give {}.", count(shared.len()), number(expected));
    findings.facts([
        ("Tested in both", count(matched.len())),
        ("Shared", count(shared.len())),
        ("Expected by chance", number(expected)),
        ("In the same direction", if agreeing > 0 { percent(share(agreeing, shared.len())) } else { "none".into() }),
    ]);
    let signed = |test: Test| recipes::strength(test.p) * test.effect.signum();
    let point = |of: &&Matched| Point::at(signed(of.2[0]), signed(of.2[1])).hover(of.0);
    let [x, y] = ["First", "Second"].map(|screen| Axis::new(format!("{screen} screen: signed −log10 p")));
    let plot =
        Plot::new(x, y).points("", GREY, rest.iter().map(point)).points("Shared", BLUE, shared.iter().map(point));
    let caption = "Positive is more sensitive. Features that act alike in both screens lie along the diagonal.";
    findings.figure("shared_drivers", "PC1 in both screens", caption, plot.diagonal().draw());
    let mut columns = Column::all(&[
        ("assay", "Kind"),
        ("tested", "Tested in both"),
        ("hits_first", "Hits in the first"),
        ("hits_second", "Hits in the second"),
        ("shared", "Shared"),
        ("expected", "By chance"),
    ]);
    columns.push(
        Column::new("p", "p")
            .help("One-sided and hypergeometric. It takes genes as independent, and so overstates the evidence"),
    );
    findings.table(workspace, "driver_overlap", "Against chance", Table::new(columns, overlaps));
    let columns = [
        ("feature", "Feature"),
        ("assay", "Kind"),
        ("direction", "First screen"),
        ("q", "q, first"),
        ("direction_second", "Second screen"),
        ("q_second", "q, second"),
    ];
    let rows = shared.iter().map(|&&(name, assay, [a, b])| {
        row![name, assay.label(), Direction::High.describe(a.effect), a.q, Direction::High.describe(b.effect), b.q]
    });
    findings.table(workspace, "shared_drivers", "Shared features", Table::new(Column::all(&columns), rows));
}
