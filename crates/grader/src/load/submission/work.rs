//! A tidy copy of a submission, in the cache: its zips are unpacked, and its files have their own names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::copier::{Copier, is_zip};
use crate::build;
use crate::load::discover::archive;
use crate::load::discover::detect_program::ProgramDetector;
use crate::model::{Source, has_extension_in_any_case, text};
use crate::support::cache::Cache;
use crate::support::{hash, text_file};

/// The folder of a cache entry that holds the copy.
const COPY: &str = "submission";
const OTHER_ARCHIVES: &[&str] = &["gz", "tgz", "tar", "xz", "bz2", "rar", "7z"];
/// How much of a source is searched for the names of other files.
const MAX_SEARCHED: u64 = 256 << 10;
const IMPORT_WORDS: [&str; 6] = ["import", "include", "require", "from", "mod", "use"];

/// What is known about a submission's files before they are copied.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub detector: ProgramDetector<'a>,
    pub ignores: &'a dyn Fn(&Path) -> bool,
    /// Whether a file's name, without its extension, is that of a problem.
    pub is_problem: &'a dyn Fn(&str) -> bool,
    pub is_from_canvas: bool,
}

impl Rules<'_> {
    pub fn is_source(&self, file: &Path) -> bool {
        self.detector.is_source(file)
    }

    pub fn is_code(&self, file: &Path) -> bool {
        let mut languages = self.detector.languages.0.iter();
        self.is_source(file) || languages.any(|language| language.is_header(file))
    }

    pub(super) fn names_problem(&self, name: &str) -> bool {
        (self.is_problem)(name.split('.').next().unwrap_or(name))
    }
}

pub struct Work {
    pub folder: PathBuf,
    /// All the files, by their paths within `folder`.
    pub files: Vec<PathBuf>,
    /// The archives that were not unpacked, each with the reason.
    pub unopened: Vec<(PathBuf, String)>,
    /// Why the files that will be graded may not be those that the student meant.
    pub doubts: Vec<String>,
}

impl Work {
    /// `fill` copies the files. Equal submissions share one copy.
    pub fn new(
        rules: &Rules,
        cache: &Cache,
        fill: impl FnOnce(&mut Copier) -> io::Result<()>,
    ) -> io::Result<Self> {
        let draft = cache.draft()?;
        let folder = draft.path().join(COPY);
        fs::create_dir(&folder)?;
        let mut copier = Copier::new(&folder, rules.ignores);
        fill(&mut copier)?;
        let (links, unopened) = (copier.links, copier.unopened);
        let mut work = Self {
            files: list(&folder)?,
            folder,
            unopened,
            doubts: Vec::new(),
        };
        work.restore_names(rules)?;
        archive::make_links(&links, &work.folder)?;
        work.files = list(&work.folder)?;
        let others = work.files.iter().filter(|file| is_other_archive(file));
        let why = "only zips are unpacked";
        work.unopened
            .extend(others.map(|file| (file.clone(), why.to_owned())));
        let mut key = blake3::Hasher::new();
        for file in &work.files {
            let content = hash::content_hash(&work.folder.join(file));
            key.update(format!("{file:?} {content:?}\n").as_bytes());
        }
        key.update(format!("{COPY} {links:?}").as_bytes());
        work.folder = cache.commit(draft, &key.finalize())?.join(COPY);
        Ok(work)
    }

    /// The sources and headers that the student wrote.
    pub fn code<'w>(&'w self, rules: &Rules) -> impl Iterator<Item = &'w PathBuf> {
        let is_installed = |file: &Path| file.iter().any(|name| name == build::NODE_MODULES);
        self.files
            .iter()
            .filter(move |file| rules.is_code(file) && !is_installed(file))
    }

    pub fn content(&self, file: &Path) -> Vec<u8> {
        let start = text_file::read_start(&self.folder.join(file), MAX_SEARCHED);
        text_file::clean(&start.unwrap_or_default())
    }

    pub fn text(&self, file: &Path) -> String {
        String::from_utf8_lossy(&self.content(file)).into_owned()
    }

    /// The other files that seem to import `source`, or its header.
    pub fn users_of<'w>(
        &'w self,
        source: &Path,
        rules: &Rules,
    ) -> impl Iterator<Item = &'w PathBuf> {
        let stem = text::name(source.file_stem().unwrap_or_default());
        let language = rules.detector.languages.for_file(source);
        // In Java and Go, the files of a package use each other without an import.
        let is_seen_anyway = !stem.eq_ignore_ascii_case("main")
            && language.is_some_and(|it| it.imports.iter().all(|word| word == "*"));
        let names_it = move |line: &str| {
            let words = line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
            let has_import = || words.clone().any(|word| IMPORT_WORDS.contains(&word));
            words.clone().any(|word| word == stem) && (is_seen_anyway || has_import())
        };
        self.code(rules).filter(move |file| {
            file.file_stem() != source.file_stem() && self.text(file).lines().any(&names_it)
        })
    }

    /// The program at `part`, which is a file or a folder of the copy. The user knows it as `shown`.
    pub fn source(&self, part: &Path, rules: &Rules, shown: &Path) -> Source {
        let (part, whole) = (self.innermost(part, rules), self.only_folder());
        let part = if part.starts_with(&whole) {
            part
        } else {
            whole.clone()
        };
        let [part, whole] =
            [part, whole].map(|path| PathBuf::from_iter(self.folder.join(path).iter()));
        match rules.detector.identify_part(&part, &whole, shown) {
            Source::Refused { why, fix, .. } => Source::Refused {
                path: shown.to_owned(),
                why,
                fix,
            },
            source => source,
        }
    }

    /// The innermost folder that holds every file.
    fn only_folder(&self) -> PathBuf {
        let first = self.files.first().and_then(|file| file.parent());
        let mut folders = first.unwrap_or(Path::new("")).ancestors();
        let holds_all = |folder: &&Path| self.files.iter().all(|file| file.starts_with(folder));
        folders.find(holds_all).unwrap_or(Path::new("")).to_owned()
    }

    /// The innermost zip in `part` that has all of its code, or else `part`. Students also send
    /// some files twice, in the zip and beside it.
    pub fn innermost(&self, part: &Path, rules: &Rules) -> PathBuf {
        let code = Vec::from_iter(self.code(rules).filter(|file| file.starts_with(part)));
        let zips = code.iter().flat_map(|file| file.ancestors().skip(1));
        let zips = BTreeSet::from_iter(zips.filter(|it| is_zip(it) && it.starts_with(part)));
        let has_all = |zip: &&Path| {
            let (inside, outside): (Vec<&PathBuf>, Vec<_>) =
                code.iter().partition(|it| it.starts_with(zip));
            outside
                .iter()
                .all(|file| inside.iter().any(|twin| self.are_twins(file, twin)))
        };
        let zip = zips
            .into_iter()
            .filter(has_all)
            .max_by_key(|zip| zip.iter().count());
        zip.unwrap_or(part).to_owned()
    }

    pub fn are_twins(&self, a: &Path, b: &Path) -> bool {
        let hash = |file| hash::content_hash(&self.folder.join(file));
        a.file_name() == b.file_name() && hash(a) == hash(b)
    }
}

/// Whether `file` is an archive of a kind that is not unpacked.
pub fn is_other_archive(file: &Path) -> bool {
    has_extension_in_any_case(file, OTHER_ARCHIVES)
}

/// The files under `folder`. Empty folders are removed.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .contents_first(true)
    {
        let entry = entry?;
        if entry.file_type().is_dir() {
            // Only an empty folder can be removed so.
            let _ = fs::remove_dir(entry.path());
        } else {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}
