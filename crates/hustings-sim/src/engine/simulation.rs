//! The way in: a run, from its set-up to its outcome.

use std::ops::ControlFlow;

use hustings_core::Protocol;

use super::native::Native;
use super::{Engine, Nodes, World};
use crate::{Error, Observer, Outcome, Plan, Radio, Site, Tally, Time};

/// A run that is given time to settle is looked at this often in that time.
const SETTLING_STEPS: u64 = 16;

/// Is given the simulated time and the counts so far, and can cancel the run.
pub type ProgressCallback<'a> = &'a mut dyn FnMut(Time, &Tally) -> ControlFlow<()>;

/// One run, ready to start.
pub struct Simulation<'a> {
    site: &'a Site,
    plan: &'a Plan,
    observers: Vec<&'a mut dyn Observer>,
    progress: Option<ProgressCallback<'a>>,
}

impl<'a> Simulation<'a> {
    /// A run of `plan` on `site`.
    pub fn new(site: &'a Site, plan: &'a Plan) -> Self {
        Self { site, plan, observers: Vec::new(), progress: None }
    }

    /// Its site and its plan.
    pub fn setting(&self) -> (&'a Site, &'a Plan) {
        (self.site, self.plan)
    }

    /// Tells `observer` all that happens.
    pub fn observe(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }

    /// Calls `progress` every few milliseconds with the simulated time. It can cancel the run.
    pub fn on_progress(mut self, progress: ProgressCallback<'a>) -> Self {
        self.progress = Some(progress);
        self
    }

    /// Runs protocol `P` on every node. One that never rests needs a plan with an `until`.
    pub fn run<P: Protocol>(self, config: &P::Config) -> Result<Outcome, Error> {
        self.run_and_inspect::<P>(config, |_, _| Time::ZERO)
    }

    /// As [`Simulation::run`], and shows `inspect` the nodes, by slot, and the world as they end.
    /// If it returns a time after the plan's `until`, the run goes on to that, and it is shown them again.
    pub fn run_and_inspect<P: Protocol>(
        self,
        config: &P::Config,
        mut inspect: impl FnMut(&[Option<P>], &World<P::Message>) -> Time,
    ) -> Result<Outcome, Error> {
        if self.plan.radio == Radio::CupCarbon {
            return Err(Error::Plan("the cupcarbon radio carries only the text of scripts".to_owned()));
        }
        let nodes = Native::<P>::new(config, self.site.len());
        Ok(self.play(nodes, |native, world| inspect(&native.nodes, world))?.0)
    }

    /// Runs `nodes`, and gives them back as they end.
    pub fn run_nodes<N: Nodes>(self, nodes: N) -> Result<(Outcome, N), Error> {
        self.play(nodes, |_, _| Time::ZERO)
    }

    fn play<N: Nodes>(
        mut self,
        nodes: N,
        mut inspect: impl FnMut(&mut N, &mut World<N::Message>) -> Time,
    ) -> Result<(Outcome, N), Error> {
        self.plan.validate(self.site)?;
        let mut engine = Engine::new(self.site, self.plan, nodes, self.observers);
        engine.call(N::begin);
        engine.schedule_plan();
        loop {
            engine.run(&mut self.progress)?;
            let (end, mut wanted) = (engine.last_instant(), engine.call(&mut inspect));
            if !engine.checker.is_right() {
                let settled = engine.checker.last_fault() + self.plan.settling;
                wanted = wanted.max(settled.min(end + Time(self.plan.settling.0 / SETTLING_STEPS)));
            }
            match &mut engine.until {
                Some(until) if wanted.min(Time::LIMIT) > end => *until = wanted,
                _ => return Ok(engine.into_outcome()),
            }
        }
    }
}
