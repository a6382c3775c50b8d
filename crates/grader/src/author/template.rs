//! Chooses the language of a new solution, and reads the source that it starts as.

use std::fs;
use std::path::Path;

use crate::build::toolchain::Toolchain;
use crate::load::{Config, PersonalFile, SmallTextFile};
use crate::model::{Diagnostic, Language, Template};

/// If nothing else decides, a new solution is in the first of these languages that is installed.
const DEFAULT_LANGUAGES: [&str; 3] = ["cpp", "python", "rust"];

pub struct NewSolution {
    pub extension: String,
    pub source: String,
}

impl NewSolution {
    /// `name` is the name of a language that has a template, or one of its file extensions.
    pub fn choose(
        root: &Path,
        personal: Option<&PersonalFile>,
        name: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let config = Config::with_personal(Some(root), personal);
        let config = config.map_err(|mut errors| errors.swap_remove(0))?;
        let name = name.unwrap_or_else(|| default_language(&config)).to_owned();
        let offered = config.languages.0.iter();
        let offered = Vec::from_iter(offered.filter_map(|own| Some((own, own.template.as_ref()?))));
        let by_name = offered.iter().find(|(language, _)| language.name == name);
        let by_extension = offered
            .iter()
            .find(|(language, _)| language.extensions.contains(&name));
        let Some((language, template)) = by_name.or(by_extension) else {
            let names =
                Vec::from_iter(offered.iter().map(|(language, _)| &*language.name)).join(", ");
            let help = format!(
                "choose one of {names} with --language or `template_language`, or set `template_file` under [languages.{name}]"
            );
            return Err(Diagnostic::new(format!("there is no template for `{name}`")).help(help));
        };
        let source = read_template(template, language)?;
        let extension = language.extensions.first().cloned().unwrap_or_default();
        Ok(Self { extension, source })
    }
}

/// The language that the settings name, or else the only one that they give a `template_file`.
fn default_language(config: &Config) -> &str {
    let has_file = |language: &&Language| matches!(language.template, Some(Template::File(_)));
    let with_file = Vec::from_iter(config.languages.0.iter().filter(has_file));
    let is_installed = |name: &&str| {
        let language = config.languages.named(name);
        language.is_some_and(|language| Toolchain::find(language).is_ok())
    };
    match (&config.template_language, &with_file[..]) {
        (Some(name), _) => name,
        (None, [only]) => &only.name,
        _ => DEFAULT_LANGUAGES
            .into_iter()
            .find(is_installed)
            .unwrap_or(DEFAULT_LANGUAGES[0]),
    }
}

/// Whether `file` is exactly what a new solution in `language` starts as.
pub fn is_unchanged(file: &Path, language: &Language) -> bool {
    let template = language.template.as_ref();
    let source = template.and_then(|template| read_template(template, language).ok());
    // A link may lead to the template itself, or to the user's work elsewhere.
    file.symlink_metadata().is_ok_and(|file| file.is_file())
        && source.is_some_and(|source| fs::read(file).is_ok_and(|own| own == source.as_bytes()))
}

fn read_template(template: &Template, language: &Language) -> Result<String, Diagnostic> {
    let path = match template {
        Template::Text(text) => return Ok(text.clone()),
        Template::File(path) => path,
    };
    if !path.is_file() {
        let name = &language.name;
        let error = Diagnostic::new(format!("the template for {name} is not a file")).path(path);
        return Err(error.help(format!(
            "create it, or correct `template_file` under [languages.{name}]"
        )));
    }
    Ok(SmallTextFile::read(path)?.source)
}
