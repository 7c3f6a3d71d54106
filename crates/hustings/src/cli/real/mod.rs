//! The commands for real links, and the options that they share.

#[cfg(unix)]
pub(crate) mod bridge;
pub(crate) mod keygen;
mod member;
#[cfg(unix)]
pub(crate) mod node;
pub(crate) mod provision;
mod secrets;
#[cfg(unix)]
mod socket;
