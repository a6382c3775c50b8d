//! The files that the judge adds to every solution, and the languages that it allows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use walkdir::WalkDir;

use super::files;
use super::{Export, inexpressible, not_in_legacy};
use crate::build::Standalone;
use crate::model::{Code, Diagnostic, Driver, Language, Problem, Source, text};
use crate::support::text_file;

/// The languages in which a solution is only linked with a driver, whatever its files are called.
/// Their names are their codes in the format too.
const LINKED: [&str; 2] = ["c", "cpp"];

fn codes(problem: &Problem) -> impl Iterator<Item = &Code> {
    problem.solutions.iter().filter_map(|it| match &it.source {
        Source::Code(code) => Some(&**code),
        _ => None,
    })
}

/// Returns the codes of the languages that solutions may use. An empty list allows all.
pub fn add(export: &mut Export, driver: Option<&Driver>) -> Result<Vec<String>, Diagnostic> {
    if !export.about.compilers.is_empty() {
        let help = "remove that key from handler.yml";
        return Err(inexpressible("Jutge.org's `compilers`", help));
    }
    let languages = match driver {
        Some(driver) => add_driver(export, driver).map_err(|error| error.path(&driver.path))?,
        None => export.about.languages.clone(),
    };
    if let Some(root) = export
        .problem
        .folder
        .as_deref()
        .filter(|_| export.about.is_kattis)
    {
        add_included(export, root)?;
    }
    if export
        .files
        .0
        .keys()
        .any(|path| path.starts_with("include/"))
    {
        export.note("the package has include/, which Kattis uses and DOMjudge does not");
    }
    Ok(languages)
}

/// Copies the `include/` of a Kattis package.
fn add_included(export: &mut Export, root: &Path) -> Result<(), Diagnostic> {
    let top = root.join("include");
    if export.is_legacy() && top.join("default").is_dir() {
        return Err(not_in_legacy("include/default"));
    }
    // The loader has checked the links in this folder.
    for entry in WalkDir::new(&top).follow_links(true).into_iter().flatten() {
        let name = text::relative(entry.path(), root);
        if entry.file_type().is_file() && files::is_allowed(&name) {
            let content = with_constants(export.problem, files::read(entry.path())?);
            export.files.write(name, content);
        }
    }
    Ok(())
}

/// `content` with the constants of the problem's package filled in.
pub fn with_constants(problem: &Problem, content: Vec<u8>) -> Vec<u8> {
    let constants = codes(problem).next().map(|code| &code.packaging.constants);
    let Ok(mut text) = str::from_utf8(&content).map(str::to_owned) else {
        return content;
    };
    for (name, value) in constants.into_iter().flatten() {
        let in_latex = format!("\\constant{{{}}}", name.trim_matches(['{', '}']));
        text = text.replace(name, value).replace(&in_latex, value);
    }
    text.into()
}

/// `content` with definitions of the macros that it uses, and that a build here gives it in its
/// flags, such as CMS's `EVAL`.
pub fn with_macros(export: &mut Export, language: &Language, content: &[u8]) -> Vec<u8> {
    let flags = codes(export.problem).flat_map(|code| &code.packaging.flags);
    let macros = flags
        .chain(&language.flags)
        .filter_map(|flag| flag.strip_prefix("-D"));
    let macros = BTreeMap::from_iter(macros.map(|it| it.split_once('=').unwrap_or((it, "1"))));
    let text = String::from_utf8_lossy(content);
    let words = BTreeSet::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut lines = String::new();
    for (name, value) in macros {
        if words.contains(name) || name == "NDEBUG" && words.contains("assert") {
            lines += &format!("#ifndef {name}\n#define {name} {value}\n#endif\n");
            export.note(format!("the package cannot define `{name}` for contestants, so its own sources now define it"));
        }
    }
    [lines.as_bytes(), content].concat()
}

fn add_driver(export: &mut Export, driver: &Driver) -> Result<Vec<String>, Diagnostic> {
    let Driver {
        path: _,
        files,
        module,
    } = driver;
    let all = export.session.builder.options.languages;
    let mut languages = Vec::new();
    for language in all.0.iter().filter(|language| driver.has(language)) {
        let name = &language.name;
        if !LINKED.contains(&&**name) {
            let help = "there it would need solutions with a fixed file name; keep only the driver for C or C++";
            return Err(inexpressible(&format!("a `driver` in {name}"), help));
        }
        let sources = Vec::from_iter(driver.sources(language));
        let is_used =
            |file: &Path| sources.iter().any(|it| *it == file) || language.is_header(file);
        let has_own = files
            .keys()
            .any(|it| language.is_header(it) && it.file_stem() == Some(module.as_ref()));
        for (file, real) in files.iter().filter(|(file, _)| is_used(file)) {
            let (content, mut inner) = (
                text_file::clean(&files::read(real)?),
                text::relative(file, Path::new("")),
            );
            let text = String::from_utf8_lossy(&content);
            let brings_in = |line: &str| {
                let named = line
                    .split('"')
                    .nth(1)
                    .filter(|_| line.trim_start().starts_with('#'));
                named.map(Path::new).is_some_and(|it| {
                    it.file_stem() == Some(module.as_ref()) && !(has_own && language.is_header(it))
                })
            };
            if text.lines().any(brings_in) || inner.contains('/') || !files::is_allowed(&inner) {
                let setting = "a `driver` that includes the solution, or that is more than plainly named files";
                return Err(inexpressible(
                    setting,
                    "declare the functions in a header beside the driver",
                ));
            }
            // An included file replaces a solution's file of the same name, such as main.c.
            if !language.is_header(file) {
                inner = format!("driver_{inner}");
            }
            let content = with_macros(export, language, &content);
            export
                .files
                .write(format!("include/{name}/{inner}"), content);
        }
        languages.push(name.clone());
    }
    export.note("a solution that has a `main` of its own does not compile with the driver there");
    Ok(languages)
}

/// Why the solution would not build together with the package's driver, if it would not.
pub fn unfit(export: &Export, source: &Source, sources: &Standalone) -> Option<&'static str> {
    export.problem.jury.driver.as_ref()?;
    let has_main = |content: &Vec<u8>| {
        let text = String::from_utf8_lossy(content);
        let is_word = |char: char| char.is_alphanumeric() || char == '_';
        text.match_indices("main").any(|(at, word)| {
            !text[..at].ends_with(is_word) && text[at + word.len()..].trim_start().starts_with('(')
        })
    };
    let is_linked = matches!(source, Source::Code(code) if code.driver.is_some())
        && LINKED.contains(&&*sources.language.name);
    (!is_linked || sources.files.values().any(has_main))
        .then_some("it is a whole program, and the package's driver has `main`")
}
