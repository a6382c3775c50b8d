//! The format's language codes, and which of the grader's languages each one stands for.

use std::path::Path;

use crate::model::Languages;

/// Each code, with the extensions that select it. The format fixes this list, so it is kept apart
/// from the grader's own list of languages in `discover/detect_program.rs`.
const CODES: &[(&str, &[&str])] = &[
    ("ada", &["adb", "ads"]),
    ("algol68", &["a68"]),
    ("apl", &["apl"]),
    ("bash", &["sh"]),
    ("c", &["c"]),
    ("cobol", &["cob"]),
    ("cpp", &["cpp", "cc", "cxx", "c++", "C"]),
    ("crystal", &["cr"]),
    ("csharp", &["cs"]),
    ("d", &["d"]),
    ("dart", &["dart"]),
    ("elixir", &["ex"]),
    ("erlang", &["erl"]),
    ("forth", &["fth", "4th", "forth", "frt"]),
    ("fortran", &["f90"]),
    ("fsharp", &["fs"]),
    ("gerbil", &["ss"]),
    ("go", &["go"]),
    ("haskell", &["hs"]),
    ("java", &["java"]),
    ("javascript", &["js"]),
    ("julia", &["jl"]),
    ("kotlin", &["kt"]),
    ("lisp", &["lisp", "cl"]),
    ("lua", &["lua"]),
    ("modula2", &["mod", "def"]),
    ("nim", &["nim"]),
    ("objectivec", &["m"]),
    ("ocaml", &["ml"]),
    ("octave", &[]),
    ("odin", &["odin"]),
    ("pascal", &["pas"]),
    ("perl", &["pm"]),
    ("php", &["php"]),
    ("prolog", &["pl"]),
    ("python2", &["py2"]),
    ("python3", &["py", "py3"]),
    ("racket", &["rkt"]),
    ("ruby", &["rb"]),
    ("rust", &["rs"]),
    ("scala", &["scala"]),
    ("simula", &["sim"]),
    ("smalltalk", &["st"]),
    ("snobol", &["sno"]),
    ("swift", &["swift"]),
    ("typescript", &["ts"]),
    ("visualbasic", &["vb"]),
    ("zig", &["zig"]),
];

/// A language together with a library. No extension selects a variant.
/// Each row is its code, the code of the plain language, and a word in every source that uses the library.
pub const VARIANTS: [(&str, &str, &str); 4] = [
    ("cgmp", "c", "gmp"),
    ("cppgmp", "cpp", "gmp"),
    ("javaalgs4", "java", "algs4"),
    ("python3numpy", "python3", "numpy"),
];

fn of_extension(extension: &str) -> Option<&'static str> {
    let found = CODES.iter().find(|(_, list)| list.contains(&extension));
    found.map(|(code, _)| *code)
}

/// The code that the extension of `file` selects.
pub fn of_file(file: &Path) -> Option<&'static str> {
    of_extension(file.extension()?.to_str()?)
}

fn is_listed(code: &str) -> bool {
    CODES.iter().any(|(name, _)| *name == code) || VARIANTS.iter().any(|(name, ..)| *name == code)
}

/// Whether a solution can have this code.
pub fn is_code(languages: &Languages, code: &str) -> bool {
    is_listed(code) || languages.named(code).is_some() && code_of(languages, code) == code
}

/// The code for the grader's language `name`. A language that the format does not have keeps its name.
pub fn code_of<'a>(languages: &Languages, name: &'a str) -> &'a str {
    if is_listed(name) {
        return name;
    }
    let by_extension = || of_extension(languages.named(name)?.extensions.first()?);
    by_extension().unwrap_or(name)
}

/// The grader's language for a code. If there is none, returns the code, which the user may define.
pub fn for_code<'a>(languages: &'a Languages, code: &'a str) -> &'a str {
    if languages.named(code).is_some() {
        return code;
    }
    let has_code = |name: &&str| code_of(languages, name) == code;
    languages.names().find(has_code).unwrap_or(code)
}
