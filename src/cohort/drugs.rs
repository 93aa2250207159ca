//! Targets, mechanisms and relatedness of the screen's drugs.

use rustc_hash::FxHashMap;

use super::pairing::{How, Names, Outcome, pair};
use super::{File, distinct};
use crate::data::names::fold;
use crate::data::{BitSet, DrugInfo, DrugTable};
use crate::read::{Axis, Labels, Spread, headers};
use crate::{Result, fail};

/// These say that the mechanism is not known, so they relate no drugs.
const VAGUE: [&str; 8] = [
    "other",
    "unclassified",
    "unknown",
    "notdefined",
    "misc",
    "screeninghit",
    "naturalproduct",
    "productofdiversityorientedsynthesis",
];

pub(super) struct Drugs<'a> {
    /// Distinct. A drug that the screen knows only by an id takes its name from a drug table.
    pub names: Vec<String>,
    pub table: DrugTable,
    /// As the response file has them.
    spelt: Vec<String>,
    manual: &'a [String],
}

impl<'a> Drugs<'a> {
    pub fn new(names: Vec<String>, axis: &Axis, manual: &'a [String]) -> Self {
        let mut drugs: Vec<DrugInfo> =
            axis.names.iter().map(|name| DrugInfo { compound: compound(name).into(), ..DrugInfo::default() }).collect();
        let descriptions = Descriptions::of(axis);
        drugs.iter_mut().enumerate().for_each(|(row, info)| descriptions.add(row, info));
        Self { spelt: names.clone(), names, table: DrugTable { drugs, related: None }, manual }
    }

    /// Returns an outcome for each of the screen's drugs, whose position is a row of the table.
    pub fn add_table(&mut self, table: &Axis) -> Vec<Outcome> {
        let descriptions = Descriptions::of(table);
        let (mut entries, groups) = group(&table.names);
        for (entry, rows) in entries.iter_mut().zip(&groups) {
            entry.synonyms = rows.iter().flat_map(|&row| descriptions.synonyms(row)).collect();
        }
        let id_columns =
            table.labels.iter().filter(|labels| headers::DRUG_ID.has(&labels.header) || labels.header == "IDs");
        let ids: FxHashMap<&str, usize> =
            id_columns.flat_map(|labels| labels.texts.iter().map(String::as_str).zip(0..)).collect();
        let mut outcomes = self.locate(&entries);
        let mut renamed = self.names.clone();
        for (drug, outcome) in outcomes.iter_mut().enumerate() {
            let info = &mut self.table.drugs[drug];
            if let Outcome::Matched(entry, how) = *outcome {
                groups[entry].iter().for_each(|&row| descriptions.add(row, info));
                add_new(&mut info.synonyms, Some(entries[entry].own.clone()).filter(|name| *name != info.compound));
                *outcome = Outcome::Matched(groups[entry][0], how);
            } else if let Some(&row) = ids.get(id(&self.spelt[drug])) {
                descriptions.add(row, info);
                add_new(&mut info.synonyms, [self.spelt[drug].clone()]);
                (info.compound, renamed[drug]) = (table.names[row].clone(), table.names[row].clone());
                *outcome = Outcome::Matched(row, How::Alias);
            }
        }
        self.names = distinct(&renamed, Some(&self.spelt));
        outcomes
    }

    /// A 1 bars the column's drug from the row's controls. Returns an outcome for each drug, among the rows.
    pub fn add_related(&mut self, file: &File) -> Result<Vec<Outcome>> {
        let content = file.content;
        if !Spread::overall(&content.rows.spreads).within(0.0, 1.0) {
            fail!("A matrix of related drugs may hold only 0 and 1.");
        }
        let [rows, columns] = [&content.rows, &content.columns].map(|axis| {
            let entries: Vec<Names> = axis.names.iter().map(|name| Names::only(name)).collect();
            let own: Vec<Names> = self.spelt.iter().map(|name| Names::only(name)).collect();
            let by_name = reverse(&pair(&own, &entries, self.manual, &|_, _| false), own.len());
            let either = |(own, compound): (Outcome, Outcome)| if own.position().is_some() { own } else { compound };
            by_name.into_iter().zip(self.locate(&entries)).map(either).collect::<Vec<_>>()
        });
        if [&rows, &columns].iter().any(|side| side.iter().all(|outcome| outcome.position().is_none())) {
            fail!("Its rows and its columns should both name the screen's drugs, such as {}.", self.names[0]);
        }
        let count = self.names.len();
        let related = self.table.related.get_or_insert_with(|| vec![BitSet::empty(count); count]);
        for (barred, row) in related.iter_mut().zip(&rows).filter_map(|(barred, row)| Some((barred, row.position()?))) {
            let values = &content.exact[row * content.columns.len()..];
            *barred = barred.union(&BitSet::from_fn(count, |drug| {
                columns[drug].position().is_some_and(|column| values[column] == 1.0)
            }));
        }
        Ok(rows)
    }

    /// Spells each compound one way, so that its repeats are known as such.
    pub fn finish(mut self) -> (Vec<String>, DrugTable) {
        let mut spellings = FxHashMap::default();
        for info in &mut self.table.drugs {
            info.compound = spellings.entry(info.compound.to_lowercase()).or_insert(info.compound.clone()).clone();
        }
        (self.names, self.table)
    }

    /// The entry for each drug's compound.
    fn locate(&self, entries: &[Names]) -> Vec<Outcome> {
        let (compounds, groups) = group(&self.table.drugs.iter().map(|info| info.compound.clone()).collect::<Vec<_>>());
        let found = reverse(&pair(&compounds, entries, self.manual, &|_, _| false), compounds.len());
        let mut outcomes = vec![Outcome::Unmatched; self.names.len()];
        groups.iter().zip(found).for_each(|(drugs, found)| drugs.iter().for_each(|&drug| outcomes[drug] = found));
        outcomes
    }
}

/// From an outcome for each of a file's entries to one for each of ours.
fn reverse(outcomes: &[Outcome], ours: usize) -> Vec<Outcome> {
    let mut reversed = vec![Outcome::Unmatched; ours];
    for (entry, outcome) in outcomes.iter().enumerate() {
        if let Outcome::Matched(position, how) = *outcome {
            reversed[position] = Outcome::Matched(entry, how);
        }
    }
    reversed
}

/// The distinct compounds, and the positions at which each stands.
fn group(names: &[String]) -> (Vec<Names>, Vec<Vec<usize>>) {
    let (mut entries, mut groups, mut known) = (Vec::new(), Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (position, name) in names.iter().map(|name| compound(name)).enumerate() {
        let group = *known.entry(name.to_lowercase()).or_insert(entries.len());
        if group == entries.len() {
            entries.push(Names::only(name));
            groups.push(Vec::new());
        }
        groups[group].push(position);
    }
    (entries, groups)
}

/// Without an id in brackets: `ERLOTINIB (GDSC2:1168)`, `Erlotinib (1168)`.
fn compound(name: &str) -> &str {
    let is_id = |id: &str| !id.contains(' ') && (id.contains(':') || id.parse::<u32>().is_ok());
    name.strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("))
        .filter(|(_, id)| is_id(id))
        .map_or(name, |(name, _)| name)
}

/// The id in DepMap's `GDSC:1047` or gdsctools' `Drug_1047_IC50`.
fn id(name: &str) -> &str {
    let marks = ["GDSC:", "GDSC1:", "GDSC2:", "CTRP:", "Drug_"];
    marks.iter().find_map(|mark| name.strip_prefix(mark)).map_or(name, |id| id.trim_end_matches("_IC50"))
}

/// The columns that describe drugs.
struct Descriptions<'a> {
    synonyms: Option<&'a Labels>,
    targets: Option<&'a Labels>,
    mechanisms: Option<&'a Labels>,
}

impl<'a> Descriptions<'a> {
    fn of(axis: &'a Axis) -> Self {
        Self {
            synonyms: axis.find(headers::SYNONYMS),
            targets: axis.find(headers::TARGET),
            mechanisms: axis.find(headers::MECHANISM).or(axis.find(headers::GROUP)),
        }
    }

    fn synonyms(&self, row: usize) -> impl Iterator<Item = String> {
        parts(self.synonyms, row, &[", ", ";", "|"]).into_iter()
    }

    fn add(&self, row: usize, info: &mut DrugInfo) {
        let targets: Vec<String> =
            parts(self.targets, row, &[",", ";", "|"]).iter().flat_map(|target| family(target)).collect();
        let header = self.mechanisms.map(|labels| fold(&labels.header)).unwrap_or_default();
        // PRISM lists mechanisms with commas between them, while GDSC's pathways have commas within them.
        let mechanisms = parts(self.mechanisms, row, if header == "moa" { &[",", ";", "|"] } else { &[";", "|"] });
        add_new(&mut info.mechanisms, mechanisms);
        // CTRP describes each compound in free text, which two inhibitors of one protein seldom share.
        if header.is_empty() || header == "targetoractivityofcompound" {
            add_new(&mut info.mechanisms, targets.clone());
        }
        add_new(&mut info.targets, targets);
        add_new(&mut info.synonyms, self.synonyms(row));
    }
}

fn parts(labels: Option<&Labels>, row: usize, separators: &[&str]) -> Vec<String> {
    let text = labels.map_or("", |labels| &labels.texts[row]);
    let text = separators.iter().fold(text.to_string(), |text, separator| text.replace(separator, "\n"));
    let is_vague = |part: &String| VAGUE.iter().any(|vague| fold(part).starts_with(vague));
    let parts = text.lines().map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    parts.filter(|part| !crate::read::cell::is_missing(part) && !is_vague(part)).collect()
}

/// `CDK4/6` as CDK4 and CDK6; `PI3K/MTOR` as PI3K and MTOR.
fn family(target: &str) -> Vec<String> {
    let root = target.split('/').next().unwrap_or_default().trim_end_matches(|letter: char| letter.is_ascii_digit());
    let whole = |member: &str| {
        if member.parse::<u8>().is_ok() && root.len() < target.len() {
            format!("{root}{member}")
        } else {
            member.into()
        }
    };
    target.split('/').map(str::trim).filter(|member| !member.is_empty()).map(whole).collect()
}

fn add_new(list: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for text in more {
        if list.len() < 200 && !list.contains(&text) {
            list.push(text);
        }
    }
}
