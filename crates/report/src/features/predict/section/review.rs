//! The page section on how expected the moves of some games were, and which were unusual.

use moveweave_engines::predict::{DEPARTURE_TAIL, GamePredictions, MovePrediction, Prediction};
use moveweave_rules::{Color, GameKind, Position};
use moveweave_store::GameId;

use super::forecast::{board, chance_text, how_to_read};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{color_title, count, game_title, number, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

/// The most games that get a plot and boards of their own.
const GAMES_DRAWN: usize = 5;
const DEPARTURES_DRAWN: usize = 6;
const MOVES_A_BOARD: usize = 3;
const GAMES_LISTED: usize = 30;
/// The lowest probability on a plot, in percent.
const PLOT_FLOOR: f64 = 0.01;

pub fn findings(review: &GamePredictions) -> Vec<ReportFinding> {
    if review.accuracy().is_none() {
        return vec![ReportFinding::new(
            "There is no move to predict: the games have none, or --moves-by selected none. Pass \
             --ply 0 to predict the first move of a set-up position.",
        )];
    }
    let learnt = Vec::from_iter(review.moves_by_training(true));
    let mut unseen = Vec::from_iter(review.moves_by_training(false));
    let mut findings = Vec::new();
    if review.in_training.is_none() {
        unseen.extend(review.all_moves().map(|(_, reviewed)| reviewed));
    }
    if let Some(accuracy) = accuracy_text(&unseen) {
        let which = if learnt.is_empty() { "" } else { " in games that the model has not seen" };
        findings.push(format!("Of {}{which}, {accuracy}.", count(unseen.len(), "move")));
        let departures = unseen.iter().filter(|reviewed| reviewed.is_departure()).count();
        findings.push(format!(
            "{} ({}) were departures from usual play, compared with {:.0}% for players like those \
             the model was trained on. Such a move is unusual, but not necessarily bad.",
            number(departures),
            percent(departures as f64 / unseen.len() as f64),
            100.0 * DEPARTURE_TAIL
        ));
    }
    match (review.games_in_training(), accuracy_text(&learnt)) {
        (None, _) => findings.push(
            "This model does not record which games it was trained on. If these games are among \
             them, it looks better than it is. Train the model again to find out."
                .into(),
        ),
        (Some(games), Some(accuracy)) => findings.push(format!(
            "The model was trained on positions from {}, so this is not a fair test. Of {} there, \
             {accuracy}.",
            match review.selection.len() {
                1 => "this game".into(),
                all => format!("{} of the {}", number(games), count(all, "game")),
            },
            count(learnt.len(), "move"),
        )),
        (Some(_), None) => {}
    }
    findings.into_iter().map(ReportFinding::new).collect()
}

fn accuracy_text(moves: &[&MovePrediction]) -> Option<String> {
    let Prediction { top1, top5, .. } = Prediction::of(moves.iter().copied())?;
    let [top1, top5] = [top1, top5].map(percent);
    Some(format!("{top1} were the model's first choice, and {top5} among its first five"))
}

pub fn section(review: &GamePredictions) -> PageSection {
    let mut section = PageSection::new("games", "How expected the moves were", findings(review));
    for game in games_with_moves(review).take(GAMES_DRAWN) {
        let game_number = review.selection.index_of(game).map_or(0, |index| index + 1);
        section.heading(game_title(&review.selection, game));
        section.figure(chances_by_ply(review, game, game_number));
        let departures = departures_text_table(review, game, 10);
        section.text_table_beside_figure("Its first departures", departures);
        section.figure(departures_gallery(review, game, game_number));
    }

    let games = games_with_moves(review).count();
    if games > GAMES_DRAWN {
        section.note(format!(
            "Only the first {GAMES_DRAWN} of {} are drawn. Pass --where to choose others.",
            count(games, "game")
        ));
    }
    if games > 1 {
        section.text_table("Game by game", games_text_table(review, GAMES_LISTED));
    }
    section.tables.extend(["games", "plies"]);
    section
}

pub fn games_with_moves(review: &GamePredictions) -> impl Iterator<Item = GameId> {
    review.moves.iter().filter(|(_, moves)| !moves.is_empty()).map(|(game, _)| game)
}

pub fn games_text_table(review: &GamePredictions, most: usize) -> TextTable {
    let rows = games_with_moves(review).take(most).map(|game| {
        let moves = &review.moves[game];
        let first = review.departures(game).next();
        let first = first.map(|reviewed| PlayedAndPredictedMove::new(review, game, reviewed));
        [
            game_title(&review.selection, game),
            number(moves.len()),
            percent(Prediction::of(moves).map_or(0.0, |accuracy| accuracy.top1)),
            number(review.departures(game).count()),
            first.map_or("-".into(), |first| {
                format!("{} instead of {}", first.numbered(), first.likeliest)
            }),
        ]
    });
    let learnt = games_with_moves(review).take(most).map(|game| review.is_in_training(game));
    TextTable::new(&["Game", "Moves", "First choice", "Departures", "First departure"], rows)
        .with_column("Trained on", learnt.map(|it| (it == Some(true)).then(|| "yes".into())))
}

pub fn departures_text_table(review: &GamePredictions, game: GameId, most: usize) -> TextTable {
    let rows = review.departures(game).take(most).map(|reviewed| {
        let notated = PlayedAndPredictedMove::new(review, game, reviewed);
        [
            color_title(notated.side).into(),
            format!("{} ({})", notated.numbered(), chance_text(&reviewed.played)),
            format!("{} ({})", notated.likeliest, chance_text(&reviewed.likeliest)),
        ]
    });
    TextTable::new(&["Side", "Played", "Expected"], rows)
}

fn chances_by_ply(review: &GamePredictions, game: GameId, game_number: usize) -> Figure {
    let play = review.selection.play(game);
    let series = [Color::Black, Color::White].map(|side| {
        let moves = review.moves[game].iter();
        let own = moves.filter(|reviewed| play.mover(reviewed.index as usize) == side);
        let points = own.map(|reviewed| {
            (reviewed.ply().into(), PLOT_FLOOR.max(100.0 * f64::from(reviewed.played.probability)))
        });
        PlotSeries::points(color_title(side), side as usize, points)
    });

    let y = PlotAxis::log("Chance of the move played, %").between(PLOT_FLOOR / 2.0, 150.0);
    Figure::plot(
        format!("chances-{game_number}"),
        "The chance of each move",
        format!(
            "A low point is a surprising move. Chances under {PLOT_FLOOR}% are drawn at that value."
        ),
        Plot::new(PlotAxis::whole("Ply"), y).with(series),
    )
}

fn departures_gallery(review: &GamePredictions, game: GameId, game_number: usize) -> Figure {
    let mut departures: Vec<_> = review.departures(game).collect();
    departures.sort_by(|a, b| a.tail.total_cmp(&b.tail));
    departures.truncate(DEPARTURES_DRAWN);
    departures.sort_by_key(|reviewed| reviewed.index);

    let cards = departures.into_iter().map(|reviewed| {
        let before = review.play_before(game, reviewed);
        let mut chances = review.model.forecast(before);
        chances.truncate(MOVES_A_BOARD);
        let notated = PlayedAndPredictedMove::new(review, game, reviewed);
        let lines = [
            format!("{} played {}", color_title(notated.side), notated.numbered()),
            format!("instead of {}", notated.likeliest),
        ];
        BoardCard::new(board(before, &chances, Some(reviewed.played.mv)), lines)
    });

    let caption = format!("The move played is blue. {}", how_to_read(review.selection.kind()));
    let id = format!("departures-{game_number}");
    Figure::gallery(id, "The most surprising moves", caption, cards).sized(300)
}

/// A played move and the model's likeliest move, both as players write them.
struct PlayedAndPredictedMove {
    kind: GameKind,
    /// The move's number as players count it.
    number: usize,
    side: Color,
    played: String,
    likeliest: String,
}

impl PlayedAndPredictedMove {
    fn new(review: &GamePredictions, game: GameId, reviewed: &MovePrediction) -> Self {
        let before = review.play_before(game, reviewed);
        let position = Position::after(before);
        Self {
            kind: position.kind(),
            number: before.move_number(position.ply()),
            side: position.to_move(),
            played: position.notation(reviewed.played.mv),
            likeliest: position.notation(reviewed.likeliest.mv),
        }
    }

    /// Formats the played move with its number: `17. Q16`, `9.Nf3` or `9...Nf6`.
    fn numbered(&self) -> String {
        let Self { number, played, .. } = self;
        match (self.kind, self.side) {
            (GameKind::Go { .. }, _) => format!("{number}. {played}"),
            (_, Color::White) => format!("{number}.{played}"),
            (_, Color::Black) => format!("{number}...{played}"),
        }
    }
}
