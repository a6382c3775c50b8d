//! The package's input validators: the problem's own, and one that is made from its format.

use std::collections::BTreeMap;
use std::path::Path;

use super::program::{self, Folder, shell_words};
use super::{Export, files, format_description};
use crate::author::validator::{CaseFile, given_arguments};
use crate::build::Role;
use crate::format::Format;
use crate::model::{CaseOptions, Diagnostic, Source, StatedFormat, Validator, text};

const FOLDER: &str = "input_validators";
const FORMAT_VALIDATOR: &str = include_str!("programs/input_format.py");
/// The legacy format splits arguments at whitespace, so they are written with `printf`'s escapes.
const UNESCAPE: &str = "for word; do shift; set -- \"$@\" \"$(printf %b \"$word\")\"; done\n";
const SAVE_INPUT: &str = "input=$(mktemp)\ntrap 'rm -f \"$input\"' EXIT\ncat > \"$input\"\n";

/// The validators that take arguments.
pub struct InputValidators<'a>(Vec<Exported<'a>>);

struct Exported<'a> {
    validator: &'a Validator,
    /// Its name in the package.
    name: String,
    needs_escapes: bool,
}

impl InputValidators<'_> {
    /// Each validator's arguments for a case, by its name.
    pub fn arguments(&self, options: &CaseOptions) -> BTreeMap<String, Vec<String>> {
        let arguments = |exported: &Exported| {
            let given = given_arguments(exported.validator, options, CaseFile::Input);
            // The judge itself passes on the solution's arguments.
            let own = given.strip_suffix(&options.arguments[..]).unwrap_or(given);
            let written = |word: &String| {
                if exported.needs_escapes {
                    escaped(word)
                } else {
                    word.clone()
                }
            };
            (exported.name.clone(), own.iter().map(written).collect())
        };
        self.0.iter().map(arguments).collect()
    }
}

fn escaped(word: &str) -> String {
    let escape = |byte: u8| match byte {
        b'!'..=b'~' if byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\0{byte:03o}"),
    };
    word.bytes().map(escape).collect()
}

pub fn add<'a>(
    export: &mut Export,
    validators: &'a [Validator],
    format: Option<&StatedFormat>,
) -> Result<InputValidators<'a>, Diagnostic> {
    let stem = |validator: &Validator| {
        let path = Path::new(&validator.helper.name);
        text::name(path.file_stem().unwrap_or_default())
    };
    let mut stems = Vec::from_iter(format.map(|_| "format".to_owned()));
    stems.extend(validators.iter().map(stem));
    let mut names = files::ordered_names(stems.iter().map(String::as_str)).into_iter();
    if let Some(stated) = format {
        add_format(export, stated, &names.next().unwrap_or_default())?;
    }
    let mut exported = Vec::new();
    for (validator, name) in validators.iter().zip(names) {
        let Validator {
            helper,
            valid,
            // `given_arguments` and `add_adapted` go by these.
            takes_path: _,
            is_from_flag: _,
        } = validator;
        let path = format!("{FOLDER}/{name}");
        let is_copied = *valid == [42] && matches!(helper.source, Source::Code(_));
        if let Some(script) = helper
            .source
            .path()
            .filter(|it| Validator::is_format_script(it))
        {
            let extension = text::name(script.extension().unwrap_or_default());
            let sources = program::sources(export, &helper.source, Role::Helper)?;
            let content = sources.files.into_values().next().unwrap_or_default();
            export.files.write(format!("{path}.{extension}"), content);
            continue;
        } else if is_copied {
            let sources = program::sources(export, &helper.source, Role::Helper)?;
            program::copy(export, sources, &path)?;
        } else {
            add_adapted(export, validator, &path)?;
        }
        exported.push(Exported {
            validator,
            name,
            needs_escapes: export.is_legacy() && !is_copied,
        });
    }
    if stems.is_empty() {
        let warning = Diagnostic::new("the package has no input validator, and Kattis needs one");
        export.warn(warning.help("add a validator or a format.txt"));
    }
    Ok(InputValidators(exported))
}

/// Adds a validator behind a script that exits with 42 if the input is valid.
fn add_adapted(export: &mut Export, validator: &Validator, path: &str) -> Result<(), Diagnostic> {
    let mut folder = Folder::default();
    let command = shell_words(&folder.add(export, &validator.helper, "program")?);
    let valid = Vec::from_iter(validator.valid.iter().map(i32::to_string)).join(" | ");
    let start = if export.is_legacy() { UNESCAPE } else { "" };
    let call = if validator.takes_path {
        format!("{SAVE_INPUT}{command} \"$input\" \"$@\" < \"$input\"")
    } else {
        format!("{command} \"$@\"")
    };
    let run = format!(
        "{start}{call}\ncode=$?\ncase $code in\n{valid}) exit 42 ;;\n126 | 127) exit $code ;;\nesac\nexit 43\n"
    );
    folder.finish(export, path, &run, "input validator");
    Ok(())
}

fn add_format(export: &mut Export, stated: &StatedFormat, name: &str) -> Result<(), Diagnostic> {
    let description = format_description::of(&Format::parse(&stated.notation)?);
    let (mut folder, path) = (Folder::default(), format!("{FOLDER}/{name}"));
    let command = folder.add_own("format", FORMAT_VALIDATOR, Some(description))?;
    let run = format!("exec {}\n", shell_words(&command));
    folder.finish(export, &path, &run, "input validator");
    let notation = format!("{}\n", stated.notation.trim_end());
    export.files.write(format!("{path}/format.txt"), notation);
    Ok(())
}
