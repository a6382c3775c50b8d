//! The commands, one file each.

pub mod add;
pub mod clean;
pub mod describe;
pub mod doctor;
pub mod generate;
pub mod list;
pub mod listen;
pub mod merge;
pub mod run;
pub mod scaffold;
pub mod shrink;
pub mod stress;
pub mod test;
pub mod verify;
