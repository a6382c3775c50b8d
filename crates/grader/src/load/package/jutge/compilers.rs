//! The languages and compilers of Jutge.org, and what they mean for a solution.

use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::Field;
use crate::model::Source;

pub struct Language {
    /// The grader's name for the language.
    name: &'static str,
    /// The extension of a reference solution in this language.
    pub extension: &'static str,
    /// The judge's compilers for the language, with `X` in place of `+`.
    compilers: &'static [&'static str],
    pub speed: Speed,
}

/// The judge's classes of languages, in the order of the values of `time_factor`.
#[derive(Clone, Copy, PartialEq)]
pub enum Speed {
    Fast,
    Medium,
    Slow,
}

const fn language(
    name: &'static str,
    extension: &'static str,
    compilers: &'static [&'static str],
    speed: Speed,
) -> Language {
    Language {
        name,
        extension,
        compilers,
        speed,
    }
}

const LANGUAGES: &[Language] = &[
    language(
        "cpp",
        "cc",
        &["CXX", "GXX", "GXX11", "GXX17", "ClangXX17", "P1XX"],
        Speed::Fast,
    ),
    language("c", "c", &["C", "GCC", "Clang"], Speed::Fast),
    language("go", "go", &["Go"], Speed::Fast),
    language("haskell", "hs", &["Haskell", "GHC"], Speed::Fast),
    language("pascal", "pas", &["FPC", "GPC"], Speed::Fast),
    language("java", "java", &["Java", "JDK"], Speed::Medium),
    language("csharp", "cs", &["MonoCS"], Speed::Medium),
    language("mono", "cs", &["MonoCS"], Speed::Medium),
    language("python", "py", &["Python3"], Speed::Slow),
    language("pypy", "py", &["Python3"], Speed::Slow),
    language("javascript", "js", &["nodejs"], Speed::Slow),
    language("clojure", "clj", &["Clojure"], Speed::Slow),
    language("r", "R", &["R"], Speed::Slow),
    // The judge counts every language that it has not classified as slow.
    language("kotlin", "kt", &["Kotlin"], Speed::Slow),
    language("rust", "rs", &["Rust"], Speed::Slow),
    language("cargo", "rs", &["Rust"], Speed::Slow),
];

/// The judge builds C and C++ with these flags, so `assert` does nothing there.
const C_FLAGS: &[&str] = &["-D_JUDGE_", "-DNDEBUG"];
/// The flags that a C++ compiler adds, if it is the only one that the problem allows.
const COMPILER_FLAGS: &[(&str, &[&str])] = &[
    ("GXX11", &["-std=gnu++11"]),
    ("GXX17", &["-std=gnu++17"]),
    ("ClangXX17", &["-std=gnu++17"]),
    (
        "P1XX",
        &[
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Wno-sign-compare",
            "-Wshadow",
        ],
    ),
];

/// The compilers that a key names. There are none if the key is absent or says `any`.
pub fn read(package: &PackageDir, field: Field) -> Result<Vec<String>, LoadError> {
    let mut names = Vec::new();
    for word in field.words()?.iter().filter(|word| *word != "any") {
        let name = word.trim_end_matches(',').replace('+', "X");
        // Some compilers, such as RunPython and PRO2, run a solution in another way.
        if Language::of_compiler(&name).is_none() {
            return Err(package.unsupported(&format!("the Jutge compiler `{word}`")));
        }
        names.push(name);
    }
    Ok(names)
}

impl Language {
    pub fn of_compiler(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|row| row.compilers.contains(&name))
    }

    pub fn of_source(source: &Source) -> Option<&'static Self> {
        let name = match source {
            Source::Code(code) => code.language.as_str(),
            Source::Crate(_) => "rust",
            _ => return None,
        };
        LANGUAGES.iter().find(|language| language.name == name)
    }
}

/// Gives a solution the judge's flags, or makes it invalid if none of the `allowed` compilers takes it.
/// An empty list allows every compiler.
pub fn apply(source: &mut Source, allowed: &[String]) {
    let compilers = Language::of_source(source).map_or(&[][..], |row| row.compilers);
    let Source::Code(code) = source else { return };
    if !allowed.is_empty() && !allowed.iter().any(|name| compilers.contains(&&**name)) {
        let languages = allowed.iter().flat_map(|name| Language::of_compiler(name));
        let names: Vec<&str> = languages.map(|language| language.name).collect();
        let why = format!("the problem must be solved in {}", names.join(" or "));
        *source = Source::Invalid(code.path.clone(), why);
    } else if ["c", "cpp"].contains(&code.language.as_str()) {
        let only = COMPILER_FLAGS.iter().find(|(name, _)| allowed == [*name]);
        let flags = [C_FLAGS, only.map_or(&[], |(_, flags)| flags)].concat();
        code.packaging.flags = flags.into_iter().map(str::to_owned).collect();
    }
}
