//! The Kattis/ICPC problem package format, from legacy to 2025-09.

mod data;
mod expectations;
mod glob;
mod metadata;
mod scoring;
mod submissions;

use std::path::{Path, PathBuf};

use self::metadata::Metadata;
use super::PackageLimits;
use super::site::{Refusal, Site, entries, file_name};
use crate::load::pairing::naming;
use crate::model::{Diagnostic, Marks, Problem, Source, Style, TimeLimit, Tool, Validator};

const USED: &[&str] = &[
    "problem.yaml",
    ".timelimit",
    "domjudge-problem.ini",
    "data",
    "submissions",
    "include",
    "graders",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
];

/// With `is_forced`, the user has chosen the language of the problem's solutions.
/// With `has_limit`, the user has set the time limit.
pub fn read(
    site: &mut Site,
    problem: &mut Problem,
    is_forced: bool,
    has_limit: bool,
) -> Result<PackageLimits, Refusal> {
    USED.iter().try_for_each(|name| site.guard(name))?;
    let metadata = Metadata::read(site)?;
    let has_limit = has_limit || metadata.limits.time != TimeLimit::FromSolutions;
    (problem.title, problem.timing) = (metadata.title.clone(), metadata.timing);

    let mut checkers = checkers(site, &metadata)?;
    let judging = &mut problem.judging;
    (judging.style, judging.passes) = (Style::Kattis, metadata.passes);
    (judging.tool_time, judging.tool_memory) = (metadata.tool_time, metadata.tool_memory);
    judging.marks = if metadata.needs_score || metadata.scoring && !metadata.legacy {
        Marks::Score {
            required: metadata.needs_score,
        }
    } else {
        Marks::Nothing
    };
    if metadata.interactive {
        judging.interactor = checkers.pop().filter(|_| checkers.is_empty());
        judging
            .interactor
            .as_ref()
            .ok_or_else(|| site.unsupported("an interactive problem with several validators"))?;
    }
    judging.checkers = checkers;

    let tree = data::read(site, &metadata, problem)?;
    if !problem
        .suites
        .iter()
        .any(|suite| suite.name.starts_with("secret"))
    {
        let error =
            Diagnostic::new("the package has no secret cases").path(site.root.join("data/secret"));
        return Err(error.help("if they are generated, generate them; for the samples alone, give --data that folder").into());
    }
    let grading = scoring::grading(&tree, &metadata, problem)?;
    if scoring::wants_grader(&grading.root) {
        problem.judging.grader = Some(match &programs_in(&site.root.join("graders"))[..] {
            [only] => tool(site, &metadata, only)?,
            _ => {
                return Err(Diagnostic::new(
                    "a group has `grading: custom`, so this folder must hold one program",
                )
                .path(site.root.join("graders"))
                .into());
            }
        });
    }
    problem.grading = Some(grading);

    problem.jury.validators = validators(site, &metadata)?;
    problem.jury.answers_may_be_notes = true;
    problem.jury.solutions = match submissions::read(site, &metadata, problem) {
        // Someone who only tests a solution does not need them.
        Err(_) if has_limit && !problem.solutions.is_empty() => Vec::new(),
        solutions => solutions?,
    };
    for solution in &mut problem.solutions {
        submissions::dress(site, &metadata, &mut solution.source, !is_forced);
    }
    Ok(metadata.limits)
}

fn programs_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder)
        .into_iter()
        .filter(|path| !naming::is_readme(&file_name(path)))
        .collect()
}

fn has_scripts(folder: &Path) -> bool {
    ["build", "run"]
        .iter()
        .any(|script| folder.join(script).is_file())
}

fn tool(site: &Site, metadata: &Metadata, path: &Path) -> Result<Tool, Diagnostic> {
    let mut tool = site.tool(path, has_scripts(path).then_some("scripts"))?;
    if let Source::Code(code) = &mut tool.source {
        code.packaging.constants.clone_from(&metadata.constants);
    }
    Ok(tool)
}

/// Packages of every version use both folders, so it goes by what is there.
fn checkers(site: &mut Site, metadata: &Metadata) -> Result<Vec<Tool>, Diagnostic> {
    let (single, several) = (
        site.root.join("output_validator"),
        site.root.join("output_validators"),
    );
    let mut paths = match &programs_in(&single)[..] {
        [] => programs_in(&several),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single.clone()],
    };
    paths.retain(|path| {
        !site
            .finder
            .languages
            .0
            .iter()
            .any(|language| language.is_header(path))
    });
    match (metadata.custom, paths.first()) {
        (Some(false), Some(unused)) => {
            let warning =
                Diagnostic::new("ignored: problem.yaml does not say `validation: custom`");
            site.warnings.push(
                warning
                    .path(unused)
                    .help("say so, or remove this validator"),
            );
            Ok(Vec::new())
        }
        (Some(true), None) => Err(Diagnostic::new(
            "problem.yaml calls for an output validator, and there is none",
        )
        .path(if metadata.legacy { several } else { single })
        .help("add it; the default one could give wrong verdicts")),
        _ => paths
            .iter()
            .map(|path| tool(site, metadata, path))
            .collect(),
    }
}

fn validators(site: &mut Site, metadata: &Metadata) -> Result<Vec<Validator>, Diagnostic> {
    let mut validators = Vec::new();
    for path in ["input_format_validators", "input_validators"]
        .iter()
        .flat_map(|name| programs_in(&site.root.join(name)))
    {
        let is_script = path
            .extension()
            .is_some_and(|ending| ending == "ctd" || ending == "viva");
        match tool(site, metadata, &path) {
            _ if is_script => site.unchecked.push(
                Diagnostic::new("validators in Checktestdata and VIVA are not supported")
                    .path(path),
            ),
            Ok(tool) => validators.push(Validator { tool, valid: &[42] }),
            Err(_)
                if site
                    .finder
                    .languages
                    .0
                    .iter()
                    .any(|language| language.is_header(&path)) => {}
            Err(error) => site.unchecked.push(error),
        }
    }
    Ok(validators)
}
