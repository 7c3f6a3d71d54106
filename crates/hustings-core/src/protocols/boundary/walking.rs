//! Passing the token on, and remembering where it went.

use heapless::Vec;

use super::geometry::Offset;
use super::neighbours::Neighbours;
use super::{Message, RETRY, Rule, Timing, Token};
use crate::{Effects, NodeId};

/// How often one walk can pass a node. On a unit-disc network it takes at most 5.
const MOST_VISITS: usize = 8;
/// A visit is forgotten once this many periods have ended with no token to repeat it.
pub(super) const UNVISITED_PERIODS: u8 = 3;
/// How often a token is sent to a neighbour that gives no receipt.
const TRIES: u8 = 20;
/// How long a receipt may take, in frames.
const RECEIPT_DUE: [u64; 2] = [12, 24];

/// One pass of the walk through this node.
#[derive(Clone, Debug)]
struct Visit<R> {
    /// The node itself, where the walk starts.
    from: NodeId,
    back: Offset,
    /// The node itself, if it has no links.
    to: NodeId,
    /// The token as it leaves.
    token: Token<R>,
    /// How often it has been sent; 0 once there is a receipt.
    tries: u8,
    age: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Walker<R> {
    visits: Vec<Visit<R>, MOST_VISITS>,
    /// Of the last walk that this node started.
    round: u16,
}

impl<R: Rule> Walker<R> {
    pub(super) fn new(round: u16) -> Self {
        Self { visits: Vec::new(), round }
    }

    pub(super) fn is_visited(&self) -> bool {
        !self.visits.is_empty()
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (u32, NodeId)> {
        self.visits.iter().map(|visit| (visit.token.step, visit.to))
    }

    pub(super) fn start<M>(
        &mut self,
        timing: &Timing,
        near: &Neighbours,
        out: &mut impl Effects<Message<M, R>>,
    ) {
        let Some(position) = near.position else { return };
        self.round = self.round.wrapping_add(1);
        let mut token = Token { position, round: self.round, step: 0, rule: R::default() };
        token.rule.arrive(position);
        self.pass_on(timing, (near.me, Offset::WEST), token, near, out);
    }

    pub(super) fn receive<M>(
        &mut self,
        timing: &Timing,
        from: NodeId,
        token: &Token<R>,
        near: &Neighbours,
        out: &mut impl Effects<Message<M, R>>,
    ) {
        let Some(position) = near.position else { return };
        let Some(back) = Offset::between(position, token.position) else { return };
        out.send(from, Message::Receipt { step: token.step });
        // A second token over one link is a copy, or has gone round a loop that does not hold its leader.
        let is_repeat = self.visits.iter().any(|it| it.from == from && it.token.round == token.round);
        if !is_repeat && token.step < timing.hop_limit {
            let mut token = Token { position, step: token.step + 1, ..token.clone() };
            token.rule.arrive(position);
            self.pass_on(timing, (from, back), token, near, out);
        }
    }

    /// Sends the token along the next link, in place of what earlier walks did here.
    fn pass_on<M>(
        &mut self,
        timing: &Timing,
        (from, back): (NodeId, Offset),
        token: Token<R>,
        near: &Neighbours,
        out: &mut impl Effects<Message<M, R>>,
    ) {
        let (me, starts) = (near.me, from == near.me);
        let next = near.next_link(back, |position| token.rule.allows(position));
        let closes = |to| self.visits.iter().any(|it| it.from == me && it.to == to);
        let Some(to) = next.or(starts.then_some(me)).filter(|&to| starts || !closes(to)) else {
            return self.forget(me, |it| it.from == from, out);
        };
        let repeated = self.visits.iter().position(|it| it.to == to).map(|it| self.visits.swap_remove(it));
        self.forget(me, |it| it.from == from, out);
        let visit = Visit { from, back, to, token: token.clone(), tries: u8::from(to != me), age: 0 };
        if self.visits.push(visit).is_err() {
            return;
        }
        if repeated.is_none() {
            out.status_changed();
        }
        if to != me {
            if repeated.is_none() {
                out.highlight(to, true);
            }
            Self::send(timing, to, token, out);
        }
    }

    fn send<M>(timing: &Timing, to: NodeId, token: Token<R>, out: &mut impl Effects<Message<M, R>>) {
        out.send(to, Message::Token(token));
        out.set_timer_between(RETRY, timing.frame * RECEIPT_DUE[0], timing.frame * RECEIPT_DUE[1]);
    }

    pub(super) fn settle(&mut self, to: NodeId, step: u32) {
        self.visits.iter_mut().filter(|it| (it.to, it.token.step) == (to, step)).for_each(|it| it.tries = 0);
    }

    /// Repeats the tokens that lack a receipt. Returns whether it gave up on a neighbour, and went round it.
    pub(super) fn retry<M>(
        &mut self,
        timing: &Timing,
        near: &mut Neighbours,
        out: &mut impl Effects<Message<M, R>>,
    ) -> bool {
        let failed = self.visits.iter().find(|it| it.tries == TRIES).cloned();
        for visit in self.visits.iter_mut().filter(|it| (1..TRIES).contains(&it.tries)) {
            visit.tries += 1;
            Self::send(timing, visit.to, visit.token.clone(), out);
        }
        let Some(Visit { from, back, to, token, .. }) = failed else { return false };
        near.give_up_on(to);
        // Another visit may have failed too.
        out.set_timer(RETRY, timing.frame * RECEIPT_DUE[1]);
        self.pass_on(timing, (from, back), token, near, out);
        true
    }

    /// A period has passed.
    pub(super) fn age<M>(&mut self, me: NodeId, out: &mut impl Effects<M>) {
        self.visits.iter_mut().for_each(|it| it.age += 1);
        self.forget(me, |it| it.age >= UNVISITED_PERIODS, out);
    }

    /// The walk no longer starts here.
    pub(super) fn resign<M>(&mut self, me: NodeId, out: &mut impl Effects<M>) {
        self.forget(me, |it| it.from == me, out);
    }

    fn forget<M>(&mut self, me: NodeId, is_stale: impl Fn(&Visit<R>) -> bool, out: &mut impl Effects<M>) {
        for visit in self.visits.iter().filter(|it| is_stale(it)) {
            out.status_changed();
            if visit.to != me {
                out.highlight(visit.to, false);
            }
        }
        self.visits.retain(|it| !is_stale(it));
    }
}
