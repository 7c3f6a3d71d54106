//! What a node makes of each message.

use super::message::is_ahead;
use super::{Claim, Config, Grave, Message, News, Out, Role, Vigil};
use crate::NodeId;

/// The widest network that Vigil serves. A claim that has come farther is taken to be going round in circles.
pub const MOST_HOPS: u16 = 16_000;

impl Vigil {
    /// Nearly all frames repeat the beat that their hearer has. Those get a short path.
    #[inline]
    pub(super) fn is_repeat(&self, from: NodeId, news: &News, message: &Message) -> bool {
        let buries = |grave: &Grave| grave.covers(&self.best, &self.stamp) || grave.of == self.me.id.into();
        self.role == Role::Follower
            && news.claim.stamp == self.stamp
            && news.claim.key == self.best
            && news.term == self.term
            && from != self.best.id
            && !matches!(message, Message::Succeed(_, grave) if buries(grave))
    }

    #[inline]
    pub(super) fn hear_repeat(&mut self, config: &Config, from: NodeId, news: &News, out: &mut impl Out) {
        self.voice.count_copy(from != self.next_hop);
        if news.hops < self.hops {
            self.hear_from_upstream(config, from, news, out);
        } else if news.hops == 1 {
            self.watch.hear_fellow();
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn hear(&mut self, config: &Config, from: NodeId, message: &Message, out: &mut impl Out) {
        match *message {
            Message::Tell(ref news) => self.hear_news(config, from, news, None, false, out),
            Message::Ask(ref news) => self.hear_news(config, from, news, None, true, out),
            Message::Succeed(ref news, ref grave) => {
                self.hear_grave(config, *grave, out);
                self.hear_news(config, from, news, Some(grave), false, out);
            }
            Message::Nominate(ref claim, grave) => {
                grave.into_iter().for_each(|grave| self.hear_grave(config, grave, out));
                self.hear_nomination(config, from, claim, grave.as_ref(), out);
            }
            Message::Vacancy(grave) => {
                // A blank node that may not stand has nothing to add.
                let agrees = self.role == Role::Blank && !self.eligible;
                grave.into_iter().for_each(|grave| self.hear_grave(config, grave, out));
                if agrees {
                    self.voice.count_copy(true);
                } else {
                    self.answer(config, out);
                }
            }
            Message::Probe => out.send(from, Message::Echo),
            Message::Echo => self.watch.hear_echo(from),
        }
    }

    fn hear_grave(&mut self, config: &Config, grave: Grave, out: &mut impl Out) {
        if grave.of == self.me.id.into() && !self.own_stamp.is_newer_than(grave.until) {
            self.own_stamp = grave.until;
            match self.role {
                Role::Leader => self.lead(config, out),
                Role::Candidate => self.fall_vacant(config, out),
                _ => {}
            }
        }
        if self.role != Role::Blank && !self.stands() && grave.covers(&self.best, &self.stamp) {
            self.bury(config, grave, out);
        }
    }

    fn hear_nomination(
        &mut self,
        config: &Config,
        from: NodeId,
        claim: &Claim,
        grave: Option<&Grave>,
        out: &mut impl Out,
    ) {
        let first_hand = from == claim.key.id;
        if claim.key.id == self.me.id {
            return;
        }
        let is_best = match self.role {
            _ if self.graves.refutes(claim) || self.beats(&claim.key) => false,
            Role::Blank => true,
            // A leader that has rebooted must learn that its old claim still stands.
            Role::Follower if claim.key.id == self.best.id => false,
            _ => claim.key <= self.best,
        };
        match self.role {
            // A better node's flood is on its way. Until then, the old leader serves.
            Role::Leader | Role::Follower if is_best => {}
            Role::Beaten { .. } if claim.key == self.best && !first_hand => self.voice.count_copy(true),
            _ if is_best => {
                self.inherit(grave);
                self.yield_to(config, claim, first_hand, out);
            }
            Role::Blank => {
                self.inherit(grave);
                self.answer(config, out);
            }
            _ if first_hand => self.answer(config, out),
            _ => {}
        }
    }

    /// A grave is passed on only with a change of claim, so that graves cannot keep each other alive.
    fn inherit(&mut self, grave: Option<&Grave>) {
        grave.into_iter().for_each(|&grave| self.graves.add(grave));
    }

    #[inline]
    fn hear_news(
        &mut self,
        config: &Config,
        from: NodeId,
        news: &News,
        grave: Option<&Grave>,
        asked: bool,
        out: &mut impl Out,
    ) {
        let claim = &news.claim;
        if news.hops >= MOST_HOPS {
            return;
        } else if claim.key.id == self.me.id {
            self.hear_own_claim(config, claim, asked, out);
        } else if self.role == Role::Follower && claim.key == self.best {
            self.hear_of_leader(config, from, news, asked, out);
        } else if self.graves.refutes(claim) {
            self.answer(config, out);
        } else {
            self.hear_rival(config, from, news, grave, out);
        }
        if self.named() == Some(claim.key.id) && is_ahead(news.term, self.term) {
            self.term = news.term;
            out.status_changed();
        }
    }

    fn hear_rival(
        &mut self,
        config: &Config,
        from: NodeId,
        news: &News,
        grave: Option<&Grave>,
        out: &mut impl Out,
    ) {
        let claim = &news.claim;
        if self.role != Role::Blank && claim.key.id == self.best.id && claim.key != self.best {
            // One node under two scores: the newer claim stands, even if it is the worse.
            if !claim.stamp.is_newer_than(self.stamp) {
                return self.answer(config, out);
            }
            self.bury(config, Grave { of: self.best.id.into(), until: self.stamp }, out);
        }
        if !self.beats(&claim.key) && (self.role == Role::Blank || claim.key <= self.best) {
            self.inherit(grave);
            self.follow(config, from, news, out);
        } else if self.role == Role::Blank {
            self.inherit(grave);
            self.answer(config, out);
        } else if matches!(self.role, Role::Leader | Role::Follower) {
            self.correct(config, out);
        }
    }

    /// Its own claim has come back: the present one, or one from before a reboot or a change of score.
    fn hear_own_claim(&mut self, config: &Config, claim: &Claim, asked: bool, out: &mut impl Out) {
        let is_current = self.role == Role::Leader && claim.key == self.me;
        let outruns_us =
            claim.stamp.is_newer_than(self.own_stamp) || claim.stamp == self.own_stamp && !is_current;
        if outruns_us {
            self.own_stamp = claim.stamp;
        }
        if !is_current && (self.role != Role::Follower || claim.key < self.best) {
            self.graves.add(Grave { of: self.me.id.into(), until: claim.stamp.end_of_beat() });
        }
        match self.role {
            Role::Leader if outruns_us || self.graves.refutes(&self.claim()) => self.lead(config, out),
            Role::Leader if is_current && claim.stamp.beat == self.stamp.beat && !asked => {
                self.voice.count_copy(true)
            }
            Role::Candidate | Role::Beaten { .. } => self.fall_vacant(config, out),
            _ => self.answer(config, out),
        }
    }
}
