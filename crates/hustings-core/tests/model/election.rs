//! What may happen next, and what must hold.

use std::fmt::Debug;
use std::hash::Hash;

use hustings_core::{NodeId, Protocol, Timer};
use stateright::{Model, Property};

use crate::world::{Frame, World, id};

/// Faults strike before this tick: during the election and the first beat or two.
const LAST_FAULT: u8 = 12;
/// From this tick on, the outcome must be right.
const SETTLED: u8 = LAST_FAULT + 20;
/// It is watched for another beat.
const END: u8 = SETTLED + 4;

/// Boot numbers that give Vigil its earliest first turn, and its latest.
const EAGER: u64 = 0;
const TARDY: u64 = 1;

pub(crate) const AGREEMENT: &str =
    "once settled, all name the best node that they can reach, and only it leads";

/// Two-way links.
pub(crate) type Links = &'static [[usize; 2]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mishap {
    None,
    /// Any one node may crash while it leads.
    Crash,
    /// It may also come back, blank.
    Reboot,
}

pub(crate) struct Election<P: Protocol> {
    pub(crate) config: P::Config,
    /// Whose claim to lead a message carries.
    pub(crate) claimant: fn(&P::Message) -> Option<NodeId>,
    pub(crate) links: Links,
    /// How many receptions may fail.
    pub(crate) losses: u8,
    pub(crate) mishap: Mishap,
    /// How often a timer may overtake one whose latest time is sooner, or as soon. None for no limit.
    pub(crate) upsets: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The oldest frame arrives, except at the nodes whose bits are set.
    Deliver {
        lost_at: u8,
    },
    Fire {
        node: usize,
        timer: Timer,
        upset: bool,
    },
    Crash(usize),
    Reboot {
        node: usize,
        random: u64,
    },
}

type State<P> = World<P, <P as Protocol>::Message>;

impl<P: Protocol> Election<P> {
    fn live_neighbours(&self, world: &State<P>, node: usize) -> impl Iterator<Item = usize> {
        let ends = self.links.iter().filter(move |link| link.contains(&node));
        ends.map(move |[a, b]| a + b - node).filter(|&other| world.nodes[other].is_some())
    }

    fn hearers(&self, world: &State<P>, frame: &Frame<P::Message>) -> u8 {
        let hearers = self.live_neighbours(world, frame.from);
        hearers.filter(|&node| frame.to.is_none_or(|to| to == id(node))).map(|node| 1 << node).sum()
    }

    fn right_leader(&self, world: &State<P>, node: usize) -> usize {
        let mut reached = 1_u8 << node;
        for _ in &world.nodes {
            let neighbours = members(reached).flat_map(|member| self.live_neighbours(world, member));
            reached = neighbours.fold(reached, |set, other| set | 1 << other);
        }
        reached.trailing_zeros() as usize
    }

    fn is_right(&self, world: &State<P>) -> bool {
        world.statuses().all(|(node, status)| {
            let best = self.right_leader(world, node);
            status.leader == Some(id(best)) && status.leads == (node == best)
        })
    }
}

fn members(set: u8) -> impl Iterator<Item = usize> {
    (0..8).filter(move |node| set >> node & 1 == 1)
}

fn is_settled<P, M>(world: &World<P, M>) -> bool {
    world.clock.ticks >= SETTLED || world.clock.is_idle() && world.air.is_empty()
}

impl<P: Protocol<Message: Hash + Debug> + Clone + Hash> Model for Election<P> {
    type State = State<P>;
    type Action = Step;

    fn init_states(&self) -> Vec<State<P>> {
        let last = self.links.as_flattened().iter().max().unwrap();
        vec![World::new(&self.config, last + 1, EAGER)]
    }

    fn actions(&self, world: &State<P>, steps: &mut Vec<Step>) {
        let stormy = world.clock.ticks < LAST_FAULT;
        if let Some(frame) = world.air.front() {
            let (hearers, spare) =
                (self.hearers(world, frame), if stormy { self.losses - world.losses } else { 0 });
            let losses = (0..=hearers).filter(|set| set & !hearers == 0 && set.count_ones() <= spare.into());
            return steps.extend(losses.map(|lost_at| Step::Deliver { lost_at }));
        }
        if world.clock.ticks < END {
            let choices = if self.upsets == Some(world.upsets) { 1 } else { usize::MAX };
            let due = world.clock.due().into_iter().take(choices).enumerate();
            steps.extend(due.map(|(rank, (node, timer))| Step::Fire { node, timer, upset: rank > 0 }));
        }
        if stormy && self.mishap >= Mishap::Crash && !world.crashed {
            steps.extend(
                world.statuses().filter(|(_, status)| status.leads).map(|(node, _)| Step::Crash(node)),
            );
        }
        if let Some(node) = world.nodes.iter().position(Option::is_none)
            && stormy
            && self.mishap == Mishap::Reboot
        {
            steps.extend([EAGER, TARDY].map(|random| Step::Reboot { node, random }));
        }
    }

    fn next_state(&self, world: &State<P>, step: Step) -> Option<State<P>> {
        let (mut next, config) = (world.clone(), &self.config);
        match step {
            Step::Deliver { lost_at } => {
                let frame = next.air.pop_front()?;
                next.have_stood |=
                    u8::from((self.claimant)(&frame.message) == Some(id(frame.from))) << frame.from;
                next.losses += lost_at.count_ones() as u8;
                for node in members(self.hearers(world, &frame) & !lost_at) {
                    next.handle(node, |it, out| it.on_message(config, id(frame.from), &frame.message, out));
                }
            }
            Step::Fire { node, timer, upset } => {
                next.upsets += u8::from(upset && self.upsets.is_some());
                next.clock.fire(node, timer);
                next.handle(node, |it, out| it.on_timer(config, timer, out));
            }
            Step::Crash(node) => next.crash(node),
            Step::Reboot { node, random } => next.boot(config, node, random),
        }
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        let mut properties = vec![
            Property::<Self>::always("a node names only a node that has stood", |_, world| {
                let mut named = world.statuses().filter_map(|(_, status)| status.leader);
                named.all(|leader| members(world.have_stood).any(|node| id(node) == leader))
            }),
            Property::<Self>::always(AGREEMENT, |model, world| !is_settled(world) || model.is_right(world)),
            Property::<Self>::sometimes("settles with every loss spent", |model, world| {
                is_settled(world) && world.losses == model.losses
            }),
        ];
        if self.losses > 0 {
            properties.push(Property::<Self>::sometimes("two nodes lead at once", |_, world| {
                world.statuses().filter(|(_, status)| status.leads).count() > 1
            }));
        }
        if self.mishap >= Mishap::Crash {
            properties
                .push(Property::<Self>::sometimes("settles with the best node dead", |model, world| {
                    is_settled(world) && world.losses == model.losses && world.nodes[0].is_none()
                }));
        }
        if self.mishap == Mishap::Reboot {
            properties.push(Property::<Self>::sometimes("settles after a reboot", |_, world| {
                is_settled(world) && world.crashed && world.nodes.iter().all(Option::is_some)
            }));
        }
        properties
    }
}
