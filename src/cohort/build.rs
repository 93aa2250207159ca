//! One cohort from its files.

use nalgebra::DMatrix;
use rustc_hash::FxHashSet;

use super::annotations::Gathered;
use super::directory::{Directory, names_in};
use super::drugs::Drugs;
use super::pairing::{Names, Outcome};
use super::{Choices, Features, File, Placement, Responses, restrict};
use crate::data::{Annotations, Direction, DrugTable, FeatureSet, Kind, Screen};
use crate::read::{Axis, Blanks, Orientation, Role};
use crate::{Error, Result, fail, text};

pub struct Assembly {
    pub screen: Screen,
    pub drug_table: DrugTable,
    pub annotations: Annotations,
    pub tissue_column: Option<String>,
    /// Before any were left out for having no value or failing a restriction.
    pub all_samples: Vec<String>,
    /// Where each of those stands in the screen.
    pub positions: Vec<Option<usize>>,
    /// One for each file given, in order.
    pub joined: Vec<Joined>,
}

/// How one file met the cohort.
#[derive(Default)]
pub struct Joined {
    /// For each of the file's samples, its match in [`Assembly::all_samples`]. For a file on drugs, the row of each of
    /// the screen's drugs.
    pub outcomes: Vec<Outcome>,
    pub placement: Option<Placement>,
    pub indicators: Option<FeatureSet>,
    pub problem: Option<Error>,
}

/// `files` are all but the response, each with its features if it has any.
pub fn assemble(
    responses: Option<&Responses>,
    files: &[(File, Option<&Features>)],
    choices: &Choices,
) -> Result<Assembly> {
    let of_role = |role: Role| (0..files.len()).filter(move |&index| files[index].0.role() == role);
    let tables: Vec<&Axis> = of_role(Role::Samples).map(|index| files[index].0.samples()).collect();
    let (all_samples, own) = match responses {
        Some(responses) => (responses.screen.samples.clone(), names_in(&responses.samples)),
        None => every_sample(of_role(Role::Features).map(|index| files[index].0.samples()), &tables, &choices.matches),
    };
    let directory = Directory::new(own, &tables, &choices.matches);
    let mut joined: Vec<Joined> = files.iter().map(|_| Joined::default()).collect();
    of_role(Role::Samples)
        .enumerate()
        .for_each(|(table, index)| joined[index].outcomes = directory.table_outcomes(table));
    of_role(Role::Features).for_each(|index| joined[index].outcomes = directory.locate(files[index].0.samples()));

    let mut gathered = Gathered::new(all_samples.len());
    for index in of_role(Role::Samples).chain(of_role(Role::Features)) {
        let positions: Vec<_> = joined[index].outcomes.iter().map(|outcome| outcome.position()).collect();
        gathered.add(files[index].0.samples(), &positions);
    }
    if let Some(responses) = responses {
        gathered.add(&responses.samples, &(0..all_samples.len()).map(Some).collect::<Vec<_>>());
    }
    let tissue = gathered.tissue(&choices.tissue_column, &directory)?;
    let wanted = restrict::select(&choices.restrict, &gathered.columns, tissue, &all_samples)?;
    let is_screened =
        |sample: usize| responses.is_none_or(|all| all.screen.values.row(sample).iter().any(|value| !value.is_nan()));
    let chosen: Vec<usize> = (0..all_samples.len()).filter(|&sample| wanted[sample] && is_screened(sample)).collect();
    if chosen.is_empty() {
        fail!("No sample is left{}.", if choices.restrict.is_empty() { "" } else { " that meets all the conditions" });
    }
    let mut positions = vec![None; all_samples.len()];
    chosen.iter().enumerate().for_each(|(position, &sample)| positions[sample] = Some(position));

    let (mut screen, kept_drugs) = narrow(responses, &all_samples, &chosen);
    let mut drugs = Drugs::new(screen.drugs.clone(), &kept_drugs, &choices.matches);
    for index in of_role(Role::Drugs).chain(of_role(Role::Related)).filter(|_| responses.is_some()) {
        let file = &files[index].0;
        match if file.role() == Role::Drugs { Ok(drugs.add_table(&file.content.rows)) } else { drugs.add_related(file) }
        {
            Ok(outcomes) => joined[index].outcomes = outcomes,
            Err(error) => joined[index].problem = Some(error),
        }
    }
    let drug_table;
    (screen.drugs, drug_table) = drugs.finish();

    let mut taken = FxHashSet::default();
    for ((file, features), joined) in files.iter().zip(&mut joined) {
        if let Some(features) = features {
            joined.place(file, features, &positions, &screen, &mut taken);
        }
    }
    let annotations = gathered.annotations(tissue, &chosen);
    let tissue_column =
        tissue.filter(|_| annotations.tissue.is_some()).map(|column| gathered.columns[column].header.clone());
    Ok(Assembly { screen, drug_table, annotations, tissue_column, all_samples, positions, joined })
}

/// With no response, the cohort is every sample that some feature file has.
fn every_sample<'a>(
    axes: impl Iterator<Item = &'a Axis>,
    tables: &[&Axis],
    manual: &[String],
) -> (Vec<String>, Vec<Names>) {
    let mut own: Vec<Names> = Vec::new();
    for axis in axes {
        let outcomes = Directory::new(own.clone(), tables, manual).locate(axis);
        own.extend(names_in(axis).into_iter().zip(outcomes).filter(|new| new.1 == Outcome::Unmatched).map(|new| new.0));
    }
    (super::distinct(&own.iter().map(|names| names.own.clone()).collect::<Vec<_>>(), None), own)
}

/// The screen of the chosen samples and the drugs that they have values for, and what the file says of those drugs.
fn narrow(responses: Option<&Responses>, all_samples: &[String], chosen: &[usize]) -> (Screen, Axis) {
    let samples = chosen.iter().map(|&sample| all_samples[sample].clone()).collect();
    let Some(Responses { screen: all, drugs, .. }) = responses else {
        let (sample_header, unit, values) = ("sample".into(), "response".into(), DMatrix::zeros(chosen.len(), 0));
        return (
            Screen { sample_header, samples, drugs: Vec::new(), values, sensitive: Direction::Low, unit },
            Axis::default(),
        );
    };
    let kept: Vec<usize> = (0..all.drugs.len())
        .filter(|&drug| chosen.iter().any(|&sample| !all.response(drug)[sample].is_nan()))
        .collect();
    let screen = Screen {
        sample_header: all.sample_header.clone(),
        samples,
        drugs: kept.iter().map(|&drug| all.drugs[drug].clone()).collect(),
        values: DMatrix::from_fn(chosen.len(), kept.len(), |sample, drug| all.values[(chosen[sample], kept[drug])]),
        sensitive: all.sensitive,
        unit: all.unit.clone(),
    };
    (screen, drugs.select(&kept))
}

impl Joined {
    /// `taken` has the names that earlier files use in each assay.
    fn place(
        &mut self,
        file: &File,
        features: &Features,
        cohort: &[Option<usize>],
        screen: &Screen,
        taken: &mut FxHashSet<(crate::data::Assay, String)>,
    ) {
        let positions: Vec<Option<u32>> =
            self.outcomes.iter().map(|outcome| Some(cohort[outcome.position()?]? as u32)).collect();
        if positions.iter().all(Option::is_none) {
            self.problem = Some(Error::new(format!(
                "None of its samples ({}) is in the cohort ({}). Add a sample table that has both kinds of \
                 name, or check its orientation.",
                text::list(&file.samples().names, 3),
                text::list(&screen.samples, 3)
            )));
            return;
        }
        let stem = file.name.split('.').next().unwrap_or_default();
        let mut claim = |assay, name: &String| {
            let numbered =
                (1..).map(
                    |number| if number == 1 { format!("{name} ({stem})") } else { format!("{name} ({stem} {number})") },
                );
            [name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert((assay, name.clone())))
                .unwrap_or_default()
        };
        let (assay, samples) = (features.assay, screen.samples.len());
        if !features.indicators.is_empty() {
            let mut values = vec![f32::NAN; samples * features.indicators.len()];
            for (target, (_, source)) in values.chunks_exact_mut(samples).zip(&features.indicators) {
                positions
                    .iter()
                    .zip(source)
                    .for_each(|(to, &value)| to.iter().for_each(|&to| target[to as usize] = value));
            }
            let names = features.indicators.iter().map(|(name, _)| claim(assay, name)).collect();
            self.indicators = Some(FeatureSet { assay, kind: Kind::Binary, names, samples, values, sites: Vec::new() });
            return;
        }
        let typed = features.names.iter().zip(&features.types);
        self.placement = Some(Placement {
            samples_in_rows: file.orientation == Orientation::Rows,
            cohort_size: samples,
            positions,
            names: typed.map(|(name, own)| own.map_or_else(String::new, |(assay, _)| claim(assay, name))).collect(),
            types: features.types.clone(),
            blanks_are_wild_type: features.blanks == Some(Blanks::WildType),
            has_sites: file.content.has_changes,
        });
    }
}
