//! A game's names, levels, date and result, from the cells of its row.

use std::borrow::Cow;

use arrow_array::temporal_conversions::timestamp_ms_to_datetime;
use moveweave_rules::{Color, Game, Kind, Speed, Winner};

use super::{Cell, Row, is_missing, keyword, unreadable};
use crate::formats::pgn::{self, Known};
use crate::formats::table::column::Column;
use crate::header::{self, Venue};

impl<'a> Row<'a> {
    /// Sets the game's fields. What the row lacks stays as a whole record in its cell had it.
    pub(super) fn describe(&self, game: &mut Game) {
        let mut own = Game::new(game.kind, Vec::new());
        pgn::read_fields(&mut own, |known| self.header(known).map(Cow::from));
        game.black = own.black.or(game.black.take());
        game.white = own.white.or(game.white.take());
        game.event = own.event.or(game.event.take());

        let winner = self.winner(game);
        let facts = &mut game.facts;
        let moment = self.moment();
        let moment = moment.as_deref();
        for &color in Color::ALL {
            let side = color as usize;
            facts.elos[side] = own.facts.elos[side].or(facts.elos[side]);
            facts.ranks[side] =
                self.value(Column::Rank(color)).and_then(header::rank).or(facts.ranks[side]);
        }
        facts.date = own.facts.date.or_else(|| header::date(moment?)).or(facts.date);
        facts.time = own.facts.time.or_else(|| header::time(moment?)).or(facts.time);
        facts.speed = self.speed().or(own.facts.speed).or(facts.speed);
        facts.winner = winner.or(facts.winner);
        if game.kind != Kind::Chess {
            facts.komi = self.value(Column::Komi).and_then(komi).or(facts.komi);
        }
        game.doubt =
            own.doubt.or_else(|| self.unread_cell(game).map(unreadable)).or(game.doubt.take());
    }

    /// A date with a time of day, from a column that has both or that counts from 1970.
    fn moment(&self) -> Option<Cow<'_, str>> {
        let text = self.header(Known::Date).or_else(|| self.value(Column::CreatedAt))?;
        let milliseconds = match text.parse::<f64>().map(|number| number as i64) {
            // The digits of a date and a time, run together.
            Ok(19_000_101_000_000..21_000_000_000_000) => {
                let part = |range| text.get(range).unwrap_or_default();
                return Some(
                    format!("{} {}:{}:{}", part(0..8), part(8..10), part(10..12), part(12..14))
                        .into(),
                );
            }
            // A smaller number may count seconds or milliseconds, and one of 12 digits may be a
            // date.
            Ok(seconds @ 1_000_000_000..2_000_000_000) if self.header(Known::Date).is_none() => {
                1000 * seconds
            }
            Ok(milliseconds @ (..-10_000_000_000 | 210_000_000_000..)) => milliseconds,
            _ => return Some(text.into()),
        };
        Some(timestamp_ms_to_datetime(milliseconds)?.to_string().into())
    }

    fn speed(&self) -> Option<Speed> {
        let named = self.value(Column::Speed).and_then(|text| match keyword(text).as_str() {
            "daily" => Some(Speed::Correspondence),
            word => word.parse().ok(),
        });
        named.or_else(|| header::speed(&self.time_control()?, || Venue::Computer))
    }

    /// A clock in minutes, as PGN writes it.
    pub(super) fn time_control(&self) -> Option<String> {
        let (minutes, increment) = self.value(Column::ClockInMinutes)?.split_once('+')?;
        Some(format!("{}+{increment}", 60.0 * minutes.trim().parse::<f64>().ok()?))
    }

    fn winner(&self, game: &Game) -> Option<Winner> {
        let read =
            |text: &str| {
                let player =
                    Color::ALL.iter().zip(game.players()).find(|(_, name)| *name == Some(text));
                let as_chess = || header::chess_winner(text).filter(|_| game.kind == Kind::Chess);
                // `0` is a draw in Go, and in a table of chess perhaps a loss.
                let in_words =
                    || header::go_winner(text).filter(|_| game.kind != Kind::Chess || text != "0");
                (keyword(text).parse().ok())
                    .or_else(|| {
                        player.map(|(&color, _)| {
                            if color == Color::Black { Winner::Black } else { Winner::White }
                        })
                    })
                    .or_else(as_chess)
                    .or_else(in_words)
            };
        let is_draw = |status: &str| matches!(keyword(status).as_str(), "draw" | "stalemate");
        (self.text(Column::Winner).and_then(read))
            .or_else(|| self.header(Known::Result).and_then(read))
            .or_else(|| self.text(Column::Status).is_some_and(is_draw).then_some(Winner::Draw))
    }

    /// The first cell that says something, though its field has stayed unknown.
    fn unread_cell(&self, game: &Game) -> Option<&Cell<'a>> {
        let facts = &game.facts;
        let is_unread = |cell: &&Cell<'_>| {
            let is_unknown = match cell.column {
                Column::Header(known) | Column::Alias(known) => match known {
                    Known::Date => facts.date.is_none(),
                    Known::Time => facts.time.is_none(),
                    Known::BlackElo => facts.elos[Color::Black as usize].is_none(),
                    Known::WhiteElo => facts.elos[Color::White as usize].is_none(),
                    // Go has results such as `Void`.
                    Known::Result => facts.winner.is_none() && game.kind == Kind::Chess,
                    _ => false,
                },
                Column::Rank(color) => facts.ranks[color as usize].is_none(),
                Column::Speed => facts.speed.is_none(),
                Column::Winner => facts.winner.is_none(),
                Column::Komi => facts.komi.is_none(),
                _ => false,
            };
            let is_placeholder = || cell.text.chars().all(|c| " ?*-.:/0".contains(c));
            is_unknown && !is_placeholder() && !is_missing(&cell.text)
        };
        self.cells.iter().find(is_unread)
    }
}

/// A number may have an exponent here, which no record's komi has.
fn komi(text: &str) -> Option<f32> {
    match text.parse::<f32>() {
        // A spreadsheet's error, such as `#DIV/0!`.
        _ if text.starts_with('#') => None,
        Ok(number) if text.contains(['e', 'E']) => header::komi(&number.to_string()),
        _ => header::komi(text),
    }
}
