//! Every node's send queue: the frame that its radio has in hand, then a linked list in a shared pool.

use std::hint::select_unpredictable;

use hustings_core::{NodeId, wire};
use serde::Serialize;

use super::prefetch;
use crate::links::Slot;
use crate::radio::Frame;

const END: u32 = u32::MAX;

// The alignments keep a small entry within one cache line.
#[repr(align(32))]
struct Waiting<M> {
    message: M,
    to: Slot,
    next: u32,
}

#[repr(align(32))]
struct Queue<M> {
    in_hand: Option<M>,
    to: Slot,
    payload: u16,
    id: NodeId,
    aired: bool,
    first: u32,
    last: u32,
    len: u32,
}

pub(super) struct Outbox<M> {
    queues: Vec<Queue<M>>,
    pool: Vec<Waiting<M>>,
    free: u32,
    limit: u32,
    busy_queues: usize,
}

impl<M: Clone + Serialize> Outbox<M> {
    pub(super) fn new(ids: &[NodeId], limit: u32) -> Self {
        let idle =
            |&id| Queue { in_hand: None, to: 0, payload: 0, id, aired: false, first: 0, last: 0, len: 0 };
        Self { queues: ids.iter().map(idle).collect(), pool: Vec::new(), free: END, limit, busy_queues: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.busy_queues == 0
    }

    /// Returns how many frames the node now has, unless its queue was full.
    #[inline(always)]
    pub(super) fn push(&mut self, sender: Slot, to: Slot, message: M) -> Option<u32> {
        let queue = &mut self.queues[sender as usize];
        if queue.len >= self.limit {
            return None;
        }
        queue.len += 1;
        if queue.len == 1 {
            (queue.in_hand, queue.to) = (Some(message), to);
            self.busy_queues += 1;
            return Some(1);
        }
        let mut index = self.free;
        match self.pool.get_mut(index as usize) {
            Some(spare) => (self.free, spare.message, spare.to) = (spare.next, message, to),
            None => {
                index = self.pool.len() as u32;
                self.pool.push(Waiting { message, to, next: END });
            }
        }
        // With no frame waiting, the new one is linked to itself, harmlessly: `len` ends the list.
        let is_first = queue.len == 2;
        self.pool[select_unpredictable(is_first, index, queue.last) as usize].next = index;
        (queue.first, queue.last) = (select_unpredictable(is_first, index, queue.first), index);
        Some(queue.len)
    }

    #[inline(always)]
    pub(super) fn head(&self, sender: Slot) -> Option<(&M, Frame)> {
        let queue = &self.queues[sender as usize];
        Some((queue.in_hand.as_ref()?, Frame { to: queue.to, payload: queue.payload.into() }))
    }

    /// A copy of the site's, on a cache line that is needed anyway.
    #[inline(always)]
    pub(super) fn id(&self, sender: Slot) -> NodeId {
        self.queues[sender as usize].id
    }

    /// Works out the size of the head, which is `fixed` if that is given.
    #[inline(always)]
    pub(super) fn frame_head(&mut self, sender: Slot, fixed: Option<u32>) -> Option<Frame> {
        let queue = &mut self.queues[sender as usize];
        let message = queue.in_hand.as_ref()?;
        let encoded = || wire::encoded_len(message).saturating_add(wire::envelope_len(queue.id));
        queue.payload = fixed.map_or_else(encoded, |fixed| fixed as usize).min(u16::MAX.into()) as u16;
        Some(Frame { to: queue.to, payload: queue.payload.into() })
    }

    /// Notes that the head has been on the air, and says whether it had been before.
    pub(super) fn mark_aired(&mut self, sender: Slot) -> bool {
        std::mem::replace(&mut self.queues[sender as usize].aired, true)
    }

    /// Removes the head, which must exist.
    #[inline(always)]
    pub(super) fn pop(&mut self, sender: Slot) {
        let queue = &mut self.queues[sender as usize];
        queue.len -= 1;
        queue.aired = false;
        if let Some(in_hand) = queue.in_hand.as_mut().filter(|_| queue.len > 0) {
            let waiting = &mut self.pool[queue.first as usize];
            in_hand.clone_from(&waiting.message);
            (queue.to, queue.first, waiting.next, self.free) =
                (waiting.to, waiting.next, self.free, queue.first);
        } else {
            queue.in_hand = None;
            self.busy_queues -= 1;
        }
    }

    /// `near` was the `far` of an earlier call.
    #[inline(always)]
    pub(super) fn prefetch(&self, far: Slot, near: Slot) {
        prefetch(&self.queues, far as usize);
        if let Some(queue) = self.queues.get(near as usize) {
            prefetch(&self.pool, queue.first as usize);
        }
    }
}
