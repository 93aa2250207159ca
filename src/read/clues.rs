//! Which column plays which part.

use super::columns::Columns;
use super::headers::{self, CHANGE, CLASS, DRUG, DRUG_ID, GENE, GENE_ID, Headers, SAMPLE, VALUE};
use super::{Layout, Options, Orientation, Role, Shape, hints};
use crate::data::names::fold;
use crate::{Result, fail, text};

pub(super) struct Clues<'a> {
    pub columns: &'a Columns<'a>,
    pub file_name: &'a str,
    /// The column that would name the rows of a matrix, and its first cells.
    pub names: Option<usize>,
    pub row_names: Vec<String>,
    /// The columns that would hold the sample and the drug or gene of a list.
    pub pair: Option<(usize, usize)>,
    /// The other columns that hold numbers or calls.
    pub measured: Vec<usize>,
}

impl<'a> Clues<'a> {
    pub fn gather(columns: &'a Columns, file_name: &'a str, options: &Options) -> Result<Self> {
        let header = &columns.header;
        let names = columns.chosen(&options.name_column)?.or_else(|| columns.row_names());
        let row_names = names.into_iter().flat_map(|column| columns.cells(column)).map(String::from).collect();
        let sample = columns.chosen(&options.sample_column)?.or_else(|| SAMPLE.find(header));
        let item = columns.chosen(&options.item_column)?.or_else(|| item_column(columns, options.role));
        let forced = matches!(options.shape, Some(Shape::Long | Shape::Mutations));
        let pair = sample.zip(item).or_else(|| crossed_columns(columns, sample, item, forced));
        let is_key = |column| pair.is_some_and(|pair| pair.0 == column || pair.1 == column) || Some(column) == names;
        let is_counter = |column| column == 0 && columns.is_counter(0);
        let measured =
            columns.all().filter(|&column| columns.is_measured(column) && !is_key(column) && !is_counter(column));
        Ok(Self { columns, file_name, names, row_names, pair, measured: measured.collect() })
    }

    pub fn has(&self, headers: Headers) -> bool {
        headers.find(&self.columns.header).is_some()
    }

    /// Whether the rows are single values or mutations.
    pub fn list_shape(&self) -> Option<Shape> {
        let ((sample, item), header) = (self.pair?, &self.columns.header);
        let of_drugs = DRUG.has(&header[item]) || DRUG_ID.has(&header[item]);
        let has_values = self.value_column().is_some();
        let has_variants = [CHANGE, CLASS]
            .iter()
            .filter_map(|known| known.find(header))
            .any(|column| !self.columns.has_fractions(column));
        if !of_drugs && (has_variants || self.measured.is_empty() && !has_values) {
            return Some(Shape::Mutations);
        }
        (has_values || self.columns.recurs(sample) || header.len() <= 3).then_some(Shape::Long)
    }

    /// The best column that is known by its header to hold values.
    pub fn value_column(&self) -> Option<usize> {
        let is_spread =
            |name: &str| ["sd", "se", "ci", "lower", "upper", "error"].iter().any(|end| fold(name).ends_with(end));
        let rank = |column: usize| {
            let name = &self.columns.header[column];
            let measure = hints::measure(name).filter(|_| !is_spread(name)).map(|measure| measure.rank);
            Some((measure.or(VALUE.rank(name).map(|rank| 10 + rank))?, column))
        };
        let filled = self.columns.all().take(200).filter(|&column| !self.columns.is_empty(column));
        filled.filter_map(rank).min().map(|best| best.1)
    }

    /// Completes a layout whose role is set.
    pub fn lay_out(&self, layout: &mut Layout, options: &Options, notes: &mut Vec<String>) -> Result<()> {
        let (columns, header) = (self.columns, &self.columns.header);
        layout.shape = match (layout.role, options.shape) {
            (Role::Samples | Role::Drugs, _) => Shape::Table,
            (Role::Related, _) => Shape::Wide,
            (Role::Features, Some(shape @ Shape::Mutations)) | (_, Some(shape @ (Shape::Wide | Shape::Long))) => shape,
            (Role::Response, _) => self.list_shape().map_or(Shape::Wide, |_| Shape::Long),
            _ => self.list_shape().unwrap_or(Shape::Wide),
        };
        if matches!(layout.shape, Shape::Long | Shape::Mutations) {
            let Some(pair) = self.pair.filter(|pair| pair.0 != pair.1) else {
                fail!("Choose its column of samples (sample-column) and that of drugs or genes (item-column).")
            };
            (layout.names, layout.items) = pair;
        }
        let is_flat = header.len() > 4 * columns.body.len().max(1);
        let has_text_rows = is_flat && self.measured.is_empty() && SAMPLE.find(&header[1..]).is_none();
        match layout.shape {
            Shape::Long => layout.values = self.choose_values(options, notes)?,
            Shape::Table => {
                let known = if layout.role == Role::Samples { SAMPLE.find(header) } else { DRUG.find(header) };
                let plain = || header.iter().position(|name| fold(name) == "name");
                let by_header = known.or_else(plain).filter(|_| options.name_column.is_none());
                layout.names = by_header.or(self.names).unwrap_or(0);
                let is_across = |side| side == Orientation::Columns;
                layout.transposed = layout.role == Role::Samples
                    && options.orientation.map_or(has_text_rows && known.is_none(), is_across);
            }
            Shape::Wide => {
                let Some(names) = self.names else {
                    fail!("No column names the rows. Add one, or choose it (name-column).")
                };
                let is_summary = |column: usize| self.measured.len() > 2 && headers::SUMMARY.has(&header[column]);
                let is_label = |&column: &usize| {
                    (columns.is_label(column) || is_summary(column)) && !has_text_rows
                        || column < names && columns.is_counter(column)
                };
                (layout.names, layout.labels) =
                    (names, columns.all().filter(|&column| column != names).filter(is_label).collect());
            }
            Shape::Mutations | Shape::Lines => {}
        }
        Ok(())
    }

    fn choose_values(&self, options: &Options, notes: &mut Vec<String>) -> Result<usize> {
        let header = &self.columns.header;
        if let Some(column) = self.columns.chosen(&options.value_column)? {
            return Ok(column);
        }
        let names =
            |columns: &[usize]| text::list(&columns.iter().map(|&column| &header[column]).collect::<Vec<_>>(), 8);
        match (self.value_column(), &self.measured[..]) {
            (Some(column), _) | (None, &[column]) => {
                let is_rival = |&other: &usize| other != column && hints::measure(&header[other]).is_some();
                let rivals: Vec<usize> = self.measured.iter().copied().filter(is_rival).collect();
                if !rivals.is_empty() {
                    notes.push(format!("The values are those of {}; it also has {}.", header[column], names(&rivals)));
                }
                Ok(column)
            }
            (None, []) => fail!("No column holds numbers. It has {}.", text::list(header, 12)),
            (None, several) => fail!("Choose the column of values (value-column) among {}.", names(several)),
        }
    }
}

/// The column of drugs or genes, by its header.
fn item_column(columns: &Columns, role: Option<Role>) -> Option<usize> {
    let header = &columns.header;
    // A matrix of one column may have "drug" or "gene" above its values.
    let holds_names =
        |&column: &usize| !columns.has_fractions(column) && (columns.has_words(column) || header.len() > 2);
    let prism_name = || header.iter().position(|name| name == "name").filter(|_| DRUG_ID.find(header).is_some());
    let drug = DRUG.find(header).or_else(prism_name).or_else(|| DRUG_ID.find(header));
    let gene = || GENE.find(header).or_else(|| GENE_ID.find(header)).filter(holds_names);
    drug.filter(holds_names).filter(|_| role != Some(Role::Features)).or_else(gene)
}

/// Two columns of names that cross, as samples and drugs do in a long table with unfamiliar headers.
fn crossed_columns(
    columns: &Columns,
    sample: Option<usize>,
    item: Option<usize>,
    forced: bool,
) -> Option<(usize, usize)> {
    let is_free = |&column: &usize| Some(column) != sample && Some(column) != item;
    let is_name = |&column: &usize| {
        let header = &columns.header[column];
        columns.has_words(column) && (!headers::describes_row(header) || headers::SAMPLE_ALIAS.has(header))
    };
    let mut keys = columns.all().filter(is_free).filter(is_name);
    let (first, second) = match (sample, item) {
        (Some(sample), _) => (sample, keys.next()?),
        (_, Some(item)) => (keys.next()?, item),
        _ => {
            let (a, b) = (keys.next()?, keys.next()?);
            let are_items = |column| {
                let names: Vec<String> = columns.cells(column).map(String::from).collect();
                hints::look_like_drugs(&names) || hints::look_like_genes(&names)
            };
            if are_items(a) || !are_items(b) && columns.distinct(a) < columns.distinct(b) { (b, a) } else { (a, b) }
        }
    };
    let few_values = columns.all().filter(|&column| columns.is_measured(column)).count() <= 4;
    let varies_within = |key, other| columns.recurs(key) && !columns.determines(key, other);
    (forced || few_values && varies_within(first, second) && varies_within(second, first)).then_some((first, second))
}
