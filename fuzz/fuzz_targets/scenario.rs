//! Scenarios, as far as the plan of a run on a small network.
#![no_main]

use hustings::network::{Network, Shape};
use hustings::{Election, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(options) = Options::parse_scenario("fuzz.toml".as_ref(), text) else { return };
    // The scenario is the first input. No other file may be opened.
    if options.inputs().count() == 1
        && let Ok(election) = Election::on_network(Network::generate(Shape::Grid, 9, 1).unwrap(), &options)
    {
        election.warnings();
    }
});
