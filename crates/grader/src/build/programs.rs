//! Builds all the programs of a run, in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::error::{BuildError, BuildResult};
use super::options::Role;
use super::{cargo, given_command};
use crate::exec::interrupt;
use crate::model::{Diagnostic, Program, Source};
use crate::support::parallel;

/// The result of each build.
pub struct Programs(BTreeMap<(Role, Source), BuildResult>);

impl Programs {
    /// The user's files that the programs were built from, or that they read when they run.
    pub fn origins(&self) -> impl Iterator<Item = &PathBuf> {
        let programs = self.0.values().flatten();
        programs.flat_map(|program| program.origins.iter().chain(&program.extra_reads))
    }

    /// The path of each solution that the compiler warned about, and the warnings.
    pub fn warnings(&self) -> Vec<(&Path, &str)> {
        let solutions = self
            .0
            .iter()
            .filter(|((role, _), _)| *role == Role::Solution);
        let warned = solutions.filter_map(|((_, source), result)| {
            Some((source.path()?, result.as_ref().ok()?.warnings.as_deref()?))
        });
        warned.collect()
    }

    /// Panics unless `source` was given to `build_all` with this role.
    pub fn get(&self, role: Role, source: &Source) -> &BuildResult {
        &self.0[&(role, source.clone())]
    }
}

/// Builds each distinct source once.
pub fn build_all<'a>(
    sources: impl IntoIterator<Item = (Role, &'a Source)>,
    builder: &Builder,
) -> Programs {
    let options = &builder.options;
    let sources = Vec::from_iter(BTreeSet::from_iter(sources));
    // Cargo builds many crates in one call, so the crates are built before the rest.
    let variant = |role| cargo::Variant {
        sanitize: options.sanitizes(role),
        debug: options.debugs(role),
    };
    let mut folders: BTreeMap<_, BTreeSet<&Path>> = BTreeMap::new();
    for &(role, source) in &sources {
        if let Source::Crate(folder) = source {
            folders.entry(variant(role)).or_default().insert(folder);
        }
    }
    let build_crates =
        |(variant, folders)| (variant, cargo::build(folders, options.limit, variant));
    let crates = BTreeMap::from_iter(folders.into_iter().map(build_crates));

    let build = |&(role, source): &(Role, &Source), runner: &mut _| {
        let mut result = match source {
            Source::Crate(folder) => crates[&variant(role)][&**folder].clone(),
            Source::Executable(path) => Ok(Program::executable(path.clone())),
            Source::Outputs(outputs) => Ok(Program::of_outputs(outputs)),
            Source::Invalid(_, why) => Err(BuildError::compile(why)),
            Source::Refused { path, why, fix } => {
                Err(Diagnostic::new(why).path(path).help(*fix).into())
            }
            _ if interrupt::received().is_some() => Err(BuildError::Interrupted),
            Source::Command(words) => given_command::program(words, options),
            Source::Code(code) if cargo::is_own_rust(code, role, options) => {
                cargo::build_own(code, role, builder, runner)
            }
            Source::Code(code) => builder.build(code, role, runner),
        };
        if let (Ok(program), Role::Solution) = (&mut result, role) {
            let grants = options.hidden_paths.grant(options.allow_read.to_vec());
            program.grants.extend(grants);
            program.extra_reads.extend_from_slice(options.allow_read);
            program.trust = options.trust;
        }
        ((role, source.clone()), result)
    };
    let needs_compiler = |(_, source): &&(Role, &Source)| matches!(source, Source::Code(_));
    let compiled = sources.iter().filter(needs_compiler).count();
    let results = parallel::map(&sources, options.jobs.min(compiled), || None, build);
    Programs(results.into_iter().collect())
}
