//! The types that a parameter can have, to and from text.

use super::{Control, Source};
use crate::data::{Assay, Direction};
use crate::{Error, Result, fail};

pub trait Value {
    fn text(&self) -> String;
    fn parse(&mut self, text: &str) -> Result<()>;
    fn control(&self) -> Control;
}

/// An enum that users choose from. `Option` of it is a choice that may be left open.
pub trait Choice: Copy + PartialEq + 'static {
    /// Each variant with its command-line value and its label.
    const OPTIONS: &'static [(Self, &'static str, &'static str)];

    fn name(self) -> &'static str {
        Self::OPTIONS.iter().find(|option| option.0 == self).map_or("", |option| option.1)
    }

    fn label(self) -> &'static str {
        Self::OPTIONS.iter().find(|option| option.0 == self).map_or("", |option| option.2)
    }
}

impl Choice for Direction {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] =
        &[(Self::Low, "low", "Low values (IC50, AUC)"), (Self::High, "high", "High values (activity area)")];
}

impl Choice for Assay {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Mutation, "mutation", "Mutations"),
        (Self::Expression, "expression", "Expression"),
        (Self::CopyNumber, "copy-number", "Copy number"),
        (Self::Methylation, "methylation", "Methylation"),
        (Self::Other, "other", "Other"),
    ];
}

fn choose<C: Choice>(text: &str) -> Result<C> {
    match C::OPTIONS.iter().find(|option| option.1.eq_ignore_ascii_case(text)) {
        Some(option) => Ok(option.0),
        None => {
            let names: Vec<_> = C::OPTIONS.iter().map(|option| option.1).collect();
            fail!("\"{text}\" is not one of {}", names.join(", "))
        }
    }
}

fn choices<C: Choice>() -> Control {
    Control::Choice(C::OPTIONS.iter().map(|option| (option.1, option.2)).collect())
}

/// Implements [`Value`] for a type and for an `Option` of it, where `None` is blank.
macro_rules! value {
    ($(<$generic:ident: $bound:ident>)? for $type:ty, $show:expr, $parse:expr, $control:expr) => {
        impl$(<$generic: $bound>)? Value for $type {
            fn text(&self) -> String {
                $show(self)
            }
            fn parse(&mut self, text: &str) -> Result<()> {
                $parse(text).map(|value| *self = value)
            }
            fn control(&self) -> Control {
                $control
            }
        }

        impl$(<$generic: $bound>)? Value for Option<$type> {
            fn text(&self) -> String {
                self.as_ref().map_or_else(String::new, Value::text)
            }
            fn parse(&mut self, text: &str) -> Result<()> {
                $parse(text).map(|value| *self = Some(value))
            }
            fn control(&self) -> Control {
                $control
            }
        }
    };
}

fn number<T: std::str::FromStr>(text: &str, expected: &str) -> Result<T> {
    text.parse().map_err(|_| Error::new(format!("\"{text}\" is not {expected}")))
}

const COUNT: Control = Control::Number { min: 0.0, max: u32::MAX as f64 };
const REAL: Control = Control::Number { min: f64::MIN, max: f64::MAX };

value!(<C: Choice> for C, |choice: &C| choice.name().to_string(), choose::<C>, choices::<C>());
value!(for usize, usize::to_string, |text| number::<usize>(text, "a whole number"), COUNT);
value!(for u64, u64::to_string, |text| number::<u64>(text, "a whole number"), COUNT);
value!(for f64, f64::to_string, |text| number::<f64>(text, "a number"), REAL);
value!(for bool, bool::to_string, |text| number::<bool>(text, "true or false"), Control::Toggle);
value!(for String, String::clone, |text: &str| Ok(text.to_string()), Control::Text);
value!(
    for Vec<String>,
    |names: &Vec<String>| names.join("\n"),
    |text: &str| Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()),
    Control::List(Source::None)
);
