//! Who deserves to lead, worked out from the plan's plain numbers and not from the protocols' keys.

use std::cmp::Ordering;

use crate::links::{NOBODY, Slot};
use crate::{Ballot, Plan, Site};

pub(super) struct Standings<'a> {
    site: &'a Site,
    pub(super) ballot: &'a Ballot,
    pub(super) values: Vec<f64>,
    pub(super) eligible: Vec<bool>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(site: &'a Site, plan: &'a Plan) -> Self {
        let mut eligible = vec![true; site.len()];
        plan.ineligible.iter().for_each(|&node| eligible[site.slot_of[node] as usize] = false);
        Self { site, ballot: &plan.ballot, values: vec![0.0; site.len()], eligible }
    }

    /// The better comes first, and `NOBODY` last.
    #[inline]
    pub(super) fn compare(&self, a: Slot, b: Slot) -> Ordering {
        if a == b || a == NOBODY || b == NOBODY {
            return a.cmp(&b);
        }
        let order = |x: f64, y: f64| x.partial_cmp(&y).unwrap_or(Ordering::Equal);
        let by_value = order(self.values[a as usize], self.values[b as usize]);
        (if self.ballot.greatest { by_value.reverse() } else { by_value }).then_with(|| {
            let (a, b) = (self.site.node(a), self.site.node(b));
            order(self.ballot.tie(a), self.ballot.tie(b)).then(a.cmp(&b))
        })
    }

    #[inline]
    pub(super) fn beats(&self, a: Slot, b: Slot) -> bool {
        self.compare(a, b) == Ordering::Less
    }
}
