//! Header bytes to text, when the declared charset is missing or wrong.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// Ranks, colours and results, which tell the charset of a header too short for statistics.
const GO_WORDS: &str = "段级級단급胜勝승黑黒흑白백";
const EAST_ASIAN: [&Encoding; 5] = [GBK, EUC_KR, SHIFT_JIS, BIG5, EUC_JP];
/// More text than this adds time and no certainty.
const SAMPLE_BYTES: usize = 4096;

/// The charset of one game's text.
#[derive(Debug, Clone, Copy)]
pub struct Charset(&'static Encoding);

impl Charset {
    pub const UTF8: Self = Self(UTF_8);

    /// Judges by the game's texts; `declared` is the label that the file gives, if any.
    pub fn detect<'a>(declared: Option<&[u8]>, texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut sample = Vec::new();
        for text in texts.into_iter().filter(|text| !text.is_ascii()) {
            if sample.len() >= SAMPLE_BYTES {
                break;
            }
            let first =
                text.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
            let text = &text[first..];
            // A control byte or space is never the second half of a character, so it is a safe end.
            let end = text.iter().skip(SAMPLE_BYTES).position(|&byte| byte <= b' ');
            sample.extend_from_slice(
                &text[..end.map_or(text.len().min(16 * SAMPLE_BYTES), |end| SAMPLE_BYTES + end)],
            );
            sample.push(b'\n');
        }
        if sample.is_empty() {
            Self::UTF8
        } else {
            Self(choose(declared.and_then(from_label), &sample))
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match std::str::from_utf8(bytes) {
            // Long UTF-8 sequences do not arise by chance, so a sound value outvotes damaged ones.
            Ok(text) if self.0 == UTF_8 || text.is_ascii() || is_plainly_utf8(text) => text.into(),
            _ => self.0.decode_without_bom_handling(bytes).0,
        }
    }
}

fn is_plainly_utf8(text: &str) -> bool {
    text.chars().all(|c| c.len_utf8() != 2) && text.contains(|c| GO_WORDS.contains(c))
}

fn from_label(label: &[u8]) -> Option<&'static Encoding> {
    let encoding = match label.trim_ascii().to_ascii_lowercase().as_slice() {
        b"cp932" | b"shiftjis" => SHIFT_JIS,
        b"cp936" | b"gb" | b"euc-cn" => GBK,
        b"cp949" | b"ks" | b"euckr" | b"uhc" => EUC_KR,
        b"cp950" => BIG5,
        label => Encoding::for_label_no_replacement(label)?,
    };
    Some(if encoding == GB18030 { GBK } else { encoding })
}

fn choose(declared: Option<&'static Encoding>, sample: &[u8]) -> &'static Encoding {
    let (mut long_sequences, mut short_sequences, mut invalid) = (0, 0, 0);
    for chunk in sample.utf8_chunks() {
        long_sequences += chunk.valid().chars().filter(|c| c.len_utf8() > 2).count();
        short_sequences += chunk.valid().chars().filter(|c| c.len_utf8() == 2).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    let fits = |encoding: &'static Encoding| !encoding.decode_without_bom_handling(sample).1;
    let declared_asian =
        declared.filter(|&encoding| EAST_ASIAN.contains(&encoding) && fits(encoding));
    if invalid == 0 && (long_sequences > 0 || declared_asian.is_none()) || long_sequences > invalid
    {
        return UTF_8;
    }
    let go_words = |encoding: &'static Encoding| {
        let text = encoding.decode_without_bom_handling(sample).0;
        text.chars().filter(|&c| GO_WORDS.contains(c)).count()
    };
    // Of equals the last wins: the declared charset, or else UTF-8.
    let candidates = EAST_ASIAN.into_iter().rev().chain([UTF_8]).chain(declared_asian);
    if let Some((1.., best)) =
        candidates.map(|encoding| (go_words(encoding), encoding)).max_by_key(|&(words, _)| words)
    {
        return best;
    }
    if let Some(declared) = declared_asian {
        return declared;
    }
    // Editors write Latin-1 into `CA` by default, so only another single-byte label is believed.
    if let Some(declared) =
        declared.filter(|&encoding| encoding.is_single_byte() && encoding != WINDOWS_1252)
    {
        return declared;
    }
    if has_only_accents(sample) {
        return if short_sequences > invalid { UTF_8 } else { WINDOWS_1252 };
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Western text has its high bytes one or two at a time, among more plain letters.
fn has_only_accents(sample: &[u8]) -> bool {
    let high = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let letters = sample.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    letters > high && sample.split(u8::is_ascii).all(|run| run.len() <= 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_back(
        encoding: &'static Encoding,
        declared: Option<&str>,
        texts: &[&str],
    ) -> Vec<String> {
        let bytes: Vec<_> = texts.iter().map(|text| encoding.encode(text).0).collect();
        let charset =
            Charset::detect(declared.map(str::as_bytes), bytes.iter().map(|text| &**text));
        bytes.iter().map(|text| charset.decode(text).into_owned()).collect()
    }

    #[test]
    fn each_charset_is_found_with_a_missing_or_wrong_label() {
        for (encoding, texts) in [
            (GBK, &["古力", "柯洁", "九段"][..]),
            (GBK, &["青松", "白杨"]),
            (BIG5, &["周俊勳", "林海峰", "九段"]),
            (BIG5, &["周俊勳", "許皓鋐", "台灣棋王戰"]),
            (SHIFT_JIS, &["井山 裕太", "山下 敬吾"]),
            (EUC_KR, &["이세돌", "박정환"]),
            (WINDOWS_1252, &["Lärche, Jörg", "Chêne, Zoé"]),
            (encoding_rs::WINDOWS_1251, &["Карпов, Анатолий", "Каспаров, Гарри"]),
            (UTF_8, &["Chêne", "柯洁"]),
        ] {
            for declared in [None, Some("UTF-8"), Some("ISO-8859-1"), Some(encoding.name())] {
                assert_eq!(read_back(encoding, declared, texts), texts, "{declared:?}");
            }
        }
    }

    #[test]
    fn a_damaged_name_leaves_the_rank_alone() {
        for encoding in [UTF_8, GBK, SHIFT_JIS] {
            let rank = encoding.encode("9段").0;
            let charset = Charset::detect(None, [&b"\xff\xe6\x88\xff\x81\xff\x90"[..], &rank]);
            assert_eq!(charset.decode(&rank), "9段");
        }
    }
}
