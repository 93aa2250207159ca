//! Numbers as people read them in sentences, tables and labels.

/// `12,345`
pub fn count(number: usize) -> String {
    large_count(number as u64)
}

/// [`count`] for what may not fit a browser's 32-bit `usize`.
pub fn large_count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 drug`, `1,200 drugs`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits, which also suits p-values: `12.3`, `0.0456`, `7.8e-9`. NaN is a dash.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "–".into(),
        0.0 => "0".into(),
        size if !(1e-3..1e6).contains(&size) => format!("{value:.1e}"),
        size => format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize),
    }
}

/// `0.123` as `12%`, with a decimal near 0 and 100 so that "some" never reads as none or all.
pub fn percent(share: f64) -> String {
    let near_an_end = share != 0.0 && share != 1.0 && !(0.01..=0.99).contains(&share);
    if share.is_nan() { "–".into() } else { format!("{:.*}%", usize::from(near_an_end), 100.0 * share) }
}

/// `a`, `a and b`, `a, b and c`, or past `most` of them, `a, b and 7 more`.
pub fn list(names: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<String> = names.iter().take(most).map(|name| name.as_ref().into()).collect();
    if names.len() > most {
        shown.push(format!("{} more", count(names.len() - most)));
    }
    match shown.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => shown.concat(),
    }
}

/// `Drugs left out: 3 (a, b and c).`, if there are any.
pub fn listed(what: &str, names: &[impl AsRef<str>]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{what}: {} ({}).", count(names.len()), list(names, 5)))
}

/// A message without its mentions of command-line flags, "(--drug)", which mean nothing on the page.
pub fn without_flags(message: impl std::fmt::Display) -> String {
    let message = message.to_string();
    let mut parts = message.split(" (--");
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |text, part| text + part.split_once(')').map_or(part, |(_, rest)| rest))
}
