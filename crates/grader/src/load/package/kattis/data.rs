//! The cases under `data/`, and the settings of their folders.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::metadata::Metadata;
use crate::load::package::add_case;
use crate::load::package::site::{Site, entries, file_name};
use crate::load::package::yaml::{Document, Field};
use crate::load::pairing::naming;
use crate::model::{
    Case, Comparison, Diagnostic, Extras, Foreign, Mode, Probe, ProbeKind, Problem,
};

const KEYS: &[&str] = &[
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
    "input_validator_flags",
    "output_validator_flags",
    "max_score",
    "score_aggregation",
    "require_pass",
    "static_validation_score",
    "args",
    "input_validator_args",
    "output_validator_args",
    "static_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
    "scoring",
];

pub struct Folder {
    /// From `data/`; empty for that itself.
    pub name: String,
    pub settings: Settings,
    /// It has a file of settings of its own.
    pub is_group: bool,
    /// In lexicographic order.
    pub items: Vec<Item>,
}

pub enum Item {
    Case(String),
    Folder(Folder),
}

/// The files of settings from `data/` down to a folder or a case.
#[derive(Clone, Default)]
pub struct Settings(Vec<Rc<Document>>);

impl Settings {
    fn with(&self, site: &mut Site, metadata: &Metadata, path: &Path) -> Result<Self, Diagnostic> {
        let document = Document::read(path, &metadata.constants)?;
        site.warnings.extend(document.top().strangers(KEYS)?);
        Ok(Self([&self.0[..], &[Rc::new(document)]].concat()))
    }

    pub fn own<'a>(&'a self, key: &'a str) -> Result<Field<'a>, Diagnostic> {
        self.0[self.0.len() - 1].top().get(key)
    }

    /// The nearest value under any of `keys`.
    pub fn inherited<'a>(&'a self, keys: &[&'a str]) -> Result<Field<'a>, Diagnostic> {
        let mut fields = self
            .0
            .iter()
            .rev()
            .flat_map(|document| keys.iter().map(|key| document.top().get(key)));
        fields.try_fold(self.own(keys[0])?, |found, field| Ok(found.or(field?)))
    }
}

struct Reader<'a, 's> {
    site: &'a mut Site<'s>,
    metadata: &'a Metadata,
    problem: &'a mut Problem,
}

/// Adds the suites and the probes to `problem`, whose checkers must be known.
pub fn read(
    site: &mut Site,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<Folder, Diagnostic> {
    let data = site.root.join("data");
    let mut reader = Reader {
        site,
        metadata,
        problem,
    };
    let tree = reader.folder(&data, String::new(), &Settings::default())?;
    for (name, wanted) in [
        ("invalid_input", None),
        ("invalid_inputs", None),
        ("invalid_output", Some(false)),
        ("valid_output", Some(true)),
    ] {
        reader.probes(&data.join(name), &tree.settings, wanted)?;
    }
    Ok(tree)
}

impl Reader<'_, '_> {
    fn settings(
        &mut self,
        folder: &Path,
        outer: &Settings,
    ) -> Result<(Settings, bool), Diagnostic> {
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|file| file.exists());
        let settings = outer.with(
            self.site,
            self.metadata,
            file.as_deref().unwrap_or(Path::new("")),
        )?;
        Ok((settings, file.is_some()))
    }

    fn folder(
        &mut self,
        path: &Path,
        name: String,
        outer: &Settings,
    ) -> Result<Folder, Diagnostic> {
        let (settings, is_group) = self.settings(path, outer)?;
        let mut paths = entries(path);
        paths.sort_by_key(|path| file_name(path).trim_end_matches(".in").to_owned());
        let shared = Arc::new(self.extras(&settings)?);
        let mut items = Vec::new();
        for path in paths {
            let own = file_name(&path);
            if name.is_empty() && own.ends_with(".in") {
                return Err(Diagnostic::new("this case belongs to no group")
                    .path(path)
                    .help("move it into data/sample/ or data/secret/"));
            } else if path.is_dir()
                && !own.ends_with(".files")
                && (!name.is_empty() || own == "sample" || own == "secret")
            {
                let inner = self.folder(
                    &path,
                    format!("{name}/{own}").trim_start_matches('/').to_owned(),
                    &settings,
                )?;
                items.extend((!inner.items.is_empty()).then_some(Item::Folder(inner)));
            } else if own.ends_with(".in") {
                let case = self.case(&path, &settings, &shared)?;
                if case.answer.is_none() && !self.metadata.interactive {
                    return Err(Diagnostic::new("no answer file")
                        .path(path)
                        .help(format!("add {}.ans, or remove this input", case.name)));
                }
                items.push(Item::Case(case.name.clone()));
                add_case(self.problem, &name, case);
            } else if own.ends_with(".ans")
                && !["in", "interaction"]
                    .iter()
                    .any(|ending| path.with_extension(ending).exists())
            {
                return Err(Diagnostic::new("no input file")
                    .path(path)
                    .help("add its input, or remove this answer"));
            } else if naming::marked(&own).is_some_and(|(role, _)| role == naming::Role::Input) {
                let warning = Diagnostic::new(
                    "ignored: in this format, only a name that ends in .in is a case",
                );
                self.site.warnings.push(warning.path(path));
            }
        }
        Ok(Folder {
            name,
            settings,
            is_group,
            items,
        })
    }

    fn case(
        &mut self,
        input: &Path,
        settings: &Settings,
        shared: &Arc<Extras>,
    ) -> Result<Case, Diagnostic> {
        let (own, files) = (input.with_extension("yaml"), input.with_extension("files"));
        let extras = match own.exists() || files.is_dir() {
            false => Arc::clone(shared),
            true => {
                let settings = settings.with(self.site, self.metadata, &own)?;
                Arc::new(Extras {
                    files: files.is_dir().then_some(files),
                    ..self.extras(&settings)?
                })
            }
        };
        Ok(Case {
            name: file_name(&input.with_extension("")),
            input: self.site.data(input)?.unwrap_or_default(),
            answer: self.site.data(&input.with_extension("ans"))?,
            extras,
        })
    }

    fn extras(&self, settings: &Settings) -> Result<Extras, Diagnostic> {
        let flags = settings.inherited(&["output_validator_args", "output_validator_flags"])?;
        let checker_arguments = [self.metadata.validator_flags.clone(), flags.words()?].concat();
        let is_default = self.problem.judging.tools().next().is_none();
        let comparison = is_default.then(|| comparison(&checker_arguments)).transpose().map_err(|why| {
            let error = Diagnostic::new(format!("the default validator {why}")).path(self.site.root.join("problem.yaml"));
            let error = if flags.exists() { Diagnostic { message: error.message, ..flags.error("") } } else { error };
            error.help("its flags are case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance or float_relative_tolerance with a number")
        })?;
        let arguments = settings.inherited(&["args"])?.words()?;
        let for_validators =
            settings.inherited(&["input_validator_args", "input_validator_flags"])?;
        let mut validator_arguments = BTreeMap::from([(String::new(), arguments.clone())]);
        let lists = if for_validators.is_map() {
            for_validators.entries()?
        } else {
            vec![("", for_validators)]
        };
        for (name, list) in lists {
            validator_arguments
                .insert(name.to_owned(), [list.words()?, arguments.clone()].concat());
        }
        Ok(Extras {
            arguments,
            checker_arguments,
            validator_arguments,
            comparison,
            ..Extras::default()
        })
    }

    /// `wanted` is whether each `.out` is to be accepted; with none, each input is to be invalid.
    fn probes(
        &mut self,
        folder: &Path,
        outer: &Settings,
        wanted: Option<bool>,
    ) -> Result<(), Diagnostic> {
        let (settings, _) = self.settings(folder, outer)?;
        for path in entries(folder) {
            if path.is_dir() {
                self.probes(&path, &settings, wanted)?;
            } else if path.extension().is_some_and(|ending| ending == "in") {
                let case = self.case(&path, &settings, &Arc::new(self.extras(&settings)?))?;
                let kind = wanted.map_or(ProbeKind::InvalidInput, |accepted| {
                    ProbeKind::Output(path.with_extension("out"), accepted)
                });
                self.problem.jury.probes.push(Probe { case, kind });
            }
        }
        Ok(())
    }
}

/// The default validator, with these flags.
fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let (mut rules, mut errors) = (
        Comparison {
            ignore_case: true,
            ..Comparison::default()
        },
        Foreign::default(),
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
                errors = error().map(|both| Foreign {
                    absolute: both,
                    relative: both,
                })?
            }
            _ => return Err(format!("has no flag `{flag}`")),
        }
    }
    Ok(Comparison {
        foreign: Some(errors),
        ..rules
    })
}
