//! A program's sources in a form that another machine can build, with nothing but these files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::builder::Builder;
use super::bundle::bundle;
use super::cargo::Binary;
use super::error::BuildResult;
use super::gather;
use super::options::Role;
use super::stage::INCLUDE;
use crate::model::{Diagnostic, Language, Source, text};
use crate::support::text_file;

pub struct Standalone<'a> {
    pub language: &'a Language,
    /// The content of each file, by its path with `/` between the parts.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that a compiler is given.
    pub compiled: Vec<String>,
    /// The file that starts the program, if that is clear.
    pub main: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Standalone<'a> {
    fn of_file(language: &'a Language, name: String, content: Vec<u8>) -> Self {
        Self {
            language,
            files: [(name.clone(), content)].into(),
            compiled: vec![name.clone()],
            main: Some(name),
            warnings: Vec::new(),
        }
    }
}

/// The program's own files, without those of a driver or of a package's `include/`. It is bundled
/// if it is a crate, or if a plain compiler call in one folder would not find its parts.
pub fn standalone<'a>(
    source: &Source,
    role: Role,
    builder: &Builder<'a>,
) -> BuildResult<Standalone<'a>> {
    let Source::Code(given) = source else {
        return bundled(source, builder.language_named("rust")?, builder);
    };
    let language = match builder.language_named(&given.language) {
        Err(_) if role == Role::Solution && given.path.is_file() => return as_it_is(&given.path),
        language => language?,
    };
    let is_rust = language.is_source(Path::new("main.rs"));
    if is_rust && (language.manifest.is_some() || Binary::find(&given.path)?.is_some()) {
        return bundled(source, builder.language_named("rust")?, builder);
    }
    let mut code = given.clone();
    let is_whole = code.driver.take().is_none() & code.packaging.overlay.take().is_none();
    if !is_whole {
        code.packaging.entry = None;
    }
    let stage = gather::stage(&code, language, role, &builder.options)?;
    let name = |path: &Path| text::relative(path, Path::new(""));
    let mut files = BTreeMap::new();
    for (path, content) in &stage.files {
        let inner = path.strip_prefix(&stage.home);
        if let Ok(inner) = inner.or_else(|_| path.strip_prefix(INCLUDE)) {
            files.insert(name(inner), content.clone());
        }
    }
    let is_complete = files.len() == stage.files.len();
    let is_flat = is_complete && !files.keys().any(|name| name.contains('/'));
    let needs_bundle = match role {
        _ if is_rust => stage.files.len() > 1,
        _ if language.headers.is_empty() || stage.sources.len() > 1 => false,
        Role::Solution => stage.files.len() > 1,
        Role::Helper => !is_flat,
    };
    if needs_bundle && is_whole {
        return bundled(source, language, builder);
    }
    if !is_complete {
        let error = Diagnostic::new("this program uses files from outside its folder");
        return Err(error.path(&code.path).help("move them into it").into());
    }
    Ok(Standalone {
        language,
        files,
        compiled: stage.sources.iter().map(|path| name(path)).collect(),
        main: stage.main().map(|path| name(path)),
        warnings: Vec::new(),
    })
}

/// A file in a language that is not defined here, and that the other machine may know.
fn as_it_is(path: &Path) -> BuildResult<Standalone<'static>> {
    static UNKNOWN: LazyLock<Language> = LazyLock::new(Language::default);
    let content = fs::read(path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
    let name = text::file_name(path);
    Ok(Standalone::of_file(
        &UNKNOWN,
        name,
        text_file::clean(&content),
    ))
}

fn bundled<'a>(
    source: &Source,
    language: &'a Language,
    builder: &Builder,
) -> BuildResult<Standalone<'a>> {
    let bundle = bundle(source, builder)?;
    let stem = source.path().and_then(Path::file_stem).unwrap_or_default();
    let extension = language.extensions.first().map_or("", String::as_str);
    let name = format!("{}.{extension}", text::name(stem));
    Ok(Standalone {
        warnings: bundle.warnings,
        ..Standalone::of_file(language, name, bundle.text)
    })
}
