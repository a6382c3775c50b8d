//! Prints a `Report` on the terminal and exports it to files. This layer starts no process.
//!
//! Text from users and solutions goes through `text::printable` before it is shown.

pub mod by_hand;
mod compiler_warnings;
mod console;
pub mod counterexample;
mod diagnostics;
mod diff;
pub mod doctor;
mod escape;
pub mod export;
mod failure;
mod layout;
pub mod listing;
pub mod output;
mod progress;
mod rerun;
pub mod results;

pub use self::console::{Console, Detail};
pub use self::doctor::sandbox_warning;
pub use self::progress::Progress;
pub use self::rerun::{Rerun, RerunTarget, shell_line};
