//! Checks the rule by which two records are copies of one game, wherever the records come from.

use moveweave_formats::NeededFields;
use moveweave_formats::corpus::CorpusImporter;
use moveweave_store::clean::{CleaningDecisions, RecordDropReason};
use moveweave_store::{
    DedupAndSampling, FileSource, GameReader, GameSource, KeptDetail, ReadCounts, SampleSettings,
};
use moveweave_test_support::reading::{load, text_file};
use moveweave_test_support::{chess_sample, club_game, sgf_of};

/// Returns the moves of a sample game that has at least 70 plies.
fn long_game() -> Vec<String> {
    let sample = Some(SampleSettings { size: 1, seed: 0 });
    let games = load(GameReader {
        sources: vec![FileSource::Path(chess_sample().into())],
        conditions: vec!["moves=70..".parse().unwrap()],
        choice: DedupAndSampling { keep_repeats: true, sample, one_kind: false },
        ..GameReader::default()
    });
    let play = games.play(games.ids()[0]);
    play.moves.iter().map(|&mv| play.kind.move_text(mv)).collect()
}

fn files(source: FileSource, keep_repeats: bool) -> GameSource {
    let choice = DedupAndSampling { keep_repeats, ..DedupAndSampling::default() };
    GameSource::Files(GameReader { sources: vec![source], choice, ..GameReader::default() })
}

/// Returns the indices of the records that a reading passes on when it drops copies.
fn streamed(source: FileSource) -> Vec<u64> {
    let mut indices = Vec::new();
    let read = files(source, false).for_each(NeededFields::ALL, |record| {
        indices.push(record.game_index);
        Ok(())
    });
    read.unwrap();
    indices
}

fn cleaned(source: FileSource) -> (CleaningDecisions, ReadCounts) {
    CleaningDecisions::read(&files(source, false), &std::env::temp_dir()).unwrap()
}

/// Returns the indices of the records that count, having checked that every way to ask agrees.
#[track_caller]
fn counted(records: &str) -> Vec<u64> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in");
    std::fs::write(&path, records).unwrap();
    let file = || FileSource::Path(path.clone());
    let listed = streamed(file());

    let (all, _) = files(file(), true).load(KeptDetail::Notes).unwrap();
    let (chosen, _) = all.choose(DedupAndSampling::default());
    assert_eq!(Vec::from_iter(chosen.iter().map(|game| game.game_index())), listed, "a store");
    assert_eq!(cleaned(file()).1.selected, listed.len() as u64, "clean");

    #[cfg(unix)]
    {
        let pipe = folder.path().join("pipe");
        moveweave_test_support::make_pipe(&pipe);
        let (end, records) = (pipe.clone(), records.to_string());
        let writer = std::thread::spawn(move || std::fs::write(end, records));
        assert_eq!(streamed(FileSource::Path(pipe)), listed, "a pipe");
        writer.join().unwrap().unwrap();
    }

    let corpus = folder.path().join("corpus");
    let mut importer = CorpusImporter::open(&corpus).unwrap();
    let counts = files(file(), true).import(&mut importer).unwrap();
    importer.finish(&Default::default()).unwrap();
    drop(importer);
    assert_eq!(counts.repeats, (all.len() - listed.len()) as u64, "an import");
    assert_eq!(streamed(FileSource::Path(corpus)), listed, "a corpus");
    listed
}

#[test]
fn two_chess_records_are_one_game_or_two_as_the_rule_says() {
    let moves = long_game();
    let on_lichess = ["Site=https://lichess.org/aaaaaaaa", "Site=https://lichess.org/bbbbbbbb"];
    let draw = "Result=1/2-1/2;Date=2001.02.03";
    for (plies, [first, second], is_one_game) in [
        ([50, 50], ["Date=2001.02.03", "Date=2009.09.09;White=Other"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2001.??.??;White=Other"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2009.09.09"], true),
        ([50, 50], [draw, "Result=1/2-1/2;Date=2009.09.09;White=Other"], false),
        ([50, 50], ["", "White=?;Black=?"], true),
        ([50, 50], ["", "White=Cedar;Black=Damson"], false),
        ([50, 50], ["", "White=Birch, Una;Black=Ashby, Tom"], false),
        ([50, 50], ["Round=1", "Round=2"], false),
        ([50, 50], ["Round=1", "Round=1.3"], true),
        ([50, 50], ["Round=1", "Round=2;Event=Another"], true),
        ([50, 50], on_lichess, false),
        ([50, 50], [on_lichess[0], "Link=https://www.chess.com/game/live/1"], true),
        ([49, 49], ["Date=2003.??.??", "Date=2003.04.05;White=ASHBY,T;Black=Birch"], true),
        ([49, 49], ["White=Érable;Black=Ash", "White=Erable;Black=Ashby"], true),
        ([49, 49], ["Date=2003.04.06", "Date=2003.04.05"], false),
        ([49, 49], ["Time=10:00:00", "Time=10:05:00"], false),
        ([49, 49], ["Round=1", "Round=2;Event=Another"], false),
        ([49, 49], ["", "White=Other"], false),
        ([49, 49], ["Black=player101", "Black=player303"], false),
        ([49, 49], ["", "Black=Birch, Vera"], false),
        ([49, 49], ["", "Black=Birtsch, U."], true),
        ([50, 50], ["", "White=Tom Ashby;Black=Una Birch"], true),
        ([50, 50], ["", "White=T. Ashby;Black=Other"], true),
        ([49, 49], ["", "White=Ashcroft, Tom;Black=Birchall, Una"], false),
        ([49, 49], ["White=?", "White=?"], false),
        ([20, 60], ["Round=1", "Date=2003.04.05"], true),
        ([60, 55], ["", ""], true),
        ([19, 60], ["", ""], false),
        ([55, 60], ["Date=2003.04.06", "Date=2003.04.05"], false),
        ([55, 60], on_lichess, false),
        ([0, 0], ["Board=1;Site=Elmtown", "Site=Elmtown;Board=1"], true),
        ([0, 0], ["Board=1", "Board=2"], false),
    ] {
        let records = club_game(first, &moves[..plies[0]]) + &club_game(second, &moves[..plies[1]]);
        assert_eq!(counted(&records).len() == 1, is_one_game, "{records}");
    }
}

#[test]
fn a_result_comes_first_then_the_moves_then_the_notes_then_the_order() {
    let moves = long_game();
    let noted = |note: &str| {
        club_game("Result=1-0", &[&moves[..39], &[format!("{} {note}", moves[39])]].concat())
    };
    let worst_first = [
        club_game("Result=*", &moves),
        club_game("Result=1-0", &moves[..30]),
        noted(""),
        noted("{[%clk 0:01:00]}"),
        noted("{a plan}"),
        club_game("Result=1-0", &moves[..41]),
    ];
    for best in 1..worst_first.len() {
        let records = worst_first[..=best].concat() + &worst_first[best];
        assert_eq!(counted(&records), [best as u64]);
    }
}

#[test]
fn a_record_without_a_round_does_not_join_the_games_of_two_rounds() {
    let moves = long_game();
    for plies in [[60, 60, 60], [60, 30, 40], [30, 60, 60]] {
        let records = ["Result=1-0", "Round=1", "Round=2"].into_iter().zip(plies);
        let records: String =
            records.map(|(tags, plies)| club_game(tags, &moves[..plies])).collect();
        assert_eq!(counted(&records).len(), 2, "{plies:?}");
    }
}

#[test]
fn two_records_of_one_go_game_may_differ_in_a_tenth_of_their_moves() {
    // No stone of these is ever captured, so any of them can be moved.
    let point = |ply: usize, rows: [usize; 2]| {
        let column = "ABCDEFGHJKLMNOPQRST".chars().nth(ply / 2 % 19).unwrap();
        format!("{column}{}", rows[ply % 2] + ply / 38)
    };
    let with_changes = |changed: std::ops::Range<usize>| -> Vec<_> {
        (0..60)
            .map(|ply| point(ply, if changed.contains(&ply) { [7, 11] } else { [2, 16] }))
            .collect()
    };
    let mut reordered = with_changes(0..0);
    reordered[20..].chunks_mut(4).for_each(|four| four.swap(0, 2));

    let headers = "PB[Ash]PW[Birch]DT[2001-02-03]";
    for (other_headers, other, is_one_game) in [
        (headers, with_changes(30..36), true),
        (headers, reordered, true),
        (headers, with_changes(30..37), false),
        (headers, with_changes(19..20), false),
        ("PB[Ash]PW[Birch]DT[2001-02-04]", with_changes(30..31), false),
        ("PB[Ash]PW[Birchall]DT[2001-02-03]", with_changes(30..31), false),
    ] {
        let records =
            sgf_of(headers, &with_changes(0..0), false) + &sgf_of(other_headers, &other, true);
        assert_eq!(counted(&records).len() == 1, is_one_game, "{records}");
    }
    let records = [30..31, 0..0].map(|moved| sgf_of(headers, &with_changes(moved), false)).concat();
    let (cleaned, _) = cleaned(text_file(&records));
    assert_eq!(
        Vec::from_iter(cleaned.dropped().map(|record| record.reason)),
        [RecordDropReason::NearCopy]
    );
}

#[test]
fn many_games_of_one_opening_between_two_engines_find_their_own_copies() {
    let moves = long_game();
    let rounds = (0..20_000)
        .map(|round| club_game(&format!("Round={}", round / 2), &moves[..20 + round % 2]));
    let (_, counts) =
        files(text_file(&rounds.collect::<String>()), true).load(KeptDetail::Fields).unwrap();
    assert_eq!(counts.repeats, 10_000);
}
