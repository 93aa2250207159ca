//! A response that is two classes, such as "sensitive" and "resistant".

use crate::data::Factor;
use crate::data::names::fold;
use crate::read::Labels;

const RESPONDING: [&str; 9] =
    ["sensitive", "responder", "responders", "responsive", "response", "sens", "s", "crpr", "positive"];

pub(super) struct Phenotype {
    pub name: String,
    /// The classes that become 0 and 1.
    pub classes: [String; 2],
    /// Whether the words themselves say that the second class is the one of interest.
    pub is_plain: bool,
    pub values: Vec<f64>,
}

impl Phenotype {
    /// If the labels have just two values, in whatever case.
    pub fn of(labels: &Labels) -> Option<Self> {
        let lower: Vec<String> = labels.texts.iter().map(|text| text.to_lowercase()).collect();
        let factor = Factor::from_labels(lower.iter().map(|text| Some(text.as_str()).filter(|text| !text.is_empty())));
        let [first, second] = &factor.levels[..] else { return None };
        let responds = |class: &str, other: &str| {
            let is_negated =
                ["non", "not", "no", "in"].iter().any(|not| fold(other) == format!("{not}{}", fold(class)));
            class.ends_with('+')
                || RESPONDING.contains(&fold(class).as_str())
                || is_negated
                || other == "resistant"
                || other == "nr"
        };
        let verdicts = (responds(first, second), responds(second, first));
        let one = u32::from(verdicts != (true, false));
        let spelt =
            |code: u32| factor.codes.iter().position(|&found| found == Some(code)).map(|at| labels.texts[at].clone());
        Some(Self {
            name: labels.header.clone(),
            classes: [spelt(1 - one)?, spelt(one)?],
            is_plain: verdicts.0 != verdicts.1,
            values: factor.codes.iter().map(|code| code.map_or(f64::NAN, |code| (code == one).into())).collect(),
        })
    }
}
