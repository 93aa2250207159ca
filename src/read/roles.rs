//! What a table holds, when the user has not said.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::clues::Clues;
use super::headers::{DRUG, GENE, GENE_ID, GROUP, MECHANISM, SAMPLE, SYNONYMS, TARGET, TISSUE};
use super::{Format, Role, Shape, hints};

/// How a table that nothing explains resembles a response, the likelier first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Likeness {
    Screen,
    Phenotype,
}

impl Clues<'_> {
    pub(super) fn role(&self, format: Format) -> (Role, Option<Likeness>) {
        match format {
            Format::DepMapDrugs => (Role::Response, None),
            Format::GdscLines => (Role::Samples, None),
            Format::Gct => self.role_of_table(format),
            _ => self.role_of_list().map_or_else(|| self.role_of_table(format), |role| (role, None)),
        }
    }

    fn role_of_list(&self) -> Option<Role> {
        let (shape, (sample, item)) = self.list_shape().zip(self.pair)?;
        let (header, items) =
            (&self.columns.header[item], self.columns.cells(item).map(String::from).collect::<Vec<_>>());
        if GENE.has(header) || GENE_ID.has(header) || hints::look_like_genes(&items) {
            return Some(Role::Features);
        }
        // A sample table may say which treatment each patient had.
        let describes_samples = self.has(TISSUE) && self.value_column().is_none() && !self.columns.recurs(sample);
        let is_named_as_assay = hints::assay(self.file_name).is_some() && !hints::suggests_response(self.file_name);
        let role = if is_named_as_assay && !DRUG.has(header) { Role::Features } else { Role::Response };
        let has_values = self.value_column().is_some() || !self.measured.is_empty();
        (shape == Shape::Long && has_values && !describes_samples).then_some(role)
    }

    fn role_of_table(&self, format: Format) -> (Role, Option<Likeness>) {
        let (columns, header) = (self.columns, &self.columns.header);
        let measured: Vec<String> = self.measured.iter().map(|&column| header[column].clone()).collect();
        let labels = columns.all().filter(|&column| columns.is_label(column) && Some(column) != self.names).count();
        let mostly_text = measured.len() <= labels && format != Format::Gct;
        let lists_drugs = self.has(DRUG) || hints::look_like_drugs(&self.row_names);
        let about_drugs =
            self.has(TARGET) || self.has(MECHANISM) || lists_drugs && (self.has(SYNONYMS) || self.has(GROUP));
        if mostly_text && labels > 0 && about_drugs && !self.has(SAMPLE) {
            return (Role::Drugs, None);
        }
        let across: FxHashSet<&String> = measured.iter().collect();
        if measured.len() > 1 && self.row_names.len() > 1 && self.row_names.iter().all(|name| across.contains(name)) {
            return (Role::Related, None);
        }

        let corner = self.names.map_or("", |column| &header[column]);
        if GENE.has(corner) || hints::look_like_genes(&measured) || hints::look_like_genes(&self.row_names) {
            return (Role::Features, None);
        }
        let is_named_as_assay = hints::assay(self.file_name).is_some();
        let rows_are_drugs =
            hints::look_like_drugs(&self.row_names) || DRUG.has(corner) && format != Format::Treatments;
        let names_drugs = hints::look_like_drugs(&measured) || rows_are_drugs && !measured.is_empty();
        let names_a_measure =
            measured.len() <= 3 && labels <= 2 && header.iter().take(5).any(|name| hints::suggests_response(name));
        let is_named_as_response =
            hints::suggests_response(self.file_name) && !is_named_as_assay && (!mostly_text || header.len() == 2);
        let is_one_line_of_text = columns.body.len() == 1 && header.len() > 4 && measured.is_empty();
        if names_drugs || names_a_measure || is_named_as_response || is_one_line_of_text {
            return (Role::Response, None);
        }
        let is_named_as_table = hints::suggests_sample_table(self.file_name) && measured.len() < 100;
        if (mostly_text || is_named_as_table) && (measured.is_empty() || !is_named_as_assay) {
            let is_two_classes = header.len() == 2 && !self.has(TISSUE) && columns.distinct(1) == 2;
            return (Role::Samples, is_two_classes.then_some(Likeness::Phenotype));
        }
        let is_graded = |&column: &usize| columns.is_graded(column);
        let likeness = match measured.len() {
            _ if is_named_as_assay || format != Format::Unknown => None,
            ..5000 if self.measured.iter().take(50).any(is_graded) => Some(Likeness::Screen),
            ..4 => Some(Likeness::Phenotype),
            _ => None,
        };
        (Role::Features, likeness)
    }
}
