//! The language, tested against a node that stands alone.

mod diagnostics;
mod language;
mod limits;
mod mock;
mod recorded;
mod timing;
