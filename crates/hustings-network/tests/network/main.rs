//! Networks read, generated and written.

mod common;
mod deployments;
mod documents;
mod geometry;
mod links;
mod round_trip;
mod tables;
