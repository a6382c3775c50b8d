//! The JSON report. Fields may be added; none may change or go.

use std::path::Path;

use serde::{Serialize, Serializer};

use crate::model::{
    CaseResult, Conditions, Diagnostic, Layer, Report, RunnerKind, SandboxMode, SolutionResult,
    Status, SuiteResult, Time, text,
};

const VERSION: u32 = 1;
/// How every report begins.
pub const START: &str = "{\n  \"version\"";

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    passed: bool,
    complete: bool,
    errors: Vec<Note<'a>>,
    warnings: Vec<Note<'a>>,
    skipped: &'a [String],
    runner: Option<RunnerKind>,
    sandbox: Option<Sandbox>,
    results: Vec<Solution<'a>>,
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
    near_limit: bool,
    rerun: bool,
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

/// Paths are given from `root`, the project's folder.
pub fn render(report: &Report, root: &Path) -> serde_json::Result<String> {
    let document = Document {
        version: VERSION,
        passed: report.status() == Status::Passed,
        complete: report.complete(),
        errors: notes(&report.errors, root),
        warnings: notes(&report.warnings, root),
        skipped: &report.skipped,
        runner: report
            .conditions
            .as_ref()
            .map(|conditions| conditions.runner),
        sandbox: report.conditions.as_ref().map(sandbox),
        results: report.results.iter().map(solution).collect(),
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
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

fn sandbox(conditions: &Conditions) -> Sandbox {
    Sandbox {
        mode: conditions.sandbox,
        landlock: conditions.has(Layer::Landlock),
        seccomp: conditions.has(Layer::Seccomp),
        namespaces: conditions.has(Layer::Namespaces),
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
        message: result.message.as_deref(),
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
        near_limit: result.near_limit.is_some(),
        rerun: result.rerun,
    }
}
