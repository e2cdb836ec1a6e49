//! The parameters that narrow the games, as `--where` does.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use moveweave_database::Games;
use moveweave_records::Condition;
use moveweave_rules::{Color, GameStore, Kind, Winner, named_enum};
use moveweave_search::GamesByYear;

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
pub struct Kept {
    /// By game. `None` if it is left out.
    games: Vec<Option<PlayersColors>>,
    by_year: OnceLock<GamesByYear>,
}

/// Those that the filter's player has in one game.
#[derive(Clone, Copy, Default)]
struct PlayersColors {
    black: bool,
    white: bool,
}

impl Filter {
    pub fn read(explorer: &Explorer, query: &Query) -> Result<Self, Refusal> {
        let kind = explorer.store.kind();
        let level_key = if kind == Kind::Chess { "elo" } else { "rank" };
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

    pub fn kept(&self, explorer: &Explorer) -> Result<Arc<Kept>, Refusal> {
        let apply = |_: &_| Ok::<_, Infallible>(self.apply(&explorer.games));
        explorer.filtered.get_or_try(self, || explorer.workshop.run("Filtering the games", apply))
    }

    fn apply(&self, games: &Games) -> Kept {
        let mut kept = vec![None::<PlayersColors>; games.store().len()];
        if !self.has_player() {
            for game in self.meeting(games, &self.conditions, None) {
                kept[game as usize] = Some(PlayersColors::default());
            }
        }
        for (color, seat) in &self.seats {
            let conditions = [std::slice::from_ref(seat), &self.conditions].concat();
            for game in self.meeting(games, &conditions, Some(*color)) {
                let colors = kept[game as usize].get_or_insert_default();
                colors.black |= *color == Color::Black;
                colors.white |= *color == Color::White;
            }
        }
        Kept { games: kept, by_year: OnceLock::new() }
    }

    /// Those that also have the result, for a player of this colour.
    fn meeting(&self, games: &Games, conditions: &[Condition], player: Option<Color>) -> Vec<u32> {
        let mut meeting = games.meeting(conditions);
        if let Some(winner) = self.outcome.map(|outcome| outcome.winner(player)) {
            meeting.retain(|&game| games.store().view(game).facts().winner == Some(winner));
        }
        meeting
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

impl Kept {
    #[inline]
    pub fn has(&self, game: u32) -> bool {
        self.games[game as usize].is_some()
    }

    /// Whether the filter's player has this colour in the game.
    #[inline]
    pub fn is_players(&self, game: u32, color: Color) -> bool {
        self.games[game as usize]
            .is_some_and(|own| if color == Color::Black { own.black } else { own.white })
    }

    pub fn by_year(&self, store: &GameStore) -> &GamesByYear {
        let games = (0..store.len() as u32).filter(|&game| self.has(game));
        self.by_year.get_or_init(|| GamesByYear::new(store, games.collect()))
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
        condition.require_suited_to(explorer.store.kind())?;
        Ok(condition.following(&explorer.aliases))
    });
    let may_be_a_range = parameter != "where" && text.contains('-') && !text.contains("..");
    let hint = if may_be_a_range { "; a range is written LOW..HIGH" } else { "" };
    suited.map_err(|problem| Refusal::bad_parameter(parameter, problem + hint))
}
