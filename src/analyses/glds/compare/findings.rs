//! What the user is told about a comparison.

use serde::{Deserialize, Serialize};

use super::agreement::MOST_LISTED;
use super::figures::{Curve, Rows, qq};
use super::listed::Listed;
use super::shuffle::{Shuffle, ShuffledControl};
use super::{Agreement, Compare, Correction};
use crate::analyses::glds::gene_list::{GeneSummary, WHERE_TO_GET_ONE};
use crate::analyses::glds::share;
use crate::analyses::markers::Scan;
use crate::analyses::{Analysis, Findings};
use crate::data::Screen;
use crate::export::{Cell, Column, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Choice, Link};
use crate::text::{count, counted, list, number, percent};
use crate::{Error, Result, fail, row};

const PAIRS_DRAWN: usize = 25;

#[derive(Serialize, Deserialize)]
pub enum ListNote {
    Used(GeneSummary),
    /// The screen's own signature has only this many genes.
    TooShort(usize),
    Unusable(Error),
    Absent,
}

#[derive(Serialize, Deserialize)]
pub struct DescribeComparison {
    pub screen: Stored<Screen>,
    /// These three go together, and start with no correction.
    pub corrections: Vec<Correction>,
    pub scans: Vec<Scan>,
    pub quantiles: Vec<Stored<Curve>>,
    pub focus: Option<Correction>,
    pub list: ListNote,
    pub has_tissue: bool,
    pub fdr: f64,
    pub control: Option<ShuffledControl>,
}

impl Task for DescribeComparison {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (screen, fdr) = (workspace.get(self.screen)?, self.fdr);
        let agreement = Agreement::new(workspace, &self.scans, fdr)?;
        let focus = self.choose_focus(&agreement)?;
        let (kept, lost, new) = (agreement.shared(0, focus), agreement.lost(0, focus), agreement.lost(focus, 0));
        let mut findings = Findings::new(format!(
            "Of {} at FDR {fdr}, correcting for {} keeps {} and loses {}, and it finds {} new.",
            counted(agreement.hits(0), "uncorrected hit"),
            self.corrections[focus].object(),
            count(kept),
            count(lost),
            count(new)
        ));
        let hits = |(model, correction): (usize, &Correction)| {
            (
                correction.title(),
                if agreement.tests(model) > 0 { counted(agreement.hits(model), "hit") } else { "not possible".into() },
            )
        };
        findings.facts(self.corrections.iter().enumerate().map(hits));
        match &self.list {
            ListNote::Used(summary) if summary.coverage.is_poor() => findings.warning(summary.sentence()),
            ListNote::Used(summary) => findings.text(summary.sentence()),
            ListNote::TooShort(genes) => {
                findings.text(format!("The screen's own signature has only {}, and is left out. Give a gene list, or lower the share of drugs \
                     that must choose a gene (--signature-share).", counted(*genes, "gene")));
                let lower = |share| Link::to(Compare::COMMAND).with("signature-share", share);
                findings.links([("Genes chosen for 90% of drugs", lower(0.9)), ("For 75%", lower(0.75))]);
            }
            ListNote::Unusable(why) => findings.warning(format!("The correction by genes is left out. {why}")),
            ListNote::Absent => {
                findings.text(format!("With expression data, a gene list can correct any screen. {WHERE_TO_GET_ONE}"))
            }
        }
        if let untested @ 1.. = agreement.hits(0) - kept - lost {
            findings.warning(format!("This correction could not test {}.", counted(untested, "uncorrected hit")));
        }
        self.describe_control(&mut findings, workspace, &agreement, focus);

        let listed = self.listed(workspace, &screen, &agreement)?;
        self.warn_of_fewer_samples(&mut findings, &listed);
        let ranked = |model: usize, wanted: &dyn Fn(&Listed) -> bool| {
            let mut chosen: Vec<&Listed> = listed.iter().filter(|pair| wanted(pair)).collect();
            chosen.order_by(|a, b| a.p(model).total_cmp(&b.p(model)));
            chosen
        };
        let only_in = |model, other| {
            ranked(model, &|pair| pair.is_hit(model, fdr) == Some(true) && pair.is_hit(other, fdr) == Some(false))
        };
        let (all, lost, new) = (ranked(0, &|_| true), only_in(0, focus), only_in(focus, 0));
        self.draw(&mut findings, &screen, (&all, &new), focus);
        let curves = workspace.get_all(&self.quantiles)?;
        let caption = "A curve that leaves the line from the start shows a confounder shared by most tests.";
        findings.figure(
            "comparison_qq",
            "All p-values",
            caption,
            qq(&self.corrections, curves.iter().map(|curve| &**curve)),
        );

        findings.table(workspace, "comparison_summary", "Hits under each model", self.summary(&agreement));
        if agreement.hits_in_any() > MOST_LISTED {
            let hits = count(agreement.hits_in_any());
            findings.text(format!("The tables below draw on the strongest {} of {hits} hits.", count(MOST_LISTED)));
        }
        let title = self.corrections[focus].title();
        findings.table(workspace, "lost_hits", format!("Lost hits ({title})"), self.table(&screen, &lost, focus));
        findings.table(workspace, "new_hits", format!("New hits ({title})"), self.table(&screen, &new, focus));
        findings.table(workspace, "comparison", "The strongest pairs, side by side", self.table(&screen, &all, focus));
        Ok(findings)
    }
}

impl DescribeComparison {
    fn choose_focus(&self, agreement: &Agreement) -> Result<usize> {
        if agreement.tests(0) == 0 {
            fail!(
                "No feature varies in enough of the measured samples to be tested. See Fewest carriers (--fewest-carriers)."
            );
        }
        let wanted = |&model: &usize| self.focus.is_none_or(|focus| focus == self.corrections[model]);
        match (1..self.scans.len()).filter(wanted).find(|&model| agreement.tests(model) > 0) {
            Some(model) => Ok(model),
            None => fail!(
                "Nothing could be tested after correction: there are too few samples, or too few unrelated drugs. For \
                 a screen of few drugs, give expression data and a gene list (--gene-list)."
            ),
        }
    }

    fn warn_of_fewer_samples(&self, findings: &mut Findings, listed: &[Listed]) {
        for (model, correction) in self.corrections.iter().enumerate() {
            let sizes =
                |pair: &Listed| Some((pair.details[model]?.association.samples, pair.details[0]?.association.samples));
            let (used, all) =
                listed.iter().filter_map(sizes).fold((0, 0), |sums, sizes| (sums.0 + sizes.0, sums.1 + sizes.1));
            if share(used, all) < 0.9 {
                findings.warning(format!(
                    "Only {} of the samples can be corrected for {}. Having fewer samples loses hits too.",
                    percent(share(used, all)),
                    correction.object()
                ));
            }
        }
    }

    fn draw(&self, findings: &mut Findings, screen: &Screen, (all, new): (&[&Listed], &[&Listed]), focus: usize) {
        let rows = [all, new].map(|pairs| Rows {
            screen,
            corrections: &self.corrections,
            listed: pairs.iter().copied().take(PAIRS_DRAWN).collect(),
        });
        let caption = "A triangle that points up is more sensitive, and one that points down is more resistant.";
        findings.figure("comparison_p_values", "The strongest uncorrected pairs", caption, rows[0].p_values());
        let effects = "The 95% intervals allow carriers and the rest to differ in spread.";
        findings.figure("comparison_effects", "Their effects", effects, rows[0].effects(focus));
        if !new.is_empty() {
            let caption =
                format!("{caption} A new hit shifts response relative to {}.", self.corrections[focus].object());
            findings.figure("new_hits", "New hits", caption, rows[1].p_values());
        }
    }

    fn describe_control(&self, findings: &mut Findings, workspace: &Workspace, agreement: &Agreement, focus: usize) {
        let shown = self.control.as_ref().map_or(Shuffle::None, |control| control.shuffle);
        let offers = [
            ("Shuffled control", Shuffle::Free),
            ("Shuffled within tissues", Shuffle::WithinTissue),
            ("Hide the control", Shuffle::None),
        ];
        let offers = offers
            .into_iter()
            .filter(|offer| offer.1 != shown && (offer.1 != Shuffle::WithinTissue || self.has_tissue));
        findings.links(
            offers.map(|(label, shuffle)| (label, Link::to(Compare::COMMAND).with("shuffled-control", shuffle.name()))),
        );
        let Some(control) = &self.control else { return };
        let (how, meaning) = match shown {
            Shuffle::WithinTissue => (" within tissues", "Hits that remain need nothing but tissue to appear."),
            _ => ("", "No association is real here, so every hit is false."),
        };
        let counts: Vec<String> = control.hits.iter().map(|run| count(run[focus])).collect();
        findings.headline += &format!(" With the features shuffled{how}, it finds {}.", list(&counts, 10));
        let mean = control.hits.iter().map(|run| run[focus]).sum::<usize>() as f64 / control.hits.len() as f64;
        if mean > 1f64.max(2.0 * self.fdr * agreement.hits(focus) as f64) {
            let (mean, real) = (number(mean), count(agreement.hits(focus)));
            findings.warning(format!(
                "Shuffling{how} gives {mean} hits on average, against {real} in the real data. {meaning}"
            ));
        }
        let picture = qq(&self.corrections, control.quantiles.iter());
        findings.figure("shuffled_qq", format!("P-values after shuffling{how}"), meaning, picture);
        let mut columns = vec![Column::new("run", "Shuffle")];
        columns.extend(self.corrections.iter().map(|correction| Column::new(correction.key(), correction.title())));
        let rows = control.hits.iter().enumerate().map(|(run, hits)| {
            let mut row = row![run + 1];
            row.cells.extend(hits.iter().copied().map(Cell::Count));
            row
        });
        findings.table(workspace, "shuffled_control", format!("Hits after shuffling{how}"), Table::new(columns, rows));
    }

    fn summary(&self, agreement: &Agreement) -> Table {
        let headers = [
            ("model", "Model"),
            ("tests", "Tests"),
            ("hits", "Hits"),
            ("kept", "Kept"),
            ("lost", "Lost"),
            ("new", "New"),
        ];
        let mut columns = Column::all(&headers);
        columns.push(Column::new("ppv", "Confirmed by GLDS").help("The share of the hits that GLDS also finds"));
        let glds = self.corrections.iter().position(|&correction| correction == Correction::Glds);
        let rows = self.corrections.iter().enumerate().map(|(model, correction)| {
            let changes = [agreement.shared(0, model), agreement.lost(0, model), agreement.lost(model, 0)];
            let [kept, lost, new] = changes.map(|change| (model > 0).then_some(change));
            let confirmed = glds.filter(|&glds| glds != model).map(|glds| agreement.predictive_value(model, glds));
            row![correction.key(), agreement.tests(model), agreement.hits(model), kept, lost, new, confirmed]
        });
        Table::new(columns, rows)
    }
}
