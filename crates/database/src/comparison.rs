//! Which games belong to each of two groups that are to be compared.

use std::mem::take;
use std::sync::Arc;

use moveweave_network::Definition;
use moveweave_network::compare::Group;
use moveweave_records::{Condition, Sieve};
use moveweave_rules::{GameStore, ShelvedGame};

use crate::overlap::copies_of_earlier_games;

/// Something that each of the two groups has.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sides<T> {
    pub a: T,
    pub b: T,
}

/// What puts a game in one group.
pub struct GroupRule {
    pub conditions: Vec<Condition>,
    /// Which of its moves count. A game in which neither player's do is not in the group.
    pub definition: Definition,
    /// Whether the group is the games that the other leaves.
    pub is_rest: bool,
}

/// Two groups of games, in one store.
pub struct Contenders {
    pub store: Arc<GameStore>,
    pub groups: [Group; 2],
    /// The games that are in neither, as they would be the same in both.
    pub ambiguous: usize,
    /// The games of the second input that were kept out of B as repeats of games in A.
    pub in_both_inputs: usize,
    /// The games that fit neither group.
    pub in_neither: usize,
}

enum Membership {
    OnlyA,
    OnlyB,
    /// Each group counts other moves of it.
    BothSides,
    Ambiguous,
    Neither,
}

impl Contenders {
    /// Both groups from the same games.
    pub fn within(store: &Arc<GameStore>, rules: Sides<GroupRule>) -> Self {
        let of_a = rules.a.meeting(store);
        let of_b = rules.b.meeting(store);
        let meets = of_a.into_iter().zip(of_b).map(|(a, b)| Sides { a, b });
        Self::divide(store.clone(), meets, rules)
    }

    /// Each group from games of its own.
    pub fn between(stores: Sides<&GameStore>, rules: Sides<GroupRule>, keep_repeats: bool) -> Self {
        let of_a = rules.a.meeting(stores.a);
        let mut of_b = rules.b.meeting(stores.b);

        let store = Arc::new(stores.a.followed_by(stores.b));
        let mut in_both_inputs = 0;
        if !keep_repeats && rules.count_the_same_moves() {
            let meets = [&of_a[..], &of_b].concat();
            for game in copies_of_earlier_games(&store, of_a.len(), |game| meets[game as usize]) {
                in_both_inputs += usize::from(take(&mut of_b[game as usize]));
            }
        }

        let first = of_a.into_iter().map(|a| Sides { a, b: false });
        let second = of_b.into_iter().map(|b| Sides { a: false, b });
        let divided = Self::divide(store, first.chain(second), rules);
        Self { in_both_inputs, in_neither: divided.in_neither - in_both_inputs, ..divided }
    }

    /// `meets` says of each game whether it meets each group's conditions.
    fn divide(
        store: Arc<GameStore>,
        meets: impl Iterator<Item = Sides<bool>>,
        rules: Sides<GroupRule>,
    ) -> Self {
        let mut games = Sides::<Vec<u32>>::default();
        let mut ambiguous = 0;
        let mut in_neither = 0;
        for (game, meets) in (0..).zip(meets) {
            match rules.membership(store.view(game), meets) {
                Membership::OnlyA => games.a.push(game),
                Membership::OnlyB => games.b.push(game),
                Membership::BothSides => {
                    games.a.push(game);
                    games.b.push(game);
                }
                Membership::Ambiguous => ambiguous += 1,
                Membership::Neither => in_neither += 1,
            }
        }
        let groups = [
            Group { definition: rules.a.definition, games: games.a },
            Group { definition: rules.b.definition, games: games.b },
        ];
        Self { store, groups, ambiguous, in_both_inputs: 0, in_neither }
    }
}

impl GroupRule {
    /// For each game, whether it meets the conditions.
    fn meeting(&self, store: &GameStore) -> Vec<bool> {
        let mut sieve = Sieve::new(&self.conditions);
        store.iter().map(|game| sieve.keeps(&game)).collect()
    }

    fn counts_moves_of(&self, game: ShelvedGame<'_>) -> bool {
        self.definition.sides(game.facts(), game.players()).contains(&true)
    }
}

impl Sides<GroupRule> {
    fn count_the_same_moves(&self) -> bool {
        self.a.definition == self.b.definition
    }

    fn membership(&self, game: ShelvedGame<'_>, meets: Sides<bool>) -> Membership {
        let fits_a = meets.a && self.a.counts_moves_of(game);
        let fits_b = meets.b && self.b.counts_moves_of(game);
        match (fits_a, fits_b) {
            (false, false) => Membership::Neither,
            (true, false) => Membership::OnlyA,
            (false, true) => Membership::OnlyB,
            (true, true) => match (self.a.is_rest, self.b.is_rest) {
                (false, true) => Membership::OnlyA,
                (true, false) => Membership::OnlyB,
                (false, false) if self.count_the_same_moves() => Membership::Ambiguous,
                _ => Membership::BothSides,
            },
        }
    }
}
