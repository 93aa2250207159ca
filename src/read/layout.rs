//! All that is needed to parse a file. Equal layouts give equal contents, so a file is parsed once for each.

use serde::{Deserialize, Serialize};

use super::options::choice;
use super::rows::Dialect;
use super::{Decimal, Role, headers};
use crate::data::names::fold;

choice! {
    Shape {
        Wide = "wide" "Matrix",
        Long = "long" "One value on each row",
        Mutations = "mutations" "One mutation on each row",
        Table = "table" "Table of descriptions",
        Lines = "lines" "Lists of genes",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub role: Role,
    pub shape: Shape,
    pub(super) dialect: Dialect,
    pub decimal: Decimal,
    /// 0 if there is no header.
    pub header_line: u64,
    pub header: Vec<String>,
    /// The column that names each row; in a long table or a mutation list, its sample.
    pub names: usize,
    /// In a long table or a mutation list, the column of drugs or genes.
    pub items: usize,
    /// In a long table, the column of values.
    pub values: usize,
    /// In a matrix, the columns that hold no measurements.
    pub(super) labels: Vec<usize>,
    /// The rows below the header that describe the columns, as a GCT file states.
    pub(super) label_rows: usize,
    /// The rows of data that a GCT file states.
    pub(super) stated_rows: Option<usize>,
    /// DepMap's column that marks which of a line's profiles stands for it.
    pub(super) default_entry: Option<usize>,
    /// A sample table with a column for each sample.
    pub transposed: bool,
    pub keep_silent: bool,
}

impl Layout {
    pub(super) fn blank(dialect: Dialect, keep_silent: bool) -> Self {
        Self {
            role: Role::Features,
            shape: Shape::Lines,
            dialect,
            decimal: Decimal::Point,
            header_line: 0,
            header: Vec::new(),
            names: 0,
            items: 0,
            values: 0,
            labels: Vec::new(),
            label_rows: 0,
            stated_rows: None,
            default_entry: None,
            transposed: false,
            keep_silent,
        }
    }

    pub fn separator(&self) -> super::Separator {
        self.dialect.separator
    }
}

/// A portal's format, known by its header.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    GdscFitted,
    CcleDrugData,
    PrismCurves,
    CtrpCurves,
    /// DepMap's matrices of AUC, IC50 or log fold change, whose drugs are named by ids.
    DepMapDrugs,
    Treatments,
    GdscTools,
    GdscLines,
    Gct,
    Maf,
    Unknown,
}

impl Format {
    pub(super) fn of(header: &[String], row_names: &[String]) -> Self {
        let folded: Vec<String> = header.iter().take(200).map(|name| fold(name)).collect();
        let has = |wanted: &str| wanted.split(' ').all(|name| folded.iter().any(|found| found == name));
        let mostly = |names: &[String], marks: &[&str]| {
            2 * names.iter().filter(|name| marks.iter().any(|mark| name.contains(mark))).count() > names.len()
        };
        let depmap = |drugs, samples| {
            mostly(drugs, &["BRD-", "GDSC:", "GDSC1:", "GDSC2:", "CTRP:"]) && mostly(samples, &["ACH-"])
        };
        let known = [
            (Self::GdscFitted, has("drugid lnic50 auc")),
            (Self::CcleDrugData, has("compound actarea amax")),
            (Self::PrismCurves, has("broadid depmapid auc")),
            (Self::CtrpCurves, has("areaundercurve")),
            (Self::Treatments, has("entitystableid")),
            (Self::GdscTools, has("cosmicid") && (has("tissuefactor") || has("msifactor"))),
            (Self::GdscLines, has("samplename cosmicidentifier")),
            (Self::Maf, has("hugosymbol variantclassification") && headers::SAMPLE.find(header).is_some()),
            (Self::DepMapDrugs, depmap(header, row_names) || depmap(row_names, header)),
        ];
        known.into_iter().find(|(_, fits)| *fits).map_or(Self::Unknown, |(format, _)| format)
    }

    pub fn label(self) -> Option<&'static str> {
        Some(match self {
            Self::GdscFitted => "GDSC fitted dose response",
            Self::CcleDrugData => "CCLE drug data",
            Self::PrismCurves => "PRISM dose-response curves",
            Self::CtrpCurves => "CTRP dose-response curves",
            Self::DepMapDrugs => "DepMap drug matrix",
            Self::Treatments => "cBioPortal generic assay",
            Self::GdscTools => "gdsctools features",
            Self::GdscLines => "GDSC cell lines",
            Self::Gct => "GCT matrix",
            Self::Maf => "MAF mutation list",
            Self::Unknown => return None,
        })
    }

    /// Whether its AUC, Amax and fold changes are known to be those of viability.
    pub fn measures_viability(self) -> bool {
        matches!(self, Self::GdscFitted | Self::CcleDrugData | Self::PrismCurves | Self::CtrpCurves | Self::DepMapDrugs)
    }
}
