//! What the searches find: planted rules, the optimum of small problems, and only what the settings allow.

use futures::executor::block_on;
use markerlens::analyses::example::example_inputs;
use markerlens::example::{RULE_DRUG, RULE_GENES};
use rand::RngExt;

use crate::simulate::*;
use crate::support::Lab;

/// The number of union, intersection and difference terms, which are the first genes in that order.
type Shape = [usize; 3];

fn planted([unions, intersections, differences]: Shape, noise_genes: usize, seed: usize) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (samples, random) = (600, &mut random(seed));
    let shares =
        [[0.5 / unions as f64].repeat(unions), [0.65].repeat(intersections), [0.3].repeat(differences)].concat();
    let mut genes: Vec<Vec<f64>> = shares.iter().map(|&share| coins(samples, share, random)).collect();
    let follows = |sample: usize| {
        let has = |gene: &Vec<f64>| gene[sample] == 1.0;
        let (any, rest) = genes.split_at(unions);
        any.iter().any(has) && rest[..intersections].iter().all(has) && !rest[intersections..].iter().any(has)
    };
    let response =
        (0..samples).map(|sample| f64::from(u8::from(follows(sample) != random.random_bool(0.05)))).collect();
    genes.extend((0..noise_genes).map(|gene| coins(samples, 0.03 + 0.04 * (gene % 10) as f64, random)));
    (response, genes)
}

fn operations(rule: &str) -> Shape {
    [rule.matches('∪').count() + 1, rule.matches('∩').count(), rule.matches('−').count() + rule.matches("NOT").count()]
}

#[test]
fn planted_rules_are_recommended_with_5_percent_of_labels_flipped() {
    let shapes = [
        [2, 0, 0],
        [1, 1, 0],
        [1, 0, 1],
        [2, 0, 1],
        [3, 0, 0],
        [1, 1, 1],
        [2, 1, 1],
        [2, 0, 2],
        [3, 1, 1],
        [2, 1, 2],
        [4, 0, 1],
    ];
    for (seed, shape) in shapes.into_iter().enumerate() {
        let (response, genes) = planted(shape, 1000, seed);
        let found = rules(&mutation_study(response, &genes), &[("rule-permutations", "0"), ("rule-repeats", "2")]);
        let (rule, size) = (first(&found).text("rule"), shape.iter().sum());
        assert_eq!(
            (features(rule), operations(rule)),
            ((0..size).map(|gene| format!("G{gene}")).collect(), shape),
            "{rule}"
        );
    }
}

#[test]
fn the_published_optimiser_finds_a_planted_rule_from_its_target() {
    let (response, genes) = planted([2, 0, 1], 600, 20);
    let lab = mutation_study(response, &genes);
    let findings = lab.run("combine", &[&QUICK[..], &[("preset", "paper"), ("target", "G0")]].concat());
    let (found, partners) = (lab.csv(&findings, "rules.csv"), lab.csv(&findings, "partners.csv"));
    assert_eq!(first(&found).text("rule"), "(G0 ∪ G1) − G2");
    assert!(first(&found).number("q_published") < 1e-20);
    assert!(["G0 ∪ G1", "G0 − G2"].iter().all(|rule| partners.find(&[("rule", rule)]).number("p_cut_by") >= 100.0));
    let consensus = lab.csv(&findings, "consensus_features.csv");
    let shares = consensus.records().filter(|row| row.text("feature") == "G0").map(|row| row.number("share"));
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9 && first(&consensus).text("role") == "union");
}

#[test]
fn the_examples_rule_is_recommended() {
    let mut lab = Lab::new();
    lab.inputs = block_on(example_inputs(&lab.session.job)).unwrap();
    let findings = lab.run("combine", &[("drug", RULE_DRUG), ("rule-permutations", "100"), ("rule-repeats", "2")]);
    let found = lab.csv(&findings, "rules.csv");
    let header = "rule,size,tp,fp,fn,tn,sensitivity,specificity,p_fisher,p_search,cv_balanced_accuracy";
    assert!(found.header.join(",").starts_with(header));
    let (best, [a, b, c]) = (first(&found), RULE_GENES);
    assert!(
        [format!("({a} ∪ {b}) − {c}"), format!("({b} ∪ {a}) − {c}")].contains(&best.text("rule").into()),
        "{best:?}"
    );
    assert!(best.number("p_search") < 0.05 && best.number("p_search_within_tissue") < 0.05);
    assert!(best.number("cv_balanced_accuracy") > 0.95);
    assert_eq!(lab.csv(&findings, "feature_stability.csv").find(&[("feature", c)]).number("share"), 1.0);
    assert_eq!(lab.csv(&findings, "rule_terms.csv").rows.len(), 3);
}

/// The best value of a measure of `[tp, fp, fn, tn]` among all rules of each size up to 5. A gap is never called.
fn brute_force(response: &[f64], genes: &[Vec<f64>], measure: fn([f64; 4]) -> f64) -> [f64; 5] {
    let set =
        |values: &[f64], value: f64| values.iter().rev().fold(0u64, |set, &own| set << 1 | u64::from(own == value));
    let (responders, others) = (set(response, 1.0), set(response, 0.0));
    let sets: Vec<[u64; 2]> = genes.iter().map(|gene| [set(gene, 0.0), set(gene, 1.0)]).collect();
    let mut best = [f64::NEG_INFINITY; 5];
    for roles in 1..1usize << (2 * genes.len()) {
        let (mut union, mut filter, mut size) = (None, u64::MAX, 0);
        for (gene, [lacks, has]) in sets.iter().enumerate() {
            match roles >> (2 * gene) & 3 {
                0 => continue,
                1 => union = Some(union.unwrap_or(0) | has),
                2 => filter &= has,
                _ => filter &= lacks,
            }
            size += 1;
        }
        let called = union.unwrap_or(u64::MAX) & filter;
        let value = measure(
            [called & responders, called & others, !called & responders, !called & others]
                .map(|cell| cell.count_ones().into()),
        );
        best.iter_mut().skip(size - 1).for_each(|best| *best = best.max(value));
    }
    best
}

#[test]
fn on_small_problems_the_search_equals_brute_force() {
    type Measure = fn([f64; 4]) -> f64;
    let objectives: [(&str, &str, Measure); 6] = [
        ("balanced", "balanced_accuracy", |[tp, fp, fn_, tn]| (tp / (tp + fn_) + tn / (tn + fp)) / 2.0),
        ("mcc", "mcc", |[tp, fp, fn_, tn]| {
            (tp * tn - fp * fn_) / ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt()
        }),
        (
            "sensitivity",
            "sensitivity",
            |[tp, fp, fn_, tn]| if tn / (tn + fp) >= 0.6 { tp / (tp + fn_) } else { f64::NAN },
        ),
        (
            "specificity",
            "specificity",
            |[tp, fp, fn_, tn]| if tp / (tp + fn_) >= 0.6 { tn / (tn + fp) } else { f64::NAN },
        ),
        ("ppv", "ppv", |[tp, fp, fn_, _]| if tp / (tp + fn_) >= 0.6 { tp / (tp + fp) } else { f64::NAN }),
        ("npv", "npv", |[_, fp, fn_, tn]| if tn / (tn + fp) >= 0.6 { tn / (tn + fn_) } else { f64::NAN }),
    ];
    for seed in 0..30 {
        let (random, (objective, column, measure)) =
            (&mut random(100 + seed), objectives[if seed < 18 { seed % 6 } else { 0 }]);
        let mut genes: Vec<Vec<f64>> = (0..9).map(|gene| coins(64, 0.25 + 0.05 * f64::from(gene), random)).collect();
        genes[seed % 9][..12].fill(f64::NAN);
        let response = coins(64, 0.35, random);
        let found =
            quick_rules(&mutation_study(response.clone(), &genes), &[("objective", objective), ("floor", "0.6")]);
        for (best, size) in brute_force(&response, &genes, measure).into_iter().zip(1..) {
            let within = found.records().filter(|rule| rule.number("size") <= f64::from(size));
            let ours = within.map(|rule| rule.number(column)).fold(f64::NEG_INFINITY, f64::max);
            assert!(
                ours == best || (ours - best).abs() < 1e-12,
                "{objective}, seed {seed}, size {size}: {ours} for {best}"
            );
        }
    }
}

#[test]
fn either_search_keeps_to_its_constraints() {
    let (response, genes) = planted([2, 1, 1], 30, 30);
    let lab = mutation_study(response, &genes);
    for preset in ["calibrated", "paper"] {
        let all = |flags: &[(&str, &str)], test: &dyn Fn(&str) -> bool| {
            let found = quick_rules(&lab, &[flags, &[("preset", preset)]].concat());
            assert!(found.records().any(|rule| rule.number("size") > 1.0), "{preset} {flags:?}");
            found.records().for_each(|rule| assert!(test(rule.text("rule")), "{preset} {flags:?}: {rule:?}"));
        };
        let holds = |rule: &str, gene: &str| features(rule).contains(&gene.into());
        all(&[("bar-feature", "G0")], &|rule| !holds(rule, "G0"));
        all(&[("require-feature", "G9\nG12")], &|rule| holds(rule, "G9") && holds(rule, "G12"));
        all(&[("target", "G1")], &|rule| holds(rule, "G1"));
        all(&[("max-unions", "0")], &|rule| operations(rule)[0] == 1);
        all(&[("max-intersections", "0"), ("max-differences", "1")], &|rule| {
            operations(rule)[1] == 0 && operations(rule)[2] <= 1
        });
        all(&[("max-size", "2")], &|rule| features(rule).len() <= 2);
    }
    // A required feature can be the filter of a union.
    assert_eq!(operations(first(&quick_rules(&lab, &[("require-feature", "G2")])).text("rule")), [2, 1, 1]);
}

#[test]
fn a_near_twin_wins_only_if_favoured_and_a_twin_is_shown() {
    let (response, mut genes) = planted([2, 0, 0], 600, 40);
    let mut nearly = genes[0].clone();
    nearly[(0..600).find(|&sample| response[sample] + genes[0][sample] + genes[1][sample] == 0.0).unwrap()] = 1.0;
    (genes[5], genes[6]) = (nearly, genes[1].clone());
    let lab = mutation_study(response, &genes);
    let findings = lab.run("combine", &QUICK);
    assert_eq!(features(first(&lab.csv(&findings, "rules.csv")).text("rule")), ["G0", "G1"]);
    let stand_ins = lab.csv(&findings, "stand_ins.csv");
    assert_eq!(stand_ins.find(&[("feature", "G1"), ("stand_in", "G6")]).number("correlation"), 1.0);
    assert!(stand_ins.find(&[("feature", "G0"), ("stand_in", "G5")]).number("correlation") > 0.99);
    assert_eq!(features(first(&quick_rules(&lab, &[("favour-feature", "G5\nG6")])).text("rule")), ["G5", "G6"]);
}

#[test]
fn markers_of_resistance_and_absences_can_be_found() {
    let random = &mut random(50);
    let genes: Vec<Vec<f64>> = [0.8, 0.15, 0.3, 0.3, 0.3].map(|share| coins(300, share, random)).into();
    let noise = normal(300, random);
    let response = (0..300).map(|sample| 0.1 * noise[sample] - 3.0 * genes[0][sample]).collect();
    assert_eq!(first(&quick_rules(&mutation_study(response, &genes), &[])).text("rule"), "NOT G0");
    let response = (0..300).map(|sample| 0.1 * noise[sample] - 3.0 * genes[1][sample]).collect();
    assert_eq!(first(&quick_rules(&mutation_study(response, &genes), &[("seek", "resistance")])).text("rule"), "G1");
}

#[test]
fn optimised_mutations_pool_the_sites_that_matter() {
    // Of G0's 40 sites, each with two carriers, the first 12 make a sample respond.
    let (samples, random) = (200, &mut random(60));
    let mut genes = vec![(0..40).map(|site| vec![2 * site, 2 * site + 1]).collect::<Vec<_>>()];
    genes.extend((0..30).map(|_| (0..12).map(|_| vec![random.random_range(0..samples)]).collect::<Vec<_>>()));
    let response = (0..samples).map(|sample| f64::from(u8::from(sample < 24))).collect();
    let lab = screen(&[response]).text("mutations.csv", mutation_list(samples, &genes), &[]);
    let findings = lab.run("optimise-mutations", &[]);
    let unions = lab.csv(&findings, "optimised_mutations.csv");
    assert_eq!(["gene", "kept", "tp", "fp"].map(|column| first(&unions).text(column)), ["G0", "yes", "24", "0"]);
    assert!(unions.records().filter(|union| union.text("kept") == "yes").count() <= 2);
    for site in lab.csv(&findings, "consensus_sites.csv").records() {
        assert_eq!(site.number("share") > 0.9, site.number("responders") == 2.0, "{site:?}");
    }
    let found = quick_rules(&lab, &[("optimise-mutations", "true")]);
    assert_eq!(found.find(&[("rule", first(&unions).text("feature"))]).number("balanced_accuracy"), 1.0);
    // A held-out sample is called only through a site that a training sample shares.
    assert!(first(&found).number("cv_balanced_accuracy") < 0.99);
}

#[test]
fn the_frontier_climbs_and_a_true_combination_wins_the_blind_test() {
    let (response, genes) = planted([3, 0, 0], 200, 70);
    let lab = mutation_study(response, &genes);
    let summary = lab.csv(&lab.run("blind-test", &[("splits", "2")]), "blind_test.csv");
    let sum = |markers| {
        let row = summary.find(&[("split", "1"), ("markers", markers)]);
        row.number("sensitivity") + row.number("specificity")
    };
    assert!(sum("many-feature") > sum("single") + 0.3 && first(&summary).text("count") == "25", "{summary:?}");
    let frontier = lab.csv(&lab.run("combine", &QUICK), "rule_frontier.csv");
    let points: Vec<_> = frontier.records().filter(|rule| rule.text("largest_size") == "5").collect();
    assert!(points.len() > 3);
    assert!(points.windows(2).all(|pair| ["tp", "fp"].iter().all(|cell| pair[0].number(cell) < pair[1].number(cell))));
}
