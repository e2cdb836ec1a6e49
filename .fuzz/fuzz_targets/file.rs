//! Fuzzes the reading of a whole file, including archives, compression and Parquet.

#![no_main]

use moveweave_formats::NeededFields;
use moveweave_store::{DedupAndSampling, FileSource, GameReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("moveweave-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let reader = GameReader {
        sources: vec![FileSource::Path(path.clone())],
        choice: DedupAndSampling { keep_repeats: true, ..DedupAndSampling::default() },
        ..GameReader::default()
    };
    let mut games = 0;
    let mut count = |_: &_| {
        games += 1;
        Ok(())
    };
    if let Ok(tally) = reader.for_each(NeededFields::ALL, &mut count) {
        assert_eq!(tally.selected, games);
    }
    std::fs::remove_file(path).unwrap();
});
