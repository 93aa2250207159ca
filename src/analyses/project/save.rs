//! From [`Work`] to a project file.

use super::format::manifest::{self, Manifest, flags};
use super::format::{FORMAT, MOST_ROWS};
use super::pack::{Pack, Packed, RowSource};
use super::{Outcome, VERSION, Work};
use crate::Result;
use crate::analyses::markers::AssociationPart;
use crate::analyses::tables::{TableSource, TableView};
use crate::analyses::{Figure, Part, find};
use crate::export::archive::Entry;
use crate::export::{Arrangement, Column, safe_file_name};
use crate::jobs::{FileRef, Job};
use crate::text::count;

/// The rows that are kept of a scan with more than [`MOST_ROWS`].
const STRONGEST: usize = 2_000_000;

/// Hands over the project file piece by piece. A piece lasts only until `take` returns. After an error, the pieces so
/// far are of no use.
pub async fn save(job: &Job, work: &Work, mut take: impl FnMut(&FileRef) -> Result<()>) -> Result<()> {
    let saver = Saver { job, take: &mut take, entries: Vec::new() };
    saver.work(work).await.map_err(|error| error.within("The project could not be saved"))
}

struct Saver<'a> {
    job: &'a Job,
    take: &'a mut dyn FnMut(&FileRef) -> Result<()>,
    entries: Vec<Entry>,
}

impl Saver<'_> {
    async fn work(mut self, work: &Work) -> Result<()> {
        let (mut inputs, mut files) = (Vec::new(), Vec::new());
        for (input, number) in work.inputs.files.iter().zip(1..) {
            let (name, settings) = (input.file.name.clone(), flags(&input.settings));
            let entry = format!("inputs/{number}/{}", safe_file_name(&name));
            files.push(Pack::File { entry: entry.clone(), file: input.file.clone() });
            inputs.push(manifest::Input { name, entry, second_cohort: input.second, settings });
        }
        self.pack("Saving the data", files).await?;
        let mut results = Vec::new();
        for (outcome, number) in work.results.iter().zip(1..) {
            results.push(self.outcome(outcome, &format!("results/{number}")).await?);
        }
        let (matching, settings) = (flags(&work.inputs.settings), flags(&work.settings));
        let manifest = Manifest { format: FORMAT, version: VERSION.into(), inputs, matching, settings, results };
        let entries = std::mem::take(&mut self.entries);
        self.pack("Finishing", vec![Pack::End { manifest, entries }]).await.map(drop)
    }

    async fn outcome(&mut self, outcome: &Outcome, folder: &str) -> Result<manifest::Outcome> {
        let (mut parts, mut packs) = (Vec::new(), Vec::new());
        for (part, number) in outcome.findings.parts.iter().zip(1..) {
            let entry = |name: &str| format!("{folder}/{number}/{}", safe_file_name(name));
            let saved = match part.clone() {
                Part::Heading(text) => manifest::Part::Heading(text),
                Part::Text(text) => manifest::Part::Text(text),
                Part::Warning(text) => manifest::Part::Warning(text),
                Part::Facts(facts) => manifest::Part::Facts(facts),
                Part::Links(links) => manifest::Part::Links(links.into_iter().map(|(a, b)| (a, b.into())).collect()),
                Part::File(label, file) => {
                    let (file_name, entry) = (file.name.clone(), entry(&file.name));
                    packs.push(Pack::File { entry: entry.clone(), file });
                    manifest::Part::File { label, file_name, entry }
                }
                Part::Figure(Figure { file_name, title, caption, picture }) => {
                    let (svg, json) = (entry("figure.svg"), entry("figure.json"));
                    packs.push(Pack::Figure { svg: svg.clone(), json: json.clone(), picture: Box::new(picture) });
                    manifest::Part::Figure { file_name, title, caption, svg, picture: json }
                }
                Part::Table(view) => {
                    let all = view.rows;
                    let table = self.table(view, &entry("rows")).await?;
                    parts.extend(cut_warning(&table, all));
                    manifest::Part::Table(table)
                }
            };
            parts.push(saved);
        }
        self.pack("Saving figures", packs).await?;
        let fields = find(&outcome.command).map(|entry| (entry.fields)()).unwrap_or_default();
        let unset = fields.into_iter().filter(|field| outcome.settings.get(field.flag).is_none());
        Ok(manifest::Outcome {
            command: outcome.command.clone(),
            version: outcome.version.clone(),
            settings: flags(&outcome.settings),
            defaults: unset.map(|field| (field.flag.into(), field.text)).collect(),
            headline: outcome.findings.headline.clone(),
            parts,
        })
    }

    async fn table(&mut self, view: TableView, stem: &str) -> Result<manifest::Table> {
        let TableView { file_name, title, columns, rows, shortcuts, source } = view;
        let (arrangement, sources): (_, Vec<RowSource>) = match source {
            TableSource::Plain(table) => (Arrangement::default(), vec![RowSource::Plain(table)]),
            TableSource::Scan(associations) => {
                let parts = AssociationPart::plan(self.job, associations, (rows > MOST_ROWS).then_some(STRONGEST));
                (AssociationPart::arrangement(&columns), parts.await?.into_iter().map(RowSource::Scan).collect())
            }
            TableSource::Saved(table) => {
                let table = self.job.fetch(table).await?;
                (table.arrangement.clone(), table.chunks.iter().copied().map(RowSource::Saved).collect())
            }
        };
        let packs = sources.into_iter().zip(1..).map(|(source, n)| Pack::Rows { stem: format!("{stem}-{n}"), source });
        let chunks = self.pack("Saving tables", packs.collect()).await?;
        let column = |(index, Column { name, label, help })| {
            let levels = arrangement.levels.iter().find(|levels| levels.0 == index);
            let levels = levels.map(|levels| levels.1.clone()).unwrap_or_default();
            manifest::Column { name, label, help, searched: !arrangement.unsearched.contains(&index), levels }
        };
        let columns = columns.into_iter().enumerate().map(column).collect();
        Ok(manifest::Table { file_name, title, columns, opening: arrangement.opening, shortcuts, chunks })
    }

    /// Adds to the archive, and gives the chunks of rows among what was added.
    async fn pack(&mut self, stage: &str, packs: Vec<Pack>) -> Result<Vec<manifest::Chunk>> {
        let mut chunks = Vec::new();
        let add = |packed: Packed| {
            self.entries.extend(packed.entries);
            chunks.extend(packed.chunks);
            packed.pieces.iter().try_for_each(&mut *self.take)
        };
        self.job.stream(stage, packs, add).await?;
        Ok(chunks)
    }
}

fn cut_warning(table: &manifest::Table, all: usize) -> Option<manifest::Part> {
    let kept: usize = table.chunks.iter().map(|chunk| chunk.rows).sum();
    (all > MOST_ROWS).then(|| {
        manifest::Part::Warning(format!(
            "A project keeps a table whole up to {} rows. The table below had {}, and the {} {} were kept. Run the \
             analysis again to have them all.",
            count(MOST_ROWS),
            count(all),
            count(kept),
            if table.opening.is_some() { "strongest" } else { "at its top" },
        ))
    })
}
