//! The games that an analysis works on.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use crate::{KeepTags, Kind, NameId, Play, Shelf, ShelvedGame, Shelver};

/// Some games of one kind on a shared [`Shelf`], numbered here from 0.
#[derive(Debug, Clone)]
pub struct GameStore {
    shelf: Arc<Shelf>,
    kind: Kind,
    /// Each game's row, rising.
    rows: Vec<u32>,
}

/// A player, and how many games they have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Activity<'a> {
    pub name: &'a str,
    pub games: u64,
}

impl GameStore {
    /// The games of this kind among `rows`.
    pub fn new(shelf: Arc<Shelf>, kind: Kind, mut rows: Vec<u32>) -> Self {
        rows.retain(|&row| shelf.game(row).kind() == kind);
        Self { shelf, kind, rows }
    }

    /// Every game of this kind on the shelf.
    pub fn of_kind(shelf: Arc<Shelf>, kind: Kind) -> Self {
        let rows = (0..shelf.len() as u32).collect();
        Self::new(shelf, kind, rows)
    }

    /// A copy of these games and then of `later`, without their tags.
    pub fn followed_by(&self, later: &Self) -> Self {
        let mut shelver = Shelver::new(KeepTags::No);
        for game in self.iter().chain(later.iter()) {
            shelver.push(game.file_name(), game.game_index(), &game.to_game());
        }
        Self::of_kind(shelver.finish(), self.kind)
    }

    /// These of its games, which rise, numbered anew.
    pub fn part(&self, games: &[u32]) -> Arc<Self> {
        let rows = games.iter().map(|&game| self.row(game)).collect();
        Arc::new(Self { shelf: self.shelf.clone(), kind: self.kind, rows })
    }

    pub fn shelf(&self) -> &Arc<Shelf> {
        &self.shelf
    }

    /// A game's place on the shelf.
    #[inline]
    pub fn row(&self, game: u32) -> u32 {
        self.rows[game as usize]
    }

    pub fn shares_shelf_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shelf, &other.shelf)
    }

    /// Whether both are parts of one shelf, with no game in common.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.shares_shelf_with(other)
            && self.rows.iter().all(|row| other.rows.binary_search(row).is_err())
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The number of every game.
    pub fn all(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = ShelvedGame<'_>> {
        self.rows.iter().map(|&row| self.shelf.game(row))
    }

    #[inline]
    pub fn view(&self, game: u32) -> ShelvedGame<'_> {
        self.shelf.game(self.rows[game as usize])
    }

    pub fn name(&self, id: NameId) -> &str {
        self.shelf.name(id)
    }

    pub fn file(&self, game: u32) -> &str {
        self.view(game).file_name()
    }

    #[inline]
    pub fn players(&self, game: u32) -> [Option<&str>; 2] {
        self.view(game).players()
    }

    #[inline]
    pub fn play(&self, game: u32) -> Play<'_> {
        self.view(game).play()
    }

    /// Every player, the busiest first. Of equally busy ones, the first to appear comes first.
    pub fn activities(&self) -> Vec<Activity<'_>> {
        let mut places = HashMap::<NameId, usize>::default();
        let mut activities = Vec::new();
        for player in self.iter().flat_map(|game| game.player_ids()).flatten() {
            let place = *places.entry(player).or_insert(activities.len());
            if place == activities.len() {
                activities.push(Activity { name: self.name(player), games: 0 });
            }
            activities[place].games += 1;
        }
        activities.sort_by_key(|activity| Reverse(activity.games));
        activities
    }
}
