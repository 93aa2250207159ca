//! Each file by itself: its first rows, what they show it to be, and then all of it.

use serde::{Deserialize, Serialize};

use super::InputFile;
use super::assemble::{Member, Reading};
use crate::jobs::{Dispatch, FileRef, Job, Storable, Stored, Task, Workspace};
use crate::read::workbook::{self, Sheet};
use crate::read::{self, Content, Head, Input, Layout, Options, Recognised, Role, Separator, Tile, archive};
use crate::{Error, Result};

/// How far one file has come. Each step needs the one before it.
pub(super) struct Work<'a> {
    pub input: &'a InputFile,
    pub options: Options,
    /// It was made the response only because no other file is.
    pub role_is_assumed: bool,
    pub peeked: Option<Peeked>,
    pub recognised: Option<(Stored<Result<Recognised>>, Recognised)>,
    pub parsed: Option<Parsed>,
    pub reading: Option<Reading>,
    pub problem: Option<Error>,
}

/// A file larger than this is no screen, unless it says so.
const LARGEST_UNNAMED_RESPONSE: u64 = 50_000_000;

pub(super) async fn read<'a>(job: &Job, inputs: &'a [InputFile]) -> Result<Vec<Work<'a>>> {
    let mut works: Vec<Work> = inputs.iter().map(Work::new).collect();
    let peek = |work: &Work| Peek {
        file: work.input.file.clone(),
        sheet: work.options.sheet.clone(),
        separator: work.options.separator,
    };
    let peeks = each(job, "Opening files", works.iter().filter(|work| work.is_sound()).map(peek).collect()).await?;
    for (work, peeked) in works.iter_mut().filter(|work| work.is_sound()).zip(peeks) {
        work.peeked = work.unless_failed(peeked);
        work.recognise(job).await?;
    }

    if !works.iter().any(|work| !work.input.second && work.role() == Some(Role::Response)) {
        let small =
            works.iter_mut().filter(|work| !work.input.second && work.input.file.size < LARGEST_UNNAMED_RESPONSE);
        let candidates =
            small.filter_map(|work| Some(((work.recognised.as_ref()?.1.likeness?, work.input.file.size), work)));
        if let Some((_, work)) = candidates.min_by_key(|(likeness, _)| *likeness) {
            (work.options.role, work.role_is_assumed) = (Some(Role::Response), true);
            work.recognise(job).await?;
        }
    }

    let parse = |work: &Work| {
        Some(Parse { text: work.peeked.as_ref()?.text.clone(), layout: work.recognised.as_ref()?.1.layout.clone() })
    };
    let parses = each(job, "Reading files", works.iter().filter_map(parse).collect()).await?;
    for (work, parsed) in works.iter_mut().filter(|work| work.recognised.is_some()).zip(parses) {
        work.parsed = work.unless_failed(parsed);
    }
    Ok(works)
}

/// Runs a task for each file. If one brings its worker down, they are run singly to find out whose fault that is.
async fn each<T, V>(job: &Job, stage: &str, tasks: Vec<T>) -> Result<Vec<Result<V>>>
where
    T: Dispatch<Output = Result<V>> + Clone,
    V: Storable + Clone,
{
    let together = job.shards(stage, tasks.clone()).await;
    let mut results = Vec::new();
    for (index, task) in tasks.into_iter().enumerate() {
        let stored = if let Ok(all) = &together { Ok(all[index]) } else { job.stage(stage, task).await };
        results.push(match stored {
            Ok(stored) => Result::clone(&*job.fetch(stored).await?),
            Err(error) => Err(error.within("It is damaged, or too large for the memory here")),
        });
    }
    Ok(results)
}

impl<'a> Work<'a> {
    fn new(input: &'a InputFile) -> Self {
        let options = input.settings.read::<Options>();
        let problem = options.as_ref().err().cloned();
        Self {
            input,
            options: options.unwrap_or_default(),
            role_is_assumed: false,
            peeked: None,
            recognised: None,
            parsed: None,
            reading: None,
            problem,
        }
    }

    pub fn role(&self) -> Option<Role> {
        self.recognised.as_ref().map(|found| found.1.layout.role).or(self.options.role)
    }

    pub fn member(&self) -> Option<Member> {
        Some(Member {
            name: self.input.file.name.clone(),
            second: self.input.second,
            options: self.options.clone(),
            recognised: self.recognised.as_ref()?.0,
            parsed: self.parsed.clone()?,
        })
    }

    fn is_sound(&self) -> bool {
        self.problem.is_none()
    }

    fn unless_failed<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.problem = Some(error)).ok()
    }

    async fn recognise(&mut self, job: &Job) -> Result<()> {
        let Some(peeked) = &self.peeked else { return Ok(()) };
        let stored = job
            .run(Recognise { head: peeked.head, name: self.input.file.name.clone(), options: self.options.clone() })
            .await?;
        self.recognised = self.unless_failed(Result::clone(&*job.fetch(stored).await?)).map(|found| (stored, found));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Unpack(pub FileRef);

impl Task for Unpack {
    type Output = Vec<FileRef>;

    fn run(self, workspace: &Workspace) -> Result<Vec<FileRef>> {
        let mut files = Vec::new();
        let is_archive =
            archive::members(workspace.open(&self.0)?, |name, bytes| files.push(workspace.put_file(name, bytes)))?;
        Ok(if is_archive { files } else { vec![self.0] })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Peek {
    file: FileRef,
    sheet: Option<String>,
    separator: Option<Separator>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Peeked {
    /// The file itself, or its sheet as text.
    text: FileRef,
    head: Stored<Head>,
    pub(super) preview: Vec<Vec<String>>,
    /// The sheet that is read, and all of them.
    pub(super) sheets: Option<(String, Vec<String>)>,
}

impl Task for Peek {
    /// The inner error is a fault of the file, which must not stop the others.
    type Output = Result<Peeked>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let peek = || {
            let progress = &|share| workspace.report(share);
            let input = || {
                Ok::<_, Error>(Input { source: Box::new(workspace.open(&self.file)?), size: self.file.size, progress })
            };
            let (head, text, sheets) = match workbook::sheet(input()?, self.sheet.as_deref())? {
                Some(Sheet { name, all, text }) => {
                    let whole = Input { source: Box::new(&text[..]), size: text.len() as u64, progress: &|_| () };
                    (Head::read(whole, Some(Separator::Comma))?, workspace.put_file("", text), Some((name, all)))
                }
                None => (Head::read(input()?, self.separator)?, self.file.clone(), None),
            };
            Ok(Peeked { text, preview: head.preview(), head: workspace.put(head), sheets })
        };
        Ok(peek())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Recognise {
    head: Stored<Head>,
    name: String,
    options: Options,
}

impl Task for Recognise {
    type Output = Result<Recognised>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        Ok(read::recognise(&*workspace.get(self.head)?, &self.name, &self.options))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Parse {
    text: FileRef,
    layout: Layout,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Parsed {
    pub(super) content: Stored<Content>,
    pub(super) tiles: Vec<Stored<Tile>>,
}

impl Task for Parse {
    type Output = Result<Parsed>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let source = Box::new(workspace.open(&self.text)?);
        let input = Input { source, size: self.text.size, progress: &|share| workspace.report(share) };
        let mut tiles = Vec::new();
        let content = read::parse(input, &self.layout, &mut |tile| tiles.push(workspace.put(tile)));
        Ok(content.map(|content| Parsed { content: workspace.put(content), tiles }))
    }
}
