//! Names of samples, drugs and genes.

/// A name without its case and punctuation. Two distinct names can fold alike, so an exact match comes first.
pub fn fold(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The position of the name spelt as `wanted`, or else of the only one that folds like it.
pub fn find(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name == wanted).or_else(|| {
        let wanted = fold(wanted);
        let mut alike = (0..names.len()).filter(|&index| fold(&names[index]) == wanted);
        alike.next().filter(|_| alike.next().is_none())
    })
}
