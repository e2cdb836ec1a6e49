//! The names of openings, by position, from Lichess's list.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use moveweave_rules::chess::{Board, San};
use moveweave_rules::{GameKind, GameMoves, Move, Position, PositionKey};

/// A header, and then a code, a name and a line in each row. `data/README.md` has its source.
const LIST: &str = include_str!("../../../data/openings.tsv");

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::read);

/// A named position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NamedOpening {
    /// Such as `B90`.
    pub eco: &'static str,
    /// Such as `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

/// A ply after which a game is in a named position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NamedPly {
    pub ply: u16,
    /// Its place in [`all`].
    pub opening: u16,
}

struct Catalogue {
    openings: Vec<NamedOpening>,
    by_key: HashMap<PositionKey, u16>,
    /// The occupied squares of each position. They cost nothing to find, and rule out most.
    outlines: HashSet<u64>,
    /// A game that has fewer left cannot reach a name.
    fewest_men: u32,
}

impl Catalogue {
    fn read() -> Self {
        let mut catalogue = Self {
            openings: Vec::new(),
            by_key: HashMap::default(),
            outlines: HashSet::default(),
            fewest_men: u32::MAX,
        };
        for row in LIST.lines().skip(1) {
            let (opening, board) = read_row(row).expect("a test reads every row of the list");
            catalogue
                .by_key
                .entry(PositionKey::of_chess(&board))
                .or_insert(catalogue.openings.len() as u16);
            catalogue.outlines.insert(board.occupied().0);
            catalogue.fewest_men = catalogue.fewest_men.min(board.occupied().len());
            catalogue.openings.push(opening);
        }
        catalogue
    }
}

fn read_row(row: &'static str) -> Option<(NamedOpening, Board)> {
    let (eco, rest) = row.split_once('\t')?;
    let (name, line) = rest.split_once('\t')?;
    let mut board = Board::START;
    for word in line.split(' ').filter(|word| !word.ends_with('.')) {
        board.play(San::parse(word.as_bytes()).ok()?).ok()?;
    }
    Some((NamedOpening { eco, name }, board))
}

/// In the order of the list.
pub fn all() -> &'static [NamedOpening] {
    &CATALOGUE.openings
}

/// The last named position that these moves from the start pass through. Go has none.
pub fn opening_of(kind: GameKind, moves: &[Move]) -> Option<NamedOpening> {
    last_named(GameMoves::from_start(kind, moves)).map(|named| all()[usize::from(named.opening)])
}

pub(crate) fn last_named(play: GameMoves<'_>) -> Option<NamedPly> {
    if play.kind != GameKind::Chess {
        return None;
    }
    let catalogue = &*CATALOGUE;
    let mut position = Position::before(play);
    let mut last = None;
    for (ply, &mv) in (1..).zip(play.moves) {
        position.play(mv);
        let board = position.chess_board();
        if board.occupied().len() < catalogue.fewest_men {
            break;
        }
        if catalogue.outlines.contains(&board.occupied().0)
            && let Some(&opening) = catalogue.by_key.get(&PositionKey::of_chess(board))
        {
            last = Some(NamedPly { ply, opening });
        }
    }
    last
}

#[test]
fn every_row_of_the_list_names_its_own_position() {
    assert_eq!(all().len(), LIST.lines().count() - 1);
    assert_eq!(CATALOGUE.by_key.len(), all().len());
}
