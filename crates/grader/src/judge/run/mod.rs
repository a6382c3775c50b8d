//! Runs solutions and helper programs. `case` is the one way to judge a solution on a case, and
//! has the `match` that picks a file for each task type.

mod batch;
pub mod by_hand;
pub mod case;
pub mod helper;
mod interactive;
pub mod programs;
pub mod recording;
pub mod runners;
pub mod single;
pub mod spec;
