//! Degenerate data gets an answer or a reason, and the order and units of the data do not matter.

use markerlens::analyses::{Part, Place, Step, catalogue};

use crate::simulate::*;
use crate::support::Lab;

#[test]
fn every_tab_answers_or_explains() {
    let random = &mut random(400);
    let (noise, genes) = (normal(40, random), Vec::from_iter((0..4).map(|_| coins(40, 0.4, random))));
    let step = |samples: u32, from: u32| Vec::from_iter((0..samples).map(|sample| f64::from(u8::from(sample >= from))));
    let half = |values: &[f64], part: usize| {
        Vec::from_iter(values.iter().enumerate().map(|(at, &own)| if at / 20 == part { own } else { f64::NAN }))
    };
    // Each study, and whether it has rules.
    let studies = [
        (mutation_study(noise.clone(), &genes), true),
        (mutation_study(noise.iter().map(|value| value * 1e13).collect(), &genes), true),
        (mutation_study(step(6, 3), &[step(6, 3)]), true),
        (
            with_genes(
                screen(&[noise.clone(), noise.clone(), vec![2.0; 40], noise.clone(), half(&noise, 0)]),
                "mutations",
                &genes,
            ),
            true,
        ),
        (with_genes(mutation_study(noise.clone(), &genes), "expression", &[vec![1.5; 40], noise.clone()]), true),
        (mutation_study(vec![2.0; 40], &genes), false),
        (mutation_study(step(40, 39), &genes), false),
        (mutation_study(noise[..5].into(), &[step(5, 2)]), false),
        (mutation_study(noise.clone(), &[step(40, 39)]), false),
        (with_genes(screen(&[half(&noise, 0), noise.clone()]), "mutations", &[half(&genes[0], 1)]), false),
        (with_genes(mutation_study(noise.clone(), &[half(&genes[0], 0)]), "expression", &[half(&noise, 1)]), false),
    ];
    let tabs: Vec<_> = catalogue().into_iter().filter(|entry| entry.place == Place::Tab(Step::Combinations)).collect();
    for (index, (lab, has_rules)) in studies.iter().enumerate() {
        assert_eq!(
            lab.try_run("combine", &QUICK).is_ok(),
            *has_rules,
            "study {index}: {:?}",
            lab.try_run("combine", &QUICK).err()
        );
        for (tab, preset) in tabs.iter().flat_map(|tab| [(tab, "calibrated"), (tab, "paper")]) {
            let flags = [("preset", preset), ("rule-permutations", "10"), ("rule-repeats", "1"), ("splits", "2")];
            let said = lab.try_run(tab.command, &flags).map_or_else(
                |error| error.to_string(),
                |findings| {
                    let words = findings
                        .parts
                        .iter()
                        .filter(|part| matches!(part, Part::Text(_) | Part::Warning(_) | Part::Facts(_)));
                    format!("{} {:?}", findings.headline, Vec::from_iter(words))
                },
            );
            let broken = ["NaN", " inf", "-inf", "panic", "overflow", "unexpected", "stopped"]
                .iter()
                .any(|word| said.contains(word));
            assert!(!broken && said.len() < 2000, "study {index}, {}: {said}", tab.command);
        }
    }
}

#[test]
fn order_units_direction_and_workers_change_nothing() {
    let random = &mut random(410);
    let genes: Vec<_> = (0..300).map(|_| normal(90, random)).collect();
    let response = Vec::from_iter(normal(90, random).iter().zip(&genes[7]).map(|(noise, gene)| noise + gene));
    let flags = [("rule-permutations", "30"), ("rule-repeats", "1")];
    let expected = rules(&with_genes(screen(std::slice::from_ref(&response)), "expression", &genes), &flags);

    let backwards = |text: String| {
        let turn = |line: &str| {
            let (name, cells) = line.split_once(',').unwrap();
            format!("{name},{}\n", Vec::from_iter(cells.rsplit(',')).join(","))
        };
        let (header, body) = text.split_once('\n').unwrap();
        [header].into_iter().chain(body.lines().rev()).map(turn).collect::<String>()
    };
    let rescaled = matrix("D", &[response.iter().map(|value| 5.0 - 1000.0 * value).collect()]);
    let lab = Lab::with_workers(1)
        .text("response.csv", backwards(rescaled), &[("role", "response"), ("sensitive", "low")])
        .text("expression.csv", backwards(matrix("G", &genes)), &[("role", "features")]);
    assert_eq!(rules(&lab, &flags), expected);
}
