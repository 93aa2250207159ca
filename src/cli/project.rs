//! Projects and reports on the command line, and the `run` command.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use futures::executor::block_on;

use super::output::{self, Folder};
use crate::analyses::load::{Loaded, load};
use crate::analyses::project::{self, Outcome, Work};
use crate::analyses::{Session, report};
use crate::text::list;
use crate::{Error, Result, fail};

pub const RUN_COMMAND: &str = "run";

/// The flags that say what to write.
pub fn arguments() -> Vec<Arg> {
    let path = |flag, name| Arg::new(flag).long(flag).value_name(name).value_parser(value_parser!(PathBuf));
    let switch = |flag| Arg::new(flag).long(flag).action(ArgAction::SetTrue);
    vec![
        path("out", "DIR").required(true).help("The folder for the tables and figures."),
        switch("xlsx").help("Also writes each table as an Excel workbook."),
        switch("report").help("Also writes report.html, with the findings and the methods."),
        path("save-project", "FILE")
            .help("Saves the data, settings and results as a project. Name it NAME.markerlens."),
    ]
}

pub fn folder<'a>(session: &'a Session, arguments: &ArgMatches) -> Folder<'a> {
    Folder::new(session, arguments.get_one::<PathBuf>("out").expect("clap requires it"), arguments.get_flag("xlsx"))
}

pub fn run_command() -> Command {
    let project = Arg::new("project").value_name("PROJECT").value_parser(value_parser!(PathBuf)).required(true);
    Command::new(RUN_COMMAND)
        .about("Computes every result of a project again, from its own data and settings.")
        .arg(project.help("A .markerlens file."))
        .args(arguments())
}

/// A result that cannot be computed again does not stop the others, but the command fails in the end.
pub fn run(session: &Session, arguments: &ArgMatches) -> Result<()> {
    let file = session.threads.add_path(arguments.get_one::<PathBuf>("project").expect("clap requires it"))?;
    let mut work = block_on(project::open(&session.job, file))?;
    if work.results.is_empty() {
        fail!("The project holds no results to compute again.");
    }
    let loaded = block_on(load(&session.job, &work.inputs))?;
    // As on the page, a file with a problem is left out and the others are used.
    loaded.cards.iter().flat_map(|card| &card.summary.problem).for_each(|problem| eprintln!("Not used: {problem}"));
    let study = loaded.study.clone()?;
    let (mut out, mut failed) = (folder(session, arguments), Vec::new());
    for outcome in &mut work.results {
        match session.run(&outcome.command, &study, &outcome.settings) {
            Ok(findings) => {
                output::print(&findings);
                out.add(&outcome.command, &findings)?;
                *outcome = Outcome::new(&outcome.command, outcome.settings.clone(), findings);
            }
            Err(error) => failed.push(format!("{} ({error})", outcome.command)),
        }
    }
    keep(session, &work, &loaded, arguments)?;
    if !failed.is_empty() {
        fail!("These results could not be computed again: {}", list(&failed, usize::MAX));
    }
    Ok(())
}

/// Writes the report and the project, if they were asked for.
pub fn keep(session: &Session, work: &Work, loaded: &Loaded, arguments: &ArgMatches) -> Result<()> {
    if arguments.get_flag("report") {
        folder(session, arguments).copy(&block_on(report::report(&session.job, work, loaded))?)?;
    }
    let Some(path) = arguments.get_one::<PathBuf>("save-project") else { return Ok(()) };
    replace(path, |file| session.save_project(work, file)).map_err(|error| error.within(path.display()))?;
    eprintln!("Wrote {}", path.display());
    Ok(())
}

/// Leaves any earlier file as it was unless the new one is whole.
fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut file = std::fs::File::create(&partial)?;
    let written = fill(&mut file).and_then(|()| file.sync_all().map_err(Error::from));
    drop(file);
    written.and_then(|()| Ok(std::fs::rename(&partial, path)?)).inspect_err(|_| _ = std::fs::remove_file(&partial))
}
