//! What a package adds to any submission: its files, its constants and its rules.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::languages::{self, VARIANTS};
use super::links::Links;
use super::metadata::Metadata;
use crate::build::toolchain;
use crate::load::discover::pairing::naming;
use crate::load::expectations;
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::model::{Code, Diagnostic, Size, Source};

const PYTHON_START: &str = "__main__.py";

/// Reports whatever in `include/` no submission would get.
pub fn check_include(dir: &mut PackageDir) {
    for path in entries(&dir.root.join("include")) {
        let name = file_name(&path);
        let is_used = name == "default" || languages::is_code(dir.detector.languages, &name);
        if !(is_used && path.is_dir() || naming::is_readme(&name)) {
            dir.unchecked_rules.push(
                Diagnostic::new("no submission gets this, since it is not a language's folder")
                    .path(path)
                    .help("use include/default/, or a language code of the format, as in include/cpp/ or include/python3/"),
            );
        }
    }
}

/// With `choose_language`, the language is the one that the format's judges would use.
pub fn apply(
    dir: &mut PackageDir,
    metadata: &Metadata,
    links: &Links,
    source: &mut Source,
    choose_language: bool,
) {
    let include = dir.root.join("include");
    let code = match source {
        Source::Code(code) => code,
        Source::Invalid(..) | Source::Refused { .. } => return,
        _ => {
            if include.is_dir() || !metadata.languages.is_empty() {
                let note = Diagnostic::new(
                    "`include/` and `languages` cannot be applied to a program that is already built",
                );
                dir.unchecked_rules
                    .push(note.path(dir.root).help("give the solution's source"));
            }
            return;
        }
    };
    let language = language_code(dir, metadata, code);
    if let Some(why) = refusal(metadata, code, &language) {
        *source = Source::Invalid(code.path.clone(), why);
        return;
    }
    if choose_language {
        code.language = judges_language(dir, code, &language);
    }
    let overlays = [&language, "default"].map(|name| include.join(name));
    let overlay = overlays.into_iter().find(|folder| folder.is_dir());
    let driver = overlay
        .as_ref()
        .and_then(|folder| driver(dir, code, folder));
    let packaging = &mut code.packaging;
    packaging.entry = driver.or(packaging.entry.take());
    packaging.runs_among_its_files = overlay.is_some() || code.path.is_dir();
    packaging.overlay = overlay;
    packaging.linked.extend_from_slice(&links.include);
    packaging.build_time = metadata.build_time.map(|time| time.0);
    packaging.constants.clone_from(&metadata.constants);
    start_python_at_main(dir, code);
}

/// The format starts a folder of Python at `__main__.py`, even beside a `main.py`.
pub fn start_python_at_main(dir: &PackageDir, code: &mut Code) {
    let is_python =
        languages::code_of(dir.detector.languages, &code.language).starts_with("python");
    if is_python && code.path.join(PYTHON_START).is_file() {
        code.packaging.entry.get_or_insert(PYTHON_START.into());
    }
}

/// If the problem allows a language only with a library, the submission is in that variant.
fn language_code(dir: &PackageDir, metadata: &Metadata, code: &Code) -> String {
    let own = languages::code_of(dir.detector.languages, &code.language);
    let is_allowed = |language: &str| metadata.languages.iter().any(|allowed| allowed == language);
    let variant = VARIANTS.iter().find(|variant| {
        variant.base == own
            && is_allowed(variant.code)
            && (!is_allowed(own) || expectations::source_text(&code.path).contains(variant.library))
    });
    variant.map_or(own, |variant| variant.code).to_owned()
}

/// Python is PyPy if that is installed. A variant needs its library only if the source names it.
fn judges_language(dir: &PackageDir, code: &Code, language: &str) -> String {
    let ours = match languages::variant(language) {
        Some(variant) if expectations::source_text(&code.path).contains(variant.library) => {
            variant.code
        }
        Some(variant) => languages::for_code(dir.detector.languages, variant.base),
        None if code.language == "python" && toolchain::on_path("pypy3").is_some() => "pypy",
        None => &code.language,
    };
    ours.to_owned()
}

/// Why the problem's judge would not take this submission.
fn refusal(metadata: &Metadata, code: &Code, language: &str) -> Option<String> {
    let allowed = &metadata.languages;
    if !allowed.is_empty() && !allowed.iter().any(|allowed| allowed == language) {
        return Some(format!(
            "the problem must be solved in {}",
            allowed.join(" or ")
        ));
    }
    let limit = metadata.code_limit?;
    let files = WalkDir::new(&code.path).into_iter().flatten();
    let sizes =
        files.filter_map(|entry| entry.path().metadata().ok().filter(|file| file.is_file()));
    let size = Size(sizes.map(|file| file.len()).sum());
    (size > limit).then(|| format!("the source has {size}; the problem's limit is {limit}"))
}

/// The included source that starts the program, in place of the submission's own.
fn driver(dir: &PackageDir, code: &Code, overlay: &Path) -> Option<PathBuf> {
    let language = dir.detector.languages.named(&code.language)?;
    let rank = |path: &Path| {
        let stem = path.file_stem().filter(|_| language.is_source(path))?;
        let name = ["__main__", "main"]
            .iter()
            .position(|name| stem.eq_ignore_ascii_case(name))?;
        Some((
            path.iter().count(),
            name,
            path.strip_prefix(overlay).ok()?.to_owned(),
        ))
    };
    let files = WalkDir::new(overlay)
        .follow_links(true)
        .into_iter()
        .flatten();
    let (.., path) = files.filter_map(|entry| rank(entry.path())).min()?;
    Some(path)
}
