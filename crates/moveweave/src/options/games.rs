//! The options of the commands that list, find and keep games.

use moveweave_rules::named_enum;

use super::HistoryOptions;

options! {
    /// The options of [`info`](crate::info()), which needs only an [`Input`](crate::Input).
    pub struct InfoOptions {}
}

options! {
    /// The options of [`import_games`](crate::import_games()).
    pub struct ImportOptions {
        /// Skip the index; the first search, explorer or database that opens the corpus will build
        /// it
        no_index: bool,
    }
}

options! {
    /// The options of [`players`](crate::players()), which needs only an [`Input`](crate::Input).
    pub struct PlayersOptions {}
}

options! {
    /// The options of [`clean`](crate::clean()), which needs only an [`Input`](crate::Input).
    pub struct CleanOptions {}
}

options! {
    /// The options of [`search`](crate::search()).
    pub struct SearchOptions {
        /// What to find: position, pieces, pawns, material, eco, opening_name, shape or corner, as
        /// in 'position=e4 c5', 'shape=?X?/X.X/?X?' or shape=@FILE; if you give several chess
        /// conditions, one position must meet them all
        #[flag(value_name = "COND", required = true)]
        #[named("for")]
        conditions: Vec<String>,
    }
}

options! {
    /// The options of [`games`](crate::games()).
    pub struct GamesOptions with history: HistoryOptions {
        /// The output format
        #[flag(value_parser = choices!(GameFormat))]
        format: GameFormat = GameFormat::Jsonl,
        /// Leave out duplicate games
        #[flag(conflicts_with = "keep_repeats")]
        drop_repeats: bool,
        /// Write only the main line, without comments, variations, clocks and evaluations
        no_notes: bool,
        /// Add these columns, separated by commas: eco, opening_name, line:N (the first N plies),
        /// novelty_ply, is_repeat
        #[flag(value_name = "NAMES")]
        add: Vec<String>,
    }
}

named_enum! {
    /// The format in which [`games`](crate::games()) writes games.
    #[non_exhaustive]
    pub enum GameFormat {
        /// JSON Lines, with one object for each game.
        Jsonl = "jsonl",
        /// CSV, with one row for each game.
        Csv = "csv",
        /// SGF, which holds only Go games.
        Sgf = "sgf",
        /// PGN, which holds only chess games.
        Pgn = "pgn",
        /// CSV with a byte-order mark, which tells Excel that the text is UTF-8.
        Excel = "excel",
    }
}

impl GameFormat {
    pub(crate) fn by_extension(path: &std::path::Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Excel { "csv" } else { self.name() }
    }
}
