//! One parameter: its flag, its wording and the control that edits it.

use serde::{Deserialize, Serialize};

use super::Value;
use crate::{Error, Result};

pub struct Field<'a> {
    pub spec: FieldSpec,
    value: &'a mut dyn Value,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FieldSpec {
    /// The command-line flag without its dashes.
    pub flag: &'static str,
    pub label: &'static str,
    /// One sentence. Where a blank means something, it says what.
    pub help: &'static str,
    pub control: Control,
    /// The value that the field had when it was described.
    pub text: String,
    /// Shown above the folded settings.
    pub primary: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Control {
    Number {
        min: f64,
        max: f64,
    },
    Toggle,
    /// Pairs of value and label.
    Choice(Vec<(&'static str, &'static str)>),
    /// One of some names that a file gave, such as its sheets or columns.
    OneOf(Vec<String>),
    Text,
    /// One name, with suggestions.
    Pick(Source),
    /// Several names, one to a line. On the command line the flag is repeated.
    List(Source),
    /// A Boolean rule, typed or built by clicking operators and [`Source::Own`] suggestions.
    Rule,
    /// The contents of a small file, chosen or pasted. On the command line, its path.
    FileText,
}

/// Where the suggestions for a name come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    None,
    Drug,
    Feature,
    Annotation,
    /// The analysis's own `suggest`.
    Own,
}

impl<'a> Field<'a> {
    pub fn new(flag: &'static str, label: &'static str, help: &'static str, value: &'a mut impl Value) -> Self {
        let spec = FieldSpec { flag, label, help, control: value.control(), text: value.text(), primary: false };
        Self { spec, value }
    }

    /// The least and the greatest number allowed.
    pub fn range(self, min: f64, max: f64) -> Self {
        self.control(Control::Number { min, max })
    }

    pub fn control(mut self, control: Control) -> Self {
        self.spec.control = control;
        self
    }

    pub fn primary(mut self) -> Self {
        self.spec.primary = true;
        self
    }

    pub fn set(&mut self, text: &str) -> Result<()> {
        let text = text.trim();
        let checked = match (&self.spec.control, text.parse::<f64>()) {
            (Control::Number { min, max }, Ok(number)) if !(*min..=*max).contains(&number) => {
                Err(Error::new(format!("{text} is not between {min} and {max}")))
            }
            _ => self.value.parse(text),
        };
        checked.map_err(|error| error.within(format_args!("{} (--{})", self.spec.label, self.spec.flag)))
    }
}
