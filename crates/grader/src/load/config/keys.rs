//! The keys that each table of `grader.toml` takes, to explain one that is unknown or misplaced.

use crate::model::did_you_mean;

pub const TOP: &[&str] = &["defaults", "problems", "languages"];
pub const PERSONAL_TOP: &[&str] = &["defaults", "languages"];
/// Keys that only `[defaults]` takes.
pub const DEFAULTS: &[&str] = &["template_language"];
pub const PROBLEM: &[&str] = &[
    "title",
    "solutions",
    "checker",
    "interactor",
    "manager",
    "copies",
    "fifos",
    "output_only",
    "driver",
    "match",
    "skip",
    "suites",
];
pub const SUITE: &[&str] = &["points", "scoring", "requires"];
/// Keys that `[defaults]` and a problem take.
pub const JUDGING: &[&str] = &[
    "checker_style",
    "checker_points",
    "checker_time_limit",
    "passes",
    "input_file",
    "output_file",
    "include_dirs",
    "entry",
    "ignore",
];
/// Keys that `[defaults]`, a problem and a suite take.
pub const SETTING: &[&str] = &[
    "time_limit",
    "wall_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "tolerance",
    "ignore_case",
    "raw",
    "encoding",
    "hidden",
];
pub const LANGUAGE: &[&str] = &[
    "extensions",
    "headers",
    "imports",
    "include_variables",
    "manifest",
    "runs_code",
    "flushes_lines",
    "compile",
    "run",
    "flags",
    "dialects",
    "dialect_signs",
    "older_dialects",
    "precompiled_header",
    "sanitize_flags",
    "sanitize_compiler",
    "debug_flags",
    "define",
    "define_value",
    "env",
    "locate",
    "needs",
    "reads",
    "probe",
    "template",
    "template_file",
    "install",
    "version",
    "fallback",
    "time_multiplier",
    "extra_memory",
];

/// The fix for `key`, in a table that takes only the keys `known`.
pub fn help_for_unknown(key: &str, known: &[&str]) -> String {
    let tables = [
        (SETTING, "[defaults]"),
        (DEFAULTS, "[defaults]"),
        (JUDGING, "[problems.<id>]"),
        (PROBLEM, "[problems.<id>]"),
        (SUITE, "[problems.<id>.suites.<name>]"),
        (LANGUAGE, "[languages.<name>]"),
    ];
    if let Some((_, table)) = tables.iter().find(|(keys, _)| keys.contains(&key)) {
        return format!("it belongs under {table}");
    }
    did_you_mean(key, known).unwrap_or_else(|| format!("the keys here are {}", known.join(", ")))
}
