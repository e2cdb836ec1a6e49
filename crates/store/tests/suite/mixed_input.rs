//! Checks that stored games and a file together give what two files give.

use moveweave_store::{
    DedupAndSampling, FileOrStoredGames, FileSource, GameReader, GameSource, GameView, KeptDetail,
    SampleSettings,
};
use moveweave_test_support::club_game;
use moveweave_test_support::reading::load;

/// Writes one game for each round, and then a game with an illegal move.
fn rounds(rounds: impl Iterator<Item = usize>, result: &str) -> String {
    let game = |round: usize| {
        let first = if round.is_multiple_of(3) { "d4" } else { "e4" };
        club_game(&format!("Round={round};Result={result}"), &[first, "e6"].map(String::from))
    };
    rounds.map(game).collect::<String>() + &club_game("", &["e5".into()])
}

#[test]
fn a_selection_and_a_file_give_the_games_copies_and_counts_of_two_files() {
    let folder = tempfile::tempdir().unwrap();
    // Each file repeats one game, and ten games are in both. Only the second has results.
    let texts = [rounds((1..=40).chain([7]), "*"), rounds((31..=60).chain([50]), "1-0")];
    let files = [0, 1].map(|index| {
        let path = folder.path().join(format!("{index}.pgn"));
        std::fs::write(&path, &texts[index]).unwrap();
        FileSource::Path(path)
    });
    let usual = DedupAndSampling::default();
    let every_game = DedupAndSampling { keep_repeats: true, ..usual };
    let sampled = DedupAndSampling { sample: Some(SampleSettings { size: 25, seed: 1 }), ..usual };
    let item = |index: usize, is_stored: bool| {
        let source = files[index].clone();
        if !is_stored {
            return FileOrStoredGames::File(source);
        }
        let reader = GameReader { sources: vec![source], choice: every_game, ..Default::default() };
        FileOrStoredGames::Stored(load(reader))
    };

    for (choice, condition, selected, repeats) in [
        (usual, None, 60, 12),
        (every_game, None, 72, 12),
        (sampled, None, 25, 12),
        (usual, Some("opening=d4"), 20, 3),
    ] {
        let read = |are_stored: [bool; 2]| {
            let items = vec![item(0, are_stored[0]), item(1, are_stored[1])];
            let conditions = Vec::from_iter(condition.map(|text| text.parse().unwrap()));
            let reader = GameReader { choice, conditions, ..GameReader::default() };
            let source = GameSource::new(items, reader, KeptDetail::Notes).unwrap();
            let (games, counts) = source.load(KeptDetail::Notes).unwrap();
            assert_eq!([counts.selected, counts.repeats], [selected, repeats], "{are_stored:?}");

            let mut skips = Vec::new();
            let listed = counts.skips.for_each_batch(|batch| {
                skips.extend(batch.iter().map(ToString::to_string));
                Ok(())
            });
            listed.unwrap();
            assert_eq!(skips.len(), 2);
            let records = Vec::from_iter(games.iter().map(GameView::into_record));
            let totals = [counts.files, counts.games, counts.moves, counts.matching];
            (
                records,
                counts.copies().dropped.clone(),
                totals,
                counts.input_files(),
                counts.kinds,
                counts.skipped,
                skips,
            )
        };
        let of_files = read([false, false]);
        for are_stored in [[true, false], [false, true], [true, true]] {
            assert_eq!(read(are_stored), of_files, "{are_stored:?} {choice:?} {condition:?}");
        }
    }
}
