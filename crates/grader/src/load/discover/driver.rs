//! Lists the files of a driver that is given as a file or a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::walk;
use crate::build::is_ignored;
use crate::model::{Driver, Languages, text};

/// What a driver calls the solution.
const MODULE: &str = "solution";

pub fn at(path: &Path, languages: &Languages) -> Driver {
    let files = if path.is_dir() {
        in_folder(path)
    } else {
        with_headers(path, languages)
    };
    Driver {
        path: path.to_owned(),
        files,
        module: MODULE.to_owned(),
    }
}

fn in_folder(folder: &Path) -> BTreeMap<PathBuf, PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    let entries = entries.filter_entry(|own| !walk::is_junk(own.path()) && !is_ignored(own.path()));
    let files = entries.flatten().filter(|entry| entry.path().is_file());
    let named = |path: PathBuf| Some((path.strip_prefix(folder).ok()?.to_owned(), path));
    files.filter_map(|file| named(file.into_path())).collect()
}

/// A single source, and the headers beside it that it includes.
fn with_headers(source: &Path, languages: &Languages) -> BTreeMap<PathBuf, PathBuf> {
    let language = languages.for_file(source);
    let mut headers = walk::children(&source.with_file_name(""));
    headers.retain(|file| language.is_some_and(|own| own.is_header(file)));
    let (mut files, mut pending) = (BTreeMap::new(), vec![source.to_owned()]);
    while let Some(file) = pending.pop() {
        if file.is_file() {
            let code = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
            let is_named =
                |header: &mut PathBuf| code.contains(&format!("\"{}\"", text::file_name(header)));
            pending.extend(headers.extract_if(.., is_named));
            files.insert(file.file_name().unwrap_or_default().into(), file);
        }
    }
    files
}
