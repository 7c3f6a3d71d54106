//! Leader election protocols.
