//! The jury's solutions, each in the folder that says what the package gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::data::Data;
use super::expectations::{self, ALL, Label, PARTIAL, Rule};
use super::files::{allowed_stem, yaml_line};
use super::trial::Trial;
use super::{Export, include, program};
use crate::build::{Role, Standalone};
use crate::exec::interrupt;
use crate::model::{Allowance, Diagnostic, Expectation, Limits, Solution, Source, Verdict, text};

/// Tags name suites and verdicts as they are here, so they must not act in the package.
const TAG: &str = "@EXPECTED_";
const QUIET_TAG: &str = "EXPECTED_";

/// Why a solution is left out.
enum Omission {
    /// Completes "is left out, since".
    Reason(&'static str),
    Fault(Diagnostic),
}

impl From<Diagnostic> for Omission {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

struct Submissions<'e, 'a> {
    export: &'e mut Export<'a>,
    data: &'e Data<'e>,
    limits: Limits,
    /// The paths that are in use, in lower case.
    taken: BTreeSet<String>,
    /// The entries of `submissions.yaml`, by their patterns.
    entries: BTreeMap<String, String>,
}

/// Returns how many of `solutions` are in the package.
pub fn add(
    export: &mut Export,
    solutions: &[Solution],
    data: &Data,
    limits: Limits,
) -> Result<usize, Diagnostic> {
    let mut all = Submissions {
        export,
        data,
        limits,
        taken: BTreeSet::new(),
        entries: BTreeMap::new(),
    };
    for solution in solutions {
        interrupt::check().map_err(|cause| Diagnostic::io("stopped", &cause))?;
        let Solution {
            name,
            source: _,
            expectation,
        } = solution;
        let expectation = expectation.clone().unwrap_or_else(Expectation::accepted);
        match all.add(solution, &expectation) {
            Ok(()) => {}
            Err(Omission::Reason(why)) => {
                all.export.note(format!("{name} is left out, since {why}"))
            }
            Err(Omission::Fault(mut fault)) => {
                fault.message = format!("{name} is left out: {}", fault.message);
                all.export.warn(fault);
            }
        }
    }
    if !all.taken.iter().any(|path| path.starts_with("accepted/")) {
        let warning = Diagnostic::new("the package has no accepted solution, and Kattis needs one");
        (all.export)
            .warn(warning.help("add one that keeps to the limits with no extra time or memory"));
    }
    if !all.export.is_legacy() && !all.entries.is_empty() {
        let entries = all.entries.iter();
        let yaml = String::from_iter(entries.map(|(key, rules)| format!("{key}:\n{rules}")));
        all.export.files.write("submissions/submissions.yaml", yaml);
    }
    Ok(all.taken.len())
}

impl Submissions<'_, '_> {
    fn add(&mut self, solution: &Solution, expectation: &Expectation) -> Result<(), Omission> {
        if expectation.expected() == [Verdict::Compile] {
            return Err(Omission::Reason(
                "the format has no place for a compile error",
            ));
        } else if matches!(solution.source, Source::Executable(_) | Source::Command(_)) {
            return Err(Omission::Reason("it is no source in a known language"));
        }
        let mut sources = program::sources(self.export, &solution.source, Role::Solution)?;
        if let Some(why) = include::unfit(self.export, &solution.source, &sources) {
            return Err(Omission::Reason(why));
        }
        let mut label = Label::of(expectation, self.data);
        let trial = self.trial(solution, expectation, &label, sources.language.allowance)?;
        for content in sources.files.values_mut() {
            if let Ok(text) = str::from_utf8(content) {
                *content = text.replace(TAG, QUIET_TAG).into();
            }
            if !sources.language.headers.is_empty() {
                *content = include::with_macros(self.export, sources.language, content);
            }
        }
        let rounding = self.data.layout.rounding(self.export.problem);
        let folder = match &trial {
            None => label.folder(),
            Some(trial) if self.export.is_legacy() => self.legacy_folder(trial, &mut sources)?,
            Some(trial) => relabelled(&mut label, trial, self.data, rounding)?,
        };
        if sources.language.name == "python" && !expectation.slow_on.is_empty() {
            let (name, why) = (&solution.name, "judges of this format run Python on PyPy");
            self.export
                .note(format!("{name} may no longer be too slow, since {why}"));
        }
        self.write(solution, sources, folder, label)
    }

    /// Runs the solution if that is needed. Returns the trial if it must decide the folder.
    fn trial(
        &self,
        solution: &Solution,
        expectation: &Expectation,
        label: &Label,
        allowance: Allowance,
    ) -> Result<Option<Trial>, Omission> {
        let (export, layout, plain) = (&*self.export, self.data.layout, Allowance::default());
        let is_unclear = if label.is_accepted() {
            false
        } else if !export.is_legacy() {
            self.data.judge.gives_score || label.is_partial && !layout.is_scored
        } else if !label.may_be_just_in_time() {
            layout.is_scored || !label.is_strict()
        } else {
            return Err(Omission::Reason(
                "it may pass or fail, and this version cannot say that",
            ));
        };
        let has_time = expectation.is_reference || allowance.time_multiplier > 1.0;
        let has_memory = expectation.is_reference
            || (allowance.extra_memory, allowance.memory_multiplier)
                != (plain.extra_memory, plain.memory_multiplier);
        if !(is_unclear || has_time || has_memory) {
            return Ok(None);
        }
        let trial = Trial::of(export, layout, solution, allowance, label.is_accepted())?;
        if has_time && trial.needs_time(export, layout, expectation, self.limits) {
            return Err(Omission::Reason(
                "it needs more time than the package can give it",
            ));
        } else if has_memory && trial.needs_memory(expectation, self.limits) {
            return Err(Omission::Reason(
                "it needs more memory than the package can give it",
            ));
        }
        Ok(is_unclear.then_some(trial))
    }

    /// The folder for the overall verdict that `legacy_groups.rs` leads to. A score that does not
    /// depend on the machine's speed is written into the source, as DOMjudge's tag.
    fn legacy_folder(
        &self,
        trial: &Trial,
        sources: &mut Standalone,
    ) -> Result<&'static str, Omission> {
        let layout = self.data.layout;
        let passes = |index: &usize| trial.runs[*index].verdict == Verdict::Accepted;
        if let Some(points) = layout.points() {
            if trial.score >= points {
                return Err(Omission::Reason(
                    "it gets every point, although it is not labelled accepted",
                ));
            }
            let mut free = layout
                .subtasks
                .iter()
                .filter(|subtask| subtask.points == 0.0);
            if trial.score > 0.0 || free.any(|subtask| subtask.tests.iter().all(passes)) {
                if is_steady(trial) && layout.rounding(self.export.problem).is_none() {
                    add_score_tag(sources, trial.score);
                }
                return Ok(PARTIAL);
            }
        }
        let counts = |path: &str| !layout.is_scored || !path.starts_with("sample/");
        let mut places = self.data.places.iter();
        let failure = places.find(|(index, path)| counts(path) && !passes(index));
        let code = failure.and_then(|(index, _)| expectations::code(trial.runs[*index].verdict));
        (code.and_then(expectations::folder_of)).ok_or(Omission::Reason(PASSES))
    }

    fn write(
        &mut self,
        solution: &Solution,
        mut sources: Standalone,
        folder: &str,
        mut label: Label,
    ) -> Result<(), Omission> {
        let (mut rules, single) = (String::new(), sources.files.len() == 1);
        let own_name = sources.files.keys().next().filter(|_| single);
        let own_name = Path::new(own_name.unwrap_or(&solution.name));
        let stem = allowed_stem(&text::name(own_name.file_stem().unwrap_or_default()));
        let extension = match &*sources.language.name {
            "python2" | "pypy2" => "py2".to_owned(),
            _ => text::name(own_name.extension().unwrap_or_default()),
        };
        let file = format!("{stem}.{extension}");
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = [if single { file.clone() } else { stem.clone() }]
            .into_iter()
            .chain(numbered);
        let name = names.find(|name| {
            !self
                .taken
                .contains(&format!("{folder}/{name}").to_lowercase())
        });
        let path = format!("{folder}/{}", name.unwrap_or_default());
        if single {
            let content = sources.files.into_values().next().unwrap_or_default();
            // A file keeps its name, which Java needs, so a second one of that name gets a folder.
            let inner = if path.ends_with(&file) {
                String::new()
            } else {
                format!("/{file}")
            };
            self.export
                .files
                .write(format!("submissions/{path}{inner}"), content);
        } else {
            let entry = sources
                .main
                .take()
                .filter(|_| sources.language.run.contains(&"{main}".to_owned()));
            if let Some(entry) = entry {
                if self.export.is_legacy() && !entry.to_lowercase().starts_with("main.") {
                    return Err(Omission::Reason(
                        "this version starts a folder only at a file named main",
                    ));
                }
                rules += &format!("  {}", yaml_line("entrypoint", entry));
            }
            program::copy(self.export, sources, &format!("submissions/{path}"))?;
        }
        self.taken.insert(path.to_lowercase());
        self.settle_folder(folder, &mut label);
        rules += &label.whole.yaml("  ");
        for (pattern, rule) in &label.parts {
            rules += &format!("  \"{pattern}\":\n{}", rule.yaml("    "));
        }
        self.entries.insert(path, rules);
        Ok(())
    }

    /// Loosens the folder's own rule if the solution may fail in more ways than that allows.
    fn settle_folder(&mut self, folder: &str, label: &mut Label) {
        if let Some(failure) = label.failure().filter(|_| !label.is_strict()) {
            let mut rule = Rule::default();
            (rule.permitted, rule.required) = (Some(ALL.into()), Some([failure].into()));
            self.entries.insert(folder.to_owned(), rule.yaml("  "));
        }
        label.whole.permitted.get_or_insert(ALL.into());
    }
}

const PASSES: &str = "it passes every case, although it is not labelled accepted";

/// The folder in version 2025-09 of a solution whose label may not hold there.
fn relabelled(
    label: &mut Label,
    trial: &Trial,
    data: &Data,
    rounding: Option<f64>,
) -> Result<&'static str, Omission> {
    if !data.layout.is_scored {
        if !trial.runs.iter().any(|run| run.verdict.is_failure()) {
            return Err(Omission::Reason(PASSES));
        }
        label.is_partial = false;
        let failures = ALL.into_iter().filter(|code| *code != "AC");
        label.whole.required.get_or_insert(failures.collect());
    } else if trial.runs.iter().any(|run| run.is_partial()) {
        *label = Label::default();
        let error = rounding.unwrap_or(0.0);
        label.whole.score =
            is_steady(trial).then_some([(trial.score - error).max(0.0), trial.score + error]);
        return Ok(if trial.score > 0.0 { PARTIAL } else { "mixed" });
    }
    Ok(label.folder())
}

/// Whether the score would be the same on a faster machine.
fn is_steady(trial: &Trial) -> bool {
    trial.runs.iter().all(|run| run.verdict != Verdict::Time)
}

fn add_score_tag(sources: &mut Standalone, score: f64) {
    let comment = match &*sources.language.name {
        "c" | "cpp" | "rust" | "java" | "kotlin" | "go" | "csharp" | "javascript" => "//",
        "python" | "pypy" => "#",
        _ => return,
    };
    if let Some(content) = sources
        .main
        .as_ref()
        .and_then(|main| sources.files.get_mut(main))
    {
        content.extend(format!("{comment} {TAG}SCORE@: {score}\n").bytes());
    }
}
