//! Drops the copies among stored games and draws a sample, exactly as a reading of files does.

use std::convert::Infallible;

use foldhash::HashSet;
use moveweave_rules::GameMoves;
use rayon::prelude::*;

use crate::copies::{DuplicateCandidate, DuplicateFinder, FoundDuplicates};
use crate::selector::GameSelector;
use crate::{DedupAndSampling, GameId, InputFileSummary, ReadCounts, SampleSettings, Selection};

impl Selection {
    /// Returns the games that `choice` leaves, and the counts that reading their files would give.
    pub fn choose(&self, choice: DedupAndSampling) -> (Self, ReadCounts) {
        let mut counts = ReadCounts {
            inputs: self.input_files(),
            matching: self.dropped_repeats,
            repeats: self.dropped_repeats,
            kinds: Default::default(),
            remarks: self.remarks(),
            copies: self.copies().into(),
            ..self.store().reading().clone()
        };

        let copies = counts.copies.clone();
        let mut dropped = copies.dropped.iter().peekable();
        let mut selector = GameSelector::new(choice);
        let mut ids = Vec::new();
        for (number, game) in (0..).zip(self.iter()) {
            let is_copy = dropped.next_if(|copy| copy.number == number).is_some();
            ids.extend(selector.offer(game.id(), game.kind(), is_copy, &mut counts));
        }
        ids.extend(selector.finish(&mut counts));

        let mut chosen = self.subset(ids);
        chosen.kind = counts.commonest_kind().unwrap_or(self.kind);
        (if choice.one_kind { chosen.of_kind(chosen.kind) } else { chosen }, counts)
    }

    /// Draws a sample from all kinds of game, after dropping the copies unless they are kept.
    pub fn sample(&self, sample: SampleSettings, keep_repeats: bool) -> Self {
        let (mut chosen, counts) =
            self.choose(DedupAndSampling { keep_repeats, sample: Some(sample), one_kind: false });
        chosen.dropped_repeats = counts.dropped_repeats();
        chosen
    }

    /// Returns these games without those that are copies of a game in `others`.
    pub fn without_copies_of(&self, others: &Self) -> Self {
        let opening = |play: GameMoves<'_>| play.folded_moves(GameMoves::DUPLICATE_PREFIX_PLIES);
        let openings = HashSet::from_iter(others.iter().map(|game| opening(game.play())));
        let ids = self.ids().par_iter().copied();
        let candidates =
            self.subset(ids.filter(|&id| openings.contains(&opening(self.play(id)))).collect());

        let copies = others.followed_by(&candidates).copies_of_first(others.len());
        let copies =
            HashSet::from_iter(copies.iter().map(|id| candidates.ids()[id.index() - others.len()]));
        self.retain(|game| !copies.contains(&game.id()))
    }

    /// Returns the later games that are copies of one of the first `count` games.
    pub fn copies_of_first(&self, count: usize) -> Vec<GameId> {
        // The record that is kept for a game may be a later one, which is then a copy too.
        let copies = self.copies();
        let pairs = copies.dropped.iter().map(|copy| [copy.kept as usize, copy.number as usize]);
        let shared = pairs.clone().filter(|pair| pair.iter().any(|&index| index < count));
        let shared = HashSet::from_iter(shared.map(|[kept, _]| kept));
        let members = pairs.filter(|[kept, _]| shared.contains(kept)).flatten();
        members.filter(|&index| index >= count).map(|index| self.ids()[index]).collect()
    }

    /// Finds the copies among these games, which are numbered by their index in the selection.
    fn copies(&self) -> FoundDuplicates {
        let possible = self.store().possible_copies();
        let mut rest = &possible[..];
        let selected = (0..).zip(self.ids()).filter_map(|(number, id)| {
            if rest.first()?.number < id.0 {
                rest = &rest[rest.partition_point(|signature| signature.number < id.0)..];
            }
            let signature = rest.first().filter(|next| next.number == id.0)?;
            Some(signature.with_location(number, id.0.into()))
        });

        let mut finder = DuplicateFinder::default();
        selected.for_each(|signature| finder.add(signature));
        let fetch = |location| DuplicateCandidate::of(&self.game(GameId(location as u32)));
        let Ok(copies) = finder.finish::<Infallible>(&|location| Ok(fetch(location)));
        copies
    }

    /// Returns each file on disk, with the number and the digest of its selected games.
    pub(crate) fn input_files(&self) -> Vec<InputFileSummary> {
        let reading = self.store().reading();
        // A sample that was drawn while reading leaves no record of which games each file gave.
        if reading.matching != self.store().len() as u64 {
            return reading.inputs.clone();
        }

        let digests = self.store().digests();
        let mut ids = self.ids().iter().peekable();
        let mut end_of_file = 0;
        let files = reading.inputs.iter().map(|file| {
            end_of_file += file.games;
            let mut selected = InputFileSummary { path: file.path.clone(), games: 0, digest: 0 };
            while let Some(id) = ids.next_if(|id| u64::from(id.0) < end_of_file) {
                selected.add(digests[id.index()]);
            }
            selected
        });
        files.collect()
    }
}
