//! Results on disk, by a hash of all that they depend on: `--cached` and `--watch`.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::WalkDir;

use crate::exec::cpu_cutoff;
use crate::judge::job::Job;
use crate::model::{
    CaseResult, Layer, Limits, Program, Report, SandboxStatus, StoredResult, Verdict,
};
use crate::support::hash::{self, metadata_stamp};

const FAILURES: &str = "failures.json";

#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// Results are only kept, for a later run.
    Nothing,
    /// Those that load cannot change.
    StableResults,
    /// It serves one `--watch`, so even a result that load could change stands.
    AllResults,
}

/// A value that is worked out once for each key.
struct Memo<V>(Mutex<HashMap<String, V>>);

impl<V: Clone> Memo<V> {
    fn get(&self, key: String, make: impl FnOnce() -> V) -> V {
        let known = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .cloned();
        known.unwrap_or_else(|| {
            let value = make();
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_insert(value)
                .clone()
        })
    }
}

pub struct DiskCache {
    /// It has a file for each solution, with a line for each result.
    folder: PathBuf,
    /// The grader itself, and how it runs programs.
    setting: String,
    reuse: Reuse,
    confines_reads: bool,
    failed: BTreeSet<String>,
    hashes: Memo<Option<String>>,
    records: Memo<Arc<HashMap<String, StoredResult>>>,
}

impl DiskCache {
    pub fn new(folder: PathBuf, sandbox_status: &SandboxStatus, reuse: Reuse) -> Self {
        let own = env::current_exe()
            .map(|path| metadata_stamp(&path))
            .unwrap_or_default();
        let failed = fs::read(folder.join(FAILURES))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self {
            setting: format!("{} {own} {sandbox_status:?}", env!("CARGO_PKG_VERSION")),
            folder,
            reuse,
            confines_reads: sandbox_status.has(Layer::Landlock),
            failed: failed.unwrap_or_default(),
            hashes: Memo(Mutex::default()),
            records: Memo(Mutex::default()),
        }
    }

    pub fn failed_last_time(&self, job: &Job) -> bool {
        !self.failed.is_empty() && self.failed.contains(&job.case_id())
    }

    /// Has the next run of this session start with the cases that failed.
    pub fn remember_failures(&self, report: &Report) {
        if self.reuse != Reuse::AllResults {
            return;
        }
        let cases = report
            .results
            .iter()
            .flat_map(|result| result.named_cases());
        let (failed, others): (Vec<_>, Vec<_>) =
            cases.partition(|(_, _, case)| case.verdict.is_failure());
        // A compile error in between must not make us forget.
        let skipped = others
            .iter()
            .filter(|(id, _, case)| case.verdict == Verdict::Skipped && self.failed.contains(id));
        let ids: Vec<&String> = failed.iter().chain(skipped).map(|(id, ..)| id).collect();
        if let Ok(list) = serde_json::to_vec(&ids) {
            let _ = fs::write(self.folder.join(FAILURES), list);
        }
    }

    pub fn find_or_run<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let Some((name, key)) = self.keys(job) else {
            return run();
        };
        let file = self.folder.join(format!("{name}.results"));
        let records = self.records.get(name, || {
            let text = fs::read_to_string(&file).unwrap_or_default();
            Arc::new(
                text.lines()
                    .filter_map(|line| serde_json::from_str(line).ok())
                    .collect(),
            )
        });
        let kept = records.get(&key);
        if let Some(record) = kept.filter(|_| self.reuse != Reuse::Nothing) {
            return CaseResult {
                cached: true,
                ..record.with_case(job.context.case)
            };
        }
        let result = run();
        // A file may have been saved while the case ran.
        let is_same = || self.keys(job).is_some_and(|(_, after)| after == key);
        let is_news = kept.is_none_or(|kept| kept.verdict != result.verdict);
        if is_news
            && self.can_keep(&result, &job.limits)
            && is_same()
            && let Ok(line) = serde_json::to_string(&(&key, result.with_case(())))
        {
            // One write, so that graders side by side do not mix their lines.
            let _ = File::options()
                .append(true)
                .create(true)
                .open(file)
                .and_then(|mut file| file.write_all(format!("\n{line}").as_bytes()));
        }
        result
    }

    fn can_keep(&self, result: &CaseResult, limits: &Limits) -> bool {
        let usage = result.usage.unwrap_or_default();
        let is_near = |used: f64, limit: f64| used > limit * Limits::NEAR;
        let is_timely = !is_near(usage.cpu.unwrap_or_default().millis(), limits.cpu.millis())
            && !is_near(usage.wall.millis(), limits.wall.millis());
        match result.verdict {
            Verdict::Judge | Verdict::Skipped => false,
            _ if self.reuse == Reuse::AllResults => true,
            // Only one that was still computing, well past the limit.
            Verdict::Time => !result.rerun && usage.cpu > Some(cpu_cutoff(limits.cpu)),
            _ => is_timely && !result.rerun && result.near_limit.is_none(),
        }
    }

    /// The solution's hash, and the job's. `None` if a file cannot be read.
    fn keys(&self, job: &Job) -> Option<(String, String)> {
        let (context, cast) = (&job.context, &job.programs);

        let solution = self.program(cast.solution)?;
        let helpers: Option<Vec<String>> = cast
            .checkers
            .iter()
            .chain(&cast.interactor)
            .map(|helper| self.program(helper))
            .collect();
        let extra = self.trees(context.case.options.files.iter())?;
        let files: Option<Vec<String>> = context
            .case
            .files()
            .map(|file| self.content(file))
            .collect();
        let rules = (
            context.judging,
            context.suite.comparison,
            context.suite.reading(),
            &context.case.options,
            job.limits,
            job.cutoff_factor,
        );
        Some((
            solution,
            hash(&format!(
                "{} {rules:?} {:?} {:?} {extra:?}",
                self.setting, helpers?, files?
            )),
        ))
    }

    /// `None` too if nothing tells which files it depends on.
    fn program(&self, program: &Program) -> Option<String> {
        let is_script = || {
            File::open(&program.path)
                .and_then(|file| io::read_to_string(file.take(2)))
                .is_ok_and(|start| start == "#!")
        };
        if !self.confines_reads
            && program.source_folder.is_none()
            && (!program.arguments.is_empty() || is_script())
        {
            return None;
        }
        let described = (
            &program.path,
            &program.arguments,
            &program.env,
            &program.grants.read,
            program.trust,
        );
        // A build's path in the cache is a hash of its sources; `extra_reads` is what else the user lets it read.
        let (own, extra_reads) = (
            self.content(&program.path)?,
            self.trees(program.extra_reads.iter())?,
        );
        Some(hash(&format!("{described:?} {own} {extra_reads:?}")))
    }

    /// Every file under `tops`, with its hash.
    fn trees<'p>(&self, tops: impl Iterator<Item = &'p PathBuf>) -> Option<Vec<(String, PathBuf)>> {
        let entries = tops
            .flat_map(|top| WalkDir::new(top).sort_by_file_name())
            .flatten();
        let files = entries
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.is_file());
        files
            .map(|file| Some((self.content(&file)?, file)))
            .collect()
    }

    fn content(&self, file: &Path) -> Option<String> {
        let read = || Some(hash::content_hash(file)?.to_string());
        self.hashes
            .get(format!("{file:?} {}", metadata_stamp(file)), read)
    }
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}
