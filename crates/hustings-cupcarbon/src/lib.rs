//! CupCarbon projects: read, run and written.

pub mod geometry;
pub mod project;
