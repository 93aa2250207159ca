//! Tables that stay with the workers, and are sorted, paged and saved on request.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::markers::{AssociationRows, Associations, OrderAssociations, save_associations};
use super::project::{OrderSaved, SavedRows, SavedTable, save_csv};
use super::workbook::WriteWorkbook;
use crate::Result;
use crate::export::{Column, CsvWriter, Row, Table};
use crate::jobs::{FileRef, Job, Stored, Task, Workspace};
use crate::settings::Link;

task_list!(Tables: OrderTable, TableRows, LocateRow, SaveTable, WriteWorkbook);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableView {
    pub file_name: String,
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: usize,
    /// Searches that are offered as buttons.
    pub shortcuts: Vec<String>,
    pub source: TableSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TableSource {
    Plain(Stored<Table>),
    /// Too many rows to keep: they are computed when wanted.
    Scan(Stored<Associations>),
    /// Read from a project file.
    Saved(Stored<SavedTable>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub search: String,
    /// A column, and whether it descends.
    pub sort: Option<(usize, bool)>,
}

/// The rows that a query selects, in its order.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub order: Stored<Vec<u32>>,
    /// How many can be paged through, which for a huge scan is fewer than `matching`.
    pub listed: usize,
    pub matching: usize,
}

impl TableView {
    pub(super) fn plain(workspace: &Workspace, stem: &str, title: String, table: Table) -> Self {
        let (columns, rows) = (table.columns.clone(), table.rows.len());
        Self {
            file_name: format!("{stem}.csv"),
            title,
            columns,
            rows,
            shortcuts: Vec::new(),
            source: TableSource::Plain(workspace.put(table)),
        }
    }

    pub async fn select(&self, job: &Job, query: Query) -> Result<Selection> {
        match self.source {
            TableSource::Plain(table) => job.value(OrderTable { table, query }).await,
            TableSource::Scan(associations) => job.value(OrderAssociations { associations, query }).await,
            TableSource::Saved(table) => job.value(OrderSaved { table, query }).await,
        }
    }

    pub async fn page(&self, job: &Job, selection: Selection, rows: Range<usize>) -> Result<Vec<Row>> {
        job.fetch(self.stored_page(job, selection, rows).await?).await.map(Arc::unwrap_or_clone)
    }

    /// A page that stays with the workers.
    pub async fn stored_page(&self, job: &Job, selection: Selection, rows: Range<usize>) -> Result<Stored<Vec<Row>>> {
        let (order, rows) = (selection.order, rows.start.min(selection.listed)..rows.end.min(selection.listed));
        match self.source {
            TableSource::Plain(table) => job.run(TableRows { table, order, rows }).await,
            TableSource::Scan(associations) => job.run(AssociationRows { associations, order, rows }).await,
            TableSource::Saved(table) => job.run(SavedRows { table, order, rows }).await,
        }
    }

    /// Where in the selection the row with this link stands.
    pub async fn locate(&self, job: &Job, selection: Selection, link: Link) -> Result<Option<usize>> {
        job.value(LocateRow { source: self.source, order: selection.order, link }).await
    }

    /// Hands over the CSV file piece by piece. A piece lasts only until `take` returns.
    pub async fn save(&self, job: &Job, mut take: impl FnMut(&FileRef) -> Result<()>) -> Result<()> {
        match self.source {
            TableSource::Plain(table) => take(&job.value(SaveTable(table)).await?),
            TableSource::Scan(associations) => save_associations(job, associations, take).await,
            TableSource::Saved(table) => save_csv(job, table, take).await,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct OrderTable {
    table: Stored<Table>,
    query: Query,
}

impl Task for OrderTable {
    type Output = Selection;

    fn run(self, workspace: &Workspace) -> Result<Selection> {
        let order = workspace.get(self.table)?.order(&self.query.search, self.query.sort);
        Ok(Selection { listed: order.len(), matching: order.len(), order: workspace.put(order) })
    }
}

#[derive(Serialize, Deserialize)]
pub struct TableRows {
    table: Stored<Table>,
    order: Stored<Vec<u32>>,
    rows: Range<usize>,
}

impl Task for TableRows {
    type Output = Vec<Row>;

    fn run(self, workspace: &Workspace) -> Result<Vec<Row>> {
        let table = workspace.get(self.table)?;
        Ok(workspace.get(self.order)?[self.rows].iter().map(|&row| table.rows[row as usize].clone()).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct LocateRow {
    source: TableSource,
    order: Stored<Vec<u32>>,
    link: Link,
}

impl Task for LocateRow {
    type Output = Option<usize>;

    fn run(self, workspace: &Workspace) -> Result<Option<usize>> {
        let row = match self.source {
            TableSource::Plain(table) => {
                workspace.get(table)?.rows.iter().position(|row| row.link.as_ref() == Some(&self.link))
            }
            TableSource::Scan(associations) => workspace.get(associations)?.position(workspace, &self.link)?,
            TableSource::Saved(table) => workspace.get(table)?.position(workspace, &self.link)?,
        };
        let order = workspace.get(self.order)?;
        Ok(row.and_then(|row| order.iter().position(|&listed| listed as usize == row)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct SaveTable(Stored<Table>);

impl Task for SaveTable {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        Ok(workspace.put_file("", CsvWriter::table(&*workspace.get(self.0)?)))
    }
}
