//! Writes the reports that the user asked for. Their destinations are checked before grading.

mod destination;
mod github_actions;
mod old_gradebook;
mod overwrite;
mod request;
mod writer;

pub use self::destination::Folders;
pub use self::request::ReportRequest;
pub use self::writer::ReportWriter;
