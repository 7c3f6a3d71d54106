//! A protocol of one's own, set against DoTRo: `cargo run --release -p own-protocol`.

use hustings::core::{Effects, Identity, Key, Micros, NodeId, Protocol, Status, Timer};
use hustings::{Election, Error, Options, Report};

const SPEAK: Timer = Timer(0);

/// MinFind with patience: a node waits a random while before it speaks, and then says only the best
/// key that it has heard.
struct Patient {
    me: NodeId,
    best: Key,
    waiting: bool,
}

impl Protocol for Patient {
    /// The longest wait.
    type Config = Micros;
    type Message = Key;
    const TIMERS: u8 = 1;

    fn start(patience: &Micros, me: &Identity, out: &mut impl Effects<Key>) -> Self {
        out.set_timer_between(SPEAK, Micros::ZERO, *patience);
        Self { me: me.key.id, best: me.key, waiting: true }
    }

    fn on_message(&mut self, patience: &Micros, _from: NodeId, key: &Key, out: &mut impl Effects<Key>) {
        if *key < self.best {
            self.best = *key;
            out.status_changed();
            if !std::mem::replace(&mut self.waiting, true) {
                out.set_timer_between(SPEAK, Micros::ZERO, *patience);
            }
        }
    }

    fn on_timer(&mut self, _patience: &Micros, _speak: Timer, out: &mut impl Effects<Key>) {
        self.waiting = false;
        out.broadcast(self.best);
    }

    fn status(&self) -> Status {
        Status { leads: self.best.id == self.me, leader: Some(self.best.id), ..Status::default() }
    }
}

fn compare() -> Result<[Report; 2], Error> {
    let options = Options::from_pairs([("nodes", "1000"), ("algorithm", "dotro")])?;
    let ours = Election::new(&options)?.run_protocol::<Patient>("patient", &Micros::millis(500))?;
    Ok([ours, hustings::elect(&options)?])
}

fn main() -> Result<(), Error> {
    compare()?.iter().for_each(|report| println!("{report}"));
    Ok(())
}

#[test]
fn the_checker_judges_a_protocol_from_another_crate() {
    let [ours, dotro] = compare().unwrap();
    assert!(ours.correct, "{ours}");
    assert_eq!((ours.algorithm.as_str(), ours.links), ("patient", dotro.links));
}
