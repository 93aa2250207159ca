//! Analyses on threads, for the command line and the tests.

use std::io::{BufReader, Write};
use std::rc::Rc;

use futures::executor::block_on;

use super::load::{Inputs, load};
use super::project::{self, Work};
use super::tables::TableView;
use super::{Findings, Study, execute, find};
use crate::jobs::{Engine, FileRef, Job, Threads};
use crate::settings::Settings;
use crate::{Error, Result};

/// Keeps every result until it is dropped.
pub struct Session {
    pub threads: Rc<Threads>,
    pub job: Job,
}

impl Session {
    pub fn new(workers: usize) -> Self {
        let threads = Threads::new(workers, execute);
        Self { job: Job::new(&Engine::new(threads.clone()), |_| ()), threads }
    }

    /// The study, if every file could be read.
    pub fn study(&self, inputs: &Inputs) -> Result<Study> {
        block_on(load(&self.job, inputs))?.into_study()
    }

    pub fn run(&self, command: &str, study: &Study, settings: &Settings) -> Result<Findings> {
        let entry = find(command).ok_or_else(|| Error::new(format!("There is no analysis called {command}.")))?;
        block_on((entry.run)(&self.job, study, settings))
    }

    pub fn save(&self, table: &TableView, target: &mut impl Write) -> Result<()> {
        block_on(table.save(&self.job, |piece| self.copy(piece, target)))
    }

    pub fn save_project(&self, work: &Work, target: &mut dyn Write) -> Result<()> {
        block_on(project::save(&self.job, work, |piece| self.copy(piece, target)))
    }

    pub fn copy(&self, file: &FileRef, target: &mut dyn Write) -> Result<()> {
        Ok(std::io::copy(&mut BufReader::with_capacity(1 << 18, self.threads.open(file)?), target).map(drop)?)
    }
}
