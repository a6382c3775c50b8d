//! The session: everything that a command needs to build programs and run them.

use super::failure::saved_outputs::SavedOutputs;
use super::plan::Plan;
use super::result_cache::ResultCache;
use super::run::runners::Runners;
use super::schedule;
use crate::build::{self, Builder, Programs, Role};
use crate::exec::{Launcher, interrupt, machine};
use crate::model::{Diagnostic, Problem, ProgressSink, Report, Size, Source, text};
use crate::support::parallel;

/// The memory that a helper program is assumed to need, when choosing how many to run at once.
const HELPER_MEMORY: Size = Size::mib(1024);
/// How many programs the progress bar names while building.
const MAX_NAMED: usize = 20;

pub struct Session<'a> {
    pub launcher: &'a Launcher,
    pub builder: Builder<'a>,
    pub saved_outputs: SavedOutputs,
    /// How many cases run at once. By default, as many as the cores and the memory allow.
    pub jobs: Option<usize>,
    pub progress: &'a dyn ProgressSink,
}

impl Session<'_> {
    /// Builds the programs, and passes on the compiler's warnings about the solutions.
    pub fn build<'s>(&self, sources: impl IntoIterator<Item = (Role, &'s Source)>) -> Programs {
        let programs = self.build_quietly(sources);
        self.progress.compiler_warned(&programs.warnings());
        programs
    }

    /// As `build`, but the solutions get debugging symbols and are not optimised.
    pub fn build_to_debug<'s>(
        &self,
        sources: impl IntoIterator<Item = (Role, &'s Source)>,
    ) -> Programs {
        let options = build::Options {
            debug: true,
            ..self.builder.options.clone()
        };
        let programs = self.build_with(&Builder::new(options), sources);
        self.progress.compiler_warned(&programs.warnings());
        programs
    }

    pub fn build_quietly<'s>(
        &self,
        sources: impl IntoIterator<Item = (Role, &'s Source)>,
    ) -> Programs {
        self.build_with(&self.builder, sources)
    }

    fn build_with<'s>(
        &self,
        builder: &Builder,
        sources: impl IntoIterator<Item = (Role, &'s Source)>,
    ) -> Programs {
        let sources: Vec<_> = sources.into_iter().collect();
        let names: Vec<String> = sources
            .iter()
            .filter(|(_, source)| matches!(source, Source::Crate(_) | Source::Code(_)))
            .filter_map(|(_, source)| Some(text::name(source.path()?.file_name()?)))
            .take(MAX_NAMED)
            .collect();
        self.progress.busy("Building", &names.join(", "));
        build::build_all(sources, builder)
    }

    /// Judges every solution of `problems` on every case, and adds the results to `report`. If the
    /// report is a shard's, only that shard's cases run. `programs` must hold all of `sources(problems)`.
    pub fn judge_all<'p>(
        &self,
        problems: &'p [Problem],
        programs: &'p Programs,
        result_cache: &ResultCache,
        fail_fast: bool,
        report: &mut Report<'p>,
    ) {
        let plan = Plan::new(problems, programs, report.shard, report.is_full);
        let memory = plan.largest_memory_limit();
        if cfg!(target_os = "linux")
            && let Some(ceiling) = machine::stack_ceiling()
            && ceiling < memory
        {
            let message =
                format!("this shell caps the stack at {ceiling}, so deep recursion may crash");
            let help = "use a shell in which `ulimit -Hs` is unlimited";
            let warning = Diagnostic::new(message).help(help);
            report.diagnostics.warnings.push(warning);
        }
        let options = schedule::Options {
            workers: self.workers(Size(memory.0 * plan.most_copies() as u64)),
            fail_fast,
            saved_outputs: &self.saved_outputs,
            result_cache,
            progress: self.progress,
        };
        let results = schedule::run(&plan, self.launcher, &options);
        plan.finish(results, &mut Runners::new(self.launcher), report);
    }

    /// Runs `work` once on each worker, using at most `max_workers` of them.
    pub fn on_all_workers(&self, max_workers: usize, work: impl Fn(&mut Runners) + Sync) {
        let workers = self.workers(HELPER_MEMORY).min(max_workers);
        parallel::on_threads(workers, || work(&mut Runners::new(self.launcher)));
    }

    /// Applies `action` to each item on all workers, and returns the results in order. After an
    /// interrupt, the list is cut short.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        action: impl Fn(&T, &mut Runners) -> R + Sync,
    ) -> Vec<R> {
        let new_runners = || Runners::new(self.launcher);
        let work = |item: &T, runners: &mut Runners| match interrupt::received() {
            None => Some(action(item, runners)),
            Some(_) => None,
        };
        let results = parallel::map(items, self.workers(HELPER_MEMORY), new_runners, work);
        results.into_iter().map_while(|result| result).collect()
    }

    fn workers(&self, memory_each: Size) -> usize {
        self.jobs
            .unwrap_or_else(|| machine::jobs_that_fit(memory_each))
    }
}
