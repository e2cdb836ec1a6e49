//! A community's name, from what its moves do.

use moveweave_rules::{Kind, Tactic};

use super::Profiles;
use crate::{Catalogue, Node, Pattern};

/// A community's name, such as `ko fights on the edge`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    text: String,
    is_mixed: bool,
}

impl Label {
    /// Without games only the patterns themselves can speak.
    pub fn of(pattern: Pattern, members: &[Node], profiles: Option<&Profiles>) -> Self {
        label(pattern, members, profiles)
    }

    /// Whether the moves have no character in common.
    pub fn is_mixed(&self) -> bool {
        self.is_mixed
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

fn label(pattern: Pattern, members: &[Node], profiles: Option<&Profiles>) -> Label {
    let Some((profiles, profile)) = profiles
        .map(|profiles| (profiles, profiles.of(members)))
        .filter(|(_, profile)| profile.moves > 0)
    else {
        let near_edge =
            members.iter().filter(|&&node| pattern.catalogue().text(node).contains('#')).count();
        let place = if 3 * near_edge >= 2 * members.len() { " near the edge" } else { "" };
        let what = chess_pieces(pattern, members).unwrap_or("moves".into());
        return Label { text: format!("{what}{place}"), is_mixed: false };
    };
    let overall = &profiles.overall;
    let stands_out = |tactic, least| {
        profile.share(tactic) >= least && profile.share(tactic) >= 1.5 * overall.share(tactic)
    };
    // Each name with the share that earns it. An earlier one says more than a later one.
    let names: &[(Tactic, f64, &str)] = match profiles.kind {
        Kind::Go { .. } => &[
            (Tactic::Ko, 0.25, "ko fights"),
            (Tactic::Capture, 0.35, "captures"),
            (Tactic::Escape, 0.35, "escapes from atari"),
            (Tactic::Atari, 0.35, "ataris"),
            (Tactic::Connection, 0.4, "connections"),
        ],
        Kind::Chess => &[
            (Tactic::Promotion, 0.25, "promotions"),
            (Tactic::Castling, 0.3, "castling"),
            (Tactic::Recapture, 0.3, "exchanges"),
            (Tactic::Capture, 0.5, "captures"),
            (Tactic::Check, 0.2, "checks"),
            (Tactic::Evasion, 0.2, "escapes from check"),
        ],
    };
    let mut earned: Vec<_> = names
        .iter()
        .filter(|&&(tactic, least, _)| stands_out(tactic, least))
        .map(|name| name.2)
        .collect();
    earned.dedup_by(|later, earlier| {
        *later == "captures" && matches!(*earlier, "ko fights" | "exchanges")
    });
    let character = match (&earned[..], profile.share(Tactic::Contact)) {
        ([first, second, ..], _) => Some(format!("{first} and {second}")),
        ([only], _) => Some(only.to_string()),
        _ if profile.share(Tactic::PawnMove) >= 0.6 => Some("pawn moves".into()),
        // A few busy pawn moves can outweigh many members of another piece.
        _ if profiles.kind == Kind::Chess => {
            chess_pieces(pattern, members).filter(|_| profile.share(Tactic::PawnMove) < 0.3)
        }
        (_, 0.7..) => Some("contact plays".into()),
        (_, ..0.25) => Some("quiet moves".into()),
        _ => None,
    };
    let place = match (profiles.kind, profile.share(Tactic::Edge), profile.mean_line()) {
        (Kind::Chess, _, 5.5..) => " in the far half",
        (Kind::Chess, ..) => "",
        (_, 0.5.., _) => " on the edge",
        (_, _, ..2.3) => " near the edge",
        _ => "",
    };
    let time = match profile.mean_move_number() / overall.mean_move_number() {
        ..0.5 => " in the opening",
        1.55.. => " in the endgame",
        _ => "",
    };
    let what = character.as_deref().unwrap_or("mixed moves");
    Label { text: format!("{what}{place}{time}"), is_mixed: character.is_none() }
}

/// `knight moves`, if most members move one kind of piece.
fn chess_pieces(pattern: Pattern, members: &[Node]) -> Option<String> {
    let Catalogue::Chess(catalogue) = pattern.catalogue() else { return None };
    let moved = |piece: usize| {
        members.iter().filter(|&&node| catalogue.get(node).piece as usize == piece).count()
    };
    let names = ["pawn", "knight", "bishop", "rook", "queen", "king"];
    (0..6)
        .find(|&piece| 5 * moved(piece) >= 3 * members.len())
        .map(|piece| format!("{} moves", names[piece]))
}
