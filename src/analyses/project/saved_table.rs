//! A table that has come from a project file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::analyses::tables::{Query, Selection};
use crate::export::{Arrangement, Chunk, Column, CsvWriter, Row};
use crate::jobs::{FileRef, Job, Stored, Task, Workspace};
use crate::settings::Link;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedTable {
    pub(super) columns: Vec<Column>,
    pub(super) arrangement: Arrangement,
    pub(super) chunks: Vec<Stored<Chunk>>,
    /// The first row of each chunk.
    pub(super) starts: Vec<usize>,
}

impl SavedTable {
    /// The first row with this link.
    pub fn position(&self, workspace: &Workspace, link: &Link) -> Result<Option<usize>> {
        for (&chunk, start) in self.chunks.iter().zip(&self.starts) {
            if let Some(row) = workspace.get(chunk)?.position(link) {
                return Ok(Some(start + row));
            }
        }
        Ok(None)
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoreTable(pub(super) SavedTable);

impl Task for StoreTable {
    type Output = SavedTable;

    fn run(self, _: &Workspace) -> Result<SavedTable> {
        Ok(self.0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct OrderSaved {
    pub table: Stored<SavedTable>,
    pub query: Query,
}

impl Task for OrderSaved {
    type Output = Selection;

    fn run(self, workspace: &Workspace) -> Result<Selection> {
        let table = workspace.get(self.table)?;
        let chunks = workspace.get_all(&table.chunks)?;
        let chunks: Vec<&Chunk> = chunks.iter().map(|chunk| &**chunk).collect();
        let order = table.arrangement.order(&chunks, &self.query.search, self.query.sort);
        Ok(Selection { listed: order.len(), matching: order.len(), order: workspace.put(order) })
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedRows {
    pub table: Stored<SavedTable>,
    pub order: Stored<Vec<u32>>,
    pub rows: Range<usize>,
}

impl Task for SavedRows {
    type Output = Vec<Row>;

    fn run(self, workspace: &Workspace) -> Result<Vec<Row>> {
        let table = workspace.get(self.table)?;
        let row = |&row: &u32| {
            let chunk = table.starts.partition_point(|&start| start <= row as usize) - 1;
            Ok(workspace.get(table.chunks[chunk])?.row(row as usize - table.starts[chunk]))
        };
        workspace.get(self.order)?[self.rows].iter().map(row).collect()
    }
}

/// Hands over the CSV file chunk by chunk.
pub async fn save_csv(
    job: &Job,
    table: Stored<SavedTable>,
    mut take: impl FnMut(&FileRef) -> Result<()>,
) -> Result<()> {
    let chunks = job.fetch(table).await?.chunks.len();
    let pieces = (0..chunks.max(1)).map(|chunk| SaveChunk { table, chunk });
    job.stream("Writing the table", pieces.collect(), |piece| take(&piece)).await
}

#[derive(Serialize, Deserialize)]
pub struct SaveChunk {
    table: Stored<SavedTable>,
    chunk: usize,
}

impl Task for SaveChunk {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        let (table, mut writer) = (workspace.get(self.table)?, CsvWriter::default());
        if self.chunk == 0 {
            writer.header(&table.columns);
        }
        if let Some(chunk) = workspace.get_optional(table.chunks.get(self.chunk).copied())? {
            (0..chunk.rows).for_each(|row| writer.row(&table.columns, &chunk.cells(row)));
        }
        Ok(workspace.put_file("", writer.finish()))
    }
}
