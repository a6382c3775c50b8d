//! `problem.yaml`.

use std::time::Duration;

use super::{domjudge, languages};
use crate::load::package::PackageLimits;
use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::{Document, Field};
use crate::model::{Diagnostic, Limits, Size, Time, TimeLimit, Timing};

const KEYS: &[&str] = &[
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "credits",
    "author",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    // Those of BAPCtools.
    "ans_is_output",
    "verified",
    "comment",
];
/// An unknown key with one of these in its name is taken for a judging setting.
const JUDGING_WORDS: &[&str] = &[
    "time",
    "mem",
    "limit",
    "stack",
    "input",
    "output",
    "valid",
    "check",
    "compar",
    "interact",
    "pass",
    "toleran",
    "precision",
    "epsilon",
    "float",
    "sensitive",
    "flag",
    "args",
    "scor",
    "grad",
    "point",
    "reject",
    "range",
    "lang",
    "judg",
];
/// The keys that change how a solution is judged, and that have none of those words in their names.
const OTHER_JUDGING_KEYS: [&str; 3] = ["type", "constants", "problem_format_version"];
/// What our compilers may use.
const COMPILER_MEMORY: Size = Size::mib(2048);
const LIMIT_KEYS: &[&str] = &[
    "time_limit",
    "time_multipliers",
    "time_resolution",
    "time_multiplier",
    "time_safety_margin",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    // Those of BAPCtools, for programs that we do not run.
    "generator_time",
    "visualizer_time",
];
const VERSIONS: &[(&str, bool)] = &[
    ("legacy", true),
    ("legacy-icpc", true),
    ("2023-07-draft", false),
    ("2023-07", false),
    ("2025-09-draft", false),
    ("2025-09", false),
];

pub struct Metadata {
    pub legacy: bool,
    pub title: Option<String>,
    pub scoring: bool,
    pub minimize: bool,
    /// The validator must score every accepted case.
    pub needs_score: bool,
    pub interactive: bool,
    pub passes: u32,
    /// Whether there must be an output validator, or must be none.
    pub custom: Option<bool>,
    /// It says `validation: default`.
    pub chose_default_validator: bool,
    /// Whether every answer is a valid output, if it says.
    pub answers_are_outputs: Option<bool>,
    pub validator_flags: Vec<String>,
    pub limits: PackageLimits,
    pub timing: Timing,
    pub helper_time: Time,
    pub helper_memory: Size,
    pub build_time: Option<Time>,
    pub code_limit: Option<Size>,
    /// Those in which it may be solved; with none, all.
    pub languages: Vec<String>,
    pub constants: Vec<(String, String)>,
}

impl Metadata {
    /// With `has_limit`, the user has set the time limit.
    pub fn read(dir: &mut PackageDir, has_limit: bool) -> Result<Self, LoadError> {
        let document = Document::read(&dir.root.join("problem.yaml"), &[])?;
        let top = document.top();
        let version = top.get("problem_format_version")?;
        let legacy = version
            .choice(VERSIONS)
            .map_err(|_| dir.unsupported("this version of the Kattis format"))?
            .unwrap_or(true);
        let limits = top.get("limits")?;
        check_keys(dir, top)?;
        limits.only(LIMIT_KEYS)?;

        let (kind, validation) = (top.get("type")?, top.get("validation")?);
        let traits = [
            known_words(
                kind,
                &[
                    "pass-fail",
                    "scoring",
                    "interactive",
                    "multi-pass",
                    "submit-answer",
                ],
            )?,
            known_words(
                validation,
                &["default", "custom", "interactive", "score", "multi-pass"],
            )?,
        ]
        .concat();
        let has = |word: &str| traits.iter().any(|own| own == word);
        if has("submit-answer") {
            return Err(dir.unsupported("a submit-answer problem"));
        }
        if has("pass-fail") && has("scoring") {
            return Err(kind.error("cannot be both pass-fail and scoring").into());
        }
        if dir.root.join("static_validator").exists() {
            return Err(dir.unsupported("a static validator"));
        }
        let score_tree = top.get("scoring")?.or(top.get("grading")?);
        for key in ["accept_score", "reject_score", "on_reject", "range"] {
            if score_tree.get(key)?.exists() {
                return Err(dir.unsupported(&format!(
                    "`{key}` in problem.yaml, rather than testdata.yaml,"
                )));
            }
        }
        score_tree.only(&["objective", "show_test_data_groups"])?;

        let seconds = |key| {
            Ok::<_, Diagnostic>(
                limits
                    .get(key)?
                    .number(0.001, 86_400.0)?
                    .map(|seconds| Time(Duration::from_secs_f64(seconds))),
            )
        };
        let size = |key, unit: f64| {
            Ok::<_, Diagnostic>(
                limits
                    .get(key)?
                    .number(1.0, 1e6)?
                    .map(|count| Size((count * unit) as u64)),
            )
        };
        let mib =
            |key, usual| Ok::<_, Diagnostic>(size(key, 1_048_576.0)?.unwrap_or(Size::mib(usual)));
        let multipliers = limits.get("time_multipliers")?;
        multipliers.only(&["ac_to_time_limit", "time_limit_to_tle"])?;
        if size("compilation_memory", 1_048_576.0)? > Some(COMPILER_MEMORY) {
            let more = format!("is more than the {COMPILER_MEMORY} that a compiler gets here");
            dir.unchecked_rules
                .push(limits.get("compilation_memory")?.error(&more));
        }
        let factor = |new, old| {
            multipliers
                .get(new)?
                .or(limits.get(old)?)
                .number(1.0, 1000.0)
        };
        let time_limit = domjudge::time_limit(dir, seconds("time_limit")?, has_limit)?;
        let passes = limits
            .get("validation_passes")?
            .number(2.0, 10_000.0)?
            .unwrap_or(2.0);
        let name = top.get("name")?;
        Ok(Self {
            legacy,
            title: if name.is_map() { name.get("en")? } else { name }
                .text()?
                .map(str::to_owned),
            scoring: has("scoring"),
            minimize: score_tree
                .get("objective")?
                .choice(&[("min", true), ("max", false)])?
                .unwrap_or(false),
            needs_score: has("score"),
            interactive: has("interactive"),
            passes: if has("multi-pass") { passes as u32 } else { 1 },
            custom: Some(["custom", "interactive", "multi-pass"].into_iter().any(has))
                .filter(|&custom| custom || legacy),
            chose_default_validator: has("default"),
            answers_are_outputs: top.get("ans_is_output")?.switch()?,
            validator_flags: top.get("validator_flags")?.words()?,
            limits: PackageLimits {
                time: time_limit.map_or(TimeLimit::FromSolutions, TimeLimit::Fixed),
                memory: mib("memory", 2048)?,
                // The format's judges put no limit on what is said to an interactor.
                output: if has("interactive") {
                    Limits::GENEROUS.output
                } else {
                    mib("output", 8)?
                },
            },
            timing: Timing {
                multiplier: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(if legacy {
                    5.0
                } else {
                    2.0
                }),
                margin: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(if legacy {
                    2.0
                } else {
                    1.5
                }),
                resolution: seconds("time_resolution")?.unwrap_or(Time::from_millis(1000)),
                ..Timing::default()
            },
            helper_time: seconds("validation_time")?.unwrap_or(Time::from_millis(60_000)),
            helper_memory: mib("validation_memory", 2048)?,
            build_time: seconds("compilation_time")?,
            code_limit: size("code", 1024.0)?,
            languages: allowed_languages(dir, top.get("languages")?)?,
            constants: constants(top.get("constants")?)?,
        })
    }
}

fn known_words(field: Field, known: &[&str]) -> Result<Vec<String>, Diagnostic> {
    let words = field.words()?;
    match words.iter().all(|word| known.contains(&word.as_str())) {
        true => Ok(words),
        false => Err(field.error(&format!("may only hold {}", known.join(", ")))),
    }
}

pub fn may_affect_judging(key: &str) -> bool {
    let key = key.to_lowercase();
    JUDGING_WORDS.iter().any(|word| key.contains(word))
}

/// An unknown key is an error if it looks like a judging setting, and otherwise a warning.
fn check_keys(dir: &mut PackageDir, top: Field) -> Result<(), Diagnostic> {
    for (key, unknown) in top.unknown_keys(KEYS)? {
        let mut judging_keys = KEYS
            .iter()
            .filter(|known| may_affect_judging(known) || OTHER_JUDGING_KEYS.contains(known));
        let is_misspelt = key.len() < 100
            && judging_keys.any(|known| {
                strsim::osa_distance(&key.to_lowercase(), known) <= known.len().div_ceil(5)
            });
        if may_affect_judging(key) || is_misspelt {
            return Err(unknown);
        }
        dir.warnings.push(unknown);
    }
    Ok(())
}

fn allowed_languages(dir: &PackageDir, field: Field) -> Result<Vec<String>, Diagnostic> {
    let codes = field.words()?;
    if codes.iter().any(|code| code == "all") {
        return Ok(Vec::new());
    }
    match codes
        .iter()
        .find(|code| !languages::is_code(dir.detector.languages, code))
    {
        Some(code) => Err(field
            .error(&format!(
                "names `{code}`, which is not a language code of the format"
            ))
            .help("the codes are such as c, cpp, java, python3 and rust")),
        None => Ok(codes),
    }
}

/// Each way to write a constant, with its value.
fn constants(table: Field) -> Result<Vec<(String, String)>, Diagnostic> {
    let mut constants = Vec::new();
    for (name, field) in table.entries()? {
        let variants = if field.is_map() {
            field.entries()?
        } else {
            vec![("value", field)]
        };
        for (variant, field) in variants {
            // Values that name constants could grow without bound.
            let value = field
                .text()?
                .filter(|value| value.len() <= 1000 && !value.contains("{{"));
            let value = value
                .ok_or_else(|| field.error("must be a short value that names no other constant"))?;
            let spellings = [
                Some(format!("{name}.{variant}")),
                (variant == "value").then(|| name.to_owned()),
            ];
            constants.extend(
                spellings
                    .into_iter()
                    .flatten()
                    .map(|name| (format!("{{{{{name}}}}}"), value.to_owned())),
            );
        }
    }
    Ok(constants)
}
