//! The page sections of a search: what was played next, in which years, and in which games.

mod alternative;

use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{GameKind, GameMoves, Move, Winner};
use moveweave_store::hits::{Hits, QueryHitWithGameId};

use crate::captions::FEWEST_GAMES;
use crate::diagram::BoardDiagram;
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{
    color_title, count, game_date, game_players, number, opening_name_in, percent, shortened,
};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable, gains};

pub use self::alternative::QueryAlternativeView;
pub(crate) use self::alternative::card_of;

pub fn findings(hits: &Hits) -> Vec<ReportFinding> {
    let searched = count(hits.games_searched, "game");
    if hits.is_empty() {
        return vec![ReportFinding::new(format!("Not found in the {searched}."))];
    }

    let share = percent(hits.games as f64 / hits.games_searched as f64);
    let found = format!(
        "Found in {} of the {searched} ({share}), with {}.",
        number(hits.games),
        count(hits.len(), "hit")
    );
    [Some(found), results_sentence(hits)].into_iter().flatten().map(ReportFinding::new).collect()
}

fn results_sentence(hits: &Hits) -> Option<String> {
    if QueryAlternativeView::all(hits).any(|view| view.takes_either_colour()) {
        return None;
    }
    let results = hits.results;
    let first = hits.selection.kind().first_player();
    let scorer = format!("Where it is found, {}", color_title(first));
    let gain = hits.gain_of_first_player;
    Some(gains::sentences(&scorer, results.score(first)?, results.finished(), gain))
}

pub fn sections(hits: &Hits) -> Vec<PageSection> {
    let mut sections = vec![continuations_section(hits)];
    if hits.is_empty() {
        return sections;
    }

    let by_year = share_by_year(hits);
    if by_year.has_data() {
        let mut section = PageSection::new("years", "When it was played", Vec::new());
        section.figure(by_year);
        sections.push(section);
    }

    let mut section = PageSection::new("games", "The first games", Vec::new());
    if !QueryAlternativeView::all(hits).all(|view| view.is_chess_position()) {
        section.figure(games_gallery(hits));
    }
    section.text_table("Where to find them", games_text_table(hits, &hits.earliest));
    sections.push(section);
    sections
}

pub fn title(hits: &Hits) -> String {
    let titles: Vec<_> = QueryAlternativeView::all(hits).map(|view| view.title()).collect();
    shortened(&titles.join(" | "), alternative::LONGEST_TITLE)
}

fn continuations_section(hits: &Hits) -> PageSection {
    let mut section = PageSection::new("continuations", "What came next", findings(hits));
    section.text(format!("{} {}", how_to_read(hits.selection.kind()), gains::EXPLANATION));
    if QueryAlternativeView::all(hits).any(|view| view.is_shape()) {
        section.text(
            "X is drawn as black and O as white, but the colours may be swapped. A pale point may \
             hold anything, a small stone may be missing, and a ring marks the move searched for.",
        );
    }
    for (index, view) in (1..).zip(QueryAlternativeView::all(hits)) {
        if let Some(diagram) = view.diagram() {
            let card = BoardCard::new(diagram, view.remark.clone());
            section.figure(Figure::board(format!("sought-{index}"), view.title(), card));
        }
        section.text_table_beside_figure("The most played continuations", view.continuations());
    }

    if hits.query.alternatives().len() > alternative::MOST_SHOWN {
        section.note("The table 'continuations' also covers the other alternatives.");
    }
    section
}

fn how_to_read(kind: GameKind) -> &'static str {
    match kind {
        GameKind::Chess | GameKind::Chess960 | GameKind::Sequence => {
            "The score is the average points a game for the side that made the move, with a draw \
             as half a point."
        }
        GameKind::Go { .. } => {
            "A continuation is the next move in the part of the board that is drawn. It counts as \
             played later if moves elsewhere came first. The score is the share of games won by \
             the side that made it."
        }
    }
}

fn share_by_year(hits: &Hits) -> Figure {
    let years = hits.years.iter().filter(|year| year.of >= FEWEST_GAMES);
    let shares = years.map(|year| (year.year.into(), 100.0 * year.games as f64 / year.of as f64));
    let shares: Vec<_> = shares.collect();

    let series = (shares.len() > 1).then(|| PlotSeries::points("Games with a hit", 0, shares));
    let y = PlotAxis::linear("Share of the year's games, %").starting_at(0.0);
    let caption = format!("Years with fewer than {FEWEST_GAMES} games are not drawn.");
    let plot = Plot::new(PlotAxis::years(), y).with(series);
    Figure::plot("share-by-year", "Share by year", caption, plot)
}

fn games_gallery(hits: &Hits) -> Figure {
    let cards = hits.earliest.iter().map(|found| {
        let selection = &hits.selection;
        let play = hits.play_until(found);
        let when = format!("{}, ply {}", game_date(selection, found.game), found.hit.ply);
        let label = [game_players(selection, found.game), when];
        let name = opening_name_in(play);
        let diagram = turned(play, found.hit.orientation.symmetry.inverse());
        BoardCard::new(diagram, label.into_iter().chain(name))
    });

    let caption = match hits.selection.kind() {
        GameKind::Chess | GameKind::Chess960 | GameKind::Sequence => {
            "Each game is shown at its first hit."
        }
        GameKind::Go { .. } => {
            "Each game is shown at its first hit, rotated or mirrored to match the search."
        }
    };
    Figure::gallery("first-games", "The earliest games", caption, cards).sized(180)
}

fn turned(play: GameMoves<'_>, symmetry: BoardSymmetry) -> BoardDiagram {
    let GameKind::Go { size } = play.kind else { return BoardDiagram::of_play(play) };
    let image = |moves: &[Move]| Vec::from_iter(moves.iter().map(|&mv| symmetry.apply(mv, size)));
    let [setup_black, setup_white, moves] =
        &[play.setup_black, play.setup_white, play.moves].map(image);
    BoardDiagram::of_play(GameMoves { setup_black, setup_white, moves, ..play })
}

pub fn games_text_table(hits: &Hits, earliest: &[QueryHitWithGameId]) -> TextTable {
    let selection = &hits.selection;
    let rows = earliest.iter().map(|&QueryHitWithGameId { game, hit }| {
        let winner = selection.game(game).facts().winner;
        [
            game_date(selection, game),
            game_players(selection, game),
            winner.map_or("-", Winner::name).into(),
            number(hit.ply),
            format!("{} #{}", selection.game(game).file_name(), selection.game(game).game_index()),
        ]
    });
    TextTable::new(&["Date", "Players", "Winner", "Ply", "Game"], rows)
}
