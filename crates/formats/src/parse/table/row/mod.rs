//! One row of a table, as a game.

mod edits;
mod fields;

use std::borrow::Cow;

use moveweave_rules::{Color, Game, GameKind, Tags, Winner, go};
use serde_json::Value;

use super::column::Column;
use super::moves::{self, GoStart};
use crate::header::{self, DateOrders};
use crate::limits::{MAX_TAGS, shortened};
use crate::parse::pgn::{self, Known};
use crate::parse::{GameOrigin, ParseSettings, Parsed, RowReceiver};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason};

/// What programs and people write in a cell for a value that they lack.
const MISSING: [&str; 8] = ["na", "n/a", "#n/a", "<na>", "nan", "null", "none", "unrated"];

pub struct Cell<'a> {
    pub name: Cow<'a, str>,
    pub column: Column,
    pub text: Cow<'a, str>,
}

impl Cell<'_> {
    /// Fixed-width exports pad with NUL as well as with spaces.
    fn trim(&mut self) {
        let is_padding = |c: char| c.is_whitespace() || c == '\0';
        if self.text.starts_with(is_padding) || self.text.ends_with(is_padding) {
            self.text = self.text.trim_matches(is_padding).to_string().into();
        }
    }
}

/// Gives `receive` the game of a row. A refusal has `offset` as its place.
pub fn read(
    cells: Vec<Cell<'_>>,
    offset: usize,
    settings: ParseSettings,
    receive: RowReceiver<'_>,
) {
    let row = Row::new(cells, settings.date_orders);
    let game = row.game().map_err(|refusal| ParseFailure { offset, ..refusal });
    receive(game, row.origin());
}

struct Row<'a> {
    cells: Vec<Cell<'a>>,
    /// The headers in the column `tags`.
    tags: Option<Vec<(String, String)>>,
    date_orders: DateOrders,
}

impl<'a> Row<'a> {
    fn new(mut cells: Vec<Cell<'a>>, date_orders: DateOrders) -> Self {
        cells.iter_mut().for_each(Cell::trim);
        let mut row = Self { cells, tags: None, date_orders };
        row.tags = row.text(Column::Tags).and_then(named_values);
        row
    }

    fn cell(&self, column: Column) -> Option<&Cell<'a>> {
        self.cells.iter().find(|cell| cell.column == column && !cell.text.is_empty())
    }

    fn text(&self, column: Column) -> Option<&str> {
        self.cell(column).map(|cell| &*cell.text)
    }

    /// As [`Self::text`], for a column in which `NA` cannot be somebody's name.
    fn value(&self, column: Column) -> Option<&str> {
        self.text(column).filter(|text| !is_missing(text))
    }

    fn has_column(&self, column: Column) -> bool {
        self.cells.iter().any(|cell| cell.column == column)
    }

    /// Returns a header from its own column, or else from `tags`.
    ///
    /// An export has a column for each field, so there a field whose cell is empty, or whose column
    /// was deleted, is unknown whatever `tags` says.
    fn header(&self, known: Known) -> Option<&str> {
        let columns = [Column::Header(known), Column::Alias(known), Column::Account(known)];
        columns.into_iter().find_map(|column| self.text(column)).or_else(|| {
            let mut tags = self.tags.as_ref()?.iter();
            let (_, value) = tags.find(|(name, _)| Known::named(name.as_bytes()) == Some(known))?;
            let is_decided = match known {
                Known::Site | Known::Fen | Known::Variant | Known::GameDuration => {
                    self.has_column(columns[0])
                }
                Known::TimeControl | Known::Speed => self.has_column(Column::Speed),
                _ => self.has_field_columns(),
            };
            (!is_decided).then(|| value.trim())
        })
    }

    /// Returns whether the row has more than its moves and `tags` to describe the game.
    fn has_field_columns(&self) -> bool {
        let is_field = |column| !matches!(column, Column::Moves(_) | Column::Tags | Column::Other);
        self.cells.iter().any(|cell| is_field(cell.column))
    }

    fn origin(&self) -> Option<GameOrigin> {
        let game_index = header::whole_number(self.text(Column::GameIndex)?)?;
        Some(GameOrigin { file: shortened(self.text(Column::File)?).into(), game_index })
    }

    fn game(&self) -> Parsed {
        if self.cells.len() + self.tags.as_ref().map_or(0, Vec::len) > 2 * MAX_TAGS {
            return Err(ParseFailure::too_many(0, 2 * MAX_TAGS, "columns and headers"));
        }
        let moves_cell = self.moves_cell();
        let cell = moves_cell.map_or("", |cell| &*cell.text);
        let cell = moves::unlisted(if is_missing(cell) { "" } else { cell });
        let mut game = match moves::whole_record(&cell) {
            Some(game) => {
                let game = game?;
                if game.kind == GameKind::Chess {
                    // Beside a whole record, Chess.com's `fen` is the last position.
                    self.check_rules(&[Known::Variant])?;
                }
                game
            }
            None => self.play(&cell)?,
        };
        for (name, value) in self.tags.iter().flatten() {
            game.tags.push(name, value);
        }
        let recorded = edits::fields_of_tags(&game);
        self.describe(&mut game, recorded.as_ref());
        if let Some(recorded) = recorded {
            self.bring_tags_up_to_date(&mut game, &recorded);
        }
        self.add_tags(&mut game, moves_cell);
        header::complete_from_tags(&mut game);
        Ok(game)
    }

    fn moves_cell(&self) -> Option<&Cell<'a>> {
        let candidates = self.cells.iter().filter_map(|cell| match cell.column {
            Column::Moves(name) if !cell.text.is_empty() => {
                Some((!name.admits(&cell.text), name, cell))
            }
            _ => None,
        });
        candidates.min_by_key(|&(is_unfit, name, _)| (is_unfit, name)).map(|(.., cell)| cell)
    }

    fn play(&self, cell: &str) -> Parsed {
        let has_players = self.header(Known::Black).and(self.header(Known::White)).is_some();
        let names_winner = |text| keyword(text).parse::<Winner>().is_ok();
        let has_result = self.header(Known::Result).is_some_and(|result| !is_missing(result))
            || self.text(Column::Winner).is_some_and(names_winner);
        if cell.is_empty() && !has_players && !has_result && self.named_game().is_none() {
            // Such as a row of totals.
            return Err(ParseFailure::malformed(0, "the row has no moves, players or result"));
        }
        if self.is_go(cell) {
            return moves::go_game(cell, &self.go_start()?);
        }
        self.check_rules(&[Known::Variant, Known::Fen])?;
        moves::chess_game(cell, self.header(Known::Result).unwrap_or(""))
    }

    fn check_rules(&self, asked: &[Known]) -> Result<(), ParseFailure> {
        let value =
            |known| self.header(known).filter(|text| asked.contains(&known) && !is_missing(text));
        pgn::check_rules(|known| value(known).unwrap_or("").as_bytes())
            .map_err(|(_, refusal)| refusal)
    }

    /// Other tables have a game's number or address under `game`.
    fn named_game(&self) -> Option<&'static str> {
        let word = keyword(self.text(Column::Game)?);
        ["go", "chess"].into_iter().find(|game| *game == word)
    }

    fn is_go(&self, cell: &str) -> bool {
        let has = |column| self.value(column).is_some();
        match self.named_game() {
            Some(game) => game == "go",
            None => {
                has(Column::Komi)
                    || self
                        .value(Column::Size)
                        .is_some_and(|size| matches!(size, "9" | "13" | "19"))
                    || moves::looks_like_go(cell)
            }
        }
    }

    fn go_start(&self) -> Result<GoStart<'_>, ParseFailure> {
        let size = self.required(Column::Size, |text| {
            let (columns, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
            header::whole_number(rows).filter(|_| columns.trim() == rows.trim())
        })?;
        let size = size.unwrap_or(19);
        if size > go::MAX_SIZE.into() {
            return Err(ParseFailure::new(
                SkipReason::TooLarge,
                0,
                format!("the board has {size} lines"),
            ));
        }
        let handicap =
            self.required(Column::Handicap, |text| header::whole_number(text)?.try_into().ok())?;
        Ok(GoStart {
            size: size as u8,
            handicap: handicap.unwrap_or(0),
            stones: [Color::Black, Color::White]
                .map(|color| self.value(Column::Setup(color)).unwrap_or("")),
            first_player: self.required(Column::FirstPlayer, |text| {
                keyword(text).parse().ok().or_else(|| header::go_winner(text)?.color())
            })?,
        })
    }

    /// A value that the moves depend on, so that a game is refused if it cannot be read.
    fn required<T>(
        &self,
        column: Column,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ParseFailure> {
        let Some(cell) = self.cell(column).filter(|cell| !is_missing(&cell.text)) else {
            return Ok(None);
        };
        read(&cell.text).map(Some).ok_or_else(|| ParseFailure::malformed(0, unreadable(cell)))
    }

    /// Every column but the moves is a header. Beside `tags`, the fields only repeat what it has.
    fn add_tags(&self, game: &mut Game, moves_cell: Option<&Cell<'_>>) {
        let mut tags = std::mem::take(&mut game.tags);
        let is_header = |cell: &&Cell<'_>| match cell.column {
            Column::Moves(_) => moves_cell.is_some_and(|moves| moves.name != cell.name),
            Column::Fingerprint | Column::Header(Known::Fen) => false,
            Column::Other => true,
            _ => self.tags.is_none(),
        };
        for cell in self.cells.iter().filter(is_header) {
            add_new(&mut tags, cell.name.trim(), &cell.text);
        }
        add_new(&mut tags, "TimeControl", &self.time_control().unwrap_or_default());
        // A Go game's result, with its margin, is kept only under SGF's name for it.
        let result = self.go_result(game).filter(|text| !["B+", "W+", "0"].contains(text));
        if let Some(result) = result.filter(|_| game.kind != GameKind::Chess) {
            add_new(&mut tags, "RE", result);
        }
        game.tags = tags;
    }

    /// Returns the cell of the result, unless it names another winner than the game has.
    fn go_result(&self, game: &Game) -> Option<&str> {
        let fits =
            |text: &&str| header::go_winner(text).is_none_or(|it| Some(it) == game.facts.winner);
        self.header(Known::Result).filter(|text| !is_missing(text)).filter(fits)
    }
}

fn add_new(tags: &mut Tags, name: &str, value: &str) {
    if !name.is_empty() && !value.is_empty() && tags.get(name).is_none() {
        tags.push(name, value);
    }
}

fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn keyword(text: &str) -> String {
    header::narrow(text).trim_end_matches('.').to_ascii_lowercase()
}

fn unreadable(cell: &Cell<'_>) -> String {
    let name = quoted(cell.name.trim().as_bytes());
    format!("{} in the column {name} cannot be read", quoted(cell.text.as_bytes()))
}

/// A JSON object, or the list of pairs that pandas and Polars make of one.
fn named_values(json: &str) -> Option<Vec<(String, String)>> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let pair = |item: &Value| {
        let name = item.get(0).or(item.get("key"))?.as_str()?;
        Some((name.to_string(), text(item.get(1).or(item.get("value"))?)))
    };
    match serde_json::from_str(json).ok()? {
        Value::Object(map) => {
            let present = map.into_iter().filter(|(_, value)| !value.is_null());
            Some(present.map(|(name, value)| (name, text(&value))).collect())
        }
        Value::Array(items) => items.iter().map(pair).collect(),
        _ => None,
    }
}
