//! CupCarbon projects: read, run and written.

mod areas;
mod exporting;
mod folder;
mod reading;
mod recorded;
