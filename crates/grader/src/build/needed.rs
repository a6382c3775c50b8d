//! Finds the sources and the headers that some sources need, among the files of a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::c_tokens::Token;
use super::gather::normalize;
use super::outline::{self, Outline};
use super::stage::{INCLUDE, Stage};
use crate::model::{Language, text};
use crate::support::least::keep_least;

/// The folders in which the built-in commands look for a header.
const USUAL_FOLDERS: [&str; 2] = ["", "include"];

/// `roots`, and the sources of `pool` that must be compiled with them.
pub fn sources(
    language: &Language,
    stage: &Stage,
    roots: &[PathBuf],
    pool: &[PathBuf],
) -> Vec<PathBuf> {
    if language.uses("{main}") {
        let mut reached = imported(stage, roots);
        reached.retain(|file| roots.contains(file) || pool.contains(file));
        return reached;
    }
    let outline = |file: &Path| Outline::of(stage.content(file), language);
    let mut pool = BTreeMap::from_iter(pool.iter().map(|source| (source, outline(source))));
    pool.retain(|source, _| !roots.contains(source));
    let (mut chosen, mut done) = (roots.to_vec(), 0);
    let mut defined = BTreeSet::from_iter(roots.iter().flat_map(|root| outline(root).defines));
    let mut included = BTreeSet::new();
    while let Some(source) = chosen.get(done).cloned() {
        done += 1;
        let headers = Headers::of(language, stage, std::slice::from_ref(&source)).files;
        let mut wanted = outline(&source).mentions;
        for header in &headers {
            let Outline {
                defines, mentions, ..
            } = outline(header);
            wanted.extend(mentions);
            defined.extend(defines);
            pool.remove(header);
        }
        let mut found = Vec::new();
        for name in wanted.difference(&defined) {
            let definers = pool.iter().filter(|(_, own)| own.defines.contains(name));
            let mut definers = nearest(stage, &source, definers.map(|(file, _)| *file));
            // Beside a driver, a header's namesake may be only the template that was handed out.
            if !stage.is_private(&source) {
                keep_least(&mut definers, |file| {
                    !headers
                        .iter()
                        .any(|own| own.file_stem() == file.file_stem())
                });
            }
            found.extend(definers);
        }
        // What a header declares may be no function, so its namesake is taken too.
        for header in &headers {
            let is_new = |own: &Outline| own.defines.is_disjoint(&defined);
            let namesakes = pool
                .iter()
                .filter(|(file, own)| file.file_stem() == header.file_stem() && is_new(own));
            found.extend(nearest(stage, &source, namesakes.map(|(file, _)| *file)));
        }
        for file in found {
            if let Some(outline) = pool.remove(file) {
                defined.extend(outline.defines);
                chosen.push(file.clone());
            }
        }
        included.extend(headers);
    }
    chosen.retain(|source| !included.contains(source));
    chosen
}

/// `roots`, and the files that they import, directly or not.
pub fn imported(stage: &Stage, roots: &[PathBuf]) -> Vec<PathBuf> {
    let (mut reached, mut done) = (roots.to_vec(), 0);
    let mut seen = BTreeSet::from_iter(roots);
    while let Some(file) = reached.get(done) {
        let imports = stage.imports.get(file).into_iter().flatten();
        reached.extend(imports.filter(|import| seen.insert(import)).cloned());
        done += 1;
    }
    reached
}

/// Those of `files` that `user` most likely means. To a driver, every folder is as near as another.
fn nearest<'a>(
    stage: &Stage,
    user: &Path,
    files: impl Iterator<Item = &'a PathBuf>,
) -> Vec<&'a PathBuf> {
    let mut files = Vec::from_iter(files);
    keep_least(&mut files, |file| {
        let steps = if stage.is_private(user) {
            0
        } else {
            distance(user, file)
        };
        (
            !file.starts_with(&stage.part),
            stage.is_auxiliary(file),
            steps,
        )
    });
    files
}

/// How many steps up and down lead from one file to another.
fn distance(from: &Path, to: &Path) -> usize {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().count() + to.iter().count() - 2 * shared
}

/// What some sources in C or C++ include from their own folder, directly or not.
#[derive(Default)]
pub struct Headers {
    pub files: BTreeSet<PathBuf>,
    /// The flags that let the compiler find them.
    pub flags: Vec<String>,
    /// The names in quotes that no file of the program has.
    pub missing: BTreeSet<PathBuf>,
}

impl Headers {
    pub fn of(language: &Language, stage: &Stage, sources: &[PathBuf]) -> Self {
        let mut headers = Self::default();
        let mut pending = Vec::from_iter(
            sources
                .iter()
                .filter(|_| !language.headers.is_empty())
                .cloned(),
        );
        while let Some(file) = pending.pop() {
            for (name, is_quoted) in included_names(stage.content(&file)) {
                match headers.find(stage, &file, &name) {
                    Some(header) if headers.files.insert(header.clone()) => pending.push(header),
                    None if is_quoted => _ = headers.missing.insert(name),
                    _ => {}
                }
            }
        }
        headers
    }

    fn find(&mut self, stage: &Stage, includer: &Path, name: &Path) -> Option<PathBuf> {
        let beside = normalize(&includer.with_file_name("").join(name));
        if stage.has(&beside) {
            return Some(beside);
        } else if stage.files.contains_key(&Path::new(INCLUDE).join(name)) {
            return None;
        }
        let usual = USUAL_FOLDERS.map(|folder| Path::new(folder).join(name));
        let found = stage
            .local_files()
            .filter(|file| file.ends_with(name) && !stage.is_private(file));
        let best = found.min_by_key(|file| {
            let is_usual = usual.iter().any(|path| path == file);
            (
                !file.starts_with(&stage.part),
                !is_usual,
                distance(includer, file),
            )
        })?;
        if usual.iter().all(|path| path != best) {
            // The usual folders may have another problem's header of that name.
            let is_shadowed = usual.iter().any(|path| stage.has(path));
            let option = if is_shadowed { "-iquote" } else { "-idirafter" };
            let folder = best.ancestors().nth(name.iter().count())?;
            let flag = format!("{option}./{}", text::relative(folder, Path::new("")));
            if !self.flags.contains(&flag) {
                self.flags.push(flag);
            }
        }
        Some(best.to_owned())
    }
}

/// The name in each `#include` of `code`, and whether it is in quotes.
fn included_names(code: &[u8]) -> Vec<(PathBuf, bool)> {
    let name = |line: &Vec<Token>| match &line[..] {
        [hash, word, name] if hash.text == "#" && word.text == "include" => {
            let path = PathBuf::from(name.text.trim_matches(['"', '<', '>']));
            (path.is_relative() && path.file_name().is_some())
                .then_some((path, name.text.starts_with('"')))
        }
        _ => None,
    };
    outline::lines(code).iter().filter_map(name).collect()
}
