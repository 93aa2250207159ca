//! How far a rule shifts the response, before and after correction and within tissues.

use nalgebra::DMatrix;

use super::view::RuleView;
use crate::analyses::Findings;
use crate::charts::colours::BLUE;
use crate::charts::{Axis, Plot, Point};
use crate::export::{Column, Table};
use crate::glds::DrugGlds;
use crate::jobs::Workspace;
use crate::row;
use crate::stats::regression::{Adjustment, Estimate};
use crate::text::{number, percent};

pub fn add(findings: &mut Findings, workspace: &Workspace, view: &RuleView, drug: usize, glds: Option<&DrugGlds>) {
    let members: Vec<usize> = view.outcome.measured.members().collect();
    let in_screen: Vec<usize> = members.iter().map(|&sample| view.library.samples[sample]).collect();
    let response: Vec<f64> = in_screen.iter().map(|&sample| view.screen.response(drug)[sample]).collect();
    let called: Vec<f64> = members.iter().map(|&sample| f64::from(u8::from(view.truth.yes.contains(sample)))).collect();
    let (nothing, together) = (Some(DMatrix::zeros(members.len(), 0)), Some(vec![0; members.len()]));
    let general = glds.filter(|glds| glds.covariates.ncols() > 0).map(|glds| glds.covariates.select_rows(&in_screen));
    let tissues = view.outcome.tissue.as_ref().map(|tissue| tissue.groups());
    let tissues = tissues.map(|groups| members.iter().map(|&sample| groups[sample]).collect());
    let models = [
        ("Uncorrected", "", &together, &nothing),
        ("Corrected", "after correction for general sensitivity", &together, &general),
        ("Within tissues", "within tissues", &tissues, &nothing),
        ("Corrected, within tissues", "with both", &tissues, &general),
    ];
    let estimates = models.into_iter().filter_map(|(name, words, groups, covariates)| {
        Some((name, words, Adjustment::new(groups.clone()?, covariates.as_ref()?).estimate(&response, &called)))
    });
    let estimates: Vec<(&str, &str, Option<Estimate>)> = estimates.collect();
    let Some(plain) = estimates[0].2 else { return view.add_response_picture(findings) };

    let mut sentences = vec![format!(
        "Called samples are {}: their {} differs by {}.",
        view.screen.sensitive.describe(plain.effect),
        view.screen.unit,
        number(plain.effect.abs())
    )];
    sentences.extend(estimates[1..].iter().map(|(_, words, estimate)| match estimate {
        Some(own) if own.interval.0 * own.interval.1 <= 0.0 => format!("No clear effect is left {words}."),
        Some(own) if own.effect * plain.effect < 0.0 => format!("The effect is reversed {words}."),
        Some(own) => format!("{} of that is left {words}.", percent(own.effect / plain.effect)),
        None => format!("The effect cannot be estimated {words}."),
    }));
    findings.text(sentences.join(" "));
    view.add_response_picture(findings);

    let known = || (0..).map(f64::from).zip(&estimates).filter_map(|(y, model)| Some((y, model.2?)));
    let plot =
        Plot::new(Axis::new(view.screen.axis_label("Effect")), Axis::categories(estimates.iter().map(|own| own.0)))
            .size(540, 70 + 28 * estimates.len() as u32)
            .segments(BLUE, known().map(|(y, own)| [(own.interval.0, y), (own.interval.1, y)]))
            .points("", BLUE, known().map(|(y, own)| Point::at(own.effect, y).hover(number(own.effect))))
            .vertical_guide(0.0);
    let caption = "Called samples against the rest, with 95% intervals. A rule that only finds lines that die from \
                   everything, or one tissue, loses its effect.";
    findings.figure("rule_effects", "The effect under each model", caption, plot.draw());
    let columns = [("model", "Model"), ("effect", "Effect"), ("low", "95% from"), ("high", "95% to")];
    let rows = estimates.iter().map(|&(name, _, own)| {
        row![name, own.map(|own| own.effect), own.map(|own| own.interval.0), own.map(|own| own.interval.1)]
    });
    let table = Table::new(columns.map(Column::from), rows);
    findings.table(workspace, "rule_effects", "The effect under each model", table);
}
