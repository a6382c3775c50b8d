//! Tells which files a solution may have written when its author ran it by hand. With such a file
//! as its answer, the solution would be compared with itself.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use super::walk;
use crate::model::Languages;
use crate::support::text_file::read_start;

const MAX_SOURCES: usize = 100;
const MAX_SOURCE: u64 = 1 << 20;
/// Deep enough for a package's `src/bin/a/main.rs`.
const MAX_DEPTH: usize = 4;

/// The `output_file`, and the texts that sources have in quotes.
pub struct OwnOutputs(BTreeSet<String>);

impl OwnOutputs {
    pub fn new(output_file: Option<String>) -> Self {
        Self(BTreeSet::from_iter(output_file))
    }

    /// Adds what the file or the folder `program` has in quotes. Comments count too, since a line
    /// that is commented out may have run before.
    pub fn add_quoted(&mut self, program: &Path, languages: &Languages) {
        let entries = WalkDir::new(program).max_depth(MAX_DEPTH).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.depth() == 0 || !walk::is_junk(entry.path()));
        let sources = entries
            .flatten()
            .map(|entry| entry.into_path())
            .filter(|file| {
                (file == program || languages.for_file(file).is_some()) && file.is_file()
            });
        for source in sources.take(MAX_SOURCES) {
            let start = read_start(&source, MAX_SOURCE).unwrap_or_default();
            for piece in String::from_utf8_lossy(&start)
                .lines()
                .flat_map(between_quotes)
            {
                // The name may follow a folder, or a placeholder as in `f"{task}.out"`.
                let name = piece.rsplit(['/', '\\', '}']).next().unwrap_or(piece);
                self.0
                    .extend([piece.trim_start_matches("./"), name].map(str::to_owned));
            }
        }
    }

    /// `relative` is a path from the folder that the user works in. A source may also have it in
    /// two parts, as in `TASK ".out"`.
    pub fn contains(&self, relative: &str) -> bool {
        let parts = relative.rfind('.').map(|dot| relative.split_at(dot));
        self.0.contains(relative)
            || parts.is_some_and(|(stem, end)| self.0.contains(stem) && self.0.contains(end))
    }
}

/// An apostrophe in a comment opens no text, so every piece between two quotes counts.
fn between_quotes(line: &str) -> impl Iterator<Item = &str> {
    let mut pieces = line.split(['"', '\'', '`']);
    pieces.next_back();
    pieces.skip(1)
}
