//! The claims that a node has lately learnt to be void.

use super::message::{Claim, Grave};

/// Beats for which a grave is kept: long enough for every node to have spoken, and been corrected.
const KEPT_BEATS: u8 = 6;

/// The latest grave comes first, and rides on the node's frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Graveyard([Option<Grave>; 2], u8);

impl Graveyard {
    #[inline]
    pub(super) fn latest(&self) -> Option<Grave> {
        self.0[0]
    }

    pub(super) fn add(&mut self, grave: Grave) {
        let own = self.0.iter().position(|old| old.is_some_and(|old| old.of == grave.of));
        if own.and_then(|place| self.0[place]).is_some_and(|old| !grave.until.is_newer_than(old.until)) {
            return;
        }
        self.0 = [Some(grave), self.0[usize::from(own == Some(0))]];
        self.1 = KEPT_BEATS;
    }

    /// Whether `claim` is void. If so, its grave is the one to ride on the answer.
    #[inline]
    pub(super) fn refutes(&mut self, claim: &Claim) -> bool {
        let covers = |place: usize| self.0[place].is_some_and(|grave| grave.covers(&claim.key, &claim.stamp));
        if self.1 == 0 || covers(0) {
            return self.1 > 0;
        }
        let second = covers(1);
        if second {
            self.0.swap(0, 1);
        }
        second
    }

    /// A beat has passed.
    pub(super) fn age(&mut self) {
        self.1 = self.1.saturating_sub(1);
        if self.1 == 0 {
            self.0 = [None; 2];
        }
    }
}
