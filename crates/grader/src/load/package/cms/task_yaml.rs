//! Reads `task.yaml`: the limits, the files and the kind of task. `subtasks.rs` reads the scoring.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::load::FileName;
use crate::load::package::contents::PackageLimits;
use crate::load::package::package_dir::{LoadError, PackageDir, file_name, is_present};
use crate::load::package::yaml::{Document, Field};
use crate::model::{Diagnostic, Limits, NamedFiles, Size, Time, TimeLimit};

const USED: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile outfile \
    n_input total_value score_type score_type_parameters score_precision score_mode output_only \
    output_only_testcases num_processes user_io";
/// These say what contestants see, and what and how often they may submit.
const HARMLESS: &str = "version primary_language public_testcases risultati feedback_level difficulty \
    syllabuslevel output_optional_testcases max_submission_number max_user_test_number \
    min_submission_interval min_user_test_interval token_mode token_max_number token_min_interval \
    token_gen_initial token_gen_number token_gen_interval token_gen_max token_initial token_total \
    token_gen_time token_max";

pub struct Settings<'a> {
    pub top: Field<'a>,
    /// The file is `task.yaml.orig`, from which task-maker writes the one for CMS.
    pub is_for_task_maker: bool,
    pub name: String,
    pub title: Option<String>,
    pub limits: PackageLimits,
    pub files: NamedFiles,
    pub is_output_only: bool,
    pub copies: usize,
    pub uses_fifos: Option<bool>,
}

/// The settings of a task in the older layout, which has `NAME.yaml` beside the folder `NAME`.
pub fn settings_beside(folder: &Path) -> Option<PathBuf> {
    let file = folder.with_file_name(format!("{}.yaml", file_name(folder)));
    let has_tests = || {
        ["gen/GEN", "input/input0.txt"]
            .iter()
            .any(|name| folder.join(name).is_file())
    };
    (file.symlink_metadata().is_ok_and(|file| file.is_file()) && has_tests()).then_some(file)
}

/// Also returns whether the file is task-maker's own.
pub fn open(package: &PackageDir) -> Result<(Document, bool), Diagnostic> {
    let [usual, original] = ["task.yaml", "task.yaml.orig"].map(|name| package.root.join(name));
    if !is_present(&usual) && is_present(&original) {
        return Ok((Document::read(&original, &[])?, true));
    }
    let beside = settings_beside(package.root).filter(|_| !is_present(&usual));
    Ok((Document::read(&beside.unwrap_or(usual), &[])?, false))
}

impl<'a> Settings<'a> {
    pub fn read(
        package: &mut PackageDir,
        top: Field<'a>,
        is_for_task_maker: bool,
    ) -> Result<Self, LoadError> {
        let known = Vec::from_iter(USED.split_whitespace().chain(HARMLESS.split_whitespace()));
        let unknown = top.unknown_keys(&known)?.into_iter();
        package
            .diagnostics
            .unchecked
            .extend(unknown.map(|(_, note)| note));
        if top
            .get("output_only_testcases")?
            .text()?
            .is_some_and(|tests| !tests.is_empty())
        {
            return Err(package.unsupported("a CMS task that takes both a program and outputs"));
        }
        let either = |key, italian| Ok::<_, Diagnostic>(top.get(key)?.or(top.get(italian)?));
        let is_output_only = top.get("output_only")?.boolean()? == Some(true);
        let seconds = either("time_limit", "timeout")?.number(0.001, 86_400.0)?;
        let mib = either("memory_limit", "memlimit")?.number(1.0, 1e6)?;
        let (seconds, mib) = if is_output_only {
            (None, None)
        } else {
            (seconds, mib)
        };
        let Limits {
            cpu,
            memory,
            output,
            ..
        } = Limits::GENEROUS;
        if !is_output_only && (seconds.is_none() || mib.is_none()) {
            let why = format!(
                "the task lacks a time limit or a memory limit, so {cpu} or {memory} stands in"
            );
            let warning = Diagnostic::new(why).help("set `time_limit` and `memory_limit`");
            package
                .diagnostics
                .warnings
                .push(warning.path(package.root));
        }
        let default_file = |name| (!is_for_task_maker).then_some(name);
        let uses_fifos = top
            .get("user_io")?
            .choice(&[("std_io", false), ("fifo_io", true)])?;
        Ok(Self {
            top,
            is_for_task_maker,
            name: either("name", "nome_breve")?
                .text()?
                .map_or_else(|| file_name(package.root), str::to_owned),
            title: either("title", "nome")?.text()?.map(str::to_owned),
            limits: PackageLimits {
                time: TimeLimit::Fixed(
                    seconds.map_or(cpu, |seconds| Time(Duration::from_secs_f64(seconds))),
                ),
                memory: mib.map_or(memory, |mib| Size((mib * f64::from(1 << 20)) as u64)),
                output,
            },
            files: NamedFiles {
                input: named_file(top, "infile", default_file("input.txt"))?,
                output: named_file(top, "outfile", default_file("output.txt"))?,
            },
            is_output_only,
            copies: count(top.get("num_processes")?, 1, 10_000)?.unwrap_or(1),
            uses_fifos: uses_fifos.or(is_for_task_maker.then_some(false)),
        })
    }
}

/// An empty value stands for the standard stream.
fn named_file(top: Field, key: &str, default: Option<&str>) -> Result<Option<String>, Diagnostic> {
    let Some((_, field)) = top.entries()?.into_iter().rfind(|(name, _)| *name == key) else {
        return Ok(default.map(str::to_owned));
    };
    match field
        .text()?
        .filter(|name| !name.is_empty())
        .map(str::parse)
    {
        None => Ok(None),
        Some(Ok(FileName(name))) => Ok(Some(name)),
        Some(Err(why)) => Err(field.error(&why)),
    }
}

pub fn count(field: Field, min: usize, max: usize) -> Result<Option<usize>, Diagnostic> {
    match field.text()?.map(|text| text.trim().parse()) {
        None => Ok(None),
        Some(Ok(count)) if (min..=max).contains(&count) => Ok(Some(count)),
        Some(_) => Err(field.error(&format!("must be a whole number from {min} to {max}"))),
    }
}
