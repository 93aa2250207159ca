//! A tiny study, held as numbers so that a test can bend it before it is written as files.

use markerlens::stats::random::{generator, permutation};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::support::Lab;

pub const SAMPLES: usize = 60;
const DRUGS: usize = 9;
const GENES: usize = 24;

#[derive(Clone)]
pub struct Matrix {
    pub samples: Vec<String>,
    /// Each with its name.
    pub columns: Vec<(String, Vec<f64>)>,
}

impl Matrix {
    fn new(prefix: &str, columns: usize, mut value: impl FnMut(usize, usize) -> f64) -> Self {
        let column = |at| (format!("{prefix}{at}"), (0..SAMPLES).map(|sample| value(sample, at)).collect());
        Self { samples: (0..SAMPLES).map(sample_name).collect(), columns: (0..columns).map(column).collect() }
    }

    /// `change` is given the sample, the column and the value.
    pub fn edit(&mut self, change: impl Fn(usize, usize, f64) -> f64) {
        for (column, (_, values)) in self.columns.iter_mut().enumerate() {
            values.iter_mut().enumerate().for_each(|(sample, value)| *value = change(sample, column, *value));
        }
    }

    pub fn keep_samples(&mut self, kept: &[usize]) {
        self.samples = kept.iter().map(|&sample| self.samples[sample].clone()).collect();
        for (_, values) in &mut self.columns {
            *values = kept.iter().map(|&sample| values[sample]).collect();
        }
    }

    pub fn shuffle_samples(&mut self, random: &mut StdRng) {
        self.keep_samples(&permutation(self.samples.len(), random));
    }

    pub fn shuffle_columns(&mut self, random: &mut StdRng) {
        self.columns = permutation(self.columns.len(), random).into_iter().map(|at| self.columns[at].clone()).collect();
    }

    /// With `sites`, a 1 is written as one of two protein changes.
    fn csv(&self, sites: bool) -> String {
        let row = |(at, name): (usize, &String)| {
            let cell = |value: f64| match value {
                1.0 if sites => if name.ends_with(['1', '4', '7']) { ",p.G12D" } else { ",p.V600E" }.into(),
                _ if value.is_nan() => ",".into(),
                _ => format!(",{value:?}"),
            };
            self.columns.iter().fold(format!("\n{name}"), |line, column| line + &cell(column.1[at]))
        };
        let header = self.columns.iter().fold("sample".to_string(), |line, column| line + "," + &column.0);
        header + &self.samples.iter().enumerate().map(row).collect::<String>()
    }
}

fn sample_name(sample: usize) -> String {
    format!("LINE{sample}")
}

#[derive(Clone)]
pub struct Data {
    pub response: Matrix,
    pub sensitive: &'static str,
    pub mutations: Matrix,
    pub expression: Matrix,
    pub tissues: Vec<usize>,
    pub ages: Vec<f64>,
}

impl Data {
    /// All drugs and the first eight genes share a general sensitivity. `MUT0` and `MUT1` sensitise to `Drug0`.
    pub fn new(seed: u64) -> Self {
        let random = &mut generator(seed, "strain", 0);
        let mut noise = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
        let general: Vec<f64> = (0..SAMPLES).map(|_| noise()).collect();
        let mutations = Matrix::new("MUT", 6, |_, _| f64::from(noise() > 0.9));
        let marked = |sample: usize| mutations.columns[0].1[sample].max(mutations.columns[1].1[sample]);
        let response = Matrix::new("Drug", DRUGS, |sample, drug| match drug {
            0 => 0.5 * (general[sample] + noise()) - 4.0 * marked(sample),
            _ if noise() > 1.4 => f64::NAN,
            _ => general[sample] + noise(),
        });
        let expression =
            Matrix::new("GENE", GENES, |sample, gene| 8.0 + noise() + f64::from(gene < 8) * general[sample]);
        let (tissues, ages) = (0..SAMPLES).map(|sample| (sample % 3, 50.0 + 10.0 * noise())).unzip();
        Self { response, sensitive: "low", mutations, expression, tissues, ages }
    }

    /// The same files serve as the second cohort.
    pub fn lab(&self) -> Lab {
        let row = |sample: usize| {
            let status = ["alive", "dead"][sample % 2];
            format!("\n{},organ{},{:?},{status}", sample_name(sample), self.tissues[sample], self.ages[sample])
        };
        let samples = "sample,tissue,age,status".to_string() + &(0..SAMPLES).map(row).collect::<String>();
        let set = |set: usize| (0..6).fold(format!("SET{set}\t-"), |line, at| format!("{line}\tGENE{}", 4 * set + at));
        let sets: Vec<String> = (0..5).map(set).collect();
        let files = [
            ("response.csv", &self.response, [("role", "response"), ("sensitive", self.sensitive)]),
            ("mutations.csv", &self.mutations, [("role", "features"), ("assay", "mutation")]),
            ("expression.csv", &self.expression, [("role", "features"), ("assay", "expression")]),
        ];
        let mut lab = Lab::new().text("sets.gmt", sets.join("\n"), &[]);
        for (name, matrix, options) in files.iter().filter(|file| !file.1.columns.is_empty()) {
            let text = matrix.csv(*name == "mutations.csv");
            lab = lab.text(name, &text, options).text(name, &text, options).in_second_cohort();
        }
        let role = [("role", "samples")];
        lab.text("samples.csv", &samples, &role).text("samples.csv", &samples, &role).in_second_cohort()
    }
}
