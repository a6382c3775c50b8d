//! A Jutge problem's reference solutions, the compilers that it allows, and the time limit for each language.

use std::path::{Path, PathBuf};

use super::has_extension;
use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::Field;
use crate::model::{Diagnostic, Expectation, Problem, Solution, Source, Time};

struct Language {
    ours: &'static str,
    /// That of its reference solution.
    extension: &'static str,
    /// The judge's compilers for it, with `X` for `+`.
    compilers: &'static [&'static str],
    speed: Speed,
}

/// The judge's classes of languages, in the order of the values of `time_factor`.
#[derive(Clone, Copy, PartialEq)]
enum Speed {
    Fast,
    Medium,
    Slow,
}

const fn language(
    ours: &'static str,
    extension: &'static str,
    compilers: &'static [&'static str],
    speed: Speed,
) -> Language {
    Language {
        ours,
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
    language("python", "py", &["Python3"], Speed::Slow),
    language("pypy", "py", &["Python3"], Speed::Slow),
    language("javascript", "js", &["nodejs"], Speed::Slow),
    language("clojure", "clj", &["Clojure"], Speed::Slow),
    language("r", "R", &["R"], Speed::Slow),
    // The judge counts every language that it has not classed as slow.
    language("rust", "rs", &["Rust"], Speed::Slow),
    language("cargo", "rs", &["Rust"], Speed::Slow),
];

/// The judge builds C and C++ with these, so `assert` does nothing there.
const C_FLAGS: &[&str] = &["-D_JUDGE_", "-DNDEBUG"];
/// What a compiler adds when a problem allows no other.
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
/// What is made of a solution or written about it, under the same name.
const NOT_SOURCES: &[&str] = &[
    "exe", "o", "hi", "class", "pyc", "out", "txt", "md", "tex", "pdf", "html", "png",
];

/// Adds the jury's solutions, and applies the problem's rules to those of the user.
pub fn read(
    dir: &mut PackageDir,
    handler: Field,
    files: &[PathBuf],
    problem: &mut Problem,
    has_limit: bool,
) -> Result<(), LoadError> {
    let allowed = compilers(dir, handler.get("compilers")?)?;
    let main = compilers(dir, handler.get("solution")?)?
        .first()
        .or(allowed.first())
        .and_then(|name| by_compiler(name));
    let main_extension = main.map_or("cc", |language| language.extension);

    let mut paths: Vec<&PathBuf> = files
        .iter()
        .filter(|path| path.file_stem().is_some_and(|stem| stem == "solution"))
        .collect();
    paths.sort_by_key(|path| {
        (
            dir.detector.languages.for_file(path).is_none(),
            !has_extension(path, main_extension),
        )
    });
    for path in paths {
        match dir.program(path, None) {
            mut source @ Source::Code(_) => {
                add_flags(&mut source, &[]);
                problem.jury.answer_writer.get_or_insert(source.clone());
                let expectation = Expectation {
                    title: dir.name(path),
                    ..Expectation::accepted()
                };
                problem.jury.solutions.push(Solution {
                    name: dir.name(path),
                    source,
                    expectation: Some(expectation),
                });
            }
            _ if path.extension().is_none()
                || NOT_SOURCES
                    .iter()
                    .any(|extension| has_extension(path, extension)) => {}
            _ => dir.unchecked.push(
                Diagnostic::new("this solution is in a language that is not known").path(path),
            ),
        }
    }
    for solution in &mut problem.solutions {
        add_flags(&mut solution.source, &allowed);
        refuse_other_languages(&mut solution.source, &allowed);
    }

    let libraries = handler.get("pylibs")?;
    let tested = if problem.solutions.is_empty() {
        &problem.jury.solutions
    } else {
        &problem.solutions
    };
    let is_python =
        |solution: &Solution| of_source(&solution.source).is_some_and(|own| own.extension == "py");
    if !libraries.items().is_empty() && tested.iter().any(is_python) {
        dir.unchecked_rules.push(
            libraries
                .error("is not supported: a solution gets the libraries that are installed here"),
        );
    }
    Ok(time_rule(dir, handler, problem, has_limit)?)
}

/// The compilers that a key names; none if it is absent or says `any`.
fn compilers(dir: &PackageDir, field: Field) -> Result<Vec<String>, LoadError> {
    let mut names = Vec::new();
    for word in field.words()?.iter().filter(|word| *word != "any") {
        let name = word.trim_end_matches(',').replace('+', "X");
        // Some, such as RunPython and PRO2, run a solution in another way.
        if by_compiler(&name).is_none() {
            return Err(dir.unsupported(&format!("the Jutge compiler `{word}`")));
        }
        names.push(name);
    }
    Ok(names)
}

fn by_compiler(name: &str) -> Option<&'static Language> {
    LANGUAGES
        .iter()
        .find(|language| language.compilers.contains(&name))
}

fn of_source(source: &Source) -> Option<&'static Language> {
    let name = match source {
        Source::Code(code) => code.language.as_str(),
        Source::Crate(_) => "rust",
        _ => return None,
    };
    LANGUAGES.iter().find(|language| language.ours == name)
}

fn add_flags(source: &mut Source, allowed: &[String]) {
    let Source::Code(code) = source else { return };
    if ["c", "cpp"].contains(&code.language.as_str()) {
        let own = COMPILER_FLAGS
            .iter()
            .find(|(name, _)| allowed == [*name] && code.language == "cpp");
        let flags = C_FLAGS
            .iter()
            .chain(own.into_iter().flat_map(|(_, flags)| *flags));
        code.packaging.flags = flags.map(|flag| (*flag).to_owned()).collect();
    }
}

fn refuse_other_languages(source: &mut Source, allowed: &[String]) {
    let Source::Code(code) = &*source else { return };
    let is_allowed = |own: &Language| {
        allowed
            .iter()
            .any(|name| own.compilers.contains(&name.as_str()))
    };
    if !allowed.is_empty() && !of_source(source).is_some_and(is_allowed) {
        let names: Vec<&str> = allowed
            .iter()
            .filter_map(|name| by_compiler(name))
            .map(|language| language.ours)
            .collect();
        *source = Source::Invalid(
            code.path.clone(),
            format!("the problem must be solved in {}", names.join(" or ")),
        );
    }
}

/// Chooses the reference solution, the factor and the constant that give the time limit.
/// They depend on the language of the solution under test.
fn time_rule(
    dir: &mut PackageDir,
    handler: Field,
    problem: &mut Problem,
    has_limit: bool,
) -> Result<(), Diagnostic> {
    let factors = by_speed(handler.get("time_factor")?, 2.0)?;
    let constants = by_speed(handler.get("time_constant")?, 0.1)?;
    let references = &problem.jury.solutions;
    let rule_for = |source: &Source| {
        let language = of_source(source);
        let speed = match source {
            Source::Code(_) | Source::Crate(_) => {
                language.map_or(Speed::Slow, |language| language.speed)
            }
            _ => Speed::Fast,
        };
        let position = |extension: &str| {
            let is_it = |path: &Path| has_extension(path, extension);
            references
                .iter()
                .position(|reference| reference.source.path().is_some_and(is_it))
        };
        let nearest: &[&str] = if speed == Speed::Medium {
            &["java", "cc", "py"]
        } else {
            &["cc", "java", "py"]
        };
        let mut extensions = language
            .map(|own| own.extension)
            .into_iter()
            .chain(nearest.iter().copied());
        (
            extensions.find_map(position).unwrap_or(0),
            factors[speed as usize],
            constants[speed as usize],
        )
    };
    let tested = problem.solutions.iter().map(|solution| &solution.source);
    let mut rules: Vec<_> = tested
        .filter(|source| !matches!(source, Source::Invalid(..)))
        .map(rule_for)
        .collect();
    rules.dedup();
    if rules.len() > 1 && !has_limit {
        let unchecked = Diagnostic::new(
            "the languages of these solutions have different time limits, and all get the first one's",
        );
        dir.unchecked_rules.push(
            unchecked
                .path(dir.root)
                .help("test each language by itself, or give --time-limit"),
        );
    }
    let of_main = || problem.jury.answer_writer.as_ref().map(rule_for);
    let (chosen, factor, constant) =
        rules
            .first()
            .copied()
            .or_else(of_main)
            .unwrap_or((0, factors[0], constants[0]));
    problem.timing.multiplier = factor;
    problem.timing.constant = Time::from_millis((constant * 1000.0) as u64);
    // On the judge, each of the others has a limit that follows from its own time.
    for (index, reference) in problem.jury.solutions.iter_mut().enumerate() {
        if let Some(expectation) = reference.expectation.as_mut().filter(|_| index != chosen) {
            (expectation.fast_on, expectation.is_reference) = (Vec::new(), true);
        }
    }
    Ok(())
}

/// A value for each `Speed`. A missing second one is five times the first, and a missing third twice the second.
fn by_speed(field: Field, default: f64) -> Result<[f64; 3], Diagnostic> {
    let given = field
        .items()
        .into_iter()
        .map(|item| item.number(0.0, 1000.0));
    let given: Vec<f64> = given
        .filter_map(Result::transpose)
        .collect::<Result<_, _>>()?;
    Ok(match given[..] {
        [] => [default; 3],
        [fast] => [fast, fast * 5.0, fast * 10.0],
        [fast, medium] => [fast, medium, medium * 2.0],
        [fast, medium, slow, ..] => [fast, medium, slow],
    })
}
