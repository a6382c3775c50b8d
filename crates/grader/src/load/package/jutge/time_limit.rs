//! Jutge.org's rule for the time limit: the time of a reference solution, times a factor, plus a constant.
//!
//! All three depend on the language of the solution under test.

use super::compilers::{Language, Speed};
use crate::load::package::contents::Request;
use crate::load::package::package_dir::{PackageDir, has_extension};
use crate::load::package::yaml::Field;
use crate::model::{Diagnostic, Jury, Solution, Source, Time, Timing};

/// Reads the rule for the time limit, and marks the one reference solution that is measured for it.
pub fn read_timing(
    package: &mut PackageDir,
    handler: Field,
    jury: &mut Jury,
    request: &Request,
) -> Result<Timing, Diagnostic> {
    let factors = read_by_speed(handler.get("time_factor")?, 2.0)?;
    let constants = read_by_speed(handler.get("time_constant")?, 0.1)?;
    let rule_for = |source: &Source| {
        let (reference, speed) = choose_reference(source, &jury.solutions);
        (
            reference,
            factors[speed as usize],
            constants[speed as usize],
        )
    };
    let sources = request.solutions.iter().map(|solution| &solution.source);
    let valid = sources.filter(|source| !matches!(source, Source::Invalid(..)));
    let mut rules = valid.map(rule_for);
    let first = rules.next().or(jury.answer_writer.as_ref().map(rule_for));
    if !request.has_time_limit && rules.any(|rule| Some(rule) != first) {
        let why = "the languages of these solutions have different time limits, but all of them get the limit of the first";
        let help = "test each language by itself, or give --time-limit";
        let note = Diagnostic::new(why).path(package.root).help(help);
        package.diagnostics.unchecked.push(note);
    }
    let (chosen, multiplier, constant) = first.unwrap_or((0, factors[0], constants[0]));
    // On the judge, each other reference solution has a limit that follows from its own time.
    for (index, reference) in jury.solutions.iter_mut().enumerate() {
        if index != chosen
            && let Some(expectation) = &mut reference.expectation
        {
            expectation.fast_on.clear();
            expectation.is_reference = true;
        }
    }
    Ok(Timing {
        multiplier,
        constant: Time::from_millis((constant * 1000.0) as u64),
        ..Timing::default()
    })
}

/// The index of the reference solution whose language is closest to that of `source`, and the speed of `source`.
fn choose_reference(source: &Source, references: &[Solution]) -> (usize, Speed) {
    let language = Language::of_source(source);
    let speed = match source {
        Source::Code(_) | Source::Crate(_) => language.map_or(Speed::Slow, |known| known.speed),
        _ => Speed::Fast,
    };
    let fallbacks = match speed {
        Speed::Medium => ["java", "cc", "py"],
        Speed::Fast | Speed::Slow => ["cc", "java", "py"],
    };
    let position = |extension| {
        let mut paths = references.iter().map(|reference| reference.source.path());
        paths.position(|path| path.is_some_and(|path| has_extension(path, &[extension])))
    };
    let own = language.map(|language| language.extension);
    let index = own.into_iter().chain(fallbacks).find_map(position);
    (index.unwrap_or(0), speed)
}

/// A value for each `Speed`. The second defaults to five times the first, and the third to twice
/// the second. If none is given, all three are `default`.
fn read_by_speed(field: Field, default: f64) -> Result<[f64; 3], Diagnostic> {
    let given: Vec<f64> = field.numbers(0.0, 1000.0)?.into_iter().flatten().collect();
    Ok(match given[..] {
        [] => [default; 3],
        [fast] => [fast, fast * 5.0, fast * 10.0],
        [fast, medium] => [fast, medium, medium * 2.0],
        [fast, medium, slow, ..] => [fast, medium, slow],
    })
}

#[cfg(test)]
mod tests {
    use super::read_by_speed;
    use crate::load::package::yaml::Document;

    #[test]
    fn missing_values_follow_from_the_given_ones() {
        for (source, expected) in [
            ("", Some([2.0, 2.0, 2.0])),
            ("3", Some([3.0, 15.0, 30.0])),
            ("[3, 4]", Some([3.0, 4.0, 8.0])),
            ("[3, 4, 5, 6]", Some([3.0, 4.0, 5.0])),
            ("[3, fast]", None),
        ] {
            let values = read_by_speed(Document::of_text(source).top(), 2.0);
            assert_eq!(values.ok(), expected, "{source}");
        }
    }
}
