//! The running count of all frames, kept or not.

use serde::Serialize;

const MOST_POINTS: usize = 4_096;

/// The time of every `stride`th frame, with the frames sent and the collisions up to then.
#[derive(Debug, Serialize)]
pub(crate) struct Chart {
    points: Vec<[u64; 3]>,
    stride: u64,
    sent: u64,
    pub(crate) collisions: u64,
}

impl Chart {
    pub(crate) fn new() -> Self {
        Self { points: Vec::new(), stride: 1, sent: 0, collisions: 0 }
    }

    pub(crate) fn count_frame(&mut self, micros: u64) {
        self.sent += 1;
        if self.sent.is_multiple_of(self.stride) {
            self.points.push([micros, self.sent, self.collisions]);
        }
        if self.points.len() == MOST_POINTS {
            self.stride *= 2;
            self.points.retain(|[_, sent, _]| sent.is_multiple_of(self.stride));
        }
    }
}
