//! Shell completions and manual pages, made from the definition that parses the command line.

use std::io::{self, Write};
use std::path::Path;

use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::grammar;
use crate::Error;
use crate::output::OverwriteGuard;

pub fn completions(shell: Shell) -> Result<(), Error> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), "moveweave", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn pages(folder: Option<&Path>, force: bool) -> Result<(), Error> {
    let mut command = grammar().disable_help_subcommand(true);
    let Some(folder) = folder else {
        return Ok(Man::new(command).render(&mut io::stdout())?);
    };
    command.build();
    let commands = command.get_subcommands().chain([&command]);
    let pages: Vec<_> = commands.cloned().map(Man::new).collect();

    // If one page is refused, none is written.
    let guard = OverwriteGuard::default().forced(force);
    let mut files = Vec::new();
    for page in &pages {
        let mut text = Vec::new();
        page.render(&mut text)?;
        let target = guard.file(&folder.join(page.get_filename()))?;
        target.accept(&text)?;
        files.push((target, text));
    }
    files.iter().try_for_each(|(target, text)| target.write(|out| out.write_all(text)))
}
