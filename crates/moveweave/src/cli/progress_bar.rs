use std::io::{IsTerminal, Write};
use std::time::Duration;

use indicatif::ProgressStyle;

use crate::Progress;

/// A one-line progress bar on standard error, which is shown only on a terminal. Notices are
/// printed anywhere.
pub struct ProgressBar {
    bar: Option<indicatif::ProgressBar>,
    is_quiet: bool,
}

impl ProgressBar {
    /// Makes a bar, which stays hidden if `is_quiet` is true.
    pub fn new(is_quiet: bool) -> Self {
        let is_shown = !is_quiet && std::io::stderr().is_terminal();
        Self { bar: is_shown.then(indicatif::ProgressBar::no_length), is_quiet }
    }

    /// Returns a [`Progress`] that draws this bar.
    pub fn progress(&self) -> Progress {
        if self.is_quiet {
            return Progress::default();
        }
        let bar = self.bar.clone().unwrap_or_else(indicatif::ProgressBar::hidden);
        self.steps()
            .with_notices(move |text| bar.suspend(|| _ = writeln!(std::io::stderr(), "{text}")))
    }

    fn steps(&self) -> Progress {
        let Some(bar) = self.bar.clone() else { return Progress::default() };
        Progress::new(move |stage, done, total| {
            if bar.message() != stage {
                let template = if total.is_some() {
                    "{msg} [{bar:30}] {percent}% {elapsed}"
                } else {
                    "{msg} {spinner} {elapsed}"
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_spinner())
                        .progress_chars("=> "),
                );
                bar.set_message(stage.to_string());
                bar.enable_steady_tick(Duration::from_millis(150));
            }
            bar.set_length(total.unwrap_or(0));
            bar.set_position(done);
        })
    }

    /// Removes the bar from the terminal.
    pub fn clear(&self) {
        self.bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    }
}
