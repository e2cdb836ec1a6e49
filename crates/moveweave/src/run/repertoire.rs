//! Reads the file of `--repertoire`.

use std::path::Path;

use moveweave_report::features::reading::ReadingReport;
use moveweave_report::words::{count, text_with_start};
use moveweave_review::PreparedRepertoire;
use moveweave_rules::GameKind;
use moveweave_store::KeptDetail;

use crate::{Error, Input};

pub(super) fn read_repertoire(
    input: &Input,
    path: &Path,
    kind: GameKind,
    reading: &mut ReadingReport,
) -> Result<PreparedRepertoire, Error> {
    // Chapters may share their main line and differ in their variations, so none counts as a copy.
    let file = Input {
        keep_repeats: true,
        strict: input.strict,
        charset: input.charset.clone(),
        progress: input.progress.clone(),
        kind: Some(kind),
        ..Input::new([path])
    };
    let (games, of_file) =
        file.load_with(KeptDetail::Notes).map_err(|it| it.after("the repertoire"))?;
    reading.add_second_input(of_file);

    let repertoire = PreparedRepertoire::of(games.selection());
    if repertoire.keys().len() < 2 {
        return Err(Error::input(format!("the repertoire {} has no moves", path.display())));
    }
    if let Some(first) = repertoire.broken_lines.first() {
        let lines = count(repertoire.broken_lines.len(), "line");
        let before = Some(text_with_start(first.play())).filter(|text| !text.is_empty());
        let place = before.map_or("at the start".into(), |line| format!("after {line}"));
        reading.warnings.push(format!(
            "in {lines}, the repertoire is used only up to an illegal move, a move out of turn or \
             a change of setup; the first case is {place}"
        ));
    }
    Ok(repertoire)
}
