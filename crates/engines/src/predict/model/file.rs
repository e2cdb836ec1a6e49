//! Reading and writing of a model's file. `docs/reference/model-format.md` describes the format.

use std::io::{self, BufRead, Read, Write};

use moveweave_rules::GameKind;

use super::{
    FirstStagePredictor, MoveRanker, PredictorFeatureLayouts, PredictorModel, QuantizedWeightRow,
    ShapeWeightTable, TrainingGameHashes, WIDTH, is_supported, nodes,
};
use crate::predict::features::MoveFeatureLayout;

/// The current version of the model file. Weights are only valid for the features that they were
/// learnt with, so any change to a feature makes a new format, and the old features must stay.
pub const MODEL_FORMAT: u32 = 2;
/// The version of the model file that ends before the list of training games.
const FORMAT_WITHOUT_GAMES: u32 = 1;
/// The most training games that a model file may list, which would take a gigabyte.
const MOST_TRAINING_GAMES: usize = 1 << 27;
const MAGIC: &[u8; 16] = b"moveweave model\n";
/// The number that stands for chess in place of a Go board's size.
const CHESS: u32 = 0;

#[derive(Debug, thiserror::Error)]
pub enum ModelFileError {
    #[error("it is not a moveweave model")]
    Foreign,
    #[error("it has model format {0}, and this version reads only up to {MODEL_FORMAT}")]
    Newer(u32),
    #[error("it is damaged ({0})")]
    Damaged(String),
}

impl From<io::Error> for ModelFileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Damaged("cut short".into()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl PredictorModel {
    pub fn write(&self, mut file: impl Write) -> io::Result<()> {
        file.write_all(MAGIC)?;
        let format =
            if self.training_games.is_some() { MODEL_FORMAT } else { FORMAT_WITHOUT_GAMES };
        file.write_all(&format.to_le_bytes())?;

        let mut body = zstd::Encoder::new(file, 1)?;
        body.include_checksum(true)?;
        write_words(&mut body, [self.kind.size().map_or(CHESS, u32::from)])?;
        write_words(&mut body, self.communities.iter().map(|&community| community.into()))?;
        let factors = &self.screen.factors[..PredictorFeatureLayouts::of(self.kind).screen.rows];
        write_words(&mut body, factors.iter().map(|factor| factor.to_bits()))?;
        for ranker in [&self.patterns, &self.network] {
            let pairs = ranker.rows.iter().flat_map(|row| row.0.as_chunks().0);
            write_words(&mut body, pairs.map(|&pair| pack(pair)))?;
            write_words(&mut body, ranker.shapes.slots.iter().copied())?;
        }
        if let Some(TrainingGameHashes(fingerprints)) = &self.training_games {
            let halves = fingerprints.iter().flat_map(|&it| [it as u32, (it >> 32) as u32]);
            write_words(&mut body, halves)?;
        }
        body.finish()?.flush()
    }

    pub fn read(mut file: impl BufRead) -> Result<Self, ModelFileError> {
        let mut magic = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if !MAGIC.starts_with(&magic) {
            return Err(ModelFileError::Foreign);
        }
        let format = match read_word(&mut file)? {
            known @ 1..=MODEL_FORMAT => known,
            0 => return Err(damaged("format 0")),
            newer => return Err(ModelFileError::Newer(newer)),
        };

        let mut body = zstd::Decoder::with_buffer(file)?;
        let mut model = Self::read_body(&mut body)?;
        if format != FORMAT_WITHOUT_GAMES {
            model.training_games = Some(read_training_games(&mut body)?);
        }
        // Reading to the end also verifies the checksum, which comes last.
        require(body.read(&mut [0])? == 0, "it has extra data at its end")?;
        Ok(model)
    }

    fn read_body(body: &mut impl Read) -> Result<Self, ModelFileError> {
        let kind = match read_words(body, |count| count == 1)?[0] {
            CHESS => GameKind::Chess,
            size => u8::try_from(size)
                .ok()
                .and_then(|size| GameKind::from_parts("go", Some(size)))
                .filter(|&kind| is_supported(kind))
                .ok_or_else(|| damaged("an impossible board"))?,
        };
        let layouts = PredictorFeatureLayouts::of(kind);

        let communities = read_words(body, |count| count == nodes(kind))?;
        require(communities.iter().all(|&community| community < 64), "an impossible community")?;

        let factors = read_words(body, |count| count == layouts.screen.rows)?;
        let factors: Vec<_> = factors.into_iter().map(f32::from_bits).collect();
        let possible = FirstStagePredictor::FACTORS;
        require(factors.iter().all(|odds| possible.contains(odds)), "impossible odds")?;

        Ok(Self {
            kind,
            communities: communities.into_iter().map(|community| community as u8).collect(),
            screen: FirstStagePredictor::new(factors),
            patterns: read_ranker(body, layouts.patterns)?,
            network: read_ranker(body, layouts.network)?,
            training_games: None,
        })
    }
}

fn read_ranker(
    body: &mut impl Read,
    layout: MoveFeatureLayout,
) -> Result<MoveRanker, ModelFileError> {
    let pairs = read_words(body, |count| count == WIDTH / 2 * MoveRanker::rows_for(&layout))?;
    let numbers: Vec<_> = pairs.into_iter().flat_map(unpack).collect();
    let rows = numbers.as_chunks().0.iter().copied().map(QuantizedWeightRow).collect();

    let is_size =
        |count: usize| count.is_power_of_two() && ShapeWeightTable::SLOTS.contains(&count);
    let slots = read_words(body, is_size)?;
    Ok(MoveRanker { layout, rows, shapes: ShapeWeightTable { slots } })
}

fn read_training_games(body: &mut impl Read) -> Result<TrainingGameHashes, ModelFileError> {
    let words = read_words(body, |count| count % 2 == 0 && count / 2 <= MOST_TRAINING_GAMES)?;
    let pairs = words.as_chunks().0.iter();
    let fingerprints =
        Vec::from_iter(pairs.map(|&[low, high]| u64::from(high) << 32 | u64::from(low)));
    require(fingerprints.is_sorted(), "its games are out of order")?;
    Ok(TrainingGameHashes(fingerprints))
}

fn pack([low, high]: [i16; 2]) -> u32 {
    u32::from(high as u16) << 16 | u32::from(low as u16)
}

fn unpack(word: u32) -> [i16; 2] {
    [word as i16, (word >> 16) as i16]
}

/// Writes the number of words, and then the words.
fn write_words(body: &mut impl Write, words: impl IntoIterator<Item = u32>) -> io::Result<()> {
    let words: Vec<_> = words.into_iter().map(u32::to_le_bytes).collect();
    body.write_all(&(words.len() as u32).to_le_bytes())?;
    body.write_all(words.as_flattened())
}

fn read_word(file: &mut impl Read) -> io::Result<u32> {
    let mut word = [0; 4];
    file.read_exact(&mut word)?;
    Ok(u32::from_le_bytes(word))
}

/// Reads a count and that many words. The count is checked before any memory is allocated.
fn read_words(
    body: &mut impl Read,
    is_count: impl Fn(usize) -> bool,
) -> Result<Vec<u32>, ModelFileError> {
    let count = read_word(body)? as usize;
    require(is_count(count), "a table has the wrong length")?;
    let mut words = vec![[0; 4]; count];
    body.read_exact(words.as_flattened_mut())?;
    Ok(words.into_iter().map(u32::from_le_bytes).collect())
}

fn require(holds: bool, damage: &str) -> Result<(), ModelFileError> {
    if holds { Ok(()) } else { Err(damaged(damage)) }
}

fn damaged(damage: &str) -> ModelFileError {
    ModelFileError::Damaged(damage.into())
}
