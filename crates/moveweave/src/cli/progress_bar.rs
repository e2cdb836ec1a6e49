use std::io::IsTerminal;
use std::time::Duration;

use indicatif::ProgressStyle;

use crate::Progress;

/// A one-line progress bar on standard error, which is shown only on a terminal.
pub struct ProgressBar(Option<indicatif::ProgressBar>);

impl ProgressBar {
    /// Makes a bar, which stays hidden if `is_quiet` is true.
    pub fn new(is_quiet: bool) -> Self {
        Self((!is_quiet && std::io::stderr().is_terminal()).then(indicatif::ProgressBar::no_length))
    }

    /// Returns a [`Progress`] that draws this bar.
    pub fn progress(&self) -> Progress {
        let Some(bar) = self.0.clone() else { return Progress::default() };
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
        self.0.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    }
}
