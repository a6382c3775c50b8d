//! All that it takes to build programs and run them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::build::{self, BuildError, Builder, Programs, Role};
use crate::exec::{Launcher, interrupt, machine};
use crate::judge::{self, Keeper, Known, Plan, Runners};
use crate::model::{Diagnostic, Problem, Program, Report, Size, Source, Tool, Watcher, text};

/// About what a tool needs.
const TOOL_MEMORY: Size = Size::mib(1024);

pub struct Bench<'a> {
    pub launcher: &'a Launcher,
    pub builder: Builder<'a>,
    pub keeper: Keeper,
    /// With none, as many as fit.
    pub jobs: Option<usize>,
    pub watcher: &'a dyn Watcher,
}

impl Bench<'_> {
    pub fn build<'s>(&self, sources: impl IntoIterator<Item = (Role, &'s Source)>) -> Programs {
        let sources: Vec<_> = sources.into_iter().collect();
        let compiled = sources
            .iter()
            .filter(|(_, source)| matches!(source, Source::Crate(_) | Source::Code(_)));
        let names: Vec<String> = compiled
            .filter_map(|(_, source)| Some(text::name(source.path()?.file_name()?)))
            .take(20)
            .collect();
        self.watcher.busy("Building", &names.join(", "));
        build::build_all(sources, &self.builder)
    }

    /// Judges every solution of `problems`, or the part that is the report's shard. Their programs must be among `programs`.
    pub fn judge<'p>(
        &self,
        problems: &'p [Problem],
        programs: &'p Programs,
        known: &Known,
        fail_fast: bool,
        report: &mut Report<'p>,
    ) {
        let plan = Plan::new(problems, programs, report.shard);
        let memory = plan.largest_memory_limit();
        if let Some(ceiling) = machine::stack_ceiling()
            .filter(|&ceiling| cfg!(target_os = "linux") && ceiling < memory)
        {
            let warning = Diagnostic::new(format!(
                "this shell caps the stack at {ceiling}, so deep recursion may crash"
            ));
            report
                .warnings
                .push(warning.help("use a shell in which `ulimit -Hs` is unlimited"));
        }
        let jobs = self.jobs.unwrap_or_else(|| machine::jobs_that_fit(memory));
        let options = judge::Options {
            jobs,
            fail_fast,
            keeper: &self.keeper,
            known,
            watcher: self.watcher,
        };
        judge::run(plan, self.launcher, &options, report);
    }

    /// Runs `work` on each worker, of which there are at `most` so many.
    pub(super) fn on_all_workers(&self, most: usize, work: impl Fn(&mut Runners) + Sync) {
        let workers = self
            .jobs
            .unwrap_or_else(|| machine::jobs_that_fit(TOOL_MEMORY));
        let work = || work(&mut Runners::new(self.launcher));
        thread::scope(|scope| {
            for _ in 1..workers.min(most) {
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// What `action` makes of each of `items`, in their order, on all workers. An interrupt cuts the list short.
    pub(super) fn each<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        action: impl Fn(&T, &mut Runners) -> R + Sync,
    ) -> Vec<R> {
        let (next, results) = (
            AtomicUsize::new(0),
            Vec::from_iter(items.iter().map(|_| OnceLock::new())),
        );
        self.on_all_workers(items.len(), |runners| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                match items.get(index).filter(|_| interrupt::received().is_none()) {
                    Some(item) => _ = results[index].set(action(item, runners)),
                    None => return,
                }
            }
        });
        results
            .into_iter()
            .map_while(OnceLock::into_inner)
            .collect()
    }
}

/// The program that was built of a tool, or the error.
pub(super) fn built<'p>(
    programs: &'p Programs,
    tool: &Tool,
    what: &str,
) -> Result<&'p Program, Diagnostic> {
    programs
        .get(Role::Tool, &tool.source)
        .as_ref()
        .map_err(|error| match judge::tool_failure(tool, what, error) {
            BuildError::Tool { error, log } => {
                let said = log.as_deref().map(text::first_error).map(str::to_owned);
                Diagnostic {
                    help: error.help.clone().or(said),
                    ..error
                }
            }
            _ => Diagnostic::new("interrupted"),
        })
}
