//! Which games, and which of their moves, belong to each group.

use std::collections::{BTreeMap, HashSet};

use moveweave_network::compare::Group;
use moveweave_records::{Condition, Record, RepeatKey, Tally};
use moveweave_rules::{GameStore, KeepTags, Kind, Shelver, StreamedGame};

use super::CompareOptions;
use crate::output::Reading;
use crate::{DefinitionOptions, Error, Input, MovesBy, Phase};

/// The games of both inputs.
pub struct Candidates {
    pub store: GameStore,
    /// For each game, whether it meets each group's conditions.
    pub members: Vec<[bool; 2]>,
    /// The games of `--vs` that were kept out of B as repeats of games in A.
    pub in_both_inputs: usize,
    pub reading: Reading,
}

impl Candidates {
    pub fn read(
        input: &Input,
        options: &CompareOptions,
        conditions: &[Vec<Condition>; 2],
    ) -> Result<Self, Error> {
        let [a, b] = options.definitions();
        let finds_repeats = !options.vs.is_empty()
            && !input.keep_repeats
            && (a.phase, a.moves_by) == (b.phase, b.moves_by);
        let mut stores = BTreeMap::<Kind, (Shelver, Vec<[bool; 2]>)>::new();
        let (mut keys_of_a, mut in_both_inputs) = (HashSet::new(), 0);
        let mut read = |input: &Input, open: [bool; 2]| -> Result<Tally, Error> {
            let tally = input.reader()?.for_each(|Record { file, game_index, game }| {
                let view = StreamedGame { file, game };
                let mut meets = [0, 1].map(|side| {
                    open[side] && conditions[side].iter().all(|each| each.holds(&view))
                });
                if finds_repeats && meets[0] {
                    keys_of_a.insert(RepeatKey::of(&view));
                } else if finds_repeats && meets[1] && keys_of_a.contains(&RepeatKey::of(&view)) {
                    meets[1] = false;
                    in_both_inputs += 1;
                }
                let empty = || (Shelver::new(KeepTags::No), Vec::new());
                let (store, members) = stores.entry(game.kind).or_insert_with(empty);
                store.push(file, *game_index, game);
                members.push(meets);
                Ok(())
            })?;
            input.require_games(&tally).map(|()| tally)
        };
        let tally = read(input, [true, options.vs.is_empty()])?;
        let kind = tally.commonest_kind().ok_or_else(|| input.nothing_usable(&tally))?;
        let mut reading = Reading::of_analysis(&tally);
        if !options.vs.is_empty() {
            let mut other = input.elsewhere(&options.vs);
            (other.conditions, other.sample) = (input.conditions.clone(), input.sample);
            let second = Reading::of_analysis(&read(&other.of_kind(kind), [false, true])?);
            reading.summary.add(&second.summary);
            reading.summary.repeats += in_both_inputs as u64;
            reading.summary.selected -= in_both_inputs as u64;
            reading.headline += &second.headline.replacen("Using", "Against", 1);
            reading = reading.with_side_input(second);
        }
        let (store, members) = stores.remove(&kind).ok_or_else(|| input.nothing_usable(&tally))?;
        Ok(Self {
            store: GameStore::of_kind(store.finish(), kind),
            members,
            in_both_inputs,
            reading,
        })
    }
}

impl CompareOptions {
    fn sides(&self) -> [(&[String], Option<Phase>, Option<&MovesBy>); 2] {
        [
            (&self.a, self.a_phase, self.a_moves_by.as_ref()),
            (&self.b, self.b_phase, self.b_moves_by.as_ref()),
        ]
    }

    fn definitions(&self) -> [DefinitionOptions; 2] {
        let shared = &self.definition;
        self.sides().map(|(_, phase, side)| {
            let side = side.or(shared.moves_by.as_ref()).cloned();
            shared.clone().phase(phase.or(shared.phase)).moves_by(side)
        })
    }

    /// Whether a group is the games that the other leaves: the other picks games, and it does not.
    fn is_rest(&self, group: usize) -> bool {
        let sides = self.sides();
        let ((conditions, _, side), (others, _, other_side)) = (sides[group], sides[1 - group]);
        let other_is_a_player = side.is_none() && matches!(other_side, Some(MovesBy::Player(_)));
        self.vs.is_empty() && conditions.is_empty() && (!others.is_empty() || other_is_a_player)
    }

    pub(super) fn names(&self, input: &Input) -> [String; 2] {
        let sources = [input.names(), input.elsewhere(&self.vs).names()];
        [0, 1].map(|group| {
            let (conditions, phase, side) = self.sides()[group];
            let parts: Vec<_> = (!self.vs.is_empty())
                .then(|| sources[group].clone())
                .into_iter()
                .chain(self.is_rest(group).then(|| "the rest".into()))
                .chain(conditions.iter().cloned())
                .chain(phase.map(|phase| phase.to_string()))
                .chain(side.map(|side| format!("moves by {side}")))
                .collect();
            if parts.is_empty() { "all moves".into() } else { parts.join(", ") }
        })
    }

    /// Also how many games were dropped for being the same in both groups.
    pub(super) fn groups(
        &self,
        store: &GameStore,
        members: Vec<[bool; 2]>,
        seed: u64,
    ) -> Result<([Group; 2], usize), Error> {
        let [a, b] = self.definitions().map(|options| options.resolve(store.kind(), seed));
        let mut groups = [a?, b?].map(|definition| Group { definition, games: Vec::new() });
        let is_rest = [0, 1].map(|group| self.is_rest(group));
        let are_alike = groups[0].definition == groups[1].definition;
        let mut dropped = 0;
        for (game, meets) in (0..).zip(members) {
            let (facts, players) = (&store.game(game).facts, store.players(game));
            let mut is_in = [0, 1].map(|side| {
                meets[side] && groups[side].definition.sides(facts, players).contains(&true)
            });
            if is_in == [true; 2] && (are_alike || is_rest.contains(&true)) {
                is_in = [is_rest[1], is_rest[0]];
                dropped += usize::from(is_in == [false; 2]);
            }
            (0..2).filter(|&side| is_in[side]).for_each(|side| groups[side].games.push(game));
        }
        Ok((groups, dropped))
    }
}
