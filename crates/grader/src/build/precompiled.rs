//! Precompiles `<bits/stdc++.h>`, which takes most of the time of a contestant's build.
//!
//! The header is used only where it cannot change what a program means: it was compiled by the
//! same command, each source starts by including it, and no file of the program could take the
//! place of a system header. The compiler then reads first what it would have read first anyway.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use super::c_tokens;
use super::cache_key::{self, Lookup};
use super::compile::{Compilation, Compiler, Failure, FailureKind, OUT};
use super::options::Options;
use super::stage::Stage;
use crate::exec::Runner;

/// The file that a build is told to include. GCC and Clang both use `COMPILED` in its place.
const HEADER: &str = "precompiled.h";
const COMPILED: &str = "precompiled.h.gch";
/// The file that lists the folders in which the compiler looks for system headers.
const SEARCH_PATH: &str = "search-path";
/// The source that the header is compiled with. Clang refuses the header once this file is gone.
const EMPTY_SOURCE: &str = "empty.h";
/// Only this much of a source is searched for its first line, since tokens take much memory.
const MAX_START: usize = 64 << 10;
/// Precompiling costs about as much as it saves in three builds.
const BUILDS_TO_WAIT_FOR: u32 = 3;
/// With one of these options, the compiler may read another file before the source.
const READS_FIRST: [&str; 5] = ["-include", "--include", "-imacros", "--imacros", "@"];
/// What the log holds if the compiler could not load the header.
const FAILURE_SIGNS: [&str; 4] = ["precompiled", "PCH", "internal compiler", "command failed"];

/// Decides when each header is precompiled. It is not done for the first build, which may stay the
/// only one, but in the next run that needs the header, or after a few builds of the same run.
#[derive(Default)]
pub struct Headers {
    /// For each header, how many more builds go without it. `None` once a build has set out to
    /// make it. Other builds do not wait for that one.
    countdowns: Mutex<HashMap<blake3::Hash, Option<u32>>>,
}

/// A cache entry with a precompiled header.
pub struct Header {
    entry: PathBuf,
    /// The cache entry of `EMPTY_SOURCE`. Being there, it also shows that the header was needed.
    source: PathBuf,
}

impl Headers {
    /// The header to compile `stage` with in `dialect`, if there is one.
    pub fn get(
        &self,
        compiler: &Compiler,
        dialect: Option<&String>,
        stage: &Stage,
        runner: &mut dyn Runner,
        options: &Options,
    ) -> io::Result<Option<Header>> {
        let name = compiler.language.precompiled_header.as_deref();
        let Some(name) = name.filter(|name| can_use(compiler, stage, name)) else {
            return Ok(None);
        };
        let recipe = cache_key::key(compiler, &Stage::default(), options.is_confined());
        let source_key = blake3::keyed_hash(recipe.as_bytes(), name.as_bytes());
        let (source, is_due) = self.count_build(&source_key, options)?;
        let key = blake3::hash(source.join(EMPTY_SOURCE).as_os_str().as_encoded_bytes());
        let entry = match cache_key::look_up(options.cache, key)? {
            Lookup::Fresh(entry) => entry,
            Lookup::Missing(_) if !is_due => return Ok(None),
            Lookup::Missing(key) => {
                let status = format!("<{name}>, once, so that later builds are faster");
                options.progress.status(&status);
                let draft = options.cache.draft()?;
                precompile(compiler, dialect, name, &source, runner, draft.path())?;
                options.cache.commit(draft, &key)?
            }
        };
        let search_path = fs::read_to_string(entry.join(SEARCH_PATH)).unwrap_or_default();
        let folders = Vec::from_iter(search_path.lines().map(Path::new));
        let is_usable = !folders.is_empty() && !shadows_a_header(stage, &folders);
        Ok(is_usable.then_some(Header { entry, source }))
    }

    /// Counts one build that needs a header. Returns the entry of its source, and whether this is
    /// the build that should make the header if it is missing.
    fn count_build(&self, key: &blake3::Hash, options: &Options) -> io::Result<(PathBuf, bool)> {
        let countdowns = self.countdowns.lock();
        let mut countdowns = countdowns.unwrap_or_else(PoisonError::into_inner);
        let (source, wait) = match options.cache.find(key)? {
            Some(source) => (source, 0),
            None => {
                let draft = options.cache.draft()?;
                fs::write(draft.path().join(EMPTY_SOURCE), "")?;
                (options.cache.commit(draft, key)?, BUILDS_TO_WAIT_FOR)
            }
        };
        let countdown = countdowns.entry(*key).or_insert(Some(wait));
        let is_due = *countdown == Some(0);
        *countdown = countdown.and_then(|builds| builds.checked_sub(1));
        Ok((source, is_due))
    }
}

impl Header {
    /// Calls `compile` with a compiler that uses the header. Returns `None` if the build failed in
    /// a way that the header may have caused, as by the memory that it takes.
    pub fn compile(
        &self,
        compiler: &Compiler,
        compile: impl FnOnce(&Compiler) -> io::Result<Compilation>,
    ) -> io::Result<Option<Compilation>> {
        let header = self.entry.join(HEADER);
        let folders = [self.entry.clone(), self.source.clone()];
        let compiler = compiler.with(&["-include", &header.to_string_lossy()], &folders);
        Ok(match compile(&compiler)? {
            Compilation::Succeeded(mut output) => {
                // The compiler does not list what the precompiled header was made from.
                let files = &mut output.system_files;
                files.extend(cache_key::system_files(&self.entry));
                files.retain(|file| !folders.iter().any(|folder| file.starts_with(folder)));
                Some(Compilation::Succeeded(output))
            }
            Compilation::Failed(failure) if may_blame_header(&failure) => None,
            result => Some(result),
        })
    }
}

fn may_blame_header(Failure { kind, log }: &Failure) -> bool {
    match kind {
        FailureKind::Errors => FAILURE_SIGNS.iter().any(|word| log.contains(word)),
        FailureKind::TimedOut => false,
        FailureKind::Aborted | FailureKind::Killed => true,
    }
}

fn can_use(compiler: &Compiler, stage: &Stage, name: &str) -> bool {
    let language = compiler.language;
    let reads_first = |word: &String| READS_FIRST.iter().any(|start| word.starts_with(start));
    let starts_with_header = |source: &PathBuf| {
        let content = stage.files.get(&stage.home.join(source));
        content.is_some_and(|content| starts_with_include(content, name))
    };
    // Without `{deps}` there is no telling when the header is out of date.
    language.uses("{flags}")
        && language.uses("{deps}")
        && !language.runs_code
        && !language
            .compile
            .iter()
            .chain(&compiler.flags)
            .any(reads_first)
        && stage.sources.iter().all(starts_with_header)
}

fn starts_with_include(source: &[u8], name: &str) -> bool {
    let lines = c_tokens::split(&source[..source.len().min(MAX_START)]).unwrap_or_default();
    let tokens = lines.first().into_iter().flatten();
    let first = Vec::from_iter(tokens.map(|token| &*token.text));
    let spellings = [format!("<{name}>"), format!("\"{name}\"")];
    matches!(first[..], ["#", "include", header] if spellings.iter().any(|known| known == header))
}

/// Whether some end of a path in `stage`, such as `bits/stdc++.h`, also names a system header.
fn shadows_a_header(stage: &Stage, search_path: &[&Path]) -> bool {
    stage.files.keys().any(|path| {
        let mut ends = path.ancestors().flat_map(|start| path.strip_prefix(start));
        ends.any(|end| search_path.iter().any(|folder| folder.join(end).is_file()))
    })
}

/// Fills the cache entry `entry`. If the compiler refuses, the entry has no `SEARCH_PATH`, and so
/// records that there is no use in trying again.
fn precompile(
    compiler: &Compiler,
    dialect: Option<&String>,
    name: &str,
    source: &Path,
    runner: &mut dyn Runner,
    entry: &Path,
) -> io::Result<()> {
    let empty = source.join(EMPTY_SOURCE);
    let path = empty.to_string_lossy();
    let flags = ["-v", "-c", "-include", name, "-x", "c++-header", &path];
    let compiler = compiler.with(&flags, &[source.to_owned()]).unhurried();
    let compiled = entry.join(OUT).join(format!("program{EXE_SUFFIX}"));
    let mut system_files = Vec::new();
    match compiler.run_dialect(dialect, &Stage::default(), runner, entry)? {
        Compilation::Succeeded(output) if compiled.is_file() => {
            fs::rename(compiled, entry.join(COMPILED))?;
            fs::write(entry.join(HEADER), format!("#include <{name}>\n"))?;
            // `-v` prints each folder on a line of its own, after a space.
            let lines = output.log.lines().filter_map(|line| line.strip_prefix(' '));
            let is_folder = |line: &&str| Path::new(line).is_absolute() && Path::new(line).is_dir();
            let folders = Vec::from_iter(lines.filter(is_folder));
            fs::write(entry.join(SEARCH_PATH), folders.join("\n"))?;
            system_files = output.system_files;
        }
        Compilation::Interrupted => return Err(io::ErrorKind::Interrupted.into()),
        Compilation::Failed(failure) if failure.kind == FailureKind::Killed => {
            return Err(io::Error::other(failure.log));
        }
        _ => {}
    }
    cache_key::record_system_files(entry, system_files)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_comments_may_come_before_the_include() {
        let long = format!("#include <all.h>\n{}/*", "1,".repeat(super::MAX_START));
        for (source, expected) in [
            (&*long, true),
            ("#include <all.h>\nint x;", true),
            ("/* a\n b */ // c\n\n  #  include\"all.h\" // d", true),
            ("#include<all.h>", true),
            ("// goes on \\\n#include <all.h>", false),
            ("/*\n#include <all.h>\n*/", false),
            ("#define NDEBUG\n#include <all.h>", false),
            ("#pragma GCC optimize(3)\n#include <all.h>", false),
            ("#include <vector>\n#include <all.h>", false),
            ("#include <all.hpp>", false),
            ("", false),
        ] {
            let found = super::starts_with_include(source.as_bytes(), "all.h");
            assert_eq!(found, expected, "{source}");
        }
    }
}
