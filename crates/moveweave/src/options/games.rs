//! The options of the commands that list, find and keep games.

use moveweave_rules::named_enum;

options! {
    /// The options of [`info`](crate::info()). It has none beyond its [`Input`](crate::Input).
    pub struct InfoOptions {}
}

options! {
    /// The options of [`import_games`](crate::import_games()). It has none beyond its
    /// [`Input`](crate::Input).
    pub struct ImportOptions {}
}

options! {
    /// The options of [`players`](crate::players()). It has none beyond its
    /// [`Input`](crate::Input).
    pub struct PlayersOptions {}
}

options! {
    /// The options of [`clean`](crate::clean()). It has none beyond its [`Input`](crate::Input).
    pub struct CleanOptions {}
}

options! {
    /// The options of [`search`](crate::search()).
    pub struct SearchOptions {
        /// What to find: position, pieces, pawns, material, eco, opening_name, shape or corner, as
        /// in 'position=e4 c5', 'shape=?X?/X.X/?X?' or shape=@FILE; several chess conditions must
        /// hold in one position
        #[flag(value_name = "COND", required = true)]
        #[named("for")]
        conditions: Vec<String>,
    }
}

options! {
    /// The options of [`games`](crate::games()).
    pub struct GamesOptions {
        /// How to write each game
        #[flag(value_parser = choices!(GameFormat))]
        format: GameFormat = GameFormat::Jsonl,
        /// List each game once, and leave out its copies
        #[flag(conflicts_with = "keep_repeats")]
        drop_repeats: bool,
    }
}

named_enum! {
    /// How [`games`](crate::games()) writes a game.
    #[non_exhaustive]
    pub enum GameFormat {
        /// One JSON object a line.
        Jsonl = "jsonl",
        /// One row a game.
        Csv = "csv",
        /// Go games only.
        Sgf = "sgf",
        /// Chess games only.
        Pgn = "pgn",
        /// CSV after a byte-order mark, by which Excel knows that it is UTF-8.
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
