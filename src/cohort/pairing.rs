//! Which name in a file is which in the cohort.
//!
//! Ever looser spellings are tried in turn. A spelling counts only if one entry on each side has it, so two names in
//! one file are never merged, and a name that could be either of two is left out.

use rustc_hash::FxHashMap;

use crate::data::names::{ccle_tissue, fold};

/// All the names of one sample or drug.
#[derive(Debug, Clone, Default)]
pub struct Names {
    pub own: String,
    pub aliases: Vec<String>,
    /// Too loose to match one another: two samples may share a patient or a nickname.
    pub synonyms: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    /// To this position in the cohort.
    Matched(usize, How),
    Unmatched,
    /// It could be this sample, which has no match in the file, but so could another name or another sample.
    Ambiguous(usize),
    /// The file has this very name more than once.
    Repeated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum How {
    Manual,
    Exact,
    Spelling,
    Alias,
}

impl Outcome {
    pub fn position(self) -> Option<usize> {
        if let Self::Matched(position, _) = self { Some(position) } else { None }
    }
}

impl Names {
    pub fn only(name: &str) -> Self {
        Self { own: name.into(), ..Self::default() }
    }

    fn up_to(&self, reach: Reach) -> impl Iterator<Item = &String> {
        let aliases = self.aliases.iter().filter(move |_| reach != Reach::Own);
        [&self.own].into_iter().chain(aliases).chain(self.synonyms.iter().filter(move |_| reach == Reach::Synonyms))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Own,
    Aliases,
    Synonyms,
}

pub(super) type Spelling = fn(&str) -> String;

pub(super) fn exact(name: &str) -> String {
    name.into()
}

/// Without the `X` that R puts before a digit, or the `.0` that pandas puts after a whole number.
fn bare(name: &str) -> &str {
    let name =
        name.strip_prefix('X').filter(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit())).unwrap_or(name);
    name.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(name)
}

/// Keeps where the punctuation stands: R's `KM.H2` is `KM-H2` and not `KMH-2`.
pub(super) fn outline(name: &str) -> String {
    bare(name).to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), ".")
}

pub(super) fn folded(name: &str) -> String {
    fold(bare(name))
}

/// Without CCLE's tissue, or what follows the sample's part of a TCGA barcode.
pub(super) fn stem(name: &str) -> String {
    let barcode = name.get(..15).filter(|_| name.starts_with("TCGA"));
    folded(ccle_tissue(name).map(|(line, _)| line).or(barcode).unwrap_or(name))
}

/// The entry that has each spelling, or `None` where several have it.
pub(super) fn index(entries: &[Names], reach: Reach, spell: Spelling) -> FxHashMap<String, Option<usize>> {
    let mut index = FxHashMap::default();
    for (position, names) in entries.iter().enumerate() {
        for key in names.up_to(reach).map(|name| spell(name)).filter(|key| !key.is_empty()) {
            index
                .entry(key)
                .and_modify(|held: &mut Option<_>| *held = held.filter(|&held| held == position))
                .or_insert(Some(position));
        }
    }
    index
}

/// How the cohort's side and the file's side are spelt in each turn. Only one side at a time loses its tissue, because
/// `TT_THYROID` is not `TT_OESOPHAGUS`.
const TURNS: [[(Reach, Spelling); 2]; 11] = [
    [(Reach::Own, exact), (Reach::Own, exact)],
    [(Reach::Own, outline), (Reach::Own, outline)],
    [(Reach::Aliases, exact), (Reach::Aliases, exact)],
    [(Reach::Aliases, outline), (Reach::Aliases, outline)],
    [(Reach::Aliases, folded), (Reach::Aliases, folded)],
    [(Reach::Aliases, stem), (Reach::Aliases, folded)],
    [(Reach::Aliases, folded), (Reach::Aliases, stem)],
    [(Reach::Synonyms, outline), (Reach::Aliases, outline)],
    [(Reach::Aliases, outline), (Reach::Synonyms, outline)],
    [(Reach::Synonyms, folded), (Reach::Aliases, folded)],
    [(Reach::Aliases, folded), (Reach::Synonyms, folded)],
];

/// An outcome for each of the file's entries. `differ` knows of pairs (cohort, file) that are not the same thing.
pub fn pair(
    cohort: &[Names],
    file: &[Names],
    manual: &[String],
    differ: &dyn Fn(usize, usize) -> bool,
) -> Vec<Outcome> {
    let (mut outcomes, mut taken, mut open) =
        (vec![Outcome::Unmatched; file.len()], vec![false; cohort.len()], vec![true; file.len()]);
    for (from, to) in manual.iter().filter_map(|line| manual_match(line)) {
        let target = cohort.iter().position(|names| names.own == to).filter(|&target| !taken[target]);
        if let Some(entry) = occurrence(file, from).filter(|&entry| open[entry] && (target.is_some() || to.is_empty()))
        {
            open[entry] = false;
            target
                .into_iter()
                .for_each(|target| (outcomes[entry], taken[target]) = (Outcome::Matched(target, How::Manual), true));
        }
    }
    for (turn, [ours, theirs]) in TURNS.into_iter().enumerate() {
        if !open.contains(&true) || !taken.contains(&false) {
            break;
        }
        let (our_index, their_index) = (index(cohort, ours.0, ours.1), index(file, theirs.0, theirs.1));
        let free = (0..cohort.len()).filter(|&position| !taken[position]);
        let spell = |position: usize| cohort[position].up_to(ours.0).map(move |name| (ours.1(name), position));
        let free: FxHashMap<String, usize> = free.flat_map(spell).collect();
        let (mut claims, mut claimants) = (Vec::new(), vec![0; cohort.len()]);
        for entry in (0..file.len()).filter(|&entry| open[entry]) {
            let keys: Vec<String> = file[entry].up_to(theirs.0).map(|name| theirs.1(name)).collect();
            let Some(&candidate) = keys.iter().find_map(|key| free.get(key)) else { continue };
            let mut targets = keys.iter().filter_map(|key| their_index.get(key)?.and(*our_index.get(key)?));
            match targets.next() {
                Some(target) if taken[target] || turn > 0 && differ(target, entry) => {}
                Some(target) if targets.all(|other| other == target) => {
                    claims.push((entry, target));
                    claimants[target] += 1;
                }
                _ => outcomes[entry] = Outcome::Ambiguous(candidate),
            }
        }
        for (entry, target) in claims {
            let alike = stem(&file[entry].own) == stem(&cohort[target].own);
            let how = if turn == 0 {
                How::Exact
            } else if alike {
                How::Spelling
            } else {
                How::Alias
            };
            outcomes[entry] =
                if claimants[target] == 1 { Outcome::Matched(target, how) } else { Outcome::Ambiguous(target) };
            (open[entry], taken[target]) = (claimants[target] > 1, claimants[target] == 1);
        }
    }
    let own = index(file, Reach::Own, exact);
    for (outcome, names) in outcomes.iter_mut().zip(file) {
        if outcome.position().is_none() && own.get(&names.own) == Some(&None) {
            *outcome = Outcome::Repeated;
        } else if matches!(*outcome, Outcome::Ambiguous(candidate) if taken[candidate]) {
            *outcome = Outcome::Unmatched;
        }
    }
    outcomes
}

/// The two sides of "A = B".
pub(super) fn manual_match(line: &str) -> Option<(&str, &str)> {
    line.split_once(" = ").or_else(|| line.split_once('=')).map(|(from, to)| (from.trim(), to.trim()))
}

/// "TT #2" is the second entry called TT. A repeated name without a number means none of them.
fn occurrence(file: &[Names], name: &str) -> Option<usize> {
    let numbered =
        name.rsplit_once(" #").and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?.checked_sub(1)?)));
    let (name, number) = numbered.map_or((name, None), |(name, number)| (name, Some(number)));
    let mut found = (0..file.len()).filter(|&entry| file[entry].own == name);
    found.nth(number.unwrap_or(0)).filter(|_| number.is_some() || found.next().is_none())
}
