//! Loads the two groups of games that the options of `compare` describe.

use moveweave_analysis::{ComparedGameGroups, GameGroupCriteria, PerComparedGroup};
use moveweave_report::features::reading::{ReadingReport, games_used, warnings_on_group};
use moveweave_rules::GameKind;
use moveweave_store::condition::{Condition, require_suited};
use moveweave_store::{KeptDetail, Selection};

use crate::error::require;
use crate::{CompareOptions, DefinitionOptions, Error, Input, MovesBy, Phase};

struct ComparedGroupOptions {
    conditions: Vec<Condition>,
    phase: Option<Phase>,
    moves_by: Option<MovesBy>,
}

pub(super) struct LoadedComparisonGroups {
    pub groups: ComparedGameGroups,
    pub names: [String; 2],
    pub reading: ReadingReport,
}

impl LoadedComparisonGroups {
    pub fn read(input: &Input, options: &CompareOptions) -> Result<Self, Error> {
        let a = ComparedGroupOptions {
            conditions: input.parse_conditions("a", &options.a)?,
            phase: options.a_phase,
            moves_by: options.a_moves_by.clone(),
        };
        let b = ComparedGroupOptions {
            conditions: input.parse_conditions("b", &options.b)?,
            phase: options.b_phase,
            moves_by: options.b_moves_by.clone(),
        };
        require(
            input.has_second(&options.vs) || a.differs_from(&b),
            "define the two groups with `vs`, with `a` and `b`, or by their phases or sides",
        )?;

        let detail = KeptDetail::for_conditions(a.conditions.iter().chain(&b.conditions));
        let (games, mut reading) = input.load_with(detail)?;
        let kind = games.kind();
        require_suited(&a.conditions, &[kind]).map_err(Error::in_option("a"))?;
        require_suited(&b.conditions, &[kind]).map_err(Error::in_option("b"))?;
        let mut criteria = PerComparedGroup {
            a: a.criteria(&options.definition, kind, input)?,
            b: b.criteria(&options.definition, kind, input)?,
        };

        let Some(mut second) = input.second_input(&options.vs, kind) else {
            criteria.a.is_rest = a.is_rest_of(&b);
            criteria.b.is_rest = b.is_rest_of(&a);
            let names = [a.name(rest_name(&criteria.a)), b.name(rest_name(&criteria.b))];
            reading.warnings.extend(warnings_on_criteria(&criteria.a, games.selection()));
            reading.warnings.extend(warnings_on_criteria(&criteria.b, games.selection()));
            let groups = ComparedGameGroups::within(games.selection(), criteria);
            return Ok(Self { groups, names, reading });
        };

        // The conditions and the sample apply to both inputs.
        second.conditions.clone_from(&input.conditions);
        second.sample = input.sample;
        let (other, of_other) = second.load_with(detail)?;
        let selections = PerComparedGroup { a: games.selection(), b: other.selection() };
        reading.warnings.extend(warnings_on_criteria(&criteria.a, selections.a));
        reading.warnings.extend(warnings_on_criteria(&criteria.b, selections.b));
        let groups = ComparedGameGroups::between(selections, criteria, second.keep_repeats);
        add_second_group(&mut reading, of_other, kind, groups.in_both_inputs as u64);
        let names =
            [a.name(Some(input.with_names().names())), b.name(Some(second.with_names().names()))];
        Ok(Self { groups, names, reading })
    }
}

/// Returns the warnings on the players and the fields that a group's criteria ask about.
fn warnings_on_criteria(criteria: &GameGroupCriteria, selection: &Selection) -> Vec<String> {
    let mover = match &criteria.definition.moves_by {
        Some(MovesBy::Player(name)) => Some(name.as_str()),
        _ => None,
    };
    warnings_on_group(selection, &criteria.conditions, mover)
}

fn rest_name(criteria: &GameGroupCriteria) -> Option<String> {
    criteria.is_rest.then(|| "the rest".into())
}

/// Adds the second input to `reading`. Unlike a reference, that input counts in the summary.
fn add_second_group(
    reading: &mut ReadingReport,
    second: ReadingReport,
    kind: GameKind,
    in_both_inputs: u64,
) {
    reading.summary.add(&second.summary);
    reading.summary.repeats += in_both_inputs;
    reading.summary.selected -= in_both_inputs;
    for counts in &second.read_counts {
        reading.headline += &format!("Comparing with {}.\n", games_used(counts, kind));
    }
    reading.add_second_input(second);
}

impl ComparedGroupOptions {
    fn differs_from(&self, other: &Self) -> bool {
        !self.conditions.is_empty()
            || !other.conditions.is_empty()
            || self.phase != other.phase
            || self.moves_by != other.moves_by
    }

    /// Returns whether this group is the remaining games: `other` selects games, and this does not.
    fn is_rest_of(&self, other: &Self) -> bool {
        let other_is_a_player =
            self.moves_by.is_none() && matches!(other.moves_by, Some(MovesBy::Player(_)));
        self.conditions.is_empty() && (!other.conditions.is_empty() || other_is_a_player)
    }

    fn criteria(
        &self,
        shared: &DefinitionOptions,
        kind: GameKind,
        input: &Input,
    ) -> Result<GameGroupCriteria, Error> {
        let own = shared
            .clone()
            .phase(self.phase.or(shared.phase))
            .moves_by(self.moves_by.clone().or(shared.moves_by.clone()));
        Ok(GameGroupCriteria {
            conditions: self.conditions.clone(),
            definition: input.definition(&own, kind)?,
            is_rest: false,
        })
    }

    /// Returns the group's name. `games` names the source of its games, if its conditions do not.
    fn name(&self, games: Option<String>) -> String {
        let mut parts = Vec::from_iter(games);
        parts.extend(self.conditions.iter().map(Condition::to_string));
        parts.extend(self.phase.map(|phase| phase.to_string()));
        parts.extend(self.moves_by.as_ref().map(|side| format!("moves by {side}")));
        if parts.is_empty() { "all moves".into() } else { parts.join(", ") }
    }
}
