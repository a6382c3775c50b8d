//! Reads the testsets of a Polygon package: their limits and their tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use super::groups;
use super::reader::{Reader, all, first};
use crate::load::discover::walk;
use crate::load::package::contents::{PackageLimits, Suites};
use crate::load::package::package_dir::{PackageDir, file_name};
use crate::model::{
    Case, CaseOptions, Diagnostic, GeneratorCall, ScoreTree, Size, Time, TimeLimit,
};

const MAX_TESTS: f64 = 100_000.0;
/// The testset that every package has. Its tests that are in no group form a suite of this name.
pub const MAIN: &str = "tests";

/// Each group of the main testset becomes a suite, and so does each other testset.
pub fn read(reader: &mut Reader) -> Result<(PackageLimits, Suites, ScoreTree), Diagnostic> {
    let sets = all(reader.top, "judging/testset");
    let Some(&main) = sets.iter().find(|set| set.attribute("name") == Some(MAIN)) else {
        let why = format!(r#"there is no <testset name="{MAIN}">"#);
        return Err(reader.error(reader.top, why));
    };
    let (time, memory) = read_limits(reader, main)?;
    let mut used_files = BTreeSet::new();
    let mut suites = read_tests(reader, main, &mut used_files)?;
    let mut groups = groups::of_suites(&suites);
    groups::apply_policies(reader, main, &mut groups)?;

    for set in sets {
        if set == main || count_tests(reader, set)? == 0 {
            continue;
        }
        let name = set.attribute("name").unwrap_or_default();
        let mut points = set.descendants().map(|node| reader.points(node));
        let why = if points.any(|points| !matches!(points, Ok(None | Some(0.0)))) {
            "has points of its own"
        } else if read_limits(reader, set)? != (time, memory) {
            "has limits of its own"
        } else if ["", MAIN].contains(&name) || groups.iter().any(|group| group.name == name) {
            "has no name of its own"
        } else {
            let extra = read_tests(reader, set, &mut used_files)?;
            groups.extend(groups::of_suites(&extra));
            suites.0.extend(extra.0);
            continue;
        };
        let note = reader.error(set, format!("this testset is not run, since it {why}"));
        reader.package.diagnostics.unchecked.push(note);
    }
    warn_of_unused_files(reader.package, &used_files);

    let score_tree = groups::score_tree(groups).map_err(|why| reader.error(main, why))?;
    let limits = PackageLimits {
        time: TimeLimit::Fixed(time),
        memory,
        output: Size::mib(256),
    };
    Ok((limits, suites, score_tree))
}

fn read_limits(reader: &Reader, set: Node) -> Result<(Time, Size), Diagnostic> {
    let millis = reader.integer(set, "time-limit", 1.0, 86_400_000.0)?;
    let bytes = reader.integer(set, "memory-limit", 1.0, 1e12)?;
    Ok((Time::from_millis(millis), Size(bytes)))
}

fn count_tests(reader: &Reader, set: Node) -> Result<usize, Diagnostic> {
    let stated = reader.integer(set, "test-count", 0.0, MAX_TESTS)? as usize;
    Ok(stated.max(all(set, "tests/test").len()))
}

/// Reads the tests of one testset, and adds the paths of their files to `used_files`.
fn read_tests(
    reader: &Reader,
    set: Node,
    used_files: &mut BTreeSet<PathBuf>,
) -> Result<Suites, Diagnostic> {
    let set_name = set.attribute("name").unwrap_or_default();
    let listed = all(set, "tests/test");
    let mut suites = Suites::default();
    for number in 1..=count_tests(reader, set)? {
        let test = listed.get(number - 1).copied().unwrap_or(set);
        let group = test.attribute("group").filter(|name| !name.is_empty());
        let input = test_path(reader, set, "input-path-pattern", number)?;
        let answer = test_path(reader, set, "answer-path-pattern", number)?;
        let real_input = reader.package.data_file(&input)?;
        let mut arguments = vec!["--testset".to_owned(), set_name.to_owned()];
        if let Some(group) = group {
            arguments.extend(["--group", group].map(str::to_owned));
        }
        let mut options = CaseOptions {
            validator_arguments: BTreeMap::from([(String::new(), arguments)]),
            validate_with_lf: true,
            is_sample: test.attribute("sample") == Some("true"),
            points: reader.points(test)?.unwrap_or(0.0),
            ..CaseOptions::default()
        };
        if real_input.is_none() {
            options.generator_call = Some(read_generator_call(reader, test, &input)?);
        }
        let case = Case {
            name: file_name(&input),
            input: real_input.unwrap_or_else(|| input.clone()),
            answer: reader.package.data_file(&answer)?,
            options: Arc::new(options),
        };
        match group {
            Some(group) if set_name == MAIN => suites.add(group, case),
            _ => suites.add(set_name, case),
        }
        used_files.extend([input, answer]);
    }
    Ok(suites)
}

/// Warns of numbered files that lie among the tests, but belong to none of them.
fn warn_of_unused_files(package: &mut PackageDir, used_files: &BTreeSet<PathBuf>) {
    let folders: BTreeSet<&Path> = used_files.iter().filter_map(|file| file.parent()).collect();
    for folder in folders {
        let names: Vec<String> = walk::children(folder)
            .iter()
            .filter(|file| file.is_file() && !used_files.contains(*file))
            .map(|file| file_name(file))
            .filter(|name| name.contains(|char: char| char.is_ascii_digit()))
            .collect();
        if !names.is_empty() {
            let names = names.join(", ");
            let why = format!("not used, since problem.xml lists no such test: {names}");
            let help = "list each test there, or remove its files";
            let warning = Diagnostic::new(why).path(folder).help(help);
            package.diagnostics.warnings.push(warning);
        }
    }
}

/// The path that the pattern in the element `key` gives for the test `number`.
fn test_path(reader: &Reader, set: Node, key: &str, number: usize) -> Result<PathBuf, Diagnostic> {
    let named = fill_pattern(reader.text(set, key)?, number)
        .ok_or_else(|| reader.error(set, format!("<{key}> must hold %d, as tests/%02d does")))?;
    reader.package.resolve(&named, &reader.file.path)
}

/// Puts `number` in place of the `%d` or `%02d` in `pattern`.
fn fill_pattern(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width: usize = format!("0{width}").parse().ok()?;
    (width < 20).then(|| format!("{before}{number:0width$}{after}"))
}

/// How to generate the input of a test that the package does not contain.
fn read_generator_call(
    reader: &Reader,
    test: Node,
    input: &Path,
) -> Result<GeneratorCall, Diagnostic> {
    let missing = |why: &str| {
        let error = Diagnostic::new(format!("this test is missing, and {why}"));
        error.path(input).help("export a full package")
    };
    let words = command_words(test.attribute("cmd").unwrap_or_default());
    let Some((name, arguments)) = words.split_first() else {
        return Err(missing("has no command that makes it"));
    };
    let is_named = |node: &Node| {
        let path = first(*node, "source").and_then(|source| source.attribute("path"));
        Path::new(path.unwrap_or_default()).file_stem() == Some(name.as_ref())
    };
    let executables = all(reader.top, "files/executables/executable");
    let Some(generator) = executables.into_iter().find(is_named) else {
        return Err(missing(&format!("its generator, {name}, is missing too")));
    };
    Ok(GeneratorCall {
        generator: reader.program(generator)?.source,
        arguments: arguments.into(),
        file: reader.file_name(test, "from-file")?,
    })
}

/// Polygon starts generators without a shell, so only spaces and double quotes have a meaning.
fn command_words(command: &str) -> Vec<String> {
    let mut in_quotes = false;
    let is_separator = |char: char| {
        in_quotes ^= char == '"';
        char.is_ascii_whitespace() && !in_quotes
    };
    let words = command.split(is_separator).filter(|word| !word.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_takes_one_padded_number() {
        for (pattern, filled) in [
            ("tests/%d", Some("tests/7")),
            ("tests/%03d.a", Some("tests/007.a")),
            ("tests/7", None),
            ("tests/%s", None),
            ("tests/%099d", None),
        ] {
            assert_eq!(fill_pattern(pattern, 7).as_deref(), filled, "{pattern}");
        }
    }

    #[test]
    fn only_double_quotes_join_the_words_of_a_command() {
        for (command, words) in [
            ("gen  3 #.", &["gen", "3", "#."][..]),
            (r#"gen "a b" """#, &["gen", "a b", ""]),
            ("gen 'a b' $x", &["gen", "'a", "b'", "$x"]),
        ] {
            assert_eq!(command_words(command), words, "{command}");
        }
    }
}
