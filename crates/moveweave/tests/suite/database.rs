//! A database gives what the command gives from the same files.

use moveweave::{Database, GroupKey, Input, NetworkOptions, Pattern, TableFormat, TreeOptions};
use rand::prelude::*;

use crate::support::*;

const NAMES: [&str; 5] = ["Ash", "ASH", "Birch", "Cedar", "?"];
const DATES: [&str; 5] = ["1998.12.05", "1998.??.??", "2003.04.05", "2003.06.??", "????.??.??"];
const CHESS_LINES: [&str; 3] = ["e4 c5 Nf3", "e4 e5", "d4 d5 c4"];
/// The first two mirror each other.
const GO_LINES: [&str; 3] = [";B[cc];W[cd]", ";B[cc];W[dc]", ";B[dd];W[cc];B[cd]"];

/// One or more for every key.
const CONDITIONS: [&str; 25] = [
    "game=chess",
    "game=go",
    "size=..13",
    "handicap=0",
    "moves=3..",
    "date=1998",
    "date=..2003-05",
    "rank=1d..",
    "black_rank=3k|6d",
    "white_rank=1p..",
    "elo=2300..",
    "white_elo=..2400",
    "black_elo=2500",
    "player=ash",
    "black=B*|Cedar",
    "white=*r*",
    "winner=white|draw",
    "speed=blitz",
    "event=club*",
    "file=*/b.*",
    "opening=e4",
    "opening=C7",
    "folded_opening=C7 C6",
    "tag.ECO=B20..B99",
    "tag.round=1",
];

fn any<'a>(values: &[&'a str], rng: &mut SmallRng) -> &'a str {
    values.choose(rng).unwrap()
}

/// Half are so long that they repeat each other whatever their headers. Then it depends on the
/// selection which of them is the first.
fn random_chess_game(rng: &mut SmallRng) -> String {
    let tags = [
        ("White", any(&NAMES, rng)),
        ("Black", any(&NAMES, rng)),
        ("Date", any(&DATES, rng)),
        ("WhiteElo", any(&["2200", "2500", ""], rng)),
        ("BlackElo", any(&["2350", "2500"], rng)),
        ("Event", any(&["Club night", "Open"], rng)),
        ("TimeControl", any(&["300+3", "5400"], rng)),
        ("ECO", any(&["B27", "C20"], rng)),
        ("Round", any(&["1", "2"], rng)),
    ];
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(if rng.random() { 13 } else { 0 });
    let game = pgn(&tags, &(shuffle + any(&CHESS_LINES, rng)));
    game.replace('*', any(&["1-0", "0-1", "1/2-1/2", "*"], rng))
}

fn random_go_game(rng: &mut SmallRng) -> String {
    format!(
        "(;SZ[{}]PB[{}]PW[{}]BR[{}]WR[{}]DT[{}]RE[{}]{}{})",
        any(&["9", "9", "19"], rng),
        any(&NAMES[..3], rng),
        any(&NAMES[2..], rng),
        any(&["3k", "6d"], rng),
        any(&["6d", "9p"], rng),
        any(&["1998", "2003-04-05"], rng),
        any(&["B+R", "W+1.5", "?"], rng),
        any(&["", "", "HA[2]AB[gg][cg]"], rng),
        any(&GO_LINES, rng),
    )
}

/// Both games, two board sizes, many repeats and an illegal game, in the folder `in`.
fn random_collection(rng: &mut SmallRng) -> Scratch {
    let scratch = Scratch::new();
    for name in ["in/a.pgn", "in/b.pgn"] {
        let games: String = (0..60).map(|_| random_chess_game(rng)).collect();
        scratch.write(name, games + &pgn(&[], "e4 e4"));
    }
    for name in ["in/b.sgf", "in/c.sgf"] {
        scratch.write(name, (0..70).map(|_| random_go_game(rng)).collect::<String>());
    }
    scratch
}

fn random_condition(rng: &mut SmallRng, index: usize) -> String {
    let condition = CONDITIONS[index % CONDITIONS.len()];
    if rng.random_bool(0.3) { condition.replacen('=', "!=", 1) } else { condition.into() }
}

fn open(scratch: &Scratch) -> Database {
    Database::open(&Input::new([scratch.path("in")])).unwrap()
}

fn places(games: &Database) -> Vec<(String, u64)> {
    games.iter().map(|game| (game.file().into(), game.game_index())).collect()
}

/// Writes the result folder of a command, or gives its error.
fn analyse(command: &str, input: &Input, scratch: &Scratch) -> Result<(), moveweave::Error> {
    let folder = scratch.path("ours");
    match command {
        "info" => moveweave::info(input, &Default::default())?.write(folder, TableFormat::Csv),
        "tree" => moveweave::tree(input, &TreeOptions::default())?.write(folder, TableFormat::Csv),
        _ => moveweave::network(input, &NetworkOptions::default())?.write(folder, TableFormat::Csv),
    }
}

#[test]
fn a_selection_gives_what_the_command_gives() {
    let rng = &mut SmallRng::seed_from_u64(13);
    let scratch = random_collection(rng);
    let path = scratch.path("in").display().to_string();
    let database = open(&scratch);

    let mut cases_with_repeats = 0;
    for case in 0..3 * CONDITIONS.len() {
        let mut conditions = vec![random_condition(rng, case)];
        if rng.random() {
            let other = rng.random_range(0..CONDITIONS.len());
            conditions.push(random_condition(rng, other));
        }

        let mut arguments = vec![path.as_str()];
        conditions.iter().for_each(|condition| arguments.extend(["--where", condition]));
        let in_turn = conditions.iter().try_fold(database.clone(), |games, it| games.select([it]));
        // The first condition may leave only games in which the second cannot hold.
        let selection = in_turn.or_else(|_| database.select(&conditions)).unwrap();

        let mut listed = Vec::new();
        let ours = moveweave::games(&selection.input(), &Default::default(), &mut listed);
        let theirs = scratch.run(&[&["games"], &arguments[..]].concat());
        assert_eq!(ours.is_ok(), theirs.status == 0, "{arguments:?}");
        assert_eq!(String::from_utf8(listed).unwrap(), theirs.stdout, "{arguments:?}");

        let mut input = selection.input();
        if rng.random_bool(0.25) {
            input.keep_repeats = true;
            arguments.push("--keep-repeats");
        }
        if rng.random_bool(0.25) {
            input.sample = Some(7);
            arguments.extend(["--sample", "7"]);
        }

        let command = ["info", "network", "tree"][case / CONDITIONS.len()];
        ["ours", "theirs"].iter().for_each(|of| _ = std::fs::remove_dir_all(scratch.path(of)));
        let theirs = scratch.run(&[&[command, "-o", "theirs"], &arguments[..]].concat());
        if let Err(error) = analyse(command, &input, &scratch) {
            // The games that lack a field are counted among those that each step was given.
            let error = error.to_string().replace("`where=", "--where ").replace('`', "");
            assert!(
                theirs.stderr.contains(error.split(';').next().unwrap()),
                "{error}\n{}",
                theirs.stderr
            );
            continue;
        }
        assert_eq!(theirs.status, 0, "{arguments:?}");
        assert_eq!(scratch.list("ours"), scratch.list("theirs"));
        for name in scratch.list("ours") {
            let [ours, theirs] = ["ours", "theirs"].map(|of| scratch.read(&format!("{of}/{name}")));
            assert_eq!(ours, theirs, "{name} of {command} {arguments:?}");
        }

        let summary: serde_json::Value = scratch.read("ours/summary.json").parse().unwrap();
        cases_with_repeats += usize::from(summary["input"]["repeats"] != 0);
    }
    assert!(cases_with_repeats > 50, "only {cases_with_repeats} cases had repeats");
}

#[test]
fn a_group_is_the_selection_of_its_value() {
    let scratch = random_collection(&mut SmallRng::seed_from_u64(1));
    let database = open(&scratch);

    let keys = "year month game size player black rank white_elo winner handicap moves speed \
                event file tag.ECO";
    for key in keys.split_whitespace() {
        let groups = database.group_by(key).unwrap();
        assert!(groups.len() > usize::from(key != "rank"), "{key}");

        let condition_key = if matches!(key, "year" | "month") { "date" } else { key };
        for (value, group) in groups {
            let selected = database.select([format!("{condition_key}={value}")]).unwrap();
            assert_eq!(places(&group), places(&selected), "{key} {value}");
        }
    }

    let years = database.group_by("year").unwrap();
    assert_eq!([&years[0].0, &years[1].0], [&GroupKey::Number(1998), &GroupKey::Number(2003)]);
    assert!(database.group_by("opening").is_err());
}

#[test]
fn a_sample_has_the_games_that_the_command_draws() {
    let scratch = Scratch::new();
    let database = Database::open(&Input::new([chess_sample()])).unwrap();
    let drawn: Vec<_> = database.sample(50, 3).iter().map(|game| game.game_index()).collect();

    let listed = scratch.games(&[&chess_sample(), "--sample", "50", "--seed", "3"]);
    assert_eq!(drawn, listed.iter().map(|game| game["game_index"].clone()).collect::<Vec<_>>());
}

#[test]
fn a_games_fields_and_positions() {
    let sgf = "(;SZ[5]PB[Ash]PW[Birch]BR[3k]DT[2003-04]RE[W+R]AB[ba];W[aa];B[ab];W[])";
    let database = Database::open(&Input::from_bytes("mine.sgf", sgf.as_bytes())).unwrap();
    let game = database.get(0).unwrap();
    assert_eq!(game.file(), "mine.sgf");
    assert_eq!(game.player(moveweave::Color::White), Some("Birch"));
    assert_eq!(game.rank(moveweave::Color::Black).unwrap(), "3k");
    assert_eq!(game.date().unwrap(), "2003-04");
    assert_eq!(game.winner(), Some(moveweave::Winner::White));
    assert_eq!(game.moves().map(|mv| mv.to_string()).collect::<Vec<_>>(), ["A5", "A4", "pass"]);

    let in_corner: Vec<_> = game.positions().map(|position| position.at("A5").unwrap()).collect();
    assert_eq!(in_corner, [None, Some('O'), None, None]);

    let captured = game.position(2).unwrap();
    assert_eq!(captured.to_string(), ".X...\nX....\n.....\n.....\n.....\n");
    assert_eq!(captured.legal_moves().len(), 23, "the corner is suicide, and the pass is legal");
    assert!(captured.at("F1").is_err());
    assert!(game.position(4).is_none() && database.get(1).is_none());
}

#[test]
fn a_networks_typed_values_are_those_of_the_tables() {
    let scratch = Scratch::new();
    for command in ["network", "rank", "spectrum"] {
        scratch.ok(&[command, &go_sample(), "--pattern", "square", "-o", command]);
    }
    let progress = Default::default();
    let square = moveweave::DefinitionOptions::default().pattern(Pattern::Square);
    let database = Database::open(&Input::new([go_sample()])).unwrap();
    let network = database.network(&square, &progress).unwrap();

    let nodes = scratch.table("network/nodes");
    assert!(network.nodes().map(|node| node.pattern).eq(column::<String>(&nodes, "pattern")));
    assert!(network.nodes().map(|node| node.count).eq(column::<u64>(&nodes, "count")));
    assert_eq!(network.find(&nodes[5]["pattern"]), network.nodes().nth(5));

    let links = scratch.table("network/links");
    assert!(network.links().map(|link| link.source).eq(column::<u32>(&links, "source")));
    assert!(network.links().map(|link| link.target).eq(column::<u32>(&links, "target")));
    assert!(network.links().map(|link| link.count).eq(column::<u64>(&links, "count")));

    let matrix = network.google_matrix(&Default::default()).unwrap();
    let rankings = matrix.rankings(&progress).unwrap();
    for row in scratch.table("rank/ranks") {
        let node = number(&row, "node") as usize;
        assert_near(rankings.pagerank()[node], number(&row, "pagerank"), 1e-12);
        assert_near(rankings.cheirank()[node], number(&row, "cheirank"), 1e-12);
        assert_near(rankings.hub()[node], number(&row, "hub"), 1e-12);
        assert_near(rankings.authority()[node], number(&row, "authority"), 1e-12);
    }

    let pairs = matrix.eigenpairs(moveweave::Count::Largest(4), &progress).unwrap();
    assert_eq!(pairs.len(), 4);
    for (pair, row) in pairs.iter().zip(scratch.table("spectrum/eigenvalues")) {
        assert_near(pair.value().re, number(&row, "re"), 1e-7);
        assert_near(pair.value().im, number(&row, "im"), 1e-7);
    }

    // The leading eigenvector is PageRank, at another scale.
    let leading = pairs[0].vector();
    let sum: f64 = leading.iter().map(|component| component.re).sum();
    for (component, &pagerank) in leading.iter().zip(rankings.pagerank()) {
        assert_near(component.re / sum, pagerank, 1e-7);
    }
}

#[test]
fn a_vertex_has_the_games_that_begin_with_its_moves() {
    let mut input = Input::new([chess_sample()]);
    input.keep_repeats = true;
    let database = Database::open(&input).unwrap();
    let lines: Vec<Vec<_>> = database.iter().map(|game| game.moves().collect()).collect();
    let tree = database.tree(moveweave::Symmetry::Fold).unwrap();

    let mut vertices = vec![tree.root()];
    for depth in 0..5 {
        assert_eq!(vertices.iter().map(|vertex| vertex.games()).sum::<usize>(), lines.len());
        for vertex in &vertices {
            let moves: Vec<_> = vertex.moves().collect();
            assert_eq!(moves.len(), depth);
            assert_eq!(
                vertex.games(),
                lines.iter().filter(|line| line.starts_with(&moves)).count()
            );
        }
        vertices = vertices.iter().flat_map(|vertex| vertex.children()).collect();
    }
}
