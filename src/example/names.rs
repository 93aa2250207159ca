//! Invented names that can be pronounced.

const CONSONANTS: &[u8] = b"BDFGHJLMNPRSVZ";
const VOWELS: &[u8] = b"AEIOU";

/// Five letters, distinct for the first 68,600 numbers.
fn word(number: usize) -> String {
    // A stride with no factor in common with their count makes neighbours look unalike.
    let mut rest = (number % 68_600) * 26_203 % 68_600;
    let letter = |letters: &[u8]| {
        let letter = letters[rest % letters.len()];
        rest /= letters.len();
        char::from(letter)
    };
    [CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS].map(letter).iter().collect()
}

pub fn gene(number: usize) -> String {
    format!("{}{}", word(number), 1 + number % 9 + 9 * (number / 68_600))
}

pub fn drug(number: usize) -> String {
    const ENDINGS: [&str; 6] = ["anib", "isib", "ostat", "axel", "atrex", "ulin"];
    let word = word(number + 30_000);
    format!("{}{}{}", &word[..1], word[1..].to_lowercase(), ENDINGS[number % ENDINGS.len()])
}

pub fn line(number: usize) -> String {
    format!("SIM-{:03}", number + 1)
}
