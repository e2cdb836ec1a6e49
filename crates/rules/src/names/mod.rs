//! Compares player names, to decide which belong to one player and which are merely similar.

mod abbreviation;
mod aliases;
mod lookup;
pub(crate) mod pattern;

use std::collections::BTreeSet;

pub use abbreviation::{AbbreviatedNameIndex, agree};
pub use aliases::PlayerAliases;
pub use lookup::{GamesPerPlayerName, PlayerLookupResult, PlayerNameIndex, nearest_words};
use unicode_normalization::UnicodeNormalization;

/// Folds a text: returns it in lower case, without accents, and in one Unicode normal form.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let mut plain = String::with_capacity(text.len());
    for c in text.nfkd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase).nfc() {
        // Letters such as `ø` have no separate accent, so they are transliterated. Other scripts
        // are kept, since many of their characters would be transliterated alike.
        let is_latin = matches!(c, 'ß'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}' | '‘' | '’');
        match deunicode::deunicode_char(c).filter(|_| is_latin) {
            Some(letters) => plain.push_str(letters),
            None => plain.push(if c == 'ς' { 'σ' } else { c }),
        }
    }
    plain
}

/// Returns the words of a name, folded.
pub fn plain_words(name: &str) -> Vec<String> {
    let plain = fold(name);
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(String::from).collect()
}

/// Returns the letters and digits of a name, folded.
fn letters(name: &str) -> String {
    fold(name).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Returns whether two texts are equal but for case, accents, spaces and punctuation.
pub fn have_same_letters(one: &str, other: &str) -> bool {
    one == other || letters(one) == letters(other)
}

/// Returns whether two names cannot belong to one player, because their numbers differ, as in
/// `player101` and `player303`, or because the initials after their commas differ.
pub fn contradict(one: &str, other: &str) -> bool {
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    let number = |name| Some(digits(name)).filter(|digits| !digits.is_empty());
    let initial = |name: &str| letters(name.split_once(',')?.1).chars().next();
    number(one).zip(number(other)).is_some_and(|(one, other)| one != other)
        || initial(one).zip(initial(other)).is_some_and(|(one, other)| one != other)
}

/// Returns whether two names may differ only in word order, as `Una Birch` and `Birch, U` do: they
/// have the same words, or one ends with the word that the other starts with.
pub fn may_be_reordered(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| {
        Vec::from_iter(name.split([' ', ',']).map(letters).filter(|word| word.len() > 1))
    });
    !one.is_empty()
        && !other.is_empty()
        && (one.first() == other.last()
            || one.last() == other.first()
            || BTreeSet::from_iter(&one) == BTreeSet::from_iter(&other))
}

/// The first three letters or digits of a folded player name, packed into one integer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayerNamePrefix(u64);

impl PlayerNamePrefix {
    const LETTERS: usize = 3;

    /// Returns the prefix of a name, or `None` if the name has no letter or digit.
    #[inline]
    pub fn of(name: &str) -> Option<Self> {
        let pack = |code: u64, letter: char| code << 21 | u64::from(letter);
        let code = match name.as_bytes().first_chunk::<{ Self::LETTERS }>() {
            Some(start) if start.iter().all(u8::is_ascii_alphanumeric) => {
                start.iter().map(|byte| char::from(byte.to_ascii_lowercase())).fold(0, pack)
            }
            _ if name.is_ascii() => {
                let letters = name.chars().filter(char::is_ascii_alphanumeric).take(Self::LETTERS);
                letters.map(|letter| letter.to_ascii_lowercase()).fold(0, pack)
            }
            _ => letters(name).chars().take(Self::LETTERS).fold(0, pack),
        };
        (code != 0).then_some(Self(code))
    }

    pub fn bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

#[test]
fn accents_go_and_other_scripts_stay() {
    assert_eq!(plain_words("Hübner,R."), ["hubner", "r"]);
    assert_eq!(plain_words("Hu\u{308}bner"), ["hubner"]);
    assert_eq!(fold("Løkke Weiß İlker Ｇｏ"), "lokke weiss ilker go");
    assert_eq!(fold("\u{110b}\u{1175}"), "이");
    assert_ne!(plain_words("王一"), plain_words("王毅"));
    assert_eq!(PlayerNamePrefix::of("É. Rable"), PlayerNamePrefix::of("Erable"));
}
