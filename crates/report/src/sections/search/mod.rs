//! Where something was played, and what came next.

mod sought;

use moveweave_rules::go::Symmetry;
use moveweave_rules::{Kind, Move, Play, Winner};
use moveweave_scores::ScoredHits;
use moveweave_search::GameHit;

pub use self::sought::Sought;
pub(crate) use self::sought::card_of;
use super::FEWEST_GAMES;
use crate::diagram::Diagram;
use crate::gains;
use crate::plot::{Axis, Plot, Series};
use crate::words::{
    color_title, count, game_date, game_players, number, opening_name, percent, shortened,
};
use crate::{Card, Figure, Finding, Grid, Section};

pub fn findings(hits: &ScoredHits) -> Vec<Finding> {
    let searched = count(hits.games_searched, "game");
    if hits.is_empty() {
        return vec![Finding::new(format!("Not found in the {searched}."))];
    }

    let share = percent(hits.games as f64 / hits.games_searched as f64);
    let found = format!(
        "Found in {} of the {searched} ({share}), with {}.",
        number(hits.games),
        count(hits.len(), "hit")
    );
    [Some(found), results_sentence(hits)].into_iter().flatten().map(Finding::new).collect()
}

fn results_sentence(hits: &ScoredHits) -> Option<String> {
    if Sought::all(hits).any(|sought| sought.takes_either_colour()) {
        return None;
    }
    let results = hits.results;
    let first = hits.store.kind().first_player();
    let scorer = format!("Where it is found, {}", color_title(first));
    let gain = hits.gain_of_first_player();
    Some(gains::sentences(&scorer, results.score(first)?, results.finished(), gain))
}

pub fn sections(hits: &ScoredHits) -> Vec<Section> {
    let mut sections = vec![continuations_section(hits)];
    if hits.is_empty() {
        return sections;
    }

    let by_year = share_by_year(hits);
    if by_year.has_data() {
        let mut section = Section::new("years", "When it was played", Vec::new());
        section.figure(by_year);
        sections.push(section);
    }

    let mut section = Section::new("games", "The first games", Vec::new());
    if !Sought::all(hits).all(|sought| sought.is_chess_position()) {
        section.figure(games_gallery(hits));
    }
    section.grid("Where to find them", games_grid(hits, &hits.earliest));
    sections.push(section);
    sections
}

pub fn title(hits: &ScoredHits) -> String {
    let titles: Vec<_> = Sought::all(hits).map(|sought| sought.title()).collect();
    shortened(&titles.join(" | "), sought::LONGEST_TITLE)
}

fn continuations_section(hits: &ScoredHits) -> Section {
    let mut section = Section::new("continuations", "What came next", findings(hits));
    section.text(format!("{} {}", how_to_read(hits.store.kind()), gains::EXPLANATION));
    if Sought::all(hits).any(|sought| sought.is_shape()) {
        section.text(
            "X is drawn black and O white, though each may be either. A pale point may hold \
             anything, a small stone may be missing, and a ring marks the move that is sought.",
        );
    }
    for (place, sought) in (1..).zip(Sought::all(hits)) {
        if let Some(diagram) = sought.diagram() {
            let card = Card::new(diagram, sought.remark.clone());
            section.figure(Figure::board(format!("sought-{place}"), sought.title(), card));
        }
        section.grid_beside_figure("The most played continuations", sought.continuations());
    }

    if hits.query.alternatives().len() > sought::MOST_SHOWN {
        section.note("The table 'continuations' has those of the other alternatives.");
    }
    section
}

fn how_to_read(kind: Kind) -> &'static str {
    match kind {
        Kind::Chess => {
            "A score is the points a game of the side that made the move, a draw being half."
        }
        Kind::Go { .. } => {
            "A continuation is the next move in the part of the board that is drawn, and is played \
             later if other moves came between. A score is the share of games won by the side that \
             made it."
        }
    }
}

fn share_by_year(hits: &ScoredHits) -> Figure {
    let years = hits.years.iter().filter(|year| year.of >= FEWEST_GAMES);
    let shares = years.map(|year| (year.year.into(), 100.0 * year.games as f64 / year.of as f64));
    let shares: Vec<_> = shares.collect();

    let series = (shares.len() > 1).then(|| Series::points("Games with a hit", 0, shares));
    let y = Axis::linear("Share of the year's games, %").starting_at(0.0);
    let caption = format!("Years with fewer than {FEWEST_GAMES} games are not drawn.");
    Figure::plot(
        "share-by-year",
        "Share by year",
        caption,
        Plot::new(Axis::years(), y).with(series),
    )
}

fn games_gallery(hits: &ScoredHits) -> Figure {
    let cards = hits.earliest.iter().map(|found| {
        let store = &hits.store;
        let play = hits.play_until(found);
        let when = format!("{}, ply {}", game_date(store, found.game), found.hit.ply);
        let label = [game_players(store, found.game), when];
        let name = opening_name(play.kind, play.moves);
        Card::new(
            turned(play, found.hit.orientation.symmetry.inverse()),
            label.into_iter().chain(name),
        )
    });

    let caption = match hits.store.kind() {
        Kind::Chess => "Each at its first hit.",
        Kind::Go { .. } => "Each at its first hit, turned to lie as the search was written.",
    };
    Figure::gallery("first-games", "The earliest games", caption, cards).sized(180)
}

fn turned(play: Play<'_>, symmetry: Symmetry) -> Diagram {
    let Kind::Go { size } = play.kind else { return Diagram::of_play(play) };
    let image = |moves: &[Move]| Vec::from_iter(moves.iter().map(|&mv| symmetry.apply(mv, size)));
    let [setup_black, setup_white, moves] =
        &[play.setup_black, play.setup_white, play.moves].map(image);
    Diagram::of_play(Play { setup_black, setup_white, moves, ..play })
}

pub fn games_grid(hits: &ScoredHits, earliest: &[GameHit]) -> Grid {
    let store = &hits.store;
    let rows = earliest.iter().map(|&GameHit { game, hit }| {
        let winner = store.view(game).facts().winner;
        [
            game_date(store, game),
            game_players(store, game),
            winner.map_or("-", Winner::name).into(),
            number(hit.ply),
            format!("{} #{}", store.file(game), store.view(game).game_index()),
        ]
    });
    Grid::new(&["Date", "Players", "Winner", "Ply", "Game"], rows)
}
