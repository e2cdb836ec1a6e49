//! Reviews a player's openings, as `--player` and `--reference` ask.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_openings::{OpeningLinePlan, OpeningReview};
use moveweave_report::features::player;
use moveweave_report::features::reading::{self, ReadingReport};
use moveweave_rules::WildcardPattern;
use moveweave_store::{Selection, StoredGame};

use crate::{Error, Input, PlayerOptions};

/// Reviews the openings of the player that the options name, who is known to have some game.
pub(crate) struct OpeningReviewer<'a> {
    input: &'a Input,
    options: &'a PlayerOptions,
    player: Option<WildcardPattern>,
    /// The warnings about the player's names.
    warnings: Vec<String>,
}

impl<'a> OpeningReviewer<'a> {
    pub fn new(
        input: &'a Input,
        options: &'a PlayerOptions,
        games: &Analyses,
    ) -> Result<Self, Error> {
        let Some(name) = &options.player else {
            return Ok(Self { input, options, player: None, warnings: Vec::new() });
        };
        let name = input.player_named(name)?;
        let warnings = reading::look_up_player(games.selection(), &name).map_err(Error::input)?;
        Ok(Self { input, options, player: Some(WildcardPattern::new(&name)), warnings })
    }

    /// Reviews the lines of whole games or of corners, as `plan` says.
    pub fn review(
        &self,
        games: &Analyses,
        reference: Option<&Analyses>,
        plan: OpeningLinePlan,
        depth: usize,
    ) -> Result<Arc<OpeningReview>, Error> {
        let player = self.player.as_ref();
        let reference =
            reference.map(|reference| (reference.played_lines(plan), reference.scored()));
        let reference = reference.as_ref().map(|(lines, scored)| (&**lines, &**scored));
        let own = (games.played_lines(plan), &*games.scored());
        Ok(Arc::new(OpeningReview::of(own, player, reference, depth, &self.input.progress)?))
    }

    /// Reviews whole games, and then in Go the corners.
    pub fn review_every_kind(
        &self,
        games: &Analyses,
        reference: Option<&Analyses>,
        fold: bool,
        depth: usize,
    ) -> Result<Vec<Arc<OpeningReview>>, Error> {
        let plans = OpeningLinePlan::every_kind(games.kind());
        plans
            .map(|plan| self.review(games, reference, OpeningLinePlan { fold, ..plan }, depth))
            .collect()
    }

    /// Returns the player's games, or all if no player was named.
    pub fn own_games(&self, games: &Arc<Analyses>) -> Arc<Analyses> {
        let Some(player) = &self.player else { return games.clone() };
        let is_own = |game: StoredGame<'_>| {
            game.players().into_iter().flatten().any(|name| player.matches(name))
        };
        Analyses::new(games.selection().retain(is_own))
    }

    /// Returns the reference without the games that are reviewed, which could never leave it.
    pub fn reference_for_departures(
        &self,
        games: &Arc<Analyses>,
        reading: &mut ReadingReport,
    ) -> Result<Option<Arc<Analyses>>, Error> {
        let Some(whole) = self.reference(games.selection(), reading)? else { return Ok(None) };
        let others = whole.selection().without_copies_of(self.own_games(games).selection());
        let copies = whole.selection().len() - others.len();
        reading.warnings.extend(player::warning_on_copies(copies, others.len()));
        Ok(Some(if copies == 0 { whole } else { Analyses::new(others) }))
    }

    /// Returns the reference's games of the same kind as `own`, if there is a reference. The
    /// warnings about them and about the player's name are added to `reading`.
    pub fn reference(
        &self,
        own: &Selection,
        reading: &mut ReadingReport,
    ) -> Result<Option<Arc<Analyses>>, Error> {
        reading.warnings.extend_from_slice(&self.warnings);
        if let Some(name) = &self.options.player {
            reading.warnings.extend(player::warning_if_pooled(own, name));
        }

        let Some(input) = self.input.second_input(&self.options.reference, own.kind()) else {
            return Ok(None);
        };
        let (games, of_reference) = input.load()?;
        reading.add_second_input(of_reference);
        reading.warnings.extend(player::warning_if_a_repertoire(games.selection()));
        Ok(Some(games))
    }
}
