//! Builds a text as a judge would: as the only file, with none of the user's folders or macros.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use toml::Table;

use crate::build::builder::Builder;
use crate::build::cargo::{self, package::MANIFEST};
use crate::build::error::BuildResult;
use crate::build::options::{Options, Role};
use crate::exec::Scratch;
use crate::model::{Code, Diagnostic, Language, Languages, Macros, Packaging, Scope};

/// The options that point to the user's files. Each takes a value, in the same word or the next.
const FOLDER_OPTIONS: [&str; 5] = ["-I", "-isystem", "-iquote", "-idirafter", "--extern"];
/// The options that change what a source means, and that a judge does not have.
const MEANING_OPTIONS: [&str; 5] = ["-D", "-U", "--cfg", "-include", "-imacros"];
/// Most judges define this macro, and programs test it to leave out what they use at home.
const JUDGE_MACRO: &str = "-DONLINE_JUDGE";

pub struct Alone<'a> {
    pub language: Language,
    /// The user's `MEANING_OPTIONS`, each with its value.
    left_out: Vec<(&'static str, String)>,
    builder: &'a Builder<'a>,
}

impl<'a> Alone<'a> {
    pub fn new(language: &Language, builder: &'a Builder<'a>) -> Self {
        let (mut language, mut left_out) = (language.clone(), Vec::new());
        language.include_variables.clear();
        if !language.headers.is_empty() || language.is_source(Path::new("main.rs")) {
            take_options(&mut language.flags, &FOLDER_OPTIONS);
            // A relative folder in `compile` is part of the copy, which holds only the bundle. With
            // the same command, the build can share a precompiled header with the others.
            let folders = take_options(&mut language.compile.clone(), &FOLDER_OPTIONS);
            if folders
                .iter()
                .any(|(_, folder)| folder.contains(['/', '\\']))
            {
                take_options(&mut language.compile, &FOLDER_OPTIONS);
            }
            for words in [&mut language.compile, &mut language.flags] {
                left_out.extend(take_options(words, &MEANING_OPTIONS));
                // A compiler has more warnings for the main file than for a header.
                words.retain(|word| !word.starts_with("-Werror"));
            }
        }
        if !language.headers.is_empty() {
            let written = builder.options.macros.defined.iter();
            let mut present = Vec::from_iter(written.map(|define| format!("-D{define}")));
            present.push(JUDGE_MACRO.into());
            left_out.retain(|(option, value)| !present.contains(&format!("{option}{value}")));
            language.flags.push(JUDGE_MACRO.into());
        }
        Self {
            language,
            left_out,
            builder,
        }
    }

    /// Names the user's flags that `text` is built without, if they may matter to it.
    pub fn describe_left_out(&self, text: &[u8]) -> Option<String> {
        let matters = |(option, value): &&(&str, String)| {
            let name = value.split('=').next().unwrap_or_default();
            option.starts_with("-i") || memchr::memmem::find(text, name.as_bytes()).is_some()
        };
        let shown = |(option, value): &(&str, String)| {
            format!("{option}{}{value}", if option.len() > 2 { " " } else { "" })
        };
        let flags = Vec::from_iter(self.left_out.iter().filter(matters).map(shown));
        (!flags.is_empty()).then(|| format!("without your {}", flags.join(" ")))
    }

    /// Builds `text` under the file name of `path`.
    pub fn build(&self, path: &Path, text: &[u8]) -> BuildResult {
        self.build_as(self.language.clone(), path, text)
    }

    pub fn build_as(&self, language: Language, path: &Path, text: &[u8]) -> BuildResult {
        let folder = Scratch::new().map_err(cannot_write)?;
        let file = folder.path().join(path.file_name().unwrap_or_default());
        fs::write(&file, text).map_err(cannot_write)?;
        let code = code(file, &language.name);
        let languages = Languages(vec![language]);
        let macros = Macros::default();
        let builder = Builder::new(Options {
            languages: &languages,
            macros: &macros,
            ..self.builder.options.clone()
        });
        builder.build(&code, Role::Solution, &mut None)
    }

    /// Builds `text` as the only source of the package with this `manifest`. The versions of its
    /// dependencies come from `lock_file`, if that exists.
    pub fn build_package(&self, manifest: &Table, lock_file: &Path, text: &[u8]) -> BuildResult {
        let (manifest, versions) = (manifest.to_string(), fs::read(lock_file).ok());
        // With the same folder for the same dependencies, those are not built again.
        let key = blake3::hash(format!("bundle {manifest} {versions:?}").as_bytes());
        let write = || -> io::Result<(PathBuf, File)> {
            let folder = self.builder.options.cache.shared_folder(&key)?;
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            fs::create_dir_all(folder.join("src"))?;
            fs::write(folder.join("src/main.rs"), text)?;
            fs::write(folder.join(MANIFEST), &manifest)?;
            if let Some(versions) = &versions {
                fs::write(
                    folder.join(lock_file.file_name().unwrap_or_default()),
                    versions,
                )?;
            }
            Ok((folder, lock))
        };
        let (folder, _lock) = write().map_err(cannot_write)?;
        cargo::build_own(
            &code(folder, "cargo"),
            Role::Solution,
            self.builder,
            &mut None,
        )
    }
}

fn code(path: PathBuf, language: &str) -> Code {
    Code {
        path,
        language: language.to_owned(),
        include_dirs: Vec::new(),
        packaging: Packaging::default(),
        scope: Scope::default(),
        driver: None,
    }
}

fn cannot_write(cause: io::Error) -> Diagnostic {
    Diagnostic::io("cannot write the bundle in order to build it", &cause)
        .help("the cache (GRADER_CACHE) and the temporary folder (TMPDIR) must be writable")
}

/// Removes each of `options` from `words`, and returns them with their values.
pub fn take_options(
    words: &mut Vec<String>,
    options: &[&'static str],
) -> Vec<(&'static str, String)> {
    let (mut taken, mut all) = (Vec::new(), std::mem::take(words).into_iter());
    while let Some(word) = all.next() {
        match options.iter().find(|option| word.starts_with(**option)) {
            Some(&option) if word == option => {
                taken.extend(all.next().map(|value| (option, value)))
            }
            Some(&option) => taken.push((
                option,
                word[option.len()..].trim_start_matches('=').to_owned(),
            )),
            None => words.push(word),
        }
    }
    taken
}
