//! States in words whether two groups differ. The verdict weighs the tests over all moves together
//! with those of single features, so that no part of a page can contradict it.

use moveweave_analysis::contrast::{GameGroupDifferences, ObservationUnit};
use moveweave_network::NodeCatalogue;
use moveweave_network::compare::{FEWEST_PLAYERS, GameGroupComparison, GroupAOrB, PermutationTest};

use crate::captions::noun;
use crate::words::{count, list, number, percent};

/// A small excess divergence, in bits a move: about that between 6 dan and 9 dan. A test that would
/// miss so small a difference cannot say that groups are alike.
const SMALL_EXCESS: f64 = 0.005;

#[derive(Debug, Clone)]
pub struct GameGroupTestResults {
    pub catalogue: NodeCatalogue,
    pub names: [String; 2],
    /// The number of games in each group.
    pub games: [usize; 2],
    pub comparison: GameGroupComparison,
    pub contrast: GameGroupDifferences,
}

pub fn p_value(test: &PermutationTest) -> String {
    let relation = if test.is_bound() { "≤" } else { "=" };
    format!("p {relation} {:.3}", test.p_value.max(0.001))
}

fn too_few_shuffles(test: &PermutationTest) -> Option<String> {
    (test.is_bound() && !test.is_significant()).then(|| {
        let shuffles = test.null.len();
        let p_value = p_value(test);
        format!(
            "no shuffle gave as large a difference, but {shuffles} shuffles are too few to tell \
             ({p_value}); raise --permutations"
        )
    })
}

impl GameGroupTestResults {
    /// Says whether the groups differ, by how much, in what, and how certain that is.
    pub fn verdict(&self) -> String {
        let by_games = &self.comparison.by_games;
        let has_features = !self.contrast.distinctive.is_empty();
        match &self.comparison.by_players {
            Some(by_players) if by_games.is_significant() && by_players.is_significant() => {
                self.players_differ(by_players)
            }
            _ if has_features && self.contrast.unit == ObservationUnit::Players => {
                self.players_differ_in_part()
            }
            _ if by_games.is_significant() => self.games_differ(),
            _ if has_features => self.games_differ_in_part(),
            _ => self.nothing_shown(),
        }
    }

    fn size(&self) -> String {
        let excess = self.comparison.divergence_excess();
        let relative = percent(self.comparison.relative_excess());
        format!("by {excess:.3} bits a move, {relative} more than chance gives")
    }

    fn games(&self) -> String {
        count(self.comparison.games_per_group, "game")
    }

    /// Lists the features that differ, as in `12 patterns, 1 reply and 3 lines`.
    fn differing_features(&self) -> String {
        let counts = self.contrast.found();
        let replies = if counts.replies == 1 { "reply" } else { "replies" };
        let parts = [
            (counts.patterns, count(counts.patterns, noun(self.catalogue.pattern))),
            (counts.replies, format!("{} {replies}", number(counts.replies))),
            (counts.lines, count(counts.lines, "line")),
        ];
        list(&Vec::from_iter(parts.into_iter().filter_map(|(n, words)| (n > 0).then_some(words))))
    }

    /// Returns the sentence that says which features make up an overall difference.
    fn where_it_lies(&self) -> String {
        match (self.contrast.found().total(), self.contrast.unit) {
            (0, _) => format!(
                "There is too little data to tell which {}s or lines make the difference.",
                noun(self.catalogue.pattern)
            ),
            (_, ObservationUnit::Players) => {
                format!("Their players differ in {}.", self.differing_features())
            }
            (_, ObservationUnit::Games) => {
                format!("These games differ in {}.", self.differing_features())
            }
        }
    }

    fn players_differ(&self, by_players: &PermutationTest) -> String {
        let [a, b] = &self.names;
        format!(
            "The groups {a} and {b} play differently, {}, and not just because of a few players \
             ({} by players, {} each). {}",
            self.size(),
            p_value(by_players),
            self.games(),
            self.where_it_lies()
        )
    }

    fn players_differ_in_part(&self) -> String {
        let [a, b] = &self.names;
        format!(
            "The groups {a} and {b} play differently in {}, counting each player once. {}",
            self.differing_features(),
            self.why_not_overall()
        )
    }

    /// Returns the sentence that says why single features differ while the overall test is silent.
    fn why_not_overall(&self) -> String {
        let GameGroupComparison { by_games, by_players, .. } = &self.comparison;
        if let Some(cause) = too_few_shuffles(by_games) {
            return format!("Over all moves, {cause}.");
        }
        let test = match by_players {
            _ if !by_games.is_significant() => p_value(by_games),
            Some(by_players) => format!("{} by players", p_value(by_players)),
            None => "too few players".into(),
        };
        let cause = self.few_players().filter(|_| by_games.is_significant());
        let cause = cause.map(|cause| format!(", as {cause}")).unwrap_or_default();
        let games = self.games();
        format!(
            "The test over all moves is not sensitive enough to show this ({test}, {games} \
             each){cause}."
        )
    }

    fn games_differ(&self) -> String {
        let [a, b] = &self.names;
        let of_players = match (&self.comparison.by_players, self.few_players()) {
            (None, _) => format!(
                "; one group's games come from under {FEWEST_PLAYERS} players, so this may not \
                 hold for similar players"
            ),
            (Some(test), Some(cause)) => format!(
                "; there is too little data to tell whether similar players differ ({}), as \
                 {cause}",
                p_value(test)
            ),
            (Some(test), None) => {
                format!(", but no more than any two sets of players would ({})", p_value(test))
            }
        };
        format!(
            "These games of {a} and {b} differ {} ({}, {} each){of_players}. {}",
            self.size(),
            p_value(&self.comparison.by_games),
            self.games(),
            self.where_it_lies()
        )
    }

    fn games_differ_in_part(&self) -> String {
        let [a, b] = &self.names;
        format!(
            "These games of {a} and {b} differ in {}. Too few players have enough moves to tell \
             whether this holds for similar players. {}",
            self.differing_features(),
            self.why_not_overall()
        )
    }

    fn nothing_shown(&self) -> String {
        let [a, b] = &self.names;
        let test = &self.comparison.by_games;
        if let Some(cause) = too_few_shuffles(test) {
            return format!("Between {a} and {b}, {cause}.");
        }

        let by_games = p_value(test);
        let games = self.games();
        let reach = test.reach();
        if !(reach > 0.0 && self.contrast.tested.total() > 0) {
            return format!(
                "There is too little data to tell whether {a} and {b} differ: {games} each \
                 ({by_games})."
            );
        }
        if reach > SMALL_EXCESS {
            return format!(
                "There is too little data to tell whether {a} and {b} differ: {games} each can \
                 only reveal a difference of {reach:.3} bits a move or more ({by_games})."
            );
        }
        format!(
            "No difference was found between {a} and {b} in {games} each ({by_games}). A \
             difference of {:.3} bits a move would have been detected.",
            reach.max(0.001)
        )
    }

    /// Returns a clause that names a group, if a few busy players have most of its games.
    fn few_players(&self) -> Option<String> {
        let effective = |side: GroupAOrB| *side.of(&self.comparison.effective_players);
        let side =
            GroupAOrB::BOTH.into_iter().min_by(|&a, &b| effective(a).total_cmp(&effective(b)))?;
        (effective(side) < FEWEST_PLAYERS as f64).then(|| {
            let name = side.of(&self.names);
            format!("the games of {name} come from only {:.1} effective players", effective(side))
        })
    }
}
