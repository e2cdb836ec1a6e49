//! The protocol's lines: commands in, responses out.

use std::fmt;
use std::io::{self, BufRead, Read, Write};

use crate::gtp::Engine;

/// The longest command, a handicap on every point, is far shorter.
const LONGEST_LINE: u64 = 1 << 16;

/// Why a command was refused. The words are the protocol's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum GtpError {
    #[error("unknown command")]
    UnknownCommand,
    #[error("syntax error")]
    Syntax,
    #[error("unacceptable size")]
    UnacceptableSize,
    #[error("illegal move")]
    IllegalMove,
    #[error("invalid number of stones")]
    InvalidNumberOfStones,
    #[error("board not empty")]
    BoardNotEmpty,
    #[error("bad vertex list")]
    BadVertexList,
    #[error("cannot undo")]
    CannotUndo,
}

/// The answer to one command. It is written with the empty line that ends it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    /// The command's number, or nothing.
    id: String,
    pub result: Result<String, GtpError>,
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.result {
            Ok(text) => write!(f, "={} {text}\n\n", self.id),
            Err(failure) => write!(f, "?{} {failure}\n\n", self.id),
        }
    }
}

impl Engine {
    /// `None` for a line without a command, which gets no answer.
    pub fn respond(&mut self, line: &str) -> Option<Response> {
        let line = without_noise(line);
        let mut words = line.split(' ').filter(|word| !word.is_empty()).peekable();
        words.peek()?;

        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let name = words.next().unwrap_or_default();
        let arguments: Vec<_> = words.collect();
        Some(Response { id: id.unwrap_or_default().into(), result: self.execute(name, &arguments) })
    }
}

/// Without its comment and control characters, and with spaces for tabs. A byte-order mark goes
/// too, as a file of commands may have one.
fn without_noise(line: &str) -> String {
    let command = line.split('#').next().unwrap_or_default().replace('\t', " ");
    command.chars().filter(|&c| !c.is_ascii_control() && c != '\u{feff}').collect()
}

/// Answers until `quit`, or the end of the input. Warnings go to standard error, which controllers
/// show beside the answers.
pub fn serve(
    engine: &mut Engine,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut line = Vec::new();
    while !engine.has_quit() {
        line.clear();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let is_cut = line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n");
        if is_cut {
            input.skip_until(b'\n')?;
        }

        let response = match is_cut && !line.contains(&b'#') {
            true => Some(Response { id: String::new(), result: Err(GtpError::Syntax) }),
            false => engine.respond(&String::from_utf8_lossy(&line)),
        };
        for warning in engine.take_warnings() {
            _ = writeln!(io::stderr(), "warning: {warning}");
        }
        if let Some(response) = response {
            output.write_all(response.to_string().as_bytes())?;
            output.flush()?;
        }
    }
    Ok(())
}
