use super::values::to_half_width;

/// Parses a komi, and returns it in points.
pub fn komi(text: &str) -> Option<f32> {
    read(text, |number| number >= 200.0)
}

/// Parses a komi from the Fox server, where even half a point is written in hundredths.
pub fn fox_komi(text: &str) -> Option<f32> {
    read(text, |number| number >= 200.0 || number % 25.0 == 0.0)
}

fn read(text: &str, is_in_hundredths: impl Fn(f32) -> bool) -> Option<f32> {
    if let [points @ b'0'..=b'9', b'.', b'5'] | [points @ b'0'..=b'9', b'.', b'5', b'0'] =
        text.as_bytes()
    {
        return Some(f32::from(points - b'0') + 0.5);
    }
    let text = to_half_width(text).replace(',', ".").replace('−', "-");
    let start = text.find(|c: char| c.is_ascii_digit() || c == '.')?;
    let digits = text[start..].split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let rest = &text[start + digits.len()..];
    let is_whole = !digits.contains('.');
    let (number, rest) = match fraction(&text[start..]).filter(|_| rest.starts_with('/')) {
        Some(_) => (0.0, &text[start..]),
        None => (digits.parse().ok()?, rest),
    };

    let amount = match fraction(rest).filter(|_| is_whole) {
        Some(fraction) => number + fraction,
        None if is_whole && is_in_hundredths(number) => number / 100.0,
        None => number,
    };
    // Chinese rules give komi in stones, each worth two points. A quarter implies that unit.
    let is_quarter = amount % 0.5 == 0.25 && (is_whole || (2.0..4.0).contains(&amount));
    let points = if is_quarter || text.contains('子') { 2.0 * amount } else { amount };
    let sign = if text[..start].ends_with('-') { -1.0 } else { 1.0 };
    (points < 1000.0).then_some(sign * points)
}

fn fraction(text: &str) -> Option<f32> {
    const SPELLINGS: [(&[&str], f32); 3] = [
        (&["1/2", "½", "半", "반"], 0.5),
        (&["1/4", "¼", "四分之一"], 0.25),
        (&["3/4", "¾", "四分之三"], 0.75),
    ];
    let is_written = |spellings: &[&str]| spellings.iter().any(|each| text.contains(each));
    SPELLINGS.into_iter().find(|(spellings, _)| is_written(spellings)).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn komi_spellings() {
        for (text, points) in [
            ("6.50", 6.5),
            ("6,5", 6.5),
            ("375", 7.5),
            ("650", 6.5),
            ("-5.5", -5.5),
            ("黒6目半", 6.5),
            ("5 1/2", 5.5),
            ("1/2", 0.5),
            (".5", 0.5),
            ("3.75", 7.5),
            ("3¾", 7.5),
            ("贴3又3/4子", 7.5),
            ("2子半", 5.0),
            ("50", 50.0),
            ("100", 100.0),
        ] {
            assert_eq!(komi(text), Some(points), "{text}");
        }
        assert_eq!(komi("none"), None);
        assert_eq!(["50", "150", "7"].map(fox_komi), [0.5, 1.5, 7.0].map(Some));
    }
}
