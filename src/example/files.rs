//! The simulation, written as files.

use rand::RngExt;

use super::simulation::{EFFLUX_GENES, GROWTH_GENES, Simulation, TISSUES, drug, gene, normal};
use super::{RESPONSE_FILE, Size, names};
use crate::order::Order;

pub struct ExampleFile {
    pub name: &'static str,
    pub text: String,
}

/// The response comes first. Low values of it are sensitive.
pub fn files(size: Size) -> Vec<ExampleFile> {
    let simulation = Simulation::new(size);
    let by_gene = |genes: usize, values: fn(&Simulation, usize) -> Vec<f64>| {
        let rows = (0..genes).map(|index| (gene(index), values(&simulation, index)));
        (genes > 0).then(|| matrix("gene", (0..size.samples).map(names::line), rows))
    };
    let files = [
        (RESPONSE_FILE, Some(response(&simulation))),
        ("simulated_mutations.csv", Some(mutations(&simulation))),
        ("simulated_expression.csv", by_gene(size.expressed_genes, Simulation::expression)),
        ("simulated_copy_number.csv", by_gene(size.copy_number_genes, Simulation::copy_number)),
        ("simulated_samples.csv", Some(samples(&simulation))),
        ("simulated_drugs.csv", Some(drugs(&simulation))),
        ("simulated_gene_sets.gmt", (size.expressed_genes > GROWTH_GENES.end).then(|| gene_sets(&simulation))),
    ];
    files.into_iter().filter_map(|(name, text)| Some(ExampleFile { name, text: text? })).collect()
}

fn matrix(
    corner: &str,
    columns: impl Iterator<Item = String>,
    rows: impl Iterator<Item = (String, Vec<f64>)>,
) -> String {
    let mut text = columns.fold(corner.to_string(), |header, name| header + "," + &name) + "\n";
    let mut digits = zmij::Buffer::new();
    for (name, values) in rows {
        text += &name;
        for value in values {
            text.push(',');
            if !value.is_nan() {
                text += digits.format((value * 1000.0).round() / 1000.0);
            }
        }
        text.push('\n');
    }
    text
}

fn response(simulation: &Simulation) -> String {
    let by_drug: Vec<Vec<f64>> = (0..simulation.size.drugs).map(|drug| simulation.response(drug)).collect();
    let row = |sample: usize| (names::line(sample), by_drug.iter().map(|values| values[sample]).collect());
    matrix("sample", (0..by_drug.len()).map(drug), (0..simulation.size.samples).map(row))
}

fn mutations(simulation: &Simulation) -> String {
    const RESIDUES: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";
    let mut text = String::from("sample,gene,protein_change\n");
    for (index, mutated) in simulation.mutated.iter().enumerate() {
        let random = &mut simulation.random("sites", index);
        let hotspot = random.random_range(10..800);
        // Every fortieth line was not sequenced.
        for sample in (0..mutated.len()).filter(|&sample| mutated[sample] && sample % 40 != 39) {
            let place: usize = if random.random_bool(0.45) { hotspot } else { random.random_range(10..800) };
            let [from, to] =
                [place, place + 1 + place % 7].map(|residue| char::from(RESIDUES[residue % RESIDUES.len()]));
            text += &format!("{},{},p.{from}{place}{to}\n", names::line(sample), gene(index));
        }
    }
    text
}

fn samples(simulation: &Simulation) -> String {
    let random = &mut simulation.random("annotations", 0);
    let row = |sample: usize| {
        let hours = 40.0 * libm::exp(0.25 * normal(random) - 0.1 * simulation.general[sample]);
        let growth = if random.random_bool(0.25) { "suspension" } else { "adherent" };
        format!("{},{},{hours:.0},{growth}\n", names::line(sample), TISSUES[simulation.tissue[sample]])
    };
    "sample,tissue,doubling_hours,growth\n".to_string() + &(0..simulation.size.samples).map(row).collect::<String>()
}

fn drugs(simulation: &Simulation) -> String {
    let row = |index: usize| {
        let target = gene(match simulation.mechanism(index) {
            0 => 4,
            1 => 0,
            other => 100 + other,
        });
        format!("{},{target},{target} inhibitor\n", drug(index))
    };
    "drug,target,mechanism\n".to_string() + &(0..simulation.size.drugs).map(row).collect::<String>()
}

fn gene_sets(simulation: &Simulation) -> String {
    let random = &mut simulation.random("gene sets", 0);
    let mut line = |name: String, core: std::ops::Range<usize>| {
        let mut members: Vec<usize> = core.collect();
        members
            .extend((0..random.random_range(16..50)).map(|_| random.random_range(0..simulation.size.expressed_genes)));
        members.order();
        members.dedup();
        members.into_iter().fold(format!("{name}\tsimulated"), |line, member| line + "\t" + &gene(member)) + "\n"
    };
    let planted = line("SIMULATED_DRUG_EFFLUX".into(), EFFLUX_GENES) + &line("SIMULATED_GROWTH".into(), GROWTH_GENES);
    (1..=48).fold(planted, |text, number| text + &line(format!("SIMULATED_PATHWAY_{number}"), 0..0))
}
