//! Rules as text, as words and as frozen files, and the cut-offs under them.

use futures::executor::block_on;
use markerlens::analyses::{Findings, Part, find};
use markerlens::moca::Formula;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::simulate::*;
use crate::support::{Lab, settings};

#[test]
fn words_and_symbols_read_alike() {
    let spellings = [
        ("(A or B) and not C", "(A ∪ B) − C"),
        ("(A|B) && !C", "(A ∪ B) − C"),
        ("(A ∪ B) - C", "(A ∪ B) − C"),
        ("A OR B AND C", "A ∪ (B ∩ C)"),
        ("A but not HLA-A high NOT B", "A − HLA-A high − B"),
        ("not (A or B)", "NOT (A ∪ B)"),
        ("BRAF (673) p.V600E ∩ EGFR {p.L858R; p.T790M}", "BRAF (673) p.V600E ∩ EGFR {p.L858R; p.T790M}"),
        ("\"head and neck tissue\" or A", "\"head and neck tissue\" ∪ A"),
    ];
    for (typed, shown) in spellings {
        assert_eq!(Formula::parse(typed).unwrap().to_string(), shown);
    }
    for broken in ["A AND", "(A OR B", "A) OR B", "OR A", "\"A", "(A) B", &"(".repeat(100_000)] {
        assert!(Formula::parse(broken).unwrap_err().to_string().starts_with("The rule"));
    }
    let words = |rule| Formula::parse(rule).unwrap().words(&|label| label.to_lowercase());
    assert_eq!(words("(A ∪ B) − C"), "has either a or b, but not c");
    assert_eq!(words("((A ∪ B) ∩ C) − D − E"), "has either a or b, and also c, but neither d nor e");
    assert_eq!(words("NOT A"), "does not have a");
}

fn any_formula(depth: usize, random: &mut StdRng) -> Formula {
    const NAMES: [&str; 8] = ["A", "NOT", "x (1) high", "a|b", "say \"hi\"", "- 3", "two  spaces", "f(x) {y"];
    match if depth == 0 { 0 } else { random.random_range(0..4) } {
        0 => Formula::Feature(NAMES[random.random_range(0..NAMES.len())].into()),
        1 => !any_formula(depth - 1, random),
        2 => any_formula(depth - 1, random) & any_formula(depth - 1, random),
        _ => any_formula(depth - 1, random) | any_formula(depth - 1, random),
    }
}

#[test]
fn any_rule_reads_back_as_itself() {
    for seed in 0..500 {
        let formula = any_formula(4, &mut random(seed));
        assert_eq!(Formula::parse(&formula.to_string()).as_ref(), Ok(&formula), "{formula}");
    }
}

#[test]
fn a_sample_that_was_not_assayed_is_not_wild_type() {
    // Samples cycle through the nine pairs of absent, present and unknown. G2 keeps them all in the cohort.
    let state = |code: usize| [0.0, 1.0, f64::NAN][code % 3];
    let genes: [fn(usize) -> usize; 3] = [|sample| sample, |sample| sample / 3, |sample| sample % 2];
    let genes = genes.map(|code| (0..36).map(|sample| state(code(sample))).collect());
    let lab = mutation_study((0..36).map(|sample| f64::from(sample / 18)).collect(), &genes);
    for (rule, expected) in [("G0 OR G1", "nyuyyyuyu"), ("G0 AND G1", "nnnnyunuu"), ("G0 - G1", "nyunnnnuu")] {
        let findings = lab.run("rule", &[("rule", rule)]);
        let samples = lab.csv(&findings, "rule_samples.csv");
        let call = |sample| &samples.find(&[("sample", &format!("S{sample}"))]).text("called")[..1];
        assert_eq!((0..9).map(call).collect::<String>(), expected);
        let steps = lab.csv(&findings, "rule_terms.csv");
        let cells = ["tp", "fp", "fn", "tn"].map(|cell| steps.records().last().unwrap().number(cell) as usize);
        assert_eq!((cells[0] + cells[1], cells.iter().sum()), (4 * expected.matches('y').count(), 36));
    }
}

/// The response and G0's expression both run from 0 to 99, times `scale` for the expression.
fn ladder(scale: f64) -> (Vec<f64>, Vec<Vec<f64>>) {
    let steps: Vec<f64> = (0..100).map(f64::from).collect();
    (steps.clone(), vec![steps.iter().map(|step| (step + 0.5) * scale).collect(), normal(100, &mut random(300))])
}

fn ladder_lab() -> Lab {
    let (response, genes) = ladder(1.0);
    with_genes(screen(&[response]), "expression", &genes)
}

#[test]
fn cut_offs_can_be_z_scores_quantiles_or_values() {
    let lab = ladder_lab();
    // The standard deviation of 0 to 99 is 29.01.
    let cases = [
        ("z", ["", ""], [21, 21]),
        ("z", ["0.5", "1.5"], [35, 6]),
        ("quantile", ["0.9", "0.75"], [10, 25]),
        ("absolute", ["95", "60"], [5, 40]),
    ];
    for (scale, [response, high], [responders, carriers]) in cases {
        let flags = [
            ("response-scale", scale),
            ("level-scale", scale),
            ("response-cutoff", response),
            ("high-cutoff", high),
            ("rule", "g0 HIGH"),
        ];
        let steps = lab.csv(&lab.run("rule", &flags), "rule_terms.csv");
        let cell = |name| first(&steps).number(name) as usize;
        assert_eq!([cell("tp") + cell("fn"), cell("tp") + cell("fp")], [responders, carriers], "{scale}");

        let figures = lab.run("cutoffs", &flags).parts.into_iter();
        let handles: Vec<_> = figures
            .flat_map(|part| if let Part::Figure(figure) = part { figure.picture.handles } else { Vec::new() })
            .collect();
        for (flag, text) in [("response-cutoff", response), ("high-cutoff", high)] {
            let handle = handles.iter().find(|handle| handle.flag == flag).unwrap();
            assert_eq!(handle.value, text.parse().unwrap_or(1.0));
            assert!((handle.range.0..handle.range.1).contains(&handle.value));
        }
    }
}

#[test]
fn the_editor_suggests_features_and_explains_a_wrong_one() {
    let lab = ladder_lab();
    let (study, settings) = (lab.study(), settings(&[]));
    assert_eq!(
        block_on((find("rule").unwrap().suggest)(&lab.session.job, &study, &settings, "g1")).unwrap(),
        ["G1 high", "G1 low"]
    );
    assert!(
        lab.try_run("rule", &[("rule", "G1")]).unwrap_err().to_string().ends_with("That gene has G1 high and G1 low.")
    );
}

fn frozen(lab: &Lab, findings: &Findings) -> String {
    let file = findings.parts.iter().find_map(|part| if let Part::File(_, file) = part { Some(file) } else { None });
    std::io::read_to_string(lab.session.threads.open(file.unwrap()).unwrap()).unwrap()
}

#[test]
fn a_frozen_rule_keeps_its_cut_offs_unless_asked_to_refit() {
    let lab = ladder_lab();
    let rule = frozen(&lab, &lab.run("rule", &[("rule", "G0 high")]));
    let called = |lab: &Lab, findings: &Findings| {
        lab.csv(findings, "calls.csv").records().filter(|row| row.text("called") == "yes").count()
    };

    // With no response at all, and values three times as large: the frozen threshold of 79.01 is now passed at step 26.
    let (response, genes) = ladder(3.0);
    let unscreened = with_genes(Lab::new(), "expression", &genes);
    let findings = unscreened.run("apply-rule", &[("frozen-rule", &rule)]);
    assert_eq!(called(&unscreened, &findings), 74);
    assert!(format!("{:?}", findings.parts).contains("--refit-cutoffs"));

    let both = with_genes(ladder_lab(), "second_expression", &genes)
        .in_second_cohort()
        .text("second.csv", matrix("Other", &[response]), &[("role", "response"), ("sensitive", "high")])
        .in_second_cohort();
    let findings = both.run("apply-rule", &[("rule", "G0 high"), ("refit-cutoffs", "true"), ("second-drug", "Other0")]);
    assert_eq!(called(&both, &findings), 21);
    let accuracy = both.csv(&findings, "accuracy.csv");
    assert!(first(&accuracy).number("value") == 1.0 && (0.9..0.95).contains(&first(&accuracy).number("low")));

    let refusal = |lab: &Lab, text| lab.try_run("apply-rule", &[("frozen-rule", text)]).unwrap_err().to_string();
    assert!(refusal(&lab, "{}").starts_with("This is not a frozen rule"));
    assert!(
        refusal(&with_genes(Lab::new(), "mutations", &[coins(9, 0.5, &mut random(1))]), &rule)
            .contains("none of the features")
    );
}
