//! The files of the pages, which are compiled in.

macro_rules! web {
    ($name:literal) => {
        ($name, include_str!(concat!("../web/", $name)))
    };
}

/// The path (without the leading slash) and the text of each file.
pub const FILES: &[(&str, &str)] = &[
    ("", include_str!("../web/index.html")),
    ("page.css", moveweave_report::STYLE),
    web!("explorer.css"),
    web!("main.js"),
    web!("address.js"),
    web!("api.js"),
    web!("dom.js"),
    web!("controls.js"),
    web!("filters.js"),
    web!("games.js"),
    web!("results.js"),
    web!("board/board.js"),
    web!("board/drawing.js"),
    web!("board/playing.js"),
    web!("board/points.js"),
    web!("views/continuations.js"),
    web!("views/game.js"),
    web!("views/line.js"),
    web!("views/openings.js"),
    web!("views/patterns.js"),
    web!("views/plaquette.js"),
    web!("views/search.js"),
    web!("views/search-chess.js"),
    web!("views/search-go.js"),
    web!("views/spectrum.js"),
    web!("views/starts.js"),
];
