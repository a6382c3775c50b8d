//! Writes `problem.yaml`: the problem's name, its type and its limits.

use std::collections::BTreeMap;

use super::data::Data;
use super::files::{Content, yaml_line};
use super::limits::whole_mib;
use super::output_validator::Kind;
use super::{Export, Version};
use crate::load::About;
use crate::model::{Limits, Timing};

pub const NAME: &str = "problem.yaml";
/// What judges usually give if the package does not say: seconds and MiB for a validator, and KiB
/// for a solution's source.
const USUAL_VALIDATION: (u64, u64) = (60, 2048);
const USUAL_CODE: usize = 128;

/// `names` has the problem's name in each language of its statement.
pub fn add(
    export: &mut Export,
    data: &Data,
    limits: Limits,
    names: &BTreeMap<String, String>,
    languages: &[String],
) {
    let name = names.get("en").or(names.values().next());
    let mut yaml = match export.version {
        Version::Legacy => legacy_type(data) + &yaml_line("name", name),
        Version::V2025 => new_type(export, data) + &yaml_line("name", names),
    };
    yaml += &credits(export, name.unwrap_or(&export.problem.id));
    if export.is_legacy() && !languages.is_empty() {
        yaml += &yaml_line("languages", languages.join(" "));
    } else if !languages.is_empty() {
        yaml += &yaml_line("languages", languages);
    }
    if export.about.allows_file_writing && !export.is_legacy() {
        yaml += "allow_file_writing: true\n";
    }
    yaml += "limits:\n";
    for line in [times(export, limits), sizes(export, data, limits)]
        .concat()
        .lines()
    {
        yaml += &format!("  {line}\n");
    }
    export.files.write(NAME, yaml);

    if !export.is_legacy() && (data.has_output_arguments || data.layout.is_scored) {
        export.note("DOMjudge reads the points and the validator's flags only from a package made with --legacy");
    } else if export.is_legacy() && data.judge.is_interactive && data.judge.gives_score {
        export.note("DOMjudge does not take an interactive problem with points; give it one made with --pass-fail");
    }
}

fn legacy_type(data: &Data) -> String {
    let (judge, mut yaml) = (data.judge, String::new());
    if data.layout.is_scored {
        yaml += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
    }
    if judge.kind != Kind::Default {
        let interactive = if judge.is_interactive {
            " interactive"
        } else {
            ""
        };
        let score = if judge.gives_score { " score" } else { "" };
        yaml += &format!("validation: custom{interactive}{score}\n");
    }
    yaml.extend((data.shared_flags.as_ref()).map(|flags| yaml_line("validator_flags", flags)));
    yaml
}

fn new_type(export: &Export, data: &Data) -> String {
    let types = [
        data.layout.is_scored.then_some("scoring"),
        data.judge.is_interactive.then_some("interactive"),
        (export.problem.judging.passes > 1).then_some("multi-pass"),
    ];
    // DOMjudge reads no list here, so one type is written as a word.
    let kind = match &Vec::from_iter(types.into_iter().flatten())[..] {
        [] => "pass-fail".to_owned(),
        [only] => only.to_string(),
        several => format!("[{}]", several.join(", ")),
    };
    format!(
        "problem_format_version: {}\ntype: {kind}\n",
        export.version.name()
    )
}

fn credits(export: &Export, name: &str) -> String {
    let About {
        uuid,
        authors,
        source,
        license,
        rights_owner,
        is_kattis: _,
        // See `include.rs`, `sizes` and `add`.
        languages: _,
        compilers: _,
        code_limit: _,
        allows_file_writing: _,
    } = &export.about;
    let uuid = uuid
        .clone()
        .unwrap_or_else(|| new_uuid(&export.problem.id, name));
    // A licence needs someone who gives it.
    let has_owner = authors.is_some() || source.is_some() || rights_owner.is_some();
    let keys = [
        (
            if export.is_legacy() {
                "author"
            } else {
                "credits"
            },
            authors,
        ),
        ("source", source),
        ("license", if has_owner { license } else { &None }),
        ("rights_owner", rights_owner),
    ];
    let lines = keys.map(|(key, value)| value.as_ref().map(|value| yaml_line(key, value)));
    yaml_line("uuid", uuid) + &String::from_iter(lines.into_iter().flatten())
}

/// A UUID that stays the same in later exports, so that a judge updates the problem.
fn new_uuid(id: &str, name: &str) -> String {
    let hex = blake3::hash(format!("{id}\n{name}").as_bytes()).to_hex();
    let parts = [0..8, 8..12, 13..16, 17..20, 20..32].map(|range| &hex[range]);
    let [first, second, third, fourth, last] = parts;
    format!("{first}-{second}-8{third}-8{fourth}-{last}")
}

fn times(export: &mut Export, limits: Limits) -> String {
    let Timing {
        multiplier,
        margin,
        // These serve only to find the limit, which the package states.
        constant: _,
        resolution: _,
        // `limits.rs` refuses this.
        wall: _,
    } = export.problem.timing;
    let seconds = limits.cpu.millis() / 1000.0;
    if export.is_legacy() {
        export.files.write(".timelimit", format!("{seconds}\n"));
        let limit = limits.cpu;
        export.note(format!("DOMjudge takes the limit of {limit} from .timelimit, and Kattis derives its own from the accepted solutions"));
        return format!("time_multiplier: {multiplier}\ntime_safety_margin: {margin}\n");
    }
    let mut yaml = format!("time_limit: {seconds:?}\n");
    // The limit must be a multiple of the resolution.
    if seconds.fract() != 0.0 {
        yaml += &format!("time_resolution: {seconds}\n");
    }
    yaml + &format!(
        "time_multipliers:\n  ac_to_time_limit: {multiplier:?}\n  time_limit_to_tle: {margin:?}\n"
    )
}

fn sizes(export: &Export, data: &Data, limits: Limits) -> String {
    let judging = &export.problem.judging;
    let (seconds, memory) = (
        judging.helper_time.0.as_secs_f64().ceil() as u64,
        whole_mib(judging.helper_memory),
    );
    let largest = largest_solution(export).div_ceil(1024);
    let code = export.about.code_limit.map(|limit| limit as u64);
    let keys = [
        ("memory", Some(whole_mib(limits.memory))),
        // Judges do not limit what a solution writes to an interactor.
        (
            "output",
            (!data.judge.is_interactive).then(|| whole_mib(limits.output)),
        ),
        (
            "code",
            code.or((largest > USUAL_CODE).then_some(largest as u64)),
        ),
        (
            "validation_time",
            Some(seconds).filter(|it| *it > USUAL_VALIDATION.0),
        ),
        (
            "validation_memory",
            Some(memory).filter(|it| *it > USUAL_VALIDATION.1),
        ),
        (
            "validation_passes",
            Some(judging.passes.into()).filter(|it| *it > 1),
        ),
    ];
    (keys
        .iter()
        .filter_map(|(key, value)| Some(yaml_line(key, (*value)?))))
    .collect()
}

/// The bytes of the largest solution in the package.
fn largest_solution(export: &Export) -> usize {
    let mut sizes: BTreeMap<Vec<&str>, usize> = BTreeMap::new();
    for (path, content) in &export.files.0 {
        if let Content::Bytes(bytes) | Content::Script(bytes) = content
            && path.starts_with("submissions/")
        {
            *sizes.entry(path.split('/').take(3).collect()).or_default() += bytes.len();
        }
    }
    sizes.into_values().max().unwrap_or_default()
}
