//! Each move's test, in which a player has one vote however many games they have.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_contrast::{FEWEST_PLAYERS, LEAST_MOVES, Shares, Unit, test_shares};
use moveweave_numerics::Share;
use moveweave_rules::{Color, GameStore, NameId};
use rayon::prelude::*;

use super::forks::{Choice, Forks};
use super::{Shift, Span, Spans};

/// A player by first appearance, or a game.
type Voter = u32;
/// How often each voter did something. Their order fixes that of the sums.
type Counts = BTreeMap<Voter, u64>;

pub struct Electors<'a> {
    store: &'a GameStore,
    pub unit: Unit,
    players: HashMap<NameId, Voter>,
}

#[derive(Clone)]
pub struct Tested {
    pub shift: Shift,
    /// Whether its share of the games moved the way that the votes did.
    pub do_games_agree: bool,
}

impl<'a> Electors<'a> {
    pub fn new(store: &'a GameStore, spans: &Spans<Span>) -> Self {
        let mut players = HashMap::default();
        let games = spans.before.games.iter().chain(&spans.after.games);
        for name in games.flat_map(|&game| store.view(game).player_ids()).flatten() {
            let next = players.len() as Voter;
            players.entry(name).or_insert(next);
        }

        let voters = spans.map(|span| players_with_enough_moves(store, &span.games));
        Self { store, unit: Unit::for_voters([voters.before, voters.after]), players }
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
        chances: &Spans<Counts>,
    ) -> Option<Tested> {
        let counts = by_span(chosen);
        let wholes = by_span(station);
        let before = Share { count: counts.before, of: wholes.before };
        let after = Share { count: counts.after, of: wholes.after };

        let uses = self.counts(chosen);
        let votes = Spans {
            before: own_shares(&uses.before, &chances.before),
            after: own_shares(&uses.after, &chances.after),
        };
        let sums = votes.map(|votes| votes.values().copied().collect::<Shares>());
        let test = test_shares(&[sums.after, sums.before], [after.of, before.of])?;

        let z = after.z_above(before);
        let shift = Shift {
            kind: forks.kind,
            moves: forks.commonest_line(chosen),
            shares: Spans { before, after },
            lines: forks.lines,
            steady_shares: steady_shares(&votes),
            z,
            p_value: test.p_value,
            q_value: 1.0,
        };
        Some(Tested { shift, do_games_agree: z * test.t > 0.0 })
    }

    fn counts(&self, choices: &[Choice]) -> Spans<Counts> {
        let mut counts = Spans::<HashMap<Voter, u64>>::default();
        for choice in choices {
            let voter = match self.unit {
                Unit::Players => {
                    let name = self.store.view(choice.game).player_ids()[choice.mover as usize];
                    name.map(|name| self.players[&name])
                }
                Unit::Games => Some(choice.game),
            };
            if let Some(voter) = voter {
                *counts.side_mut(choice.is_after).entry(voter).or_default() += 1;
            }
        }
        counts.map(|counts| counts.iter().map(|(&voter, &count)| (voter, count)).collect())
    }
}

fn players_with_enough_moves(store: &GameStore, games: &[u32]) -> usize {
    let mut moves = HashMap::<NameId, u64>::default();
    for game in games.iter().map(|&game| store.view(game)) {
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

fn by_span(choices: &[Choice]) -> Spans<u64> {
    let after = choices.iter().filter(|choice| choice.is_after).count() as u64;
    Spans { before: choices.len() as u64 - after, after }
}

fn own_shares(uses: &Counts, chances: &Counts) -> BTreeMap<Voter, f64> {
    let share = |voter, of| Share { count: uses.get(voter).copied().unwrap_or(0), of }.value();
    chances.iter().map(|(voter, &of)| (*voter, share(voter, of))).collect()
}

fn steady_shares(votes: &Spans<BTreeMap<Voter, f64>>) -> Option<Spans<f64>> {
    let mut sums = Spans::<Shares>::default();
    for (voter, &before) in &votes.before {
        if let Some(&after) = votes.after.get(voter) {
            sums.before.add(before);
            sums.after.add(after);
        }
    }
    (sums.before.voters >= FEWEST_PLAYERS).then(|| sums.map(Shares::mean))
}
