//! Times elections within one process, and prints JSON: `time_elect RUNS [OPTION=VALUE]...`.

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (runs, pairs) = arguments.split_first().ok_or("usage: time_elect RUNS [OPTION=VALUE]...")?;
    let (mut seconds, mut receptions) = (Vec::new(), 0);
    for seed in 1..=runs.parse::<u64>()? {
        let started = Instant::now();
        let mut options = hustings::Options::from_pairs(pairs.iter().filter_map(|it| it.split_once('=')))?;
        options.set("seed", &seed.to_string())?;
        receptions += hustings::elect(&options)?.receptions;
        seconds.push(started.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "seconds": seconds, "receptions": receptions }));
    Ok(())
}
