//! Makes the inputs and answers that a package lacks, and keeps them in the cache.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::build::{Programs, Role};
use crate::judge::{self, CaseContext, HelperRun, Runners, Session, built_helper};
use crate::model::{Case, Diagnostic, GeneratorCall, Helper, Problem, Program, Source, Suite};
use crate::support::hash::metadata_stamp;

/// Makes the missing files of `problem`, unless the cache has them, and points its cases at them.
pub fn generate_missing(problem: &mut Problem, session: &Session) -> Result<(), Diagnostic> {
    let writer = answer_writer(problem)?;
    let adds_answers = writer.is_some();
    let is_incomplete = |case: &Case| {
        case.options.generator_call.is_some() || adds_answers && case.answer.is_none()
    };
    // A test that is in several suites is made once.
    let (mut cases, mut numbers, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (suite, case) in problem
        .suite_cases()
        .filter(|(_, case)| is_incomplete(case))
    {
        let call = case.options.generator_call.as_ref();
        let call = call.map(|call| (&call.generator, &call.arguments, &call.file));
        let test = (&case.name, &case.input, &case.answer, call);
        let number = *known.entry(test).or_insert(cases.len());
        if number == cases.len() {
            cases.push((number, (suite, case)));
        }
        numbers.push(number);
    }
    if cases.is_empty() {
        return Ok(());
    }
    let missing = MissingTests {
        problem,
        cases,
        writer,
    };
    let folder = missing.find_or_write(session)?;
    let cases = problem.suites.iter_mut().flat_map(|suite| &mut suite.cases);
    for (case, number) in cases.filter(|case| is_incomplete(case)).zip(numbers) {
        assign_paths(case, number, &folder, adds_answers);
    }
    Ok(())
}

/// The solution that is to write the missing answers, or `None` if no answer is missing.
fn answer_writer(problem: &Problem) -> Result<Option<&Source>, Diagnostic> {
    let (judging, writer) = (&problem.judging, problem.jury.answer_writer.as_ref());
    let needs_answers =
        judging.interactor().is_none() || writer.is_some() && !judging.checkers().is_empty();
    match problem.cases().find(|case| case.answer.is_none()) {
        Some(case) if needs_answers => writer.map(Some).ok_or_else(|| {
            Diagnostic::new("no answer file, and no solution to make it")
                .path(&case.input)
                .help("add the answer, or the main solution")
        }),
        _ => Ok(None),
    }
}

/// Gives each file that `case` lacks a path in `folder`.
fn assign_paths(case: &mut Case, number: usize, folder: &Path, adds_answers: bool) {
    let stem = format!("{number}-{}", case.name.replace('\\', "%"));
    if case.options.generator_call.is_some() {
        case.input = folder.join(format!("{stem}.in"));
    }
    if adds_answers && case.answer.is_none() {
        case.answer = Some(folder.join(format!("{stem}.ans")));
    }
}

struct MissingTests<'a> {
    problem: &'a Problem,
    /// The cases that lack a file, numbered so that their file names differ.
    cases: Vec<(usize, (&'a Suite, &'a Case))>,
    /// The solution that writes the answers, if any is missing.
    writer: Option<&'a Source>,
}

impl MissingTests<'_> {
    /// Returns the folder in the cache that holds the files.
    fn find_or_write(&self, session: &Session) -> Result<PathBuf, Diagnostic> {
        let programs = session.build_quietly(self.sources());
        let (cache, key) = (session.builder.options.cache, self.cache_key(&programs));
        let unwritable = |cause| Diagnostic::io("cannot write generated data to the cache", &cause);
        if let Some(folder) = cache.find(&key).map_err(unwritable)? {
            return Ok(folder);
        }
        session.progress.busy("Generating", &self.problem.id);
        let draft = cache.draft().map_err(unwritable)?;
        let written = session.map(&self.cases, |&(number, (suite, case)), runners| {
            let mut placed = case.clone();
            assign_paths(&mut placed, number, draft.path(), self.writer.is_some());
            let new_answer = if case.answer.is_none() {
                placed.answer.take()
            } else {
                None
            };
            self.write_case(suite, &placed, new_answer, &programs, runners)
        });
        if written.into_iter().collect::<Result<Vec<()>, _>>()?.len() < self.cases.len() {
            return Err(Diagnostic::new("interrupted"));
        }
        cache.commit(draft, &key).map_err(unwritable)
    }

    /// Every program that takes part in writing the files.
    fn sources(&self) -> impl Iterator<Item = (Role, &Source)> {
        let cases = self.problem.cases();
        let generators =
            cases.filter_map(|case| Some(&case.options.generator_call.as_ref()?.generator));
        generators
            .chain(self.problem.judging.helpers().map(|helper| &helper.source))
            .map(|source| (Role::Helper, source))
            .chain(self.writer.map(|source| (Role::Solution, source)))
    }

    /// A hash of everything that the files depend on.
    fn cache_key(&self, programs: &Programs) -> blake3::Hash {
        // A program's path in the cache is a hash of all that went into the program.
        let programs = Vec::from_iter(self.sources().map(|(role, source)| {
            let program = programs.get(role, source).as_ref().ok()?;
            Some((
                &program.path,
                &program.arguments,
                metadata_stamp(&program.path),
                Vec::from_iter(program.extra_reads.iter().map(|file| metadata_stamp(file))),
            ))
        }));
        let inputs = Vec::from_iter(self.cases.iter().map(|(_, (_, case))| {
            let call = case.options.generator_call.as_ref();
            let call = call.map(|call| (&call.arguments, &call.file));
            let lacks_answer = self.writer.is_some() && case.answer.is_none();
            (&case.input, metadata_stamp(&case.input), call, lacks_answer)
        }));
        let named_files = self.problem.judging.named_files();
        blake3::hash(format!("data {programs:?} {inputs:?} {named_files:?}").as_bytes())
    }

    /// Writes the input of `case` if it is to be generated, and its answer if `new_answer` gives a
    /// path.
    fn write_case(
        &self,
        suite: &Suite,
        case: &Case,
        new_answer: Option<PathBuf>,
        programs: &Programs,
        runners: &mut Runners,
    ) -> Result<(), Diagnostic> {
        let id = self.problem.case_id(suite, case);
        let failed = |cause| Diagnostic::io(&format!("cannot generate `{id}`"), &cause);
        if let Some(call) = &case.options.generator_call {
            let helper = Helper {
                name: "of the tests".to_owned(),
                source: call.generator.clone(),
            };
            let generator = built_helper(programs, &helper, "generator")?;
            write_input(generator, call, &case.input, runners)
                .map_err(|cause| failed(cause).maybe_path(call.generator.path()))?;
        }
        if let (Some(writer), Some(path)) = (self.writer, new_answer) {
            let mut answer = File::create(path).map_err(failed)?;
            let context = CaseContext::new(self.problem, suite, case);
            judge::write_answer(context, writer, programs, runners, &mut answer)?;
        }
        Ok(())
    }
}

/// Runs `generator` as `call` says, and saves the input at `path`.
fn write_input(
    generator: &Program,
    call: &GeneratorCall,
    path: &Path,
    runners: &mut Runners,
) -> io::Result<()> {
    let run = HelperRun {
        arguments: call.arguments.iter().map(Into::into).collect(),
        ..HelperRun::default()
    };
    let ended = run.run(generator, &mut File::create(path)?, runners)?;
    if let Some((_, reason)) = ended.failure {
        return Err(io::Error::other(format!("the generator failed: {reason}")));
    }
    let Some(name) = &call.file else {
        return Ok(());
    };
    // A generator that writes several tests may pad their numbers with zeros.
    let written = ["", "0", "00"]
        .map(|zeros| ended.folder.path().join(format!("{zeros}{name}")))
        .into_iter()
        .find(|file| file.symlink_metadata().is_ok_and(|file| file.is_file()))
        .ok_or_else(|| io::Error::other(format!("the generator did not write {name}")))?;
    fs::copy(written, path).map(drop)
}
