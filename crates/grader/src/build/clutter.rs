//! Recognises what lies in a folder beside the program: what tools made, documents and unit tests.
//!
//! A folder with an ordinary name, such as `build`, may hold the real code. So it is ignored only
//! if a file in it or beside it shows that a tool made it.

use std::path::Path;

use memchr::memmem;

use crate::model::{has_extension_in_any_case, text};

pub const NODE_MODULES: &str = "node_modules";

/// The names that only tools give to a folder.
const TOOL_FOLDERS: &[&str] = &[
    "__pycache__",
    "__MACOSX",
    "CMakeFiles",
    "site-packages",
    "nbproject",
    "htmlcov",
];
/// Files that show that a tool made their folder: Cargo, Doxygen, Javadoc, Sphinx and JaCoCo.
const TOOL_MARKS: &[&str] = &[
    "CACHEDIR.TAG",
    "doxygen.css",
    "element-list",
    "package-list",
    "searchindex.js",
    "jacoco-sessions.html",
];
const OUTPUT_FOLDERS: &[&str] = &["build", "dist", "out", "target"];
const BUILD_FILES: &[&str] = &[
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "build.xml",
    "package.json",
    "setup.py",
    "pyproject.toml",
];
/// The folders that Python makes in a virtual environment. Beginners put their own code beside these.
const ENVIRONMENT_FOLDERS: &[&str] = &[
    "bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share",
];
/// Folders of third-party code and of generated pages, which have starting files of their own.
const LIBRARY_FOLDERS: &[&str] = &[
    NODE_MODULES,
    "site-packages",
    "venv",
    ".venv",
    "docs",
    "doc",
    "target",
];
/// The extensions of documents, media, archives and compiled files.
const ATTACHMENTS: &str = "pdf doc docx odt rtf ppt pptx odp xls xlsx ods pages key \
    png jpg jpeg gif bmp heic tif tiff webp mp3 wav m4a mp4 m4v mov avi mkv webm wmv \
    zip rar 7z gz tgz tar xz bz2 jar exe dll o obj class pyc gch pch ipch pdb idb ilk sdf ncb";

/// How the names of packaging scripts and editors' temporary files begin.
const TOOL_PREFIXES: &[&str] = &[
    "conftest.",
    "setup.",
    "tempcoderunnerfile.",
    "eslint.config.",
    "jest.config.",
];
const TEST_WORDS: &[&str] = &[
    "test",
    "tests",
    "spec",
    "unittest",
    "unittests",
    "gtest",
    "googletest",
];
const TEST_LIBRARIES: &[&str] = &[
    "unittest",
    "pytest",
    "def test_",
    "org.junit",
    "org.testng",
    "gtest",
    "catch.hpp",
    "catch2/",
    "doctest.h",
    "\"testing\"",
    "node:test",
    "describe(",
    "expect(",
];
const INPUT_SIGNS: &[&str] = &[
    "input(",
    "stdin",
    "Stdin",
    "open(0",
    "System.in",
    "scanf",
    "cin",
    "getchar",
    "readline",
    "readLine",
    "ReadLine",
    "readln",
    "readFileSync(0",
    "fmt.Scan",
    "read ",
];

/// Whether a file or folder of this name is never part of a program, whatever it holds.
pub fn is_ignored_name(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("cmake-build-") || TOOL_FOLDERS.contains(&name)
}

/// Whether `path` is never part of a program: a hidden file, a folder that a build system or a
/// generator of documentation made, or the inside of a Python virtual environment.
pub fn is_ignored(path: &Path) -> bool {
    let name = text::file_name(path);
    is_ignored_name(&name) || path.is_dir() && is_made_by_tool(path, &name)
}

fn is_made_by_tool(folder: &Path, name: &str) -> bool {
    let holds = |file: &str| folder.join(file).exists();
    let is_beside = |file: &str| folder.with_file_name(file).exists();
    let is_output = OUTPUT_FOLDERS.contains(&name)
        && BUILD_FILES.iter().any(|file| is_beside(file))
        && (is_beside("src") || holds("lib") || holds("classes"));
    let is_environment = ENVIRONMENT_FOLDERS.contains(&name)
        && ([
            "pyvenv.cfg",
            "conda-meta",
            "bin/activate",
            "Scripts/activate.bat",
        ]
        .into_iter()
        .any(is_beside)
            || ["activate", "activate_this.py", "site-packages"]
                .into_iter()
                .any(holds));
    // A virtual environment may have a tag for backups too, and the student's code beside it.
    TOOL_MARKS.iter().any(|file| holds(file)) && !holds("pyvenv.cfg")
        || is_output
        || is_environment
        || name == "target" && is_beside("Cargo.toml")
        || (holds("CMakeCache.txt") || holds("cmake_install.cmake")) && !holds("CMakeLists.txt")
        // `dotnet build` writes sources of its own into `obj`, and its results into `bin`.
        || matches!(name, "obj" | "bin") && is_beside("obj/project.assets.json")
        // A browser saves a page with a folder of its scripts.
        || name.strip_suffix("_files").is_some_and(|page| is_beside(&format!("{page}.html")))
}

/// Whether `relative` is in a folder whose name suggests code that is not the student's. Such a
/// source starts the program only if there is no other.
pub fn is_library(relative: &Path) -> bool {
    relative
        .iter()
        .any(|part| LIBRARY_FOLDERS.iter().any(|name| part == *name))
}

/// Whether `file` is a document, a recording, an archive or a compiled file.
pub fn is_attachment(file: &Path) -> bool {
    has_extension_in_any_case(file, &Vec::from_iter(ATTACHMENTS.split(' ')))
}

/// Whether a source is a unit test, a packaging script or an editor's temporary file. Beginners
/// call their real program `test.py` too, so what is named like a test must also look like one.
pub fn is_auxiliary<C: AsRef<[u8]>>(source: &Path, content: impl FnOnce() -> C) -> bool {
    is_tool_script(source)
        || is_named_as_auxiliary(source) && {
            let content = content();
            contains_any(content.as_ref(), TEST_LIBRARIES) || !reads_input(content.as_ref())
        }
}

/// Whether an auxiliary source shows by more than its name that it is one.
pub fn is_clearly_auxiliary(source: &Path, content: &[u8]) -> bool {
    is_tool_script(source)
        || contains_any(content, TEST_LIBRARIES)
        || contains_any(content, &["assert"])
}

/// Whether the name of `source`, or of a folder that holds it, suggests an auxiliary file.
pub fn is_named_as_auxiliary(source: &Path) -> bool {
    let is_test = |name: String| {
        let (stem, lower) = (
            name.split('.').next().unwrap_or_default(),
            name.to_lowercase(),
        );
        lower.starts_with("test")
            || lower
                .split(['.', '_', '-'])
                .any(|word| TEST_WORDS.contains(&word))
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
    };
    is_tool_script(source) || source.iter().map(text::name).any(is_test)
}

fn is_tool_script(source: &Path) -> bool {
    let name = text::file_name(source).to_lowercase();
    TOOL_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.starts_with("setup.c")
}

/// Whether a source seems to read the program's input.
pub fn reads_input(content: &[u8]) -> bool {
    contains_any(content, INPUT_SIGNS)
}

pub fn contains_any(content: &[u8], texts: &[&str]) -> bool {
    texts
        .iter()
        .any(|text| memmem::find(content, text.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_test_is_told_by_its_name_and_its_content() {
        for (source, content, expected) in [
            ("sum_test.py", "assert add(1, 2) == 3", true),
            ("test_sum.py", "import pytest\nsys.stdin = fake", true),
            ("src/test/java/A.java", "import org.junit.Test;", true),
            ("SumTest.java", "import org.junit.Test;", true),
            ("sum.test.js", "", true),
            ("__tests__/a.js", "", true),
            ("tempCodeRunnerFile.py", "input(", true),
            ("test.py", "print(input())", false),
            ("AccountTest.java", "new Scanner(System.in)", false),
            ("contest.py", "", false),
            ("Latest.java", "", false),
            ("setup.c", "", false),
        ] {
            assert_eq!(
                is_auxiliary(Path::new(source), || content),
                expected,
                "{source}"
            );
        }
    }
}
