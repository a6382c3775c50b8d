//! The commands, one file each.

pub mod add;
pub mod bundle;
pub mod class;
pub mod clean;
pub mod completions;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod format;
pub mod generate;
pub mod list;
pub mod listen;
pub mod man;
pub mod merge;
pub mod run;
pub mod scaffold;
pub mod shrink;
pub mod stress;
pub mod test;
pub mod unknown;
pub mod verify;
