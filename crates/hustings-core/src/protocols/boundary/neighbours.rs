//! Who is near, and which links the walk may use.

use heapless::Vec;

use super::geometry::Offset;
use super::message::{Hello, PAGE};
use crate::{NodeId, Position};

/// The most neighbours that a node remembers. Past this it keeps those that shape its links.
pub const MOST_NEIGHBOURS: usize = 128;

/// A neighbour is forgotten after this many periods of silence, and a deaf one is tried again.
pub(super) const SILENT_PERIODS: u8 = 10;

#[derive(Clone, Copy, Debug)]
struct Neighbour {
    id: NodeId,
    offset: Offset,
    leads: bool,
    wants_me: bool,
    /// Periods since it was heard.
    silent: u8,
    /// It took no token, so for this many periods more it is neither a link nor a witness.
    deaf: u8,
    /// How many of the known neighbours are witnesses to it.
    witnesses: u8,
}

impl Neighbour {
    /// Of the nodes at one position, only the least by this takes part.
    fn rank(&self) -> (bool, NodeId) {
        (!self.leads, self.id)
    }

    /// A twin of this node is no witness, but to its other twins, which then give up their room.
    fn is_witness_to(&self, other: &Self) -> bool {
        self.offset.is_within(other.offset)
            && self.deaf == 0
            && if self.offset == other.offset {
                self.rank() < other.rank()
            } else {
                self.offset != Offset::ZERO
            }
    }
}

#[derive(Clone, Debug)]
#[repr(C)] // The list is mostly empty, so it comes last.
pub(super) struct Neighbours {
    pub(super) me: NodeId,
    pub(super) position: Option<Position>,
    pub(super) leads: bool,
    heeds_witnesses: bool,
    /// Where the next hello's list starts.
    bookmark: NodeId,
    /// In id order.
    known: Vec<Neighbour, MOST_NEIGHBOURS>,
}

impl Neighbours {
    pub(super) fn new(me: NodeId, position: Option<Position>, heeds_witnesses: bool) -> Self {
        Self { me, position, leads: false, heeds_witnesses, known: Vec::new(), bookmark: NodeId(0) }
    }

    pub(super) fn move_to(&mut self, position: Position) {
        self.position = Some(position);
        self.known.clear();
    }

    /// By counting, in strides and then singly. Halving would wait for memory at each step.
    #[inline]
    fn place(&self, id: NodeId) -> Result<usize, usize> {
        const STRIDE: usize = 8;
        let start = STRIDE * self.known.chunks_exact(STRIDE).filter(|it| it[STRIDE - 1].id < id).count();
        let place = start + self.known[start..].iter().take(STRIDE).filter(|it| it.id < id).count();
        if self.known.get(place).is_some_and(|it| it.id == id) { Ok(place) } else { Err(place) }
    }

    /// Whether the links that this node wants depend on `neighbour`, which is not among the known.
    fn matters(&self, neighbour: &Neighbour) -> bool {
        !self.known.iter().any(|it| it.is_witness_to(neighbour))
            || self.known.iter().any(|other| other.witnesses == 0 && neighbour.is_witness_to(other))
    }

    /// Returns whether there was room.
    fn admit(&mut self, mut newcomer: Neighbour) -> bool {
        if self.known.is_full() {
            return false;
        }
        newcomer.witnesses = 0;
        for other in &mut self.known {
            newcomer.witnesses += u8::from(other.is_witness_to(&newcomer));
            other.witnesses += u8::from(newcomer.is_witness_to(other));
        }
        let (Ok(place) | Err(place)) = self.place(newcomer.id);
        self.known.insert(place, newcomer).is_ok()
    }

    fn remove(&mut self, place: usize) -> Neighbour {
        let gone = self.known.remove(place);
        self.known.iter_mut().for_each(|other| other.witnesses -= u8::from(gone.is_witness_to(other)));
        gone
    }

    /// Changes what is known of a neighbour, and with it whom it is a witness to.
    #[inline]
    fn amend(&mut self, place: usize, change: impl FnOnce(&mut Neighbour)) {
        let mut new = self.known[place];
        change(&mut new);
        let old = &mut self.known[place];
        if (old.leads, old.deaf == 0) == (new.leads, new.deaf == 0) {
            *old = new;
        } else {
            self.remove(place);
            self.admit(new);
        }
    }

    /// The neighbours that could be linked to: none, if another node at this position takes part.
    fn candidates(&self) -> impl Iterator<Item = &Neighbour> {
        let stands_in = |it: &Neighbour| it.offset == Offset::ZERO && it.rank() < (!self.leads, self.me);
        let takes_part = !self.known.iter().any(stands_in);
        self.known.iter().filter(move |it| takes_part && it.offset != Offset::ZERO && it.deaf == 0)
    }

    /// The first link clockwise from `back` whose far end is `allowed`. Both ends use a link if either
    /// wants it, so they agree even where only one of them hears the witness.
    pub(super) fn next_link(&self, back: Offset, allowed: impl Fn(Position) -> bool) -> Option<NodeId> {
        let here = self.position?;
        self.candidates()
            .filter(|it| !self.heeds_witnesses || it.wants_me || it.witnesses == 0)
            .filter(|it| allowed(it.offset.end(here)))
            .min_by(|a, b| back.sweep(a.offset, b.offset).then(a.rank().cmp(&b.rank())))
            .map(|it| it.id)
    }

    pub(super) fn next_hello(&mut self) -> Option<Hello> {
        let first = self.bookmark;
        let wanted = self.candidates().filter(|it| it.id >= first && it.witnesses == 0);
        let wants: Vec<_, PAGE> = wanted.map(|it| it.id).take(PAGE).collect();
        self.bookmark = NodeId(wants.get(PAGE - 1).map_or(0, |last| last.0.wrapping_add(1)));
        Some(Hello { position: self.position?, leads: self.leads, first, wants })
    }

    /// Returns whether the links that this node wants may have changed.
    pub(super) fn hear(&mut self, id: NodeId, hello: &Hello) -> bool {
        let Some(offset) = self.position.and_then(|here| Offset::between(here, hello.position)) else {
            return false;
        };
        let wants_me = hello.wants(self.me);
        let mut changed = false;
        if let Ok(place) = self.place(id) {
            let known = self.known[place];
            if known.offset == offset {
                let hears_again = wants_me == Some(true) && known.deaf > 0;
                self.amend(place, |it| {
                    (it.silent, it.leads, it.wants_me) = (0, hello.leads, wants_me.unwrap_or(it.wants_me));
                    it.deaf *= u8::from(!hears_again);
                });
                return hears_again;
            }
            changed = self.forget(place);
        }
        let wants_me = wants_me == Some(true);
        let newcomer =
            Neighbour { id, offset, leads: hello.leads, wants_me, silent: 0, deaf: 0, witnesses: 0 };
        let matters = self.matters(&newcomer);
        if self.known.is_full() && matters {
            self.make_room();
        }
        self.admit(newcomer) && matters || changed
    }

    /// Forgets the farthest neighbour that has a witness.
    fn make_room(&mut self) {
        let spare = self.known.iter().enumerate().filter(|(_, it)| it.witnesses > 0);
        if let Some((place, _)) = spare.max_by_key(|(_, it)| it.offset.length_squared()) {
            self.remove(place);
        }
    }

    fn forget(&mut self, place: usize) -> bool {
        let gone = self.remove(place);
        self.matters(&gone)
    }

    /// A frame for this node alone shows that its sender lives, and hears it.
    pub(super) fn confirm(&mut self, id: NodeId) {
        if let Ok(place) = self.place(id) {
            self.amend(place, |it| (it.silent, it.deaf) = (0, 0));
        }
    }

    pub(super) fn give_up_on(&mut self, id: NodeId) {
        if let Ok(place) = self.place(id) {
            self.amend(place, |it| (it.deaf, it.wants_me) = (SILENT_PERIODS + 1, false));
        }
    }

    /// A period has passed. Returns whether the links that this node wants may have changed.
    pub(super) fn age(&mut self) -> bool {
        let mut changed = false;
        for place in (0..self.known.len()).rev() {
            self.amend(place, |it| (it.silent, it.deaf) = (it.silent + 1, it.deaf.saturating_sub(1)));
            if self.known[place].silent > SILENT_PERIODS {
                changed |= self.forget(place);
            }
        }
        changed
    }
}
