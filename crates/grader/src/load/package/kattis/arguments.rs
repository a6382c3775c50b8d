//! Turns a case's settings into arguments for the solution and the validators, and into a comparison.

use std::collections::BTreeMap;
use std::path::Path;

use super::group_settings::{INPUT_ARGS, OUTPUT_ARGS, Settings};
use super::problem_yaml::Metadata;
use super::validators_and_grader::names_of;
use crate::load::package::yaml::Field;
use crate::model::{
    CaseOptions, Comparison, Diagnostic, Helper, Judging, KattisTolerance, Mode, Validator,
};

const DEFAULT_VALIDATOR_HELP: &str = "its flags are case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance or float_relative_tolerance with a number";

/// Reads the options of cases. It knows the programs that their settings may name.
pub struct OptionsReader<'a> {
    pub metadata: &'a Metadata,
    pub judging: &'a Judging,
    pub input_validators: &'a [String],
    pub answer_validators: &'a [String],
    /// The path of `problem.yaml`.
    pub metadata_file: &'a Path,
}

impl OptionsReader<'_> {
    pub fn read(&self, settings: &Settings) -> Result<CaseOptions, Diagnostic> {
        let flags = settings.inherited(&OUTPUT_ARGS)?;
        let mut options = CaseOptions {
            checker_arguments: self.metadata.validator_flags.clone(),
            ..CaseOptions::default()
        };
        options
            .checker_arguments
            .extend(self.read_checker_flags(flags)?);
        if self.judging.helpers().next().is_none() {
            let comparison = default_validator(&options.checker_arguments);
            options.comparison = Some(comparison.map_err(|why| self.flag_error(flags, &why))?);
        }
        options.arguments = settings.inherited(&["args"])?.words()?;
        let for_inputs = settings.inherited(&INPUT_ARGS)?;
        for (name, mut list) in read_by_validator(for_inputs, self.input_validators)? {
            list.extend_from_slice(&options.arguments);
            options.validator_arguments.insert(name, list);
        }
        let for_answers = settings.inherited(&["answer_validator_args"])?;
        for (name, list) in read_by_validator(for_answers, self.answer_validators)? {
            let name = format!("{}{name}", Validator::ANSWER_PREFIX);
            options.validator_arguments.insert(name, list);
        }
        Ok(options)
    }

    /// Points at `flags` if a group or a case has any, and otherwise names `problem.yaml`.
    fn flag_error(&self, flags: Field, why: &str) -> Diagnostic {
        let mut error = if flags.exists() {
            flags.error("")
        } else {
            Diagnostic::new("").path(self.metadata_file)
        };
        error.message = format!("the default validator {why}");
        error.help(DEFAULT_VALIDATOR_HELP)
    }

    /// The legacy format may give a map that also names the validator that the flags are for.
    fn read_checker_flags(&self, flags: Field) -> Result<Vec<String>, Diagnostic> {
        if !flags.is_map() {
            return flags.words();
        }
        flags.allow_only(&["name", "flags"])?;
        let field = flags.get("name")?;
        if let Some(name) = field.text()?.map(str::to_owned) {
            let is_named = |helper: &Helper| names_of(Path::new(&helper.name)).contains(&name);
            if self.judging.helpers().next().is_none() || !self.judging.helpers().all(is_named) {
                return Err(field.error("must name the package's only output validator"));
            }
        }
        flags.get("flags")?.words()
    }
}

/// The arguments for each validator, by its name. The empty name stands for all other validators.
fn read_by_validator(
    field: Field,
    known: &[String],
) -> Result<BTreeMap<String, Vec<String>>, Diagnostic> {
    let is_known = |name: &str| name.is_empty() || known.iter().any(|other| other == name);
    let is_legacy_key = |key: &str| ["name", "flags"].contains(&key) && !is_known(key);
    let lists = if !field.is_map() {
        vec![("", field)]
    } else if field.entries()?.iter().all(|(key, _)| is_legacy_key(key)) {
        let name = field.get("name")?.text()?.unwrap_or_default();
        vec![(name, field.get("flags")?)]
    } else {
        field.entries()?
    };
    let mut arguments = BTreeMap::from([(String::new(), Vec::new())]);
    for (name, list) in lists {
        if !is_known(name) {
            let why = format!("names `{name}`, and the package has no such validator");
            return Err(field.error(&why));
        }
        arguments.insert(name.to_owned(), list.words()?);
    }
    Ok(arguments)
}

/// The comparison that the format's default output validator makes with these flags.
fn default_validator(flags: &[String]) -> Result<Comparison, String> {
    let (mut ignore_case, mut mode) = (true, Comparison::default().mode);
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || match flags.next().map(|number| number.parse::<f64>()) {
            Some(Ok(number)) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
            _ => Err(format!("needs a number after `{flag}`")),
        };
        match flag.as_str() {
            "case_sensitive" => ignore_case = false,
            "space_change_sensitive" => mode = Mode::Exact,
            "float_absolute_tolerance" => absolute = tolerance()?,
            "float_relative_tolerance" => relative = tolerance()?,
            "float_tolerance" => [absolute, relative] = [tolerance()?; 2],
            _ => return Err(format!("has no flag `{flag}`")),
        }
    }
    Ok(Comparison {
        ignore_case,
        mode,
        kattis: Some(KattisTolerance { absolute, relative }),
        ..Comparison::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_validator_reads_its_flags_in_order() {
        // Whether case is ignored, whether spaces matter, and the absolute and relative tolerances.
        for (flags, expected) in [
            ("", Some((true, false, None, None))),
            (
                "case_sensitive space_change_sensitive",
                Some((false, true, None, None)),
            ),
            (
                "float_relative_tolerance 0.5",
                Some((true, false, None, Some(0.5))),
            ),
            (
                "float_tolerance 1 float_absolute_tolerance 2",
                Some((true, false, Some(2.0), Some(1.0))),
            ),
            ("float_tolerance", None),
            ("float_tolerance -1", None),
            ("float_tolerance inf", None),
            ("ignore_case", None),
        ] {
            let words: Vec<String> = flags.split_whitespace().map(str::to_owned).collect();
            let got = default_validator(&words).ok().map(|rules| {
                let KattisTolerance { absolute, relative } = rules.kattis.unwrap();
                (
                    rules.ignore_case,
                    rules.mode == Mode::Exact,
                    absolute,
                    relative,
                )
            });
            assert_eq!(got, expected, "{flags}");
        }
    }
}
