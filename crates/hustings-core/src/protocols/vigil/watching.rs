//! How a follower knows that its leader can still reach it.

use super::message::is_ahead;
use super::{Config, Frames, Grave, Message, News, Out, PROBE, ROLE, Role, Tag, Vigil};
use crate::NodeId;

/// A node that has heard this many pulses in a row has a good enough link to watch the leader.
const STREAK_TO_WATCH: u8 = 3;
/// A node gives up at this much doubt. Each unanswered question of its own adds two; one overheard, one.
const MOST_DOUBT: u8 = 64;
/// How many more beats a node waits for a next hop that cannot hear its questions.
pub(super) const PATIENT_BEATS: u8 = 32;
const PATIENCE_AFTER_MISTAKES: [u8; 4] = [0, 2, 8, PATIENT_BEATS];
/// One mistake is forgotten in this many beats.
const FORGETTING_BEATS: u16 = 1_024;
const PROBES: u8 = 12;
/// So many copies from the leader's other neighbours show a crowd, whose probes would swamp the leader.
const PLENTY_OF_WAYS: u8 = 16;

/// The time between a watcher's questions, and between anyone else's.
const QUICK_ANSWER: Frames = [12, 24];
const ANSWER: Frames = [40, 80];
/// The first probe waits for the flood to pass.
const FIRST_PROBE: Frames = [100, 200];
const ECHO: Frames = [50, 100];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Watch {
    /// Pulses heard in a row from the leader itself. It stops rising, and resetting, once enough.
    streak: u8,
    doubt: u8,
    beats_waited: u8,
    probes_left: u8,
    /// How many copies of the present beat have come by other ways than its next hop. One from a node that
    /// is nearer the leader counts as plenty.
    other_ways: u8,
    /// The last leader that this node gave up on. If it follows that one again, it may have been wrong,
    /// and is *wary*: it leaves the watching to others.
    abandoned: Option<Tag>,
    /// How often it has lately given up on that same leader again.
    mistakes: u8,
    /// The last neighbour that proved to hear it.
    echoed: Option<Tag>,
    /// Its next hop has answered no probe. That may only be because it is dead.
    probed_in_vain: bool,
    /// The last neighbour that answered no probe, and was heard again afterwards.
    deaf: Option<Tag>,
}

impl Watch {
    /// Another of the leader's neighbours has sent what this one knows.
    pub(super) fn hear_fellow(&mut self) {
        self.other_ways = self.other_ways.saturating_add(1);
    }

    pub(super) fn hear_echo(&mut self, from: NodeId) {
        (self.echoed, self.probed_in_vain) = (Some(from.into()), false);
        self.deaf.take_if(|deaf| *deaf == from.into());
    }
}

impl Vigil {
    fn is_wary(&self) -> bool {
        self.watch.abandoned == Some(self.best.id.into())
    }

    #[inline]
    fn is_watcher(&self) -> bool {
        self.watch.streak == STREAK_TO_WATCH
    }

    /// How many more beats it waits, once its questions have gone unanswered. Silence from a next hop
    /// that cannot hear them means little, and so does silence that has misled it before.
    fn patience(&self) -> u8 {
        match self.watch.mistakes {
            _ if self.watch.deaf == Some(self.next_hop.into()) => PATIENT_BEATS,
            mistakes if self.is_wary() => PATIENCE_AFTER_MISTAKES[usize::from(mistakes)],
            _ => 0,
        }
    }

    /// News of the claim that the node follows.
    pub(super) fn hear_of_leader(
        &mut self,
        config: &Config,
        from: NodeId,
        news: &News,
        asked: bool,
        out: &mut impl Out,
    ) {
        let (stamp, known) = (news.claim.stamp, self.stamp);
        if is_ahead(known.beat, stamp.beat) {
            return self.answer(config, out);
        }
        let is_new = stamp.is_newer_than(known);
        let is_next = stamp.pulse == known.pulse.wrapping_add(1);
        if is_new && news.hops == 0 && !self.is_watcher() && !self.is_wary() {
            let in_a_row = is_next || stamp.pulse == 0;
            self.watch.streak = if in_a_row { self.watch.streak + 1 } else { 1 };
        } else if is_new && news.hops > 0 && self.is_watcher() && self.watch.doubt > 0 {
            // Others hear the leader better. Let them watch, unless they are only a pulse ahead: it may
            // have been the last, and then nobody might be left to notice.
            if !is_next {
                self.watch.streak = 0;
            }
            self.renew_lease(config, out);
        }
        if stamp.beat != known.beat {
            self.graves.age();
            if stamp.beat % FORGETTING_BEATS == FORGETTING_BEATS / 2 {
                self.watch.mistakes = self.watch.mistakes.saturating_sub(1);
            }
            self.established |= self.named() == Some(self.best.id);
            // A node that gets its beats from one neighbour had better know that the link works both ways.
            let depends_on_it = from == self.next_hop && self.watch.other_ways < PLENTY_OF_WAYS;
            self.take_beat(config, from, news, out);
            if depends_on_it {
                self.start_probing(config, out);
            }
            return self.pass_on_beat(config, out);
        }
        if is_new {
            self.stamp = stamp;
        }
        if news.hops < self.hops {
            self.hear_from_upstream(config, from, news, out);
        }
        if !asked {
            self.voice.count_copy(from != self.next_hop);
        } else if self.hops < news.hops || known.is_newer_than(stamp) {
            self.answer(config, out);
        } else if self.watch.doubt > 0 && self.hops == news.hops && self.watch.doubt < MOST_DOUBT {
            // Its answer would serve this node too.
            self.watch.doubt += 1;
            config.wait(ROLE, self.answer_time(), out);
        }
    }

    /// The node has just begun to follow this claim.
    pub(super) fn start_watching(&mut self, config: &Config, from: NodeId, news: &News, out: &mut impl Out) {
        // A leader can die before its first pulses, so whoever has the claim from it watches at once.
        self.watch.streak = if news.hops == 0 && !self.is_wary() { STREAK_TO_WATCH } else { 0 };
        self.take_beat(config, from, news, out);
        if self.is_wary() {
            self.start_probing(config, out);
        }
    }

    fn take_beat(&mut self, config: &Config, from: NodeId, news: &News, out: &mut impl Out) {
        self.stamp = news.claim.stamp;
        self.watch.other_ways = 0;
        self.route_through(from, news, out);
        self.renew_lease(config, out);
    }

    /// While a node nearer the leader holds the claim, giving it up is that node's business. So only
    /// nodes at the edge of a cut time out, and no wait need grow with the network.
    #[inline]
    pub(super) fn hear_from_upstream(
        &mut self,
        config: &Config,
        from: NodeId,
        news: &News,
        out: &mut impl Out,
    ) {
        if from != self.next_hop {
            self.watch.other_ways = PLENTY_OF_WAYS;
        }
        if news.hops + 1 < self.hops {
            self.route_through(from, news, out);
        }
        self.renew_lease(config, out);
    }

    fn route_through(&mut self, from: NodeId, news: &News, out: &mut impl Out) {
        self.hops = news.hops + 1;
        if core::mem::take(&mut self.watch.probed_in_vain) && from == self.next_hop {
            self.watch.deaf = Some(from.into());
        }
        if core::mem::replace(&mut self.next_hop, from) != from {
            out.status_changed();
        }
    }

    #[inline]
    fn renew_lease(&mut self, config: &Config, out: &mut impl Out) {
        (self.watch.doubt, self.watch.beats_waited) = (0, 0);
        let wait = if self.is_watcher() { config.watch } else { config.lease };
        out.set_timer(ROLE, wait);
    }

    fn answer_time(&self) -> Frames {
        if self.is_watcher() { QUICK_ANSWER } else { ANSWER }
    }

    pub(super) fn ask_or_give_up(&mut self, config: &Config, out: &mut impl Out) {
        if self.watch.doubt == 0 {
            // Neighbours' leases end together, and one question will do for all.
            self.watch.doubt = 1;
            config.wait(ROLE, [0, self.answer_time()[1]], out);
        } else if self.watch.doubt < MOST_DOUBT {
            self.watch.doubt += 2;
            out.broadcast(Message::Ask(self.news()));
            config.wait(ROLE, self.answer_time(), out);
        } else if self.watch.beats_waited < self.patience() {
            (self.watch.beats_waited, self.watch.doubt) = (self.watch.beats_waited + 1, 0);
            out.set_timer(ROLE, config.beat());
        } else {
            // A watcher vouches for no pulse after its last. Anyone else has waited out the whole beat.
            let until = if self.is_watcher() { self.stamp } else { self.stamp.end_of_beat() };
            let most_mistakes = PATIENCE_AFTER_MISTAKES.len() as u8 - 1;
            self.watch.mistakes = if self.is_wary() { most_mistakes.min(self.watch.mistakes + 1) } else { 0 };
            self.watch.abandoned = Some(self.best.id.into());
            self.watch.echoed = None;
            self.bury(config, Grave { of: self.best.id.into(), until }, out);
        }
    }

    fn start_probing(&mut self, config: &Config, out: &mut impl Out) {
        let next_hop = Some(self.next_hop.into());
        if self.watch.echoed != next_hop {
            // A neighbour that has failed the test gets a few more tries at each beat.
            self.watch.probes_left = if self.watch.deaf == next_hop { PROBES / 3 } else { PROBES };
            config.wait(PROBE, FIRST_PROBE, out);
        }
    }

    pub(super) fn probe(&mut self, config: &Config, out: &mut impl Out) {
        let next_hop = Some(self.next_hop.into());
        if self.role != Role::Follower || self.watch.echoed == next_hop {
            return;
        }
        if self.watch.probes_left == 0 {
            self.watch.probed_in_vain = true;
        } else {
            self.watch.probes_left -= 1;
            out.send(self.next_hop, Message::Probe);
            config.wait(PROBE, ECHO, out);
        }
    }
}
