//! All the parsed files together: what each means beside the others, and the cohorts that they make.

use serde::{Deserialize, Serialize};

use super::files::Parsed;
use super::readings::{Meaning, ask_direction, interpret};
use super::report::Report;
use crate::analyses::{Block, Cohort, Findings};
use crate::cohort::{self, Assembly, Choices, File, Placement};
use crate::data::{FeatureSet, GeneSet};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::read::{Options, Orientation, Recognised, Role, Tile};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub struct Assemble {
    pub(super) members: Vec<Member>,
    pub(super) choices: Choices,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub name: String,
    pub second: bool,
    pub options: Options,
    pub recognised: Stored<Result<Recognised>>,
    pub parsed: Parsed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Assembled {
    pub(super) readings: Vec<Reading>,
    pub(super) cohorts: Result<(Planned, Option<Planned>)>,
    pub(super) matching: Option<Findings>,
    pub(super) gene_sets: Option<Stored<Vec<GeneSet>>>,
    pub(super) gene_lists: Vec<GeneSet>,
}

/// The words and settings for one file's card.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reading {
    pub description: String,
    pub notes: Vec<String>,
    pub problem: Option<Error>,
    /// Those that depend on the file's values or on other files.
    pub in_force: Options,
}

/// A cohort whose features have still to be arranged.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Planned {
    pub cohort: Cohort,
    pub runs: Vec<Arrange>,
}

impl Task for Assemble {
    type Output = Assembled;

    fn run(self, workspace: &Workspace) -> Result<Assembled> {
        let contents =
            workspace.get_all(&self.members.iter().map(|member| member.parsed.content).collect::<Vec<_>>())?;
        let recognised = workspace.get_all(&self.members.iter().map(|member| member.recognised).collect::<Vec<_>>())?;
        let mut files = Vec::new();
        for ((member, content), recognised) in self.members.iter().zip(&contents).zip(&recognised) {
            let recognised = Result::as_ref(recognised).map_err(Error::clone)?;
            files.push(File {
                name: &member.name,
                content,
                recognised,
                options: &member.options,
                orientation: Orientation::Rows,
            });
        }
        let assumed = cohort::orient(&mut files);
        let (meanings, readings) = files.iter().zip(assumed).map(|(file, assumed)| interpret(file, assumed)).unzip();
        let mut builder =
            Builder { task: &self, workspace, files, meanings, readings, report: Report::new(&self.choices) };

        let main = builder
            .cohort(false)
            .and_then(|main| main.ok_or_else(|| Error::new("Add a file of drug responses (--response).")));
        let cohorts = [main.map(Some), builder.cohort(true)];
        let gene_files = |role: Role| builder.files.iter().filter(move |file| file.role() == role);
        let gene_sets: Vec<GeneSet> =
            gene_files(Role::GeneSets).flat_map(|file| file.content.gene_sets.clone()).collect();
        let as_list = |file: &File| {
            let name = file.name.trim_end_matches(".gz");
            GeneSet {
                name: name.rsplit_once('.').map_or(name, |(stem, _)| stem).into(),
                genes: file.content.gene_sets[0].genes.clone(),
            }
        };
        Ok(Assembled {
            gene_lists: gene_files(Role::GeneList).map(as_list).collect(),
            gene_sets: (!gene_sets.is_empty()).then(|| workspace.put_by_content(gene_sets)),
            cohorts: match cohorts {
                [Ok(Some(main)), second] => {
                    second.map(|second| (main, second)).map_err(|error| error.within("Second cohort"))
                }
                [main, _] => Err(main.err().unwrap_or_else(|| Error::new("Add a file."))),
            },
            matching: builder.report.finish(workspace),
            readings: builder.readings,
        })
    }
}

struct Builder<'a> {
    task: &'a Assemble,
    workspace: &'a Workspace<'a>,
    files: Vec<File<'a>>,
    meanings: Vec<Meaning>,
    readings: Vec<Reading>,
    report: Report<'a>,
}

impl Builder<'_> {
    /// `None` if it has neither responses nor features.
    fn cohort(&mut self, second: bool) -> Result<Option<Planned>> {
        let members = &self.task.members;
        let own = || (0..members.len()).filter(move |&index| members[index].second == second);
        let mut screens = own().filter_map(|index| Some((index, self.meanings[index].responses()?)));
        let response = screens.next();
        for ((extra, _), (first, _)) in screens.zip(response.into_iter().cycle()) {
            let message = "is already this cohort's response. Remove one of the two, or move one to the second cohort.";
            self.readings[extra].problem = Some(Error::new(format!("{} {message}", members[first].name)));
        }
        let has_features = own().any(|index| self.files[index].role() == Role::Features);
        let takes_part = |&index: &usize| match (self.files[index].role(), members[index].second == second) {
            (Role::Features, is_own) => {
                let is_usable = self.meanings[index].features().is_some_and(|features| features.blanks.is_some());
                is_usable && (is_own || second && !has_features && response.is_some())
            }
            (Role::Samples | Role::Drugs, is_own) => is_own || second,
            (role, is_own) => role == Role::Related && is_own,
        };
        let mut indexes: Vec<usize> = (0..members.len()).filter(takes_part).collect();
        indexes.order_by_key(|&index| members[index].second != second);
        let files: Vec<_> = indexes.iter().map(|&index| (self.files[index], self.meanings[index].features())).collect();
        if response.is_none() && files.iter().all(|file| file.1.is_none()) {
            return Ok(None);
        }

        let choices = &self.task.choices;
        let for_second =
            || Choices { restrict: choices.second_restrict.clone(), tissue_column: String::new(), ..choices.clone() };
        let mut assembly = cohort::assemble(
            response.map(|found| found.1),
            &files,
            &if second { for_second() } else { choices.clone() },
        )?;
        self.report.begin(&assembly, second, response.map(|(index, _)| self.files[index].name));
        for (&index, joined) in indexes.iter().zip(&mut assembly.joined) {
            if members[index].second == second {
                self.readings[index].problem = self.readings[index].problem.take().or(joined.problem.take());
            }
        }
        for (&index, joined) in indexes.iter().zip(&assembly.joined) {
            let notes = self.report.add(&assembly, &self.files[index], joined);
            self.readings[index].notes.extend(notes.into_iter().filter(|_| members[index].second == second));
        }
        self.report.end(&assembly);
        if let Some((index, _)) = response.filter(|(_, responses)| responses.sensitive.is_none()) {
            return Err(ask_direction().within(&members[index].name));
        }
        Ok(Some(self.store(assembly, &indexes)))
    }

    fn store(&self, assembly: Assembly, indexes: &[usize]) -> Planned {
        let Assembly { screen, drug_table, annotations, joined, .. } = assembly;
        let (workspace, mut blocks, mut runs) = (self.workspace, Vec::new(), Vec::new());
        for (&index, joined) in indexes.iter().zip(joined) {
            blocks.extend(joined.indicators.map(|set| block(&set, workspace.put_by_content(set.clone()))));
            if let Some(placement) = joined.placement {
                let all = &self.task.members[index].parsed.tiles;
                let numbers = placement.runs(self.files[index].content.tile_size.1, all.len());
                let placement = workspace.put_by_content(placement);
                runs.extend(
                    numbers.iter().map(|run| Arrange { placement, tiles: run.iter().map(|&tile| all[tile]).collect() }),
                );
            }
        }
        let cohort = Cohort {
            blocks,
            samples: screen.samples.len(),
            drugs: screen.drugs.clone(),
            sensitive: screen.sensitive,
            gaps: screen.gaps(),
            has_tissue: annotations.tissue.is_some(),
            annotation_names: annotations.columns.iter().map(|column| column.name.clone()).collect(),
            screen: workspace.put_by_content(screen),
            drug_table: workspace.put_by_content(drug_table),
            annotations: workspace.put_by_content(annotations),
        };
        Planned { cohort, runs }
    }
}

fn block(set: &FeatureSet, stored: Stored<FeatureSet>) -> Block {
    Block { set: stored, assay: set.assay, kind: set.kind, features: set.names.len() }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Arrange {
    placement: Stored<Placement>,
    tiles: Vec<Stored<Tile>>,
}

impl Task for Arrange {
    type Output = Vec<Block>;

    fn run(self, workspace: &Workspace) -> Result<Vec<Block>> {
        let (tiles, mut blocks) = (workspace.get_all(&self.tiles)?, Vec::new());
        let tiles: Vec<&Tile> = tiles.iter().map(|tile| &**tile).collect();
        workspace.get(self.placement)?.arrange(&tiles, Block::MOST_CELLS, &mut |set| {
            let (assay, kind, features) = (set.assay, set.kind, set.names.len());
            blocks.push(Block { set: workspace.put(set), assay, kind, features });
        });
        Ok(blocks)
    }
}
