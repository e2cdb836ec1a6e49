use crate::condition::key::PlayerSides;

/// An inclusive range, either end of which may be open.
#[derive(Debug, Clone, PartialEq)]
pub struct ValueRange<T> {
    pub low: Option<T>,
    pub high: Option<T>,
}

impl<T: PartialOrd> ValueRange<T> {
    /// Parses `LOW..HIGH`, or one value, which is then both ends.
    pub fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let [low, high] = [low, high].map(|end| Some(end.trim()).filter(|end| !end.is_empty()));
        Ok(Self { low: low.map(&read).transpose()?, high: high.map(&read).transpose()? })
    }

    /// Refuses a range that runs backwards. `text` is the range as it was written.
    pub fn ordered(self, text: &str) -> Result<Self, String> {
        match (&self.low, &self.high) {
            (Some(low), Some(high)) if low > high => {
                Err(format!("the range '{text}' is empty; put the lower end first"))
            }
            _ => Ok(self),
        }
    }

    /// Returns whether each of these sides has a value that lies in the range.
    #[inline]
    pub fn contains_each<V: Copy + Into<T>>(
        &self,
        sides: PlayerSides,
        values: [Option<V>; 2],
    ) -> bool {
        let mut values = sides.iter().map(|&side| values[side as usize]);
        values.all(|value| value.is_some_and(|value| self.contains(&value.into())))
    }

    #[inline]
    pub fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }
}

/// Parses a whole number, or a range of whole numbers.
pub fn numbers(text: &str) -> Result<ValueRange<u32>, String> {
    ValueRange::parse(text, |end| {
        end.parse().map_err(|_| format!("'{end}' is not a whole number"))
    })?
    .ordered(text)
}
