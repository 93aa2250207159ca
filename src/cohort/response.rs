//! A response file as a screen: its scale, its direction and its repeats.

use nalgebra::DMatrix;
use rustc_hash::FxHashMap;

use super::phenotype::Phenotype;
use super::{File, directory, distinct};
use crate::data::{Direction, Screen};
use crate::read::hints::{self, Measure};
use crate::read::{Axis, Format, Labels, Orientation, Scale, Shape, Spread, headers, limits};
use crate::settings::Choice;
use crate::stats::summary::{largest, quantiles};
use crate::{Result, fail, text};

pub struct Responses {
    /// Even the samples and drugs without a value. Its direction is a stand-in while `sensitive` is open.
    pub screen: Screen,
    /// The names and labels that the file gives them.
    pub samples: Axis,
    pub drugs: Axis,
    pub sensitive: Option<Direction>,
    pub scale: Scale,
    pub notes: Vec<String>,
}

impl Responses {
    pub fn read(file: &File) -> Result<Self> {
        limits::check(file.samples().len() as u64, limits::SAMPLES, "samples")?;
        limits::check(file.items().len() as u64, limits::DRUGS, "drugs")?;
        let (samples, merged) = merge_repeated_rows(file.samples());
        let ids = |axis: &Axis, known| axis.find(known).map(|labels: &Labels| labels.texts.clone());
        let screen = Screen {
            sample_header: if samples.header.is_empty() { "sample".into() } else { samples.header.clone() },
            samples: distinct(&samples.names, ids(&samples, headers::SAMPLE_ID).as_deref()),
            drugs: distinct(&file.items().names, ids(file.items(), headers::DRUG_ID).as_deref()),
            values: DMatrix::zeros(0, 0),
            sensitive: Direction::Low,
            unit: "response".into(),
        };
        let mut responses = Self {
            screen,
            samples,
            drugs: file.items().clone(),
            sensitive: None,
            scale: Scale::AsIs,
            notes: Vec::new(),
        };
        let known = if Spread::overall(&file.items().spreads).known == 0 {
            limits::check_finite(&file.content.notes)?;
            responses.read_classes()?
        } else {
            responses.read_numbers(file, &merged)?
        };
        responses.sensitive = file.options.sensitive.or(known);
        responses.screen.sensitive = responses.sensitive.unwrap_or(Direction::Low);
        if let Some(usual) = known.filter(|&usual| Some(usual) != responses.sensitive) {
            let unit = &responses.screen.unit;
            responses.notes.push(format!(
                "For {unit}, {} values are usually the sensitive ones; you chose the opposite.",
                usual.name()
            ));
        }
        responses.note_oddities();
        Ok(responses)
    }

    /// Returns the direction, if the file settles it.
    fn read_numbers(&mut self, file: &File, merged: &[usize]) -> Result<Option<Direction>> {
        let (layout, format) = (&file.recognised.layout, file.recognised.format);
        let spread = Spread::overall(&file.items().spreads);
        let in_file = match &file.items().names[..] {
            _ if layout.shape == Shape::Long => hints::measure(&layout.header[layout.values]),
            [] => None,
            names => hints::measure(&names[0])
                .filter(|first| names.iter().all(|name| hints::measure(name).as_ref() == Some(first))),
        };
        let is_stated = in_file.is_some() || format != Format::Unknown;
        let measure = in_file.or_else(|| hints::measure(file.name));
        let is_phenotype = spread.within(0.0, 1.0);
        let needs_log =
            measure.as_ref().is_some_and(|measure| measure.concentration) && spread.least >= 0.0 && !is_phenotype;
        self.scale = file.options.scale.unwrap_or(if needs_log { Scale::Log } else { Scale::AsIs });
        if self.scale == Scale::Log && (spread.least < 0.0 || spread.most <= 0.0) {
            fail!(
                "It has values as low as {}, which have no log. They may be logs already.",
                text::number(spread.least.into())
            );
        }
        let is_concentration = measure.as_ref().is_some_and(|measure| measure.concentration);
        if is_concentration
            && file.options.scale.is_none()
            && spread.least < 0.0
            && spread.most.max(-spread.least) > 90.0
        {
            let (least, most) = (text::number(spread.least.into()), text::number(spread.most.into()));
            fail!(
                "Values from {least} to {most} are neither concentrations nor their logs. Blank any that stand for \
                 a gap, or choose the scale."
            );
        }
        self.fill(file, merged);
        for (drug, name) in self.screen.drugs.iter().enumerate() {
            limits::check_magnitude(largest(self.screen.response(drug))).map_err(|error| error.within(name))?;
        }
        if is_phenotype {
            self.notes.push("Its values are 0 and 1, so it is a ready phenotype.".into());
            return Ok(Some(Direction::High));
        }
        self.name_unit(measure.as_ref(), spread);
        let of_viability = format.measures_viability().then_some(Direction::Low);
        Ok(measure.and_then(|measure| measure.sensitive).filter(|_| is_stated).or(of_viability))
    }

    /// Takes the log if need be, and then the mean of repeats.
    fn fill(&mut self, file: &File, merged: &[usize]) {
        let (content, width) = (file.content, file.content.columns.len());
        let first = content.exact.iter().enumerate().map(|(cell, &value)| (cell / width, cell % width, value));
        let repeats = content.repeats.iter().map(|&(row, column, value)| (row as usize, column as usize, value));
        let entries = first.chain(repeats).filter(|entry| !entry.2.is_nan()).map(|(row, column, value)| {
            if file.orientation == Orientation::Rows {
                (merged[row], column, value)
            } else {
                (merged[column], row, value)
            }
        });
        let mut floors = vec![f64::NAN; self.drugs.len()];
        entries
            .clone()
            .filter(|entry| entry.2 > 0.0)
            .for_each(|(_, drug, value)| floors[drug] = floors[drug].min(value));
        let mut values = DMatrix::from_element(self.samples.len(), self.drugs.len(), f64::NAN);
        let (mut counts, mut zeros) = (FxHashMap::<(usize, usize), f64>::default(), 0);
        for (sample, drug, mut value) in entries {
            if self.scale == Scale::Log {
                zeros += usize::from(value == 0.0);
                value = libm::log(if value == 0.0 { floors[drug] } else { value });
            }
            let mean = &mut values[(sample, drug)];
            if mean.is_nan() {
                *mean = value;
            } else {
                let count = counts.entry((sample, drug)).or_insert(1.0);
                *count += 1.0;
                *mean += (value - *mean) / *count;
            }
        }
        self.screen.values = values;
        if !counts.is_empty() {
            let mean = if self.scale == Scale::Log { "the mean of their logs" } else { "their mean" };
            self.notes.push(format!(
                "Sample–drug pairs with repeated values, combined by {mean}: {}.",
                text::count(counts.len())
            ));
        }
        if zeros > 0 {
            self.notes
                .push(format!("Zeros, raised to the drug's least positive value for the log: {}.", text::count(zeros)));
        }
    }

    fn name_unit(&mut self, measure: Option<&Measure>, spread: Spread) {
        let unit = measure.map_or("response", |measure| &measure.unit);
        let was_logged = measure.is_some_and(|measure| measure.concentration) && spread.least < 0.0;
        self.screen.unit = match self.scale {
            Scale::Log => format!("ln {unit}"),
            Scale::AsIs if was_logged => format!("log {unit}"),
            Scale::AsIs => unit.into(),
        };
        let is_skewed = || {
            let some: Vec<f64> =
                self.screen.values.iter().step_by(self.screen.values.len() / 100_000 + 1).copied().collect();
            let [low, middle, high] = quantiles(&some, [0.05, 0.5, 0.95]);
            high > 300.0 * low && high > 10.0 * middle
        };
        if self.scale == Scale::Log {
            self.notes.push(format!("The natural log of {unit} was taken. If it is a log already, change the scale."));
        } else if was_logged {
            self.notes.push(format!("{unit} has negative values here, so it is a log already and gets no other."));
        } else if measure.is_none() && spread.least > 0.0 && is_skewed() {
            self.notes
                .push("The values span orders of magnitude. If they are concentrations, set the scale to log.".into());
        }
    }

    fn read_classes(&mut self) -> Result<Option<Direction>> {
        let is_outcome = |labels: &Labels| !directory::is_alias(labels) && !headers::describes_row(&labels.header);
        let (candidates, others): (Vec<Labels>, _) =
            std::mem::take(&mut self.samples.labels).into_iter().partition(is_outcome);
        let phenotypes: Vec<Phenotype> = candidates.iter().filter_map(Phenotype::of).collect();
        if phenotypes.is_empty() {
            let texts = candidates.iter().take(1).flat_map(|labels| &labels.texts).filter(|text| !text.is_empty());
            let seen: Vec<_> = texts.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
            let hint = if seen.is_empty() {
                String::new()
            } else {
                format!(" {} has {}.", candidates[0].header, text::list(&seen, 6))
            };
            fail!("It has no numbers, and no phenotype of just two classes.{hint}");
        }
        self.samples.labels = others;
        self.drugs =
            Axis { names: phenotypes.iter().map(|phenotype| phenotype.name.clone()).collect(), ..Axis::default() };
        self.screen.drugs = distinct(&self.drugs.names, None);
        self.screen.values =
            DMatrix::from_fn(self.samples.len(), phenotypes.len(), |sample, drug| phenotypes[drug].values[sample]);
        for Phenotype { name, classes: [zero, one], .. } in &phenotypes {
            self.notes.push(format!("{name}: {one} is 1 (high) and {zero} is 0 (low)."));
        }
        Ok(phenotypes.iter().all(|phenotype| phenotype.is_plain).then_some(Direction::High))
    }
}

/// Rows with the same name and id are repeats of one sample. Also returns where each row went.
fn merge_repeated_rows(axis: &Axis) -> (Axis, Vec<usize>) {
    let ids: Vec<&Labels> = axis
        .labels
        .iter()
        .filter(|labels| headers::SAMPLE_ID.has(&labels.header) || headers::TISSUE.has(&labels.header))
        .collect();
    let (mut positions, mut firsts) = (FxHashMap::default(), Vec::new());
    let place = |row: usize| {
        let key: Vec<&String> = ids.iter().map(|labels| &labels.texts[row]).chain([&axis.names[row]]).collect();
        *positions.entry(key).or_insert_with(|| {
            firsts.push(row);
            firsts.len() - 1
        })
    };
    let merged = (0..axis.len()).map(place).collect();
    (axis.select(&firsts), merged)
}
