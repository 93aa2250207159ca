//! The flags that name and describe data files, and the `inspect` command.

use clap::{Arg, ArgMatches, Command};

use crate::Result;
use crate::analyses::load::Inputs;
use crate::analyses::{Session, Study};

pub fn arguments() -> Vec<Arg> {
    Vec::new()
}

pub fn inspect_command(name: &'static str) -> Command {
    Command::new(name)
}

pub fn study(session: &Session, _arguments: &ArgMatches) -> Result<Study> {
    session.study(&Inputs::default())
}

pub fn inspect(session: &Session, arguments: &ArgMatches) -> Result<()> {
    study(session, arguments).map(drop)
}
