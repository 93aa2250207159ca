//! The flags that name and describe data files, and the `inspect` command.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use futures::executor::block_on;

use super::output::{self, say};
use crate::analyses::completion::Complete;
use crate::analyses::load::{Card, InputFile, Inputs, Loaded, MATCH_COMMAND, load, unpack};
use crate::analyses::{Analysis, Session};
use crate::cohort::Choices;
use crate::read::{Options, Role};
use crate::settings::{Choice, Fields, Settings};
use crate::{Result, fail, text};

/// The flag for each role, that for the second cohort, and what the file is.
const FILES: [(Role, Option<&str>, &str); 7] = [
    (Role::Response, Some("second-response"), "drug responses, or a phenotype"),
    (Role::Features, Some("second-features"), "mutations, expression or other features"),
    (Role::Samples, Some("second-samples"), "a table of the samples' tissues, covariates and aliases"),
    (Role::Drugs, Some("second-drugs"), "a table of the drugs' targets and mechanisms"),
    (Role::Related, Some("second-related"), "a 0/1 matrix of drugs that may not be each other's controls"),
    (Role::GeneSets, None, "gene sets in GMT format"),
    (Role::GeneList, None, "a list of genes"),
];
const UNSORTED: &str = "files";
const SET: &str = "set";

pub fn arguments() -> Vec<Arg> {
    let file = |flag: &'static str, help: String| {
        Arg::new(flag)
            .long(flag)
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .action(ArgAction::Append)
            .num_args(1..)
            .help(help)
    };
    let direction = |flag: &'static str, help: &'static str| {
        Arg::new(flag)
            .long(flag)
            .value_name("low|high")
            .value_parser(PossibleValuesParser::new(["low", "high"]))
            .ignore_case(true)
            .help(help)
    };
    let main = FILES.iter().map(|(role, _, what)| file(role.name(), format!("A file with {what}.")));
    let second = FILES
        .iter()
        .filter_map(|(role, flag, _)| Some(file((*flag)?, format!("As --{}, for a second cohort.", role.name()))));
    let flags: Vec<&str> = Options::default().specs().iter().map(|field| field.flag).collect();
    let set =
        format!("Changes how one file is read, as `inspect` shows it. The fields are {}.", text::list(&flags, 99));
    let others = [
        direction("sensitive", "Which responses mean a sensitive sample. Needed unless the format says so."),
        direction("second-sensitive", "As --sensitive, for a second cohort."),
        Arg::new(SET).long(SET).value_name("[FILE:]FIELD=VALUE").action(ArgAction::Append).help(set),
    ];
    main.chain(second).chain(others).chain(Choices::default().specs().iter().map(super::argument)).collect()
}

pub fn inspect_command(name: &'static str) -> Command {
    let files = Arg::new(UNSORTED).value_name("FILE").value_parser(value_parser!(PathBuf)).num_args(1..);
    let out = Arg::new("out").long("out").value_name("DIR").value_parser(value_parser!(PathBuf));
    Command::new(name)
        .about("Shows what each file is read as, and which samples match.")
        .arg_required_else_help(true)
        .arg(files.help("Files of any kind; what each holds is worked out."))
        .arg(out.help("A folder for the full tables of matched and unmatched names."))
        .next_help_heading("Data")
        .args(arguments())
}

/// Also tells, on standard error, what the files were read as.
pub fn loaded(session: &Session, command: &str, arguments: &ArgMatches) -> Result<(Inputs, Loaded)> {
    let mut inputs = inputs(session, arguments)?;
    let mut loaded = block_on(load(&session.job, &inputs))?;
    // Filling gaps comes out the same in either direction.
    if let Some(open) =
        loaded.cards.iter().position(|card| asks_for(card, "sensitive")).filter(|_| command == Complete::COMMAND)
    {
        inputs.files[open].settings.set("sensitive", "low");
        loaded = block_on(load(&session.job, &inputs))?;
    }
    for (input, card) in inputs.files.iter().zip(&loaded.cards).filter(|(_, card)| !card.summary.description.is_empty())
    {
        eprintln!("{} – {}", input.file.name, card.summary.description);
        card.summary.notes.iter().for_each(|note| eprintln!("  {note}"));
    }
    loaded.matching.iter().flat_map(output::lines).for_each(|line| eprintln!("{line}"));
    Ok((inputs, loaded))
}

/// Fails if a file cannot be read. A choice that is still open is only shown.
pub fn inspect(session: &Session, arguments: &ArgMatches) -> Result<()> {
    let inputs = inputs(session, arguments)?;
    let loaded = block_on(load(&session.job, &inputs))?;
    for (input, Card { summary, fields }) in inputs.files.iter().zip(&loaded.cards) {
        say(&input.file.name);
        let shown = fields.iter().filter(|field| !field.text.is_empty() && field.text != "false");
        let settings: Vec<String> =
            shown.map(|field| format!("{}={}", field.flag, field.text.replace('\n', ","))).collect();
        let preview = summary.preview.iter().map(|row| format!("| {} |", row.join(" | ")).escape_debug().to_string());
        let problem = summary.problem.iter().map(|problem| format!("Problem: {problem}"));
        let lines =
            [summary.description.clone(), settings.join("  ")].into_iter().chain(preview).chain(summary.notes.clone());
        lines.chain(problem).filter(|line| !line.is_empty()).for_each(|line| say(format_args!("  {line}")));
        say("");
    }
    if let Some(matching) = &loaded.matching {
        output::print(matching);
        let folder = arguments.get_one::<PathBuf>("out").map(|path| output::Folder::new(session, path, false));
        folder.map_or(Ok(()), |mut folder| folder.add(MATCH_COMMAND, matching))?;
    } else if let Some(error) = loaded.study.err().filter(|_| inputs.settings != Settings::default()) {
        return Err(error);
    }
    let mut unread = loaded.cards.into_iter().map(|card| card.summary).filter(|summary| summary.description.is_empty());
    unread.find_map(|summary| summary.problem).map_or(Ok(()), Err)
}

fn asks_for(card: &Card, flag: &str) -> bool {
    card.fields.iter().any(|field| field.flag == flag && field.text.is_empty())
}

fn inputs(session: &Session, arguments: &ArgMatches) -> Result<Inputs> {
    let sorted = FILES
        .iter()
        .flat_map(|&(role, second, _)| [(Some(role.name()), Some(role), false), (second, Some(role), true)]);
    let mut files: Vec<InputFile> = Vec::new();
    for (flag, role, second) in sorted.chain([(Some(UNSORTED), None, false)]) {
        for path in flag.and_then(|flag| arguments.try_get_many::<PathBuf>(flag).ok().flatten()).into_iter().flatten() {
            if path.is_dir() {
                fail!("{} is a folder. Name the files in it.", path.display());
            }
            for mut input in block_on(unpack(&session.job, session.threads.add_path(path)?, second))? {
                let sensitive = arguments.get_one::<String>(if second { "second-sensitive" } else { "sensitive" });
                input.settings.set("role", role.map_or("", Role::name));
                input.settings.set("sensitive", sensitive.map_or("", String::as_str));
                files.push(input);
            }
        }
    }
    arguments.get_many::<String>(SET).into_iter().flatten().try_for_each(|change| apply(change, &mut files))?;
    Ok(Inputs { files, settings: super::settings(&Choices::default().specs(), arguments)? })
}

/// Without a file's name, the change is for the first file, which is the response if one is named.
fn apply(change: &str, files: &mut [InputFile]) -> Result<()> {
    let Some((target, value)) = change.split_once('=') else { fail!("--set {change}: write it as FILE:FIELD=VALUE.") };
    let (path, flag) = target.rsplit_once(':').unwrap_or(("", target));
    let flags: Vec<&str> = Options::default().specs().iter().map(|field| field.flag).collect();
    if !flags.contains(&flag) {
        fail!("--set {change}: \"{flag}\" is not one of {}.", flags.join(", "));
    }
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let named: Vec<usize> =
        (0..files.len()).filter(|&index| files[index].file.name == name || name.is_empty() && index == 0).collect();
    if named.is_empty() {
        fail!("--set {change}: no file given is called {name}.");
    }
    for settings in
        files.iter_mut().enumerate().filter(|(index, _)| named.contains(index)).map(|(_, file)| &mut file.settings)
    {
        let earlier = settings.get(flag).filter(|_| flag == "text-columns").map(|earlier| format!("{earlier}\n"));
        settings.set(flag, &(earlier.unwrap_or_default() + value));
    }
    Ok(())
}
