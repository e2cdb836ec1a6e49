//! Completions and manual pages, made from the definition that parses the command line.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::Arguments;
use crate::Error;

pub fn completions(shell: Shell) -> Result<(), Error> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "moveweave", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn pages(folder: Option<&Path>) -> Result<(), Error> {
    let command = Arguments::command().disable_help_subcommand(true);
    let Some(folder) = folder else {
        return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?);
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .map_err(Error::at(folder))
}
