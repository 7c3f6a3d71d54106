//! `hustings._native`: the library, as the Python package calls it.
#![cfg(feature = "extension")]

mod columns;
mod job;
mod replay;
mod single;
mod stop;
mod sweep;
mod table;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{
        job::options,
        replay::replay,
        single::{boundary, elect, run},
        stop::Stop,
        sweep::{Sweep, run_chunk},
        table::csv,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
