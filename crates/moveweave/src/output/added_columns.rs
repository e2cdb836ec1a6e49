//! The columns that `games --add` puts after a game's own fields.

use std::collections::HashMap;

use moveweave_formats::GameRecord;
use moveweave_formats::table::TableColumns;
use moveweave_openings::EarlierGames;
use moveweave_store::{GameSource, GameView, KeptDetail, OpeningClassification};

use crate::input::ReadPurpose;
use crate::options::refuse_ignored;
use crate::{Error, GamesOptions, Input};

#[derive(Clone, Copy, PartialEq)]
enum AddedColumn {
    Opening(OpeningClassification),
    NoveltyPly,
    IsRepeat,
}

/// The added columns of a listing, with what they need to know about all its games.
pub(crate) struct AddedColumns {
    columns: Vec<AddedColumn>,
    history: Option<EarlierGames>,
    pub warnings: Vec<String>,
    novelty_depth: usize,
    /// The hash of each record that is a copy, and whether an equal record is kept and still to
    /// come.
    copies: HashMap<u64, bool>,
}

impl AddedColumn {
    fn named(name: &str) -> Result<Self, String> {
        match &*name.to_ascii_lowercase() {
            "novelty_ply" => Ok(Self::NoveltyPly),
            "is_repeat" => Ok(Self::IsRepeat),
            lower => match OpeningClassification::named(lower) {
                Some(opening) => opening.map(Self::Opening),
                None => Err(format!(
                    "there is no column '{name}'; choose from eco, opening_name, line:N, \
                     novelty_ply and is_repeat"
                )),
            },
        }
    }
}

impl AddedColumns {
    /// Reads the input for the columns that need it, and returns it so that it can be read again.
    pub fn prepare(input: &Input, options: &GamesOptions) -> Result<(Self, Input), Error> {
        let mut columns = Vec::new();
        for name in crate::options::listed_names(&options.add) {
            let column = AddedColumn::named(name).map_err(Error::in_option("add"))?;
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        let [has_novelties, has_repeats] =
            [AddedColumn::NoveltyPly, AddedColumn::IsRepeat].map(|it| columns.contains(&it));
        if !has_novelties {
            refuse_ignored(options, &["order", "depth", "reference"], "without `add=novelty_ply`")?;
            input.require_no_second()?;
        }

        let history = &options.history;
        let mut input =
            Input { drops_repeats: input.drops_repeats || options.drop_repeats, ..input.clone() };
        if has_novelties || has_repeats {
            input = input.with_pipes_saved(&history.reference)?;
        }
        let mut warnings = Vec::new();
        let earlier =
            || input.earlier_games(history, history.depth, ReadPurpose::Listing, &mut warnings);
        let added = Self {
            columns,
            history: has_novelties.then(earlier).transpose()?,
            warnings,
            novelty_depth: history.depth,
            copies: match has_repeats && !input.drops_repeats {
                true => {
                    copies(&Input { sample: None, ..input.clone() }.source(ReadPurpose::Listing)?)?
                }
                false => HashMap::default(),
            },
        };
        Ok((added, input))
    }

    /// Returns the columns for the next games of the listing.
    pub fn of(&mut self, records: &[GameRecord]) -> TableColumns {
        let mut table = TableColumns::of(records);
        for column in &self.columns {
            table = match column {
                AddedColumn::Opening(opening) => {
                    table.field(&opening.to_string(), |record| opening.of(record))
                }
                AddedColumn::NoveltyPly => table.field("novelty_ply", |record| {
                    let counts = self.history.as_ref()?.of_game(record)?;
                    EarlierGames::novelty_ply(&counts, self.novelty_depth)
                }),
                AddedColumn::IsRepeat => table.field("is_repeat", |record| {
                    let is_kept = self.copies.get_mut(&record.record_hash()).map(std::mem::take);
                    is_kept == Some(false)
                }),
            };
        }
        table.done()
    }
}

fn copies(source: &GameSource) -> Result<HashMap<u64, bool>, Error> {
    let (games, _) = source.load(KeptDetail::Fields)?;
    let ids = games.ids();
    let hash = |index: u32| games.game(ids[index as usize]).record_hash();
    let mut copies = HashMap::default();
    for copy in &games.copies().dropped {
        *copies.entry(hash(copy.number)).or_default() |= hash(copy.number) == hash(copy.kept);
    }
    Ok(copies)
}
