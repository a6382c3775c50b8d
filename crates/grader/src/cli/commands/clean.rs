//! `grader clean`: empties the cache.

use crate::cli::context::Context;
use crate::judge::SavedOutputs;
use crate::model::{Diagnostic, Size, Status};

pub fn clean(context: &Context) -> Result<Status, Diagnostic> {
    let Some(folder) = &context.cache_folder else {
        return Err(Diagnostic::new("there is no cache folder").help("set GRADER_CACHE"));
    };
    let builds = context.cache.clear().map_err(|cause| {
        let error = Diagnostic::io("cannot empty the cache", &cause).path(folder);
        error.help("try again when no other grader is running")
    })?;
    let freed = Size(builds.0 + SavedOutputs::new(Some(folder.clone())).clear().0);
    let message = format!("Removed {freed} from {}\n", context.console.path(folder));
    context.console.print(&message).map(|()| Status::Passed)
}
