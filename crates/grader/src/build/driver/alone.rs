//! Compiles a driver with no solution, which shows the errors that are its own.

use std::{fs, io};

use crate::build::all_headers;
use crate::build::builder::{Builder, LazyRunner, cannot_build};
use crate::build::cache_key::{self, Lookup};
use crate::build::compile::{Compilation, Compiler, FailureKind};
use crate::build::dialects::{self, Retry};
use crate::build::error::{BuildError, BuildResult};
use crate::build::stage::Stage;
use crate::model::Code;

const LOG_FILE: &str = "errors.txt";

/// The compiler's errors, or `None` if `stage` builds. They are empty if the compiler was stopped.
/// Unlike a failed build, the result is cached.
pub fn compile<'b>(
    builder: &'b Builder,
    code: &Code,
    compiler: &Compiler,
    stage: &Stage,
    runner: &mut LazyRunner<'b>,
) -> BuildResult<Option<String>> {
    let cache = builder.options.cache;
    let mut compile = || -> io::Result<BuildResult<Option<String>>> {
        let key = cache_key::key(compiler, stage, builder.options.is_confined());
        let key = match cache_key::look_up(cache, blake3::keyed_hash(key.as_bytes(), b"alone"))? {
            Lookup::Fresh(entry) => return Ok(Ok(fs::read_to_string(entry.join(LOG_FILE)).ok())),
            Lookup::Missing(key) => key,
        };
        let (draft, runner) = (cache.draft()?, builder.start_runner(runner)?);
        let compiler = &all_headers::offer(compiler, cache)?;
        let log =
            match dialects::compile(compiler, Retry::Likely, None, stage, runner, draft.path())? {
                Compilation::Succeeded(_) => None,
                Compilation::Failed(failure) if failure.kind == FailureKind::Errors => {
                    Some(failure.log)
                }
                Compilation::Failed(_) => return Ok(Ok(Some(String::new()))),
                Compilation::Interrupted => return Ok(Err(BuildError::Interrupted)),
            };
        if let Some(log) = &log {
            fs::write(draft.path().join(LOG_FILE), log)?;
        }
        cache_key::record_system_files(draft.path(), Vec::new())?;
        cache.commit(draft, &key)?;
        Ok(Ok(log))
    };
    compile().map_err(|cause| cannot_build(code, &cause))?
}
