//! A command's arguments by their place. Further ones are ignored, as GNU Go does.

use std::time::Duration;

use moveweave_rules::Color;

use crate::gtp::GtpError;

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

/// The protocol asks for whole seconds, but some controllers send fractions, or less than none.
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
