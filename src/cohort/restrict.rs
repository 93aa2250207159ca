//! Conditions that narrow the cohort, such as "tissue = lung".

use std::collections::{BTreeMap, BTreeSet};

use super::annotations::{same_label, unknown};
use crate::data::names;
use crate::read::Labels;
use crate::{Result, fail, text};

/// Whether each sample is kept. Several "=" on one annotation are alternatives; all other conditions must hold. A
/// sample whose annotation is unknown meets no condition on it.
pub(super) fn select(
    conditions: &[String],
    columns: &[Labels],
    tissue: Option<usize>,
    samples: &[String],
) -> Result<Vec<bool>> {
    let headers: Vec<String> = columns.iter().map(|column| column.header.clone()).collect();
    let (mut kept, mut alternatives) = (vec![true; samples.len()], BTreeMap::new());
    for condition in conditions {
        let is_sign = |letter: char| "=!<>".contains(letter);
        let Some(start) = condition.find(is_sign) else {
            fail!("\"{condition}\" is not a condition like \"tissue = lung\".")
        };
        let (name, rest) = (condition[..start].trim(), &condition[start..]);
        let (sign, wanted) = rest.split_at(rest.find(|letter| !is_sign(letter)).unwrap_or(rest.len()));
        let column = tissue.filter(|_| name.eq_ignore_ascii_case("tissue")).or_else(|| names::find(&headers, name));
        let texts = match column {
            Some(column) => &columns[column].texts,
            None if name.eq_ignore_ascii_case("sample") => samples,
            None => fail!("{}", unknown(name, &headers)),
        };
        let meets = test(texts, sign, wanted.trim()).map_err(|error| error.within(condition))?;
        if matches!(sign, "=" | "==") {
            let any: &mut Vec<bool> = alternatives.entry(column).or_insert_with(|| vec![false; samples.len()]);
            any.iter_mut().zip(meets).for_each(|(any, meets)| *any |= meets);
        } else {
            kept.iter_mut().zip(meets).for_each(|(kept, meets)| *kept &= meets);
        }
    }
    Ok((0..samples.len()).map(|sample| kept[sample] && alternatives.values().all(|any| any[sample])).collect())
}

fn test(texts: &[String], sign: &str, wanted: &str) -> Result<Vec<bool>> {
    let (label, bound) = (same_label(wanted), wanted.parse::<f64>().ok());
    let is_equal = |text: &String| same_label(text) == label || bound.is_some() && text.parse().ok() == bound;
    let compare: fn(&f64, &f64) -> bool = match sign {
        "=" | "==" | "!=" if !texts.iter().any(is_equal) => {
            let seen: Vec<&String> =
                texts.iter().filter(|text| !text.is_empty()).collect::<BTreeSet<_>>().into_iter().collect();
            fail!("no sample has that value. They have {}.", text::list(&seen, 30))
        }
        "=" | "==" | "!=" => {
            return Ok(texts.iter().map(|text| !text.is_empty() && is_equal(text) == (sign != "!=")).collect());
        }
        "<" => f64::lt,
        "<=" => f64::le,
        ">" => f64::gt,
        ">=" => f64::ge,
        _ => fail!("{sign} is not one of =, !=, <, <=, > and >=."),
    };
    let Some(bound) = bound else { fail!("{sign} needs a number.") };
    Ok(texts.iter().map(|text| text.parse().is_ok_and(|number| compare(&number, &bound))).collect())
}
