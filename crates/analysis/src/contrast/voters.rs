//! Who votes in one group, and the shares that they give.

use foldhash::HashMap;
use moveweave_network::GameTrace;
use moveweave_network::compare::{FEWEST_PLAYERS, GameGroup};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, GameKind, named_enum};
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use crate::contrast::ballot::{ALL_MOVES, Counter, FeatureSet, Question, Seat};
use crate::contrast::welch::Shares;

/// A player with fewer moves has no vote on patterns.
pub const LEAST_MOVES: u64 = 500;
/// Nor on a reply or a line, with fewer chances to play it.
const LEAST_CHANCES: u64 = 5;
/// So many voters are counted side by side, and then added in their order.
const VOTERS_AT_ONCE: usize = 1024;

named_enum! {
    /// What has one vote.
    pub enum VotingUnit {
        Players = "players",
        /// A group has too few players with enough moves.
        Games = "games",
    }
}

impl VotingUnit {
    /// For groups with so many players who have [`LEAST_MOVES`].
    pub fn for_voters(voters: [usize; 2]) -> Self {
        if voters.iter().all(|&voters| voters >= FEWEST_PLAYERS) {
            Self::Players
        } else {
            Self::Games
        }
    }

    /// Whether one of these, with so many chances to play a reply or a line, has a vote on it.
    pub fn has_vote_on_a_choice(self, chances: u64) -> bool {
        self == Self::Games || chances >= LEAST_CHANCES
    }
}

/// The named players of a group.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Electorate {
    pub players: usize,
    /// Those with at least [`LEAST_MOVES`].
    pub voters: usize,
}

#[derive(Default)]
struct Voter {
    seats: Vec<Seat>,
    moves: u64,
}

pub struct Voters<'a> {
    selection: &'a Selection,
    group: &'a GameGroup,
    /// By first appearance.
    players: Vec<Voter>,
    /// The seats without a name.
    unnamed: Vec<Seat>,
}

impl<'a> Voters<'a> {
    pub fn new(selection: &'a Selection, group: &'a GameGroup) -> Self {
        let mut voters = Self { selection, group, players: Vec::new(), unnamed: Vec::new() };
        let mut places = HashMap::default();
        for &game in &group.games {
            for seat in voters.seats_of(game) {
                let Some(name) = selection.game(game).player_ids()[seat.1 as usize] else {
                    voters.unnamed.push(seat);
                    continue;
                };
                let place = *places.entry(name).or_insert(voters.players.len());
                if place == voters.players.len() {
                    voters.players.push(Voter::default());
                }
                voters.players[place].moves += voters.moves_at(seat);
                voters.players[place].seats.push(seat);
            }
        }
        voters
    }

    /// The sides whose moves count.
    fn seats_of(&self, game: GameId) -> Vec<Seat> {
        let view = self.selection.game(game);
        let counts = self.group.definition.sides(&view.facts(), view.players());
        Color::ALL.iter().filter(|&&side| counts[side as usize]).map(|&side| (game, side)).collect()
    }

    fn moves_at(&self, (game, side): Seat) -> u64 {
        let play = self.selection.play(game);
        let window = self.group.definition.window(play.moves.len());
        let is_move = |index: usize| play.kind == GameKind::Chess || play.moves[index] != PASS;
        window.filter(|&index| play.mover(index) == side && is_move(index)).count() as u64
    }

    pub fn electorate(&self) -> Electorate {
        Electorate {
            players: self.players.len(),
            voters: self.players.iter().filter(|player| player.moves >= LEAST_MOVES).count(),
        }
    }

    pub fn poll(
        &self,
        ballot: &FeatureSet,
        unit: VotingUnit,
        progress: &Progress,
    ) -> Result<Poll, Cancelled> {
        let mut poll = Poll::new(ballot, unit);
        let seats_by_voter: Vec<Vec<Seat>> = match unit {
            VotingUnit::Players => self.players.iter().map(|player| player.seats.clone()).collect(),
            VotingUnit::Games => self.group.games.iter().map(|&game| self.seats_of(game)).collect(),
        };
        for voters in seats_by_voter.chunks(VOTERS_AT_ONCE) {
            let marks = voters.par_iter().map(|seats| self.marks(ballot, seats, progress));
            for marks in marks.collect::<Result<Vec<_>, _>>()? {
                poll.add_vote(ballot, &marks);
                poll.add_counts(&marks);
            }
        }
        if unit == VotingUnit::Players {
            poll.add_counts(&self.marks(ballot, &self.unnamed, progress)?);
        }
        Ok(poll)
    }

    fn marks(
        &self,
        ballot: &FeatureSet,
        seats: &[Seat],
        progress: &Progress,
    ) -> Result<Marks, Cancelled> {
        let mut marks = Marks::default();
        let mut trace = GameTrace::default();
        for of_game in seats.chunk_by(|a, b| a.0 == b.0) {
            progress.check()?;
            let (game, _) = of_game[0];
            trace.follow_stored(&self.group.definition, self.selection, game);
            for &seat in of_game {
                let count = |counter| *marks.entry(counter).or_default() += 1;
                ballot.mark(seat, self.selection.play(game), &trace, count);
            }
        }
        Ok(marks)
    }
}

/// One voter's counters.
type Marks = HashMap<Counter, u64>;

/// What a group's voters say.
pub struct Poll {
    unit: VotingUnit,
    /// By counter, of all the group's moves.
    counts: Vec<u64>,
    /// By counter, the voters with enough of it for a share.
    voters: Vec<usize>,
    /// By question. A voter who never played the feature adds nothing here.
    shares: Vec<Shares>,
}

impl Poll {
    fn new(ballot: &FeatureSet, unit: VotingUnit) -> Self {
        let counters = ballot.asked_by.len();
        let shares = vec![Shares::default(); ballot.questions.len()];
        Self { unit, counts: vec![0; counters], voters: vec![0; counters], shares }
    }

    fn is_enough(&self, whole: Counter, count: u64) -> bool {
        match self.unit {
            VotingUnit::Players if whole == ALL_MOVES => count >= LEAST_MOVES,
            unit => unit.has_vote_on_a_choice(count),
        }
    }

    fn add_vote(&mut self, ballot: &FeatureSet, marks: &Marks) {
        for (&counter, &count) in marks {
            let Some(question) = ballot.asked_by[counter as usize] else {
                self.voters[counter as usize] += usize::from(self.is_enough(counter, count));
                continue;
            };
            let whole = ballot.questions[question].whole;
            if self.is_enough(whole, marks[&whole]) {
                self.shares[question].add(count as f64 / marks[&whole] as f64);
            }
        }
    }

    fn add_counts(&mut self, marks: &Marks) {
        marks.iter().for_each(|(&counter, count)| self.counts[counter as usize] += count);
    }

    pub fn count(&self, counter: Counter) -> u64 {
        self.counts[counter as usize]
    }

    pub fn shares(&self, place: usize, question: &Question) -> Shares {
        Shares { voters: self.voters[question.whole as usize], ..self.shares[place] }
    }
}
