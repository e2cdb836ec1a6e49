//! Gathers warnings about conditions, such as a missing header or an unknown player's name.

use std::collections::BTreeSet;

use moveweave_rules::GameKind;
use moveweave_rules::names::{
    GamesPerPlayerName, PlayerLookupResult, PlayerNameIndex, nearest_words,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::condition::{Condition, ConditionFilter};
use crate::{GameView, HeaderIndexHint, Selection};

/// The most tag names that are remembered, since a damaged file can have any number of them.
const MAX_TAG_NAMES: usize = 1000;

/// What the valid games of a reading say about the conditions and the named players.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ConditionDiagnostics {
    /// The kinds of all valid games, whether selected or not.
    pub kinds: BTreeSet<GameKind>,
    /// The games that lack each condition's field, in the order of the conditions.
    pub lacking: Vec<MissingFieldCount>,
    pub sought_players: Vec<PlayerLookupResult>,
}

/// A count of the games that lack the field which a condition asks about.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MissingFieldCount {
    pub condition: String,
    /// The words for what the games lack, such as `no known speed`.
    pub field: String,
    pub are_kept: bool,
    /// The number of such games, without those that another condition on the headers rules out.
    pub games: u64,
    /// The tag that the condition names, as long as no game has it.
    pub unknown_tag: Option<String>,
    /// The names of the tags that the games have, from which a correction is suggested.
    tag_names: BTreeSet<String>,
}

impl MissingFieldCount {
    fn of(condition: &Condition) -> Self {
        Self {
            condition: condition.to_string(),
            field: condition.missing_field(),
            are_kept: condition.is_negated,
            games: 0,
            unknown_tag: condition.tag().map(String::from),
            tag_names: BTreeSet::new(),
        }
    }

    /// Returns the names of the tags that are most like the unknown one.
    pub fn nearest_tags(&self) -> Vec<&str> {
        let names = Vec::from_iter(self.tag_names.iter().map(String::as_str));
        let sought = self.unknown_tag.as_deref().unwrap_or_default();
        nearest_words(sought, names.iter().copied()).into_iter().map(|at| names[at]).collect()
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.unknown_tag = self.unknown_tag.take().and(other.unknown_tag);
        self.tag_names.extend(other.tag_names);
        while self.tag_names.len() > MAX_TAG_NAMES {
            self.tag_names.pop_last();
        }
    }
}

impl ConditionDiagnostics {
    /// Adds the remarks on other games under the same conditions.
    pub fn merge(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        for (index, lacking) in other.lacking.into_iter().enumerate() {
            match self.lacking.get_mut(index) {
                Some(known) => known.merge(lacking),
                None => self.lacking.push(lacking),
            }
        }
        for player in other.sought_players {
            match self.sought_players.iter_mut().find(|known| known.name == player.name) {
                Some(known) => known.merge(player),
                None => self.sought_players.push(player),
            }
        }
    }
}

/// Makes [`ConditionDiagnostics`] from one game after another.
pub struct DiagnosticsCollector<'a> {
    conditions: &'a [Condition],
    /// A filter and a tag hint for each condition.
    filters: Vec<(ConditionFilter<'a>, HeaderIndexHint)>,
    /// Whether the current game lacks each condition's field.
    lacks: Vec<bool>,
    remarks: ConditionDiagnostics,
    last_kind: Option<GameKind>,
    /// The players' names, which are counted only if a player is sought.
    names: Option<GamesPerPlayerName>,
}

impl<'a> DiagnosticsCollector<'a> {
    pub fn new(conditions: &'a [Condition], counts_names: bool) -> Self {
        let filter = |condition| {
            (ConditionFilter::new(std::slice::from_ref(condition)), HeaderIndexHint::default())
        };
        Self {
            conditions,
            filters: conditions.iter().map(filter).collect(),
            lacks: vec![false; conditions.len()],
            remarks: ConditionDiagnostics {
                lacking: conditions.iter().map(MissingFieldCount::of).collect(),
                ..ConditionDiagnostics::default()
            },
            last_kind: None,
            names: counts_names.then(GamesPerPlayerName::default),
        }
    }

    /// Adds a game, of which only the headers are read.
    #[inline]
    pub fn add(&mut self, game: &impl GameView) {
        let kind = game.kind();
        if self.last_kind.replace(kind) != Some(kind) {
            self.remarks.kinds.insert(kind);
        }
        if let Some(names) = &mut self.names {
            names.add(game.player_names());
        }

        let mut lacks_any = false;
        for (index, condition) in self.conditions.iter().enumerate() {
            self.lacks[index] = condition.is_undecided_for(game, &mut self.filters[index].1);
            lacks_any |= self.lacks[index];
            if !self.lacks[index] {
                self.remarks.lacking[index].unknown_tag = None;
            }
        }
        if lacks_any {
            self.count_lacks(game);
        }
    }

    fn count_lacks(&mut self, game: &impl GameView) {
        let mut others = self.conditions.iter().zip(&mut self.filters).zip(&self.lacks);
        let is_wanted = others.all(|((condition, (filter, _)), &lacks)| {
            lacks || condition.needs_moves() || filter.matches(game)
        });
        for (lacking, _) in self.remarks.lacking.iter_mut().zip(&self.lacks).filter(|it| *it.1) {
            lacking.games += u64::from(is_wanted);
            for name in game.tag_names().take_while(|_| lacking.unknown_tag.is_some()) {
                if lacking.tag_names.len() < MAX_TAG_NAMES && !lacking.tag_names.contains(name) {
                    lacking.tag_names.insert(name.into());
                }
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.remarks.merge(other.remarks);
        if let Some((ours, theirs)) = self.names.as_mut().zip(other.names) {
            ours.merge(theirs);
        }
    }

    pub fn finish(self, players: &[&str]) -> ConditionDiagnostics {
        let sought = self.names.map(|names| PlayerNameIndex::from(names).seek(players));
        ConditionDiagnostics { sought_players: sought.unwrap_or_default(), ..self.remarks }
    }
}

/// Counts, for each condition, the games that lack its field.
pub fn lacking_among(
    games: impl Iterator<Item = impl GameView>,
    conditions: &[Condition],
) -> Vec<MissingFieldCount> {
    let mut collector = DiagnosticsCollector::new(conditions, false);
    games.for_each(|game| collector.add(&game));
    collector.remarks.lacking
}

/// Does the same as [`lacking_among`] for stored games, on all threads.
pub(crate) fn lacking_in(games: &Selection, conditions: &[Condition]) -> Vec<MissingFieldCount> {
    let new = || DiagnosticsCollector::new(conditions, false);
    let parts = games.par_segments().fold(new, |mut collector, segment| {
        segment.games().for_each(|game| collector.add(&game));
        collector
    });
    let all = parts.reduce(new, |mut all, more| {
        all.merge(more);
        all
    });
    all.remarks.lacking
}
