//! Makes the command that starts a finished build.

use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::compile::{Compiler, OUT};
use super::error::{BuildError, BuildResult};
use super::placeholders::Placeholders;
use super::stage::{INCLUDE, SOURCES, Stage};
use super::{dialects, java, needed, refusal};
use crate::model::{Allowance, Code, Language, Program, Size};

/// The extensions of debug information, and of other files that describe a build.
const BY_PRODUCTS: &[&str] = &[
    "dwo", "dwp", "dSYM", "pdb", "ilk", "exp", "lib", "map", "d", "gcno", "su", "o", "obj", "s",
    "i", "ii",
];

/// The program that runs the build in the cache entry `entry`.
pub fn program(code: &Code, compiler: &Compiler, stage: &Stage, entry: &Path) -> BuildResult {
    let language = compiler.language;
    let (home, out) = (entry.join(&stage.home), entry.join(OUT));
    let working_files = if !code.packaging.runs_among_its_files {
        None
    } else if language.name == Language::SCRIPTS {
        Some(out.clone())
    } else {
        Some(home.clone())
    };
    // A script that is copied to the working folder starts from that copy, so that it can import
    // the case's files too.
    let is_copied = working_files.is_some() && stage.home == Path::new(SOURCES);
    let start = if is_copied { Path::new(".") } else { &home };
    let mut values = Placeholders::default();
    values.set("{main}", stage.main().map(|main| start.join(main)));
    let sources = stage.sources.iter().map(|source| home.join(source));
    values.set("{sources}", sources);
    values.set("{include}", [entry.join(INCLUDE)]);
    values.set("{dialect}", dialects::used(compiler, entry));
    values.set("{flags}", compiler.filled_flags(&values));
    values.set("{defines}", &compiler.defines);
    values.set("{out}", [&out]);
    values.set("{toolchain}", [&compiler.toolchain.folder]);
    if let Some(class) = &stage.start_class {
        values.set("{class}", [class]);
    } else if language.uses("{class}") {
        match &java::main_classes(&out, stage)[..] {
            [] => return Err(BuildError::compile("no class has a `main` method")),
            [class] => values.set("{class}", [class]),
            several => return Err(refusal::several_mains(code, &several.join(", ")).into()),
        }
    }
    if language.uses("{binary}") {
        values.set("{binary}", [find_binary(&out, language, stage)?]);
    }
    let mut command = compiler.command(&language.run, &values);
    command.grants.read.push(entry.to_owned());
    if code.scope.whole.is_some() {
        // A part may import the modules at the top of the student's folder, as it can in an IDE.
        for (_, value) in command
            .env
            .iter_mut()
            .filter(|(name, _)| name == "PYTHONPATH")
        {
            let folders = env::split_paths(value).chain([home.clone()]);
            *value = env::join_paths(folders).unwrap_or(value.clone());
        }
    }
    if compiler.sanitize {
        // A panic inside one of Rust's libraries names the user's line only in its backtrace.
        command.env.push(("RUST_BACKTRACE".into(), "1".into()));
    }
    Ok(Program {
        allowance: allowance(compiler),
        sources: own_files(code, stage)
            .map(|file| entry.join(file))
            .collect(),
        has_driver: code.driver.is_some(),
        source_folder: Some(home),
        flushes_lines: language.flushes_lines,
        lacks_sanitizer: checks_addresses(&language.sanitize_flags)
            && !checks_addresses(&compiler.flags),
        working_files,
        origins: stage.origins.clone(),
        withheld_modules: refusal::withheld_modules(code, stage),
        relative_import_message: refusal::started_as_script(stage),
        ..command
    })
}

/// The program's files, without those that belong to other problems or to the driver.
fn own_files<'a>(code: &'a Code, stage: &'a Stage) -> impl Iterator<Item = &'a PathBuf> {
    let used = needed::imported(stage, &stage.sources);
    stage
        .public_files()
        .map(|(path, _)| path)
        .filter(move |path| {
            let is_unused = |file: &Path| {
                stage.spare_sources.iter().any(|own| own == file)
                    && !used.iter().any(|own| own == file)
            };
            code.scope.whole.is_none() || !path.strip_prefix(&stage.home).is_ok_and(is_unused)
        })
}

/// The only program in `out`. If there are several, the one that the program's manifest names.
fn find_binary(out: &Path, language: &Language, stage: &Stage) -> BuildResult<PathBuf> {
    let entries = WalkDir::new(out).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let mut files = Vec::from_iter(files.map(|file| file.into_path()));
    if files.len() > 1 {
        files.retain(|file| !is_by_product(file.strip_prefix(out).unwrap_or(file)));
    }
    if files.len() > 1
        && let Some(name) = &language.manifest
        && let Some(manifest) = stage
            .files
            .get(&stage.home.join(&stage.compile_in).join(name))
    {
        let manifest = String::from_utf8_lossy(manifest).replace('\'', "\"");
        let quoted = |file: &Path| format!("{:?}", file.file_stem().unwrap_or_default());
        files.retain(|file| manifest.contains(&quoted(file)));
    }
    match &files[..] {
        [only] => Ok(only.clone()),
        _ => Err(BuildError::compile(
            "the build must make exactly one program",
        )),
    }
}

/// Whether `file` is one that compilers and linkers leave beside a program, or lies in such a folder.
fn is_by_product(file: &Path) -> bool {
    let mut extensions = file.ancestors().filter_map(|part| part.extension());
    extensions.any(|found| BY_PRODUCTS.iter().any(|known| found == *known))
}

fn checks_addresses(flags: &[String]) -> bool {
    flags.iter().any(|flag| flag.contains("address"))
}

/// The language's allowance, raised for the address sanitizer. That sanitizer is slow, and its
/// shadow memory counts as the program's own.
fn allowance(compiler: &Compiler) -> Allowance {
    let mut allowance = compiler.language.allowance;
    if compiler.sanitize && checks_addresses(&compiler.language.sanitize_flags) {
        allowance.time_multiplier *= 3.0;
        allowance.memory_multiplier = 3;
        allowance.extra_memory.0 += Size::mib(512).0;
    }
    allowance
}
