//! The keys of `problem.yaml`, and what an unknown key leads to.

use crate::load::package::package_dir::PackageDir;
use crate::load::package::yaml::Field;
use crate::model::Diagnostic;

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
    // BAPCtools adds these keys.
    "ans_is_output",
    "verified",
    "comment",
];
/// An unknown key that contains one of these words counts as a judging setting.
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
/// The keys that change how a solution is judged, but contain none of the `JUDGING_WORDS`.
const OTHER_JUDGING_KEYS: [&str; 3] = ["type", "constants", "problem_format_version"];
pub const LIMIT_KEYS: &[&str] = &[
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
    // BAPCtools adds these keys, for programs that the grader does not run.
    "generator_time",
    "visualizer_time",
];

pub fn may_affect_judging(key: &str) -> bool {
    let key = key.to_lowercase();
    JUDGING_WORDS.iter().any(|word| key.contains(word))
}

fn is_misspelt_judging_key(key: &str) -> bool {
    let is_for_judging =
        |known: &&str| may_affect_judging(known) || OTHER_JUDGING_KEYS.contains(known);
    let is_close =
        |known: &str| strsim::osa_distance(&key.to_lowercase(), known) <= known.len().div_ceil(5);
    key.len() < 100 && KEYS.iter().copied().filter(is_for_judging).any(is_close)
}

/// An unknown key is an error if it looks like a judging setting, and otherwise a warning.
pub fn check(package: &mut PackageDir, top: Field) -> Result<(), Diagnostic> {
    for (key, diagnostic) in top.unknown_keys(KEYS)? {
        if may_affect_judging(key) || is_misspelt_judging_key(key) {
            return Err(diagnostic);
        }
        package.diagnostics.warnings.push(diagnostic);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_for_judging_by_its_words_or_as_a_misspelling() {
        for (key, expected) in [
            ("TimeLimit", true),
            ("float_eps", true),
            ("tpye", true),
            ("limts", true),
            ("constnats", true),
            ("auhtor", false),
            ("difficulty", false),
        ] {
            let is_for_judging = may_affect_judging(key) || is_misspelt_judging_key(key);
            assert_eq!(is_for_judging, expected, "{key}");
        }
    }
}
