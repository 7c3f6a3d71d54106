//! Measures the figures of `docs/vigil.md`: `cargo run --release --example vigil_figures [K7_TRACE]`.

use std::time::Instant;

use hustings::sim::{Cut, Fault, Time, Who};
use hustings::{Election, Error, Options, Report};
use rayon::prelude::*;

const LINE: &str = "shape=line nodes=20 loss=0.2";
/// The middle of the papers' field.
const WALL: f64 = 500.0;

type Faults = fn(&Election, Time) -> Vec<(Time, Fault)>;

fn runs(seeds: u64, settings: &str, faults: Faults) -> Result<Vec<Report>, Error> {
    let run = |seed: u64| {
        let mut options = Options::from_pairs(settings.split(' ').filter_map(|pair| pair.split_once('=')))?;
        options.set("seed", &seed.to_string())?;
        let mut election = Election::new(&options)?;
        // Faults strike at every phase of the beats, and of the nodes' turns to speak.
        election.plan.faults = faults(&election, Time::from_seconds(60.0 + (seed as f64 * 7.31) % 144.0));
        Ok(election.report(&election.run(election.simulation())?))
    };
    (1..=seeds).into_par_iter().map(run).collect()
}

fn calm(_: &Election, _: Time) -> Vec<(Time, Fault)> {
    Vec::new()
}

fn wall() -> Fault {
    Fault::Cut { name: None, links: Cut::Wall([[WALL, -1e6], [WALL, 1e6]]) }
}

fn one_link(election: &Election, at: Time) -> Vec<(Time, Fault)> {
    let is_west =
        |node: u32| election.site.network().coordinates(node as usize).is_some_and(|[x, _]| x < WALL);
    let bridge = election.site.links().find(|link| is_west(link.from) && !is_west(link.to));
    let heal = bridge.map(|link| (at, Fault::HealLink([link.from as usize, link.to as usize])));
    [(Time::ZERO, wall())].into_iter().chain(heal).collect()
}

/// A run that never agrees counts as infinite.
fn spread(reports: &[Report], figure: impl Fn(&Report) -> Option<f64>, target: f64) -> String {
    let mut values: Vec<f64> = reports.iter().map(|it| figure(it).unwrap_or(f64::INFINITY)).collect();
    values.sort_by(f64::total_cmp);
    let [median, high, most] =
        [0.5, 0.99, 1.0].map(|share| values[((values.len() - 1) as f64 * share) as usize]);
    let within = values.iter().filter(|&&value| value <= target).count();
    format!("{median:.2} | {high:.2} | {most:.2} | {within} of {} within {target}", values.len())
}

fn main() -> Result<(), Error> {
    let started = Instant::now();
    let trace = std::env::args().nth(1).map(|path| (1_000, format!("network={path}")));
    let losses = ["loss=0", "loss=0.1", "loss=0.3"].map(|settings| (10_000, settings.to_owned()));
    let sparse = ["range=60 loss=0.2", LINE].map(|settings| (1_000, settings.to_owned()));
    let days = [(20, "loss=0.3"), (20, "one_way=0.05"), (1_000, LINE)];
    let days = days.map(|(seeds, settings)| (seeds, format!("{settings} until=24h")));
    println!("| Options | Runs | Right | With a lapse |\n|---|--:|--:|--:|");
    for (seeds, settings) in losses.into_iter().chain(sparse).chain(trace).chain(days) {
        let reports = runs(seeds, &settings, calm)?;
        let count = |holds: fn(&&Report) -> bool| reports.iter().filter(holds).count();
        println!("| {settings} | {seeds} | {} | {} |", count(|it| it.correct), count(|it| it.lapses > 0));
    }

    println!("\n| Figure | Median | 99th percentile | Most | Runs |\n|---|--:|--:|--:|--:|");
    let per_node = |frames: u64| frames as f64 / 1_000.0;
    let opening = runs(1_000, "until=20s", calm)?;
    let to_agree = spread(&opening, |it| it.transmissions_to_agree.map(per_node), 0.8);
    println!("| Frames a node until all agree | {to_agree} |");
    println!("| Seconds until all agree | {} |", spread(&opening, |it| it.agreed_s, 3.0));
    println!("| Frames a node in 20 s | {} |", spread(&opening, |it| Some(per_node(it.transmissions)), 1.7));
    let recoveries: [(&str, f64, Faults); 4] = [
        ("replace a killed leader", 10.0, |_, at| vec![(at, Fault::Kill(Who::Leader))]),
        ("settle a cut", 60.0, |_, at| vec![(at, wall())]),
        ("settle its healing", 60.0, |_, at| vec![(Time::SECOND * 10, wall()), (at + at, Fault::Heal(None))]),
        ("merge across one link", 300.0, one_link),
    ];
    for (what, target, faults) in recoveries {
        let reports = runs(1_000, &format!("loss=0.1 until={}s", 410.0 + 2.0 * target), faults)?;
        println!("| Seconds to {what} | {} |", spread(&reports, |it| it.agreed_s, target));
    }
    let hour = runs(100, "loss=0.1 until=1h", calm)?;
    println!(
        "| Frames a node in the first hour | {} |",
        spread(&hour, |it| Some(per_node(it.transmissions)), 35.0)
    );
    eprintln!("measured in {:.0?}", started.elapsed());
    Ok(())
}
