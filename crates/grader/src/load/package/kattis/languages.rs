//! The format's language codes, and which of our languages each stands for.

use std::path::Path;

use crate::model::Languages;

/// Each code, with the file endings that select it.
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

/// A language with one more library. No file ending selects it.
pub struct Variant {
    pub code: &'static str,
    pub base: &'static str,
    /// A source that uses the library has this in it.
    pub library: &'static str,
}

pub const VARIANTS: [Variant; 4] = [
    Variant {
        code: "cgmp",
        base: "c",
        library: "gmp",
    },
    Variant {
        code: "cppgmp",
        base: "cpp",
        library: "gmp",
    },
    Variant {
        code: "javaalgs4",
        base: "java",
        library: "algs4",
    },
    Variant {
        code: "python3numpy",
        base: "python3",
        library: "numpy",
    },
];

pub fn variant(code: &str) -> Option<&'static Variant> {
    VARIANTS.iter().find(|variant| variant.code == code)
}

fn of_ending(ending: &str) -> Option<&'static str> {
    let found = CODES.iter().find(|(_, own)| own.contains(&ending));
    found.map(|(code, _)| *code)
}

/// The code that the ending of `file` selects.
pub fn of_file(file: &Path) -> Option<&'static str> {
    of_ending(file.extension()?.to_str()?)
}

fn is_listed(code: &str) -> bool {
    CODES.iter().any(|(own, _)| *own == code) || variant(code).is_some()
}

/// Whether any solution can have this code.
pub fn is_code(languages: &Languages, code: &str) -> bool {
    is_listed(code) || languages.named(code).is_some() && code_of(languages, code) == code
}

/// The code of one of our languages. One that the format lacks goes by its own name.
pub fn code_of<'a>(languages: &Languages, ours: &'a str) -> &'a str {
    let by_ending = || of_ending(languages.named(ours)?.extensions.first()?);
    if is_listed(ours) {
        ours
    } else {
        by_ending().unwrap_or(ours)
    }
}

/// Our language for a code. If we have none, it is the code itself, which the user may define.
pub fn for_code<'a>(languages: &'a Languages, code: &'a str) -> &'a str {
    let same = languages.named(code).map(|_| code);
    let by_ending = || {
        languages
            .names()
            .find(|ours| code_of(languages, ours) == code)
    };
    same.or_else(by_ending).unwrap_or(code)
}
