//! Defines when two records are copies of one game, and which of them is preferred.

use std::cell::OnceCell;
use std::cmp::Reverse;

use moveweave_rules::names::{
    PlayerNamePrefix, agree, contradict, have_same_letters, may_be_reordered,
};
use moveweave_rules::{Date, DuplicateEvidence, GameKind, Move, TimeOfDay, Winner};

use super::oriented::StandardOrientationGame;
use crate::GameView;

/// Different people do play the same moves in a game shorter than this, so headers must agree too.
pub const SHORT_GAME_PLIES: usize = 50;
/// A cut-short or near copy has at least this many first plies in common with the other record.
pub const OPENING_PLIES: usize = moveweave_rules::GameMoves::DUPLICATE_PREFIX_PLIES;
/// A near copy has this many tenths of its moves in common with the longer record.
const NEAR_TENTHS: usize = 9;

/// How the moves of a dropped copy relate to those of the kept record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DuplicateKind {
    /// The copy has the same moves, or goes on after the kept record has ended with a result.
    Same,
    CutShort,
    Near,
}

/// The players, server id, date, time and round of a record, in which likely copies are equal.
pub type OccasionKey =
    ([Option<PlayerNamePrefix>; 2], u32, Option<Date>, Option<TimeOfDay>, [u16; 3]);

/// The moves and the headers of one record, in the form in which the rule for copies compares them.
pub struct DuplicateCandidate {
    kind: GameKind,
    start: u64,
    /// The moves in the game's standard orientation.
    pub moves: Vec<Move>,
    /// The moves with their colours, sorted, for the test of near copies.
    sorted_moves: OnceCell<Vec<(Move, usize)>>,
    /// The players' names, Black first. A name without a letter or digit counts as missing.
    pub names: [Option<String>; 2],
    stems: [Option<PlayerNamePrefix>; 2],
    event: String,
    date: Option<Date>,
    time: Option<TimeOfDay>,
    winner: Option<Winner>,
    identity: DuplicateEvidence,
}

impl DuplicateCandidate {
    pub fn of(game: &impl GameView) -> Self {
        let oriented = StandardOrientationGame::of(game.play());
        let mut moves = Vec::new();
        oriented.copy_moves(&mut moves);
        let names = game.player_names();
        let stems = names.map(|name| PlayerNamePrefix::of(name?));
        let facts = game.facts();
        Self {
            kind: game.play().kind,
            start: oriented.start,
            moves,
            sorted_moves: OnceCell::new(),
            names: [0, 1].map(|side| stems[side].and(names[side]).map(String::from)),
            stems,
            event: game.event().map_or("", |event| event.value()).into(),
            date: facts.date,
            time: facts.time,
            winner: facts.winner,
            identity: game.identity(),
        }
    }

    /// Returns the record's sort key among its copies. The first record with the least key is kept.
    pub fn preference(&self) -> impl Ord + use<> {
        let DuplicateEvidence { annotation, import, .. } = self.identity;
        Reverse((self.winner.is_some(), self.moves.len(), annotation, import))
    }

    pub fn occasion(&self) -> OccasionKey {
        (self.stems, self.identity.address.game, self.date, self.time, self.identity.round.0)
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        if self.is_other_occasion(other) || self.start != other.start {
            return false;
        }
        let (short, long) =
            if self.moves.len() <= other.moves.len() { (self, other) } else { (other, self) };
        if short.moves == long.moves {
            return match short.moves.len() {
                0 => self.identity.headers == other.identity.headers && self.headers_agree(other),
                1..SHORT_GAME_PLIES => self.headers_agree(other),
                _ => !self.kind.is_chess() || !self.is_replayed_by(other),
            };
        }
        let is_cut_short =
            short.moves.len() >= OPENING_PLIES && long.moves.starts_with(&short.moves);
        is_cut_short && self.headers_agree(other) || short.is_near_copy_of(long)
    }

    pub fn kind_of_copy(&self, kept: &Self) -> DuplicateKind {
        match () {
            () if self.moves.starts_with(&kept.moves) => DuplicateKind::Same,
            () if kept.moves.starts_with(&self.moves) => DuplicateKind::CutShort,
            () => DuplicateKind::Near,
        }
    }

    pub fn has_moves_of(&self, other: &Self) -> bool {
        self.start == other.start && self.moves == other.moves
    }

    /// Returns whether the rounds or addresses show two games, whatever their moves.
    pub fn is_other_occasion(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|record| record.identity);
        // Go databases name one round in many ways, such as `Final` and `Challengers' Final`.
        let has_comparable_rounds = self.kind.is_chess() || ours.round.is_number();
        ours.address.differs_from(theirs.address)
            || has_comparable_rounds
                && ours.round.differs_from(theirs.round)
                && have_same_letters(&self.event, &other.event)
    }

    pub fn may_share_its_day(&self, other: &Self) -> bool {
        self.date.zip(other.date).is_none_or(|(one, other)| one.overlaps(other))
    }

    /// Returns whether the players, date, time and round agree, as copies of a short game must.
    fn headers_agree(&self, other: &Self) -> bool {
        !self.stems.contains(&None)
            && self.stems == other.stems
            && self.may_share_its_day(other)
            && self.time.zip(other.time).is_none_or(|(one, other)| one == other)
            && !self.identity.round.differs_from(other.identity.round)
            && self.name_pairs(other).any(|(one, other)| agree(one, other))
            && self
                .name_pairs(other)
                .all(|(one, other)| agree(one, other) || !contradict(one, other))
    }

    /// Returns whether equal chess moves are two games. Other players may repeat a game, and one of
    /// the same two may repeat a draw on another day against somebody else.
    fn is_replayed_by(&self, other: &Self) -> bool {
        let named_sides = self.name_pairs(other).count();
        let may_be_one = |&(one, other): &(&str, &str)| {
            PlayerNamePrefix::of(one) == PlayerNamePrefix::of(other) || may_be_reordered(one, other)
        };
        match self.name_pairs(other).filter(may_be_one).count() {
            0 => named_sides > 0,
            1 => {
                named_sides == 2
                    && [self.winner, other.winner] == [Some(Winner::Draw); 2]
                    && !self.may_share_its_day(other)
            }
            _ => false,
        }
    }

    /// Yields the two names of each side that both records name.
    fn name_pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let sides = self.names.iter().zip(&other.names);
        sides.filter_map(|(one, other)| one.as_deref().zip(other.as_deref()))
    }

    /// Returns whether two Go records are one game, written down with a few moves changed or moved.
    fn is_near_copy_of(&self, longer: &Self) -> bool {
        !self.kind.is_chess()
            && self.moves.len() >= SHORT_GAME_PLIES
            && self.moves[..OPENING_PLIES] == longer.moves[..OPENING_PLIES]
            && self.date.is_some()
            && self.date == longer.date
            && self.name_pairs(longer).filter(|(one, other)| have_same_letters(one, other)).count()
                == 2
            && 10 * common_items(self.sorted_moves(), longer.sorted_moves())
                >= NEAR_TENTHS * self.moves.len()
    }

    fn sorted_moves(&self) -> &[(Move, usize)] {
        self.sorted_moves.get_or_init(|| {
            let mut moves: Vec<_> =
                self.moves.iter().copied().zip([0, 1].into_iter().cycle()).collect();
            moves.sort_unstable();
            moves
        })
    }
}

/// Counts the items that two sorted lists have in common.
fn common_items<T: Ord>(mut one: &[T], mut other: &[T]) -> usize {
    let mut common = 0;
    while let (Some(first), Some(second)) = (one.first(), other.first()) {
        common += usize::from(first == second);
        one = &one[usize::from(first <= second)..];
        other = &other[usize::from(second <= first)..];
    }
    common
}
