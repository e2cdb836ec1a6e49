//! Each move's test, in which a player has one vote however many games they have.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_numerics::Proportion;
use moveweave_rules::Color;
use moveweave_store::{GameId, Selection, TextId};
use rayon::prelude::*;

use super::forks::{Choice, Forks};
use super::{BeforeAfter, DateSpan, LineShift};
use crate::contrast::{FEWEST_PLAYERS, LEAST_MOVES, Shares, VotingUnit, test_shares};

/// A player by first appearance, or a game.
type Voter = u32;
/// How often each voter did something. Their order fixes that of the sums.
type Counts = BTreeMap<Voter, u64>;

pub struct Electors<'a> {
    selection: &'a Selection,
    pub unit: VotingUnit,
    players: HashMap<TextId, Voter>,
}

#[derive(Clone)]
pub struct Tested {
    pub shift: LineShift,
    /// Whether its share of the games moved the way that the votes did.
    pub do_games_agree: bool,
}

impl<'a> Electors<'a> {
    pub fn new(selection: &'a Selection, spans: &BeforeAfter<DateSpan>) -> Self {
        let mut players = HashMap::default();
        let games = spans.before.games.iter().chain(&spans.after.games);
        for name in games.flat_map(|&game| selection.game(game).player_ids()).flatten() {
            let next = players.len() as Voter;
            players.entry(name).or_insert(next);
        }

        let voters = spans.map(|span| players_with_enough_moves(selection, &span.games));
        Self { selection, unit: VotingUnit::for_voters([voters.before, voters.after]), players }
    }

    pub fn test_each(&self, forks: &Forks) -> Vec<Tested> {
        let forked =
            forks.stations().filter(|station| forks.common_moves(station).next().is_some());
        let tests = forked.flat_map_iter(|station| {
            let mut chances = self.counts(station);
            chances.before.retain(|_, &mut count| self.unit.has_vote_on_a_choice(count));
            chances.after.retain(|_, &mut count| self.unit.has_vote_on_a_choice(count));
            let has_voters = chances.before.len().min(chances.after.len()) >= FEWEST_PLAYERS;
            let moves = forks.common_moves(station).filter(move |_| has_voters);
            moves.filter_map(move |chosen| self.test(forks, station, chosen, &chances))
        });
        tests.collect()
    }

    fn test(
        &self,
        forks: &Forks,
        station: &[Choice],
        chosen: &[Choice],
        chances: &BeforeAfter<Counts>,
    ) -> Option<Tested> {
        let counts = by_span(chosen);
        let wholes = by_span(station);
        let before = Proportion { count: counts.before, of: wholes.before };
        let after = Proportion { count: counts.after, of: wholes.after };

        let uses = self.counts(chosen);
        let votes = BeforeAfter {
            before: own_shares(&uses.before, &chances.before),
            after: own_shares(&uses.after, &chances.after),
        };
        let sums = votes.map(|votes| votes.values().copied().collect::<Shares>());
        let test = test_shares(&[sums.after, sums.before], [after.of, before.of])?;

        let z = after.z_above(before);
        let shift = LineShift {
            kind: forks.kind,
            moves: forks.commonest_line(chosen),
            shares: BeforeAfter { before, after },
            lines: forks.lines,
            steady_shares: steady_shares(&votes),
            z,
            p_value: test.p_value,
            q_value: 1.0,
        };
        Some(Tested { shift, do_games_agree: z * test.t > 0.0 })
    }

    fn counts(&self, choices: &[Choice]) -> BeforeAfter<Counts> {
        let mut counts = BeforeAfter::<HashMap<Voter, u64>>::default();
        for choice in choices {
            let voter = match self.unit {
                VotingUnit::Players => {
                    let name = self.selection.game(choice.game).player_ids()[choice.mover as usize];
                    name.map(|name| self.players[&name])
                }
                VotingUnit::Games => {
                    self.selection.index_of(choice.game).map(|index| index as Voter)
                }
            };
            if let Some(voter) = voter {
                *counts.side_mut(choice.is_after).entry(voter).or_default() += 1;
            }
        }
        counts.map(|counts| counts.iter().map(|(&voter, &count)| (voter, count)).collect())
    }
}

fn players_with_enough_moves(selection: &Selection, games: &[GameId]) -> usize {
    let mut moves = HashMap::<TextId, u64>::default();
    for game in games.iter().map(|&game| selection.game(game)) {
        let play = game.play();
        for (&side, name) in Color::ALL.iter().zip(game.player_ids()) {
            let own = (play.moves.len() + usize::from(side == play.first_player)) / 2;
            if let Some(name) = name {
                *moves.entry(name).or_default() += own as u64;
            }
        }
    }
    moves.values().filter(|&&moves| moves >= LEAST_MOVES).count()
}

fn by_span(choices: &[Choice]) -> BeforeAfter<u64> {
    let after = choices.iter().filter(|choice| choice.is_after).count() as u64;
    BeforeAfter { before: choices.len() as u64 - after, after }
}

fn own_shares(uses: &Counts, chances: &Counts) -> BTreeMap<Voter, f64> {
    let share = |voter, of| Proportion { count: uses.get(voter).copied().unwrap_or(0), of }.value();
    chances.iter().map(|(voter, &of)| (*voter, share(voter, of))).collect()
}

fn steady_shares(votes: &BeforeAfter<BTreeMap<Voter, f64>>) -> Option<BeforeAfter<f64>> {
    let mut sums = BeforeAfter::<Shares>::default();
    for (voter, &before) in &votes.before {
        if let Some(&after) = votes.after.get(voter) {
            sums.before.add(before);
            sums.after.add(after);
        }
    }
    (sums.before.voters >= FEWEST_PLAYERS).then(|| sums.map(Shares::mean))
}
