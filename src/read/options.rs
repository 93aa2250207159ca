//! What a user can say about one file. Whatever is left open is worked out from the files.

use serde::{Deserialize, Serialize};

use super::Shape;
use crate::data::{Assay, Direction, Kind};
use crate::settings::{Choice, Field, Fields};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub role: Option<Role>,
    pub sensitive: Option<Direction>,
    pub assay: Option<Assay>,
    pub sheet: Option<String>,
    pub value_column: Option<String>,
    pub scale: Option<Scale>,
    pub kind: Option<Kind>,
    pub blanks: Option<Blanks>,
    pub keep_silent: Option<bool>,
    pub shape: Option<Shape>,
    pub orientation: Option<Orientation>,
    pub name_column: Option<String>,
    pub sample_column: Option<String>,
    pub item_column: Option<String>,
    pub text_columns: Vec<String>,
    pub header_line: Option<usize>,
    pub separator: Option<Separator>,
    pub decimal: Option<Decimal>,
}

impl Fields for Options {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let scale = "Concentrations such as IC50 in µM need a log; ln IC50 and AUC do not.";
        let kind = "Yes/no counts any value but 0 as a carrier; calls are whole numbers around 0.";
        let silent = "Count synonymous and non-coding variants as mutations.";
        let text = "Columns that describe the rows and hold no measurements, beyond those found.";
        vec![
            Field::new("role", "Holds", "What the file holds.", &mut self.role).primary(),
            Field::new("sensitive", "Sensitive", "Which values mean a sensitive sample.", &mut self.sensitive)
                .primary(),
            Field::new("assay", "Assay", "What the features measure.", &mut self.assay).primary(),
            Field::new("sheet", "Sheet", "The sheet of the workbook to read.", &mut self.sheet).primary(),
            Field::new("value-column", "Values", "The column of a long table to use.", &mut self.value_column)
                .primary(),
            Field::new("scale", "Scale", scale, &mut self.scale),
            Field::new("kind", "Kind", kind, &mut self.kind),
            Field::new("blanks", "Blank cells", "What a gap means among yes/no features.", &mut self.blanks),
            Field::new("keep-silent", "Keep silent variants", silent, &mut self.keep_silent),
            Field::new("shape", "Shape", "How the table is laid out.", &mut self.shape),
            Field::new("orientation", "Samples are in", "Which side names the samples.", &mut self.orientation),
            Field::new("name-column", "Row names", "The column that names the rows.", &mut self.name_column),
            Field::new("sample-column", "Samples", "The column of a list that names samples.", &mut self.sample_column),
            Field::new("item-column", "Drugs or genes", "The column of a list that names them.", &mut self.item_column),
            Field::new("text-columns", "Text columns", text, &mut self.text_columns),
            Field::new("header-line", "Header line", "The line that names the columns.", &mut self.header_line)
                .range(1.0, 1000.0),
            Field::new("separator", "Separator", "What stands between the cells.", &mut self.separator),
            Field::new("decimal", "Decimal mark", "How a number's fraction is set off.", &mut self.decimal),
        ]
    }
}

/// Declares an enum together with its command-line values and labels.
macro_rules! choice {
    ($(#[$about:meta])* $name:ident { $($variant:ident = $value:literal $label:literal),* $(,)? }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($variant),*
        }

        impl crate::settings::Choice for $name {
            const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[$((Self::$variant, $value, $label)),*];
        }
    };
}
pub(super) use choice;

choice! {
    /// What a file holds.
    Role {
        Response = "response" "Drug response",
        Features = "features" "Features",
        Samples = "samples" "Sample table",
        Drugs = "drugs" "Drug table",
        Related = "related" "Related drugs",
        GeneSets = "gene-sets" "Gene sets",
        GeneList = "genes" "Gene list",
    }
}

choice! {
    /// Where the samples are.
    Orientation { Rows = "rows" "Rows", Columns = "columns" "Columns" }
}

choice! { Scale { AsIs = "as-is" "As in the file", Log = "log" "Take the natural log" } }

choice! { Blanks { NotAssayed = "not-assayed" "Not assayed", WildType = "wild-type" "Wild type" } }

choice! { Decimal { Point = "point" "Point (1.5)", Comma = "comma" "Comma (1,5)" } }

choice! {
    /// In order of preference, where several would fit.
    Separator {
        Tab = "tab" "Tab",
        Semicolon = "semicolon" "Semicolon",
        Comma = "comma" "Comma",
        Bar = "bar" "Bar (|)",
        Space = "space" "Space",
    }
}

impl Separator {
    pub(super) fn byte(self) -> u8 {
        b"\t;,| "[self as usize]
    }
}

impl Choice for Kind {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Binary, "binary", "Yes/no"),
        (Self::Calls, "calls", "Discrete calls"),
        (Self::Continuous, "continuous", "Continuous"),
    ];
}
