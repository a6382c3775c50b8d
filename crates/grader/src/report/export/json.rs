//! The JSON report. Scripts read it, so fields may be added, but none may be changed or removed.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::shard::shard_report;
use super::{Format, GradedRun};
use crate::model::shard::ShardReport;
use crate::model::{
    CaseResult, Diagnostic, Gradebook, Layer, RunnerKind, SandboxMode, SandboxStatus, Shard,
    SlowestRun, SolutionResult, Status, StudentRow, SuiteResult, Time, TimingResult, Verdict, text,
};
use crate::report::escape::escape_json;
use crate::report::failure::verified_expectation;

pub const JSON: Format = Format {
    flag: "--json",
    help: "All results as JSON, for scripts and for `merge`",
    has_grades: false,
    extensions: &["json"],
    is_own_report: |head| head.starts_with("{\n  \"version\": 1,\n  \"passed\": "),
    render,
};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    passed: bool,
    complete: bool,
    errors: Vec<Message<'a>>,
    warnings: Vec<Message<'a>>,
    faults: Vec<Message<'a>>,
    unchecked: Vec<Message<'a>>,
    skipped: &'a [String],
    runner: Option<RunnerKind>,
    sandbox: Option<Sandbox>,
    results: Vec<Solution<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    students: Option<Vec<Student<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    timings: Vec<Timing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<ShardSection>,
}

#[derive(Serialize, Deserialize)]
struct ShardSection {
    index: usize,
    count: usize,
    #[serde(rename = "piece")]
    report: ShardReport,
}

/// The fields of a report that `merge` reads.
#[derive(Deserialize)]
struct StoredDocument {
    version: u32,
    shard: Option<ShardSection>,
}

#[derive(Serialize)]
struct Student<'a> {
    name: &'a str,
    id: &'a str,
    status: &'static str,
    total: Option<Number>,
    max: Number,
    note: String,
    results: &'a [usize],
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

/// The fields that `verify` adds to a solution.
#[derive(Serialize)]
struct ExpectationCheck<'a> {
    expected: Vec<&'static str>,
    as_expected: bool,
    #[serde(rename = "surprises")]
    mismatches: &'a [String],
}

/// An error, a warning or another diagnostic.
#[derive(Serialize)]
struct Message<'a> {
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
    check: Option<ExpectationCheck<'a>>,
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
    message: Option<String>,
    share: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    near_limit: bool,
    rerun: bool,
    cached: bool,
}

/// A number that is written without a fraction when it is whole.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() {
            0.0 => serializer.serialize_i64(self.0 as i64),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

/// Reads the JSON report of a shard. The error says why `json` is not one.
pub fn read_shard(json: &[u8]) -> Result<(Shard, ShardReport), String> {
    let StoredDocument { version, shard } = serde_json::from_slice(json)
        .map_err(|cause| format!("this is not a complete JSON report from grader: {cause}"))?;
    if version != VERSION {
        return Err(format!(
            "this report has version {version}, which needs a later grader"
        ));
    }
    let section = shard.filter(|shard| (1..=shard.count).contains(&shard.index));
    let section = section.ok_or("this is not the report of a shard")?;
    let (index, count) = (section.index, section.count);
    Ok((Shard { index, count }, section.report))
}

fn render(run: GradedRun) -> io::Result<String> {
    let GradedRun { report, root, .. } = run;
    let sandbox_status = report.sandbox_status.as_ref();
    let document = Document {
        version: VERSION,
        passed: report.status() == Status::Passed,
        complete: report.is_complete(),
        errors: messages(&report.diagnostics.errors, root),
        warnings: messages(&report.diagnostics.warnings, root),
        faults: messages(&report.faults, root),
        unchecked: messages(&report.diagnostics.unchecked, root),
        skipped: &report.diagnostics.skipped,
        runner: sandbox_status.map(|status| status.runner),
        sandbox: sandbox_status.map(sandbox),
        results: report.results.iter().map(solution).collect(),
        students: report.gradebook.as_ref().map(students),
        timings: report.timings.iter().map(timing).collect(),
        min_score: report.min_score.map(Number),
        shard: report.shard.map(|Shard { index, count }| ShardSection {
            index,
            count,
            report: shard_report(run),
        }),
    };
    Ok(escape_json(&serde_json::to_string_pretty(&document)?, &[]))
}

fn messages<'a>(diagnostics: &'a [Diagnostic], root: &Path) -> Vec<Message<'a>> {
    let relative = |path: &Path| text::relative(path, root);
    let message = |diagnostic: &'a Diagnostic| Message {
        message: &diagnostic.message,
        path: diagnostic.path.as_deref().map(relative),
        line: diagnostic.place.as_ref().map(|place| place.line),
        help: diagnostic.help.as_deref(),
    };
    diagnostics.iter().map(message).collect()
}

fn students<'a>(book: &'a Gradebook) -> Vec<Student<'a>> {
    let student = |row: &'a StudentRow| Student {
        name: &row.name,
        id: &row.id,
        status: row.standing.name(),
        total: row.total.map(Number),
        max: Number(book.max),
        note: row.note(),
        results: &row.results,
    };
    book.rows.iter().map(student).collect()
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

fn sandbox(status: &SandboxStatus) -> Sandbox {
    Sandbox {
        mode: status.sandbox,
        landlock: status.has(Layer::Landlock),
        seccomp: status.has(Layer::Seccomp),
        namespaces: status.has(Layer::Namespaces),
    }
}

fn solution<'a>(result: &'a SolutionResult) -> Solution<'a> {
    let cases = |suite: &'a SuiteResult| suite.cases.iter().map(|one| case(suite, one));
    let check = verified_expectation(result).map(|expectation| ExpectationCheck {
        expected: Vec::from_iter(expectation.expected().into_iter().map(Verdict::code)),
        as_expected: result.mismatches().is_empty(),
        mismatches: result.mismatches(),
    });
    Solution {
        problem: &result.problem.id,
        solution: &result.solution.name,
        verdict: result.verdict.code(),
        score: Number(result.score()),
        max_score: Number(result.max_score()),
        message: result.build_failure.as_deref(),
        check,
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

fn case<'a>(suite: &'a SuiteResult, result: &'a CaseResult) -> Case<'a> {
    Case {
        suite: &suite.suite.name,
        name: &result.case.name,
        verdict: result.verdict.code(),
        cpu_ms: result.usage.and_then(|usage| usage.cpu).map(Time::millis),
        wall_ms: result.usage.map(|usage| usage.wall.millis()),
        memory_kib: result.usage.and_then(|usage| Some(usage.memory?.kib())),
        message: result
            .near_limit
            .clone()
            .or_else(|| result.advised_message()),
        share: Number(result.share),
        score: result.points.map(Number),
        near_limit: result.near_limit.is_some(),
        rerun: result.rerun,
        cached: result.cached,
    }
}
