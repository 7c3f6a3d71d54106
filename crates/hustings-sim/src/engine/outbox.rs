//! Every node's send queue, as linked lists in one pool. An idle node holds no frame memory.

use super::prefetch;
use crate::links::Slot;
use crate::radio::Frame;

const END: u32 = u32::MAX;

struct Entry<M> {
    message: M,
    to: Slot,
    next: u32,
}

#[derive(Clone, Copy)]
struct Queue {
    head: u32,
    tail: u32,
    len: u32,
    /// Of the frame at the head, which is the one that the radio has in hand.
    payload: u16,
    aired: bool,
}

pub(super) struct Outbox<M> {
    queues: Vec<Queue>,
    pool: Vec<Entry<M>>,
    free: u32,
    limit: u32,
    frames: usize,
    /// The nodes whose radios are idle and now have a frame to take.
    pub(super) ready: Vec<Slot>,
}

impl<M> Outbox<M> {
    pub(super) fn new(nodes: usize, limit: u32) -> Self {
        let queues = vec![Queue { head: END, tail: END, len: 0, payload: 0, aired: false }; nodes];
        Self { queues, pool: Vec::new(), free: END, limit, frames: 0, ready: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// False if the queue is full.
    #[inline]
    pub(super) fn push(&mut self, sender: Slot, to: Slot, message: M) -> bool {
        let queue = &mut self.queues[sender as usize];
        if queue.len >= self.limit {
            return false;
        }
        let (entry, mut index) = (Entry { message, to, next: END }, self.free);
        match self.pool.get_mut(index as usize) {
            Some(spare) => self.free = std::mem::replace(spare, entry).next,
            None => {
                index = self.pool.len() as u32;
                self.pool.push(entry);
            }
        }
        if queue.len == 0 {
            queue.head = index;
            self.ready.push(sender);
        } else {
            self.pool[queue.tail as usize].next = index;
        }
        queue.tail = index;
        queue.len += 1;
        self.frames += 1;
        true
    }

    #[inline]
    pub(super) fn head(&self, sender: Slot) -> Option<(&M, Frame)> {
        let queue = &self.queues[sender as usize];
        let entry = self.pool.get(queue.head as usize)?;
        Some((&entry.message, Frame { to: entry.to, payload: queue.payload.into() }))
    }

    #[inline]
    pub(super) fn set_payload(&mut self, sender: Slot, payload: u16) {
        self.queues[sender as usize].payload = payload;
    }

    /// Notes that the head has been on the air, and says whether it had been before.
    pub(super) fn mark_aired(&mut self, sender: Slot) -> bool {
        std::mem::replace(&mut self.queues[sender as usize].aired, true)
    }

    /// Removes the head, which must exist.
    #[inline]
    pub(super) fn pop(&mut self, sender: Slot) {
        let queue = &mut self.queues[sender as usize];
        let index = queue.head;
        queue.head = std::mem::replace(&mut self.pool[index as usize].next, self.free);
        queue.len -= 1;
        queue.aired = false;
        self.free = index;
        self.frames -= 1;
    }

    /// Fetches, for three senders ever nearer their turn, what the earlier call has made reachable.
    #[inline]
    pub(super) fn prefetch(&self, [far, middle, near]: [Slot; 3]) {
        prefetch(&self.queues, far as usize);
        prefetch(&self.pool, self.queues[middle as usize].head as usize);
        if let Some(head) = self.pool.get(self.queues[near as usize].head as usize) {
            prefetch(&self.pool, head.next as usize);
        }
    }
}
