//! Options applied to a CupCarbon project: a run of its own scripts.

use std::collections::BTreeSet;

use hustings_cupcarbon::geometry::Geometry;
use hustings_cupcarbon::project::Project;
use hustings_cupcarbon::runtime::{self, End, MOST_QUEUED, Patience, ProjectRun};
use hustings_senscript::{Program, Severity};
use hustings_sim::{Plan, Radio, Time};

use crate::election::{faults, late_faults};
use crate::summary::{count, digits, joules, list};
use crate::{Error, Options};

/// Most scripts loop for ever, and most projects leave their time at a day.
const PATIENCE: Patience = Patience { time: Time::micros(60_000_000), steps: 20_000_000 };
const MOST_LINES_SHOWN: usize = 10;

/// Options applied to a CupCarbon project: a run that is ready to start.
///
/// It reads `network`, and the options that [bear on projects](crate::Spec::bears_on_projects).
#[derive(Debug)]
pub struct Run {
    options: Options,
    /// The project and the plan. Add observers to its `simulation()`, and hand that to its `run()`.
    pub scripts: ProjectRun,
}

impl Run {
    /// Opens the project that `options` name, and compiles its scripts.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let path = options.values.network.as_ref().ok_or_else(|| Error::Input("name a project".into()))?;
        Self::of_project(Project::open(path)?, options)
    }

    /// As [`Run::new`], on a project that is already in memory.
    pub fn of_project(project: Project, options: &Options) -> Result<Self, Error> {
        let given = &options.values;
        let geometry = if given.true_metres { Geometry::true_metres() } else { project.geometry() };
        let mut scripts = ProjectRun::new(project, geometry)?;
        let radio = given.radio.unwrap_or(Radio::CupCarbon);
        scripts.plan = Plan {
            seed: options.seed(),
            radio,
            loss: given.loss.unwrap_or(0.0),
            queue: radio.queue().min(MOST_QUEUED),
            faults: faults(&scripts.site, "", options)?,
            limit: given.until.unwrap_or(scripts.plan.limit),
            ..scripts.plan
        };
        let time = scripts.plan.last_fault() + PATIENCE.time;
        scripts.patience = given.until.is_none().then_some(Patience { time, ..PATIENCE });
        Ok(Self { options: options.clone(), scripts })
    }

    /// Runs it, with no observer and no files.
    pub fn report(&self) -> Result<runtime::Report, Error> {
        Ok(self.scripts.run(self.scripts.simulation(), None)?)
    }

    /// A sentence on each thing that was skipped, assumed or given to no effect.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.scripts.project().warnings.clone();
        warnings.extend(script_warnings(self.scripts.programs()));
        warnings.extend(late_faults(&self.options, self.scripts.plan.limit));
        warnings
    }

    /// A sentence to say so, if our own limit ended the run.
    pub fn cut_short(&self, report: &runtime::Report) -> Option<String> {
        let (ended, limit) = (Time::from_seconds(report.simulated_s), self.scripts.plan.limit);
        (report.end == End::TimeLimit && report.simulated_s < limit.min(Time::LIMIT).seconds()).then(|| {
            format!(
                "the scripts were still running after {} steps, so the run ended at {ended} of the project's {limit}; choose the length with --until",
                digits(PATIENCE.steps)
            )
        })
    }

    /// A report as a few lines for a person to read.
    pub fn summary(&self, report: &runtime::Report) -> String {
        let (project, mut lines) = (self.scripts.project(), Vec::new());
        let (links, one_way) = self.scripts.site.link_counts();
        let mut network = vec![count(project.nodes.len() as u64, "node"), count(links as u64, "link")];
        network.extend((one_way > 0).then(|| count(one_way as u64, "one-way link")));
        network.extend((!project.objects.is_empty()).then(|| count(project.objects.len() as u64, "object")));
        let (time, totals) = (Time::from_seconds(report.simulated_s), report.totals);
        let end = if report.end == End::Idle { "nothing left to happen" } else { "time up" };
        let mut frames = format!("{} sent, {} received", digits(totals.sent), digits(totals.received));
        if totals.acks + totals.lost > 0 {
            frames += &format!(", {} acknowledged, {} lost", digits(totals.acks), digits(totals.lost));
        }
        lines.extend([
            ("Project", format!("{}, CupCarbon {}", project.cup.display(), project.version)),
            ("Network", network.join(", ")),
        ]);
        lines.extend(report.scripts.is_empty().then(|| ("Scripts", "none".to_owned())));
        for dialect in report.scripts.values().collect::<BTreeSet<_>>() {
            let names: Vec<_> =
                report.scripts.iter().filter(|it| it.1 == dialect).map(|it| it.0.clone()).collect();
            lines.push(("Scripts", format!("{} ({dialect} dialect)", list(names.into_iter()))));
        }
        lines.extend([
            ("Run", format!("{time}, {end}; {} radio, seed {}", report.radio, report.seed)),
            ("Frames", frames),
            ("Energy", joules(report.energy_j)),
            ("Marked", list(report.marked.iter().map(u32::to_string))),
        ]);
        if !report.edges.is_empty() {
            lines.push(("Edges", list(report.edges.iter().map(|[from, to]| format!("{from}-{to}")))));
        }
        let dead: Vec<_> = report.nodes.iter().filter(|it| !it.alive).map(|it| it.id.to_string()).collect();
        if !dead.is_empty() {
            let first = |at| format!("; the first battery ran out at {}", Time::from_seconds(at));
            lines.push((
                "Dead",
                list(dead.into_iter()) + &report.first_death_s.map(first).unwrap_or_default(),
            ));
        }
        let shown = |at: f64, id: u32, text: &str| format!("node {id} at {}: {text}", Time::from_seconds(at));
        let labels: Vec<_> = report.nodes.iter().filter_map(|it| Some((it.id, it.prints.last()?))).collect();
        lines.extend(
            labels
                .iter()
                .take(MOST_LINES_SHOWN)
                .map(|(id, (at, text))| ("Last print", shown(*at, *id, text))),
        );
        if let more @ 1.. = labels.len().saturating_sub(MOST_LINES_SHOWN) {
            lines.push(("", format!("and {}; see --json", count(more as u64, "more node"))));
        }
        let (earlier, latest) =
            report.console.split_at(report.console.len().saturating_sub(MOST_LINES_SHOWN));
        if let earlier @ 1.. = earlier.len() as u64 + report.console_omitted {
            lines.push(("Console", format!("{}; see --out", count(earlier, "earlier line"))));
        }
        lines.extend(latest.iter().map(|(at, id, text)| ("Console", shown(*at, *id, text))));

        let mut previous = "";
        let line = |(label, text): (&'static str, String)| {
            let label = if std::mem::replace(&mut previous, label) == label { "" } else { label };
            // What scripts print must not steer the terminal.
            format!("{label:<10} {}\n", text.replace(char::is_control, " ").trim_end())
        };
        lines.into_iter().map(line).collect()
    }
}

/// What was skipped or mended in these scripts, each once.
pub(crate) fn script_warnings(programs: &[Program]) -> Vec<String> {
    let found = programs.iter().flat_map(Program::diagnostics).filter(|it| it.severity == Severity::Warning);
    let mut seen = BTreeSet::new();
    found.map(ToString::to_string).filter(|warning| seen.insert(warning.clone())).collect()
}
