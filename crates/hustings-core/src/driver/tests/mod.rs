//! Drivers on an imaginary link, where anyone can record frames and play them back.

extern crate std;

mod format;
mod freshness;

use std::collections::VecDeque;
use std::vec::Vec;

use super::*;
use crate::Key;
use crate::protocols::{Vigil, vigil};

const STEP: Micros = Micros::millis(4);
const CREDENTIALS: Credentials = Credentials { network: 0x0201, key: *b"0123456789abcdef" };

fn vigil_config() -> vigil::Config {
    vigil::Config::new(&vigil::Settings::new(STEP)).unwrap()
}

/// Node `place` has the id `place + 1`, and the least id is the best.
fn identity(place: usize, boot_number: u64) -> Identity {
    Identity::new(Key { value: Score::ZERO, tie: Score::ZERO, id: NodeId(place as u64 + 1) }, boot_number)
}

/// Nodes in a row, each of which hears those within `reach` places.
struct Row<P: Protocol> {
    nodes: Vec<Option<Driver<P>>>,
    reach: usize,
    /// No frame passes between this place and the one before.
    cut: Option<usize>,
    /// Each node's time runs faster than the one's before it by this many parts in 10,000.
    drift: u64,
    now: Micros,
    in_flight: VecDeque<(usize, Vec<u8>)>,
    recording: Vec<Vec<u8>>,
}

impl<P: Protocol<Message: DeserializeOwned>> Row<P> {
    fn of(nodes: impl Iterator<Item = Driver<P>>) -> Self {
        let (nodes, in_flight, recording) = (nodes.map(Some).collect(), VecDeque::new(), Vec::new());
        Self { nodes, reach: 1, cut: None, drift: 0, now: Micros::ZERO, in_flight, recording }
    }

    fn at(&mut self, place: usize, act: impl FnOnce(&mut Driver<P>, Micros, &mut Link<'_>)) {
        let now = self.now + self.now * self.drift * place as u64 / 10_000;
        if let Some(node) = &mut self.nodes[place] {
            act(node, now, &mut |frame| self.in_flight.push_back((place, frame.bytes.to_vec())));
        }
    }

    /// Before each step, every node also gets the frames that `intruder` gives for that step's number.
    fn run_with(&mut self, time: Micros, mut intruder: impl FnMut(usize) -> Vec<Vec<u8>>) {
        for step in 0..(time.0 / STEP.0) as usize {
            let (played, sent) = (intruder(step), core::mem::take(&mut self.in_flight));
            self.now = self.now + STEP;
            for place in 0..self.nodes.len() {
                let (reach, cut) = (self.reach, self.cut.unwrap_or(0));
                let hears = |from: usize| {
                    (1..=reach).contains(&from.abs_diff(place)) && (from < cut) == (place < cut)
                };
                let heard = sent.iter().filter(|(from, _)| hears(*from)).map(|(_, frame)| frame);
                self.at(place, |node, now, link| {
                    played.iter().chain(heard).for_each(|frame| _ = node.receive(now, frame, link));
                    if node.deadline().is_some_and(|deadline| deadline <= now) {
                        node.poll(now, link);
                    }
                });
            }
            self.recording.extend(sent.into_iter().map(|(_, frame)| frame));
        }
    }

    fn run(&mut self, seconds: u64) {
        self.run_with(Micros::seconds(seconds), |_| Vec::new());
    }

    /// Plays `frames` to every node, over and over, as fast as a radio could.
    fn replay(&mut self, seconds: u64, frames: &[Vec<u8>]) {
        self.run_with(Micros::seconds(seconds), |step| std::vec![frames[step % frames.len()].clone()]);
    }

    /// Whom the live nodes name, with 0 for nobody.
    fn leaders(&self) -> Vec<u64> {
        self.nodes.iter().flatten().map(|node| node.status().leader.map_or(0, |id| id.0)).collect()
    }

    fn total(&self, count: fn(&Counters) -> u32) -> u32 {
        self.nodes.iter().flatten().map(|node| count(node.counters())).sum()
    }
}

impl Row<Vigil> {
    fn vigil(count: usize, boot_number: u64) -> Self {
        Self::of((0..count).map(|place| {
            Driver::new(vigil_config(), identity(place, boot_number), CREDENTIALS, Micros::ZERO)
        }))
    }
}
