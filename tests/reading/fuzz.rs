//! Damaged files end in a sound study or a message, never in a panic. Set `FUZZ_ROUNDS` for a longer run.

use futures::executor::block_on;
use markerlens::analyses::Cohort;
use markerlens::analyses::load::load;
use markerlens::read::Options;
use markerlens::settings::{Control, Fields};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::look::{fixture, fixtures};
use crate::support::Lab;

const PIECES: [&str; 24] = [
    ",",
    "\t",
    ";",
    "\n",
    "\r",
    "\"",
    " ",
    "#",
    "#1.3\n",
    "NA",
    "1e999",
    "3e38",
    "-",
    "é",
    "\0",
    "0",
    "1,5",
    ">",
    "p.",
    "V600E",
    "wt",
    "sample",
    "drug",
    "18446744073709551615",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut StdRng) {
    let at = random.random_range(0..=bytes.len());
    let end = bytes.len().min(at + random.random_range(1..60));
    match random.random_range(0..7) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(..at)),
        2 => drop(bytes.drain(at..end)),
        3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        4 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = random.random()),
        5 => {
            let cell_end = (at..bytes.len()).find(|&next| b",\t\n".contains(&bytes[next])).unwrap_or(bytes.len());
            let cell_start = (0..at).rfind(|&before| b",\t\n".contains(&bytes[before])).map_or(0, |before| before + 1);
            drop(bytes.splice(cell_start..cell_end, PIECES.choose(random).unwrap().bytes()));
        }
        _ => drop(bytes.splice(at..at, PIECES.choose(random).unwrap().bytes())),
    }
}

fn is_sound(lab: &Lab, cohort: &Cohort) -> bool {
    let screen = lab.fetched(cohort.screen);
    let distinct = |names: &[String]| names.iter().collect::<std::collections::HashSet<_>>().len() == names.len();
    let sets_are_sound = cohort.blocks.iter().map(|block| lab.fetched(block.set)).all(|set| {
        distinct(&set.names)
            && set.values.len() == set.names.len() * cohort.samples
            && !set.values.iter().any(|value| value.is_infinite())
    });
    let has_a_value =
        |sample| screen.drugs.is_empty() || screen.values.row(sample).iter().any(|value| value.is_finite());
    sets_are_sound
        && distinct(&screen.samples)
        && distinct(&screen.drugs)
        && !screen.values.iter().any(|value| value.is_infinite())
        && (0..screen.drugs.len()).all(|drug| screen.measured(drug).count() > 0)
        && (0..cohort.samples).all(has_a_value)
}

/// The Excel library may panic on a damaged workbook. That too must end on the file's card.
fn survives(lab: &Lab, name: &str) -> bool {
    let Ok(loaded) = block_on(load(&lab.session.job, &lab.inputs)) else { return false };
    let mut problems = loaded.cards.iter().flat_map(|card| &card.summary.problem);
    let panicked = problems.any(|problem| problem.to_string().contains("internal error"));
    (!panicked || name.contains(".xls")) && loaded.study.iter().all(|study| is_sound(lab, &study.main))
}

#[test]
fn mutated_fixtures_never_panic() {
    let mut names: Vec<String> = std::fs::read_dir(fixture(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let fails = |&seed: &u64| {
        let random = &mut StdRng::seed_from_u64(seed);
        let name = names.choose(random).unwrap();
        let mut bytes = std::fs::read(fixture(name)).unwrap();
        (0..random.random_range(0..5)).for_each(|_| mutate(&mut bytes, random));
        let beside: &[&str] = if random.random() { &["screen.csv", "Model.csv"] } else { &[] };
        let mut lab = fixtures(beside).text(name, &bytes, &[("sensitive", "low")]);
        for field in Options::default().specs() {
            let value = match field.control {
                _ if !random.random_bool(if field.flag == "role" { 0.4 } else { 0.06 }) => continue,
                Control::Choice(options) => options.choose(random).unwrap().0.to_string(),
                _ => random.random_range(1..4).to_string(),
            };
            lab = lab.setting(field.flag, &value);
        }
        !survives(&lab, name)
    };
    assert_eq!((0..rounds).filter(fails).collect::<Vec<_>>(), [0u64; 0], "these seeds failed");
}
