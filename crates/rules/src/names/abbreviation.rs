//! Which names are short for which.

use super::plain_words;

/// A name that starts like more than this many others is short for several, whatever they are.
const MOST_LONGER_FORMS: usize = 2000;

/// One way to take a name apart, in plain words.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    /// Without its spaces.
    surname: String,
    given: Vec<String>,
    shortening: Shortening,
}

/// Which of a name's given names may have been cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shortening {
    /// Nothing says which word is the surname, so the name is short for no other.
    Unknown,
    /// `Wang, Yu` is a whole name, and `Wang, Y` is not.
    Initials,
    /// As in `Volokitin,And` and `Dreev, Al.`
    Any,
}

impl Reading {
    fn all_of(name: &str) -> Vec<Self> {
        let is_team = name.contains(['&', '/', '+', ':', ';']) || name.matches(',').count() > 1;
        if is_team {
            return Vec::new();
        }
        match name.split_once(',') {
            Some((surname, given)) => {
                let is_squeezed = !given.starts_with(' ') || given.ends_with('.');
                let shortening = if is_squeezed { Shortening::Any } else { Shortening::Initials };
                vec![Self::new(&plain_words(surname), &plain_words(given), shortening)]
            }
            None => Self::without_comma(&plain_words(name), name.contains('.')),
        }
    }

    fn without_comma(words: &[String], has_full_stop: bool) -> Vec<Self> {
        let leading = words.iter().take_while(|word| is_initial(word)).count();
        let trailing = words.iter().rev().take_while(|word| is_initial(word)).count();
        let before_trailing = words.len() - trailing;
        match words {
            _ if leading == words.len() => Vec::new(),
            // `O` and `I` are surnames too.
            _ if leading > 0 && has_full_stop => {
                vec![Self::new(&words[leading..], &words[..leading], Shortening::Initials)]
            }
            [surname] => vec![Self::new(std::slice::from_ref(surname), &[], Shortening::Initials)],
            _ if before_trailing == 1 => {
                vec![Self::new(&words[..1], &words[1..], Shortening::Initials)]
            }
            _ => vec![
                Self::new(&words[..1], &words[1..], Shortening::Unknown),
                Self::new(
                    &words[words.len() - 1..],
                    &words[..words.len() - 1],
                    Shortening::Unknown,
                ),
            ],
        }
    }

    fn new(surname: &[String], given: &[String], shortening: Shortening) -> Self {
        Self { surname: surname.concat(), given: given.to_vec(), shortening }
    }

    /// Whether `longer` has all that this name has, and more.
    fn abbreviates(&self, longer: &Self) -> bool {
        let begins = |(short, long): (&String, &String)| {
            let may_be_cut = self.shortening == Shortening::Any || is_initial(short);
            short == long || may_be_cut && long.starts_with(short.as_str())
        };
        // A number is there to tell namesakes apart.
        let is_numbered = longer.given.iter().any(|word| word.contains(char::is_numeric));
        // `Go` is not short for `Go Seigen`, nor a nickname for one with more words.
        let is_mere_word = self.given.is_empty() && longer.shortening == Shortening::Unknown;

        self.shortening != Shortening::Unknown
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

pub fn is_either_short_for_the_other(one: &str, other: &str) -> bool {
    let others = Reading::all_of(other);
    let fits = |one: &Reading| others.iter().any(|it| one.abbreviates(it) || it.abbreviates(one));
    Reading::all_of(one).iter().any(fits)
}

fn is_initial(word: &str) -> bool {
    word.len() == 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Every reading of every name, in an order that brings a name's longer forms together.
pub struct Directory(Vec<(Reading, u32)>);

impl Directory {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let readings = (0..).zip(names).flat_map(|(player, name)| {
            Reading::all_of(name).into_iter().map(move |reading| (reading, player))
        });
        let mut readings: Vec<_> = readings.collect();
        readings.sort_unstable();
        Self(readings)
    }

    /// Returns the places of the names that this one abbreviates, in rising order.
    pub fn longer_forms(&self, name: &str) -> Vec<u32> {
        let mut longer = Vec::new();
        for short in Reading::all_of(name) {
            let sought = (&short.surname, short.first_given());
            let start =
                self.0.partition_point(|(other, _)| (&other.surname, other.first_given()) < sought);
            let alike = self.0[start..].partition_point(|(other, _)| {
                other.surname == short.surname
                    && other.first_given().starts_with(short.first_given())
            });
            if alike <= MOST_LONGER_FORMS {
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
    let is_short_for = |short, long| Directory::new([long].into_iter()).longer_forms(short) == [0];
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
