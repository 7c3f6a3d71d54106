//! The authors' rule: every link counts, but for those that cross the walk so far.

use hustings_core::Position;
use hustings_core::protocols::boundary::Rule;
use serde::Serialize;

/// The whole walk, which no frame could hold. The simulator carries it free of charge.
#[derive(Clone, Default, Serialize)]
pub(super) struct Printed {
    #[serde(skip)]
    walked: Vec<Position>,
}

impl Rule for Printed {
    const HEEDS_WITNESSES: bool = false;

    fn arrive(&mut self, position: Position) {
        self.walked.push(position);
    }

    fn allows(&self, to: Position) -> bool {
        let Some(&from) = self.walked.last() else { return true };
        !self
            .walked
            .windows(2)
            .any(|it| parts([from, to], [it[0], it[1]]) && parts([it[0], it[1]], [from, to]))
    }
}

/// Whether the line through `a` and `b` has one of `ends` strictly on each side.
fn parts([a, b]: [Position; 2], ends: [Position; 2]) -> bool {
    let side = |p: Position| {
        (i128::from(b.x - a.x) * i128::from(p.y - a.y) - i128::from(b.y - a.y) * i128::from(p.x - a.x))
            .signum()
    };
    side(ends[0]) * side(ends[1]) < 0
}
