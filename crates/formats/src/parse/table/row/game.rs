//! Builds a game from one table row.

use moveweave_rules::{Color, Game, GameKind, Winner, go};

use super::{GameRow, NamedTableCell, add_new, edits, is_missing, keyword, unreadable};
use crate::limits::{MAX_TAGS, shortened};
use crate::parse::pgn::{self, PgnTagName};
use crate::parse::table::column::ColumnRole;
use crate::parse::table::moves::{self, GoStartPosition};
use crate::parse::types::{GameOrigin, ParseSettings, ParsedGame, RowReceiver};
use crate::{ParseFailure, SkipReason, header};

/// Passes the game of a row to `receive`. Any failure is reported at `offset`.
pub fn read_row(
    cells: Vec<NamedTableCell<'_>>,
    offset: usize,
    settings: ParseSettings,
    receive: RowReceiver<'_>,
) {
    let row = GameRow::new(cells, settings.date_orders);
    let game = row.game().map_err(|failure| ParseFailure { offset, ..failure });
    receive(game, row.origin());
}

impl<'a> GameRow<'a> {
    fn origin(&self) -> Option<GameOrigin> {
        let game_index = header::whole_number(self.text(ColumnRole::GameIndex)?)?;
        Some(GameOrigin { file: shortened(self.text(ColumnRole::File)?).into(), game_index })
    }

    fn game(&self) -> ParsedGame {
        if self.cells.len() + self.tags.as_ref().map_or(0, Vec::len) > 2 * MAX_TAGS {
            return Err(ParseFailure::too_many(0, 2 * MAX_TAGS, "columns and headers"));
        }
        let moves_cell = self.moves_cell();
        let cell = moves_cell.map_or("", |cell| &*cell.text);
        let cell = moves::without_list_syntax(if is_missing(cell) { "" } else { cell });
        let mut game = match moves::whole_record(&cell) {
            Some(game) => {
                let game = game?;
                if game.kind == GameKind::Chess {
                    // Next to a whole record, Chess.com's `fen` column is the last position.
                    self.check_rules(&[PgnTagName::Variant])?;
                }
                game
            }
            None => self.play(&cell)?,
        };
        for (name, value) in self.tags.iter().flatten() {
            game.tags.push(name, value);
        }
        let recorded = edits::fields_of_tags(&game);
        self.fill_fields(&mut game, recorded.as_ref());
        if let Some(recorded) = recorded {
            self.bring_tags_up_to_date(&mut game, &recorded);
        }
        self.add_tags(&mut game, moves_cell);
        header::complete_from_tags(&mut game);
        Ok(game)
    }

    fn moves_cell(&self) -> Option<&NamedTableCell<'a>> {
        let candidates = self.cells.iter().filter_map(|cell| match cell.column {
            ColumnRole::Moves(name) if !cell.text.is_empty() => {
                Some((!name.holds_moves(&cell.text), name, cell))
            }
            _ => None,
        });
        candidates.min_by_key(|&(is_unfit, name, _)| (is_unfit, name)).map(|(.., cell)| cell)
    }

    fn play(&self, cell: &str) -> ParsedGame {
        let has_players =
            self.header(PgnTagName::Black).and(self.header(PgnTagName::White)).is_some();
        let names_winner = |text| keyword(text).parse::<Winner>().is_ok();
        let has_result = self.header(PgnTagName::Result).is_some_and(|result| !is_missing(result))
            || self.text(ColumnRole::Winner).is_some_and(names_winner);
        if cell.is_empty() && !has_players && !has_result && self.named_game().is_none() {
            // A row without moves, players or result is not a game, but perhaps a row of totals.
            return Err(ParseFailure::malformed(0, "the row has no moves, players or result"));
        }
        if self.is_go(cell) {
            return moves::go_game(cell, &self.go_start()?);
        }
        self.check_rules(&[PgnTagName::Variant, PgnTagName::Fen])?;
        moves::chess_game(cell, self.header(PgnTagName::Result).unwrap_or(""))
    }

    fn check_rules(&self, asked: &[PgnTagName]) -> Result<(), ParseFailure> {
        let value =
            |known| self.header(known).filter(|text| asked.contains(&known) && !is_missing(text));
        pgn::check_rules(|known| value(known).unwrap_or("").as_bytes())
            .map_err(|(_, failure)| failure)
    }

    /// Returns `go` or `chess` if the column `game` says so. It may hold a number or URL instead.
    fn named_game(&self) -> Option<&'static str> {
        let word = keyword(self.text(ColumnRole::Game)?);
        ["go", "chess"].into_iter().find(|game| *game == word)
    }

    fn is_go(&self, cell: &str) -> bool {
        if let Some(game) = self.named_game() {
            return game == "go";
        }
        self.value(ColumnRole::Komi).is_some()
            || matches!(self.value(ColumnRole::Size), Some("9" | "13" | "19"))
            || moves::looks_like_go(cell)
    }

    fn go_start(&self) -> Result<GoStartPosition<'_>, ParseFailure> {
        let size = self.required(ColumnRole::Size, |text| {
            let (columns, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
            header::whole_number(rows).filter(|_| columns.trim() == rows.trim())
        })?;
        let size = size.unwrap_or(19);
        if size > go::MAX_SIZE.into() {
            let detail = format!("the board has {size} lines");
            return Err(ParseFailure::new(SkipReason::TooLarge, 0, detail));
        }
        let handicap = self
            .required(ColumnRole::Handicap, |text| header::whole_number(text)?.try_into().ok())?;
        Ok(GoStartPosition {
            size: size as u8,
            handicap: handicap.unwrap_or(0),
            stones: [Color::Black, Color::White]
                .map(|color| self.value(ColumnRole::Setup(color)).unwrap_or("")),
            first_player: self.required(ColumnRole::FirstPlayer, |text| {
                keyword(text).parse().ok().or_else(|| header::go_winner(text)?.color())
            })?,
        })
    }

    /// Reads a cell that the moves depend on. The cell may be missing, but not unreadable.
    fn required<T>(
        &self,
        column: ColumnRole,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ParseFailure> {
        let Some(cell) = self.cell(column).filter(|cell| !is_missing(&cell.text)) else {
            return Ok(None);
        };
        read(&cell.text).map(Some).ok_or_else(|| ParseFailure::malformed(0, unreadable(cell)))
    }

    /// Adds the columns other than the moves as tags. If the row has a `tags` column, the known
    /// fields are left out, because they only repeat it.
    fn add_tags(&self, game: &mut Game, moves_cell: Option<&NamedTableCell<'_>>) {
        let mut tags = std::mem::take(&mut game.tags);
        let is_header = |cell: &&NamedTableCell<'_>| match cell.column {
            ColumnRole::Moves(_) => moves_cell.is_some_and(|moves| moves.name != cell.name),
            ColumnRole::Fingerprint | ColumnRole::Header(PgnTagName::Fen) => false,
            ColumnRole::Other => true,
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
}
