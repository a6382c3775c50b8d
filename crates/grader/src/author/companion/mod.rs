//! `grader listen`: imports the problems that the Competitive Companion browser extension sends.

mod http;
mod import;
mod server;

pub use self::import::{Import, SkipReason};
pub use self::server::{Event, Server};
