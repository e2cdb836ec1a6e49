//! Suggests which names belong to the same player.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_rules::names::{AbbreviatedNameIndex, plain_words};

use super::{PlayerPair, PlayerStatistics, PlayerStatisticsBuilder, player_pair};
use crate::player_names::PlayerId;

/// A third name does not block an abbreviation if it has this many times fewer games. A large
/// database has a namesake with one game for almost anybody.
const DOMINANCE: u64 = 100;
/// Two names are different players if more than this many years lie between their games.
const LONGEST_PAUSE: u16 = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct AliasSuggestion {
    pub name: PlayerStatistics,
    pub same_as: PlayerStatistics,
    pub evidence: AliasEvidence,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct AliasEvidence {
    /// The number of copies that have one name where their original has the other.
    pub copies: u64,
    /// Whether the names differ only in case, accents, spaces, punctuation or the surname's place.
    pub has_same_letters: bool,
    /// If the name abbreviates the other, the number of rare third names that it also abbreviates.
    pub abbreviates: Option<usize>,
}

/// A possible alias, with the two players given by id.
struct AliasCandidate {
    name: PlayerId,
    same_as: PlayerId,
    evidence: AliasEvidence,
}

type AliasCandidates = BTreeMap<PlayerPair, AliasCandidate>;

/// Returns the evidence for a pair of names. The first call decides which name is the alias.
fn evidence(
    candidates: &mut AliasCandidates,
    name: PlayerId,
    same_as: PlayerId,
) -> &mut AliasEvidence {
    let new = AliasCandidate { name, same_as, evidence: AliasEvidence::default() };
    &mut candidates.entry(player_pair(name, same_as)).or_insert(new).evidence
}

impl PlayerStatisticsBuilder {
    /// Returns the suggested aliases, with those that would move the most games first. Taken
    /// together, the suggestions never join two names that played each other.
    pub fn suggestions(&self) -> Vec<AliasSuggestion> {
        let mut candidates = AliasCandidates::new();
        let spellings = self.busiest_spellings();
        self.add_abbreviations(&spellings, &mut candidates);
        for (name, &same_as) in (0..).zip(&spellings).filter(|(name, same_as)| name != *same_as) {
            evidence(&mut candidates, name, same_as).has_same_letters = true;
        }
        for (&[one, other], &copies) in &self.renamed_copies {
            let [name, same_as] =
                if self.games(one) < self.games(other) { [one, other] } else { [other, one] };
            evidence(&mut candidates, name, same_as).copies = copies;
        }

        let mut candidates: Vec<_> = candidates.into_values().collect();
        candidates.sort_by_key(|each| Reverse(self.games(each.name).min(self.games(each.same_as))));
        let mut groups = AliasGroups::default();
        candidates.retain(|each| groups.join_unless_opponents(each.name, each.same_as, self));

        let describe = |each: AliasCandidate| AliasSuggestion {
            name: self.player(each.name).clone(),
            same_as: self.player(each.same_as).clone(),
            evidence: each.evidence,
        };
        candidates.into_iter().map(describe).collect()
    }

    fn player(&self, id: PlayerId) -> &PlayerStatistics {
        &self.players[id as usize]
    }

    fn games(&self, id: PlayerId) -> u64 {
        self.player(id).games
    }

    /// Returns for each player the player with most games whose name has the same letters.
    fn busiest_spellings(&self) -> Vec<PlayerId> {
        let mut letters: Vec<_> =
            self.players.iter().map(|player| plain_words(&player.name).concat()).collect();

        // `Magnus Carlsen` is `Carlsen, Magnus`, but `Li, Wei` is not `Wei, Li`.
        let mut reordered = BTreeMap::new();
        for (player, letters) in self.players.iter().zip(&letters) {
            if let Some((surname, given)) = player.name.split_once(',') {
                reordered
                    .insert([plain_words(given), plain_words(surname)].concat(), letters.clone());
            }
        }
        for (player, letters) in self.players.iter().zip(&mut letters) {
            if !player.name.contains(',')
                && let Some(with_comma) = reordered.get(&plain_words(&player.name))
            {
                letters.clone_from(with_comma);
            }
        }

        let mut busiest = BTreeMap::<&str, PlayerId>::new();
        for (id, letters) in (0..).zip(&letters).filter(|(_, letters)| !letters.is_empty()) {
            let best = busiest.entry(letters).or_insert(id);
            if self.games(id) > self.games(*best) {
                *best = id;
            }
        }
        (0..).zip(&letters).map(|(id, letters)| *busiest.get(&**letters).unwrap_or(&id)).collect()
    }

    fn add_abbreviations(&self, spellings: &[PlayerId], candidates: &mut AliasCandidates) {
        let index = AbbreviatedNameIndex::new(self.players.iter().map(|player| &*player.name));
        let longer_forms: Vec<_> =
            self.players.iter().map(|player| index.longer_forms(&player.name)).collect();
        let is_short_for = |short: PlayerId, long| longer_forms[short as usize].contains(&long);
        let fit_together = |one: PlayerId, other: PlayerId| {
            spellings[one as usize] == spellings[other as usize]
                || is_short_for(one, other)
                || is_short_for(other, one)
        };

        for (short, longer) in (0..).zip(&longer_forms) {
            let Some(&long) = longer.iter().max_by_key(|&&id| (self.games(id), Reverse(id))) else {
                continue;
            };
            let (same, thirds): (Vec<_>, Vec<_>) =
                longer.iter().partition(|&&other| fit_together(long, other));
            let games = |ids: &[PlayerId]| ids.iter().map(|&id| self.games(id).max(1)).sum::<u64>();
            if spellings[short as usize] == short
                && spellings[long as usize] != short
                && DOMINANCE * games(&thirds) <= games(&same)
                && !are_years_apart(self.player(short), self.player(long))
            {
                evidence(candidates, short, long).abbreviates = Some(thirds.len());
            }
        }
    }
}

fn are_years_apart(one: &PlayerStatistics, other: &PlayerStatistics) -> bool {
    one.dates.zip(other.dates).is_some_and(|(one, other)| {
        let later_start = one.0.max(other.0).year();
        let earlier_end = one.1.min(other.1).year();
        later_start.saturating_sub(earlier_end) > LONGEST_PAUSE
    })
}

/// The groups of names that the suggestions so far would each join into one player.
#[derive(Default)]
struct AliasGroups {
    group_of: BTreeMap<PlayerId, usize>,
    groups: Vec<Vec<PlayerId>>,
}

impl AliasGroups {
    fn join_unless_opponents(
        &mut self,
        one: PlayerId,
        other: PlayerId,
        builder: &PlayerStatisticsBuilder,
    ) -> bool {
        let mut both = [self.group(one), self.group(other)];
        both.sort_by_key(|&group| self.groups[group].len());
        let [small, large] = both;
        if small == large {
            return true;
        }
        let has_played = |ours, theirs| builder.opponents.contains(&player_pair(ours, theirs));
        let have_met = self.groups[small]
            .iter()
            .any(|&ours| self.groups[large].iter().any(|&theirs| has_played(ours, theirs)));
        if !have_met {
            let moved = std::mem::take(&mut self.groups[small]);
            self.group_of.extend(moved.iter().map(|&player| (player, large)));
            self.groups[large].extend(moved);
        }
        !have_met
    }

    fn group(&mut self, player: PlayerId) -> usize {
        *self.group_of.entry(player).or_insert_with(|| {
            self.groups.push(vec![player]);
            self.groups.len() - 1
        })
    }
}
