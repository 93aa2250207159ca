//! Degenerate screens get an answer or a reason.

use markerlens::analyses::Part;

use crate::against_r::{file, gene_list, lab_with};
use crate::support::Lab;

const COMMANDS: [&str; 10] = [
    "correlate",
    "components",
    "drivers",
    "gsea",
    "gene-set",
    "compare",
    "elastic-net",
    "signature",
    "replicate",
    "outcome",
];

/// The first samples and drugs of a response file, with the first `constant` drugs made constant.
fn cut(name: &str, samples: usize, drugs: usize, constant: usize) -> String {
    let line = |(row, line): (usize, &str)| {
        let cells = line.split(',').take(drugs + 1).enumerate();
        let cells = cells.map(|(column, cell)| if row > 0 && (1..=constant).contains(&column) { "2.5" } else { cell });
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    file(name).lines().take(samples + 1).enumerate().map(line).collect()
}

#[test]
fn no_odd_screen_panics_or_prints_nan() {
    let shapes = [
        (64, 1, 0),
        (64, 2, 0),
        (64, 3, 1),
        (64, 4, 0),
        (64, 12, 1),
        (64, 12, 11),
        (64, 6, 6),
        (5, 12, 0),
        (2, 5, 0),
        (14, 12, 0),
    ];
    let genes = gene_list();
    let mut answered = [0; COMMANDS.len()];
    for (name, (samples, drugs, constant)) in
        ["response", "gapped"].iter().flat_map(|name| shapes.map(|shape| (name, shape)))
    {
        let response = cut(name, samples, drugs, constant);
        let lab = lab_with(&response)
            .text("second.csv", &response, &[("role", "response"), ("sensitive", "low")])
            .in_second_cohort()
            .text("second_expression.csv", file("expression"), &[("role", "features"), ("assay", "expression")])
            .in_second_cohort()
            .text("second_samples.csv", file("samples"), &[("role", "samples")])
            .in_second_cohort();
        let listed = [("gene-list", genes.as_str()), ("shuffled-control", "within-tissue"), ("method", "lasso-pca")];
        for (index, command) in COMMANDS.iter().enumerate() {
            for flags in [&[][..], &listed] {
                let said = lab.try_run(command, flags).map_or_else(
                    |error| error.to_string(),
                    |findings| {
                        answered[index] += 1;
                        let words = findings
                            .parts
                            .iter()
                            .filter(|part| matches!(part, Part::Text(_) | Part::Warning(_) | Part::Facts(_)));
                        words.fold(findings.headline.clone(), |all, part| format!("{all} {part:?}"))
                    },
                );
                let sound = !["internal error", "NaN", "inf\"", " – "].iter().any(|fault| said.contains(fault));
                assert!(sound, "{command} on {name}, {samples} × {drugs} with {constant} constant: {said}");
            }
        }
    }
    assert!(answered.iter().all(|&count| count >= 8), "{answered:?}");
}

#[test]
fn mistakes_are_named() {
    let lab = lab_with(&cut("response", 64, 1, 0));
    let cases = [
        ("compare", ("gene-list", "ENSG01 ENSG02"), "names like GENE00"),
        ("compare", ("covariate", "weight"), "no column called \"weight\""),
        ("compare", ("correction", "glds"), "more drugs"),
        ("compare", ("feature-kind", "methylation"), "No features of the kind"),
        ("elastic-net", ("drug", "aspirin"), "no drug called"),
        ("outcome", ("outcome", "status"), "Table S10"),
        ("signature", ("seed", "1"), "at least 4 drugs"),
        ("replicate", ("seed", "1"), "second cohort"),
    ];
    for (command, flag, expected) in cases {
        let message = lab.try_run(command, &[flag]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let error = lab_with(&file("response")).try_run("gsea", &[("smallest-set", "80")]).unwrap_err();
    assert!(error.to_string().contains("No gene set has"));
}

#[test]
fn a_correction_that_leaves_out_many_samples_says_so() {
    let passages = (0..64).map(|line| {
        format!("line{line:02},{}\n", if line < 32 { (line * line % 17).to_string() } else { String::new() })
    });
    let table = "sample,passage\n".to_string() + &passages.collect::<String>();
    let findings = lab_with(&file("response"))
        .text("more.csv", table, &[("role", "samples")])
        .run("compare", &[("covariate", "passage")]);
    assert!(
        findings
            .parts
            .iter()
            .any(|part| matches!(part, Part::Warning(text) if text.starts_with("Only 50% of the samples")))
    );
}

#[test]
fn a_gene_list_without_expression_does_not_stop_the_other_corrections() {
    let lab = Lab::new().text("response.csv", file("response"), &[("role", "response"), ("sensitive", "low")]).text(
        "mutations.csv",
        file("mutations"),
        &[],
    );
    let findings = lab.run("compare", &[("gene-list", &gene_list())]);
    assert!(findings.fact("GLDS").is_some() && findings.fact("Signature").is_none());
    assert!(
        findings.parts.iter().any(|part| matches!(part, Part::Warning(text) if text.contains("needs gene expression")))
    );
}
