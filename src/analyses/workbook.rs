//! Any table as an Excel workbook.

use serde::{Deserialize, Serialize};

use super::tables::{Query, TableView};
use crate::Result;
use crate::export::{Column, Row, xlsx};
use crate::jobs::{FileRef, Job, Stored, Task, Workspace, batches};

#[derive(Debug, Clone, PartialEq)]
pub struct Workbook {
    /// Named as the CSV file is, but for its extension. It lasts as long as the job that made it.
    pub file: FileRef,
    /// To be shown to the user if rows were left out. The workbook says the same.
    pub note: Option<String>,
}

impl TableView {
    /// The rows are in the order in which the table opens, which for a scan is the strongest first.
    pub async fn workbook(&self, job: &Job) -> Result<Workbook> {
        const STAGE: &str = "Writing the workbook";
        job.report(STAGE, 0.0);
        let scratch = job.scratch();
        let selection = self.select(&scratch, Query::default()).await?;
        let kept = selection.listed.min(xlsx::most_rows(&self.columns));
        let pages = batches(kept, 1 << 16).map(|rows| self.stored_page(&scratch, selection, rows));
        let pages = futures::future::try_join_all(pages).await?;
        let name = format!("{}.xlsx", self.file_name.trim_end_matches(".csv"));
        let write = WriteWorkbook { name, columns: self.columns.clone(), pages, all: selection.matching };
        Ok(Workbook { file: job.value(write).await?, note: xlsx::cut_note(kept, selection.matching) })
    }
}

#[derive(Serialize, Deserialize)]
pub struct WriteWorkbook {
    name: String,
    columns: Vec<Column>,
    pages: Vec<Stored<Vec<Row>>>,
    all: usize,
}

impl Task for WriteWorkbook {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        let pages = workspace.get_all(&self.pages)?;
        let rows: Vec<&Row> = pages.iter().flat_map(|page| page.iter()).collect();
        Ok(workspace.put_file(&self.name, xlsx::workbook(&self.columns, &rows, self.all)?))
    }
}
