//! The parameters that narrow the games, as `--where` does.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, Winner, named_enum};
use moveweave_store::Selection;
use moveweave_store::condition::Condition;
use moveweave_store::continuations::FilteredGames;

use crate::config::ExplorerConfig;
use crate::query::{ApiError, QueryParams};

pub const PARAMETERS: [&str; 7] = ["level", "date", "speed", "result", "where", "player", "color"];

named_enum! {
    enum GameOutcomeFilter {
        Black = "black",
        White = "white",
        Draw = "draw",
        Win = "win",
        Loss = "loss",
    }
}

#[derive(Clone, PartialEq)]
pub struct GameFilter {
    conditions: Vec<Condition>,
    /// For each colour that the player may have, the condition that selects their games with it.
    player_conditions: Vec<(Color, Condition)>,
    outcome: Option<GameOutcomeFilter>,
}

impl GameFilter {
    pub fn read(config: &ExplorerConfig, query: &QueryParams) -> Result<Self, ApiError> {
        let kind = config.games.kind();
        let level_key = if kind.is_chess() { "elo" } else { "rank" };
        let mut conditions = Vec::new();
        for (parameter, key) in [("level", level_key), ("date", "date"), ("speed", "speed")] {
            if let Some(value) = query.text(parameter) {
                conditions.push(condition(config, parameter, &format!("{key}={value}"))?);
            }
        }
        for text in query.texts("where") {
            conditions.push(condition(config, "where", text)?);
        }

        let player_conditions = read_player(config, query)?;
        let outcome = query.get("result")?;
        if matches!(outcome, Some(GameOutcomeFilter::Win | GameOutcomeFilter::Loss))
            && player_conditions.is_empty()
        {
            let problem = "a win or a loss is a player's, so name one";
            return Err(ApiError::bad_parameter("result", problem));
        }
        Ok(Self { conditions, player_conditions, outcome })
    }

    pub fn replays_games(&self) -> bool {
        self.conditions.iter().any(Condition::needs_moves)
    }

    pub fn apply(&self, all: &Selection, progress: &Progress) -> Result<FilteredGames, Cancelled> {
        let mut by_color = Vec::new();
        for (color, has_color) in &self.player_conditions {
            let conditions = [std::slice::from_ref(has_color), &self.conditions].concat();
            let games = all.matching_unless_cancelled(&conditions, progress)?;
            by_color.push((*color, self.with_outcome(games, Some(*color))));
        }
        let of_player = by_color.iter().map(|(_, games)| games.clone());
        let games = match of_player.reduce(|white, black| white.union(&black)) {
            Some(games) => games,
            None => {
                self.with_outcome(all.matching_unless_cancelled(&self.conditions, progress)?, None)
            }
        };
        Ok(FilteredGames { games, by_color })
    }

    /// Returns the games that have the filter's result, for a player of this colour.
    fn with_outcome(&self, games: Selection, player: Option<Color>) -> Selection {
        match self.outcome.map(|outcome| outcome.winner(player)) {
            Some(winner) => games.par_retain(|game| game.packed_headers().winner() == Some(winner)),
            None => games,
        }
    }
}

impl GameOutcomeFilter {
    fn winner(self, player: Option<Color>) -> Winner {
        match (self, player) {
            (Self::Draw, _) => Winner::Draw,
            (Self::Black, _)
            | (Self::Win, Some(Color::Black))
            | (Self::Loss, Some(Color::White)) => Winner::Black,
            _ => Winner::White,
        }
    }
}

/// Returns a condition for each colour of the player: both, unless `color` names one.
fn read_player(
    config: &ExplorerConfig,
    query: &QueryParams,
) -> Result<Vec<(Color, Condition)>, ApiError> {
    let color: Option<Color> = query.get("color")?;
    let Some(name) = query.text("player") else {
        let problem = "this is the colour of a player, so name one";
        return color.map_or(Ok(Vec::new()), |_| Err(ApiError::bad_parameter("color", problem)));
    };

    let colors = Color::ALL.iter().filter(|&&each| color.is_none_or(|only| each == only));
    let player_conditions = colors.map(|&color| {
        let has_color = Condition::with_one_value(color.name(), name)
            .map_err(|problem| ApiError::bad_parameter("player", problem))?;
        Ok((color, has_color.following(&config.aliases)))
    });
    player_conditions.collect()
}

fn condition(config: &ExplorerConfig, parameter: &str, text: &str) -> Result<Condition, ApiError> {
    let suited = text.parse().and_then(|condition: Condition| {
        condition.require_suited_to(config.games.kind())?;
        Ok(condition.following(&config.aliases))
    });
    let may_be_a_range = parameter != "where" && text.contains('-') && !text.contains("..");
    let hint = if may_be_a_range { "; a range is written LOW..HIGH" } else { "" };
    suited.map_err(|problem| ApiError::bad_parameter(parameter, problem + hint))
}
