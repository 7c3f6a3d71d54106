//! A frame's way from a handler, through its node's queue, on to the air.

use serde::Serialize;

use super::context::Io;
use crate::links::{Slot, Topology};
use crate::radio::Frame;
use crate::{Cause, Record};

impl<M: Clone + Serialize> Io<'_, M> {
    #[inline(always)]
    pub(super) fn queue(&mut self, sender: Slot, to: Slot, message: M, topology: &Topology) {
        match self.outbox.push(sender, to, message) {
            Some(1) => self.start_radio(sender, topology),
            Some(_) => {}
            None => self.medium.unsent(sender, Cause::QueueFull),
        }
    }

    /// Hands an idle radio the first queued frame that it will take.
    #[inline(never)]
    pub(super) fn start_radio(&mut self, sender: Slot, topology: &Topology) {
        while let Some(frame) = self.outbox.frame_head(sender, self.fixed_payload) {
            let progress = self.radios.take(sender, frame, topology, &mut self.medium);
            if progress.went_on_air {
                self.count_transmission(sender, frame);
            }
            if !progress.finished {
                return;
            }
            self.outbox.pop(sender);
        }
    }

    #[inline(always)]
    pub(super) fn count_transmission(&mut self, sender: Slot, Frame { to, payload }: Frame) {
        let Self { medium, outbox, counts, .. } = self;
        medium.tally.transmissions += 1;
        medium.tally.payload_bytes += u64::from(payload);
        if let Some([sent, _]) = counts.get_mut(sender as usize) {
            *sent += 1;
        }
        if medium.is_observed() {
            let (node, to, retry) =
                (medium.site.node(sender), medium.site.addressee(to), outbox.mark_aired(sender));
            if let Some((message, _)) = outbox.head(sender) {
                medium.record(&Record::Sent { node, to, payload, retry, message });
            }
        }
    }
}
