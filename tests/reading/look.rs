//! Ways to look at what was loaded.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures::executor::block_on;
use markerlens::analyses::load::{Card, Loaded, load};
use markerlens::data::{Annotations, Assay, DrugTable, Kind, Screen, Sites};
use markerlens::jobs::{Storable, Stored};

use crate::support::Lab;

pub const LOW: &[(&str, &str)] = &[("role", "response"), ("sensitive", "low")];
pub const FEATURES: &[(&str, &str)] = &[("role", "features")];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// These fixtures, with nothing said of them but that low values are sensitive in `screen.*`.
pub fn fixtures(names: &[&str]) -> Lab {
    let add =
        |lab: Lab, name: &&str| lab.file(&fixture(name), if name.starts_with("screen.") { &LOW[1..] } else { &[] });
    names.iter().fold(Lab::new(), add)
}

pub fn response(text: impl AsRef<[u8]>) -> Lab {
    Lab::new().text("data.csv", text, LOW)
}

/// A screen of one drug on these samples.
pub fn screen_of(samples: &[&str]) -> Lab {
    let rows = samples.iter().zip(1..).map(|(sample, value)| format!("{sample},{value}.5\n"));
    response(format!("sample,Alfatinib\n{}", rows.collect::<String>()))
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Numbers as text, so that gaps compare equal: `1 2.5 NaN`.
pub fn spelt<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn field<'a>(card: &'a Card, flag: &str) -> &'a str {
    &card.fields.iter().find(|field| field.flag == flag).unwrap_or_else(|| panic!("no field {flag}")).text
}

#[track_caller]
pub fn assert_says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "\"{phrase}\" is not in: {text}");
}

#[derive(Debug, Clone, PartialEq)]
pub struct Feature {
    pub name: String,
    pub assay: Assay,
    pub kind: Kind,
    pub values: String,
    pub sites: Sites,
}

impl Lab {
    pub fn loaded(&self) -> Loaded {
        block_on(load(&self.session.job, &self.inputs)).unwrap()
    }

    /// That of the file added last.
    pub fn card(&self) -> Card {
        self.loaded().cards.pop().unwrap()
    }

    pub fn notes(&self) -> String {
        self.card().summary.notes.join("\n")
    }

    pub fn refusal(&self) -> String {
        self.loaded().into_study().expect_err("it loaded").to_string()
    }

    pub fn choosing(mut self, flag: &str, text: &str) -> Self {
        self.inputs.settings.set(flag, text);
        self
    }

    /// Changes the card of the file added last.
    pub fn setting(mut self, flag: &str, text: &str) -> Self {
        self.inputs.files.last_mut().unwrap().settings.set(flag, text);
        self
    }

    pub fn fetched<T: Storable>(&self, stored: Stored<T>) -> Arc<T> {
        block_on(self.session.job.fetch(stored)).unwrap()
    }

    pub fn screen(&self) -> Arc<Screen> {
        self.fetched(self.study().main.screen)
    }

    pub fn responses(&self, drug: usize) -> String {
        spelt(self.screen().response(drug))
    }

    pub fn drug_table(&self) -> Arc<DrugTable> {
        self.fetched(self.study().main.drug_table)
    }

    pub fn annotations(&self) -> Arc<Annotations> {
        self.fetched(self.study().main.annotations)
    }

    pub fn tissues(&self) -> String {
        let tissue = self.annotations().tissue.clone().expect("no tissue");
        spelt((0..tissue.codes.len()).map(|sample| tissue.label(sample).unwrap_or("?")))
    }

    pub fn features(&self) -> Vec<Feature> {
        let sets: Vec<_> = self.study().main.blocks.iter().map(|block| self.fetched(block.set)).collect();
        let all = sets.iter().flat_map(|set| (0..set.names.len()).map(move |index| (set, index)));
        all.map(|(set, index)| Feature {
            name: set.names[index].clone(),
            assay: set.assay,
            kind: set.kind,
            values: spelt(set.feature(index)),
            sites: set.sites.get(index).cloned().unwrap_or_default(),
        })
        .collect()
    }

    pub fn feature_names(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.name).collect()
    }

    pub fn feature_values(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.values).collect()
    }
}
