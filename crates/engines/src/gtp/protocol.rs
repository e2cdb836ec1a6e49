//! The syntax of GTP: command lines, their arguments, responses and errors.

use std::fmt;
use std::time::Duration;

use moveweave_rules::Color;

/// The reason why a command was refused. The messages are those that GTP prescribes.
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
    #[error("cannot load file")]
    CannotLoadFile,
}

/// The response to one GTP command. Its text includes the empty line that ends it, unless the
/// response stays open.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GtpResponse {
    /// The id that the controller gave the command, or an empty string.
    pub(super) id: String,
    pub result: Result<String, GtpError>,
    /// Whether the response ends only when the controller sends its next line, as an analysis does.
    pub(super) stays_open: bool,
}

impl fmt::Display for GtpResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.result {
            Ok(text) if self.stays_open => write!(f, "={} \n{text}\n", self.id),
            Ok(text) => write!(f, "={} {text}\n\n", self.id),
            Err(failure) => write!(f, "?{} {failure}\n\n", self.id),
        }
    }
}

/// Removes the comment and control characters from a line, and turns tabs into spaces. A byte-order
/// mark is removed too, as a file of commands may have one.
pub fn clean_line(line: &str) -> String {
    let command = line.split('#').next().unwrap_or_default().replace('\t', " ");
    command.chars().filter(|&c| !c.is_ascii_control() && c != '\u{feff}').collect()
}

/// Returns the argument at `index`. Surplus arguments are never an error, as in GNU Go.
pub fn word<'a>(arguments: &[&'a str], index: usize) -> Result<&'a str, GtpError> {
    arguments.get(index).copied().ok_or(GtpError::Syntax)
}

pub fn number(arguments: &[&str], index: usize) -> Result<u32, GtpError> {
    word(arguments, index)?.parse().map_err(|_| GtpError::Syntax)
}

pub fn decimal(arguments: &[&str], index: usize) -> Result<f64, GtpError> {
    let value = word(arguments, index)?.parse().ok();
    value.filter(|value: &f64| value.is_finite()).ok_or(GtpError::Syntax)
}

/// Parses seconds. GTP asks for whole ones, but some controllers send fractions or negative ones.
pub fn seconds(arguments: &[&str], index: usize) -> Result<Duration, GtpError> {
    let seconds = decimal(arguments, index)?.clamp(0.0, u32::MAX.into());
    Ok(Duration::from_secs_f64(seconds))
}

pub fn color(arguments: &[&str], index: usize) -> Result<Color, GtpError> {
    match word(arguments, index)?.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(GtpError::Syntax),
    }
}
