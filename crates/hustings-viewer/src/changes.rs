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
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(i64),
    Text(Box<str>),
    Point([f64; 2]),
    Edge(u32, bool),
}

struct Change {
    micros: u64,
    subject: u32,
    field: Field,
    bytes: u16,
    value: Value,
}

/// Past its budget, it keeps only the last change to each thing in each slice of time. So the
/// state is exact at the end of every slice, and of the run.
pub(crate) struct Changes {
    kept: Vec<Change>,
    bytes: usize,
    budget: usize,
    slice_micros: u64,
}

/// Columns, with each time as the microseconds since the one before.
#[derive(Debug, Default, Serialize)]
pub(crate) struct ChangeTable {
    after: Vec<u64>,
    subject: Vec<u32>,
    field: Vec<u8>,
    value: Vec<Value>,
    slice: u64,
}

fn digits(number: u64) -> usize {
    number.max(1).ilog10() as usize + 1
}

impl Changes {
    pub(crate) fn new(budget: usize) -> Self {
        Self { kept: Vec::new(), bytes: 0, budget, slice_micros: 1 }
    }

    pub(crate) fn push(&mut self, micros: u64, subject: usize, field: Field, value: Value) {
        let of_value = match value {
            Value::Number(number) => digits(number.unsigned_abs()),
            _ => text::embedded(&value).len(),
        };
        let bytes = 9 + digits(subject as u64) + of_value;
        self.kept.push(Change { micros, subject: subject as u32, field, bytes: bytes as u16, value });
        self.bytes += bytes;
        if self.bytes > self.budget {
            self.thin(micros);
        }
    }

    fn thin(&mut self, now: u64) {
        self.merge_slices();
        while self.bytes > self.budget / 8 * 7 {
            if self.slice_micros > now {
                // Only the present state is left, and that is never dropped.
                self.budget = self.bytes * 2;
                return;
            }
            self.slice_micros *= 2;
            self.merge_slices();
        }
    }

    fn merge_slices(&mut self) {
        let mut next_slice = FxHashMap::default();
        self.kept.reverse();
        self.kept.retain(|change| {
            let other_end = if let Value::Edge(to, _) = change.value { to } else { 0 };
            let slice = change.micros / self.slice_micros;
            next_slice.insert((change.subject, change.field, other_end), slice) != Some(slice)
        });
        self.kept.reverse();
        self.bytes = self.kept.iter().map(|change| usize::from(change.bytes)).sum();
    }

    pub(crate) fn finish(mut self) -> ChangeTable {
        if self.slice_micros > 1 {
            self.merge_slices();
        }
        let (mut table, mut previous) = (ChangeTable { slice: self.slice_micros, ..Default::default() }, 0);
        for change in self.kept {
            table.after.push(change.micros - std::mem::replace(&mut previous, change.micros));
            table.subject.push(change.subject);
            table.field.push(change.field as u8);
            table.value.push(change.value);
        }
        table
    }
}
