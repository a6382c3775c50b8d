//! What a case's settings tell the solution and the validators.

use std::collections::BTreeMap;
use std::path::Path;

use super::helpers;
use super::metadata::Metadata;
use super::settings::Settings;
use crate::load::package::yaml::Field;
use crate::model::{
    CaseOptions, Comparison, Diagnostic, Judging, KattisTolerance, Mode, Validator,
};

/// The programs that the settings may refer to.
pub struct Recipients<'a> {
    pub metadata: &'a Metadata,
    pub judging: &'a Judging,
    pub input_validators: &'a [String],
    pub answer_validators: &'a [String],
    /// `problem.yaml`.
    pub metadata_file: &'a Path,
}

impl Recipients<'_> {
    pub fn options(&self, settings: &Settings) -> Result<CaseOptions, Diagnostic> {
        let flags = settings.inherited(&["output_validator_args", "output_validator_flags"])?;
        let checker_arguments = [
            self.metadata.validator_flags.clone(),
            self.for_checker(flags)?,
        ]
        .concat();
        let is_default = self.judging.helpers().next().is_none();
        let comparison = is_default
            .then(|| comparison(&checker_arguments))
            .transpose();
        let comparison = comparison.map_err(|why| {
            let error = Diagnostic::new(format!("the default validator {why}")).path(self.metadata_file);
            let error = if flags.exists() { Diagnostic { message: error.message, ..flags.error("") } } else { error };
            error.help("its flags are case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance or float_relative_tolerance with a number")
        })?;
        let arguments = settings.inherited(&["args"])?.words()?;
        let for_inputs = settings.inherited(&["input_validator_args", "input_validator_flags"])?;
        let mut validator_arguments = by_validator(for_inputs, self.input_validators)?;
        for list in validator_arguments.values_mut() {
            list.extend_from_slice(&arguments);
        }
        let for_answers = settings.inherited(&["answer_validator_args"])?;
        for (name, list) in by_validator(for_answers, self.answer_validators)? {
            validator_arguments.insert(format!("{}{name}", Validator::ANSWER_PREFIX), list);
        }
        Ok(CaseOptions {
            arguments,
            checker_arguments,
            validator_arguments,
            comparison,
            ..CaseOptions::default()
        })
    }

    /// The old format may name the validator that the flags are for.
    fn for_checker(&self, flags: Field) -> Result<Vec<String>, Diagnostic> {
        if !flags.is_map() {
            return flags.words();
        }
        flags.only(&["name", "flags"])?;
        let name = flags.get("name")?;
        let is_for_all = name.text()?.is_none_or(|name| {
            let mut checkers = self.judging.helpers().peekable();
            checkers.peek().is_some()
                && checkers.all(|helper| {
                    helpers::names(Path::new(&helper.name))
                        .iter()
                        .any(|own| own == name)
                })
        });
        if !is_for_all {
            return Err(name.error("must be that of the package's only output validator"));
        }
        flags.get("flags")?.words()
    }
}

/// The arguments for each validator. The empty name stands for all the others.
fn by_validator(
    field: Field,
    known: &[String],
) -> Result<BTreeMap<String, Vec<String>>, Diagnostic> {
    let is_known = |name: &str| name.is_empty() || known.iter().any(|own| own == name);
    let is_old_key = |key: &str| ["name", "flags"].contains(&key) && !is_known(key);
    let lists = if !field.is_map() {
        vec![("", field)]
    } else if field.entries()?.iter().all(|(key, _)| is_old_key(key)) {
        vec![(
            field.get("name")?.text()?.unwrap_or_default(),
            field.get("flags")?,
        )]
    } else {
        field.entries()?
    };
    let mut arguments = BTreeMap::from([(String::new(), Vec::new())]);
    for (name, list) in lists {
        if !is_known(name) {
            return Err(field.error(&format!(
                "names `{name}`, and the package has no such validator"
            )));
        }
        arguments.insert(name.to_owned(), list.words()?);
    }
    Ok(arguments)
}

/// The default validator, with these flags.
fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let (mut rules, mut errors) = (
        Comparison {
            ignore_case: true,
            ..Comparison::default()
        },
        KattisTolerance::default(),
    );
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut error = || {
            let number = flags.next().and_then(|number| number.parse::<f64>().ok());
            number
                .filter(|error| error.is_finite() && *error >= 0.0)
                .map(Some)
                .ok_or_else(|| format!("needs a number after `{flag}`"))
        };
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            "float_absolute_tolerance" => errors.absolute = error()?,
            "float_relative_tolerance" => errors.relative = error()?,
            "float_tolerance" => {
                errors = error().map(|both| KattisTolerance {
                    absolute: both,
                    relative: both,
                })?
            }
            _ => return Err(format!("has no flag `{flag}`")),
        }
    }
    Ok(Comparison {
        kattis: Some(errors),
        ..rules
    })
}
