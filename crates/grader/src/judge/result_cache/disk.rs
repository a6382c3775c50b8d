//! Keeps results on disk for `--cached` and `--watch`, under a hash of all that they depend on.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use walkdir::WalkDir;

use crate::exec::cpu_cutoff;
use crate::judge::job::Job;
use crate::model::{
    CaseResult, Layer, Limits, Program, Report, SandboxStatus, StoredResult, Verdict,
};
use crate::support::hash::{self, metadata_stamp};
use crate::support::parallel::lock;

/// The ids of the cases that failed in the last run of a `--watch`.
const FAILURES_FILE: &str = "failures.json";

/// Which results may stand in for a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// Results are only kept, for a later run with `--cached`.
    Nothing,
    /// The results that a busy machine could not have changed.
    StableResults,
    /// The cache lasts only as long as one `--watch`, so even results near a limit are reused.
    AllResults,
}

/// Remembers a value for each key. The lock is not held while a value is computed.
struct Memo<V>(Mutex<HashMap<String, V>>);

impl<V: Clone> Memo<V> {
    fn get(&self, key: String, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = lock(&self.0).get(&key) {
            return known.clone();
        }
        let value = compute();
        lock(&self.0).entry(key).or_insert(value).clone()
    }
}

pub struct DiskCache {
    /// Holds a file for each solution, with a line for each result.
    folder: PathBuf,
    /// Identifies this build of the grader, and its sandbox.
    environment: String,
    reuse: Reuse,
    /// Whether the sandbox keeps programs from reading files that we do not know of.
    confines_reads: bool,
    failed_ids: BTreeSet<String>,
    file_hashes: Memo<Option<String>>,
    folder_stamps: Memo<String>,
    /// By the solution's hash, and then by the job's hash.
    results: Memo<Arc<HashMap<String, StoredResult>>>,
}

impl DiskCache {
    pub fn new(folder: PathBuf, sandbox_status: &SandboxStatus, reuse: Reuse) -> Self {
        let grader = env::current_exe().map_or(String::new(), |path| metadata_stamp(&path));
        let failures = fs::read(folder.join(FAILURES_FILE)).unwrap_or_default();
        Self {
            environment: format!("{} {grader} {sandbox_status:?}", env!("CARGO_PKG_VERSION")),
            folder,
            reuse,
            confines_reads: sandbox_status.has(Layer::Landlock),
            failed_ids: serde_json::from_slice(&failures).unwrap_or_default(),
            file_hashes: Memo(Mutex::default()),
            folder_stamps: Memo(Mutex::default()),
            results: Memo(Mutex::default()),
        }
    }

    pub fn failed_last_time(&self, job: &Job) -> bool {
        !self.failed_ids.is_empty() && self.failed_ids.contains(&job.case_id())
    }

    pub fn remember_failures(&self, report: &Report) {
        if self.reuse != Reuse::AllResults {
            return;
        }
        let mut ids = Vec::new();
        for (id, _, case) in report.results.iter().flat_map(|own| own.named_cases()) {
            // A compile error skips every case, and must not make us forget the earlier failures.
            let is_unsettled = case.verdict == Verdict::Skipped && self.failed_ids.contains(&id);
            if case.verdict.is_failure() || is_unsettled {
                ids.push(id);
            }
        }
        if let Ok(list) = serde_json::to_vec(&ids) {
            let _ = fs::write(self.folder.join(FAILURES_FILE), list);
        }
    }

    /// Returns the stored result of `job` if it may be reused. Otherwise calls `run`, and stores its result.
    pub fn find_or_run<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let Some((solution_hash, key)) = self.hash_job(job) else {
            return run();
        };
        let path = self.folder.join(format!("{solution_hash}.results"));
        let results = self.results.get(solution_hash, || {
            let text = fs::read_to_string(&path).unwrap_or_default();
            Arc::new(text.lines().flat_map(serde_json::from_str).collect())
        });
        let stored = results.get(&key);
        if let Some(stored) = stored
            && self.reuse != Reuse::Nothing
        {
            let mut result = stored.with_case(job.context.case);
            result.cached = true;
            return result;
        }
        let result = run();
        if stored.is_none_or(|stored| stored.verdict != result.verdict)
            && self.can_keep(&result, &job.limits)
            // The user may have saved a file while the case ran.
            && self.hash_job(job).is_some_and(|(_, after)| after == key)
            && let Ok(line) = serde_json::to_string(&(&key, result.with_case(())))
            && let Ok(mut file) = File::options().append(true).create(true).open(path)
        {
            // A single write, so that graders that run side by side do not mix their lines.
            let _ = file.write_all(format!("\n{line}").as_bytes());
        }
        result
    }

    fn can_keep(&self, result: &CaseResult, limits: &Limits) -> bool {
        let usage = result.usage.unwrap_or_default();
        let is_near = |used: f64, limit: f64| used > limit * Limits::NEAR;
        let is_well_in_time = !is_near(usage.cpu.unwrap_or_default().millis(), limits.cpu.millis())
            && !is_near(usage.wall.millis(), limits.wall.millis());
        match result.verdict {
            Verdict::Judge | Verdict::Skipped => false,
            _ if self.reuse == Reuse::AllResults => true,
            // A TLE is stable only if the solution was still computing well past the limit.
            Verdict::Time => !result.rerun && usage.cpu > Some(cpu_cutoff(limits.cpu)),
            _ => is_well_in_time && !result.rerun && result.near_limit.is_none(),
        }
    }

    /// The hash of the solution, and the hash of the rest of the job. `None` if a file cannot be read.
    fn hash_job(&self, job: &Job) -> Option<(String, String)> {
        let (context, programs) = (job.context, &job.programs);
        let (suite, case) = (context.suite, context.case);
        let solution = self.hash_program(programs.solution)?;
        let helpers = programs.checkers.iter().chain(&programs.interactor);
        let helpers = helpers.map(|helper| self.hash_program(helper));
        let output = programs.solution.given_output(suite, case);
        let files = case.files().chain(output.as_deref());
        let data = files.map(|file| self.hash_file(file));
        let hashes: Vec<String> = helpers.chain(data).collect::<Option<_>>()?;
        let extra_files = self.hash_folders(case.options.files.as_slice())?;
        let rules = (context.judging, suite.comparison, suite.reading());
        let settings = (
            &self.environment,
            &case.options,
            job.limits,
            job.cutoff_factor,
        );
        let described = format!("{settings:?} {rules:?} {hashes:?} {extra_files:?}");
        Some((solution, hash_text(&described)))
    }

    /// `None` if a file cannot be read, or if we cannot tell which files the program depends on.
    fn hash_program(&self, program: &Program) -> Option<String> {
        let Program {
            path,
            arguments,
            env,
            grants,
            trust,
            ..
        } = program;
        // Each of its files counts for its own case alone.
        if program.outputs.is_some() {
            return Some(hash_text(&format!("outputs {path:?}")));
        }
        let start = || io::read_to_string(File::open(path)?.take(2));
        let is_interpreted = || !arguments.is_empty() || start().is_ok_and(|start| start == "#!");
        if !self.confines_reads && program.source_folder.is_none() && is_interpreted() {
            return None;
        }
        // The path of a build holds a hash of its sources, so the sources need no hashing here.
        let command = (path, arguments, env, &grants.read, trust);
        // An interpreter loads packages from its installation, and from the user's own.
        let libraries = grants
            .read
            .iter()
            .filter(|folder| folder.ends_with("lib") && is_interpreted());
        let libraries = Vec::from_iter(libraries.map(|folder| self.stamp_folder(folder)));
        let (content, extra_reads) = (
            self.hash_file(path)?,
            self.hash_folders(&program.extra_reads)?,
        );
        Some(hash_text(&format!(
            "{command:?} {content} {extra_reads:?} {libraries:?}"
        )))
    }

    /// Changes if a file under `folder` does. No file is read, since the folder may be huge.
    fn stamp_folder(&self, folder: &Path) -> String {
        self.folder_stamps.get(format!("{folder:?}"), || {
            let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
            // Python writes these whenever it imports a module outside the sandbox.
            let entries = entries.filter_entry(|entry| entry.file_name() != "__pycache__");
            let files = entries
                .flatten()
                .filter(|entry| !entry.file_type().is_dir());
            let stamps = files.map(|file| (metadata_stamp(file.path()), file.into_path()));
            hash_text(&format!("{:?}", Vec::from_iter(stamps)))
        })
    }

    /// Every file under `folders`, with its hash.
    fn hash_folders(&self, folders: &[PathBuf]) -> Option<Vec<(String, PathBuf)>> {
        let walk = |folder| WalkDir::new(folder).sort_by_file_name();
        let entries = folders.iter().flat_map(walk).flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        let hashes = files.map(|file| Some((self.hash_file(file.path())?, file.into_path())));
        hashes.collect()
    }

    fn hash_file(&self, file: &Path) -> Option<String> {
        let key = format!("{file:?} {}", metadata_stamp(file));
        let read = || Some(hash::content_hash(file)?.to_string());
        self.file_hashes.get(key, read)
    }
}

fn hash_text(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}
