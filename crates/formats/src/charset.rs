//! Character sets, and the decoding of a record's bytes into text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Charset(pub(crate) &'static Encoding);

impl Charset {
    pub const UTF8: Self = Self(encoding_rs::UTF_8);

    fn guess(evidence: &[u8], declared: Option<Self>) -> Self {
        // The moves after the last name would tell the detector nothing, and take most of its time.
        let last = evidence.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&evidence[..evidence.len().min(last + 16)], true);
        let hint = declared.and_then(Self::country).map(str::as_bytes);
        Self(detector.guess(hint, Utf8Detection::Allow))
    }

    /// Returns the charset that a record's header names, as SGF's `CA` does.
    pub(crate) fn declared_as(label: &[u8]) -> Option<Self> {
        // Windows has its own numbers for the charsets of East Asia.
        let label = match label.to_ascii_lowercase().as_slice() {
            b"cp932" => b"shift_jis",
            b"cp936" => &b"gbk"[..],
            b"cp949" => b"euc-kr",
            b"cp950" => b"big5",
            _ => label,
        };
        Encoding::for_label_no_replacement(label).map(Self)
    }

    /// Returns the domain of a country that uses this charset, which the detector takes as a hint.
    fn country(self) -> Option<&'static str> {
        Some(match self.0.name() {
            "GBK" | "gb18030" => "cn",
            "Big5" => "tw",
            "Shift_JIS" | "EUC-JP" => "jp",
            "EUC-KR" => "kr",
            "windows-1251" | "KOI8-R" | "KOI8-U" | "IBM866" | "ISO-8859-5" => "ru",
            "windows-1250" => "cz",
            "ISO-8859-2" => "hu",
            "windows-1252" | "ISO-8859-15" => "fr",
            "windows-1253" | "ISO-8859-7" => "gr",
            "windows-1254" => "tr",
            "windows-1255" | "ISO-8859-8" => "il",
            "windows-1256" | "ISO-8859-6" => "sa",
            "windows-1257" | "ISO-8859-4" | "ISO-8859-13" => "lt",
            "windows-1258" => "vn",
            "windows-874" => "th",
            _ => return None,
        })
    }
}

impl FromStr for Charset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or_else(|| {
            "this is not a known encoding; try utf-8, utf-16le, windows-1252, windows-1251, gbk, \
             big5, shift_jis or euc-kr"
                .into()
        })
    }
}

/// A decoder for the texts of one record, which guesses the charset when a text first needs one.
///
/// Headers and notes each get a decoder of their own, so that a stray byte in a comment cannot
/// change the names.
pub struct TextDecoder<'a> {
    /// The text from which the charset is guessed.
    evidence: Cow<'a, [u8]>,
    declared: Option<Charset>,
    charset: OnceCell<Charset>,
}

impl<'a> TextDecoder<'a> {
    pub fn new(evidence: &'a [u8], known: Option<Charset>) -> Self {
        let charset = known.map_or_else(OnceCell::new, OnceCell::from);
        Self { evidence: evidence.into(), declared: None, charset }
    }

    /// Makes a decoder that guesses the charset from these texts alone.
    pub fn of_texts<'b>(texts: impl Iterator<Item = &'b [u8]>, known: Option<Charset>) -> Self {
        let non_ascii = texts.filter(|text| known.is_none() && !text.is_ascii());
        let evidence = Vec::from_iter(non_ascii.flat_map(|text| [text, b"\n"]).flatten().copied());
        Self { evidence: evidence.into(), ..Self::new(&[], known) }
    }

    /// Uses the charset that the record declares as a hint for the guess.
    #[must_use]
    pub fn declaring(self, declared: Option<Charset>) -> Self {
        Self { declared, ..self }
    }

    pub fn decode<'b>(&self, part: &'b [u8]) -> Cow<'b, str> {
        let charset = match part.is_ascii() {
            true => Charset::UTF8,
            false => *self.charset.get_or_init(|| Charset::guess(&self.evidence, self.declared)),
        };
        charset.0.decode_without_bom_handling(part).0
    }
}

/// Returns `text` with a line feed for each line break of any system.
pub fn with_line_feeds(text: &str) -> String {
    let mut lines = text.split('\r');
    let mut joined = String::with_capacity(text.len() + 2);
    joined.extend(lines.next());
    for line in lines {
        joined.push('\n');
        joined.push_str(line.strip_prefix('\n').unwrap_or(line));
    }
    joined
}
