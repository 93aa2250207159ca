//! The cohort's samples under all the names that the sample tables give them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::{Names, Outcome, Reach, exact, folded, index, outline, pair};
use crate::data::names::fold;
use crate::read::{Axis, Labels, headers};

pub struct Directory<'a> {
    samples: Vec<Names>,
    manual: &'a [String],
    tables: Vec<Table>,
}

struct Table {
    outcomes: Vec<Outcome>,
    /// The row of each of the cohort's samples.
    rows: Vec<Option<usize>>,
    indexes: [FxHashMap<String, Option<usize>>; 3],
}

const SPELLINGS: [super::pairing::Spelling; 3] = [exact, outline, folded];

impl<'a> Directory<'a> {
    pub fn new(own: Vec<Names>, tables: &[&Axis], manual: &'a [String]) -> Self {
        let entries: Vec<Vec<Names>> = tables.iter().map(|table| names_in(table)).collect();
        let unlinked = |entries: &Vec<Names>| Table {
            outcomes: Vec::new(),
            rows: vec![None; own.len()],
            indexes: SPELLINGS.map(|spell| index(entries, Reach::Aliases, spell)),
        };
        let mut directory = Self { tables: entries.iter().map(unlinked).collect(), samples: own, manual };
        // One table's ids may be the way into another, in whichever order the two were given.
        for _ in 0..tables.len().min(3) {
            for (table, entries) in directory.tables.iter_mut().zip(&entries) {
                table.link(&mut directory.samples, entries, manual);
            }
        }
        directory
    }

    pub fn table_outcomes(&self, table: usize) -> Vec<Outcome> {
        self.tables[table].outcomes.clone()
    }

    pub fn locate(&self, axis: &Axis) -> Vec<Outcome> {
        let differ =
            |sample: usize, entry: usize| self.tables.iter().any(|table| table.tells_apart(sample, &axis.names[entry]));
        pair(&self.samples, &names_in(axis), self.manual, &differ)
    }

    pub fn names(&self, sample: usize) -> impl Iterator<Item = &String> {
        [&self.samples[sample].own].into_iter().chain(&self.samples[sample].aliases)
    }
}

impl Table {
    fn link(&mut self, samples: &mut [Names], entries: &[Names], manual: &[String]) {
        self.outcomes = pair(samples, entries, manual, &|_, _| false);
        let with_synonyms = index(entries, Reach::Synonyms, exact);
        for (row, names) in entries.iter().enumerate() {
            let Some(sample) = self.outcomes[row].position() else { continue };
            if self.rows[sample].replace(row).is_none() {
                let unshared =
                    |index: &FxHashMap<String, Option<usize>>, name: &String| index.get(name) == Some(&Some(row));
                let aliases = [&names.own].into_iter().chain(&names.aliases);
                samples[sample].aliases.extend(aliases.filter(|name| unshared(&self.indexes[0], name)).cloned());
                samples[sample]
                    .synonyms
                    .extend(names.synonyms.iter().filter(|name| unshared(&with_synonyms, name)).cloned());
            }
        }
    }

    /// Whether this table lists the name as another sample, or as several.
    fn tells_apart(&self, sample: usize, name: &str) -> bool {
        let found = self.indexes.iter().zip(SPELLINGS).find_map(|(index, spell)| index.get(&spell(name)));
        self.rows[sample].zip(found).is_some_and(|(row, found)| *found != Some(row))
    }
}

/// Whether these labels are further names of the samples, and so no annotation.
pub fn is_alias(labels: &Labels) -> bool {
    reach(labels).is_some()
}

fn reach(labels: &Labels) -> Option<Reach> {
    let header = fold(&labels.header);
    if header.starts_with("patient") && headers::SAMPLE.has(&header) || headers::SYNONYMS.has(&header) {
        return Some(Reach::Synonyms);
    }
    let known = || labels.texts.iter().filter(|text| !text.is_empty());
    let is_distinct = || 10 * known().collect::<FxHashSet<_>>().len() > 8 * known().count();
    if [headers::SAMPLE, headers::SAMPLE_ID, headers::SAMPLE_ALIAS].iter().any(|list| list.has(&header)) {
        return is_distinct().then_some(Reach::Aliases);
    }
    let is_name = ["id", "name", "identifier", "accession", "barcode"].iter().any(|end| header.ends_with(end));
    let of_another = ["parent", "normal", "match", "tissue"].iter().any(|word| header.contains(word));
    // Small numbers are row numbers, which would match lines such as 697.
    let is_numbering = || known().all(|text| text.len() < 7 && text.parse::<f64>().is_ok());
    (is_name && !of_another && is_distinct() && !is_numbering()).then_some(Reach::Synonyms)
}

pub fn names_in(axis: &Axis) -> Vec<Names> {
    let mut entries: Vec<Names> = axis.names.iter().map(|name| Names::only(name)).collect();
    for labels in &axis.labels {
        let Some(reach) = reach(labels) else { continue };
        for (names, text) in entries.iter_mut().zip(&labels.texts).filter(|(_, text)| !text.is_empty()) {
            match reach {
                Reach::Synonyms => names.synonyms.extend(text.split([';', ',', '|']).map(|name| name.trim().into())),
                _ => names.aliases.extend(text.split(';').map(|name| name.trim().into())),
            }
        }
    }
    entries
}
