//! Keeps the whole output and stderr of failed cases in the cache, for the user to open.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use walkdir::WalkDir;

use crate::judge::case_context::CaseContext;
use crate::judge::check::capture::Capture;
use crate::judge::run::recording::Recording;
use crate::judge::run::spec::PassResult;
use crate::model::{Program, SavedFile, Size, Source, Streams, text};

const MAX_PER_RUN: Size = Size::mib(1024);
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const OUTPUT: &str = ".output";
const STDERR: &str = ".stderr";
const DIALOGUE: &str = ".dialogue";
/// Only files with these suffixes are ours to remove, wherever `$GRADER_CACHE` points.
const SUFFIXES: [&str; 3] = [OUTPUT, STDERR, DIALOGUE];
/// About how much of a recording is copied at once.
const PIECE: u64 = 32 << 10;

/// The solution and the case whose output is saved.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub source: &'a Source,
    pub program: &'a Program,
    pub context: CaseContext<'a>,
}

pub struct SavedOutputs {
    folder: Option<PathBuf>,
    saved_bytes: AtomicU64,
    old_removed: Once,
}

impl SavedOutputs {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("outputs")),
            saved_bytes: AtomicU64::new(0),
            old_removed: Once::new(),
        }
    }

    /// Removes every saved output, and returns the space that this freed.
    pub fn clear(&self) -> Size {
        self.folder
            .as_deref()
            .map_or(Size(0), |outputs| remove_older(outputs, Duration::ZERO))
    }

    /// Saves all that `pass` printed, in place of the files from the case's last run.
    pub fn save_all(&self, owner: Owner, pass: &mut PassResult) -> Streams {
        let save_output = |output: &mut Capture| {
            self.save(owner, OUTPUT, |file| {
                io::copy(
                    &mut BufReader::with_capacity(256 << 10, output.rewound()),
                    file,
                )
                .map(drop)
            })
        };
        let save_recording = |suffix, recording: Option<&mut Recording>| {
            let recording = recording.filter(|recording| !recording.is_empty())?;
            Some(self.save(owner, suffix, |file| {
                copy_shortened(recording.reader()?, owner.program, file)
            }))
        };
        Streams {
            output: pass
                .output
                .as_mut()
                .filter(|output| output.length() > 0)
                .map(save_output),
            stderr: save_recording(STDERR, Some(&mut pass.whole_stderr)),
            dialogue: save_recording(DIALOGUE, pass.whole_dialogue.as_mut()),
        }
    }

    fn save(
        &self,
        owner: Owner,
        suffix: &str,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> SavedFile {
        let Some(outputs) = &self.folder else {
            return Err("there is no cache folder; set GRADER_CACHE".to_owned());
        };
        if self.saved_bytes.load(Ordering::Relaxed) > MAX_PER_RUN.0 {
            return Err(format!("this run has already kept {MAX_PER_RUN}"));
        }
        self.old_removed
            .call_once(|| _ = remove_older(outputs, MAX_AGE));

        // The hash tells projects, solutions and suites apart; the name is for people.
        let mut hasher = DefaultHasher::new();
        let Owner {
            source, context, ..
        } = owner;
        (source, context.case.input.parent(), &context.suite.name).hash(&mut hasher);
        let folder = outputs.join(format!("{:012x}", hasher.finish() >> 16));
        let path = folder.join(context.case.name.replace('\\', "%") + suffix);
        let length = write_file(&folder, &path, write)
            .map_err(|cause| format!("cannot write to the cache: {}", text::reason(&cause)))?;
        self.saved_bytes.fetch_add(length, Ordering::Relaxed);
        Ok(path)
    }
}

/// Copies `text`, with the sources of `program` named as the user names them.
fn copy_shortened(mut text: impl BufRead, program: &Program, file: &mut File) -> io::Result<()> {
    loop {
        let mut piece = Vec::new();
        if text.by_ref().take(PIECE).read_to_end(&mut piece)? == 0 {
            return Ok(());
        }
        text.by_ref().take(PIECE).read_until(b'\n', &mut piece)?;
        program.shorten_paths(&mut piece);
        file.write_all(&piece)?;
    }
}

/// Writes `path`, which is in `folder`, so that the file appears whole and only the user can read it.
/// Returns its length.
fn write_file(
    folder: &Path,
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<u64> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut file = tempfile::NamedTempFile::with_suffix_in(OUTPUT, folder)?;
    write(file.as_file_mut())?;
    // Renaming over an existing file would make ext4 write the new file out to the disk at once.
    let _ = fs::remove_file(path);
    file.persist(path)?.stream_position()
}

/// Returns the space that was freed. A file that cannot be removed is left for the next run.
fn remove_older(outputs: &Path, min_age: Duration) -> Size {
    let entries = WalkDir::new(outputs).min_depth(1).max_depth(2);
    let mut freed = 0;
    for entry in entries.contents_first(true).into_iter().flatten() {
        let Ok(file) = entry.metadata() else { continue };
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        let name = entry.file_name().to_string_lossy();
        let is_ours = SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        if age.unwrap_or_default() < min_age {
            continue;
        }
        if file.is_dir() {
            let _ = fs::remove_dir(entry.path());
        } else if is_ours && fs::remove_file(entry.path()).is_ok() {
            freed += file.len();
        }
    }
    Size(freed)
}
