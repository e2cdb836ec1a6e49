//! From `--player` and `--reference` to a review of somebody's openings.

use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_openings::{LinePlan, OpeningReview};
use moveweave_report::Presentation;
use moveweave_report::features::player;
use moveweave_report::features::reading::{self, InputReport};
use moveweave_rules::TextPattern;
use moveweave_store::{Selection, StoredGame};

use crate::{Error, Input, PlayerOptions};

/// The player that the options name, once some game is known to have them.
pub(crate) struct Reviewer<'a> {
    input: &'a Input,
    options: &'a PlayerOptions,
    player: Option<TextPattern>,
    /// The warnings on the player's names.
    warnings: Vec<String>,
}

/// The games of `--reference`, and what there is to say of them and of the player's name.
pub(crate) struct Reference {
    pub games: Option<Arc<Analyses>>,
    pub reading: InputReport,
}

pub(crate) struct Reviewed {
    pub review: Arc<OpeningReview>,
    pub presentation: Presentation,
}

impl<'a> Reviewer<'a> {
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
        Ok(Self { input, options, player: Some(TextPattern::new(&name)), warnings })
    }

    /// Of whole games or of corners, as `plan` has it.
    pub fn review(
        &self,
        games: &Analyses,
        reference: Option<&Analyses>,
        plan: LinePlan,
        depth: usize,
    ) -> Result<Reviewed, Error> {
        let player = self.player.as_ref();
        let reference =
            reference.map(|reference| (reference.played_lines(plan), reference.scored()));
        let reference = reference.as_ref().map(|(plays, scored)| (&**plays, &**scored));
        let progress = &self.input.progress;
        let review = OpeningReview::of(
            (games.played_lines(plan), &games.scored()),
            player,
            reference,
            depth,
            progress,
        )?;

        let review = Arc::new(review);
        let name = self.options.player.as_deref();
        let presentation = player::present(name, &review);
        Ok(Reviewed { review, presentation })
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
    pub fn reference_for_departures(&self, games: &Arc<Analyses>) -> Result<Reference, Error> {
        let mut reference = self.reference(games.selection())?;
        let Some(whole) = reference.games.take() else { return Ok(reference) };
        let others = whole.selection().without_copies_of(self.own_games(games).selection());
        let copies = whole.selection().len() - others.len();
        reference.reading.warnings.extend(player::warning_on_copies(copies, others.len()));
        let others = if copies == 0 { whole } else { Analyses::new(others) };
        Ok(Reference { games: Some(others), ..reference })
    }

    /// Returns the reference's games of the same kind as `own`.
    pub fn reference(&self, own: &Selection) -> Result<Reference, Error> {
        let mut reading = InputReport { warnings: self.warnings.clone(), ..InputReport::default() };
        if let Some(name) = &self.options.player {
            reading.warnings.extend(player::warning_if_pooled(own, name));
        }

        let Some(input) = self.input.second(&self.options.reference, own.kind()) else {
            return Ok(Reference { games: None, reading });
        };
        let (games, of_reference) = input.load()?;
        reading.add_second_input(of_reference);
        Ok(Reference { games: Some(games), reading })
    }
}
