//! Makes the inputs and answers that a package lacks, in the cache.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::build::{Programs, Role};
use crate::judge::{self, CaseContext, HelperRun, Runners, Session, built_helper};
use crate::model::{
    Case, Diagnostic, GeneratorCall, Helper, Problem, Program, Source, Suite, text,
};
use crate::support::hash::metadata_stamp;

pub fn missing_data(problem: &mut Problem, session: &Session) -> Result<(), Diagnostic> {
    let judging = &problem.judging;
    let needs_answers = judging.interactor().is_none()
        || problem.jury.answer_writer.is_some() && !judging.checkers().is_empty();
    let lacks_answer = |case: &Case| needs_answers && case.answer.is_none();
    let cases = problem
        .suites
        .iter()
        .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
    let lacking: Vec<_> = cases
        .filter(|(_, case)| case.options.generator_call.is_some() || lacks_answer(case))
        .enumerate()
        .collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let author = match (
        lacking.iter().find(|(_, (_, case))| lacks_answer(case)),
        &problem.jury.answer_writer,
    ) {
        (Some((_, (_, case))), None) => {
            return Err(
                Diagnostic::new("no answer file, and no solution to make it")
                    .path(&case.input)
                    .help("add the answer, or the main solution"),
            );
        }
        (first, author) => first.and(author.as_ref()),
    };
    let generators = lacking.iter().filter_map(|(_, (_, case))| {
        Some((
            Role::Helper,
            &case.options.generator_call.as_ref()?.generator,
        ))
    });
    let helpers = judging
        .helpers()
        .map(|helper| (Role::Helper, &helper.source));
    let sources: Vec<_> = generators
        .chain(helpers)
        .chain(author.map(|source| (Role::Solution, source)))
        .collect();
    let programs = session.build(sources.iter().copied());

    // A program's path in the cache is a hash of all that went into it.
    let makers: Vec<_> = sources
        .iter()
        .map(|(role, source)| {
            programs.get(*role, source).as_ref().ok().map(|program| {
                (
                    &program.path,
                    &program.arguments,
                    metadata_stamp(&program.path),
                )
            })
        })
        .collect();
    let inputs: Vec<_> = lacking
        .iter()
        .map(|(_, (_, case))| {
            (
                &case.input,
                metadata_stamp(&case.input),
                case.options
                    .generator_call
                    .as_ref()
                    .map(|recipe| (&recipe.arguments, &recipe.file)),
                lacks_answer(case),
            )
        })
        .collect();
    let key =
        blake3::hash(format!("data {makers:?} {inputs:?} {:?}", judging.named_files()).as_bytes());
    let cache = session.builder.options.cache;
    let unwritable = |cause: io::Error| {
        Diagnostic::new(format!(
            "cannot write generated data to the cache: {}",
            text::reason(&cause)
        ))
    };
    let folder = match cache.find(&key).map_err(unwritable)? {
        Some(folder) => folder,
        None => {
            session.progress.busy("Generating", &problem.id);
            let draft = cache.draft().map_err(unwritable)?;
            let maker = Maker {
                problem,
                programs: &programs,
                author,
                folder: draft.path(),
            };
            let made = session.map(&lacking, |(number, (suite, case)), runners| {
                maker.make(*number, suite, case, runners)
            });
            if made.into_iter().collect::<Result<Vec<()>, _>>()?.len() < lacking.len() {
                return Err(Diagnostic::new("interrupted"));
            }
            cache.commit(draft, &key).map_err(unwritable)?
        }
    };

    let cases = problem.suites.iter_mut().flat_map(|suite| &mut suite.cases);
    for (number, case) in cases
        .filter(|case| case.options.generator_call.is_some() || lacks_answer(case))
        .enumerate()
    {
        *case = placed(case, number, &folder, lacks_answer(case));
    }
    Ok(())
}

/// `case`, with the files that it lacks in `folder`.
fn placed(case: &Case, number: usize, folder: &Path, with_answer: bool) -> Case {
    let path = |ending: &str| {
        folder.join(format!(
            "{number}-{}.{ending}",
            case.name.replace('\\', "%")
        ))
    };
    Case {
        input: if case.options.generator_call.is_some() {
            path("in")
        } else {
            case.input.clone()
        },
        answer: if with_answer {
            Some(path("ans"))
        } else {
            case.answer.clone()
        },
        ..case.clone()
    }
}

struct Maker<'a> {
    problem: &'a Problem,
    programs: &'a Programs,
    author: Option<&'a Source>,
    folder: &'a Path,
}

impl Maker<'_> {
    fn make(
        &self,
        number: usize,
        suite: &Suite,
        lacking: &Case,
        runners: &mut Runners,
    ) -> Result<(), Diagnostic> {
        let author = self.author.filter(|_| lacking.answer.is_none());
        let mut case = placed(lacking, number, self.folder, author.is_some());
        let failed = |why: String| {
            Diagnostic::new(format!(
                "cannot generate `{}`: {why}",
                self.problem.case_id(suite, lacking)
            ))
        };
        if let Some(recipe) = &case.options.generator_call {
            let generator = built_helper(
                self.programs,
                &Helper {
                    name: "of the tests".to_owned(),
                    source: recipe.generator.clone(),
                },
                "generator",
            )?;
            let blamed = |why: String| Diagnostic {
                path: recipe.generator.path().map(Into::into),
                ..failed(why)
            };
            input(generator, recipe, &case.input, runners)
                .map_err(|cause| blamed(text::reason(&cause)))?;
        }
        if let Some(author) = author
            && let Some(path) = case.answer.take()
        {
            let mut answer = File::create(path).map_err(|cause| failed(text::reason(&cause)))?;
            let context = CaseContext {
                judging: &self.problem.judging,
                suite,
                case: &case,
            };
            judge::write_answer(context, author, self.programs, runners, &mut answer)?;
        }
        Ok(())
    }
}

fn input(
    generator: &Program,
    recipe: &GeneratorCall,
    path: &Path,
    runners: &mut Runners,
) -> io::Result<()> {
    let run = HelperRun {
        arguments: recipe.arguments.iter().map(Into::into).collect(),
        ..HelperRun::default()
    };
    let ended = run.run(generator, &mut File::create(path)?, runners)?;
    if let Some((_, words)) = ended.failure {
        return Err(io::Error::other(format!("the generator failed: {words}")));
    }
    let Some(name) = &recipe.file else {
        return Ok(());
    };
    // A generator that writes several tests may pad their numbers with zeros.
    let names = ["", "0", "00"].map(|zeros| ended.folder.path().join(format!("{zeros}{name}")));
    let written = names
        .iter()
        .find(|file| file.symlink_metadata().is_ok_and(|file| file.is_file()));
    let written =
        written.ok_or_else(|| io::Error::other(format!("the generator did not write {name}")))?;
    fs::copy(written, path).map(|_| ())
}
