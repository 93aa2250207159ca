//! What the user is told about a signature.

use serde::{Deserialize, Serialize};

use super::{Derived, FEW_GENES, Signature};
use crate::analyses::glds::compare::{Agreement, Correction};
use crate::analyses::glds::gene_list::GeneSummary;
use crate::analyses::glds::share;
use crate::analyses::markers::Scan;
use crate::analyses::{Analysis, Findings};
use crate::charts::colours::BLUE;
use crate::charts::{Axis, Plot, Point, recipes};
use crate::export::{Column, Table};
use crate::jobs::{Task, Workspace};
use crate::settings::Link;
use crate::text::{count, counted, percent};
use crate::{Result, fail, row};

const LIBERAL_FDR: f64 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
pub struct DescribeSignature {
    pub derived: Derived,
    /// With the scans that are uncorrected, corrected by drugs and corrected by the signature.
    pub trial: Option<(GeneSummary, Vec<Scan>)>,
    pub fdr: f64,
}

impl Task for DescribeSignature {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let derived @ Derived { genes, votes, drugs, .. } = &self.derived;
        if *drugs == 0 {
            fail!("No drug has enough unrelated drugs to estimate its general sensitivity, so there is no signature.");
        }
        let voters =
            if derived.share < 1.0 { format!("at least {} of", percent(derived.share)) } else { "every one of".into() };
        let mut findings = Findings::new(format!(
            "The signature has {}: those that track general sensitivity for {voters} {}.",
            counted(genes.len(), "gene"),
            counted(*drugs, "drug")
        ));
        findings.facts([("Genes in the signature", count(genes.len())), ("Chosen for any drug", count(votes.len()))]);
        if genes.len() < FEW_GENES {
            findings.warning("Few genes are chosen that often, too few for a steady correction. Lower the share of drugs (--signature-share).");
            let lower = [0.95, 0.9, 0.75, 0.5].into_iter().filter(|&least| least < derived.share);
            let offer =
                |least| (format!("{} of drugs: {}", percent(least), counted(derived.size_at(least), "gene")), least);
            let offers: Vec<(String, f64)> = lower.map(offer).collect();
            let link = |least: f64| Link::to(Signature::COMMAND).with("signature-share", least);
            findings.links(offers.iter().map(|(label, least)| (label.as_str(), link(*least))));
        }
        if !genes.is_empty() {
            findings.file("Signature as a gene list", workspace.put_file("signature.txt", genes.join("\n") + "\n"));
        }
        let sizes =
            || (5..=100).map(|least| (f64::from(least) / 100.0, derived.size_at(f64::from(least) / 100.0) as f64));
        let hover =
            |(least, size): (f64, f64)| Point::at(least, size).hover(format!("{}: {size} genes", percent(least)));
        let plot = Plot::new(Axis::new("Share of drugs that must choose a gene"), Axis::new("Genes in the signature"));
        let plot = plot.line("", BLUE, sizes()).points("", BLUE, sizes().filter(|at| at.0 == derived.share).map(hover));
        let plot = plot.horizontal_guide(0.0).handle("signature-share", "Share of drugs", derived.share);
        findings.figure("signature_size", "Size of the signature", "The dashed line is the share in use.", plot.draw());
        if let Some((summary, scans)) = &self.trial {
            self.describe_trial(&mut findings, workspace, summary, scans)?;
        }
        let rows = votes.iter().enumerate().map(|(rank, (gene, votes))| {
            row![gene, *votes, share(*votes, *drugs), if rank < genes.len() { "yes" } else { "no" }]
        });
        let columns = [
            ("gene", "Gene"),
            ("drugs", "Drugs that chose it"),
            ("share", "Share"),
            ("in_signature", "In the signature"),
        ];
        findings.table(
            workspace,
            "signature_genes",
            "Genes chosen for any drug",
            Table::new(Column::all(&columns), rows),
        );
        Ok(findings)
    }
}

impl DescribeSignature {
    fn describe_trial(
        &self,
        findings: &mut Findings,
        workspace: &Workspace,
        summary: &GeneSummary,
        scans: &[Scan],
    ) -> Result<()> {
        const GLDS: usize = 1;
        let (mut rows, mut bars) = (Vec::new(), Vec::new());
        for fdr in std::iter::once(self.fdr).chain((self.fdr != LIBERAL_FDR).then_some(LIBERAL_FDR)) {
            let agreement = Agreement::new(workspace, scans, fdr)?;
            for (scan, correction) in [(0, Correction::None), (2, Correction::Signature)] {
                let (confirmed, value) = (agreement.shared(scan, GLDS), agreement.predictive_value(scan, GLDS));
                rows.push(row![fdr, correction.key(), agreement.hits(scan), agreement.hits(GLDS), confirmed, value]);
                bars.push((format!("{}, FDR {fdr}", correction.title()), 100.0 * value));
            }
        }
        if let [(_, uncorrected), (_, corrected), ..] = bars[..]
            && (uncorrected + corrected).is_finite()
        {
            findings.headline += &format!(
                " The correction by drugs confirms {} of the hits corrected by it, and {} of the uncorrected hits.",
                percent(corrected / 100.0),
                percent(uncorrected / 100.0)
            );
        }
        findings.text(summary.sentence() + " It is judged on the screen that it came from, which flatters it.");
        let caption = "The share of each model's hits that the correction by drugs also finds.";
        let plot = recipes::ranked_bars(&bars, "Positive predictive value (%)").size(540, 360);
        findings.figure("signature_value", "Agreement with the correction by drugs", caption, plot.draw());
        let columns = [
            ("fdr", "FDR"),
            ("model", "Model"),
            ("hits", "Hits"),
            ("hits_glds", "Hits with GLDS"),
            ("confirmed", "In both"),
            ("ppv", "Positive predictive value"),
        ];
        findings.table(
            workspace,
            "signature_value",
            "Against the correction by drugs",
            Table::new(Column::all(&columns), rows),
        );
        Ok(())
    }
}
