//! The names of players: which are one player, and which are alike.

mod aliases;
mod roll_call;

pub use aliases::Aliases;
pub use roll_call::{RollCall, SoughtPlayer};

/// The first three letters or digits of a name, in lower case.
pub fn stem(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).take(3).flat_map(char::to_lowercase)
}

/// The words of a name, in lower case and without accents.
pub fn plain_words(name: &str) -> Vec<String> {
    let mut plain = String::with_capacity(name.len());
    for c in name.chars().flat_map(char::to_lowercase) {
        // Other scripts stay, as many of their characters would be spelt alike.
        let is_latin = matches!(c, 'à'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
        match deunicode::deunicode_char(c).filter(|_| is_latin) {
            Some(letters) => plain.push_str(letters),
            None => plain.push(c),
        }
    }
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(String::from).collect()
}

#[test]
fn accents_go_and_other_scripts_stay() {
    assert_eq!(plain_words("Hübner,R."), ["hubner", "r"]);
    assert_eq!(plain_words("Hu\u{308}bner"), ["hubner"]);
    assert_ne!(plain_words("王一"), plain_words("王毅"));
}
