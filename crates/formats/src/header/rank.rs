use moveweave_rules::GoRank;

use super::values::to_half_width;

/// Parses the first Go rank in `text`. A dan rank is amateur unless the text says professional.
pub fn rank(text: &str) -> Option<GoRank> {
    if let Ok(rank) = text.parse() {
        return Some(rank);
    }
    let text = to_half_width(text).to_lowercase().replace("shodan", "1d");
    let is_numeral = |c: char| c.is_ascii_digit() || digit(c).is_some();
    let start = text.find(is_numeral)?;
    let (before, rest) = text.split_at(start);
    let (numeral, rest) = rest.split_at(rest.find(|c| !is_numeral(c)).unwrap_or(rest.len()));
    let grade = numeral.parse().ok().or_else(|| written_number(numeral))?;
    // OGS writes ranks with a fraction, and people write ordinals.
    let rest =
        rest.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-' | ' '));
    let ordinals = ["st ", "nd ", "rd ", "th "];
    let rest = ordinals.iter().find_map(|ending| rest.strip_prefix(ending)).unwrap_or(rest);
    let unit = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    let is_professional = before.trim() == "p"
        || rest.strip_prefix(['段', '단']).is_some_and(|mark| mark.trim_matches([' ', '*']) == "p")
        || ["pro", "职业", "職業", "プロ", "프로"].iter().any(|word| text.contains(word))
            && !text.contains("prov");
    match unit {
        "k" | "kyu" | "gup" | "geup" => GoRank::kyu(grade),
        "" if rest.is_empty() && before.trim() == "p" => GoRank::professional(grade),
        "p" | "dp" | "pro" => GoRank::professional(grade),
        _ if rest.starts_with(['级', '級', '급']) => GoRank::kyu(grade),
        _ if !matches!(unit, "d" | "dan" | "a") && !rest.starts_with(['段', '단']) => None,
        _ if is_professional => GoRank::professional(grade),
        _ => GoRank::dan(grade),
    }
}

fn digit(c: char) -> Option<u32> {
    let place = "一二三四五六七八九十".chars().position(|known| known == c);
    place.map(|index| index as u32 + 1).or(matches!(c, '初' | '초').then_some(1))
}

fn written_number(numeral: &str) -> Option<u32> {
    match *numeral.chars().map(digit).collect::<Option<Vec<_>>>()? {
        [units] => Some(units),
        [10, units] => Some(10 + units),
        [tens, 10] => Some(tens * 10),
        [tens, 10, units] => Some(tens * 10 + units),
        _ => None,
    }
}

/// Splits `name (3k)` or `name   3k*`. A text that does not end in a rank is all name.
pub fn split_name_and_rank(text: &str) -> (&str, Option<GoRank>) {
    let text = text.trim();
    let parts = match text.strip_suffix(')') {
        Some(open) => open.rsplit_once('('),
        None => text.rsplit_once(char::is_whitespace),
    };
    match parts.and_then(|(name, last)| Some((name.trim_end(), rank(last)?))) {
        Some((name, rank)) => (name, Some(rank)),
        None => (text, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_spellings() {
        for (text, expected) in [
            ("9p, Meijin", "9p"),
            ("6d ama", "6d"),
            ("9DP", "9p"),
            ("P9", "9p"),
            ("shodan", "1d"),
            ("3-dan", "3d"),
            ("2nd kyu", "2k"),
            ("7.3k", "7k"),
            ("二十五级", "25k"),
            ("职业九段", "9p"),
            ("５段", "5d"),
            ("5단P*", "5p"),
            ("초단", "1d"),
            ("9 dan pro", "9p"),
        ] {
            assert_eq!(
                rank(text).map(|rank| rank.to_string()).as_deref(),
                Some(expected),
                "{text}"
            );
        }
        for text in ["25th Honinbo", "10th Kisei", "2438", "insei", "NR", "-", "99d"] {
            assert_eq!(rank(text), None, "{text}");
        }
    }
}
