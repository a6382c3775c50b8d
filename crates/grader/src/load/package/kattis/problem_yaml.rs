//! Reads `problem.yaml`: the version of the format, the type of the problem and its limits.

use std::time::Duration;

use super::{domjudge, languages, problem_yaml_keys};
use crate::load::package::contents::PackageLimits;
use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::{Document, Field};
use crate::model::{Diagnostic, Limits, Size, Time, TimeLimit, Timing};

/// The memory that the grader gives a compiler.
const COMPILER_MEMORY: Size = Size::mib(2048);
const KIB: f64 = 1024.0;
const MIB: f64 = 1024.0 * KIB;
/// Each version of the format, and whether it is a legacy one.
const VERSIONS: &[(&str, bool)] = &[
    ("legacy", true),
    ("legacy-icpc", true),
    ("2023-07-draft", false),
    ("2023-07", false),
    ("2025-09-draft", false),
    ("2025-09", false),
];
/// The words that the keys `type` and `validation` may hold.
const TYPES: &str = "pass-fail, scoring, interactive, multi-pass, submit-answer";
const VALIDATIONS: &str = "default, custom, interactive, score, multi-pass";

pub struct Metadata {
    pub legacy: bool,
    pub title: Option<String>,
    pub scoring: bool,
    pub minimize: bool,
    /// The output validator must give a score for every accepted case.
    pub needs_score: bool,
    pub interactive: bool,
    pub submit_answer: bool,
    pub passes: u32,
    pub validation: Validation,
    /// Whether every answer is also a valid output, if the file says.
    pub answers_are_outputs: Option<bool>,
    pub validator_flags: Vec<String>,
    pub limits: PackageLimits,
    pub timing: Timing,
    pub helper_time: Time,
    pub helper_memory: Size,
    pub build_time: Option<Time>,
    pub code_limit: Option<Size>,
    /// The codes of the languages that solutions may use. An empty list allows all.
    pub languages: Vec<String>,
    /// Each way to write a constant, such as `{{n}}`, with its value.
    pub constants: Vec<(String, String)>,
}

/// Which output validator judges the solutions.
#[derive(Clone, Copy, PartialEq)]
pub enum Validation {
    /// The package's own, which must exist.
    Custom,
    /// The package's own if it has one, and otherwise the default one.
    CustomIfPresent,
    /// The default one, because a legacy package says `validation: default`.
    StatedDefault,
    /// The default one, because a legacy package does not say which.
    ImpliedDefault,
}

impl Metadata {
    /// With `has_time_limit`, the user has set the time limit.
    pub fn read(package: &mut PackageDir, has_time_limit: bool) -> Result<Self, LoadError> {
        let document = Document::read(&package.root.join("problem.yaml"), &[])?;
        let top = document.top();
        let Ok(legacy) = top.get("problem_format_version")?.choice(VERSIONS) else {
            return Err(package.unsupported("this version of the Kattis format"));
        };
        let legacy = legacy.unwrap_or(true);
        let limits = top.get("limits")?;
        problem_yaml_keys::check(package, top)?;
        limits.allow_only(problem_yaml_keys::LIMIT_KEYS)?;
        let types = read_types(package, top)?;
        let has = |word: &str| types.iter().any(|item| item == word);
        let minimize = is_minimized(package, top)?;
        let passes = limits.get("validation_passes")?.number(2.0, 10_000.0)?;
        let passes = passes.unwrap_or(2.0) as u32;
        let name = top.get("name")?;
        let title = if name.is_map() { name.get("en")? } else { name };
        let validation = if has("custom") || has("interactive") || has("multi-pass") {
            Validation::Custom
        } else if !legacy {
            Validation::CustomIfPresent
        } else if has("default") {
            Validation::StatedDefault
        } else {
            Validation::ImpliedDefault
        };
        let mut own_limits = read_limits(package, limits, has("interactive"), has_time_limit)?;
        if has("submit-answer") && own_limits.time == TimeLimit::FromSolutions {
            own_limits.time = TimeLimit::Fixed(Limits::GENEROUS.cpu);
        }
        Ok(Self {
            legacy,
            limits: own_limits,
            title: title.text()?.map(str::to_owned),
            scoring: has("scoring"),
            minimize,
            needs_score: has("score"),
            interactive: has("interactive"),
            submit_answer: has("submit-answer"),
            passes: if has("multi-pass") { passes } else { 1 },
            validation,
            answers_are_outputs: top.get("ans_is_output")?.boolean()?,
            validator_flags: top.get("validator_flags")?.words()?,
            timing: read_timing(limits, legacy)?,
            helper_time: seconds(limits, "validation_time")?.unwrap_or(Time::from_millis(60_000)),
            helper_memory: size(limits, "validation_memory", MIB)?.unwrap_or(Size::mib(2048)),
            build_time: seconds(limits, "compilation_time")?,
            code_limit: size(limits, "code", KIB)?,
            languages: read_languages(package, top.get("languages")?)?,
            constants: read_constants(top.get("constants")?)?,
        })
    }
}

/// The words of `type` and of `validation`. Refuses the types of problem that cannot be judged.
fn read_types(package: &PackageDir, top: Field) -> Result<Vec<String>, LoadError> {
    let mut types = Vec::new();
    for (field, known) in [
        (top.get("type")?, TYPES),
        (top.get("validation")?, VALIDATIONS),
    ] {
        for word in field.words()? {
            if !known.split(", ").any(|item| item == word) {
                return Err(field.error(&format!("may only hold {known}")).into());
            }
            types.push(word);
        }
    }
    let has = |word: &str| types.iter().any(|item| item == word);
    if has("submit-answer") && (has("interactive") || has("multi-pass")) {
        let why = "cannot be submit-answer, and also interactive or multi-pass";
        return Err(top.get("type")?.error(why).into());
    }
    if has("pass-fail") && has("scoring") {
        let why = "cannot be both pass-fail and scoring";
        return Err(top.get("type")?.error(why).into());
    }
    if package.root.join("static_validator").exists() {
        return Err(package.unsupported("a static validator"));
    }
    Ok(types)
}

/// Reads the map `scoring`, whose older name is `grading`.
fn is_minimized(package: &PackageDir, top: Field) -> Result<bool, LoadError> {
    let scoring = top.get("scoring")?.or(top.get("grading")?);
    for key in ["accept_score", "reject_score", "on_reject", "range"] {
        if scoring.get(key)?.exists() {
            let what = format!("`{key}` in problem.yaml, rather than testdata.yaml,");
            return Err(package.unsupported(&what));
        }
    }
    scoring.allow_only(&["objective", "show_test_data_groups"])?;
    let objective = scoring.get("objective")?;
    Ok(objective.choice(&[("min", true), ("max", false)])? == Some(true))
}

fn seconds(limits: Field, key: &str) -> Result<Option<Time>, Diagnostic> {
    let seconds = limits.get(key)?.number(0.001, 86_400.0)?;
    Ok(seconds.map(|seconds| Time(Duration::from_secs_f64(seconds))))
}

fn size(limits: Field, key: &str, unit: f64) -> Result<Option<Size>, Diagnostic> {
    let count = limits.get(key)?.number(1.0, 1e6)?;
    Ok(count.map(|count| Size((count * unit) as u64)))
}

fn read_limits(
    package: &mut PackageDir,
    limits: Field,
    is_interactive: bool,
    has_time_limit: bool,
) -> Result<PackageLimits, LoadError> {
    if size(limits, "compilation_memory", MIB)? > Some(COMPILER_MEMORY) {
        let why = format!("is more than the {COMPILER_MEMORY} that a compiler gets here");
        let note = limits.get("compilation_memory")?.error(&why);
        package.diagnostics.unchecked.push(note);
    }
    let time = domjudge::time_limit(package, seconds(limits, "time_limit")?, has_time_limit)?;
    Ok(PackageLimits {
        time: time.map_or(TimeLimit::FromSolutions, TimeLimit::Fixed),
        memory: size(limits, "memory", MIB)?.unwrap_or(Size::mib(2048)),
        // The format's judges do not limit what a solution writes to an interactor.
        output: if is_interactive {
            Limits::GENEROUS.output
        } else {
            size(limits, "output", MIB)?.unwrap_or(Size::mib(8))
        },
    })
}

fn read_timing(limits: Field, legacy: bool) -> Result<Timing, Diagnostic> {
    let multipliers = limits.get("time_multipliers")?;
    multipliers.allow_only(&["ac_to_time_limit", "time_limit_to_tle"])?;
    let factor = |key, legacy_key| {
        let field = multipliers.get(key)?.or(limits.get(legacy_key)?);
        field.number(1.0, 1000.0)
    };
    let (multiplier, margin) = if legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    Ok(Timing {
        multiplier: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(multiplier),
        margin: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(margin),
        resolution: seconds(limits, "time_resolution")?.unwrap_or(Time::from_millis(1000)),
        ..Timing::default()
    })
}

fn read_languages(package: &PackageDir, field: Field) -> Result<Vec<String>, Diagnostic> {
    let codes = field.words()?;
    if codes.iter().any(|code| code == "all") {
        return Ok(Vec::new());
    }
    for code in &codes {
        if !languages::is_code(package.detector.languages, code) {
            let why = format!("names `{code}`, which is not a language code of the format");
            let help = "the codes include c, cpp, java, python3 and rust";
            return Err(field.error(&why).help(help));
        }
    }
    Ok(codes)
}

fn read_constants(map: Field) -> Result<Vec<(String, String)>, Diagnostic> {
    let mut constants = Vec::new();
    for (name, field) in map.entries()? {
        let variants = if field.is_map() {
            field.entries()?
        } else {
            vec![("value", field)]
        };
        for (variant, field) in variants {
            // Values that name other constants could grow without bound.
            let is_valid = |value: &&str| value.len() <= 1000 && !value.contains("{{");
            let Some(value) = field.text()?.filter(is_valid) else {
                return Err(field.error("must be a short value that names no other constant"));
            };
            constants.push((format!("{{{{{name}.{variant}}}}}"), value.to_owned()));
            if variant == "value" {
                constants.push((format!("{{{{{name}}}}}"), value.to_owned()));
            }
        }
    }
    Ok(constants)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_factors_have_two_names_and_a_default_for_each_version() {
        for (source, legacy, expected) in [
            ("", true, (5.0, 2.0)),
            ("", false, (2.0, 1.5)),
            ("time_multiplier: 3", false, (3.0, 1.5)),
            (
                "time_safety_margin: 3\ntime_multipliers: {time_limit_to_tle: 4}",
                true,
                (5.0, 4.0),
            ),
        ] {
            let timing = read_timing(Document::of_text(source).top(), legacy).unwrap();
            assert_eq!((timing.multiplier, timing.margin), expected, "{source}");
        }
    }
}
