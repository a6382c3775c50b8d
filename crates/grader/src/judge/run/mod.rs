//! Runs solutions and helper programs. `case` is the one way to judge a solution on a case, and
//! has the `match` that picks a file for each task type.

mod batch;
pub mod by_hand;
pub mod case;
mod communication;
mod control;
pub mod helper;
mod interactive;
mod output_only;
pub mod programs;
pub mod recording;
pub mod runners;
pub mod single;
pub mod spec;
mod transcript;
