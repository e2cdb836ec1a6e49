//! The types that the builders of all report sections share.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_report::PageSection;
use moveweave_report::features::reading::ReadingReport;
use serde::Serialize;

use crate::output::{CommandOutputs, DraftOutcome, RecordedCommand, options_json};
use crate::{Input, InputSummary, ReportOptions, Section};

/// The output of one report section: its part of the page, and its result folder.
pub(super) struct BuiltReportSection {
    pub page: PageSection,
    pub folder: CommandOutputs,
}

/// The input, options and games that every section of a report works from.
pub(super) struct ReportContext<'a> {
    pub input: &'a Input,
    pub options: &'a ReportOptions,
    pub games: Arc<Analyses>,
    pub read: InputSummary,
}

impl ReportContext<'_> {
    /// Spells options as flags, since the page quotes the command line that makes it again.
    pub fn with_flags(&self, message: &str) -> String {
        let options = options_json(self.input, self.options);
        crate::flags::with_flags(message, |name| options.get(name).is_some())
    }

    /// Returns the folder that `command` would write, but with no table of skipped games, which
    /// the report itself has.
    pub fn folder<S: Serialize>(
        &self,
        command: &'static str,
        options: &impl Serialize,
        draft: impl Into<DraftOutcome<S>>,
    ) -> CommandOutputs {
        let invocation = RecordedCommand::bare(command, options_json(self.input, options));
        let reading = ReadingReport { summary: self.read.clone(), ..ReadingReport::default() };
        draft.into().finish(invocation, &reading).contents
    }
}

impl Section {
    /// Returns the section's heading, for use where the section does not supply its own.
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Info => "The games",
            Self::Player => "A player's review",
            Self::Network => "The network of moves",
            Self::Rank => "Rankings",
            Self::Spectrum => "Spectra",
            Self::Communities => "Communities of moves",
            Self::Phases => "Phases of the game",
            Self::Levels => "Weaker and stronger players",
            Self::Anomalies => "Unusual games",
            Self::Tree => "The opening tree",
            Self::Growth => "How the tree grew",
            Self::Model => "The growth model",
            Self::Corners => "Joseki",
            Self::Trends => "When play changed",
        }
    }
}
