//! A game's names, levels, date and result, from the cells of its row.

use std::borrow::Cow;

use arrow_array::temporal_conversions::timestamp_ms_to_datetime;
use moveweave_rules::{Color, Game, GameKind, Speed, Time, Winner};

use super::{Cell, Row, is_missing, keyword, unreadable};
use crate::header::{self, Venue};
use crate::parse::pgn::{self, Known};
use crate::parse::table::column::Column;

impl<'a> Row<'a> {
    /// Sets the game's fields. What the row lacks stays as a whole record in its cell had it.
    ///
    /// `recorded` has the fields that the game's tags give, which shows what somebody has edited.
    pub(super) fn describe(&self, game: &mut Game, recorded: Option<&Game>) {
        let mut own = Game::new(game.kind, Vec::new());
        pgn::read_fields(&mut own, self.date_orders, |known| {
            let text = self.header(known)?;
            let is_date = matches!(known, Known::Date | Known::UtcDate);
            Some(serial_date(text).filter(|_| is_date).map_or(text.into(), Cow::from))
        });
        game.black = name(own.black, game.black.take());
        game.white = name(own.white, game.white.take());
        game.event = own.event.or(game.event.take());
        // A spreadsheet may have made an ambiguous date of the one that the tags still have.
        if let Some((text, date)) =
            self.header(Known::Date).zip(recorded.and_then(|it| it.facts.date))
            && own.doubt.is_some()
            && header::may_be_date(text, date)
        {
            (own.facts.date, own.doubt) = (Some(date), None);
        }

        let (winner, doubt) = self.winner(game, recorded);
        own.doubt = own.doubt.or(doubt);
        let facts = &mut game.facts;
        let moment = self.moment();
        let moment = moment.as_deref();
        for &color in Color::ALL {
            let side = color as usize;
            facts.elos[side] = own.facts.elos[side].or(facts.elos[side]);
            facts.ranks[side] =
                self.value(Column::Rank(color)).and_then(header::rank).or(facts.ranks[side]);
        }
        facts.date =
            own.facts.date.or_else(|| header::date_in(moment?, self.date_orders)).or(facts.date);
        let time = own.facts.time.or_else(|| day_fraction(self.header(Known::Time)?));
        facts.time = time.or_else(|| header::time(moment?)).or(facts.time);
        // The event's name counts only where no record in the cell has a clock.
        let has_clock = self.header(Known::TimeControl).is_some();
        let speeds =
            if has_clock { [own.facts.speed, facts.speed] } else { [facts.speed, own.facts.speed] };
        facts.speed = self.speed().or(speeds[0]).or(speeds[1]);
        facts.winner = winner.or(facts.winner);
        if game.kind != GameKind::Chess {
            facts.komi = self.value(Column::Komi).and_then(komi).or(facts.komi);
        }
        game.doubt =
            own.doubt.or_else(|| self.unread_cell(game).map(unreadable)).or(game.doubt.take());
    }

    /// A date with a time of day, from a column that has both or that counts from 1970.
    fn moment(&self) -> Option<Cow<'_, str>> {
        let text = self.header(Known::Date).or_else(|| self.value(Column::CreatedAt))?;
        if let Some(moment) = serial_date(text) {
            return Some(moment.into());
        }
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
        let named = self.value(Column::Speed).and_then(header::speed_named);
        named.or_else(|| header::speed(&self.time_control()?, || Venue::Computer))
    }

    /// A clock in minutes, as PGN writes it.
    pub(super) fn time_control(&self) -> Option<String> {
        let (minutes, increment) = self.value(Column::ClockInMinutes)?.split_once('+')?;
        Some(format!("{}+{increment}", 60.0 * minutes.trim().parse::<f64>().ok()?))
    }

    /// Returns the winner, and a doubt if the row has two and nothing shows which one is meant.
    fn winner(&self, game: &Game, recorded: Option<&Game>) -> (Option<Winner>, Option<String>) {
        let read = |text: &str| {
            let player =
                Color::ALL.iter().zip(game.players()).find(|(_, name)| *name == Some(text));
            let as_chess = || header::chess_winner(text).filter(|_| game.kind == GameKind::Chess);
            // `0` is a draw in Go, and in a table of chess perhaps a loss.
            let in_words =
                || header::go_winner(text).filter(|_| game.kind != GameKind::Chess || text != "0");
            (keyword(text).parse().ok())
                .or_else(|| {
                    player.map(
                        |(&color, _)| {
                            if color == Color::Black { Winner::Black } else { Winner::White }
                        },
                    )
                })
                .or_else(as_chess)
                .or_else(in_words)
        };
        let named = self.text(Column::Winner).and_then(read);
        let result = self.header(Known::Result);
        let by_result = result.and_then(read);
        let is_unreadable =
            by_result.is_none() && result.is_some_and(|text| !is_blank_result(text));
        let has_both =
            self.has_column(Column::Winner) && self.has_column(Column::Header(Known::Result));
        if named == by_result || is_unreadable || !has_both {
            return (named.or(by_result).or_else(|| self.is_draw().then_some(Winner::Draw)), None);
        }

        // Of two columns that disagree, the one that differs from the tags has been edited.
        match recorded.map(|recorded| recorded.facts.winner) {
            Some(original @ Some(_)) if original == by_result => (named, None),
            Some(Some(_)) => (by_result, None),
            _ if named.is_none() || by_result.is_none() => (named.or(by_result), None),
            _ => (
                by_result,
                Some("the columns 'result' and 'winner' disagree, and 'result' counts".into()),
            ),
        }
    }

    /// Lichess names no winner for a draw, and a flag that falls against a bare king is one too.
    fn is_draw(&self) -> bool {
        let Some(status) = self.text(Column::Status).map(keyword) else { return false };
        let is_lichess = self.has_column(Column::CreatedAt);
        matches!(&*status, "draw" | "stalemate" | "insufficientmaterialclaim")
            || is_lichess && matches!(&*status, "outoftime" | "timeout")
    }

    /// The first cell that says something, though its field has stayed unknown.
    fn unread_cell(&self, game: &Game) -> Option<&Cell<'a>> {
        self.unread_cells(game).next()
    }

    pub(super) fn unread_cells(&self, game: &Game) -> impl Iterator<Item = &Cell<'a>> {
        let (facts, kind) = (game.facts, game.kind);
        let is_unread = move |cell: &&Cell<'_>| {
            let is_unknown = match cell.column {
                Column::Header(known) | Column::Alias(known) => match known {
                    Known::Date => facts.date.is_none(),
                    Known::Time => facts.time.is_none(),
                    Known::BlackElo => facts.elos[Color::Black as usize].is_none(),
                    Known::WhiteElo => facts.elos[Color::White as usize].is_none(),
                    // Go has results such as `Void`.
                    Known::Result => {
                        facts.winner.is_none()
                            && kind == GameKind::Chess
                            && header::chess_winner(&cell.text).is_none()
                    }
                    _ => false,
                },
                Column::Rank(color) => facts.ranks[color as usize].is_none(),
                Column::Speed => facts.speed.is_none(),
                Column::Winner => {
                    facts.winner.is_none() && keyword(&cell.text).parse::<Winner>().is_err()
                }
                Column::Komi => facts.komi.is_none(),
                _ => false,
            };
            let is_placeholder = || cell.text.chars().all(|c| " ?*-.:/0".contains(c));
            is_unknown && !is_placeholder() && !is_missing(&cell.text)
        };
        self.cells.iter().filter(is_unread)
    }
}

fn is_blank_result(text: &str) -> bool {
    is_missing(text) || ["*", "?", "void"].contains(&&*keyword(text))
}

/// Chess.com gives a player of an unfinished game as an address, which ends in the account.
fn name(in_cell: Option<String>, in_record: Option<String>) -> Option<String> {
    match in_cell.as_deref().and_then(|it| it.strip_prefix("https://api.chess.com/pub/player/")) {
        Some(account) => in_record.or_else(|| Some(account.into())),
        None => in_cell.or(in_record),
    }
}

/// Spreadsheets count days from 1899. A number under 3,000 is a year, so this starts in 1908.
/// `9999` stands for a missing year.
fn serial_date(text: &str) -> Option<String> {
    const DAY_OF_1970: f64 = 25_569.0;
    let whole_days = text.split(['.', ',']).next().filter(|days| matches!(days.len(), 4 | 5));
    let whole_days = whole_days.filter(|&days| days != "9999");
    let days: f64 = whole_days.and_then(|_| text.replace(',', ".").parse().ok())?;
    let seconds = ((days - DAY_OF_1970) * 86_400.0).round() as i64;
    let moment =
        timestamp_ms_to_datetime(1000 * seconds).filter(|_| (3e3..7.3e4).contains(&days))?;
    Some(if days.fract() == 0.0 { moment.date().to_string() } else { moment.to_string() })
}

/// Spreadsheets keep a time as a fraction of a day.
fn day_fraction(text: &str) -> Option<Time> {
    let fraction: f64 = text.replace(',', ".").parse().ok().filter(|_| text.len() > 1)?;
    let seconds = (0.0..1.0).contains(&fraction).then(|| (fraction * 86_400.0).round() as u32)?;
    Time::new(seconds / 3600, seconds / 60 % 60, seconds % 60)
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
