//! Turns the `[[tests]]` of `info.toml` into cases, most of which are still to be generated.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::hashes::Hashes;
use super::info::{Info, TestEntry};
use super::programs::Programs;
use crate::load::SmallTextFile;
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::{PackageDir, file_stem, has_extension};
use crate::model::{Case, CaseOptions, Diagnostic, GeneratorCall, Source};

const MAX_CASES: usize = 10_000;
/// The cases that the statement shows. They make a suite of the same name.
const EXAMPLES: &str = "example";
const OTHERS: &str = "tests";

pub fn read(
    package: &mut PackageDir,
    info: &Info,
    file: &SmallTextFile,
    programs: &Programs,
) -> Result<Suites, Diagnostic> {
    let mut hashes = Hashes::read(package)?;
    let (mut suites, mut used, mut names) = (Suites::default(), Vec::new(), BTreeSet::new());
    for TestEntry { name, number, .. } in &info.tests {
        let error = |message: String, help: &str| file.error(name.span(), message).help(help);
        if *number > MAX_CASES - names.len() {
            return Err(error(
                format!("more than {MAX_CASES} cases"),
                "lower `number`",
            ));
        }
        let path = package.resolve(&format!("gen/{}", name.get_ref()), &file.path)?;
        let generator = if has_extension(&path, &["cpp"]) {
            Some(programs.helper(package, &path)?.source)
        } else if has_extension(&path, &["in"]) {
            None
        } else {
            let help = "name a generator such as random.cpp, or inputs such as example.in";
            return Err(error("this name must end in .cpp or .in".to_owned(), help));
        };
        let stem = file_stem(&path);
        for seed in 0..*number {
            let name = format!("{stem}_{seed:02}");
            if !names.insert(name.clone()) {
                let message = format!("the case {name} is listed twice");
                return Err(error(message, "remove one entry, or rename its file"));
            }
            let by_hand = path.with_file_name(format!("{name}.in"));
            let mut case = match &generator {
                Some(generator) => generated(package, name, generator, seed)?,
                None => written(package, name, &by_hand)?,
            };
            used.extend(generator.is_none().then_some(by_hand));
            let options = Arc::make_mut(&mut case.options);
            options.known_hashes = hashes.take(&case.name);
            options.validate_with_lf = true;
            suites.add(if stem == EXAMPLES { EXAMPLES } else { OTHERS }, case);
        }
        used.push(path);
    }
    hashes.report_gaps(package);
    super::warn_of_unlisted(package, "gen", &["cpp", "in"], &used);
    Ok(suites)
}

/// The case as the format's own tool has left it in `in/` and `out/`, if it has.
fn generated(
    package: &PackageDir,
    name: String,
    generator: &Source,
    seed: usize,
) -> Result<Case, Diagnostic> {
    let input = package.root.join("in").join(format!("{name}.in"));
    if let Some(input) = package.data_file(&input)? {
        return with_saved_answer(package, name, &input);
    }
    let call = GeneratorCall {
        generator: generator.clone(),
        arguments: vec![seed.to_string()],
        file: None,
    };
    Ok(Case {
        options: Arc::new(CaseOptions {
            generator_call: Some(call),
            ..CaseOptions::default()
        }),
        ..Case::new(name, input, None)
    })
}

fn written(package: &PackageDir, name: String, path: &Path) -> Result<Case, Diagnostic> {
    let input = package.data_file(path)?.ok_or_else(|| {
        let error = Diagnostic::new("info.toml lists this input, but it does not exist");
        error.path(path).help("add it, or lower `number`")
    })?;
    with_saved_answer(package, name, &input)
}

fn with_saved_answer(package: &PackageDir, name: String, input: &Path) -> Result<Case, Diagnostic> {
    let answer = package.data_file(&package.root.join("out").join(format!("{name}.out")))?;
    Ok(Case::new(name, input.to_owned(), answer))
}
