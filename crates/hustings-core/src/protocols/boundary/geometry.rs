//! Exact geometry, as one node sees it.

use core::cmp::Ordering;

use crate::Position;

/// The way from a node to its neighbour, in millimetres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Offset(i32, i32);

impl Offset {
    pub(super) const ZERO: Self = Self(0, 0);
    pub(super) const WEST: Self = Self(-1, 0);

    /// None past 2,147 km, which no radio spans. Within that, no product below can overflow.
    pub(super) fn between(from: Position, to: Position) -> Option<Self> {
        let along =
            |from: i64, to: i64| i32::try_from(to.checked_sub(from)?).ok().filter(|&it| it != i32::MIN);
        Some(Self(along(from.x, to.x)?, along(from.y, to.y)?))
    }

    pub(super) fn end(self, from: Position) -> Position {
        Position { x: from.x + i64::from(self.0), y: from.y + i64::from(self.1) }
    }

    fn dot(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.0) + i64::from(self.1) * i64::from(other.1)
    }

    /// Negative if `other` is less than half a turn clockwise from this.
    fn cross(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.1) - i64::from(self.1) * i64::from(other.0)
    }

    pub(super) fn length_squared(self) -> i64 {
        self.dot(self)
    }

    /// Whether this point is on or inside the circle that has `link` as its diameter.
    pub(super) fn is_within(self, link: Self) -> bool {
        self.length_squared() <= self.dot(link)
    }

    /// The order in which a clockwise sweep from this direction meets two points: the nearer first on a
    /// tie, and this direction itself last.
    pub(super) fn sweep(self, a: Self, b: Self) -> Ordering {
        let sector = |point: Self| match self.cross(point).cmp(&0) {
            Ordering::Less => 0,
            Ordering::Equal if self.dot(point) < 0 => 1,
            Ordering::Greater => 2,
            Ordering::Equal => 3,
        };
        (sector(a), a.cross(b), a.length_squared()).cmp(&(sector(b), 0, b.length_squared()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_goes_clockwise_even_at_the_largest_offsets() {
        let compass = [(-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)];
        for size in [1, i32::MAX] {
            let mut points = compass.map(|(x, y)| Offset(x * size, y * size));
            for _ in 0..points.len() {
                assert!(points.is_sorted_by(|&a, &b| points[7].sweep(a, b).is_lt()), "{points:?}");
                points.rotate_left(1);
            }
        }
        assert_eq!(Offset::between(Position { x: i64::MIN, y: 0 }, Position { x: i64::MAX, y: 0 }), None);
    }
}
