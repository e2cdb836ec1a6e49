//! Someone's own games, and a reference beside them.

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_openings::{Lines, Reference, Review, has_player};
use moveweave_report::results::player as view;
use moveweave_rules::{GameStore, TextPattern};
use moveweave_tree::Tree;
use serde::Serialize;

use super::{Symmetry, lines_of};
use crate::output::{Draft, Reading};
use crate::{Error, Input};

options! {
    /// Whose games to look at, and what to hold them against.
    pub struct PlayerOptions {
        /// Give this player's score by line and colour; any case, and * for any text
        #[flag(value_name = "NAME", help_heading = "Own games")]
        player: Option<String>,
        /// Show where each game leaves these games, and what they play there; repeatable
        #[flag(value_name = "INPUT", help_heading = "Own games")]
        reference: Vec<PathBuf>,
    }
}

impl PlayerOptions {
    /// The player's name as a pattern, if some game has it.
    pub(crate) fn find_player(&self, store: &GameStore) -> Result<Option<TextPattern>, Error> {
        let Some(name) = &self.player else { return Ok(None) };
        let pattern = TextPattern::new(name);
        if !has_player(store, &pattern) {
            return Err(Error::input(view::no_such_player(store, name)));
        }
        Ok(Some(pattern))
    }

    /// A warning, if the name fits more than one player.
    pub(crate) fn pooled_names(&self, store: &GameStore) -> Option<String> {
        view::warning_if_pooled(store, self.player.as_ref()?)
    }

    /// The reference's games of the same kind as `lines`.
    pub(crate) fn load_reference(
        &self,
        input: &Input,
        lines: &Lines,
    ) -> Result<Option<(Arc<Lines>, Reading)>, Error> {
        if self.reference.is_empty() {
            return Ok(None);
        }
        let loaded = input.elsewhere(&self.reference).of_kind(lines.kind()).load()?;
        let symmetry = if lines.is_folded() { Symmetry::Fold } else { Symmetry::Keep };
        Ok(Some((lines_of(loaded.store, symmetry)?, Reading::of_analysis(&loaded.tally))))
    }
}

pub(crate) struct Own {
    name: Option<String>,
    review: Arc<Review>,
    pub reading: Reading,
}

impl Own {
    pub fn study(
        input: &Input,
        options: &PlayerOptions,
        lines: &Lines,
        tree: &Tree,
        depth: usize,
    ) -> Result<Self, Error> {
        let pattern = options.find_player(&lines.store)?;
        let warnings = options.pooled_names(&lines.store).into_iter().collect();
        let mut reading = Reading { warnings, ..Reading::default() };
        let mut loaded = None;
        if let Some((reference, of_reference)) = options.load_reference(input, lines)? {
            reading = reading.with_side_input(of_reference);
            loaded = Some((reference.tree(), reference));
        }
        let reference = loaded.as_ref().map(|(tree, lines)| Reference { lines, tree });
        let review = Review::of(lines, tree, pattern.as_ref(), reference, depth);
        Ok(Self { name: options.player.clone(), review: Arc::new(review), reading })
    }

    pub fn section(&self, lines: &Lines) -> moveweave_report::Section {
        view::section(lines, self.name.as_deref(), &self.review)
    }

    pub fn add_to<S: Serialize>(&self, draft: &mut Draft<S>, lines: &Arc<Lines>) {
        draft.present(view::present(lines, self.name.as_deref(), &self.review));
    }
}
