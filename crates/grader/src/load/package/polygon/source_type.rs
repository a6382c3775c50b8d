//! Maps the `type` of a Polygon source, such as `cpp.g++17`, to a language and compiler flags.

/// The prefix of a type, and the language for it. The first match counts.
const LANGUAGES: &[(&str, &str)] = &[
    ("python.3", "python"),
    ("python.pypy3", "pypy"),
    ("python.pypy", "pypy2"),
    ("python.", "python2"),
    // Programs for V8 read their input with a function that Node.js does not have.
    ("js.v8", "v8"),
    ("js", "javascript"),
    ("pas.", "pascal"),
];

/// Any other type goes by its first word. If no such language is defined, the run reports that.
pub fn language(kind: &str) -> &str {
    let mut words = kind.split(|char: char| char == '.' || char.is_ascii_digit());
    match LANGUAGES.iter().find(|(start, _)| kind.starts_with(start)) {
        Some((_, language)) => language,
        None => words.next().unwrap_or(kind),
    }
}

/// The compiler flags that select the version of the language that the type names.
pub fn flags(kind: &str) -> Vec<String> {
    let standard = |name: &str| vec![format!("-std=gnu{name}")];
    let cpp_year = || kind.strip_prefix("cpp.")?.rsplit_once("++")?.1.get(..2);
    match (kind, cpp_year()) {
        ("c.gcc" | "c.gcc11", _) => standard("11"),
        // These are the oldest compilers, which already had parts of C++11.
        ("cpp.g++" | "cpp.ms", _) => standard("++11"),
        ("cpp.ms2017", _) => standard("++17"),
        ("java6" | "java7" | "java8", _) => vec!["-source".to_owned(), "8".to_owned()],
        ("java11", _) => vec!["-source".to_owned(), "11".to_owned()],
        // More compilers know C++23 by its working name.
        (_, Some("23")) => standard("++2b"),
        (_, Some(year)) if year.parse::<u8>().is_ok() => standard(&format!("++{year}")),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_has_its_language_and_its_version() {
        for (kind, expected) in [
            ("c.gcc", "c -std=gnu11"),
            ("cpp.g++", "cpp -std=gnu++11"),
            ("cpp.g++14", "cpp -std=gnu++14"),
            ("cpp.ms2017", "cpp -std=gnu++17"),
            ("cpp.msys2-mingw64-9-g++17", "cpp -std=gnu++17"),
            ("cpp.gcc11-64-winlibs-g++20", "cpp -std=gnu++20"),
            ("cpp.clang++-c++20-diagnose", "cpp -std=gnu++20"),
            ("cpp.clang++-diagnose", "cpp"),
            ("cpp.gcc14-64-msys2-g++23", "cpp -std=gnu++2b"),
            ("java8", "java -source 8"),
            ("java21", "java"),
            ("python.2", "python2"),
            ("python.3", "python"),
            ("python.pypy2", "pypy2"),
            ("python.pypy3-64", "pypy"),
            ("kotlin19", "kotlin"),
            ("pas.fpc", "pascal"),
            ("csharp.mono", "csharp"),
            ("rust.2021", "rust"),
            ("go", "go"),
        ] {
            let got = format!("{} {}", language(kind), flags(kind).join(" "));
            assert_eq!(got.trim_end(), expected, "{kind}");
        }
    }
}
