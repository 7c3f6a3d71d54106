//! The elections, and the building blocks of the papers.
//!
//! Comments such as "line 7" point into the published pseudo-code: Algorithms 1 to 5 of the BROGO
//! paper, and Algorithms 1 to 3 of the DoTRo paper.

pub mod boundary;
pub mod brogo;
pub mod dotro;
pub mod flf;
pub mod flooding;
pub mod ftsp;
pub mod lmf;
pub mod minfind;
mod papers;
pub mod vigil;
pub mod wbs;

pub use boundary::Boundary;
pub use brogo::Brogo;
pub use dotro::Dotro;
pub use flf::Flf;
pub use flooding::Flooding;
pub use ftsp::Ftsp;
pub use lmf::Lmf;
pub use minfind::MinFind;
pub use papers::{Edition, Setting};
pub use vigil::Vigil;
pub use wbs::Wbs;
