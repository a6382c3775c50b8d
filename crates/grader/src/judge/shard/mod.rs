//! Splits a run over several machines, and merges the results.

pub mod fingerprint;
pub mod merge;
pub mod split;
pub mod validate;
