//! Finds the local headers of a C or C++ program, in the order in which the compiler looks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::file::{Directive, File};
use crate::build::error::BuildResult;
use crate::exec::RealPath;

/// The folders of the headers that come with a compiler or with the system.
const STANDARD_FOLDERS: [&str; 9] = [
    "bits",
    "debug",
    "experimental",
    "ext",
    "linux",
    "parallel",
    "sys",
    "tr1",
    "tr2",
];
/// Where people install libraries. The compiler here finds them, and the judge's may not.
const INSTALLED: &str = "/usr/local/include";

/// Where headers are looked for, besides the folder of the file that names them.
pub struct SearchPath<'a> {
    pub include_dirs: &'a [PathBuf],
    /// The program's folder. It and its `include` folder come after the system's headers.
    pub home: &'a Path,
    /// Tells whether the compiler has a header of this name.
    pub is_system_header: &'a mut dyn FnMut(&str) -> BuildResult<bool>,
}

pub struct Headers {
    /// The source, and then each header that some `#include` may reach.
    pub files: Vec<File>,
    /// For a file's index and a header's name in that file, the header's index.
    found: BTreeMap<(usize, String), usize>,
    /// The headers that were not found, and that a judge may lack, as their lines name them.
    pub foreign: BTreeSet<String>,
}

impl Headers {
    pub fn read(source: &Path, search: &mut SearchPath) -> BuildResult<Self> {
        let real = |path: &Path| path.real_path().unwrap_or(path.to_owned());
        let (mut files, mut found, mut foreign) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
        let mut paths = vec![source.to_owned()];
        let mut indices = BTreeMap::from([(real(source), 0)]);
        while let Some(path) = paths.get(files.len()) {
            let file = File::read(path, !files.is_empty())?;
            for (directive, _) in &file.directives {
                let (Directive::Include(name) | Directive::HasInclude(name)) = directive else {
                    continue;
                };
                if let Some(header) = search.find(name, &file.path)? {
                    let index = indices.entry(real(&header)).or_insert_with(|| {
                        paths.push(header);
                        paths.len() - 1
                    });
                    found.insert((files.len(), name.clone()), *index);
                } else if may_be_missed(directive, name) && !search.is_standard(name)? {
                    foreign.insert(name.clone());
                }
            }
            files.push(file);
        }
        Ok(Self {
            files,
            found,
            foreign,
        })
    }

    /// The index of the local header that `name` stands for in the file `includer`.
    pub fn find(&self, includer: usize, name: &str) -> Option<usize> {
        self.found.get(&(includer, name.to_owned())).copied()
    }

    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        let all = self.files.iter().flat_map(|file| &file.directives);
        all.map(|(directive, _)| directive)
    }
}

impl SearchPath<'_> {
    /// `written` has its quotes or angle brackets. Anything else is a macro, and is not followed.
    fn find(&mut self, written: &str, includer: &Path) -> BuildResult<Option<PathBuf>> {
        let Some((name, is_quoted)) = unwrap_name(written) else {
            return Ok(None);
        };
        let beside = is_quoted.then(|| includer.with_file_name(name));
        let in_libraries = self.include_dirs.iter().map(|folder| folder.join(name));
        let mut early = beside.into_iter().chain(in_libraries);
        if let Some(header) = early.find(|path| path.is_file()) {
            return Ok(Some(header));
        }
        let late = [self.home.join(name), self.home.join("include").join(name)];
        match late.into_iter().find(|path| path.is_file()) {
            Some(header) if !(self.is_system_header)(name)? => Ok(Some(header)),
            _ => Ok(None),
        }
    }

    /// Whether every judge can be expected to have the header `written`, which is not a local one.
    fn is_standard(&mut self, written: &str) -> BuildResult<bool> {
        let Some((name, is_quoted)) = unwrap_name(written) else {
            return Ok(false);
        };
        match name.split_once('/') {
            Some((folder, _)) => Ok(STANDARD_FOLDERS.contains(&folder)),
            None if Path::new(INSTALLED).join(name).is_file() => Ok(false),
            None => Ok(!is_quoted || (self.is_system_header)(name)?),
        }
    }
}

/// Whether the bundle may go wrong for lack of the header `name`, which was not found. A test for a
/// header fails on the judge as it does here, unless a macro hides the name of a local one.
fn may_be_missed(directive: &Directive, name: &str) -> bool {
    matches!(directive, Directive::Include(_)) || unwrap_name(name).is_none()
}

/// The name in `"name"` or `<name>`, and whether it is in quotes.
fn unwrap_name(written: &str) -> Option<(&str, bool)> {
    let between = |open, close| written.strip_prefix(open)?.strip_suffix(close);
    let quoted = between('"', '"');
    Some((quoted.or(between('<', '>'))?, quoted.is_some()))
}
