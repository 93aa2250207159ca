//! What an analysis hands back. The page shows it; the command line prints it and writes its files.

use serde::{Deserialize, Serialize};

use super::tables::TableView;
use crate::charts::Picture;
use crate::export::Table;
use crate::jobs::{FileRef, Workspace};
use crate::settings::Link;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// A plain sentence or two that say what was found.
    pub headline: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Heading(String),
    Text(String),
    /// Something that limits how far the result can be trusted.
    Warning(String),
    /// A few key figures, each a label and a value.
    Facts(Vec<(String, String)>),
    Figure(Figure),
    Table(TableView),
    /// A download that is not a table on screen, and the words on its button.
    File(String, FileRef),
    /// Buttons that lead on to other analyses.
    Links(Vec<(String, Link)>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub file_name: String,
    pub title: String,
    /// How to read it.
    pub caption: String,
    pub picture: Picture,
}

impl Findings {
    pub fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), parts: Vec::new() }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Text(text.into()));
    }

    pub fn warning(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Warning(text.into()));
    }

    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, String)>) {
        let facts: Vec<_> = facts.into_iter().map(|(label, value)| (label.into(), value)).collect();
        self.parts.extend((!facts.is_empty()).then_some(Part::Facts(facts)));
    }

    /// Saved as `{stem}.svg`.
    pub fn figure(&mut self, stem: &str, title: impl Into<String>, caption: impl Into<String>, picture: Picture) {
        let figure = Figure { file_name: format!("{stem}.svg"), title: title.into(), caption: caption.into(), picture };
        self.parts.push(Part::Figure(figure));
    }

    /// Saved as `{stem}.csv`. The rows stay with the workers, so there may be many.
    pub fn table(&mut self, workspace: &Workspace, stem: &str, title: impl Into<String>, table: Table) {
        self.parts.push(Part::Table(TableView::plain(workspace, stem, title.into(), table)));
    }

    pub fn file(&mut self, label: &str, file: FileRef) {
        self.parts.push(Part::File(label.into(), file));
    }

    pub fn links<'a>(&mut self, links: impl IntoIterator<Item = (&'a str, Link)>) {
        self.parts.push(Part::Links(links.into_iter().map(|(label, link)| (label.into(), link)).collect()));
    }

    pub fn fact(&self, label: &str) -> Option<&str> {
        self.parts.iter().find_map(|part| match part {
            Part::Facts(facts) => facts.iter().find(|fact| fact.0 == label).map(|fact| fact.1.as_str()),
            _ => None,
        })
    }

    pub fn tables(&self) -> impl Iterator<Item = &TableView> {
        self.parts.iter().filter_map(|part| if let Part::Table(table) = part { Some(table) } else { None })
    }
}
