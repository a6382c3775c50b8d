//! The JSON report. Fields may be added; none may change or go.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::{GradedRun, inert_json, shard};
use crate::model::shard::ShardReport;
use crate::model::{
    CaseResult, Diagnostic, Layer, RunnerKind, SandboxMode, SandboxStatus, Shard, SlowestRun,
    SolutionResult, Status, SuiteResult, Time, TimingResult, Verdict, text,
};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    passed: bool,
    complete: bool,
    errors: Vec<Note<'a>>,
    warnings: Vec<Note<'a>>,
    faults: Vec<Note<'a>>,
    unchecked: Vec<Note<'a>>,
    skipped: &'a [String],
    runner: Option<RunnerKind>,
    sandbox: Option<Sandbox>,
    results: Vec<Solution<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    timings: Vec<Timing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Sharded>,
}

#[derive(Serialize, Deserialize)]
struct Sharded {
    index: usize,
    count: usize,
    piece: ShardReport,
}

/// What `merge` reads of a report.
#[derive(Deserialize)]
struct Stored {
    version: u32,
    shard: Option<Sharded>,
}

#[derive(Serialize)]
struct Timing<'a> {
    problem: &'a str,
    slowest_accepted: Run<'a>,
    fastest_too_slow: Option<Run<'a>>,
    proposed_ms: Number,
}

#[derive(Serialize)]
struct Run<'a> {
    solution: &'a str,
    case: &'a str,
    cpu_ms: f64,
    stopped: bool,
}

#[derive(Serialize)]
struct Check<'a> {
    expected: Vec<&'static str>,
    as_expected: bool,
    #[serde(rename = "surprises")]
    mismatches: &'a [String],
}

#[derive(Serialize)]
struct Note<'a> {
    message: &'a str,
    path: Option<String>,
    line: Option<usize>,
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Sandbox {
    mode: SandboxMode,
    landlock: bool,
    seccomp: bool,
    namespaces: bool,
}

#[derive(Serialize)]
struct Solution<'a> {
    problem: &'a str,
    solution: &'a str,
    verdict: &'static str,
    score: Number,
    max_score: Number,
    message: Option<&'a str>,
    #[serde(flatten)]
    check: Option<Check<'a>>,
    suites: Vec<Suite<'a>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Suite<'a> {
    name: &'a str,
    verdict: &'static str,
    score: Number,
    max_score: Number,
    limits: Limits,
}

#[derive(Serialize)]
struct Limits {
    cpu_ms: Number,
    wall_ms: Number,
    memory_kib: u64,
    output_kib: u64,
}

#[derive(Serialize)]
struct Case<'a> {
    suite: &'a str,
    name: &'a str,
    verdict: &'static str,
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_kib: Option<u64>,
    message: Option<&'a str>,
    share: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    near_limit: bool,
    rerun: bool,
    cached: bool,
}

/// Written with no fraction when it is whole.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() {
            0.0 => serializer.serialize_i64(self.0 as i64),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

/// The shard that a report is of. The error says why there is none.
pub fn read_shard(json: &[u8]) -> Result<(Shard, ShardReport), String> {
    let stored: Stored = serde_json::from_slice(json)
        .map_err(|cause| format!("this is no whole JSON report of grader: {cause}"))?;
    match stored.shard {
        _ if stored.version != VERSION => Err(format!(
            "this report has version {}, which needs a later grader",
            stored.version
        )),
        Some(Sharded {
            index,
            count,
            piece,
        }) if (1..=count).contains(&index) => Ok((Shard { index, count }, piece)),
        _ => Err("this is not the report of a shard".to_owned()),
    }
}

pub fn render(subject: GradedRun) -> io::Result<String> {
    let GradedRun { report, root, .. } = subject;
    let document = Document {
        version: VERSION,
        passed: report.status() == Status::Passed,
        complete: report.is_complete(),
        errors: notes(&report.diagnostics.errors, root),
        warnings: notes(&report.diagnostics.warnings, root),
        faults: notes(&report.faults, root),
        unchecked: notes(&report.diagnostics.unchecked, root),
        skipped: &report.diagnostics.skipped,
        runner: report
            .sandbox_status
            .as_ref()
            .map(|sandbox_status| sandbox_status.runner),
        sandbox: report.sandbox_status.as_ref().map(sandbox),
        results: report.results.iter().map(solution).collect(),
        timings: report.timings.iter().map(timing).collect(),
        min_score: report.min_score.map(Number),
        shard: report.shard.map(|Shard { index, count }| Sharded {
            index,
            count,
            piece: shard::of(subject),
        }),
    };
    Ok(inert_json(&serde_json::to_string_pretty(&document)?, &[]))
}

fn notes<'a>(diagnostics: &'a [Diagnostic], root: &Path) -> Vec<Note<'a>> {
    let note = |diagnostic: &'a Diagnostic| Note {
        message: &diagnostic.message,
        path: diagnostic
            .path
            .as_ref()
            .map(|path| text::relative(path, root)),
        line: diagnostic.place.as_ref().map(|place| place.line),
        help: diagnostic.help.as_deref(),
    };
    diagnostics.iter().map(note).collect()
}

fn timing<'a>(result: &'a TimingResult) -> Timing<'a> {
    let run = |bound: &'a SlowestRun| Run {
        solution: &bound.solution,
        case: &bound.case,
        cpu_ms: bound.time.millis(),
        stopped: bound.stopped,
    };
    Timing {
        problem: &result.problem.id,
        slowest_accepted: run(&result.slowest_accepted),
        fastest_too_slow: result.fastest_too_slow.as_ref().map(run),
        proposed_ms: Number(result.proposed.millis()),
    }
}

fn sandbox(sandbox_status: &SandboxStatus) -> Sandbox {
    Sandbox {
        mode: sandbox_status.sandbox,
        landlock: sandbox_status.has(Layer::Landlock),
        seccomp: sandbox_status.has(Layer::Seccomp),
        namespaces: sandbox_status.has(Layer::Namespaces),
    }
}

fn solution<'a>(result: &'a SolutionResult) -> Solution<'a> {
    let cases = |suite: &'a SuiteResult| {
        suite
            .cases
            .iter()
            .map(|result| case(&suite.suite.name, result))
    };
    Solution {
        problem: &result.problem.id,
        solution: &result.solution.name,
        verdict: result.verdict.code(),
        score: Number(result.score()),
        max_score: Number(result.max_score()),
        message: result.build_failure.as_deref(),
        check: result
            .solution
            .expectation
            .as_ref()
            .filter(|_| result.is_verified())
            .map(|expectation| Check {
                expected: expectation
                    .expected()
                    .into_iter()
                    .map(Verdict::code)
                    .collect(),
                as_expected: result.mismatches().is_empty(),
                mismatches: result.mismatches(),
            }),
        suites: result.suites.iter().map(suite).collect(),
        cases: result.suites.iter().flat_map(cases).collect(),
    }
}

fn suite<'a>(result: &'a SuiteResult) -> Suite<'a> {
    let limits = &result.limits;
    Suite {
        name: &result.suite.name,
        verdict: result.verdict.code(),
        score: Number(result.score),
        max_score: Number(result.suite.points),
        limits: Limits {
            cpu_ms: Number(limits.cpu.millis()),
            wall_ms: Number(limits.wall.millis()),
            memory_kib: limits.memory.kib(),
            output_kib: limits.output.kib(),
        },
    }
}

fn case<'a>(suite: &'a str, result: &'a CaseResult) -> Case<'a> {
    Case {
        suite,
        name: &result.case.name,
        verdict: result.verdict.code(),
        cpu_ms: result.usage.and_then(|usage| usage.cpu).map(Time::millis),
        wall_ms: result.usage.map(|usage| usage.wall.millis()),
        memory_kib: result.usage.and_then(|usage| Some(usage.memory?.kib())),
        message: result.near_limit.as_deref().or(result.message.as_deref()),
        share: Number(result.share),
        score: result.points.map(Number),
        near_limit: result.near_limit.is_some(),
        rerun: result.rerun,
        cached: result.cached,
    }
}
