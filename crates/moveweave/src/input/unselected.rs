//! The games that count when novelties are judged: the whole input, and any reference.

use std::path::PathBuf;

use moveweave_analysis::stream::spill_lines;
use moveweave_formats::sources::SavedPipe;
use moveweave_formats::{NeededFields, Record};
use moveweave_openings::{LinePlan, OtherGames, ShardPlan};
use moveweave_report::features::reading::InputReport;
use moveweave_rules::GameKind;
use moveweave_store::condition::Condition;
use moveweave_store::{GameSource, KeepTags};

use super::{Input, Purpose};
use crate::Error;
use crate::held::{MemoryInput, OrderedInput};
use crate::open_database::OpenDatabase;

impl Input {
    /// Returns this input with the contents of its pipes saved, and of those among `reference`, if
    /// novelties will take a second reading.
    pub(crate) fn for_novelties(&self, reference: &[PathBuf]) -> Result<Self, Error> {
        let mut input = self.clone();
        if self.selects_games()? || self.has_second(reference) {
            for path in self.paths.iter().chain(reference) {
                input.saved_pipes.extend(SavedPipe::of(path)?);
            }
        }
        Ok(input)
    }

    /// Whether the options can leave out games of the kind that is analysed.
    fn selects_games(&self) -> Result<bool, Error> {
        let conditions = self.parse_conditions("where", &self.conditions)?;
        Ok(self.sample.is_some() || !conditions.iter().all(Condition::is_of_kind))
    }

    /// Returns the real paths of an input on disk, if only some of its games are selected.
    pub(crate) fn partly_read_paths(&self) -> Result<Vec<PathBuf>, Error> {
        if !self.held.is_empty() || !self.selects_games()? {
            return Ok(Vec::new());
        }
        let on_disk =
            |path: &PathBuf| path.canonicalize().ok().filter(|it| it.is_file() || it.is_dir());
        Ok(self.paths.iter().map(on_disk).collect::<Option<_>>().unwrap_or_default())
    }

    /// Returns all games of this kind in the input, unless it selects them all. The input of a
    /// database is what it was opened from, for as long as those files exist.
    pub(crate) fn unselected(&self, kind: GameKind) -> Result<Option<Self>, Error> {
        let database = self.sole_database();
        let files = database.map_or(&[][..], |database| &database.origin.partly_read);
        let whole = if !files.is_empty() && files.iter().all(|path| path.exists()) {
            Self { paths: files.to_vec(), ..self.spelt_out() }
        } else if let Some(all) = database.and_then(|database| {
            let all = database.selection.whole_store(kind)?;
            Some(OpenDatabase::new(all, database.origin.clone(), database.conditions.clone()))
        }) {
            Self {
                held: vec![OrderedInput { paths_before: 0, held: MemoryInput::Games(all) }],
                ..self.clone()
            }
        } else if self.selects_games()? {
            self.clone()
        } else {
            return Ok(None);
        };
        // A fault in a game that is not selected is no reason to fail.
        Ok(Some(Self {
            conditions: Vec::new(),
            sample: None,
            strict: false,
            kind: Some(kind),
            ..whole
        }))
    }

    /// Reads the lines of the reference and of the whole input, unless the selection has them all.
    /// What there is to say of the reference is added to `reading`.
    pub(crate) fn other_games(
        &self,
        reference: &[PathBuf],
        kind: GameKind,
        plan: LinePlan,
        reading: &mut InputReport,
    ) -> Result<Option<OtherGames>, Error> {
        let reference = self.second(reference, kind);
        let whole = match self.unselected(kind)? {
            None if reference.is_none() => return Ok(None),
            whole => whole.unwrap_or_else(|| Self { kind: Some(kind), ..self.clone() }),
        };
        let mut source = None;

        let mut undated = Vec::new();
        if let Some(reference) = reference {
            let tally = reference.source(Purpose::Analysis)?.for_each(
                NeededFields::PLAY,
                |record: &Record| {
                    if record.game.facts.date.is_none() {
                        undated.push((record.file.clone(), record.game_index));
                    }
                    Ok(())
                },
            )?;
            reference.commonest_kind(&tally)?;
            reading.add_second_input(InputReport::of_analysis(&tally));
            let items = reference.game_items()?.into_iter().chain(whole.game_items()?).collect();
            let mut settings = whole.settings(Purpose::Analysis)?;
            // A game's copy in the reference must not count as an earlier game.
            settings.choice.keep_repeats = false;
            source = Some(GameSource::new(items, settings, KeepTags::No)?);
        }

        let source = source.map_or_else(|| whole.source(Purpose::Analysis), Ok)?;
        let (shares, _) = spill_lines(&source, ShardPlan { plan, credits: true })?;
        Ok(Some(OtherGames::new(shares, undated.iter().map(|(file, index)| (&**file, *index)))))
    }
}
