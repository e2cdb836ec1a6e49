//! Reads a game's names, ratings, ranks, date and result from the cells of its row.

use std::borrow::Cow;

use arrow_array::temporal_conversions::timestamp_ms_to_datetime;
use moveweave_rules::{Color, Game, GameKind, GameSpeed, TimeOfDay, Winner};

use super::{GameRow, NamedTableCell, is_missing, keyword, unreadable};
use crate::header::{self, ComputerOrBoardVenue};
use crate::parse::pgn::{self, PgnTagName};
use crate::parse::table::column::ColumnRole;

impl<'a> GameRow<'a> {
    /// Sets the game's fields from the row. A field that the row lacks keeps its value.
    ///
    /// `recorded` has the fields that the game's tags give, which shows what somebody has edited.
    pub(super) fn fill_fields(&self, game: &mut Game, recorded: Option<&Game>) {
        let mut from_row = Game::new(game.kind, Vec::new());
        pgn::read_fields(&mut from_row, self.date_orders, |known| {
            let text = self.header(known)?;
            let is_date = matches!(known, PgnTagName::Date | PgnTagName::UtcDate);
            Some(serial_date(text).filter(|_| is_date).map_or(text.into(), Cow::from))
        });
        game.black = name(from_row.black, game.black.take());
        game.white = name(from_row.white, game.white.take());
        game.event = from_row.event.or(game.event.take());
        // If a spreadsheet has made a date ambiguous, the tags may still have the original.
        if let Some((text, date)) =
            self.header(PgnTagName::Date).zip(recorded.and_then(|it| it.facts.date))
            && from_row.header_warning.is_some()
            && header::may_be_date(text, date)
        {
            (from_row.facts.date, from_row.header_warning) = (Some(date), None);
        }

        let (winner, header_warning) = self.winner(game, recorded);
        from_row.header_warning = from_row.header_warning.or(header_warning);
        let facts = &mut game.facts;
        let date_time = self.date_time();
        let date_time = date_time.as_deref();
        for &color in Color::ALL {
            let side = color as usize;
            facts.elos[side] = from_row.facts.elos[side].or(facts.elos[side]);
            facts.ranks[side] =
                self.value(ColumnRole::Rank(color)).and_then(header::rank).or(facts.ranks[side]);
        }
        facts.date = from_row
            .facts
            .date
            .or_else(|| header::date_in(date_time?, self.date_orders))
            .or(facts.date);
        let time = from_row.facts.time.or_else(|| day_fraction(self.header(PgnTagName::Time)?));
        facts.time = time.or_else(|| header::time(date_time?)).or(facts.time);
        // The speed in the event's name counts only if no embedded record gives a speed.
        let has_clock = self.header(PgnTagName::TimeControl).is_some();
        let by_clock = from_row.facts.speed.filter(|_| has_clock);
        facts.speed = self.speed().or(by_clock).or(facts.speed).or(from_row.facts.speed);
        facts.winner = winner.or(facts.winner);
        if !game.kind.is_chess() {
            facts.komi = self.value(ColumnRole::Komi).and_then(komi).or(facts.komi);
        }
        game.header_warning = from_row
            .header_warning
            .or_else(|| self.unread_cells(game).next().map(unreadable))
            .or(game.header_warning.take());
    }

    /// Returns the date and time as text, from a column that has both or that holds a Unix time.
    fn date_time(&self) -> Option<Cow<'_, str>> {
        let text = self.header(PgnTagName::Date).or_else(|| self.value(ColumnRole::CreatedAt))?;
        if let Some(date_time) = serial_date(text) {
            return Some(date_time.into());
        }
        let milliseconds = match text.parse::<f64>().map(|number| number as i64) {
            // A number in this range is a date and a time, written as `YYYYMMDDhhmmss`.
            Ok(19_000_101_000_000..21_000_000_000_000) => {
                let part = |range| text.get(range).unwrap_or_default();
                let [date, hour, minute, second] = [0..8, 8..10, 10..12, 12..14].map(part);
                return Some(format!("{date} {hour}:{minute}:{second}").into());
            }
            // A smaller number may be seconds or milliseconds, and one of 12 digits may be a date.
            Ok(seconds @ 1_000_000_000..2_000_000_000)
                if self.header(PgnTagName::Date).is_none() =>
            {
                1000 * seconds
            }
            Ok(milliseconds @ (..-10_000_000_000 | 210_000_000_000..)) => milliseconds,
            _ => return Some(text.into()),
        };
        Some(timestamp_ms_to_datetime(milliseconds)?.to_string().into())
    }

    fn speed(&self) -> Option<GameSpeed> {
        let named = self.value(ColumnRole::Speed).and_then(header::speed_named);
        named.or_else(|| header::speed(&self.time_control()?, || ComputerOrBoardVenue::Computer))
    }

    /// Returns Lichess's time control in minutes as a PGN `TimeControl`, which is in seconds.
    pub(super) fn time_control(&self) -> Option<String> {
        let (minutes, increment) = self.value(ColumnRole::ClockInMinutes)?.split_once('+')?;
        Some(format!("{}+{increment}", 60.0 * minutes.trim().parse::<f64>().ok()?))
    }

    /// Returns the winner, and a warning if two columns disagree and nothing shows which is right.
    fn winner(&self, game: &Game, recorded: Option<&Game>) -> (Option<Winner>, Option<String>) {
        let read = |text: &str| {
            let mut players = [Winner::Black, Winner::White].into_iter().zip(game.players());
            let player = players.find(|(_, name)| *name == Some(text)).map(|(winner, _)| winner);
            let as_chess = || header::chess_winner(text).filter(|_| game.kind.is_chess());
            // `0` is a draw in Go, and in a table of chess perhaps a loss.
            let in_words =
                || header::go_winner(text).filter(|_| !game.kind.is_chess() || text != "0");
            let of_sequence = (game.kind == GameKind::Sequence).then(|| self.sequence_winner(text));
            let known = keyword(text).parse().ok().or(of_sequence.flatten());
            known.or(player).or_else(as_chess).or_else(in_words)
        };
        let named = self.text(ColumnRole::Winner).and_then(read);
        let result = self.header(PgnTagName::Result);
        let by_result = result.and_then(read);
        let is_unreadable =
            by_result.is_none() && result.is_some_and(|text| !is_blank_result(text));
        let has_both = self.has_column(ColumnRole::Winner)
            && self.has_column(ColumnRole::Header(PgnTagName::Result));
        if named == by_result || is_unreadable || !has_both {
            return (named.or(by_result).or_else(|| self.is_draw().then_some(Winner::Draw)), None);
        }

        // When the two columns disagree, the one that differs from the tags has been edited.
        match recorded.map(|recorded| recorded.facts.winner) {
            Some(original @ Some(_)) if original == by_result => (named, None),
            Some(Some(_)) => (by_result, None),
            _ if named.is_none() || by_result.is_none() => (named.or(by_result), None),
            _ => {
                let warning = "the columns 'result' and 'winner' disagree, so 'result' is used";
                (by_result, Some(warning.into()))
            }
        }
    }

    /// Returns whether the status means a draw. On Lichess, a timeout without a winner is one too.
    fn is_draw(&self) -> bool {
        let Some(status) = self.text(ColumnRole::Status).map(keyword) else { return false };
        let is_lichess = self.has_column(ColumnRole::CreatedAt);
        matches!(&*status, "draw" | "stalemate" | "insufficientmaterialclaim")
            || is_lichess && matches!(&*status, "outoftime" | "timeout")
    }

    /// Returns the cells that have content, but whose field is still unknown in `game`.
    pub(super) fn unread_cells(&self, game: &Game) -> impl Iterator<Item = &NamedTableCell<'a>> {
        let (facts, kind) = (game.facts, game.kind);
        let is_unread = move |cell: &&NamedTableCell<'_>| {
            let is_unknown = match cell.column {
                ColumnRole::Header(known) | ColumnRole::Alias(known) => match known {
                    PgnTagName::Date => facts.date.is_none(),
                    PgnTagName::Time => facts.time.is_none(),
                    PgnTagName::BlackElo => facts.elos[Color::Black as usize].is_none(),
                    PgnTagName::WhiteElo => facts.elos[Color::White as usize].is_none(),
                    // Go has results such as `Void`.
                    PgnTagName::Result => {
                        facts.winner.is_none()
                            && kind.is_chess()
                            && header::chess_winner(&cell.text).is_none()
                    }
                    _ => false,
                },
                ColumnRole::Rank(color) => facts.ranks[color as usize].is_none(),
                ColumnRole::Speed => facts.speed.is_none(),
                ColumnRole::Winner => {
                    facts.winner.is_none() && keyword(&cell.text).parse::<Winner>().is_err()
                }
                ColumnRole::Komi => facts.komi.is_none(),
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

/// Chooses a player's name. For an unfinished game, Chess.com gives a URL that ends in the account.
fn name(in_cell: Option<String>, in_record: Option<String>) -> Option<String> {
    match in_cell.as_deref().and_then(|it| it.strip_prefix("https://api.chess.com/pub/player/")) {
        Some(account) => in_record.or_else(|| Some(account.into())),
        None => in_cell.or(in_record),
    }
}

/// Converts a spreadsheet's count of days since 1899 to a date. A number under 3,000 is a year, so
/// the dates start in 1908. `9999` stands for a missing year.
fn serial_date(text: &str) -> Option<String> {
    const DAY_OF_1970: f64 = 25_569.0;
    let whole_days = text.split(['.', ',']).next().filter(|days| matches!(days.len(), 4 | 5));
    let whole_days = whole_days.filter(|&days| days != "9999");
    let days: f64 = whole_days.and_then(|_| text.replace(',', ".").parse().ok())?;
    let seconds = ((days - DAY_OF_1970) * 86_400.0).round() as i64;
    let date_time = timestamp_ms_to_datetime(seconds.checked_mul(1000)?)
        .filter(|_| (3e3..7.3e4).contains(&days))?;
    Some(if days.fract() == 0.0 { date_time.date().to_string() } else { date_time.to_string() })
}

/// Parses a time that a spreadsheet has stored as a fraction of a day.
fn day_fraction(text: &str) -> Option<TimeOfDay> {
    let fraction: f64 = text.replace(',', ".").parse().ok().filter(|_| text.len() > 1)?;
    let seconds = (0.0..1.0).contains(&fraction).then(|| (fraction * 86_400.0).round() as u32)?;
    TimeOfDay::new(seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Parses the komi in a cell, which unlike the komi in a record may have an exponent.
fn komi(text: &str) -> Option<f32> {
    match text.parse::<f32>() {
        // A leading `#` marks a spreadsheet's error, such as `#DIV/0!`.
        _ if text.starts_with('#') => None,
        Ok(number) if text.contains(['e', 'E']) => header::komi(&number.to_string()),
        _ => header::komi(text),
    }
}
