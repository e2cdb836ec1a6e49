use super::point;
use crate::Move;

/// Where the third handicap stone goes. Servers disagree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ThirdStone {
    /// The Japanese custom, which SGF files follow.
    BottomRight,
    /// Tygem, WBaduk and Fox.
    TopLeft,
}

/// The customary points for a handicap, if this board has that many.
pub fn star_points(size: u8, stones: u32, third: ThirdStone) -> Option<Vec<Move>> {
    let most = if size % 2 == 1 && size >= 9 { 9 } else { 4 };
    if size < 7 || !(2..=most).contains(&stones) {
        return None;
    }
    let near = if size >= 13 { 3 } else { 2 };
    let (middle, far) = (size / 2, size - 1 - near);
    let mut order = vec![(far, near), (near, far), (far, far), (near, near)];
    if third == ThirdStone::TopLeft {
        order.swap(2, 3);
    }
    order.extend([(near, middle), (far, middle), (middle, near), (middle, far)]);
    let takes_centre = stones >= 5 && stones % 2 == 1;
    order.truncate(stones as usize - usize::from(takes_centre));
    order.extend(takes_centre.then_some((middle, middle)));
    Some(order.into_iter().map(|(x, y)| point(x, y)).collect())
}
