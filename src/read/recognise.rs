//! What a file is, from its first rows. Its name is only a hint.

use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::head::decimal_mark;
use super::headers::{CHANGE, CLASS, DRUG, DRUG_ID, GENE, GENE_ID, MECHANISM, SAMPLE, SYNONYMS, TARGET, TISSUE, VALUE};
use super::{Decimal, Format, Head, Layout, Options, Orientation, Role, Shape, hints};
use crate::data::names::fold;
use crate::{Result, fail, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recognised {
    pub layout: Layout,
    pub format: Format,
    /// Nothing says what this matrix holds, so it may be the response if no other file is.
    pub may_be_response: bool,
    pub notes: Vec<String>,
}

pub fn recognise(head: &Head, file_name: &str, options: &Options) -> Result<Recognised> {
    let header_row = match options.header_line {
        Some(line) => match head.rows.iter().position(|row| row.line == line as u64) {
            Some(row) => row,
            None => fail!("Line {line} is blank or past the end, so it cannot be the header."),
        },
        None => head.header_row(),
    };
    let mut layout = Layout {
        role: Role::Features,
        shape: Shape::Lines,
        dialect: head.dialect,
        decimal: Decimal::Point,
        header_line: 0,
        header: Vec::new(),
        names: 0,
        items: 0,
        values: 0,
        labels: Vec::new(),
        label_rows: 0,
        stated_rows: None,
        transposed: false,
        keep_silent: options.keep_silent,
    };
    if let Some(role) = gene_role(head, file_name, options.role) {
        if let Some(column) = GENE.find(&head.rows[header_row].cells).filter(|_| role == Role::GeneList) {
            (layout.names, layout.header_line) = (column, head.rows[header_row].line);
        }
        let layout = Layout { role, ..layout };
        return Ok(Recognised { layout, format: Format::Unknown, may_be_response: false, notes: Vec::new() });
    }

    let (top, body) = (&head.rows[header_row], &head.rows[header_row + 1..]);
    if top.is_mostly_fractions() && options.header_line.is_none() {
        fail!("Line {} holds numbers where the names of the columns should be. Add a header line.", top.line);
    }
    if body.is_empty() {
        fail!("It has a header (line {}) and no rows below it.", top.line);
    }
    let mut header = top.cells[..top.width()].to_vec();
    if head.lacks_corner(header_row) {
        header.insert(0, String::new());
    }
    let cells = body.iter().flat_map(|row| row.cells.iter().skip(1).map(|cell| (row.line, cell.as_str())));
    layout.decimal = options.decimal.map_or_else(|| decimal_mark(cells), Ok)?;
    layout.header_line = top.line;
    let columns = Columns::new(header, body, layout.decimal);
    let clues = Clues::gather(&columns, file_name, options)?;
    let format = if head.is_gct() { Format::Gct } else { Format::of(&columns.header, &clues.row_names) };
    let (role, may_be_response) = options.role.map_or_else(|| clues.role(format), |role| (role, false));
    let mut notes = Vec::new();
    if head.lacks_corner(header_row) {
        notes.push(format!(
            "The header has no cell above the row names, so {} is the first column after them.",
            top.cell(0)
        ));
    }
    if header_row > 0 && !head.is_gct() && !head.rows[header_row - 1].cell(0).starts_with('#') {
        notes.push(format!("The header is on line {}; what stands above it was skipped.", top.line));
    }
    layout.role = role;
    clues.lay_out(&mut layout, options, &mut notes)?;
    if head.is_gct() && layout.shape == Shape::Wide {
        let stated = |position: usize| head.rows[1].cell(position).parse::<usize>().ok();
        layout.labels = (1..=stated(2).unwrap_or(1).min(columns.header.len() - 1)).collect();
        (layout.names, layout.label_rows, layout.stated_rows) = (0, stated(3).unwrap_or(0), stated(0));
    }
    for name in &options.text_columns {
        layout.labels.push(columns.named(name)?);
    }
    layout.header = columns.header;
    Ok(Recognised { layout, format, may_be_response, notes })
}

fn gene_role(head: &Head, file_name: &str, given: Option<Role>) -> Option<Role> {
    if given.is_some() {
        return given.filter(|role| matches!(role, Role::GeneSets | Role::GeneList));
    }
    let rows = || head.rows.iter().filter(|row| !row.cell(0).starts_with('#'));
    let described = rows().all(|row| row.width() > 2 && (row.cell(1).starts_with("http") || row.cell(1) == "na"));
    if file_name.to_lowercase().trim_end_matches(".gz").ends_with(".gmt") || described {
        return Some(Role::GeneSets);
    }
    let is_one_line =
        head.rows.len() == 1 && SAMPLE.find(&head.rows[0].cells).is_none() && !head.rows[0].cell(0).is_empty();
    let is_one_column = rows().all(|row| row.width() == 1 && row.cell(0).matches([' ', ',', ';']).count() < 3);
    (is_one_line && hints::look_like_genes(&head.rows[0].cells) || is_one_column).then_some(Role::GeneList)
}

/// The columns that could play each part.
struct Clues<'a> {
    columns: &'a Columns<'a>,
    file_name: &'a str,
    names: Option<usize>,
    row_names: Vec<String>,
    /// The sample and the drug or gene of a list.
    pair: Option<(usize, usize)>,
    measured: Vec<usize>,
}

impl<'a> Clues<'a> {
    fn gather(columns: &'a Columns, file_name: &'a str, options: &Options) -> Result<Self> {
        let header = &columns.header;
        let names = columns.chosen(&options.name_column)?.or_else(|| columns.row_names());
        let row_names = names.into_iter().flat_map(|column| columns.cells(column)).map(String::from).collect();
        let sample = columns.chosen(&options.sample_column)?.or_else(|| SAMPLE.find(header));
        let prism_name = || header.iter().position(|name| name == "name").filter(|_| DRUG_ID.find(header).is_some());
        let drug = || DRUG.find(header).or_else(prism_name).or_else(|| DRUG_ID.find(header));
        let gene = || GENE.find(header).or_else(|| GENE_ID.find(header));
        let item = columns.chosen(&options.item_column)?.or_else(|| match options.role {
            Some(Role::Features) => gene(),
            _ => drug().filter(|&column| !columns.has_fractions(column)).or_else(gene),
        });
        let forced = matches!(options.shape, Some(Shape::Long | Shape::Mutations));
        let pair = sample.zip(item).or_else(|| crossed_columns(columns, sample, item, forced));
        let is_key = |column| pair.is_some_and(|pair| pair.0 == column || pair.1 == column) || Some(column) == names;
        let is_counter = |column| column == 0 && columns.is_counter(0);
        let measured =
            columns.all().filter(|&column| columns.is_measured(column) && !is_key(column) && !is_counter(column));
        Ok(Self { columns, file_name, names, row_names, pair, measured: measured.collect() })
    }

    fn has(&self, headers: super::headers::Headers) -> bool {
        headers.find(&self.columns.header).is_some()
    }

    /// Whether the rows are single values or mutations.
    fn list_shape(&self) -> Option<Shape> {
        let (sample, item) = self.pair?;
        let of_genes = !DRUG.has(&self.columns.header[item]) && !DRUG_ID.has(&self.columns.header[item]);
        if of_genes
            && (self.has(CHANGE) || self.has(CLASS) || self.measured.is_empty() && self.value_column().is_none())
        {
            return Some(Shape::Mutations);
        }
        let is_long = self.value_column().is_some() || self.columns.repeats(sample) || self.columns.header.len() <= 3;
        is_long.then_some(Shape::Long)
    }

    /// The best column that is known by its header to hold values.
    fn value_column(&self) -> Option<usize> {
        let is_spread =
            |name: &str| ["sd", "se", "ci", "lower", "upper", "error"].iter().any(|end| fold(name).ends_with(end));
        let rank = |column: usize| {
            let name = &self.columns.header[column];
            let measure = hints::measure(name).filter(|_| !is_spread(name)).map(|measure| measure.rank);
            Some((measure.or(VALUE.rank(name).map(|rank| 10 + rank))?, column))
        };
        self.columns
            .all()
            .take(200)
            .filter(|&column| !self.columns.is_empty(column))
            .filter_map(rank)
            .min()
            .map(|best| best.1)
    }

    /// With true if the file might be the response instead.
    fn role(&self, format: Format) -> (Role, bool) {
        let (columns, header) = (self.columns, &self.columns.header);
        let measured: Vec<String> = self.measured.iter().map(|&column| header[column].clone()).collect();
        let labels = columns.all().filter(|&column| columns.is_label(column) && Some(column) != self.names).count();
        let by_name = (hints::suggests_response(self.file_name), hints::assay(self.file_name).is_some());
        if let Some((shape, (_, item))) = self.list_shape().zip(self.pair).filter(|_| format != Format::Gct) {
            let items: Vec<String> = columns.cells(item).map(String::from).collect();
            let of_genes = GENE.has(&header[item]) || GENE_ID.has(&header[item]) || hints::look_like_genes(&items);
            let is_table = shape == Shape::Mutations && !of_genes
                || self.has(TISSUE)
                    && self.value_column().is_none()
                    && !columns.repeats(self.pair.map_or(0, |pair| pair.0));
            if !is_table {
                return (if of_genes || by_name == (false, true) { Role::Features } else { Role::Response }, false);
            }
        }
        let mostly_text = measured.len() <= labels && format != Format::Gct;
        if mostly_text
            && !self.has(SAMPLE)
            && (self.has(TARGET) || self.has(MECHANISM) || self.has(DRUG) && self.has(SYNONYMS))
        {
            return (Role::Drugs, false);
        }
        let known: rustc_hash::FxHashSet<&String> = measured.iter().collect();
        if measured.len() > 1 && self.row_names.len() > 1 && self.row_names.iter().all(|name| known.contains(name)) {
            return (Role::Related, false);
        }
        let corner = self.names.map_or("", |column| &header[column]);
        let of_genes = GENE.has(corner) || hints::look_like_genes(&measured) || hints::look_like_genes(&self.row_names);
        let of_drugs =
            hints::look_like_drugs(&measured) || !measured.is_empty() && hints::look_like_drugs(&self.row_names);
        let named_measure = measured.len() <= 3 && header.iter().take(5).any(|name| hints::suggests_response(name));
        let is_one_line = columns.body.len() == 1 && header.len() > 4 && measured.is_empty();
        let lists_drugs = DRUG.has(corner) && format != Format::Treatments && !measured.is_empty();
        let is_so_named =
            named_measure && labels <= 2 || by_name == (true, false) && (!mostly_text || header.len() == 2);
        if format == Format::DepMapDrugs || is_one_line || !of_genes && (of_drugs || lists_drugs || is_so_named) {
            (Role::Response, false)
        } else if mostly_text && !of_genes && (measured.is_empty() || !by_name.1) {
            (Role::Samples, header.len() == 2 && !self.has(TISSUE) && columns.distinct(1) == 2)
        } else {
            let graded = measured.len() <= 3
                || self
                    .measured
                    .iter()
                    .take(50)
                    .any(|&column| columns.distinct(column) > 5 || columns.has_fractions(column));
            (Role::Features, graded && !of_genes && !by_name.1 && format == Format::Unknown)
        }
    }

    fn lay_out(&self, layout: &mut Layout, options: &Options, notes: &mut Vec<String>) -> Result<()> {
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
        let all_text = self.measured.is_empty()
            && header.len() > 4 * columns.body.len().max(1)
            && SAMPLE.find(&header[1..]).is_none();
        match layout.shape {
            Shape::Long => layout.values = self.choose_values(options, notes)?,
            Shape::Table => {
                let known = if layout.role == Role::Samples { SAMPLE.find(header) } else { DRUG.find(header) };
                let plain = || header.iter().position(|name| fold(name) == "name");
                let by_header = known.or_else(plain).filter(|_| options.name_column.is_none());
                layout.names = by_header.or(self.names).unwrap_or(0);
                let across =
                    options.orientation.map_or(all_text && known.is_none(), |side| side == Orientation::Columns);
                layout.transposed = across && layout.role == Role::Samples;
            }
            Shape::Wide => {
                let Some(names) = self.names else {
                    fail!(
                        "No column names the rows. Add one with the samples, drugs or genes, or choose it (name-column)."
                    )
                };
                layout.names = names;
                let is_label = |&column: &usize| {
                    columns.is_label(column) && !all_text || column < names && columns.is_counter(column)
                };
                layout.labels = columns.all().filter(|&column| column != names).filter(is_label).collect();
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

/// Two columns of names that cross, as samples and drugs do in a long table with unfamiliar headers.
fn crossed_columns(
    columns: &Columns,
    sample: Option<usize>,
    item: Option<usize>,
    forced: bool,
) -> Option<(usize, usize)> {
    let few_values = columns.all().filter(|&column| columns.is_measured(column)).count() <= 4;
    let is_name = |&column: &usize| columns.has_words(column) && !TISSUE.has(&columns.header[column]);
    let mut keys = columns.all().filter(|&column| Some(column) != sample && Some(column) != item).filter(is_name);
    let (first, second) = match (sample, item) {
        (Some(sample), _) => (sample, keys.next()?),
        (_, Some(item)) => (keys.next()?, item),
        _ => {
            let (a, b) = (keys.next()?, keys.next()?);
            let drugs_first = hints::look_like_drugs(&columns.cells(a).map(String::from).collect::<Vec<_>>());
            if drugs_first || columns.distinct(a) < columns.distinct(b) { (b, a) } else { (a, b) }
        }
    };
    let cross = columns.repeats(first)
        && columns.repeats(second)
        && !columns.determines(first, second)
        && !columns.determines(second, first);
    (forced || few_values && cross).then_some((first, second))
}
