//! A frame's way from its sender's queue, through the radio, to its receivers' handlers.

use hustings_core::{Protocol, wire};

use super::context::{Context, Io};
use super::{Engine, Happening, announce, prefetch};
use crate::Record;
use crate::check::Checker;
use crate::links::Slot;
use crate::radio::{Frame, Heard, Step};

impl<P: Protocol> Engine<'_, '_, P> {
    #[inline]
    pub(super) fn step_radio(&mut self, sender: Slot, step: Step) {
        self.prefetch_coming_frames();
        let frame = self.io.outbox.head(sender).map(|(_, frame)| frame).unwrap_or_default();
        let progress = self.radios.step(sender, step, frame, &self.topology, &mut self.io.medium);
        if progress.went_on_air {
            self.count_transmission(sender, frame);
        }
        if progress.heard != Heard::Nobody {
            self.deliver(sender, progress.heard);
            self.start_ready_radios();
        }
        if progress.finished {
            self.io.outbox.pop(sender);
            self.start_radio(sender);
        }
    }

    /// On a large network, each frame would otherwise wait for memory several times over.
    #[inline]
    fn prefetch_coming_frames(&self) {
        let sender = |places| {
            let event = self.io.medium.agenda.ahead(places)?;
            matches!(event.what, Happening::Radio(_)).then_some(event.slot)
        };
        if let Some(far) = sender(12)
            && let Some((middle, near)) = sender(8).zip(sender(4))
        {
            self.io.outbox.prefetch([far, middle, near]);
            self.topology.prefetch_span(far);
            let targets = self.topology.row(middle).targets;
            [0, 16, 32].into_iter().for_each(|place| prefetch(targets, place));
        }
    }

    #[inline]
    fn deliver(&mut self, sender: Slot, heard: Heard) {
        let Some(message) = self.io.outbox.head(sender).map(|(message, _)| message.clone()) else { return };
        let listed = std::mem::take(&mut self.io.medium.heard);
        let receivers = if heard == Heard::WholeRow { self.topology.row(sender).targets } else { &listed };
        self.io.medium.tally.receptions += receivers.len() as u64;
        if !self.counts.is_empty() {
            receivers.iter().for_each(|&receiver| self.counts[receiver as usize][1] += 1);
        }
        if self.io.medium.is_observed() {
            for &receiver in receivers {
                self.io
                    .medium
                    .record(&Record::Heard { node: self.site.node(receiver), from: self.site.node(sender) });
            }
        }
        hand_over(&mut self.nodes, receivers, sender, &message, self.config, &mut self.io, &mut self.checker);
        self.io.medium.heard = listed;
    }

    #[inline]
    pub(super) fn start_ready_radios(&mut self) {
        for place in 0..self.io.outbox.ready.len() {
            self.start_radio(self.io.outbox.ready[place]);
        }
        self.io.outbox.ready.clear();
    }

    /// Hands an idle radio the first queued frame that it will take.
    #[inline]
    fn start_radio(&mut self, sender: Slot) {
        while let Some((message, Frame { to, .. })) = self.io.outbox.head(sender) {
            let encoded = || {
                wire::encoded_len(message).saturating_add(wire::envelope_len(self.site.ids[sender as usize]))
            };
            let payload =
                self.plan.payload.map_or_else(encoded, |fixed| fixed as usize).min(u16::MAX.into()) as u16;
            self.io.outbox.set_payload(sender, payload);
            let frame = Frame { to, payload: payload.into() };
            let progress = self.radios.take(sender, frame, &self.topology, &mut self.io.medium);
            if progress.went_on_air {
                self.count_transmission(sender, frame);
            }
            if !progress.finished {
                return;
            }
            self.io.outbox.pop(sender);
        }
    }

    #[inline]
    fn count_transmission(&mut self, sender: Slot, Frame { to, payload }: Frame) {
        let Io { medium, outbox, .. } = &mut self.io;
        medium.tally.transmissions += 1;
        medium.tally.payload_bytes += u64::from(payload);
        if let Some([sent, _]) = self.counts.get_mut(sender as usize) {
            *sent += 1;
        }
        if medium.is_observed() {
            let (node, to, retry) =
                (self.site.node(sender), self.site.addressee(to), outbox.mark_aired(sender));
            if let Some((message, _)) = outbox.head(sender) {
                medium.record(&Record::Sent { node, to, payload, retry, message });
            }
        }
    }
}

/// The innermost loop. As a function of its own, its arguments are known not to overlap.
#[inline(never)]
fn hand_over<P: Protocol>(
    nodes: &mut [Option<P>],
    receivers: &[Slot],
    sender: Slot,
    message: &P::Message,
    config: &P::Config,
    io: &mut Io<P::Message>,
    checker: &mut Checker,
) {
    let (from, now) = (io.medium.site.ids[sender as usize], io.medium.now());
    for &slot in receivers {
        let Some(node) = &mut nodes[slot as usize] else { continue };
        let mut out = Context { io, slot, now, status_changed: false };
        node.on_message(config, from, message, &mut out);
        if out.status_changed {
            announce(slot, node.status(), checker, &mut io.medium);
        }
    }
}
