//! Adds a program's own files. In a student's folder the code comes first, and the other files get
//! the room that is left.

use std::collections::HashSet;
use std::mem::take;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Gatherer, MAX_FILES, MAX_TOTAL_SIZE, Origin, too_large, unreadable};
use crate::build::clutter::{NODE_MODULES, is_attachment, is_ignored, is_library};
use crate::build::main_file;
use crate::exec::RealPath;
use crate::model::{Size, Trust, text};

/// A larger document or recording is copied only if the code names it.
const MAX_ATTACHMENT: Size = Size::mib(1);

impl Gatherer<'_> {
    /// Adds the program's own files, and then those that its package lays over them.
    pub(super) fn add_sources(&mut self, given_path: &Path) -> Result<(), String> {
        let mut sources = Vec::new();
        if self.program.is_dir() {
            sources = self.add_folder(&self.home.clone())?;
            if self.scope.whole.is_some() {
                self.set_part_apart(given_path, &mut sources)?;
            }
            let is_template = |source: &PathBuf| {
                main_file::is_ide_template(&self.files[&Origin::local(self.home.join(source))])
            };
            if !sources.iter().all(is_template) {
                sources.retain(|source| !is_template(source));
            }
            let entry = self
                .scope
                .entry
                .as_ref()
                .map(|entry| self.stage.part.join(entry));
            if let Some(entry) = entry.filter(|entry| sources.contains(entry)) {
                self.stage
                    .spare_sources
                    .extend(sources.extract_if(.., |source| *source != entry));
                self.stage.has_named_start = true;
            }
        } else {
            sources.extend(given_path.file_name().map(PathBuf::from));
            let origin = Origin::local(self.home.join(&sources[0]));
            self.add_file(origin, &self.program.clone(), true)?;
        }
        self.stage.main_candidates = match &self.packaging.entry {
            Some(entry) => vec![entry.clone()],
            None => main_file::candidates(&sources, &self.stage.part),
        };
        if let Some(overlay) = &self.packaging.overlay {
            let added = self.add_folder(overlay)?;
            sources.retain(|source| !added.contains(source));
            sources.extend(added);
        }
        self.stage.sources = sources;
        Ok(())
    }

    /// Leaves in `sources` only those of `part`. The others become spare sources.
    fn set_part_apart(&mut self, part: &Path, sources: &mut Vec<PathBuf>) -> Result<(), String> {
        let real = part.real_path().map_err(|cause| unreadable(part, &cause))?;
        let relative = real.strip_prefix(&self.home).unwrap_or(&real).to_owned();
        let mut own = vec![relative.clone()];
        if real.is_dir() {
            // The folder may be one that is skipped within another, such as `target`.
            own = self.add_folder_within(&self.home.clone(), &real)?;
            self.stage.part = relative;
        } else {
            // With --language, the file may have any extension.
            let allowed = self.allowed_file(&real).ok_or("this file is test data")?;
            let origin = Origin::local(real);
            self.extras.retain(|(extra, _)| *extra != relative);
            if !self.files.contains_key(&origin) {
                self.add_file(origin, &allowed, true)?;
            }
            self.stage.has_named_start = true;
        }
        sources.retain(|source| !own.contains(source));
        self.stage.spare_sources = std::mem::replace(sources, own);
        Ok(())
    }

    /// Adds the files under `folder` as if they lay in the program's folder. Returns the sources
    /// among them, relative to `folder`.
    fn add_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        self.add_folder_within(folder, folder)
    }

    /// As `add_folder`, for only the files under `inner`.
    fn add_folder_within(&mut self, folder: &Path, inner: &Path) -> Result<Vec<PathBuf>, String> {
        // The loader has checked the links in a folder that belongs to a package.
        let is_packaged =
            self.packaging.root.is_some() || self.packaging.overlay.as_deref() == Some(folder);
        let (is_untidy, ignore) = (self.is_untidy && !is_packaged, &self.scope.ignore);
        let is_kept = |entry: &DirEntry| {
            let path = entry.path();
            !(is_ignored(path)
                || is_untidy && entry.file_name() == NODE_MODULES
                || ignore.matches(path.strip_prefix(folder).unwrap_or(path)))
        };
        let walk = WalkDir::new(inner)
            .follow_links(is_packaged && !self.packaging.linked.is_empty())
            .min_depth(1)
            .sort_by_file_name();
        let mut sources = Vec::new();
        for entry in walk.into_iter().filter_entry(is_kept) {
            let entry = entry.map_err(|cause| unreadable(folder, &cause.into()))?;
            let path = entry.path();
            let relative = path.strip_prefix(folder).unwrap_or(path).to_owned();
            let Some(real) = self.allowed_file(path) else {
                let is_link = path.is_symlink() && !path.is_dir();
                if is_link && self.trust == Trust::Untrusted && !is_library(&relative) {
                    self.stage.foreign_links.insert(relative);
                }
                continue;
            };
            let is_source = self.language.is_source(path);
            let is_code = is_source || self.language.is_header(path);
            // A link to anything but code may lead to something huge, such as an interpreter.
            if !(real.starts_with(folder) || is_code || is_packaged) {
                continue;
            }
            let origin = Origin::local(self.home.join(&relative));
            if is_untidy && !is_code {
                self.extras.push((relative.clone(), real));
            } else if is_packaged || !self.files.contains_key(&origin) {
                self.add_file(origin, &real, is_code)?;
            }
            if is_source {
                sources.push(relative);
            }
        }
        Ok(sources)
    }

    /// Adds the files that the code names, which must fit, and then the others, smallest first.
    pub(super) fn add_extras(&mut self) -> Result<(), String> {
        if self.extras.is_empty() {
            return Ok(());
        }
        let mut words = HashSet::new();
        for origin in &self.code_files {
            let code = String::from_utf8_lossy(&self.files[origin]);
            words.extend(name_words(&code).map(str::to_owned));
        }
        let describe = |(relative, real): (PathBuf, PathBuf)| {
            let name = text::file_name(&relative);
            let is_unnamed = !name_words(&name).all(|word| words.contains(word));
            let size = real.metadata().map_or(0, |file| file.len());
            (is_unnamed, size, relative, real)
        };
        let mut extras = Vec::from_iter(take(&mut self.extras).into_iter().map(describe));
        extras.sort();
        extras.dedup();
        for (is_unnamed, size, relative, real) in extras {
            let origin = Origin::local(self.home.join(&relative));
            let is_clutter = is_unnamed && is_attachment(&relative);
            let fits = self.files.len() < MAX_FILES && self.total_bytes + size <= MAX_TOTAL_SIZE.0;
            if self.files.contains_key(&origin) || is_clutter && (size > MAX_ATTACHMENT.0 || !fits)
            {
                continue;
            } else if fits {
                self.add_file(origin, &real, false)?;
            } else if is_unnamed {
                self.stage.surplus.push(relative);
            } else {
                return Err(too_large());
            }
        }
        Ok(())
    }
}

/// The words of `text`, with a file's name and its extension as one word.
fn name_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|char: char| !char.is_alphanumeric() && !"._-".contains(char));
    words.filter(|word| !word.is_empty())
}
