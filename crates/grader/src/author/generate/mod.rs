//! `grader gen`: writes a problem's listed cases or its missing answers, or checks that they are up
//! to date.

mod manifest;
mod select;
mod write;

pub use self::select::Selection;
pub use self::write::{Change, write_cases};
