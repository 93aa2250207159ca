//! The names of a file's features: gene symbols where it has them, mended and made distinct.

use super::{File, distinct};
use crate::read::{Format, headers};
use crate::text::listed;

pub(super) fn feature_names(file: &File, notes: &mut Vec<String>) -> Vec<String> {
    let axis = file.items();
    let described = axis.labels.iter().find(|labels| {
        let are_symbols = || 10 * labels.texts.iter().filter(|text| text.contains(' ')).count() < labels.texts.len();
        let are_ids = || 2 * axis.names.iter().filter(|name| is_probe(name)).count() > axis.len();
        file.recognised.format == Format::Gct
            && labels.header.eq_ignore_ascii_case("description")
            && are_symbols()
            && are_ids()
    });
    let symbols = axis.find(headers::GENE).filter(|_| !headers::GENE.has(&axis.header) || is_probe(&axis.names[0]));
    let symbols = symbols.or(described).filter(|_| file.options.name_column.is_none());
    let mut names = axis.names.clone();
    if let Some(symbols) = symbols {
        names
            .iter_mut()
            .zip(&symbols.texts)
            .filter(|(_, symbol)| !symbol.is_empty())
            .for_each(|(name, symbol)| name.clone_from(symbol));
        notes.push(format!("Features are named by the column {}.", symbols.header));
    }

    let (mut mended, mut doubtful) = (Vec::new(), Vec::new());
    for name in &mut names {
        match as_date(name).map(gene_of_date) {
            Some(Some(gene)) => mended.push(format!("{} as {gene}", std::mem::replace(name, gene.clone()))),
            Some(None) => doubtful.push(name.clone()),
            None => {}
        }
    }
    notes.extend(listed("Gene names that a spreadsheet made into dates, restored", &mended));
    notes.extend(listed("Dates that could be more than one gene, left as they are", &doubtful));

    let unique = distinct(&names, symbols.map(|_| &axis.names[..]));
    let renamed: Vec<&String> = unique.iter().zip(&names).filter(|(new, old)| new != old).map(|(new, _)| new).collect();
    notes.extend(listed("Features with a repeated name, kept apart", &renamed));
    unique
}

fn is_probe(name: &str) -> bool {
    name.starts_with("ENS") || name.starts_with("ILMN_") || name.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The month and the number in `2-Sep`, `Sep-02`, `2.Sep` or `2024-09-02`.
fn as_date(name: &str) -> Option<(usize, u8)> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let month = |text: &str| MONTHS.iter().position(|month| month.eq_ignore_ascii_case(text)).map(|month| month + 1);
    let is_title_case = |text: &str| text.ends_with(|letter: char| letter.is_ascii_lowercase());
    let parts: Vec<&str> = name.trim_end_matches(" 00:00:00").trim_start_matches('X').split(['-', '.']).collect();
    match parts[..] {
        [year, month, day] if year.len() == 4 && year.starts_with("20") && month.len() == 2 => {
            Some((month.parse().ok()?, day.parse().ok()?))
        }
        [day, word] | [day, word, _] if month(word).is_some() => Some((month(word)?, day.parse().ok()?)),
        [word, day] if is_title_case(word) => Some((month(word)?, day.parse().ok()?)),
        _ => None,
    }
}

/// `1-Mar` and `2-Mar` are left, because MARC1 and MARC2 become the same dates as MARCH1 and MARCH2.
fn gene_of_date(date: (usize, u8)) -> Option<String> {
    match date {
        (3, number @ 3..=11) => Some(format!("MARCH{number}")),
        (9, number @ 1..=14) => Some(format!("SEPT{number}")),
        (9, 15) => Some("SEP15".into()),
        (12, 1) => Some("DEC1".into()),
        _ => None,
    }
}
