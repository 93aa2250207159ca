//! The command line: a thin shell on the same analyses as the page.

mod inputs;
mod output;
mod project;

use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::analyses::load::MATCH_COMMAND;
use crate::analyses::project::{Outcome, Work};
use crate::analyses::rules::COMBINE_COMMAND;
use crate::analyses::{Entry, Session, catalogue, find};
use crate::settings::{Control, FieldSpec, Settings};
use crate::{Error, Result};

pub fn main() -> ExitCode {
    let matches = command().get_matches();
    let Some((name, arguments)) = matches.subcommand() else { return ExitCode::FAILURE };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let session = Session::new(arguments.get_one::<u16>("workers").map_or(cores, |&workers| workers.into()));
    let outcome = match find(name) {
        Some(entry) => analyse(&session, entry, arguments),
        None if name == project::RUN_COMMAND => project::run(&session, arguments),
        None => inputs::inspect(&session, arguments),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

pub fn command() -> Command {
    let workers = Arg::new("workers").long("workers").value_name("N").value_parser(value_parser!(u16).range(1..=1024));
    let analyses = catalogue().into_iter().map(|entry| {
        Command::new(entry.command)
            .about(entry.summary)
            .args(project::arguments())
            .args((entry.fields)().iter().map(argument))
            .next_help_heading("Data")
            .args(inputs::arguments())
    });
    Command::new("markerlens")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Finds biomarkers of cancer drug response")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(workers.global(true).help("Threads to use; all cores if not given. Results do not depend on it."))
        .subcommand(inputs::inspect_command(MATCH_COMMAND))
        .subcommands(analyses)
        .subcommand(project::run_command())
}

fn analyse(session: &Session, entry: Entry, arguments: &ArgMatches) -> Result<()> {
    let settings = settings(&(entry.fields)(), arguments)?;
    (entry.check)(&settings)?;
    let (inputs, loaded) = inputs::loaded(session, entry.command, arguments)?;
    let study = loaded.clone().into_study()?;
    if entry.command == COMBINE_COMMAND {
        // The page falls back on the first drug, which a script should not do unasked.
        study.main.drug(settings.get("drug").unwrap_or_default())?;
    }
    let started = std::time::Instant::now();
    let findings = session.run(entry.command, &study, &settings)?;
    eprintln!("Computed in {:.3} s.", started.elapsed().as_secs_f64());
    output::print(&findings);
    project::folder(session, arguments).add(entry.command, &findings)?;
    let results = vec![Outcome::new(entry.command, settings.clone(), findings)];
    project::keep(session, &Work { inputs, settings, results }, &loaded, arguments)
}

fn argument(field: &FieldSpec) -> Arg {
    let default = if field.text.is_empty() { String::new() } else { format!(" [default: {}]", field.text) };
    let argument = Arg::new(field.flag).long(field.flag).help(format!("{}{default}", field.help));
    match &field.control {
        Control::Number { .. } => argument.value_name("N").allow_negative_numbers(true),
        Control::Toggle => argument.value_name("true|false").num_args(0..=1).default_missing_value("true"),
        Control::Choice(options) => {
            let names = PossibleValuesParser::new(options.iter().map(|option| option.0));
            argument.value_name("CHOICE").value_parser(names).ignore_case(true)
        }
        Control::Text | Control::OneOf(_) | Control::Pick(_) => argument.value_name("NAME"),
        Control::List(_) => argument.value_name("NAME").action(ArgAction::Append),
        Control::Rule => argument.value_name("RULE"),
        Control::FileText => argument.value_name("FILE"),
    }
}

fn settings(fields: &[FieldSpec], arguments: &ArgMatches) -> Result<Settings> {
    let mut settings = Settings::default();
    for field in fields {
        let Some(values) = arguments.get_many::<String>(field.flag) else { continue };
        let mut text = values.cloned().collect::<Vec<_>>().join("\n");
        if field.control == Control::FileText {
            let bytes = std::fs::read(&text).map_err(|error| Error::from(error).within(&text))?;
            text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        }
        settings.set(field.flag, &text);
    }
    Ok(settings)
}
