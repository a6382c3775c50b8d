//! Finds the files of each test, or says how to make them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::gen_file::{GenFile, Origin};
use super::programs;
use super::subtasks::{Scheme, test_name};
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::{PackageDir, is_present};
use crate::model::{Case, CaseOptions, Comparison, Diagnostic, GeneratorCall, Mode, Source};

pub struct Tests<'a> {
    pub gen_file: Option<&'a GenFile>,
    /// A manager is never given an answer.
    pub has_answers: bool,
    pub can_write_answers: bool,
}

pub fn input_path(package: &PackageDir, number: usize) -> PathBuf {
    package
        .root
        .join("input")
        .join(format!("input{number}.txt"))
}

impl Tests<'_> {
    /// Each subtask is a suite.
    pub fn suites(&self, package: &mut PackageDir, scheme: &Scheme) -> Result<Suites, Diagnostic> {
        let generator = programs::generator(package);
        let cases = (0..scheme.test_count).map(|number| self.case(package, number, &generator));
        let cases = cases.collect::<Result<Vec<Case>, _>>()?;
        let beyond = input_path(package, scheme.test_count);
        if is_present(&beyond) {
            let why = format!(
                "not used, since the task has only {} tests",
                scheme.test_count
            );
            let warning =
                Diagnostic::new(why).help("count it in `n_input` and gen/GEN, or remove it");
            package.diagnostics.warnings.push(warning.path(beyond));
        }
        let mut suites = Suites::default();
        for (index, subtask) in scheme.subtasks.iter().enumerate() {
            for &number in &subtask.tests {
                let mut case = cases[number].clone();
                let listed = self.gen_file.and_then(|listed| listed.tests.get(number));
                let arguments = vec![listed.map_or(index + 1, |test| test.subtask).to_string()];
                let options = Arc::make_mut(&mut case.options);
                options.validator_arguments = BTreeMap::from([(String::new(), arguments)]);
                options.points = subtask.threshold;
                suites.add(&subtask.name, case);
            }
        }
        Ok(suites)
    }

    fn case(
        &self,
        package: &PackageDir,
        number: usize,
        generator: &Result<Option<Source>, Diagnostic>,
    ) -> Result<Case, Diagnostic> {
        let usual = input_path(package, number);
        let mut options = CaseOptions {
            comparison: Some(Comparison {
                mode: Mode::Lines,
                ..Comparison::default()
            }),
            ..CaseOptions::default()
        };
        let listed = self
            .gen_file
            .and_then(|listed| Some((&listed.file, listed.tests.get(number)?)));
        let input = match (package.data_file(&usual)?, listed) {
            (Some(input), _) => input,
            (None, None) => {
                let error = Diagnostic::new("this test is missing, and gen/GEN has no line for it");
                return Err(error.path(usual).help("add it, or lower `n_input`"));
            }
            (None, Some((file, test))) => {
                let error = |why: &str| file.error(test.line.clone(), why);
                match &test.origin {
                    Origin::Copied(named) => package
                        .data_file(&package.resolve(named, &file.path)?)?
                        .ok_or_else(|| error("the file to copy does not exist"))?,
                    Origin::Generated(arguments) => {
                        let missing = || {
                            error("this test is missing, and so is the generator")
                                .help("add gen/generator.cpp or gen/generator.py")
                        };
                        options.generator_call = Some(GeneratorCall {
                            generator: generator.clone()?.ok_or_else(missing)?,
                            arguments: arguments.clone(),
                            file: None,
                        });
                        usual
                    }
                }
            }
        };
        // An answer that is left from an earlier input may not fit the one that is made now.
        let is_doubtful = options.generator_call.is_some() && self.can_write_answers;
        let answer = package.data_file(
            &package
                .root
                .join("output")
                .join(format!("output{number}.txt")),
        )?;
        Ok(Case {
            name: test_name(number),
            input,
            answer: answer.filter(|_| self.has_answers && !is_doubtful),
            options: Arc::new(options),
        })
    }
}
