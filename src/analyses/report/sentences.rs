//! Methods paragraphs for completion and for the association scan, worded for a paper.

use crate::analyses::Cohort;
use crate::completion::Method;
use crate::glds::{Preset, ScanSettings};
use crate::text::{counted, list};

fn gap_filling(method: Method, ridge: Option<f64>) -> String {
    let lasso = "Missing responses were imputed as by Geeleher et al. (2016): starting from each drug's median, each \
                 drug's gaps were predicted in turn by a cross-validated lasso on the principal components of the \
                 screen, until the values settled or for at most 50 sweeps.";
    match method {
        Method::Auto => format!(
            "Missing responses were imputed as conditional means under a multivariate t distribution, fitted by \
             expectation–maximisation with a ridge on the correlations ({}).",
            ridge.map_or("tuned on held-out values".into(), |ridge| format!("set to {ridge}"))
        ),
        Method::LassoPca => format!("{lasso} The path of penalties ended at an R² of 0.9, earlier than in their code."),
        Method::LassoPcaExact => lasso.into(),
    }
}

pub fn completion(method: Method, ridge: Option<f64>, folds: usize, seed: u64) -> String {
    let scoring = match folds {
        0 => "The accuracy of the imputation was not assessed.".into(),
        _ => format!(
            "Accuracy was assessed by {folds}-fold cross-validation (seed {seed}), hiding first single values and then \
             blocks of samples × drugs, and was compared with that of each drug's mean."
        ),
    };
    format!("{} Measured values were left unchanged. {scoring}", gap_filling(method, ridge))
}

pub fn association(settings: &ScanSettings, cohort: &Cohort) -> Option<String> {
    let (controls, test) = (settings.controls(cohort.drugs.len()), settings.test());
    let nearest = counted(controls.rules(&cohort.drugs).ok()?.nearest, "drug");
    let mut sentences = vec![format!(
        "Each feature was tested against each drug by linear regression, with and without correction for general drug \
         sensitivity (Geeleher et al. 2016). For each drug, general sensitivity was represented by the first {} \
         (centred, not scaled; fewer where the controls were too few) of its negative controls: all other drugs but \
         those known to share its mechanism or marked as related, and the {nearest} most correlated with it by \
         absolute Spearman correlation.",
        counted(controls.components, "principal component"),
    )];
    for (drugs, verb) in [(&controls.barred, "barred from"), (&controls.allowed, "admitted to")] {
        if !drugs.is_empty() {
            sentences.push(format!("In addition, these were {verb} the controls: {}.", list(drugs, 100)));
        }
    }
    if cohort.gaps > 0 {
        sentences.push(gap_filling(controls.method, None));
    }
    sentences.push(
        match settings.preset {
            Preset::Calibrated => {
                "Only measured responses were tested. P-values come from a two-sided t-test on the \
                               normal scores of the residuals, and effects are in the units of the response."
            }
            Preset::Paper => {
                "Measured and imputed responses were tested alike, by a two-sided t-test of the feature's \
                          coefficient."
            }
        }
        .into(),
    );
    sentences.push(format!(
        "A binary feature was tested where at least {} had it and as many lacked it. The Benjamini–Hochberg procedure \
         was applied over all drug–feature tests of each kind of feature, and associations with q < {} were called \
         significant. Their 95% confidence intervals are robust to unequal variance.",
        counted(test.fewest_carriers, "sample"),
        settings.fdr
    ));
    sentences.push(
        match cohort.has_tissue {
            true => "Each significant association was tested again with tissue as a covariate.",
            false => "Tissue was not known, and so was not adjusted for.",
        }
        .into(),
    );
    Some(sentences.join(" "))
}
