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
}

impl Neighbour {
    /// Of the nodes at one position, only the least by this takes part.
    fn rank(&self) -> (bool, NodeId) {
        (!self.leads, self.id)
    }

    fn is_witness_to(&self, other: &Self) -> bool {
        self.offset.is_within(other.offset)
            && self.offset != Offset::ZERO
            && self.deaf == 0
            && (self.offset != other.offset || self.rank() < other.rank())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Neighbours {
    pub(super) me: NodeId,
    pub(super) position: Option<Position>,
    pub(super) leads: bool,
    heeds_witnesses: bool,
    /// In id order.
    known: Vec<Neighbour, MOST_NEIGHBOURS>,
    /// Where the next hello's list starts.
    bookmark: NodeId,
}

impl Neighbours {
    pub(super) fn new(me: NodeId, position: Option<Position>, heeds_witnesses: bool) -> Self {
        Self { me, position, leads: false, heeds_witnesses, known: Vec::new(), bookmark: NodeId(0) }
    }

    pub(super) fn move_to(&mut self, position: Position) {
        self.position = Some(position);
        self.known.clear();
    }

    fn place(&self, id: NodeId) -> Result<usize, usize> {
        self.known.binary_search_by_key(&id, |it| it.id)
    }

    fn find(&mut self, id: NodeId) -> Option<&mut Neighbour> {
        self.place(id).ok().map(|place| &mut self.known[place])
    }

    fn has_witness(&self, neighbour: &Neighbour) -> bool {
        self.known.iter().any(|it| it.is_witness_to(neighbour))
    }

    /// Whether the links that this node wants depend on `neighbour`, which is not among the known.
    fn matters(&self, neighbour: &Neighbour) -> bool {
        !self.has_witness(neighbour)
            || self.known.iter().any(|other| neighbour.is_witness_to(other) && !self.has_witness(other))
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
            .filter(|it| !self.heeds_witnesses || it.wants_me || !self.has_witness(it))
            .filter(|it| allowed(it.offset.end(here)))
            .min_by(|a, b| back.sweep(a.offset, b.offset).then(a.rank().cmp(&b.rank())))
            .map(|it| it.id)
    }

    pub(super) fn next_hello(&mut self) -> Option<Hello> {
        let first = self.bookmark;
        let wanted = self.candidates().filter(|it| it.id >= first && !self.has_witness(it));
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
            let known = &mut self.known[place];
            if known.offset == offset {
                (known.silent, known.leads) = (0, hello.leads);
                known.wants_me = wants_me.unwrap_or(known.wants_me);
                return wants_me == Some(true) && core::mem::take(&mut known.deaf) > 0;
            }
            changed = self.forget(place);
        }
        let wants_me = wants_me == Some(true);
        let newcomer = Neighbour { id, offset, leads: hello.leads, wants_me, silent: 0, deaf: 0 };
        let matters = self.matters(&newcomer);
        if self.known.is_full() && matters {
            self.make_room();
        }
        let (Ok(place) | Err(place)) = self.place(id);
        self.known.insert(place, newcomer).is_ok() && matters || changed
    }

    /// Forgets the farthest neighbour that has a witness.
    fn make_room(&mut self) {
        let spare = self.known.iter().enumerate().filter(|(_, it)| self.has_witness(it));
        if let Some((place, _)) = spare.max_by_key(|(_, it)| it.offset.length_squared()) {
            self.known.remove(place);
        }
    }

    fn forget(&mut self, place: usize) -> bool {
        let gone = self.known.remove(place);
        self.matters(&gone)
    }

    /// A frame for this node alone shows that its sender lives, and hears it.
    pub(super) fn confirm(&mut self, id: NodeId) {
        if let Some(neighbour) = self.find(id) {
            (neighbour.silent, neighbour.deaf) = (0, 0);
        }
    }

    pub(super) fn give_up_on(&mut self, id: NodeId) {
        if let Some(neighbour) = self.find(id) {
            (neighbour.deaf, neighbour.wants_me) = (SILENT_PERIODS + 1, false);
        }
    }

    /// A period has passed. Returns whether the links that this node wants may have changed.
    pub(super) fn age(&mut self) -> bool {
        let mut changed = false;
        for place in (0..self.known.len()).rev() {
            let neighbour = &mut self.known[place];
            (neighbour.silent, neighbour.deaf) = (neighbour.silent + 1, neighbour.deaf.saturating_sub(1));
            if neighbour.silent > SILENT_PERIODS {
                changed |= self.forget(place);
            }
        }
        changed
    }
}
