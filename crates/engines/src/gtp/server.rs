//! The engine's command loop.

use std::io::{self, BufRead, Read, Write};

use crate::gtp::{GtpEngine, GtpError, GtpResponse};

/// The most bytes in a line. The longest command, a handicap on every point, is far shorter.
const LONGEST_LINE: u64 = 1 << 16;

/// Answers commands until `quit` or the end of the input. Warnings go to standard error, which
/// controllers show beside the answers.
pub fn serve(
    engine: &mut GtpEngine,
    mut input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    let mut line = Vec::new();
    let mut has_open_response = false;
    while !engine.has_quit {
        line.clear();
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
        if std::mem::take(&mut has_open_response) {
            out.write_all(b"\n")?;
            out.flush()?;
        }
        if length == 0 {
            break;
        }
        let is_cut = line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n");
        if is_cut {
            input.skip_until(b'\n')?;
        }

        let response = match is_cut && !line.contains(&b'#') {
            true => {
                let result = Err(GtpError::Syntax);
                Some(GtpResponse { id: String::new(), result, stays_open: false })
            }
            false => engine.respond(&String::from_utf8_lossy(&line)),
        };
        for warning in engine.take_warnings() {
            _ = writeln!(io::stderr(), "warning: {warning}");
        }
        if let Some(response) = response {
            has_open_response = response.stays_open;
            out.write_all(response.to_string().as_bytes())?;
            out.flush()?;
        }
    }
    Ok(())
}
