//! Problems from Jutge.org: `handler.yml`, `scores.yml`, and `.inp` with `.cor`.

use std::borrow::Cow;

use super::site::{Refusal, Site, entries, file_name};
use super::yaml::{Document, Field};
use super::{PackageLimits, add_case};
use crate::model::Verdict::{Accepted, Memory, Output, Presentation, RunTime, WrongAnswer};
use crate::model::{
    Case, Diagnostic, Grading, Group, Label, Matcher, Member, Problem, ScoreRule, Shape, Size,
    Solution, Source, Style, Time, TimeLimit, Verdict, VerdictRule, Worth,
};

const WORST: VerdictRule = VerdictRule::Worst(Cow::Borrowed(&[
    RunTime,
    Verdict::Time,
    Memory,
    Output,
    WrongAnswer,
    Presentation,
]));
const UNSCORED: &str = "main";

const KEYS: &[&str] = &[
    "handler",
    "solution",
    "compilers",
    "source_modifier",
    "checker",
    "presentation_error",
    "separator",
    "separator1",
    "separator2",
    "starting",
    "ending",
    "epsilon",
    "relative",
    "external_program",
    "external_timeout",
    "time_factor",
    "time_constant",
    "continue_on_ee",
    "pylibs",
    "author",
    "func_name",
    "invisible_main",
    "del_files",
];

/// The values of `solution` in `handler.yml`, each with its extension.
const AUTHORS: &[(&str, &str)] = &[
    ("C++", "cc"),
    ("C", "c"),
    ("Python3", "py"),
    ("Java", "java"),
    ("Rust", "rs"),
    ("Haskell", "hs"),
    ("Clojure", "clj"),
];

struct Part {
    name: String,
    prefix: String,
    points: f64,
}

pub fn read(site: &mut Site, problem: &mut Problem) -> Result<PackageLimits, Refusal> {
    let files = entries(site.root);
    files
        .iter()
        .filter(|path| !path.is_dir())
        .try_for_each(|path| site.guard(&file_name(path)))?;
    let document = Document::read(&site.root.join("handler.yml"), &[])?;
    let handler = document.top();
    for (key, usual) in [("handler", "std"), ("source_modifier", "none")] {
        if let Some(other) = handler.get(key)?.text()?.filter(|value| *value != usual) {
            return Err(site.unsupported(&format!("`{key}: {other}`")));
        }
    }
    site.warnings.extend(handler.strangers(KEYS)?);
    problem.jury.needs_no_validator = true;
    checker(site, handler, problem)?;
    let first = |key| {
        handler
            .get(key)?
            .items()
            .first()
            .map_or(Ok(None), |item| item.number(0.0, 1000.0))
    };
    problem.timing.multiplier = first("time_factor")?.unwrap_or(2.0);
    problem.timing.constant =
        Time::from_millis((first("time_constant")?.unwrap_or(0.1) * 1000.0) as u64);

    let parts = parts(site)?;
    let mut inputs: Vec<_> = files
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "inp"))
        .collect();
    inputs.sort_by_key(|path| file_name(&path.with_extension("")));
    inputs.sort_by_key(|path| !file_name(path).starts_with("sample"));
    for path in inputs {
        let name = file_name(&path.with_extension(""));
        let suite = parts
            .iter()
            .find(|part| name.starts_with(&part.prefix))
            .map_or(UNSCORED, |part| &part.name);
        let case = Case::new(
            name,
            site.data(path)?.unwrap_or_default(),
            site.data(&path.with_extension("cor"))?,
        );
        add_case(problem, suite, case);
    }
    if let Some(orphan) = files.iter().find(|path| {
        path.extension().is_some_and(|ending| ending == "cor")
            && !path.with_extension("inp").exists()
    }) {
        return Err(Diagnostic::new("no input file")
            .path(orphan)
            .help("add its .inp, or remove this answer")
            .into());
    }
    problem.grading = Some(grading(site, &parts, problem)?);

    let extension = handler
        .get("solution")?
        .choice(AUTHORS)
        .unwrap_or(None)
        .unwrap_or("cc");
    let is_solution =
        |path: &&std::path::PathBuf| path.file_stem().is_some_and(|stem| stem == "solution");
    let mut solutions: Vec<_> = files.iter().filter(is_solution).collect();
    solutions.sort_by_key(|path| {
        (
            site.finder.languages.of_file(path).is_none(),
            path.extension().is_none_or(|own| own != extension),
        )
    });
    for path in solutions {
        let source @ Source::Code(_) = site.program(path, None) else {
            continue;
        };
        let mut label = Label {
            title: site.name(path),
            ..Label::accepted()
        };
        // Only the main solution sets the time limit; the others have limits of their own on the judge.
        if problem.jury.author.is_some() {
            (label.fast_on, label.is_reference) = (Vec::new(), true);
        }
        problem.jury.author.get_or_insert(source.clone());
        problem.jury.solutions.push(Solution {
            name: site.name(path),
            source,
            label: Some(label),
        });
    }
    Ok(PackageLimits {
        time: TimeLimit::FromSolutions,
        memory: Size::mib(512),
        output: Size::mib(64),
    })
}

fn checker(site: &Site, handler: Field, problem: &mut Problem) -> Result<(), Refusal> {
    let text = |key| {
        let field = handler.get(key)?;
        field
            .text()?
            .map(str::to_owned)
            .ok_or_else(|| field.error("must be given for this checker"))
    };
    let separator = |key| {
        Some(text(key)?)
            .filter(|text| !text.is_empty())
            .ok_or(handler.get(key)?.error("must not be empty"))
    };
    let mut loosely = if handler.get("presentation_error")?.switch()?.unwrap_or(true) {
        Presentation
    } else {
        WrongAnswer
    };
    let shape = match handler.get("checker")?.text()?.unwrap_or("std") {
        "std" => Shape::Text,
        "loosy" => {
            loosely = Accepted;
            Shape::Text
        }
        "elastic" | "elastic1" => Shape::Pieces(separator("separator")?),
        "elastic2" => Shape::Nested {
            outer: separator("separator1")?,
            inner: separator("separator2")?,
            start: text("starting").unwrap_or_default(),
            end: text("ending").unwrap_or_default(),
        },
        "epsilon" => {
            let error = text("epsilon")
                .and(handler.get("epsilon")?.number(0.0, 0.999))?
                .unwrap_or_default();
            match handler.get("relative")?.switch()? {
                Some(true) => Shape::Numbers {
                    absolute: 0.0,
                    relative: 2.0 * error / (1.0 - error),
                },
                _ => Shape::Numbers {
                    absolute: error,
                    relative: 0.0,
                },
            }
        }
        "external" => {
            let path = site.inside(&text("external_program")?, &site.root.join("handler.yml"))?;
            let seconds = handler
                .get("external_timeout")?
                .number(0.001, 3600.0)?
                .unwrap_or(5.0);
            // Authors ship the source, and name the program that is made of it.
            let source = [path.with_extension("cc")]
                .into_iter()
                .find(|source| !path.exists() && source.exists());
            problem
                .judging
                .checkers
                .push(site.tool(&source.unwrap_or(path), None)?);
            (problem.judging.style, problem.judging.tool_time) =
                (Style::Jutge, Time::from_millis((seconds * 1000.0) as u64));
            return Ok(());
        }
        other => return Err(site.unsupported(&format!("`checker: {other}`"))),
    };
    problem.judging.matcher = Some(Matcher { shape, loosely });
    Ok(())
}

fn parts(site: &Site) -> Result<Vec<Part>, Diagnostic> {
    let document = Document::read(&site.root.join("scores.yml"), &[])?;
    let part = |item: Field| {
        let text = |key| {
            Ok::<_, Diagnostic>(
                item.get(key)?
                    .text()?
                    .ok_or_else(|| item.error(&format!("has a part with no `{key}`")))?
                    .to_owned(),
            )
        };
        let points = text("points").and(item.get("points")?.number(0.0, 1e9))?;
        Ok(Part {
            name: text("part")?,
            prefix: text("prefix")?,
            points: points.unwrap_or_default(),
        })
    };
    document.top().items().into_iter().map(part).collect()
}

fn grading(site: &Site, parts: &[Part], problem: &Problem) -> Result<Grading, Diagnostic> {
    let group = |name: &str, points: f64, is_its: &dyn Fn(&str, &str) -> bool| {
        let cases = problem.suites.iter().flat_map(|suite| {
            suite
                .cases
                .iter()
                .map(|case| Worth::new(&suite.name, &case.name, 0.0))
        });
        let members = cases
            .filter(|case| is_its(&case.suite, &case.name))
            .map(Member::Case)
            .collect();
        Group {
            verdict: WORST,
            score: ScoreRule::AllOrNothing(points),
            range: (0.0, points),
            ..Group::plain(name, members)
        }
    };
    let mut members = vec![Member::Group(group(UNSCORED, 0.0, &|suite, _| {
        suite == UNSCORED
    }))];
    for part in parts {
        let group = group(&part.name, part.points, &|_, name| {
            name.starts_with(&part.prefix)
        });
        if group.members.is_empty() {
            let error = Diagnostic::new(format!(
                "no case starts with `{}`, the prefix of the part `{}`",
                part.prefix, part.name
            ));
            return Err(error
                .path(site.root.join("scores.yml"))
                .help("add its cases, or remove the part"));
        }
        members.push(Member::Group(group));
    }
    let range = (0.0, parts.iter().map(|part| part.points).sum());
    Ok(Grading {
        root: Group {
            verdict: WORST,
            range,
            ..Group::plain("", members)
        },
        scored: !parts.is_empty(),
        minimize: false,
    })
}
