//! What the `type` of a source, such as `cpp.g++17`, means here.

/// How a type starts, and our language for it. The first that matches counts.
const LANGUAGES: &[(&str, &str)] = &[
    ("python.3", "python"),
    ("python.pypy3", "pypy"),
    ("python.pypy", "pypy2"),
    ("python.", "python2"),
    // Its programs read input with a function that Node.js lacks.
    ("js.v8", "v8"),
    ("js", "javascript"),
    ("pas.", "pascal"),
];

/// One that is not defined here keeps its own name, and is reported as not checked.
pub fn language(kind: &str) -> &str {
    match LANGUAGES.iter().find(|(start, _)| kind.starts_with(start)) {
        Some((_, ours)) => ours,
        None => kind
            .split(|char: char| char == '.' || char.is_ascii_digit())
            .next()
            .unwrap_or(kind),
    }
}

/// The compiler's flags for the version of the language that the type names.
pub fn flags(kind: &str) -> Vec<String> {
    let standard = |name: &str| vec![format!("-std=gnu{name}")];
    match kind {
        "c.gcc" | "c.gcc11" => standard("11"),
        // The oldest compilers, which already had parts of C++11.
        "cpp.g++" | "cpp.ms" => standard("++11"),
        "cpp.ms2017" => standard("++17"),
        "java6" | "java7" | "java8" => vec!["-source".to_owned(), "8".to_owned()],
        "java11" => vec!["-source".to_owned(), "11".to_owned()],
        _ => match kind
            .strip_prefix("cpp.")
            .and_then(|rest| rest.rsplit_once("++")?.1.get(..2))
        {
            // More compilers know C++23 by its working name.
            Some("23") => standard("++2b"),
            Some(year) if year.parse::<u8>().is_ok() => standard(&format!("++{year}")),
            _ => Vec::new(),
        },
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
