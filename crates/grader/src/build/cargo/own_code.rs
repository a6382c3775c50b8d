//! Builds the user's own Rust code. A binary of a Cargo package is built with its dependencies:
//! its files are gathered, and unless the cache has the result, the crates are fetched and Cargo
//! runs in the sandbox.

use std::path::PathBuf;
use std::{fs, io};

use super::binary::Binary;
use super::confined::Build;
use super::files::{self, Files};
use super::package::MANIFEST;
use super::work_folder::WorkFolder;
use super::workspace::DEFAULT_TIME_LIMIT;
use super::{channel, config, fetch};
use crate::build::builder::{Builder, LazyRunner, cannot_build};
use crate::build::compile::{Compiler, OUT, copy_as_executable};
use crate::build::error::{BuildError, BuildResult};
use crate::build::options::{Options, Role};
use crate::build::toolchain::Toolchain;
use crate::build::{cache_key, run_command};
use crate::exec::interrupt;
use crate::model::{Code, SandboxMode, Trust, text};

const CARGO: &str = "cargo";
/// What rustc says about a crate that it was not given.
const MISSING_CRATE_SIGNS: &[&str] = &["unlinked crate", "can't find crate"];
const MISSING_CRATE_NOTE: &str = "note: rustc built this file alone; to use crates, make it a binary of a Cargo package, by its place in src/bin/ or by a [[bin]] table\n";

/// Whether `code` is Rust that may have dependencies. What a problem's package supplies, or adds
/// its own files to, may not.
pub fn is_own_rust(code: &Code, role: Role, options: &Options) -> bool {
    let packaging = &code.packaging;
    let language = if code.path.join(MANIFEST).exists() {
        CARGO
    } else {
        "rust"
    };
    options.trust_of(role) == Trust::Own
        && code.language == language
        && packaging.root.is_none()
        && packaging.overlay.is_none()
        && code.driver.is_none()
        && code.scope.whole.is_none()
}

pub fn build_own<'b>(
    code: &Code,
    role: Role,
    builder: &'b Builder,
    runner: &mut LazyRunner<'b>,
) -> BuildResult {
    let options = &builder.options;
    let binary = Binary::find(&code.path)?.filter(|binary| needs_cargo(binary, code, options));
    let (Some(binary), Some(cargo)) = (binary, options.languages.named(CARGO)) else {
        return builder
            .build(code, role, runner)
            .map_err(note_missing_crate);
    };
    let language = channel::language(cargo, &binary.package.folder)?;
    let toolchain = Toolchain::find(&language)?;
    let compiler = Compiler::new(code, &language, &toolchain, role, options)?;
    let files = files::gather(&binary, &code.path, options.hidden_paths)?;
    let entry = compile_cached(&binary, &files, &compiler, builder, runner)
        .map_err(|cause| cannot_build(code, &cause))??;
    let mut program = run_command::program(code, &compiler, &files.stage, &entry)?;
    let Binary { package, target } = &binary;
    let start = (code.language == CARGO && package.binaries().len() > 1).then(|| {
        format!(
            "starts at {}",
            text::relative(&target.source, &package.folder)
        )
    });
    let choices = start
        .into_iter()
        .chain(config::describe_unused(&package.folder));
    program.choice = choices.reduce(|a, b| a + ", and " + &b);
    Ok(program)
}

/// On Linux without Landlock, Cargo is refused. A source that needs nothing from its package can
/// still be built there, by rustc.
fn needs_cargo(Binary { package, .. }: &Binary, code: &Code, options: &Options) -> bool {
    let status = &options.sandbox_status;
    status.allows_code_in_builds()
        || status.sandbox == SandboxMode::Off
        || code.language == CARGO
        || !package.dependencies().is_empty()
        || package.library().or(package.build_script()).is_some()
}

fn note_missing_crate(error: BuildError) -> BuildError {
    match error {
        BuildError::Compile(log) if MISSING_CRATE_SIGNS.iter().any(|sign| log.contains(sign)) => {
            BuildError::Compile(format!("{MISSING_CRATE_NOTE}{log}"))
        }
        other => other,
    }
}

/// Returns the cache entry that holds this build, and starts Cargo only if there is none yet.
fn compile_cached<'b>(
    binary: &Binary,
    files: &Files,
    compiler: &Compiler,
    builder: &'b Builder,
    runner: &mut LazyRunner<'b>,
) -> io::Result<BuildResult<PathBuf>> {
    let (options, stage) = (&builder.options, &files.stage);
    let key = cache_key::key(compiler, stage, !compiler.trusted);
    if let Some(entry) = options.cache.find(&key)? {
        return Ok(Ok(entry));
    }
    let work = WorkFolder::open(options.cache, &binary.package, compiler.toolchain)?;
    if interrupt::received().is_some() {
        return Ok(Err(BuildError::Interrupted));
    }
    work.update(stage)?;
    let cargo = compiler.compile_command(None, stage, &work.path);
    let time_limit = options.limit.unwrap_or(DEFAULT_TIME_LIMIT);
    let manifest = binary.package.folder.join(MANIFEST);
    if let Err(error) = fetch::ensure(&work, files, &cargo, &manifest, time_limit)? {
        return Ok(Err(error));
    }
    // In one target folder, a change of flags would make Cargo build every crate again.
    let toolchain = compiler.toolchain;
    let flags = (
        &cargo.arguments,
        &compiler.language.env,
        &toolchain.identity,
        compiler.trusted,
    );
    let flags = blake3::hash(format!("{flags:?}").as_bytes());
    let target = work.targets().join(&flags.to_hex()[..16]);
    let build = Build {
        binary,
        stage,
        work: &work,
        target,
        time_limit,
    };
    let built = match build.run(cargo, builder.start_runner(runner)?)? {
        Ok(built) => built,
        Err(error @ BuildError::JudgeFailure { .. }) => {
            // The fetched crates may have been damaged.
            return fetch::discard(&work).map(|()| Err(error));
        }
        Err(error) => return Ok(Err(error)),
    };
    let draft = options.cache.draft()?;
    let out = draft.path().join(OUT);
    fs::create_dir(&out)?;
    copy_as_executable(&built, &out.join(built.file_name().unwrap_or_default()))?;
    stage.write_to(draft.path())?;
    options.cache.commit(draft, &key).map(Ok)
}
