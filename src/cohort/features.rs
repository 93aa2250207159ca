//! What a feature file measures, and which kind of values it has.

use super::symbols::feature_names;
use super::{File, directory};
use crate::data::{Assay, Factor, Kind};
use crate::read::{Blanks, Labels, Spread, hints, limits};
use crate::text::listed;
use crate::{Result, fail};

/// A label with more levels than this is free text.
const MOST_LEVELS: usize = 30;

pub struct Features {
    pub names: Vec<String>,
    /// Of each feature; `None` for one without any value.
    pub types: Vec<Option<(Assay, Kind)>>,
    /// In a file of nothing but text, a feature for each label, with a value for each of the file's samples.
    pub indicators: Vec<(String, Vec<f32>)>,
    /// Those of most of the features.
    pub assay: Assay,
    pub kind: Kind,
    /// Open if the file leaves it in doubt.
    pub blanks: Option<Blanks>,
    pub notes: Vec<String>,
}

impl Features {
    pub fn read(file: &File) -> Result<Self> {
        let (options, spreads, samples) = (file.options, &file.items().spreads, file.samples().len());
        limits::check(samples as u64, limits::SAMPLES, "samples")?;
        let overall = Spread::overall(spreads);
        if overall.known == 0 {
            limits::check_finite(&file.content.notes)?;
            return Self::of_labels(file);
        }
        limits::check_magnitude(overall.most.max(-overall.least).into())?;
        let mut notes = Vec::new();
        let names = feature_names(file, &mut notes);
        let told =
            options.assay.or(file.content.has_changes.then_some(Assay::Mutation)).or_else(|| hints::assay(file.name));
        let kind = options.kind.unwrap_or_else(|| kind_of(overall, told));
        if kind == Kind::Calls && !overall.whole {
            fail!("Calls are whole numbers, and it has fractions. Choose another kind.");
        }
        if kind == Kind::Binary && !overall.within(0.0, 1.0) {
            notes.push("Any value other than 0 counts as a carrier.".into());
        }

        // A lab's sheet often has a few yes/no columns beside graded ones. In a large profile they arise by chance.
        let is_binary = |spread: &Spread| spread.known > 0 && spread.within(0.0, 1.0);
        let binary = spreads.iter().filter(|spread| is_binary(spread) && spread.varies()).count();
        let is_profile =
            told.is_some_and(|assay| assay != Assay::Mutation) || spreads.len() >= 100 && 5 * binary < spreads.len();
        let is_mixed = kind == Kind::Continuous && options.kind.is_none() && !is_profile && binary > 0;
        let assay_of = |kind| match (told, kind) {
            (Some(Assay::Mutation), Kind::Continuous) if is_mixed && options.assay.is_none() => Assay::Other,
            (Some(assay), _) => assay,
            (None, Kind::Binary) => Assay::Mutation,
            (None, Kind::Calls) => Assay::CopyNumber,
            (None, Kind::Continuous) if spreads.len() >= 100 || hints::look_like_genes(&names) => Assay::Expression,
            (None, Kind::Continuous) => Assay::Other,
        };
        let [main, side] = [kind, Kind::Binary].map(|kind| (assay_of(kind), kind));
        if is_mixed {
            notes.push(format!("Features that are 0 or 1, read as yes/no: {}.", crate::text::count(binary)));
        }

        let only_carriers =
            kind == Kind::Binary && overall.least > 0.0 && (overall.known as usize) < spreads.len() * samples;
        let blanks = options.blanks.or((!only_carriers).then_some(Blanks::NotAssayed));
        let is_kept = |spread: &Spread| spread.known > 0 || blanks == Some(Blanks::WildType) && kind == Kind::Binary;
        let types = spreads
            .iter()
            .map(|spread| is_kept(spread).then_some(if is_mixed && is_binary(spread) { side } else { main }));
        let select = |test: &dyn Fn(&Spread) -> bool| -> Vec<&String> {
            names.iter().zip(spreads).filter(|(_, spread)| test(spread)).map(|(name, _)| name).collect()
        };
        if !only_carriers {
            let is_sparse = |spread: &Spread| spread.known > 0 && 10 * (spread.known as usize) < samples;
            notes.extend(listed("Features without any value, left out", &select(&|spread| !is_kept(spread))));
            notes.extend(listed(
                "Constant features, which cannot be tested",
                &select(&|spread| spread.known > 0 && !spread.varies()),
            ));
            notes.extend(listed("Features that are over 90% gaps", &select(&is_sparse)));
        }
        Ok(Self { types: types.collect(), names, indicators: Vec::new(), assay: main.0, kind, blanks, notes })
    }

    fn of_labels(file: &File) -> Result<Self> {
        let labels = file.samples().labels.iter().filter(|labels| !directory::is_alias(labels));
        let indicators: Vec<_> = labels.flat_map(indicators).collect();
        if indicators.is_empty() {
            fail!(
                "It has no numbers, calls (wt, mut, TRUE) or protein changes. Check its separator and its header line."
            );
        }
        Ok(Self {
            names: Vec::new(),
            types: Vec::new(),
            indicators,
            assay: file.options.assay.unwrap_or(Assay::Other),
            kind: Kind::Binary,
            blanks: Some(Blanks::NotAssayed),
            notes: vec!["It has only text, so each class is a yes/no feature.".into()],
        })
    }

    pub fn count(&self) -> usize {
        self.types.iter().flatten().count() + self.indicators.len()
    }
}

fn kind_of(overall: Spread, assay: Option<Assay>) -> Kind {
    match assay {
        _ if overall.within(0.0, 1.0) => Kind::Binary,
        Some(Assay::Mutation) if overall.within(0.0, 20.0) => Kind::Binary,
        // DepMap marks a mutation of both copies with a 2.
        None if overall.within(0.0, 2.0) => Kind::Binary,
        _ if overall.within(-2.0, 2.0) => Kind::Calls,
        _ => Kind::Continuous,
    }
}

fn indicators(labels: &Labels) -> Vec<(String, Vec<f32>)> {
    let factor =
        Factor::from_labels(labels.texts.iter().map(|text| Some(text.as_str()).filter(|text| !text.is_empty())));
    let indicator = |(level, name): (u32, &String)| {
        let values = factor.codes.iter().map(|code| code.map_or(f32::NAN, |code| (code == level).into()));
        (format!("{}: {name}", labels.header), values.collect())
    };
    let usable = (2..=MOST_LEVELS).contains(&factor.levels.len());
    (0..).zip(&factor.levels).filter(|_| usable).map(indicator).collect()
}
