//! The rules for which file starts a program that is a folder.
//!
//! `candidates` chooses by the names of the sources, and `choose` by their content if the names do not
//! tell. `other_mains` then looks for other files that could just as well be the start, in which case
//! the folder is refused. In Java and Kotlin, `java::main_classes` makes the final choice among the
//! compiled classes.

use std::path::{Path, PathBuf};

use super::clutter::{contains_any, is_clearly_auxiliary, is_library, reads_input};
use super::outline::Outline;
use super::stage::Stage;
use super::{go, needed, refusal};
use crate::model::{Code, Language, Languages, text};
use crate::support::least::keep_least;

/// The names that mark a starting file, best first.
const MAIN_NAMES: &[&str] = &["main", "__main__", "solution", "index"];
/// How linkers and compilers say that two sources each define `main`.
const DUPLICATE_MAIN_SIGNS: &[&str] = &[
    "multiple definition of `main'",
    "duplicate symbol '_main'",
    "duplicate symbol: main",
    "main redeclared",
    "error CS0017",
    "error CS8802",
];
/// How a source in Java or Kotlin declares the method that starts a program.
const MAIN_METHOD_SIGNS: &[&str] = &["void main(", "fun main("];

/// What the program prints that an IDE puts in a new project.
const GREETINGS: &[&str] = &[
    "Hello, World",
    "Hello World",
    "Hello world",
    "Hello, world",
    "Hello and welcome",
];
/// The folders in which a project keeps its programs. Its scripts and tools lie beside them.
const SOURCE_FOLDERS: &[&str] = &["src", "cmd"];

/// The sources that are equally likely to start the program. There is one if the choice is clear.
/// They lie in the folder `part`.
pub fn candidates(sources: &[PathBuf], part: &Path) -> Vec<PathBuf> {
    let mut own = Vec::from_iter(sources);
    keep_least(&mut own, |source| {
        is_library(source.strip_prefix(part).unwrap_or(source))
    });
    let own = own.into_iter();
    let named = own.clone().filter(|source| name_rank(source).is_some());
    // The best source is the one nearest to the top, and then the one with the best name.
    let order = |source: &&PathBuf| (source.iter().count(), name_rank(source));
    let Some(best) = named.clone().min_by_key(order) else {
        return own.cloned().collect();
    };
    // A source with a name as good is as likely, unless it lies in a folder below the best one's.
    let is_as_likely = |source: &&PathBuf| {
        let is_below = source.parent() != best.parent() && is_under_folder_of(source, best);
        name_rank(source) <= name_rank(best) && !is_below
    };
    named.filter(is_as_likely).cloned().collect()
}

/// Settles what the names of the sources leave open, in a folder whose files are all gathered.
pub fn choose(code: &Code, language: &Language, stage: &mut Stage) {
    if !is_plain_folder(code) || code.driver.is_some() {
        return;
    } else if language.manifest.is_some() {
        stage.compile_in = stage.part.clone();
        return;
    } else if language.takes("go") {
        return go::choose(language, stage);
    }
    if stage.has_named_start {
        return;
    }
    // If nothing reads the input, a `test.py` that reads none may be the program too.
    let has_reader = stage
        .sources
        .iter()
        .any(|source| reads_input(stage.content(source)));
    let mut own = stage.sources.clone();
    keep_least(&mut own, |source| {
        stage.is_auxiliary(source)
            && (has_reader || is_clearly_auxiliary(source, stage.content(source)))
            && !is_imported_by_program(stage, source)
    });
    let mut files = candidates(&own, &stage.part);
    if language.uses("{main}") && files.iter().all(|file| name_rank(file).is_none()) {
        keep_least(&mut files, |file| {
            stage.content(file).trim_ascii().is_empty()
        });
        if language.takes("rs") {
            keep_least(&mut files, |file| {
                !Outline::of(stage.content(file), language).has_main
            });
        }
        // The only file that reads the input starts the program, if the others are its modules.
        let readers = Vec::from_iter(
            files
                .iter()
                .filter(|file| reads_input(stage.content(file)))
                .cloned(),
        );
        let used = needed::imported(stage, &readers);
        if readers.len() == 1 && files.iter().all(|file| used.contains(file)) {
            files = readers;
        }
    }
    stage.main_candidates = files;
}

fn is_imported_by_program(stage: &Stage, file: &Path) -> bool {
    let mut importers = stage
        .imports
        .iter()
        .filter(|(_, imports)| imports.contains(file));
    importers.any(|(importer, _)| !stage.is_auxiliary(importer))
}

/// Those of `sources` that define `main`.
pub fn with_main(language: &Language, stage: &Stage, sources: &[PathBuf]) -> Vec<PathBuf> {
    let has_main = |source: &&PathBuf| Outline::of(stage.content(source), language).has_main;
    sources.iter().filter(has_main).cloned().collect()
}

/// The position of the source's name in `MAIN_NAMES`.
fn name_rank(source: &Path) -> Option<usize> {
    let stem = source.file_stem()?;
    let mut names = MAIN_NAMES.iter();
    names.position(|name| stem.eq_ignore_ascii_case(name))
}

fn is_under_folder_of(path: &Path, file: &Path) -> bool {
    file.parent().is_none_or(|folder| path.starts_with(folder))
}

/// All the files that could start the program if the choice is unclear, and otherwise none.
pub fn other_mains<'a>(
    code: &Code,
    language: &Language,
    languages: &Languages,
    stage: &'a Stage,
) -> Vec<&'a Path> {
    let (starts_at_file, starts_at_class) = (language.uses("{main}"), language.uses("{class}"));
    if stage.has_named_start || code.driver.is_some() {
        return Vec::new();
    }
    let Some(main) = stage.main() else {
        // In Java, if no source has one of the `MAIN_NAMES`, the compiled classes decide.
        let is_named = |source: &PathBuf| name_rank(source).is_some() && !is_library(source);
        if starts_at_file || starts_at_class && stage.sources.iter().any(is_named) {
            return stage.main_candidates.iter().map(PathBuf::as_path).collect();
        }
        return Vec::new();
    };
    if !is_plain_folder(code) || language.manifest.is_some() {
        return Vec::new();
    }
    // A `solution.py` that another file imports may be only a library. A `main.py` is not.
    let may_be_library = stage.imported.contains(main) && name_rank(main) != Some(0);
    let is_greeting = is_greeting(stage, main);
    let is_rival = |file: &Path, content: &[u8]| {
        let (inner, inner_main) = (stage.within_part(file), stage.within_part(main));
        if file == main
            || stage.imported.contains(file)
            || is_library(inner)
            || stage.is_auxiliary(file)
        {
            false
        } else if !language.is_source(file) {
            // A file in another language at the top of the folder is a script that the student uses.
            inner.iter().count() > 1
                && languages.marks_a_program(file)
                && could_also_start(inner, inner_main)
        } else if is_greeting && reads_input(content) {
            starts_at_file || Outline::of(content, language).has_main
        } else if starts_at_class {
            file.parent() == main.parent() && contains_any(content, MAIN_METHOD_SIGNS)
        } else {
            starts_at_file
                && !is_ide_template(content)
                && (may_be_library || could_also_start(inner, inner_main))
        }
    };
    let mut other_mains = Vec::new();
    for (path, content) in &stage.files {
        if let Ok(file) = path.strip_prefix(&stage.home)
            && file.starts_with(&stage.part)
            && is_rival(file, content)
        {
            other_mains.push(file);
        }
    }
    if !other_mains.is_empty() {
        other_mains.insert(0, main);
    }
    other_mains
}

/// Whether `main` may still be the greeting of a new project, with the real program beside it.
fn is_greeting(stage: &Stage, main: &PathBuf) -> bool {
    let content = stage.content(main);
    contains_any(content, GREETINGS) && !reads_input(content) && !stage.imports.contains_key(main)
}

/// Whether `other`, which nothing imports, could be the program just as well as `main`. That is so
/// if it lies beside `main` and has one of the `MAIN_NAMES`, or if it lies where `main` could not
/// use it, as in another student's folder.
pub fn could_also_start(other: &Path, main: &Path) -> bool {
    let is_source_folder =
        |folder: &&Path| SOURCE_FOLDERS.iter().any(|name| folder.ends_with(name));
    let top = main.ancestors().filter(is_source_folder).last();
    let is_apart = !is_under_folder_of(other, top.unwrap_or(main));
    is_apart || name_rank(other).is_some() && other.parent() == main.parent()
}

/// Whether a compiler's log says that several sources define `main`.
pub fn has_duplicate_main(log: &str) -> bool {
    DUPLICATE_MAIN_SIGNS.iter().any(|sign| log.contains(sign))
}

/// Tells the user which file or language was chosen, if the folder offered a choice.
pub fn describe_choice(
    code: &Code,
    language: &Language,
    languages: &Languages,
    stage: &Stage,
) -> Option<String> {
    if !is_users_folder(code) || language.manifest.is_some() || stage.has_named_start {
        return None;
    }
    let is_other = |file: &Path| {
        file.starts_with(&stage.part)
            && !language.is_source(file)
            && languages.marks_a_program(file)
    };
    let has_other_language = stage.local_files().any(is_other);
    if let Some(main) = stage.main()
        && (language.uses("{main}") || language.uses("{class}"))
        && (stage.sources.len() > 1 || has_other_language)
    {
        return Some(format!("starts at {}", text::name(main.as_os_str())));
    }
    has_other_language.then(|| format!("is built as {}", language.name))
}

/// The file that starts a folder's program or, in C and C++, all the `compiled` sources.
pub fn started_at(language: &Language, stage: &Stage, compiled: &[PathBuf]) -> String {
    let mut files = compiled.to_vec();
    if language.uses("{main}") || language.manifest.is_some() {
        files.clone_from(&stage.main_candidates);
    } else if language.headers.is_empty() {
        let mains = with_main(language, stage, compiled);
        keep_least(&mut files, |file| {
            (!mains.contains(file), stage.main() != Some(file))
        });
    }
    refusal::list(files)
}

/// Whether `code` is a folder or a part of one, and is not part of a package.
pub fn is_users_folder(code: &Code) -> bool {
    (code.path.is_dir() || code.scope.whole.is_some()) && code.packaging.root.is_none()
}

/// Whether `code` is a user's folder for which no package supplies files or names the start.
pub fn is_plain_folder(code: &Code) -> bool {
    is_users_folder(code) && code.packaging.overlay.is_none() && code.packaging.entry.is_none()
}

/// Whether `content` is the `main.py` that PyCharm puts in every new project, with no solution added.
pub fn is_ide_template(content: &[u8]) -> bool {
    let signs_of_work = ["input(", "stdin", "import "];
    contains_any(content, &["print_hi('PyCharm')"]) && !contains_any(content, &signs_of_work)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &str) -> Vec<PathBuf> {
        names.split(' ').map(PathBuf::from).collect()
    }

    #[test]
    fn equally_likely_files_are_all_candidates() {
        for (sources, expected) in [
            ("sum.py", "sum.py"),
            ("a.py b.py", "a.py b.py"),
            ("lib.py main.py solution.py", "main.py"),
            ("main.py tests/main.py", "main.py"),
            ("solution.py old/main.py", "solution.py"),
            ("ana/main.py bo/main.py", "ana/main.py bo/main.py"),
            ("ana/main.py bo/src/main.py", "ana/main.py bo/src/main.py"),
            (
                "ana/solution.py bo/src/main.py",
                "ana/solution.py bo/src/main.py",
            ),
            ("Main.py main.py", "Main.py main.py"),
            ("sum.py env/site-packages/pip/__main__.py", "sum.py"),
        ] {
            assert_eq!(candidates(&paths(sources), Path::new("")), paths(expected));
        }
    }

    #[test]
    fn a_file_could_also_start_if_it_has_a_main_name_or_lies_apart() {
        for (other, main, expected) in [
            ("util.py", "main.py", false),
            ("Solution.py", "main.py", true),
            ("old/solution.py", "main.py", false),
            ("bo/sum.py", "ana/main.py", true),
            ("ana/lib/util.py", "ana/main.py", false),
            ("scripts/plot.py", "src/main.py", false),
            ("hw/scripts/plot.py", "hw/src/main.py", false),
            ("bo/sum.py", "ana/src/main.py", true),
        ] {
            let result = could_also_start(Path::new(other), Path::new(main));
            assert_eq!(result, expected, "{other} beside {main}");
        }
    }
}
