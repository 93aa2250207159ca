//! What a user should know about a screen before trusting it: gaps, caps and look-alike names.

use rustc_hash::FxHashMap;

use super::Responses;
use crate::data::Direction;
use crate::data::names::fold;
use crate::stats::summary::extent;
use crate::text::listed;

impl Responses {
    pub(super) fn note_oddities(&mut self) {
        let screen = &self.screen;
        let known = |values: &mut dyn Iterator<Item = &f64>| values.filter(|value| !value.is_nan()).count();
        let by_drug: Vec<usize> =
            (0..screen.drugs.len()).map(|drug| known(&mut screen.response(drug).iter())).collect();
        let by_sample: Vec<usize> = screen.values.row_iter().map(|row| known(&mut row.iter())).collect();
        let select = |names: &[String], test: &dyn Fn(usize) -> bool| -> Vec<String> {
            (0..names.len()).filter(|&index| test(index)).map(|index| names[index].clone()).collect()
        };
        let range = |drug: usize| extent(screen.response(drug).iter().copied());
        let is_piled = |drug: usize| {
            let (values, (least, most)) = (screen.response(drug), range(drug));
            let end = if screen.sensitive == Direction::Low { most } else { least };
            let at_end = values.iter().filter(|&&value| value == end).count();
            let is_graded = values.iter().any(|&value| least < value && value < most);
            is_graded && at_end >= 3 && 5 * at_end >= by_drug[drug]
        };
        let (drugs, samples) = (&screen.drugs, &screen.samples);
        let notes = [
            ("Drugs without any value, left out", select(drugs, &|drug| by_drug[drug] == 0)),
            ("Samples without any value, left out", select(samples, &|sample| by_sample[sample] == 0)),
            (
                "Drugs that are over 90% gaps, kept",
                select(drugs, &|drug| by_drug[drug] > 0 && 10 * by_drug[drug] < samples.len()),
            ),
            (
                "Samples that are over 90% gaps, kept",
                select(samples, &|sample| by_sample[sample] > 0 && 10 * by_sample[sample] < drugs.len()),
            ),
            (
                "Drugs with one value for all samples",
                select(drugs, &|drug| by_drug[drug] > 1 && range(drug).0 == range(drug).1),
            ),
            (
                "Drugs with a fifth or more of their values piled up at the resistant end, as at the highest dose",
                select(drugs, &is_piled),
            ),
            ("Drugs that share a name, kept apart", select(drugs, &|drug| drugs[drug] != self.drugs.names[drug])),
            ("Drugs whose names differ only in case or punctuation, kept apart", look_alikes(&self.drugs.names)),
            ("Samples whose names differ only in case or punctuation, kept apart", look_alikes(&self.samples.names)),
            (
                "Samples that share a name, kept apart",
                select(samples, &|sample| samples[sample] != self.samples.names[sample]),
            ),
        ];
        self.notes.extend(notes.iter().filter_map(|(what, names)| listed(what, names)));
    }
}

fn look_alikes(names: &[String]) -> Vec<String> {
    let mut firsts = FxHashMap::default();
    let alike = names.iter().map(|name| (*firsts.entry(fold(name)).or_insert(name), name));
    alike.filter(|(first, name)| first != name).map(|(first, name)| format!("{first} / {name}")).collect()
}
