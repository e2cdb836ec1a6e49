//! Go searches and corner lines written straight from their definitions, and games to try them on.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rand::prelude::*;

use crate::naive_go::{Board, Point, turned};

/// A ply, and the name of what followed.
pub type Hit = (usize, Option<String>);

pub struct Game {
    pub size: i32,
    pub black_first: bool,
    pub moves: Vec<Option<Point>>,
    /// After each ply, from 0.
    pub boards: Vec<Board>,
}

/// A stone in a corner's line, or a pass.
#[derive(Clone, Copy)]
pub struct CornerMove {
    pub ply: usize,
    pub black: bool,
    pub point: Option<Point>,
}

pub fn points(size: i32) -> impl Iterator<Item = Point> + Clone {
    (0..size).flat_map(move |y| (0..size).map(move |x| (x, y)))
}

pub fn name(point: Option<Point>, size: i32) -> String {
    let letter = |x: i32| char::from(b"ABCDEFGHJKLMNOPQRSTUVWXYZ"[x as usize]);
    point.map_or("pass".into(), |(x, y)| format!("{}{}", letter(x), size - y))
}

pub fn line_name(line: &[Option<Point>], size: i32) -> String {
    line.iter().map(|&point| name(point, size)).collect::<Vec<_>>().join(" ")
}

/// Turned about the middle of the board.
pub fn image((x, y): Point, symmetry: usize, size: i32) -> Point {
    let (x, y) = turned((2 * x - size + 1, 2 * y - size + 1), symmetry);
    ((x + size - 1) / 2, (y + size - 1) / 2)
}

/// Of equal moves, the least by this is the one that is named.
fn preference(point: Option<Point>) -> Option<(Reverse<i32>, i32)> {
    point.map(|(x, y)| (Reverse(x), y))
}

pub fn folded(line: &[Option<Point>], size: i32) -> Vec<Option<Point>> {
    let images = (0..8).map(|symmetry| {
        line.iter().map(|point| point.map(|point| image(point, symmetry, size))).collect::<Vec<_>>()
    });
    images.min_by_key(|line| line.iter().copied().map(preference).collect::<Vec<_>>()).unwrap()
}

impl Game {
    /// Crowded enough for captures. One in three has setup stones, and then either side may start.
    pub fn random(size: i32, rng: &mut impl Rng) -> Self {
        let mut board = Board::new(size);
        let has_setup = rng.random_ratio(1, 3);
        for _ in 0..if has_setup { rng.random_range(1..=size) } else { 0 } {
            let point = (rng.random_range(0..size), rng.random_range(0..size));
            board = board.after(rng.random(), Some(point)).unwrap_or(board).without_history();
        }

        let black_first = !has_setup || rng.random();
        let mut game = Self { size, black_first, moves: Vec::new(), boards: vec![board] };
        let length = rng.random_range(1..=(2 * size * size).min(120)) as usize;
        while game.moves.len() < length {
            let ply = game.moves.len();
            let point = (rng.random_range(0..size), rng.random_range(0..size));
            let point = (!rng.random_ratio(1, 25)).then_some(point);
            if let Ok(next) = game.boards[ply].after(game.is_black(ply), point) {
                game.boards.push(next);
                game.moves.push(point);
            }
        }
        game
    }

    /// Whether Black makes the move at this index.
    pub fn is_black(&self, index: usize) -> bool {
        index.is_multiple_of(2) == self.black_first
    }

    /// `root` has any more properties of the first node.
    pub fn sgf(&self, root: &str) -> String {
        let letters =
            |(x, y): Point| String::from_iter([x, y].map(|at| char::from(b'a' + at as u8)));
        let mut text = format!("(;GM[1]SZ[{}]{root}", self.size);
        for (property, black) in [("AB", true), ("AW", false)] {
            let stones = points(self.size).filter(|&at| self.boards[0].stone(at) == Some(black));
            let values: String = stones.map(|point| format!("[{}]", letters(point))).collect();
            if !values.is_empty() {
                text += &format!("{property}{values}");
            }
        }
        for (index, point) in self.moves.iter().enumerate() {
            let side = if self.is_black(index) { 'B' } else { 'W' };
            text += &format!(";{side}[{}]", point.map(letters).unwrap_or_default());
        }
        text + ")\n"
    }

    pub fn position_hits(&self, wanted: &Board, black_to_move: bool) -> Vec<Hit> {
        let size = self.size;
        let hits = self.boards.iter().enumerate().filter_map(|(ply, board)| {
            // These turn the game's board into the one that is wanted.
            let symmetries = (0..8).filter(|&symmetry| {
                self.is_black(ply) == black_to_move
                    && points(size)
                        .all(|at| board.stone(at) == wanted.stone(image(at, symmetry, size)))
            });
            let next = self.moves.get(ply);
            let images = symmetries.map(|symmetry| next?.map(|at| image(at, symmetry, size)));
            let preferred = images.min_by_key(|&point| preference(point))?;
            Some((ply, next.map(|_| name(preferred, size))))
        });
        hits.collect()
    }

    /// The line of each corner that has one, as it was played.
    pub fn corner_lines(&self, lines: i32, with_sides: bool) -> Vec<Vec<CornerMove>> {
        let far = self.size - lines;
        let corners = [(far, 0), (0, 0), (0, far), (far, far)].into_iter();
        let corner_lines = corners.filter_map(|(left, top)| {
            let is_inside = |&(x, y): &Point| {
                (left..left + lines).contains(&x) && (top..top + lines).contains(&y)
            };
            let setup = points(self.size).filter(is_inside).filter_map(|point| {
                Some(CornerMove { ply: 0, black: self.boards[0].stone(point)?, point: Some(point) })
            });
            let mut line: Vec<_> = setup.collect();
            if line.len() > 1 {
                return None;
            }
            for (index, &point) in self.moves.iter().enumerate() {
                let played = CornerMove { ply: index + 1, black: self.is_black(index), point };
                let is_pincer = |(x, y): Point| {
                    let from_edge =
                        |line, start| if start == 0 { line + 1 } else { self.size - line };
                    let (a, b) = (from_edge(x, left), from_edge(y, top));
                    let mut stones = line.iter().filter_map(|mv| mv.point).filter(is_inside);
                    [9, 10].contains(&a.max(b))
                        && a.min(b) <= 5
                        && stones.any(|stone| (stone.0 - x).abs() <= 4 && (stone.1 - y).abs() <= 4)
                };
                if point.is_some_and(|point| is_inside(&point) || with_sides && is_pincer(point)) {
                    if line.last().is_some_and(|last| last.black == played.black) {
                        line.push(CornerMove { black: !played.black, point: None, ..played });
                    }
                    line.push(played);
                }
            }
            Some(line).filter(|line| !line.is_empty())
        });
        corner_lines.collect()
    }

    pub fn corner_hits(&self, wanted: &[Option<Point>]) -> Vec<Hit> {
        let size = self.size;
        let hits = self.corner_lines((size - 3) / 2, size >= 19).into_iter().filter_map(|line| {
            let turn = |symmetry| {
                Vec::from_iter(line.iter().map(|mv| mv.point.map(|at| image(at, symmetry, size))))
            };
            let rests = (0..8).map(turn).filter(|image| image.starts_with(wanted)).map(|image| {
                let rest = &image[wanted.len()..];
                rest[..rest.iter().position(Option::is_some).map_or(0, |at| at + 1)].to_vec()
            });
            let rest = rests.min_by_key(|rest| preference(rest.last().copied().flatten()))?;
            let last_stone = line[..wanted.len()].iter().rfind(|mv| mv.point.is_some())?;
            Some((last_stone.ply, (!rest.is_empty()).then(|| line_name(&rest, size))))
        });
        hits.collect()
    }

    pub fn shape_hits(&self, placements: &[Placement]) -> Vec<Hit> {
        let mut hits = Vec::new();
        for placement in placements {
            let holds = |ply: usize| placement.holds(&self.boards[ply]);
            for ply in 0..self.boards.len() {
                let is_hit = match placement.awaited_move() {
                    Some((point, black)) => {
                        ply > 0
                            && (self.moves[ply - 1], self.is_black(ply - 1)) == (Some(point), black)
                            && holds(ply - 1)
                    }
                    None => holds(ply) && (ply == 0 || !holds(ply - 1)),
                };
                if is_hit {
                    let next = (ply..self.moves.len()).find_map(|index| {
                        placement.name_of(self.moves[index]?, self.is_black(index))
                    });
                    hits.push((ply, next));
                }
            }
        }
        hits
    }
}

/// A shape at one place on a board.
pub struct Placement {
    size: i32,
    /// With `X` for Black, and `+` for White's `*`.
    asks: BTreeMap<Point, char>,
    /// For each way of laying the shape so: whether `X` is Black, and what each point is called.
    namings: Vec<(bool, BTreeMap<Point, Point>)>,
}

impl Placement {
    pub fn all(shape: &str, size: i32) -> Vec<Self> {
        let rows = (0..).zip(shape.split('/'));
        let cells: Vec<(Point, char)> = rows
            .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| ((x, y), c)))
            .collect();
        let board = Board::new(size);
        let fits = |at: &dyn Fn(Point) -> Point| {
            cells.iter().all(|&(cell, symbol)| board.has(at(cell)) == (symbol != '#'))
        };
        let offsets = points(size + 2).map(|(x, y)| (x - 1, y - 1));

        // Points are named with the shape as far left and as low as it can lie.
        let unturned = offsets.clone().filter(|&(dx, dy)| fits(&|(x, y)| (x + dx, y + dy)));
        let Some(home) = unturned.min_by_key(|&(dx, dy)| (dx, Reverse(dy))) else {
            return Vec::new();
        };

        let mut placements = BTreeMap::<_, Vec<_>>::new();
        for (symmetry, (dx, dy)) in
            (0..8).flat_map(|turn| offsets.clone().map(move |at| (turn, at)))
        {
            let at = |cell| (turned(cell, symmetry).0 + dx, turned(cell, symmetry).1 + dy);
            for x_is_black in [true, false].into_iter().filter(|_| fits(&at)) {
                let coloured = |symbol| match "XObw*".find(symbol) {
                    Some(place) if !x_is_black => char::from(b"OXwb+"[place]),
                    _ => symbol,
                };
                let asks = BTreeMap::from_iter(cells.iter().map(|&(c, s)| (at(c), coloured(s))));
                let on_board = cells.iter().filter(|(_, symbol)| *symbol != '#');
                let names = on_board.map(|&((x, y), _)| (at((x, y)), (x + home.0, y + home.1)));
                placements.entry(asks).or_default().push((x_is_black, names.collect()));
            }
        }
        placements.into_iter().map(|(asks, namings)| Self { size, asks, namings }).collect()
    }

    fn holds(&self, board: &Board) -> bool {
        self.asks.iter().all(|(&point, symbol)| match symbol {
            'X' => board.stone(point) == Some(true),
            'O' => board.stone(point) == Some(false),
            'b' => board.stone(point) != Some(false),
            'w' => board.stone(point) != Some(true),
            '.' | '*' | '+' => board.stone(point).is_none(),
            _ => true,
        })
    }

    fn awaited_move(&self) -> Option<(Point, bool)> {
        let mut asks = self.asks.iter();
        asks.find(|(_, symbol)| "*+".contains(**symbol)).map(|(&at, &symbol)| (at, symbol == '*'))
    }

    /// `None` outside the rectangle.
    fn name_of(&self, point: Point, black: bool) -> Option<String> {
        let names = self.namings.iter().filter_map(|(x_is_black, names)| {
            Some((*x_is_black != black, names.get(&point).copied()?))
        });
        let (is_o, point) = names.min_by_key(|&(is_o, point)| (is_o, preference(Some(point))))?;
        Some(format!("{} {}", if is_o { 'O' } else { 'X' }, name(Some(point), self.size)))
    }
}
