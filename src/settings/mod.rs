//! Parameters described once, for the form and the command line alike.
//!
//! A parameter struct lists its [`Field`]s. What users type is kept as text in [`Settings`], by flag, and becomes
//! a parameter struct only through [`Settings::read`], which checks it.

mod field;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use field::{Control, Field, FieldSpec, Source};
pub use value::{Choice, Value};

use crate::Result;

pub trait Fields {
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// The fields with their present values, for a form or a help text.
    fn specs(&mut self) -> Vec<FieldSpec> {
        self.fields().into_iter().map(|field| field.spec).collect()
    }
}

impl Fields for () {
    fn fields(&mut self) -> Vec<Field<'_>> {
        Vec::new()
    }
}

/// What the user has set, unchecked. Analyses that have a flag in common share its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn get(&self, flag: &str) -> Option<&str> {
        self.0.get(flag).map(String::as_str)
    }

    /// Blank text restores the default.
    pub fn set(&mut self, flag: &str, text: &str) {
        if text.trim().is_empty() {
            self.0.remove(flag);
        } else {
            self.0.insert(flag.into(), text.into());
        }
    }

    pub fn with(mut self, flag: &str, text: &str) -> Self {
        self.set(flag, text);
        self
    }

    pub fn apply(&mut self, link: &Link) {
        link.settings.iter().for_each(|(flag, text)| self.set(flag, text));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(flag, text)| (flag.as_str(), text.as_str()))
    }

    /// The defaults of `P`, overridden by these settings.
    pub fn read<P: Fields + Default>(&self) -> Result<P> {
        let mut parameters = P::default();
        for mut field in parameters.fields() {
            if let Some(text) = self.get(field.spec.flag) {
                field.set(text)?;
            }
        }
        Ok(parameters)
    }
}

/// What a click on a row or a point does: change these settings, then run the analysis with this command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub command: String,
    pub settings: Vec<(String, String)>,
}

impl Link {
    pub fn to(command: &str) -> Self {
        Self { command: command.into(), settings: Vec::new() }
    }

    pub fn get(&self, flag: &str) -> Option<&str> {
        self.settings.iter().find(|setting| setting.0 == flag).map(|setting| setting.1.as_str())
    }

    pub fn with(mut self, flag: &str, text: impl ToString) -> Self {
        self.settings.push((flag.into(), text.to_string()));
        self
    }
}
