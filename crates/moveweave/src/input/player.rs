//! From `--player` and `--reference` to a review of somebody's openings.

use std::sync::Arc;

use moveweave_database::Games;
use moveweave_openings::{LinePlan, PlayerLine, Review};
use moveweave_report::Presentation;
use moveweave_report::results::{player, reading};
use moveweave_rules::{GameStore, TextPattern};

use crate::output::Reading;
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
    pub games: Option<Arc<Games>>,
    pub reading: Reading,
}

pub(crate) struct Reviewed {
    pub review: Arc<Review>,
    pub presentation: Presentation,
}

impl<'a> Reviewer<'a> {
    pub fn new(input: &'a Input, options: &'a PlayerOptions, games: &Games) -> Result<Self, Error> {
        let Some(name) = &options.player else {
            return Ok(Self { input, options, player: None, warnings: Vec::new() });
        };
        let name = input.player_named(name)?;
        let warnings = reading::look_up_player(games.store(), &name).map_err(Error::input)?;
        Ok(Self { input, options, player: Some(TextPattern::new(&name)), warnings })
    }

    /// Of whole games or of corners, as `plan` has it.
    pub fn review(
        &self,
        games: &Games,
        reference: Option<&Games>,
        plan: LinePlan,
        depth: usize,
    ) -> Result<Reviewed, Error> {
        let player = self.player.as_ref();
        let reference = reference.map(|reference| (reference.plays(plan), reference.scored()));
        let reference = reference.as_ref().map(|(plays, scored)| (plays, &**scored));
        let progress = &self.input.progress;
        let review =
            Review::of((games.plays(plan), &games.scored()), player, reference, depth, progress)?;

        let sequences = review.record.as_ref().map(|record| {
            let tree = games.tree(plan);
            PlayerLine::all(tree.lines(), &tree.sorted(), record, depth)
        });
        let review = Arc::new(review);
        let name = self.options.player.as_deref();
        let presentation = player::present(name, &review, &sequences.unwrap_or_default());
        Ok(Reviewed { review, presentation })
    }

    /// Returns the player's games, or all if no player was named.
    pub fn own_games(&self, games: &Arc<Games>) -> Arc<Games> {
        let Some(player) = &self.player else { return games.clone() };
        let store = games.store();
        let mut own = store.all();
        own.retain(|&game| store.players(game).into_iter().flatten().any(|it| player.matches(it)));
        games.subset(&own)
    }

    /// Returns the reference without the games that are reviewed, which could never leave it.
    pub fn reference_for_departures(&self, games: &Arc<Games>) -> Result<Reference, Error> {
        let mut reference = self.reference(games.store())?;
        let Some(whole) = reference.games.take() else { return Ok(reference) };
        let (others, copies) = whole.without_copies_of(self.own_games(games).store());
        reference.reading.warnings.extend(player::warning_on_copies(copies, others.store().len()));
        Ok(Reference { games: Some(others), ..reference })
    }

    /// Returns the reference's games of the same kind as `own`.
    pub fn reference(&self, own: &GameStore) -> Result<Reference, Error> {
        let mut reading = Reading { warnings: self.warnings.clone(), ..Reading::default() };
        if let Some(name) = &self.options.player {
            reading.warnings.extend(player::warning_if_pooled(own, name));
        }

        let Some(input) = self.input.second(&self.options.reference, own.kind()) else {
            return Ok(Reference { games: None, reading });
        };
        let loaded = input.load()?;
        reading.add_second_input(loaded.reading);
        Ok(Reference { games: Some(loaded.games), reading })
    }
}
