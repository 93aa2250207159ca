//! What an analysis is, and the list of them all.

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::{Findings, Study, about, completion, glds, markers, rules};
use crate::Result;
use crate::jobs::Job;
use crate::settings::{FieldSpec, Fields, Settings};

/// Implemented by an analysis's parameter struct.
///
/// Its `async` functions run on the page. They plan tasks and pass handles, and leave all computing to the tasks.
#[expect(async_fn_in_trait, reason = "analyses run on one thread, so their futures need not be Send")]
pub trait Analysis: Fields + Default + 'static {
    /// The subcommand, which links also use.
    const COMMAND: &'static str;
    /// A word or two for its tab.
    const TITLE: &'static str;
    /// One sentence on the question that it answers.
    const SUMMARY: &'static str;
    const PLACE: Place;
    /// Quick enough to run again whenever a setting changes.
    const LIVE: bool = false;

    /// Says what data is lacking, before the user sets anything.
    fn needs(study: &Study) -> Result<()>;

    async fn run(self, job: &Job, study: &Study) -> Result<Findings>;

    /// The report's methods paragraph, in the past tense and with the values in force. Without one, the report words
    /// the summary and the fields.
    fn methods(&self, _study: &Study) -> Option<String> {
        None
    }

    /// Names that fit what has been typed into a field whose source is `Own`.
    async fn suggest(self, _job: &Job, _study: &Study, _typed: &str) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A tab under one of the steps.
    Tab(Step),
    /// A pane that a click on a row or point opens beside the result.
    Detail,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Screen,
    Markers,
    Combinations,
}

type Suggestions<'a> = LocalBoxFuture<'a, Result<Vec<String>>>;

/// An [`Analysis`] without its type.
#[derive(Clone, Copy)]
pub struct Entry {
    pub command: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub place: Place,
    pub live: bool,
    /// The fields, with their defaults.
    pub fields: fn() -> Vec<FieldSpec>,
    pub check: fn(&Settings) -> Result<()>,
    pub needs: fn(&Study) -> Result<()>,
    pub run: for<'a> fn(&'a Job, &'a Study, &'a Settings) -> LocalBoxFuture<'a, Result<Findings>>,
    pub methods: fn(&Study, &Settings) -> Option<String>,
    pub suggest: for<'a> fn(&'a Job, &'a Study, &'a Settings, &'a str) -> Suggestions<'a>,
}

impl Entry {
    pub fn of<A: Analysis>() -> Self {
        Self {
            command: A::COMMAND,
            title: A::TITLE,
            summary: A::SUMMARY,
            place: A::PLACE,
            live: A::LIVE,
            fields: || A::default().specs(),
            check: |settings| settings.read::<A>().map(drop),
            needs: A::needs,
            run: |job, study, settings| {
                async move {
                    A::needs(study)?;
                    settings.read::<A>()?.run(job, study).await
                }
                .boxed_local()
            },
            methods: |study, settings| settings.read::<A>().ok()?.methods(study),
            suggest: |job, study, settings, typed| {
                async move { settings.read::<A>()?.suggest(job, study, typed).await }.boxed_local()
            },
        }
    }
}

/// In the order of the tabs.
pub fn catalogue() -> Vec<Entry> {
    [completion::entries(), markers::entries(), glds::entries(), rules::entries(), about::entries()].concat()
}

pub fn find(command: &str) -> Option<Entry> {
    catalogue().into_iter().find(|entry| entry.command == command)
}
