use super::point;
use crate::Move;

/// Where handicap stones go when a record does not list them. Servers disagree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandicapCustom {
    /// What SGF files follow: the third stone bottom right, the fifth and sixth at the sides.
    Japanese,
    /// Tygem, WBaduk and Fox: the third stone top left.
    Korean,
    /// Fox, before it named itself in its records: besides, the fifth and sixth at the top and
    /// bottom.
    EarlyFox,
}

/// The customary points for a handicap, if this board has that many.
pub fn star_points(size: u8, stones: u32, custom: HandicapCustom) -> Option<Vec<Move>> {
    let most = if size % 2 == 1 && size >= 9 { 9 } else { 4 };
    if size < 7 || !(2..=most).contains(&stones) {
        return None;
    }
    let near = if size >= 13 { 3 } else { 2 };
    let middle = size / 2;
    let far = size - 1 - near;
    let mut order = vec![(far, near), (near, far), (far, far), (near, near)];
    if custom != HandicapCustom::Japanese {
        order.swap(2, 3);
    }
    order.extend([(near, middle), (far, middle), (middle, near), (middle, far)]);
    if custom == HandicapCustom::EarlyFox {
        order[4..].rotate_left(2);
    }
    let takes_centre = stones >= 5 && stones % 2 == 1;
    order.truncate(stones as usize - usize::from(takes_centre));
    order.extend(takes_centre.then_some((middle, middle)));
    Some(order.into_iter().map(|(x, y)| point(x, y)).collect())
}
