//! A script, compiled and run for a few turns. The first byte is the project's version, and a form feed
//! starts the script that it can chain to.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/hustings-senscript/tests/senscript/mock.rs"]
mod mock;

use hustings_senscript::{Budget, CompileOptions, Machine, Program, Source, Yield, for_cupcarbon};

const TURNS: usize = 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((version, bytes)) = bytes.split_first() else { return };
    let options = CompileOptions { project_version: Some(u32::from(version % 8)), ..Default::default() };
    let mut scripts = bytes.split(|&byte| byte == b'\x0c');
    let first = scripts.next().unwrap_or_default();
    for_cupcarbon(first, |_| Some("renamed.csc".into()));
    let find = |name: &str| Some(Source { name: name.into(), bytes: scripts.next()?.into() });
    let Ok(program) = Program::compile_with("first.csc", first, &options, find) else { return };

    let (budget, mut node) = (Budget::new(1 << 20), mock::Node::new());
    node.buffer.extend(["1#2.5#é", "7", ""].map(Into::into));
    let mut machine = Machine::new(&program.load(&budget));
    for _ in 0..TURNS {
        match machine.run(&mut node) {
            Ok(Yield::Send { message, .. }) => node.buffer.push_back(message),
            Ok(Yield::Delay(ticks) | Yield::Busy(ticks) | Yield::Wait(Some(ticks))) => assert!(ticks > 0),
            Ok(Yield::Wait(None)) => {}
            Ok(Yield::Stop) | Err(_) => break,
        }
    }
    drop((machine, node));
    assert_eq!(budget.held(), 0);
});
