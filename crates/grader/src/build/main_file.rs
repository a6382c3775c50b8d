//! The rules for which file starts a program that is a folder.
//!
//! `candidates` chooses by the names of the sources. `other_mains` then looks for other files that could
//! just as well be the start, in which case the folder is refused. In Java and Kotlin, `java::main_classes`
//! makes the final choice among the compiled classes.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::clutter::{is_library, is_named_as_auxiliary as is_auxiliary};
use super::stage::Stage;
use crate::model::{Code, Language, Languages, text};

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

/// The sources that are equally likely to start the program. There is one if the choice is clear.
pub fn candidates(sources: &[PathBuf]) -> Vec<PathBuf> {
    let own = sources.iter().filter(|source| !is_library(source));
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
    let is_rival = |file: &Path, content: &[u8]| {
        if file == main || stage.imported.contains(file) || is_auxiliary(file) || is_library(file) {
            false
        } else if !language.is_source(file) {
            // A file in another language at the top of the folder is a script that the student uses.
            file.iter().count() > 1
                && languages.marks_a_program(file)
                && could_also_start(file, main)
        } else if starts_at_class {
            file.parent() == main.parent()
                && MAIN_METHOD_SIGNS.iter().any(|sign| contains(content, sign))
        } else {
            starts_at_file
                && !is_ide_template(content)
                && (may_be_library || could_also_start(file, main))
        }
    };
    let mut other_mains = Vec::new();
    for (path, content) in &stage.files {
        if let Ok(file) = path.strip_prefix(&stage.home)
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

/// Whether `other`, which nothing imports, could be the program just as well as `main`. That is so
/// if it lies beside `main` and has one of the `MAIN_NAMES`, or if it lies where `main` could not
/// use it, as in another student's folder.
pub fn could_also_start(other: &Path, main: &Path) -> bool {
    let is_apart = !main.starts_with("src") && !is_under_folder_of(other, main);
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
    if !is_users_folder(code) || language.manifest.is_some() {
        return None;
    }
    let is_other = |file: &PathBuf| !language.is_source(file) && languages.marks_a_program(file);
    let has_other_language = stage.files.keys().any(is_other);
    if let Some(main) = stage.main()
        && (language.uses("{main}") || language.uses("{class}"))
        && (stage.sources.len() > 1 || has_other_language)
    {
        return Some(format!("starts at {}", text::name(main.as_os_str())));
    }
    has_other_language.then(|| format!("is built as {}", language.name))
}

/// Whether `code` is a folder that is not part of a package.
fn is_users_folder(code: &Code) -> bool {
    code.path.is_dir() && code.packaging.root.is_none()
}

/// Whether `code` is a user's folder for which no package supplies files or names the start.
pub fn is_plain_folder(code: &Code) -> bool {
    is_users_folder(code) && code.packaging.overlay.is_none() && code.packaging.entry.is_none()
}

/// Whether `content` is the `main.py` that PyCharm puts in every new project, with no solution added.
pub fn is_ide_template(content: &[u8]) -> bool {
    let signs_of_work = ["input(", "stdin", "import "];
    contains(content, "print_hi('PyCharm')")
        && !signs_of_work.iter().any(|sign| contains(content, sign))
}

fn contains(content: &[u8], text: &str) -> bool {
    memmem::find(content, text.as_bytes()).is_some()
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
            assert_eq!(candidates(&paths(sources)), paths(expected));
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
        ] {
            let result = could_also_start(Path::new(other), Path::new(main));
            assert_eq!(result, expected, "{other} beside {main}");
        }
    }
}
