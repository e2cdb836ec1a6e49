//! The parameters that narrow the games, as `--where` does.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, Winner, named_enum};
use moveweave_store::Selection;
use moveweave_store::condition::Condition;
use moveweave_store::continuations::FilteredGames;

use crate::config::ExplorerConfig;
use crate::query::{ApiError, QueryParams};

pub const PARAMETERS: [&str; 7] = ["level", "date", "speed", "result", "where", "player", "color"];
const RANGE_HINT: &str = "; write a range as LOW-HIGH, as LOW+, or as ..HIGH";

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
    /// For each colour, the condition that selects the player's games with it.
    player_conditions: Vec<(Color, Condition)>,
    /// The only colour that the player may have.
    color: Option<Color>,
    outcome: Option<GameOutcomeFilter>,
    /// Whether Black means the side that played first in a corner, as it does on a joseki's board.
    is_for_corners: bool,
}

impl GameFilter {
    pub fn read(config: &ExplorerConfig, query: &QueryParams) -> Result<Self, ApiError> {
        let kind = config.games.kind();
        let level_key = if kind.is_chess() { "elo" } else { "rank" };
        let mut conditions = Vec::new();
        for (parameter, key) in [("level", level_key), ("date", "date"), ("speed", "speed")] {
            if let Some(value) = query.text(parameter) {
                let read = condition(config, &format!("{key}={value}")).map_err(|problem| {
                    let hint = if key == "speed" { "" } else { RANGE_HINT };
                    ApiError::bad_parameter(parameter, problem + hint)
                });
                conditions.push(read?);
            }
        }
        for text in query.texts("where") {
            conditions.push(condition(config, text).map_err(|problem| {
                let usable = query.texts("where").filter(|it| condition(config, it).is_ok());
                ApiError::bad_parameter("where", problem)
                    .with_usable(usable.map(String::from).collect())
            })?);
        }

        let player_conditions = read_player(config, query)?;
        let outcome = query.get("result")?;
        if matches!(outcome, Some(GameOutcomeFilter::Win | GameOutcomeFilter::Loss))
            && player_conditions.is_empty()
        {
            let problem = "to filter by wins or losses, name a player";
            return Err(ApiError::bad_parameter("result", problem));
        }
        let color = query.get("color")?;
        if color.is_some() && player_conditions.is_empty() {
            let problem = "to filter by colour, name a player";
            return Err(ApiError::bad_parameter("color", problem));
        }
        Ok(Self { conditions, player_conditions, color, outcome, is_for_corners: false })
    }

    /// Makes the filter's colours those of a corner's board.
    pub fn for_corners(self) -> Self {
        let names_a_winner =
            matches!(self.outcome, Some(GameOutcomeFilter::Black | GameOutcomeFilter::White));
        Self { is_for_corners: names_a_winner || self.color.is_some(), ..self }
    }

    pub fn keeps_all(&self) -> bool {
        self.conditions.is_empty() && self.player_conditions.is_empty() && self.outcome.is_none()
    }

    pub fn replays_games(&self) -> bool {
        self.conditions.iter().any(Condition::needs_moves)
    }

    pub fn apply(&self, all: &Selection, progress: &Progress) -> Result<FilteredGames, Cancelled> {
        let plain = self.apply_to_games(all, progress)?;
        if !self.is_for_corners {
            return Ok(plain);
        }
        let swapped = self.with_colors_swapped().apply_to_games(all, progress)?;
        Ok(FilteredGames {
            games: plain.games.union(&swapped.games),
            by_color: [plain.by_color, swapped.by_color].concat(),
            by_first_in_corner: Some([plain.games, swapped.games]),
        })
    }

    fn with_colors_swapped(&self) -> Self {
        let outcome = self.outcome.map(|outcome| match outcome {
            GameOutcomeFilter::Black => GameOutcomeFilter::White,
            GameOutcomeFilter::White => GameOutcomeFilter::Black,
            other => other,
        });
        Self { color: self.color.map(|color| !color), outcome, ..self.clone() }
    }

    fn apply_to_games(
        &self,
        all: &Selection,
        progress: &Progress,
    ) -> Result<FilteredGames, Cancelled> {
        let mut by_color = Vec::new();
        for (color, has_color) in &self.player_conditions {
            if self.color.is_none_or(|only| only == *color) {
                let conditions = [std::slice::from_ref(has_color), &self.conditions].concat();
                let games = all.matching_unless_cancelled(&conditions, progress)?;
                by_color.push((*color, self.with_outcome(games, Some(*color))));
            }
        }
        let of_player = by_color.iter().map(|(_, games)| games.clone());
        let games = match of_player.reduce(|white, black| white.union(&black)) {
            Some(games) => games,
            None => {
                self.with_outcome(all.matching_unless_cancelled(&self.conditions, progress)?, None)
            }
        };
        Ok(FilteredGames { games, by_color, by_first_in_corner: None })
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

/// Returns a condition for each colour of the player, if the filter has one.
fn read_player(
    config: &ExplorerConfig,
    query: &QueryParams,
) -> Result<Vec<(Color, Condition)>, ApiError> {
    let Some(name) = query.text("player") else { return Ok(Vec::new()) };
    let player_conditions = Color::ALL.iter().map(|&color| {
        let has_color = Condition::with_one_value(color.name(), name)
            .map_err(|problem| ApiError::bad_parameter("player", problem))?;
        Ok((color, has_color.following(&config.aliases)))
    });
    player_conditions.collect()
}

fn condition(config: &ExplorerConfig, text: &str) -> Result<Condition, String> {
    let condition: Condition = text.parse()?;
    condition.require_suited_to(config.games.kind())?;
    Ok(condition.following(&config.aliases))
}
