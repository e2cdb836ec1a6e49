//! Puts the parts of a player's review together.

use std::sync::Arc;

use foldhash::HashSet;
use moveweave_analysis::Analyses;
use moveweave_engines::external::EngineError;
use moveweave_openings::{
    GameIdAndColor, Lines, OpeningReview, PlayerResults, PlayerScoreSummary, ReferencePositionStats,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, PositionKey};
use moveweave_store::Selection;

use crate::habits::{self, FEWEST_GAMES_OF_A_HABIT};
use crate::player_lines::{PlayerLines, WhoseMoves};
use crate::{
    ClockUse, CostlyMove, EngineBudget, Habit, JudgedGames, MoveLoss, PreparedRepertoire,
    RepeatedMove, RepertoireCheck,
};

const MOST_WORST_MOVES: usize = 6;
const TYPICAL_HABITS: usize = 4;

/// Everything that a review is made from.
pub struct ReviewSources<'a> {
    /// The games, with their notes.
    pub games: &'a Analyses,
    /// The results of the player's openings, followed in Go by those of the joseki.
    pub openings: Vec<Arc<OpeningReview>>,
    /// The only colour with which the player is reviewed.
    pub side: Option<Color>,
    pub depth: usize,
    /// The reference, without the player's games.
    pub reference: Option<&'a Analyses>,
    /// A repertoire, and the side that it is for.
    pub repertoire: Option<(&'a PreparedRepertoire, Color)>,
    pub progress: &'a Progress,
}

#[derive(Debug, Clone)]
pub struct PlayerReview {
    pub selection: Selection,
    pub openings: Vec<Arc<OpeningReview>>,
    /// The number of the player's games.
    pub games: usize,
    pub has_reference: bool,
    /// Whether losses are compared in points of Go, and not in winning chance.
    is_in_points: bool,
    /// The engine's name and its nodes in the first pass.
    pub engine: Option<(String, u64)>,
    /// The habits to work on, the most important first.
    pub habits: Vec<Habit>,
    pub habits_found: usize,
    /// The number of habits that the engine or the records have judged.
    pub habits_judged: usize,
    /// A few habits that mark the player, for a review that has none to work on.
    pub typical_habits: Vec<Habit>,
    pub judged: JudgedGames,
    /// The costliest single moves, each from another game.
    pub worst_moves: Vec<CostlyMove>,
    pub repertoire: Option<RepertoireCheck>,
    pub clock: ClockUse,
}

impl PlayerReview {
    pub fn of(
        mut sources: ReviewSources<'_>,
        mut engine: Option<EngineBudget<'_>>,
    ) -> Result<Self, EngineError> {
        sources.reference.take_if(|reference| reference.selection().is_empty());
        let selection = sources.games.selection();
        let lines =
            Vec::from_iter(sources.openings.iter().map(|it| sources.lines_of(it, sources.side)));
        let games = Vec::from_iter(lines[0].games());
        let mut judged = JudgedGames::of_records(selection, &games);
        let is_in_points = judged.has_points() || engine.is_some() && !selection.kind().is_chess();
        if is_in_points {
            judged.keep_only_points();
        }
        let mut all = sources.habits(&lines)?;
        all.iter_mut().for_each(|habit| habit.judge_by_records(&judged));
        if let Some(engine) = &mut engine {
            engine.judge(selection, &mut all, &games, &mut judged)?;
        }

        let bad = all.iter().filter(|habit| habit.severity() >= 1.0).map(|habit| &habit.repeated);
        let of_habits =
            HashSet::from_iter(bad.flat_map(|it| it.places.iter().map(|&at| it.in_game(at))));
        let mut worst_moves = judged.worst_moves(selection, &of_habits, MOST_WORST_MOVES);
        // The clock uses the first pass alone, as checking only the worst moves would bias it.
        let clock = ClockUse::of(selection, &games, &judged);
        if let Some(engine) = &mut engine {
            engine.check(selection, &mut all, &mut worst_moves, &mut judged)?;
        }

        Ok(Self {
            selection: selection.clone(),
            games: HashSet::from_iter(games.iter().map(|side| side.game)).len(),
            has_reference: sources.reference.is_some(),
            is_in_points,
            habits: habits::listed(&all, engine.is_some()),
            engine: engine.map(|it| (it.evaluator.engine_name().into(), it.nodes)),
            habits_found: all.len(),
            habits_judged: all.iter().filter(|habit| habit.verdict.is_some()).count(),
            typical_habits: habits::typical(&all, sources.reference.is_some(), TYPICAL_HABITS),
            judged,
            worst_moves,
            repertoire: sources.repertoire.map(|it| sources.check(it)).transpose()?,
            clock,
            openings: sources.openings,
        })
    }

    /// Returns one of the thresholds of [`MoveLoss`] in this review's unit.
    pub fn threshold(&self, (chance, points): (f64, f64)) -> MoveLoss {
        MoveLoss { chance: Some(chance), points: self.is_in_points.then_some(points) }
    }

    /// Returns the player's score in the games with one of the player's moves.
    pub fn score_with(&self, repeated: &RepeatedMove) -> PlayerScoreSummary {
        let side = repeated.side();
        let sides =
            repeated.places.iter().map(|place| repeated.lines.played_side(place.line, side));
        results(&self.openings[0]).summary(sides)
    }
}

fn results(openings: &OpeningReview) -> &PlayerResults {
    openings.record.as_ref().expect("a review has a player")
}

impl ReviewSources<'_> {
    fn lines_of(&self, openings: &OpeningReview, only: Option<Color>) -> PlayerLines {
        let is_player = |side: GameIdAndColor| {
            only.is_none_or(|only| only == side.color) && results(openings).has(side)
        };
        PlayerLines::new(openings.played_lines.clone(), is_player)
    }

    /// Returns what the reference plays in some positions of `lines`, if there is a reference.
    fn in_reference(
        &self,
        lines: &Lines,
        keys: &[PositionKey],
    ) -> Result<Option<ReferencePositionStats>, Cancelled> {
        let count = |reference: &Analyses| {
            let lines = reference.played_lines(lines.plan());
            ReferencePositionStats::of(&lines, &reference.scored(), keys, self.progress)
        };
        self.reference.map(count).transpose()
    }

    /// Returns the habits in all kinds of line, the commonest first.
    fn habits(&self, all_lines: &[PlayerLines]) -> Result<Vec<Habit>, Cancelled> {
        let mut all = Vec::new();
        for own in all_lines {
            let mut moves = own.repeated_moves(
                WhoseMoves::Player,
                self.depth,
                FEWEST_GAMES_OF_A_HABIT,
                &|_| true,
            );
            let keys = Vec::from_iter(moves.iter().map(|it| it.key));
            if let Some(reference) = self.in_reference(&own.lines, &keys)? {
                moves.iter_mut().for_each(|it| it.look_up_in(&reference));
            }
            all.extend(moves);
        }
        all.sort_by_key(RepeatedMove::commonest_first);
        Ok(all.into_iter().map(|repeated| Habit { repeated, verdict: None }).collect())
    }

    fn check(
        &self,
        repertoire: (&PreparedRepertoire, Color),
    ) -> Result<RepertoireCheck, Cancelled> {
        let own = self.lines_of(&self.openings[0], Some(repertoire.1));
        let keys = Vec::from_iter(repertoire.0.keys());
        let opponents = match self.in_reference(&own.lines, &keys)? {
            Some(reference) => reference,
            None => {
                let games = HashSet::from_iter(own.games().map(|side| side.game));
                let games = self.games.selection().retain(|game| games.contains(&game.id()));
                let lines = Lines::of_every_game(games, own.lines.plan().fold);
                ReferencePositionStats::of(&lines, &self.games.scored(), &keys, self.progress)?
            }
        };
        Ok(RepertoireCheck::of(repertoire, &own, &opponents, self.reference.is_some(), self.depth))
    }
}
