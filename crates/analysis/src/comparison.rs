//! Which games belong to each of two groups that are to be compared.

use std::mem::take;

use moveweave_network::NetworkDefinition;
use moveweave_network::compare::GameGroup;
use moveweave_store::condition::{Condition, ConditionFilter};
use moveweave_store::{GameId, Selection, StoredGame};

/// Something that each of the two groups has.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct GroupPair<T> {
    pub a: T,
    pub b: T,
}

/// What puts a game in one group.
pub struct GroupRule {
    pub conditions: Vec<Condition>,
    /// Which of its moves count. A game in which neither player's do is not in the group.
    pub definition: NetworkDefinition,
    /// Whether the group is the games that the other leaves.
    pub is_rest: bool,
}

/// Two groups of games, in one store.
pub struct ComparedGroups {
    pub selection: Selection,
    pub groups: [GameGroup; 2],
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

impl ComparedGroups {
    /// Both groups from the same games.
    pub fn within(selection: &Selection, rules: GroupPair<GroupRule>) -> Self {
        let of_a = rules.a.meeting(selection);
        let of_b = rules.b.meeting(selection);
        let meets = of_a.into_iter().zip(of_b).map(|(a, b)| GroupPair { a, b });
        Self::divide(selection.clone(), meets, rules)
    }

    /// Each group from games of its own.
    pub fn between(
        selections: GroupPair<&Selection>,
        rules: GroupPair<GroupRule>,
        keep_repeats: bool,
    ) -> Self {
        let of_a = rules.a.meeting(selections.a);
        let mut of_b = rules.b.meeting(selections.b);

        let selection = selections.a.followed_by(selections.b);
        let mut in_both_inputs = 0;
        if !keep_repeats && rules.count_the_same_moves() {
            let mut meets = of_a.iter().chain(&of_b);
            let meeting = selection.retain(|_| meets.next() == Some(&true));
            let copies = meeting.copies_of_first(of_a.iter().filter(|&&meets| meets).count());
            for index in copies.into_iter().filter_map(|id| selection.index_of(id)) {
                in_both_inputs += usize::from(take(&mut of_b[index - of_a.len()]));
            }
        }

        let first = of_a.into_iter().map(|a| GroupPair { a, b: false });
        let second = of_b.into_iter().map(|b| GroupPair { a: false, b });
        let divided = Self::divide(selection, first.chain(second), rules);
        Self { in_both_inputs, in_neither: divided.in_neither - in_both_inputs, ..divided }
    }

    /// `meets` says of each game whether it meets each group's conditions.
    fn divide(
        selection: Selection,
        meets: impl Iterator<Item = GroupPair<bool>>,
        rules: GroupPair<GroupRule>,
    ) -> Self {
        let mut games = GroupPair::<Vec<GameId>>::default();
        let mut ambiguous = 0;
        let mut in_neither = 0;
        for (&game, meets) in selection.ids().iter().zip(meets) {
            match rules.membership(selection.game(game), meets) {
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
            GameGroup { definition: rules.a.definition, games: games.a },
            GameGroup { definition: rules.b.definition, games: games.b },
        ];
        Self { selection, groups, ambiguous, in_both_inputs: 0, in_neither }
    }
}

impl GroupRule {
    /// For each game, whether it meets the conditions.
    fn meeting(&self, selection: &Selection) -> Vec<bool> {
        let mut filter = ConditionFilter::new(&self.conditions);
        selection.iter().map(|game| filter.matches(&game)).collect()
    }

    fn counts_moves_of(&self, game: StoredGame<'_>) -> bool {
        self.definition.sides(&game.facts(), game.players()).contains(&true)
    }
}

impl GroupPair<GroupRule> {
    fn count_the_same_moves(&self) -> bool {
        self.a.definition == self.b.definition
    }

    fn membership(&self, game: StoredGame<'_>, meets: GroupPair<bool>) -> Membership {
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
