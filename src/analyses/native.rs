//! Analyses on threads, for the command line and the tests.

use std::io::Write;
use std::rc::Rc;

use futures::executor::block_on;

use super::load::{Inputs, load};
use super::tables::TableView;
use super::{Findings, Study, execute, find};
use crate::jobs::{Engine, Job, Threads};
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
        block_on(table.save(&self.job, |piece| Ok(std::io::copy(&mut self.threads.open(piece)?, target).map(drop)?)))
    }
}
