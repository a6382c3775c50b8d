//! Applies a package's rules to a submission: its languages, size limit, included files and constants.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::languages::{self, VARIANTS};
use super::links::Links;
use super::problem_yaml::Metadata;
use crate::build::toolchain;
use crate::load::discover::pairing::naming;
use crate::load::expectations;
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::model::{Code, Diagnostic, Size, Source};

const PYTHON_MAIN: &str = "__main__.py";

/// Reports the entries of `include/` that no submission would get.
pub fn check_include(package: &mut PackageDir) {
    for path in entries(&package.root.join("include")) {
        let name = file_name(&path);
        let is_used = name == "default" || languages::is_code(package.detector.languages, &name);
        if !(is_used && path.is_dir() || naming::is_readme(&name)) {
            let why = "this is not the folder of a language, so no submission gets its files";
            let help = "use include/default/, or a language code of the format, as in include/cpp/ or include/python3/";
            let note = Diagnostic::new(why).path(path).help(help);
            package.diagnostics.unchecked.push(note);
        }
    }
}

/// Unless `keep_language` is set, the language becomes the one that the format's judges would use.
pub fn apply(
    package: &mut PackageDir,
    metadata: &Metadata,
    links: &Links,
    source: &mut Source,
    keep_language: bool,
) {
    let include = package.root.join("include");
    let code = match source {
        Source::Code(code) => code,
        Source::Invalid(..) | Source::Refused { .. } | Source::Outputs(_) => return,
        _ if !include.is_dir() && metadata.languages.is_empty() => return,
        _ => {
            let why =
                "`include/` and `languages` cannot be applied to a program that is already built";
            let note = Diagnostic::new(why).help("give the solution's source");
            package.diagnostics.unchecked.push(note.path(package.root));
            return;
        }
    };
    let language = language_code(package, metadata, code);
    if let Some(why) = reason_to_refuse(metadata, code, &language) {
        *source = Source::Invalid(code.path.clone(), why);
        return;
    }
    if !keep_language {
        code.language = language_on_judge(package, code, &language).to_owned();
    }
    let overlays = [&language, "default"].map(|name| include.join(name));
    let overlay = overlays.into_iter().find(|folder| folder.is_dir());
    if let Some(overlay) = &overlay
        && let Some(driver) = find_driver(package, code, overlay)
    {
        code.packaging.entry = Some(driver);
    }
    let packaging = &mut code.packaging;
    packaging.runs_among_its_files = overlay.is_some() || code.path.is_dir();
    packaging.overlay = overlay;
    packaging.linked.extend_from_slice(&links.include);
    packaging.build_time = metadata.build_time.map(|time| time.0);
    packaging.constants.clone_from(&metadata.constants);
    start_python_at_main(package, code);
}

/// The format starts a folder of Python at `__main__.py`, even if it also has a `main.py`.
pub fn start_python_at_main(package: &PackageDir, code: &mut Code) {
    let language = languages::code_of(package.detector.languages, &code.language);
    if language.starts_with("python") && code.path.join(PYTHON_MAIN).is_file() {
        code.packaging.entry.get_or_insert(PYTHON_MAIN.into());
    }
}

/// The format's code for the submission's language. It is that of an allowed variant, such as
/// `cppgmp`, if the source uses the variant's library or if the plain language is not allowed.
fn language_code(package: &PackageDir, metadata: &Metadata, code: &Code) -> String {
    let own = languages::code_of(package.detector.languages, &code.language);
    let is_allowed = |language: &str| metadata.languages.iter().any(|allowed| allowed == language);
    let variant = VARIANTS.into_iter().find(|(variant, plain, library)| {
        *plain == own
            && is_allowed(variant)
            && (!is_allowed(own) || expectations::source_text(&code.path).contains(library))
    });
    variant.map_or(own, |(variant, ..)| variant).to_owned()
}

/// Python runs on PyPy if that is installed. A variant is needed only if the source uses its library.
fn language_on_judge<'a>(package: &'a PackageDir, code: &'a Code, language: &'a str) -> &'a str {
    match VARIANTS.iter().find(|(variant, ..)| *variant == language) {
        Some((.., library)) if expectations::source_text(&code.path).contains(library) => language,
        Some((_, plain, _)) => languages::for_code(package.detector.languages, plain),
        None if code.language == "python" && toolchain::on_path("pypy3").is_some() => "pypy",
        None => &code.language,
    }
}

/// Why the problem's judge would not take this submission, if it would not.
fn reason_to_refuse(metadata: &Metadata, code: &Code, language: &str) -> Option<String> {
    let allowed = &metadata.languages;
    if !allowed.is_empty() && !allowed.iter().any(|allowed| allowed == language) {
        let allowed = allowed.join(" or ");
        return Some(format!("the problem must be solved in {allowed}"));
    }
    let limit = metadata.code_limit?;
    let entries = WalkDir::new(&code.path).into_iter().flatten();
    let files =
        entries.filter_map(|entry| entry.path().metadata().ok().filter(|file| file.is_file()));
    let size = Size(files.map(|file| file.len()).sum());
    (size > limit).then(|| format!("the source has {size}; the problem's limit is {limit}"))
}

/// The included source that starts the program in place of the submission's own.
/// The shallowest one is chosen, and `__main__` comes before `main`.
fn find_driver(package: &PackageDir, code: &Code, overlay: &Path) -> Option<PathBuf> {
    let language = package.detector.languages.named(&code.language)?;
    let walk = WalkDir::new(overlay).follow_links(true);
    let sources = walk
        .into_iter()
        .flatten()
        .filter(|entry| language.is_source(entry.path()));
    let drivers = sources.filter_map(|entry| {
        let path = entry.path().strip_prefix(overlay).ok()?;
        let stem = path.file_stem()?.to_ascii_lowercase();
        let rank = ["__main__", "main"].iter().position(|name| stem == *name)?;
        Some((entry.depth(), rank, path.to_owned()))
    });
    drivers.min().map(|(.., path)| path)
}
