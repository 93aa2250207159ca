//! Protein changes and variant classes.

use crate::data::names::fold;

/// As MAF files and the Sequence Ontology name them, folded and without "variant".
const SILENT_CLASSES: [&str; 21] = [
    "silent",
    "synonymous",
    "synonymoussnv",
    "substitutioncodingsilent",
    "stopretained",
    "startretained",
    "intron",
    "intronic",
    "3utr",
    "5utr",
    "3primeutr",
    "5primeutr",
    "3flank",
    "5flank",
    "upstreamgene",
    "downstreamgene",
    "igr",
    "intergenic",
    "rna",
    "lincrna",
    "noncodingtranscriptexon",
];
/// These say where a variant is and not what it does, so they decide nothing beside another term.
const NEUTRAL_CLASSES: [&str; 4] =
    ["spliceregion", "splicepolypyrimidinetract", "noncodingtranscript", "nmdtranscript"];
const DAMAGING_WORDS: [&str; 8] =
    ["missense", "nonsense", "frameshift", "inframe", "splice", "truncating", "stopgained", "fusion"];

/// The changes listed in one cell.
pub fn changes(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '|', '/']).map(str::trim).filter(|change| !change.is_empty())
}

/// What stands before and after the first position: `V600E` is `V` and `E`.
fn around_position(change: &str) -> Option<(&str, &str)> {
    let change = change.rsplit_once("p.").map_or(change, |(_, rest)| rest).trim_matches(['(', ')']);
    let (before, rest) = change.split_at(change.find(|letter: char| letter.is_ascii_digit())?);
    Some((before, rest.trim_start_matches(|letter: char| letter.is_ascii_digit())))
}

fn is_residue(text: &str) -> bool {
    match text.as_bytes() {
        [letter] => b"ACDEFGHIKLMNPQRSTVWXY*".contains(letter),
        [first, second, third] => {
            first.is_ascii_uppercase() && second.is_ascii_lowercase() && third.is_ascii_lowercase()
        }
        _ => false,
    }
}

pub fn is_change(text: &str) -> bool {
    let by_position = around_position(text).is_some_and(|(before, after)| {
        let complex = ["fs", "del", "ins", "dup", "splice", "ext", "*", ">"].iter().any(|mark| after.contains(mark));
        // MOCA's files write a change of neighbours as MA160IS.
        let is_run = |text: &str| {
            text.len() == before.len()
                && text.len() > 1
                && (0..text.len()).all(|at| text.get(at..=at).is_some_and(is_residue))
        };
        complex
            || is_run(before) && is_run(after)
            || is_residue(before) && (is_residue(after) || after == "=" || after == "?")
    });
    let by_class = || DAMAGING_WORDS.iter().any(|word| fold(text).starts_with(word));
    by_position || text.starts_with("p.") || text.starts_with("c.") || by_class()
}

pub fn is_silent_change(change: &str) -> bool {
    let unchanged = |(before, after): (&str, &str)| is_residue(before) && before == after;
    change.trim_end_matches(')').ends_with('=') || around_position(change).is_some_and(unchanged)
}

pub fn is_silent_class(class: &str) -> bool {
    let terms = class.split(['&', ',', ';']).map(|term| fold(term).replace("variant", ""));
    let terms: Vec<String> = terms.filter(|term| !NEUTRAL_CLASSES.contains(&term.as_str())).collect();
    !terms.is_empty() && terms.iter().all(|term| SILENT_CLASSES.contains(&term.as_str()))
}
