use super::point;
use crate::Move;

/// The convention that places handicap stones when a record does not list them. Servers differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandicapConvention {
    /// The SGF convention: the third stone is bottom right, and the fifth and sixth at the sides.
    Japanese,
    /// The convention of Tygem, WBaduk and Fox: the third stone is top left.
    Korean,
    /// The convention of old Fox records that do not name the server: the third stone is top left,
    /// and the fifth and sixth are at the top and bottom.
    EarlyFox,
}

/// Returns the points of a fixed handicap, or `None` if the board has no such handicap.
pub fn star_points(size: u8, stones: u32, convention: HandicapConvention) -> Option<Vec<Move>> {
    let most = if size % 2 == 1 && size >= 9 { 9 } else { 4 };
    if size < 7 || !(2..=most).contains(&stones) {
        return None;
    }
    let near = if size >= 13 { 3 } else { 2 };
    let middle = size / 2;
    let far = size - 1 - near;
    let mut order = vec![(far, near), (near, far), (far, far), (near, near)];
    if convention != HandicapConvention::Japanese {
        order.swap(2, 3);
    }
    order.extend([(near, middle), (far, middle), (middle, near), (middle, far)]);
    if convention == HandicapConvention::EarlyFox {
        order[4..].rotate_left(2);
    }
    let takes_centre = stones >= 5 && stones % 2 == 1;
    order.truncate(stones as usize - usize::from(takes_centre));
    order.extend(takes_centre.then_some((middle, middle)));
    Some(order.into_iter().map(|(x, y)| point(x, y)).collect())
}
