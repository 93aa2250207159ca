//! Several files made into one set of samples.

mod annotations;
mod blocks;
mod build;
mod directory;
mod drugs;
mod features;
mod oddities;
mod orientation;
mod pairing;
mod phenotype;
mod response;
mod restrict;
mod suggestions;
mod symbols;

use serde::{Deserialize, Serialize};

pub use blocks::Placement;
pub use build::{Assembly, Joined, assemble};
pub use features::Features;
pub use orientation::orient;
pub use pairing::{How, Outcome};
pub use response::Responses;
pub use suggestions::suggest;

use crate::read::{Axis, Content, Options, Orientation, Recognised, Role};
use crate::settings::{Control, Field, Fields, Source};

/// A file that has been parsed.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub content: &'a Content,
    pub recognised: &'a Recognised,
    pub options: &'a Options,
    pub orientation: Orientation,
}

impl<'a> File<'a> {
    pub fn role(&self) -> Role {
        self.recognised.layout.role
    }

    pub fn samples(&self) -> &'a Axis {
        if self.orientation == Orientation::Rows { &self.content.rows } else { &self.content.columns }
    }

    /// The drugs or features.
    pub fn items(&self) -> &'a Axis {
        if self.orientation == Orientation::Rows { &self.content.columns } else { &self.content.rows }
    }
}

/// What a user can say about the cohort as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub restrict: Vec<String>,
    pub second_restrict: Vec<String>,
    pub tissue_column: String,
    pub matches: Vec<String>,
}

impl Choices {
    pub const MATCH: &str = "match";
}

impl Fields for Choices {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let restrict = "Conditions on the samples, such as \"tissue = lung\", \"Sex != Male\" or \"Age > 50\".";
        let second = "The same for the second cohort.";
        let tissue = "The annotation that serves as tissue, or \"none\". If blank, it is found by its header.";
        let matches = "\"A = B\" joins A in any file to the response's sample or drug B; \"A =\" leaves A unmatched.";
        vec![
            Field::new("restrict", "Only samples with", restrict, &mut self.restrict),
            Field::new("second-restrict", "In the second cohort, only samples with", second, &mut self.second_restrict),
            Field::new("tissue-column", "Tissue", tissue, &mut self.tissue_column)
                .control(Control::Pick(Source::Annotation)),
            Field::new(Self::MATCH, "Manual matches", matches, &mut self.matches),
        ]
    }
}

/// Gives a name that occurs more than once its id, or else a number, in brackets.
fn distinct(names: &[String], ids: Option<&[String]>) -> Vec<String> {
    let mut counts = rustc_hash::FxHashMap::<&str, (usize, usize)>::default();
    names.iter().for_each(|name| counts.entry(name).or_default().0 += 1);
    let mut taken: rustc_hash::FxHashSet<String> = names.iter().cloned().collect();
    let rename = |(index, name): (usize, &String)| {
        let Some((2.., seen)) = counts.get_mut(name.as_str()) else { return name.clone() };
        *seen += 1;
        let id = ids.map(|ids| ids[index].clone()).filter(|id| !id.is_empty());
        if id.is_none() && *seen == 1 {
            return name.clone();
        }
        let marks = id.into_iter().chain((*seen..).map(|number| number.to_string()));
        marks.map(|mark| format!("{name} ({mark})")).find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    names.iter().enumerate().map(rename).collect()
}
