//! Bytes to text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Charset(pub(crate) &'static Encoding);

impl Charset {
    pub const UTF8: Self = Self(encoding_rs::UTF_8);

    fn guess(record: &[u8]) -> Self {
        // The moves after the last name would tell it nothing, and take most of its time.
        let last = record.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&record[..record.len().min(last + 16)], true);
        Self(detector.guess(None, Utf8Detection::Allow))
    }
}

impl FromStr for Charset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or_else(|| {
            "this is no charset's name; some are utf-8, utf-16le, windows-1252, windows-1251, gbk, \
             big5, shift_jis and euc-kr"
                .into()
        })
    }
}

/// Decodes the parts of one record. Its charset is guessed when the first part needs one.
pub struct Decoder<'a> {
    record: &'a [u8],
    charset: OnceCell<Charset>,
}

impl<'a> Decoder<'a> {
    pub fn new(record: &'a [u8], known: Option<Charset>) -> Self {
        Self { record, charset: known.map_or_else(OnceCell::new, OnceCell::from) }
    }

    pub fn decode<'b>(&self, part: &'b [u8]) -> Cow<'b, str> {
        let charset = match part.is_ascii() {
            true => Charset::UTF8,
            false => *self.charset.get_or_init(|| Charset::guess(self.record)),
        };
        charset.0.decode_without_bom_handling(part).0
    }
}
