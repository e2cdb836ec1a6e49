//! The games behind a history that was made from files, for the few that are shown and for the
//! table of all novelties.

use std::io;

use moveweave_formats::Record;
use moveweave_rules::{Game, GameKind, Move};
use moveweave_store::Selection;
use moveweave_store::scores::Pairing;
use rayon::prelude::*;

use crate::partition::{Batch, Credit};
use crate::workers::{Message, MessageHandle, Spill, WorkerError, append, take, transposed};
use crate::{GameTime, LinePlan, LineShard, Lines};

/// So many lines come back at once, unless that makes too many runs.
const LINES_A_RUN: usize = 100_000;
const MOST_RUNS: usize = 512;

pub(super) struct Archive {
    pub kind: GameKind,
    pub plan: LinePlan,
    pub shares: Vec<KeptShare>,
}

/// The lines and the credits of a share, on this machine.
pub(super) struct KeptShare {
    pub first_line: usize,
    pub count: usize,
    pub lines: MessageHandle,
    pub credits: MessageHandle,
}

/// A line of a [`KeptShare`] with all that is known of it.
pub(super) struct KeptLine<'a> {
    pub moves: &'a [Move],
    pub pairing: Pairing,
    pub credit: Credit<'a>,
}

/// A line on its way to its run: its place among those wanted, its credit, whether it is swapped,
/// and its moves.
type Entry<'a> = (u32, Credit<'a>, bool, Vec<Move>);

impl Archive {
    /// Gives `receive` these lines, which differ, in their order and in runs that are numbered from
    /// 0. They are sorted into the runs in one pass, however many they are.
    pub fn fetch(
        &self,
        wanted: &mut dyn ExactSizeIterator<Item = u32>,
        receive: &mut dyn FnMut(Lines) -> io::Result<()>,
    ) -> io::Result<()> {
        let run_length = LINES_A_RUN.max(wanted.len().div_ceil(MOST_RUNS));
        let runs = wanted.len().div_ceil(run_length).max(1);
        let mut places = vec![u32::MAX; self.shares.iter().map(|share| share.count).sum()];
        wanted.zip(0..).for_each(|(line, place)| places[line as usize] = place);

        let spill = Spill::default();
        let pieces = self.shares.par_iter().map(|share| {
            let places = &places[share.first_line..][..share.count];
            let pieces = share.sorted_into_runs(places, run_length, runs)?;
            pieces.into_iter().map(|piece| spill.put(piece)).collect()
        });
        let pieces = pieces.collect::<Result<_, WorkerError>>().map_err(io::Error::other)?;
        transposed(pieces)
            .iter()
            .try_for_each(|run| receive(self.lines_of(run).map_err(io::Error::other)?))
    }

    fn lines_of(&self, run: &[MessageHandle]) -> Result<Lines, WorkerError> {
        let pieces = run.iter().map(|piece| piece.open()).collect::<Result<Vec<_>, _>>()?;
        let mut entries = Vec::<Entry<'_>>::new();
        for mut piece in pieces.iter().map(AsRef::<[u8]>::as_ref) {
            while !piece.is_empty() {
                entries.push(take(&mut piece)?);
            }
        }
        entries.sort_unstable_by_key(|&(place, ..)| place);

        let records = entries.into_iter().map(|(_, credit, is_swapped, moves)| {
            let mut game = Game::new(self.kind, moves);
            [game.black, game.white] = credit.players.map(|name| name.map(String::from));
            game.facts.date = credit.date();
            if is_swapped {
                game.first_player = !game.first_player;
            }
            Record {
                file: credit.file.unwrap_or_default().into(),
                game_index: credit.game_index,
                game,
            }
        });
        Ok(Lines::new(Selection::from_records(self.kind, records), self.plan))
    }
}

impl KeptLine<'_> {
    pub fn is_of_same_game(&self, other: &Self) -> bool {
        let record = |line: &Self| (line.credit.game_index, line.pairing.lot, line.credit.file);
        record(self) == record(other)
    }

    pub fn dating(&self) -> GameTime {
        GameTime { date: self.credit.date(), time: self.credit.time(), lot: self.pairing.lot }
    }
}

impl KeptShare {
    /// Fetches the shares that lie on a cluster, so that they outlast its workers.
    pub fn all(shares: &[LineShard]) -> Result<Vec<Self>, WorkerError> {
        let spill = Spill::default();
        let keep = |parcel: &MessageHandle| match parcel.is_remote() {
            true => spill.put(parcel.open()?.into_owned()),
            false => Ok(parcel.clone()),
        };
        let mut next_line = 0;
        let kept = shares.iter().map(|share| {
            let count = share.count as usize;
            next_line += count;
            let first_line = next_line - count;
            Ok(Self {
                first_line,
                count,
                lines: keep(&share.lines)?,
                credits: keep(&share.credits)?,
            })
        });
        kept.collect()
    }

    /// Shows `receive` all its lines.
    pub fn visit(&self, receive: impl FnOnce(&[KeptLine<'_>])) -> Result<(), WorkerError> {
        let batch = Batch::open(std::slice::from_ref(&self.lines))?;
        let credits = self.credits.open()?;
        let lines = batch.iter().zip(Credit::all(&credits)).map(|((line, moves), credit)| {
            Ok(KeptLine { moves, pairing: line.pairing, credit: credit? })
        });
        receive(&lines.collect::<Result<Vec<_>, WorkerError>>()?);
        Ok(())
    }

    /// `places` has `u32::MAX` for a line that is not wanted.
    fn sorted_into_runs(
        &self,
        places: &[u32],
        run_length: usize,
        runs: usize,
    ) -> Result<Vec<Message>, WorkerError> {
        let mut pieces = vec![Message::new(); runs];
        if places.iter().all(|&place| place == u32::MAX) {
            return Ok(pieces);
        }
        let lines = Batch::open(std::slice::from_ref(&self.lines))?;
        let credits = self.credits.open()?;
        for ((&place, (line, moves)), credit) in
            places.iter().zip(lines.iter()).zip(Credit::all(&credits))
        {
            if place != u32::MAX {
                let piece = &mut pieces[place as usize / run_length];
                *piece = append(&(place, credit?, line.is_swapped, moves), std::mem::take(piece));
            }
        }
        Ok(pieces)
    }
}
