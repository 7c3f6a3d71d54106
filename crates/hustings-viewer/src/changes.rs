//! What changed about each node, within a budget of bytes.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::text;

/// The page's script has the same list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Power,
    Leads,
    Leader,
    NextHop,
    Term,
    Marked,
    Mark,
    Led,
    Print,
    Console,
    Place,
    Edge,
    Verdict,
    Links,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(i64),
    Text(Box<str>),
    Point([f64; 2]),
    Edge(u32, bool),
    Nodes(Box<[usize]>),
}

struct Change {
    micros: u64,
    /// When the same thing next changes, as last worked out.
    next: u64,
    subject: u32,
    field: Field,
    bytes: u32,
    is_routine: bool,
    value: Value,
}

/// Past its budget, it keeps only the last change to each thing in each slice of time. So the
/// state is exact at the end of every slice, and of the run. Routine changes have slices of their
/// own, or days of them would cost an election its detail.
pub(crate) struct Changes {
    kept: Vec<Change>,
    bytes: usize,
    budget: usize,
    /// In microseconds: for other changes, and for routine ones.
    slices: [u64; 2],
}

/// Columns, with each time as the microseconds since the one before.
#[derive(Debug, Default, Serialize)]
pub(crate) struct ChangeTable {
    after: Vec<u64>,
    subject: Vec<u32>,
    field: Vec<u8>,
    value: Vec<Value>,
    slices: [u64; 2],
}

fn digits(number: u64) -> usize {
    number.max(1).ilog10() as usize + 1
}

impl Changes {
    pub(crate) fn new(budget: usize) -> Self {
        Self { kept: Vec::new(), bytes: 0, budget, slices: [1; 2] }
    }

    pub(crate) fn push(&mut self, micros: u64, subject: usize, field: Field, value: Value, is_routine: bool) {
        let of_value = match value {
            Value::Number(number) => digits(number.unsigned_abs()),
            _ => text::embedded(&value).len(),
        };
        let bytes = 9 + digits(subject as u64) + of_value;
        self.kept.push(Change {
            micros,
            next: u64::MAX,
            subject: subject as u32,
            field,
            bytes: bytes as u32,
            is_routine,
            value,
        });
        self.bytes += bytes;
        if self.bytes > self.budget {
            self.thin(micros);
        }
    }

    fn thin(&mut self, now: u64) {
        self.find_successors();
        self.merge_slices();
        while self.bytes > self.budget / 8 * 7 {
            let routine: usize =
                self.kept.iter().filter(|it| it.is_routine).map(|it| it.bytes as usize).sum();
            if self.slices[0] > now && self.slices[1] > now {
                // Only the present state is left, and that is never dropped.
                self.budget = self.bytes * 2;
                return;
            }
            let widens_routine = self.slices[0] > now || self.slices[1] <= now && routine > self.budget / 4;
            self.slices[usize::from(widens_routine)] *= 2;
            self.slices[1] = self.slices[1].max(self.slices[0]);
            self.merge_slices();
        }
    }

    fn find_successors(&mut self) {
        let mut later = FxHashMap::default();
        for change in self.kept.iter_mut().rev() {
            let other_end = if let Value::Edge(to, _) = change.value { to } else { 0 };
            change.next =
                later.insert((change.subject, change.field, other_end), change.micros).unwrap_or(u64::MAX);
        }
    }

    fn merge_slices(&mut self) {
        // A slice is a power of two, so two times in one differ only in lower bits.
        self.kept.retain(|change| change.micros ^ change.next >= self.slices[usize::from(change.is_routine)]);
        self.bytes = self.kept.iter().map(|change| change.bytes as usize).sum();
    }

    pub(crate) fn finish(mut self) -> ChangeTable {
        if self.slices != [1; 2] {
            self.find_successors();
            self.merge_slices();
        }
        let (mut table, mut previous) = (ChangeTable { slices: self.slices, ..Default::default() }, 0);
        for change in self.kept {
            table.after.push(change.micros - std::mem::replace(&mut previous, change.micros));
            table.subject.push(change.subject);
            table.field.push(change.field as u8);
            table.value.push(change.value);
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_routine_is_thinned_and_a_short_burst_is_not() {
        let mut changes = Changes::new(10_000);
        (0..300).for_each(|step| changes.push(step, 0, Field::Leader, Value::Number(step as i64), false));
        for step in 1..=100_000 {
            changes.push(
                step * 1_000_000,
                step as usize % 10,
                Field::NextHop,
                Value::Number(step as i64),
                true,
            );
            assert!(changes.bytes <= 10_000);
        }
        let table = changes.finish();
        assert_eq!(table.field.iter().filter(|&&it| it == Field::Leader as u8).count(), 300);
        let last = text::embedded(&&table.value[table.value.len() - 10..]);
        assert_eq!(last, text::embedded(&(99_991..=100_000).collect::<Vec<_>>()));
    }

    #[test]
    fn the_final_state_outlasts_the_budget() {
        let mut changes = Changes::new(100);
        (0..1_000).for_each(|node| changes.push(node, node as usize, Field::Led, Value::Number(1), false));
        assert_eq!(changes.finish().subject, (0..1_000).collect::<Vec<_>>());
    }
}
