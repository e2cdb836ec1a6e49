//! Decides whether one player name abbreviates another, as `Anand,V` does `Anand, Viswanathan`.

use self::NameAbbreviation::{Any, Initials, Unknown};
use super::{have_same_letters, plain_words};

/// A name that starts like more than this many others is too ambiguous to be given longer forms.
const MAX_LONGER_FORMS: usize = 2000;

/// One possible split of a player's name into a surname and given names, all folded.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ParsedPlayerName {
    /// The surname, without its spaces.
    surname: String,
    given: Vec<String>,
    abbreviation: NameAbbreviation,
}

/// The extent to which the given names in a player's name may be abbreviated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameAbbreviation {
    /// The surname cannot be identified, so the name abbreviates no other name.
    Unknown,
    /// Only initials are abbreviations: `Wang, Yu` is a full name, and `Wang, Y` is not.
    Initials,
    /// Any given name may be cut short, as in `Volokitin,And` and `Dreev, Al.`
    Any,
}

impl ParsedPlayerName {
    fn all_of(name: &str) -> Vec<Self> {
        let is_team = name.contains(['&', '/', '+', ':', ';']) || name.matches(',').count() > 1;
        if is_team {
            return Vec::new();
        }
        match name.split_once(',') {
            Some((surname, given)) => {
                let is_compact = !given.starts_with(' ') || given.ends_with('.');
                let abbreviation = if is_compact { Any } else { Initials };
                vec![Self::new(&plain_words(surname), &plain_words(given), abbreviation)]
            }
            None => Self::without_comma(&plain_words(name), name.contains('.')),
        }
    }

    fn without_comma(words: &[String], has_full_stop: bool) -> Vec<Self> {
        let leading = words.iter().take_while(|word| is_initial(word)).count();
        let trailing = words.iter().rev().take_while(|word| is_initial(word)).count();
        let before_trailing = words.len() - trailing;
        let last = words.len().saturating_sub(1);
        match () {
            _ if leading == words.len() => Vec::new(),
            // Without a full stop, a leading letter may be a surname, such as `O` or `I`.
            _ if leading > 0 && has_full_stop => {
                vec![Self::new(&words[leading..], &words[..leading], Initials)]
            }
            _ if before_trailing == 1 => {
                vec![Self::new(&words[..1], &words[1..], Initials)]
            }
            _ => {
                let splits = [words.split_at(1), (&words[last..], &words[..last])];
                splits.map(|(surname, given)| Self::new(surname, given, Unknown)).into()
            }
        }
    }

    fn new(surname: &[String], given: &[String], abbreviation: NameAbbreviation) -> Self {
        Self { surname: surname.concat(), given: given.to_vec(), abbreviation }
    }

    /// Returns whether this name is an abbreviation of `longer`.
    fn abbreviates(&self, longer: &Self) -> bool {
        let begins = |(short, long): (&String, &String)| {
            let may_be_cut = self.abbreviation == Any || is_initial(short);
            short == long || may_be_cut && long.starts_with(short.as_str())
        };
        // A number in a name distinguishes namesakes, so a name without it is no abbreviation.
        let is_numbered = longer.given.iter().any(|word| word.contains(char::is_numeric));
        // `Go` is not short for `Go Seigen`, and a nickname is not short for one with more words.
        let is_mere_word = self.given.is_empty() && longer.abbreviation == Unknown;

        self.abbreviation != Unknown
            && !is_numbered
            && !is_mere_word
            && self.surname == longer.surname
            && self.given != longer.given
            && self.given.len() <= longer.given.len()
            && self.given.iter().zip(&longer.given).all(begins)
    }

    fn first_given(&self) -> &str {
        self.given.first().map_or("", String::as_str)
    }
}

/// Returns whether two names have the same letters, or one abbreviates the other's given names.
pub fn agree(one: &str, other: &str) -> bool {
    have_same_letters(one, other) || {
        let others = ParsedPlayerName::all_of(other);
        let fits =
            |a: &ParsedPlayerName| others.iter().any(|b| a.abbreviates(b) || b.abbreviates(a));
        ParsedPlayerName::all_of(one).iter().any(fits)
    }
}

fn is_initial(word: &str) -> bool {
    word.len() == 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// An index of player names, sorted so that the longer forms of an abbreviated name are adjacent.
pub struct AbbreviatedNameIndex(Vec<(ParsedPlayerName, u32)>);

impl AbbreviatedNameIndex {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let parsed_names = (0..).zip(names).flat_map(|(player, name)| {
            ParsedPlayerName::all_of(name).into_iter().map(move |parsed| (parsed, player))
        });
        let mut parsed_names: Vec<_> = parsed_names.collect();
        parsed_names.sort_unstable();
        Self(parsed_names)
    }

    /// Returns the indices of the names that `name` abbreviates, in ascending order.
    pub fn longer_forms(&self, name: &str) -> Vec<u32> {
        let mut longer = Vec::new();
        for short in ParsedPlayerName::all_of(name) {
            let sought = (&short.surname, short.first_given());
            let start =
                self.0.partition_point(|(other, _)| (&other.surname, other.first_given()) < sought);
            let alike = self.0[start..].partition_point(|(other, _)| {
                other.surname == short.surname
                    && other.first_given().starts_with(short.first_given())
            });
            if alike <= MAX_LONGER_FORMS {
                let fitting =
                    self.0[start..][..alike].iter().filter(|(other, _)| short.abbreviates(other));
                longer.extend(fitting.map(|&(_, player)| player));
            }
        }
        longer.sort_unstable();
        longer.dedup();
        longer
    }
}

#[test]
fn what_is_short_for_what() {
    let is_short_for =
        |short, long| AbbreviatedNameIndex::new([long].into_iter()).longer_forms(short) == [0];
    for short in ["Anand,V", "Anand, V.", "Anand V", "V. Anand", "Anand,Vis", "Anand"] {
        assert!(is_short_for(short, "Anand, Viswanathan"), "{short}");
    }
    assert!(is_short_for("Carlsen,M", "Magnus Carlsen"));
    assert!(is_short_for("Miles, Anthony", "Miles, Anthony J"));
    for (short, long) in [
        ("Wang, Yu", "Wang, Yue"),
        ("Wang Yu", "Wang Yue"),
        ("Anand,V", "Anand,V2"),
        ("Anand,V", "Anand,V / Fritz"),
        ("Anand,N", "Anand, Viswanathan"),
        ("Go", "Go Seigen"),
        ("I Ryo", "Ichiriki Ryo"),
    ] {
        assert!(!is_short_for(short, long), "{short}");
    }
}

#[test]
fn names_agree_with_their_abbreviations_and_not_with_their_neighbours() {
    assert!(agree("Kramnik, Vladimir", "Kramnik,V") && agree("Érable, Zoé", "erable zoe"));
    assert!(!agree("player101", "player303") && !agree("Martin, Ada", "Marsh, Ada"));
}
