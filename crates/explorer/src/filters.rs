//! The parameters that narrow the games, as `--where` does.

use std::convert::Infallible;
use std::sync::Arc;

use moveweave_rules::{Color, GameKind, Winner, named_enum};
use moveweave_store::condition::Condition;
use moveweave_store::{GameId, Selection};

use crate::Explorer;
use crate::query::{Query, Refusal};

pub const PARAMETERS: [&str; 7] = ["level", "date", "speed", "result", "where", "player", "color"];

named_enum! {
    enum Outcome {
        Black = "black",
        White = "white",
        Draw = "draw",
        Win = "win",
        Loss = "loss",
    }
}

#[derive(Clone, PartialEq)]
pub struct Filter {
    conditions: Vec<Condition>,
    /// For each colour that the player may have, the condition that they have it.
    seats: Vec<(Color, Condition)>,
    outcome: Option<Outcome>,
}

/// The games that a filter leaves.
pub struct FilteredGames {
    pub games: Selection,
    /// For each colour that the filter's player may have, the games in which they have it.
    by_color: Vec<(Color, Selection)>,
}

impl Filter {
    pub fn read(explorer: &Explorer, query: &Query) -> Result<Self, Refusal> {
        let kind = explorer.selection.kind();
        let level_key = if kind == GameKind::Chess { "elo" } else { "rank" };
        let mut conditions = Vec::new();
        for (parameter, key) in [("level", level_key), ("date", "date"), ("speed", "speed")] {
            let written = query.text(parameter).map(|value| format!("{key}={value}"));
            conditions
                .extend(written.map(|text| condition(explorer, parameter, &text)).transpose()?);
        }
        for text in query.texts("where") {
            conditions.push(condition(explorer, "where", text)?);
        }

        let seats = read_seats(explorer, query)?;
        let outcome = query.get("result")?;
        if matches!(outcome, Some(Outcome::Win | Outcome::Loss)) && seats.is_empty() {
            return Err(Refusal::bad_parameter(
                "result",
                "a win or a loss is a player's, so name one",
            ));
        }
        Ok(Self { conditions, seats, outcome })
    }

    pub fn has_player(&self) -> bool {
        !self.seats.is_empty()
    }

    pub fn kept(&self, explorer: &Explorer) -> Result<Arc<FilteredGames>, Refusal> {
        let apply = |_: &_| Ok::<_, Infallible>(self.apply(&explorer.selection));
        explorer.filtered.get_or_try(self, || explorer.workshop.run("Filtering the games", apply))
    }

    fn apply(&self, all: &Selection) -> FilteredGames {
        let of_seat = |(color, seat): &(Color, Condition)| {
            let conditions = [std::slice::from_ref(seat), &self.conditions].concat();
            (*color, self.matching(all, &conditions, Some(*color)))
        };
        let by_color: Vec<_> = self.seats.iter().map(of_seat).collect();
        let games = if self.has_player() {
            all.retain(|game| by_color.iter().any(|(_, games)| games.contains(game.id())))
        } else {
            self.matching(all, &self.conditions, None)
        };
        FilteredGames { games, by_color }
    }

    /// Returns the games that meet the conditions and have the result, for a player of this colour.
    fn matching(
        &self,
        all: &Selection,
        conditions: &[Condition],
        player: Option<Color>,
    ) -> Selection {
        let games = all.matching(conditions);
        match self.outcome.map(|outcome| outcome.winner(player)) {
            Some(winner) => games.retain(|game| game.facts().winner == Some(winner)),
            None => games,
        }
    }
}

impl Outcome {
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

impl FilteredGames {
    #[inline]
    pub fn has(&self, game: GameId) -> bool {
        self.games.contains(game)
    }

    /// Returns whether the filter's player has this colour in the game.
    pub fn is_players(&self, game: GameId, color: Color) -> bool {
        self.by_color.iter().any(|(own, games)| *own == color && games.contains(game))
    }
}

/// The player may have either colour, unless `color` names one.
fn read_seats(explorer: &Explorer, query: &Query) -> Result<Vec<(Color, Condition)>, Refusal> {
    let color: Option<Color> = query.get("color")?;
    let Some(name) = query.text("player") else {
        let problem = "this is the colour of a player, so name one";
        return color.map_or(Ok(Vec::new()), |_| Err(Refusal::bad_parameter("color", problem)));
    };

    let colors = Color::ALL.iter().filter(|&&each| color.is_none_or(|only| each == only));
    let seats = colors.map(|&color| {
        let seat = Condition::with_one_value(color.name(), name)?;
        Ok((color, seat.following(&explorer.aliases)))
    });
    seats
        .collect::<Result<_, String>>()
        .map_err(|problem| Refusal::bad_parameter("player", problem))
}

fn condition(explorer: &Explorer, parameter: &str, text: &str) -> Result<Condition, Refusal> {
    let suited = text.parse().and_then(|condition: Condition| {
        condition.require_suited_to(explorer.selection.kind())?;
        Ok(condition.following(&explorer.aliases))
    });
    let may_be_a_range = parameter != "where" && text.contains('-') && !text.contains("..");
    let hint = if may_be_a_range { "; a range is written LOW..HIGH" } else { "" };
    suited.map_err(|problem| Refusal::bad_parameter(parameter, problem + hint))
}
