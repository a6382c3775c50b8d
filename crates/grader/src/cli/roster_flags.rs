//! The flags for a class's roster, which `class` and `merge` share.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::load::RosterRequest;
use crate::report::export::UPLOAD;
use crate::report::output::ReportRequest;

#[derive(Args)]
pub struct RosterFlags {
    /// The class list: Moodle's grading worksheet, Canvas's gradebook or a plain list
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = UPLOAD.help)]
    upload: Option<PathBuf>,
    /// The roster's column for the grades, if it has several assignments
    #[arg(long, value_name = "TITLE", requires = "roster")]
    column: Option<String>,
}

impl RosterFlags {
    /// Adds `--upload` to the other reports.
    pub fn add_to(&self, mut request: ReportRequest) -> ReportRequest {
        request
            .files
            .splice(..0, self.upload.clone().map(|path| (UPLOAD, path)));
        request
    }

    /// `path` is the absolute path of the roster.
    pub fn request<'a>(&'a self, path: Option<&'a Path>) -> Option<RosterRequest<'a>> {
        let column = self.column.as_deref();
        Some(RosterRequest {
            path: path?,
            column,
        })
    }
}
