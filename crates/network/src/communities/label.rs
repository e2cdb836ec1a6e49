//! A community's name, from what its moves do.

use std::fmt;

use moveweave_rules::chess::Piece;
use moveweave_rules::{GameKind, Tactic};

use super::{TacticalProfile, TacticalProfiles};
use crate::{Catalogue, Node, Pattern};

/// A community's name, such as `ko fights on the edge`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    character: Character,
    second_character: Option<Character>,
    /// A tactic that stands out, though most of the moves lack it.
    minor_character: Option<Character>,
    place: Option<Place>,
    stage: Option<Stage>,
}

/// What the moves of a community have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Character {
    KoFights,
    Captures,
    EscapesFromAtari,
    Ataris,
    Connections,
    ContactPlays,
    QuietMoves,
    FillingOwnTerritory,
    Promotions,
    Castling,
    Exchanges,
    Checks,
    EscapesFromCheck,
    MovesOf(Piece),
    /// Nothing, as the games show.
    Mixed,
    /// There are no games to show it.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    OnTheEdge,
    NearTheEdge,
    FarHalf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Opening,
    Endgame,
}

/// A character, and the share of moves with a tactic that earns it a mention.
struct Rule {
    tactic: Tactic,
    least: f64,
    earns: Character,
}

/// An earlier rule says more than a later one.
const GO_RULES: &[Rule] = &[
    Rule { tactic: Tactic::Ko, least: 0.25, earns: Character::KoFights },
    Rule { tactic: Tactic::Capture, least: 0.2, earns: Character::Captures },
    Rule { tactic: Tactic::Escape, least: 0.35, earns: Character::EscapesFromAtari },
    Rule { tactic: Tactic::Atari, least: 0.35, earns: Character::Ataris },
    Rule { tactic: Tactic::Connection, least: 0.4, earns: Character::Connections },
];
const CHESS_RULES: &[Rule] = &[
    Rule { tactic: Tactic::Promotion, least: 0.25, earns: Character::Promotions },
    Rule { tactic: Tactic::Castling, least: 0.3, earns: Character::Castling },
    Rule { tactic: Tactic::Recapture, least: 0.3, earns: Character::Exchanges },
    Rule { tactic: Tactic::Capture, least: 0.5, earns: Character::Captures },
    Rule { tactic: Tactic::Check, least: 0.2, earns: Character::Checks },
    Rule { tactic: Tactic::Evasion, least: 0.2, earns: Character::EscapesFromCheck },
];

impl Label {
    /// `typical` is the profile of these members, where there are games.
    pub fn of(
        pattern: Pattern,
        members: &[Node],
        typical: Option<(TacticalProfile, &TacticalProfiles)>,
    ) -> Self {
        let Some((profile, profiles)) = typical.filter(|(profile, _)| profile.moves > 0) else {
            return Self::of_patterns(pattern, members);
        };

        let (earned, minor) = earned_characters(&profile, profiles);
        let character = match (earned.first(), profiles.kind) {
            _ if mostly_fill_territory(pattern, members) => Character::FillingOwnTerritory,
            (Some(&first), _) => first,
            (None, GameKind::Go { .. }) => character_by_contact(&profile),
            (None, GameKind::Chess) => character_by_piece(&profile, main_piece(pattern, members)),
        };
        Self {
            character,
            second_character: earned.get(1).copied(),
            minor_character: minor.first().copied().filter(|_| earned.len() < 2),
            place: Place::of(&profile, profiles.kind),
            stage: Stage::of(&profile, &profiles.overall),
        }
    }

    /// Without games only the patterns themselves can speak.
    fn of_patterns(pattern: Pattern, members: &[Node]) -> Self {
        let near_edge = members.iter().filter(|&&node| shows_edge(pattern, node)).count();
        let is_mostly_near_edge = 3 * near_edge >= 2 * members.len();
        Self {
            character: main_piece(pattern, members).map_or(Character::Unknown, Character::MovesOf),
            second_character: None,
            minor_character: None,
            place: is_mostly_near_edge.then_some(Place::NearTheEdge),
            stage: None,
        }
    }

    /// What the label starts with.
    pub fn character(&self) -> Character {
        self.character
    }

    /// Whether the moves have no character in common, or none that belongs to real play.
    pub fn says_little(&self) -> bool {
        self.character == Character::FillingOwnTerritory
            || self.character == Character::Mixed && self.minor_character.is_none()
    }
}

/// Returns the characters of the tactics that stand out, the most telling first: those that most of
/// the moves have, and the others.
fn earned_characters(
    profile: &TacticalProfile,
    profiles: &TacticalProfiles,
) -> (Vec<Character>, Vec<Character>) {
    let rules = match profiles.kind {
        GameKind::Go { .. } => GO_RULES,
        GameKind::Chess => CHESS_RULES,
    };
    let met =
        rules.iter().filter(|rule| profile.stands_out(rule.tactic, rule.least, &profiles.overall));
    let (major, minor): (Vec<_>, Vec<_>) = met.partition(|rule| profile.share(rule.tactic) >= 0.5);
    let [mut major, mut minor] =
        [major, minor].map(|rules| Vec::from_iter(rules.iter().map(|it| it.earns)));

    // These two imply captures.
    if major.contains(&Character::KoFights) || major.contains(&Character::Exchanges) {
        major.retain(|&character| character != Character::Captures);
        minor.retain(|&character| character != Character::Captures);
    }
    (major, minor)
}

fn mostly_fill_territory(pattern: Pattern, members: &[Node]) -> bool {
    let filling = members.iter().filter(|&&node| pattern.catalogue().fills_own_territory(node));
    2 * filling.count() > members.len()
}

fn character_by_contact(profile: &TacticalProfile) -> Character {
    match profile.share(Tactic::Contact) {
        0.7.. => Character::ContactPlays,
        ..0.25 => Character::QuietMoves,
        _ => Character::Mixed,
    }
}

/// A few busy pawn moves can outweigh many members of another piece.
fn character_by_piece(profile: &TacticalProfile, main_piece: Option<Piece>) -> Character {
    match (profile.share(Tactic::PawnMove), main_piece) {
        (0.6.., _) => Character::MovesOf(Piece::Pawn),
        (..0.3, Some(piece)) => Character::MovesOf(piece),
        _ => Character::Mixed,
    }
}

/// The kind of chess piece that at least three fifths of the members move.
fn main_piece(pattern: Pattern, members: &[Node]) -> Option<Piece> {
    let Catalogue::Chess(catalogue) = pattern.catalogue() else { return None };
    Piece::ALL.into_iter().find(|&piece| {
        let moved = members.iter().filter(|&&node| catalogue.get(node).piece == piece).count();
        5 * moved >= 3 * members.len()
    })
}

/// In a pattern's notation, `#` is a point off the board.
fn shows_edge(pattern: Pattern, node: Node) -> bool {
    pattern.catalogue().text(node).contains('#')
}

impl Place {
    fn of(profile: &TacticalProfile, kind: GameKind) -> Option<Self> {
        match kind {
            GameKind::Chess if profile.mean_line() >= 5.5 => Some(Self::FarHalf),
            GameKind::Go { .. } if profile.share(Tactic::Edge) >= 0.5 => Some(Self::OnTheEdge),
            GameKind::Go { .. } if profile.mean_line() < 2.3 => Some(Self::NearTheEdge),
            _ => None,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::OnTheEdge => "on the edge",
            Self::NearTheEdge => "near the edge",
            Self::FarHalf => "in the far half",
        }
    }
}

impl Stage {
    fn of(profile: &TacticalProfile, overall: &TacticalProfile) -> Option<Self> {
        match profile.mean_move_number() / overall.mean_move_number() {
            ..0.5 => Some(Self::Opening),
            1.55.. => Some(Self::Endgame),
            _ => None,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Opening => "in the opening",
            Self::Endgame => "in the endgame",
        }
    }
}

impl Character {
    fn words(self) -> &'static str {
        match self {
            Self::KoFights => "ko fights",
            Self::Captures => "captures",
            Self::EscapesFromAtari => "escapes from atari",
            Self::Ataris => "ataris",
            Self::Connections => "connections",
            Self::ContactPlays => "contact plays",
            Self::QuietMoves => "quiet moves",
            Self::FillingOwnTerritory => "filling own territory",
            Self::Promotions => "promotions",
            Self::Castling => "castling",
            Self::Exchanges => "exchanges",
            Self::Checks => "checks",
            Self::EscapesFromCheck => "escapes from check",
            Self::MovesOf(Piece::Pawn) => "pawn moves",
            Self::MovesOf(Piece::Knight) => "knight moves",
            Self::MovesOf(Piece::Bishop) => "bishop moves",
            Self::MovesOf(Piece::Rook) => "rook moves",
            Self::MovesOf(Piece::Queen) => "queen moves",
            Self::MovesOf(Piece::King) => "king moves",
            Self::Mixed => "mixed moves",
            Self::Unknown => "moves",
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.character.words())?;
        if let Some(second) = self.second_character {
            write!(f, " and {}", second.words())?;
        }
        if let Some(place) = self.place {
            write!(f, " {}", place.words())?;
        }
        if let Some(stage) = self.stage {
            write!(f, " {}", stage.words())?;
        }
        if let Some(minor) = self.minor_character {
            write!(f, ", with some {}", minor.words())?;
        }
        Ok(())
    }
}
