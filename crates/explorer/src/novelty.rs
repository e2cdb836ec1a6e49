//! Finds the novelty of one game with the position index.

use moveweave_openings::{
    DatedNovelty, GameDateTime, GameSortKey, Order, PositionVisitCounts, find_novelty,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::copies::are_copies;
use moveweave_store::positions::PositionLookup;
use moveweave_store::scores::GamePairingAndWinner;
use moveweave_store::{GameId, SelectedSegment, Selection, StoredGame};
use rayon::prelude::*;

use crate::ApiRequest;
use crate::query::ApiError;

/// A game whose novelty is sought, and its place in time among all games.
struct NoveltySearch<'a> {
    own: StoredGame<'a>,
    /// The game's id in the whole input, which orders the games of one moment.
    id_in_input: GameId,
    precedence: GameSortKey,
    seed: u64,
}

/// Returns the novelty that `growth` would find with the same input and reference. An undated game,
/// which `growth` leaves out, comes after all others.
pub fn novelty(explorer: &ApiRequest<'_>, game: GameId) -> Result<Option<DatedNovelty>, ApiError> {
    let (config, own) = (&explorer.config, explorer.selection.game(game));
    let input = explorer.whole_input()?;
    explorer.tasks.click("Finding the novelty", |progress| {
        let search = NoveltySearch::new(
            own,
            explorer.selection.shares_store_with(input),
            input,
            config.seed,
        );
        let reference = config.reference.iter().flat_map(|games| games.selection().segments());
        let sources = input.segments().map(|it| (it, false)).chain(reference.map(|it| (it, true)));
        let sources = Vec::from_iter(sources);

        let plies = 0..=own.play().moves.len().min(config.novelty_depth);
        let lookups = plies.map(|ply| PositionLookup::after(own.play().until(ply), false));
        let visits = lookups.map_while(|lookup| search.visitors(&lookup, &sources, progress).ok());
        let novelty = find_novelty(0, visits, game_time(own).minutes());
        progress.check().map(|()| novelty)
    })
}

impl<'a> NoveltySearch<'a> {
    fn new(own: StoredGame<'a>, is_in_input: bool, input: &Selection, seed: u64) -> Self {
        let precedence = game_time(own).precedence(Order::Year, seed).unwrap_or(GameSortKey::LAST);
        let mut search = Self { own, id_in_input: own.id(), precedence, seed };
        if !is_in_input {
            let itself =
                |it: SelectedSegment<'_>| Some(it.games().find(|&it| search.is_itself(it))?.id());
            search.id_in_input = input.par_segments().find_map_first(itself).unwrap_or_default();
        }
        search
    }

    /// Counts the other games that have a position. The count ends at the first earlier game.
    fn visitors(
        &self,
        lookup: &PositionLookup,
        sources: &[(SelectedSegment<'_>, bool)],
        progress: &Progress,
    ) -> Result<PositionVisitCounts, Cancelled> {
        let first_minutes = sources.par_iter().map(|&(segment, is_reference)| {
            progress.check().ok()?;
            self.first_minute_unless_earlier(lookup, segment, is_reference)
        });
        let counts = match first_minutes.try_reduce(|| u32::MAX, |a, b| Some(a.min(b))) {
            Some(first_minute) => PositionVisitCounts { first_minute, ..PositionVisitCounts::NONE },
            None => PositionVisitCounts { earlier: 1, ..PositionVisitCounts::NONE },
        };
        progress.check().map(|()| counts)
    }

    /// Returns the first minute at which another game of a segment can have had a position, or
    /// `None` if one of them had it earlier than this game.
    fn first_minute_unless_earlier(
        &self,
        lookup: &PositionLookup,
        segment: SelectedSegment<'_>,
        is_reference: bool,
    ) -> Option<u32> {
        let mut first_minute = u32::MAX;
        for other in segment.first_visits(lookup).into_iter().map(|visit| visit.game(segment)) {
            let minute = GameDateTime::new(&other.facts(), 0).minutes().first;
            let is_earlier = self.is_after(other, is_reference);
            // Comparing two records is slow, so only a game that would change the answer is tested.
            if (is_earlier || minute < first_minute)
                && !self.is_itself(other)
                && !are_copies(&other, &self.own)
            {
                first_minute = (!is_earlier).then_some(minute)?;
            }
        }
        Some(first_minute)
    }

    fn is_after(&self, other: StoredGame<'_>, is_reference: bool) -> bool {
        let [own_year, other_year] =
            [self.own, other].map(|it| it.facts().date.map(|it| it.year()));
        if let Some((own, other)) = own_year.zip(other_year).filter(|(own, other)| own != other) {
            return own > other;
        }
        let precedence = game_time(other).precedence(Order::Year, self.seed);
        match is_reference {
            true => precedence.unwrap_or(GameSortKey::FIRST) <= self.precedence,
            false => {
                (precedence.unwrap_or(GameSortKey::LAST), other.id())
                    < (self.precedence, self.id_in_input)
            }
        }
    }

    fn is_itself(&self, other: StoredGame<'_>) -> bool {
        other.game_index() == self.own.game_index() && other.file_name() == self.own.file_name()
    }
}

fn game_time(game: StoredGame<'_>) -> GameDateTime {
    GameDateTime::new(&game.facts(), GamePairingAndWinner::of(&game).lot)
}
