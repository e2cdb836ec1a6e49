//! The summary, text, tables, page and study of the `review` command.

mod advice;
mod clock;
mod habits;
mod repertoire;
mod study;
mod tables;
mod worst_moves;

use moveweave_review::PlayerReview;
use moveweave_rules::Color;
use serde::Serialize;

pub use self::study::study;
use super::player;
use crate::words::games_of;
use crate::{PageSection, Presentation, ReportPage};

/// What a player's review has found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewSummary {
    /// The player's name, as it was given or found.
    pub player: String,
    /// The number of the player's games.
    pub games: usize,
    /// The name that the engine gives itself, if one was used.
    pub engine: Option<String>,
    /// The number of moves that the player made in one position in at least three games.
    pub habits_found: usize,
    /// The number of those that the engine or the evaluations in the records have judged.
    pub habits_judged: usize,
    /// The number of rows in the table `habits`.
    pub habits: usize,
    /// The number of the player's single moves that were judged.
    pub moves_judged: usize,
    /// The side that the repertoire is for, if one was given.
    pub repertoire_side: Option<Color>,
    /// The number of games in which the player made a move that the repertoire does not have.
    pub games_with_a_lapse: Option<usize>,
    /// The number of games in which an opponent made a move that the repertoire does not answer.
    pub games_with_a_gap: Option<usize>,
    /// The number of games that the player lost on time.
    pub losses_on_time: u64,
    /// The findings in words.
    pub findings: Vec<String>,
}

/// A review with the name of its player.
#[derive(Clone, Copy)]
pub struct NamedReview<'a> {
    pub name: &'a str,
    pub review: &'a PlayerReview,
}

impl NamedReview<'_> {
    pub fn present(self) -> (ReviewSummary, Presentation) {
        let Self { name, review } = self;
        let findings = Vec::from_iter(self.sections().into_iter().flat_map(|section| {
            section
                .findings
                .into_iter()
                .filter(move |it| !section.is_folded || it.headline.is_some())
        }));
        let summary = ReviewSummary {
            player: name.into(),
            games: review.games,
            engine: review.engine.as_ref().map(|(name, _)| name.clone()),
            habits_found: review.habits_found,
            habits_judged: review.habits_judged,
            habits: review.habits.len(),
            moves_judged: review.judged.moves(),
            repertoire_side: review.repertoire.as_ref().map(|check| check.side),
            games_with_a_lapse: review.repertoire.as_ref().map(|it| it.games_with_a_lapse()),
            games_with_a_gap: review.repertoire.as_ref().map(|it| it.games_with_a_gap()),
            losses_on_time: review.clock.total().losses.count,
            findings: findings.iter().map(|finding| finding.text.clone()).collect(),
        };

        let mut out = Presentation::default();
        out.say("\n");
        out.say_findings(findings);
        out.say_table("The habits to work on", &habits::text_table(review));
        for (title, table) in review.repertoire.iter().flat_map(repertoire::text_tables) {
            out.say_table(title, &table);
        }
        out.tables = tables::all(review);
        (summary, out)
    }

    fn sections(self) -> Vec<PageSection> {
        let openings = &self.review.openings;
        let mut statistics = player::section::section(
            Some(self.name),
            &openings[0],
            openings.get(1).map(|it| &**it),
        );
        statistics.id = "statistics";
        statistics.title = "Statistics".into();
        statistics.is_folded = true;

        let parts = [habits::section, worst_moves::section, repertoire::section, clock::section];
        let parts = parts.into_iter().map(|part| part(self)).filter(|it| !it.is_empty());
        parts.chain([statistics]).collect()
    }

    pub fn page(self, provenance: Vec<(&'static str, String)>) -> ReportPage {
        let games = games_of(self.review.games, self.review.selection.kind());
        ReportPage {
            title: format!("{}: a review of {games}", self.name),
            sections: self.sections(),
            provenance,
        }
    }

    /// Returns the whole review as one section of a report.
    pub fn section(self) -> PageSection {
        let mut section =
            PageSection::new("player", format!("The review of {}", self.name), Vec::new());
        let mut parts = self.sections();
        // A report does not open with the finding that no habit was judged, so it becomes a note.
        if self.review.habits.is_empty() && self.review.habits_judged == 0 {
            for finding in std::mem::take(&mut parts[0].findings) {
                parts[0].note(finding.text);
            }
        }
        parts.into_iter().for_each(|part| section.add_section(part));
        section
    }
}
