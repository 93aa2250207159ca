//! Likely partners for names that matched nothing. They are offered to the user, and never applied.

use rustc_hash::FxHashMap;

use super::pairing::stem;

/// How many candidates one name is compared with.
const MOST: usize = 200;

/// For each name, the likest of the candidates. Names with different digits are different lines, however alike.
pub fn suggest<'a>(names: &[&String], candidates: &[&'a String]) -> Vec<Option<&'a String>> {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let mut groups = FxHashMap::<String, Vec<(String, &String)>>::default();
    candidates.iter().for_each(|&name| groups.entry(digits(name)).or_default().push((stem(name), name)));
    let best = |name: &&String| {
        let own: String = stem(name).chars().take(60).collect();
        let likeness = |other: &str| {
            let contained = own.len().min(other.len()) >= 4 && (own.contains(other) || other.contains(&own));
            strsim::normalized_damerau_levenshtein(&own, other).max(if contained { 0.8 } else { 0.0 })
        };
        let group = groups.get(&digits(name))?.iter().filter(|(other, _)| other.len() <= 60).take(MOST);
        let scored = group.map(|(other, name)| (likeness(other), *name)).filter(|scored| scored.0 >= 0.8);
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    };
    names.iter().map(best).collect()
}
