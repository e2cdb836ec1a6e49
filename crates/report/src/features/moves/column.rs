//! The columns that a table of moves can have, and their names.

use moveweave_formats::NeededFields;
use moveweave_rules::notes::MoveMeasure;
use moveweave_rules::{MoveTactic, named_enum};

named_enum! {
    /// A column that follows from a game's headers, and from which side moves.
    pub enum HeaderColumn {
        File = "file",
        GameIndex = "game_index",
        Side = "side",
        Player = "player",
        Opponent = "opponent",
        Elo = "elo",
        OpponentElo = "opponent_elo",
        Rank = "rank",
        Date = "date",
        Speed = "speed",
        Points = "points",
    }
}

named_enum! {
    /// A column that follows from a game's moves.
    pub enum BoardColumn {
        Ply = "ply",
        Move = "move",
        PositionKey = "position_key",
        Fen = "fen",
        LegalMoves = "legal_moves",
        Eco = "eco",
        OpeningName = "opening_name",
        MoveText = "move_text",
        Corner = "corner",
    }
}

named_enum! {
    /// A column about a move's place in the network.
    pub enum NetworkColumn {
        Node = "node",
        Pattern = "pattern",
        LinkedPly = "linked_ply",
    }
}

named_enum! {
    /// A column that compares a game with the earlier ones.
    pub enum HistoryColumn {
        EarlierGames = "earlier_games",
        IsNovelty = "is_novelty",
    }
}

named_enum! {
    /// A column that is worked out from a game's notes.
    pub enum NotesColumn {
        TimeSpent = "time_spent",
        Loss = "loss",
        LossPoints = "loss_points",
        Comment = "comment",
        Nags = "nags",
    }
}

named_enum! {
    /// A column that a move predictor gives.
    pub enum ModelColumn {
        Probability = "probability",
        Rank = "model_rank",
        InTraining = "in_training",
        Likeliest = "likeliest",
        LikeliestProbability = "likeliest_probability",
        Tail = "tail",
        Departure = "departure",
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MoveColumn {
    Header(HeaderColumn),
    Tag(String),
    Board(BoardColumn),
    Network(NetworkColumn),
    /// Whether a network counts the move, which only a phase or a choice of side can deny.
    Counted,
    Tactic(MoveTactic),
    History(HistoryColumn),
    Measure(MoveMeasure),
    Notes(NotesColumn),
    Model(ModelColumn),
}

/// The numbers in a game's notes that are columns as they are.
const MEASURES: [(&str, MoveMeasure); 5] = [
    ("clock", MoveMeasure::Clock),
    ("eval_cp", MoveMeasure::EvalCp),
    ("eval_mate", MoveMeasure::EvalMate),
    ("black_win_rate", MoveMeasure::BlackWinRate),
    ("black_lead", MoveMeasure::BlackLead),
];
const ALWAYS: [&str; 5] = ["file", "game_index", "ply", "side", "move"];
/// The columns that a model adds if none of its own is named.
const OF_A_MODEL: [&str; 3] = ["probability", "model_rank", "in_training"];

/// A column with the name that its table gives it.
pub type NamedMoveColumn = (String, MoveColumn);

impl MoveColumn {
    /// Returns the columns that every table has, and then those that `names` ask for, each once.
    pub fn chosen(names: &[&str], has_model: bool) -> Result<Vec<NamedMoveColumn>, String> {
        let mut columns = Vec::<NamedMoveColumn>::new();
        for name in ALWAYS.iter().chain(names) {
            for column in Self::matching(name)? {
                if !columns.iter().any(|(known, _)| known.eq_ignore_ascii_case(&column.0)) {
                    columns.push(column);
                }
            }
        }
        let of_model = columns.iter().find(|(_, column)| matches!(column, Self::Model(_)));
        match (of_model, has_model) {
            (Some((name, _)), false) => Err(format!("the column '{name}' needs `model`")),
            (None, true) => Self::chosen(&[names, &OF_A_MODEL].concat(), true),
            _ => Ok(columns),
        }
    }

    /// Returns a column that the program itself names.
    pub(super) fn known_as(name: &str) -> Self {
        let mut all = Self::all().chain([("counted", Self::Counted)]);
        all.find(|(own, _)| *own == name).expect("the program names only known columns").1
    }

    /// Returns the column of this name, or the several columns that `all` or `tactics` stands for.
    fn matching(name: &str) -> Result<Vec<NamedMoveColumn>, String> {
        if let Some((prefix, tag)) = name.split_once('.')
            && prefix.eq_ignore_ascii_case("tag")
            && !tag.is_empty()
        {
            return Ok(vec![(format!("tag.{tag}"), Self::Tag(tag.into()))]);
        }
        let wanted = name.to_ascii_lowercase().replace('-', "_");
        let is_wanted = |(own, column): &(&str, Self)| match &*wanted {
            "all" => !matches!(column, Self::History(_) | Self::Model(_)),
            "tactics" => matches!(column, Self::Tactic(_)),
            _ => *own == wanted,
        };
        let found = Self::all().filter(is_wanted).map(|(name, column)| (name.into(), column));
        Some(Vec::from_iter(found)).filter(|found| !found.is_empty()).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(|(name, _)| name)).join(", ");
            format!("there is no column '{name}'; choose from {names} and tag.NAME")
        })
    }

    fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let headers = HeaderColumn::ALL.iter().map(|&it| (it.name(), Self::Header(it)));
        headers
            .chain(BoardColumn::ALL.iter().map(|&it| (it.name(), Self::Board(it))))
            .chain(NetworkColumn::ALL.iter().map(|&it| (it.name(), Self::Network(it))))
            .chain(MoveTactic::ALL.iter().map(|&it| (it.name(), Self::Tactic(it))))
            .chain(HistoryColumn::ALL.iter().map(|&it| (it.name(), Self::History(it))))
            .chain(MEASURES.map(|(name, measure)| (name, Self::Measure(measure))))
            .chain(NotesColumn::ALL.iter().map(|&it| (it.name(), Self::Notes(it))))
            .chain(ModelColumn::ALL.iter().map(|&it| (it.name(), Self::Model(it))))
    }

    /// Returns the parts of a record that the column is made from.
    pub fn fields(&self) -> NeededFields {
        let tags = matches!(self, Self::Tag(_) | Self::Notes(NotesColumn::TimeSpent));
        let notes = matches!(self, Self::Measure(_) | Self::Notes(_));
        NeededFields { tags, notes, ..NeededFields::PLAY }
    }
}
