use crate::condition::key::Sides;

/// An inclusive range, either end of which may be open.
#[derive(Debug, Clone, PartialEq)]
pub struct Bounds<T> {
    pub low: Option<T>,
    pub high: Option<T>,
}

impl<T: PartialOrd> Bounds<T> {
    /// From `LOW..HIGH`, or from one value, which is then both ends.
    pub fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let [low, high] = [low, high].map(|end| Some(end.trim()).filter(|end| !end.is_empty()));
        Ok(Self { low: low.map(&read).transpose()?, high: high.map(&read).transpose()? })
    }

    /// Refuses a range that runs backwards. `text` is how it was written.
    pub fn ordered(self, text: &str) -> Result<Self, String> {
        match (&self.low, &self.high) {
            (Some(low), Some(high)) if low > high => {
                Err(format!("the range '{text}' is empty; put the lower end first"))
            }
            _ => Ok(self),
        }
    }

    /// Whether each of these sides has a value, and it lies within.
    #[inline]
    pub fn contains_each<V: Copy + Into<T>>(&self, sides: Sides, values: [Option<V>; 2]) -> bool {
        let mut values = sides.iter().map(|&side| values[side as usize]);
        values.all(|value| value.is_some_and(|value| self.contains(&value.into())))
    }

    #[inline]
    pub fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }
}
