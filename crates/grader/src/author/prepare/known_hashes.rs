//! Compares a package's inputs and answers with the hashes that it lists for them.

use std::io::{self, Read};
use std::path::Path;

use crate::exec::interrupt::Interruptible;
use crate::judge::{self, Session};
use crate::model::{Diagnostic, Problem, Reading, text};
use crate::support::hash::metadata_stamp;

/// How many files the error names.
const MAX_NAMED: usize = 5;

struct ListedFile<'a> {
    /// Its name in messages.
    name: String,
    path: &'a Path,
    reading: Reading,
    hash: &'a str,
    list: &'a Path,
}

/// Fails if any file differs. A success is kept in the cache, until a file or a hash changes.
pub fn check(problem: &Problem, session: &Session) -> Result<(), Diagnostic> {
    let files = listed_files(problem);
    if files.is_empty() {
        return Ok(());
    }
    let states = files
        .iter()
        .map(|file| (file.path, metadata_stamp(file.path), file.hash));
    let key = blake3::hash(format!("hashes {:?}", Vec::from_iter(states)).as_bytes());
    let cache = session.builder.options.cache;
    if let Ok(Some(_)) = cache.find(&key) {
        return Ok(());
    }
    let results = session.map(&files, |file, _| file.matches());
    if results.len() < files.len() {
        return Err(Diagnostic::new("interrupted"));
    }
    let mut different = Vec::new();
    for (file, matches) in files.iter().zip(results) {
        if !matches.map_err(|cause| Diagnostic::unreadable(file.path, &cause))? {
            different.push(file);
        }
    }
    if let Some(first) = different.first() {
        let names = text::list(different.iter().map(|file| &file.name), MAX_NAMED);
        let message = format!(
            "the tests of `{}` are not those that this file lists; the SHA-256 differs for {names}",
            problem.id
        );
        let help = format!(
            "if you have changed the problem, update the hashes; if not, its saved tests are out of date, or its programs behave differently here; see {}",
            first.path.display()
        );
        return Err(Diagnostic::new(message).path(first.list).help(help));
    }
    // Without this entry, the next run only takes longer.
    let _ = cache.draft().and_then(|draft| cache.commit(draft, &key));
    Ok(())
}

fn listed_files(problem: &Problem) -> Vec<ListedFile<'_>> {
    let mut files = Vec::new();
    for (suite, case) in problem.suite_cases() {
        let Some(known) = &case.options.known_hashes else {
            continue;
        };
        for (noun, path, hash) in [
            ("input", Some(&case.input), &known.input),
            ("answer", case.answer.as_ref(), &known.answer),
        ] {
            files.extend(path.zip(hash.as_ref()).map(|(path, hash)| ListedFile {
                name: format!("the {noun} of {}", case.name),
                path,
                reading: suite.reading(),
                hash,
                list: &known.list,
            }));
        }
    }
    files
}

impl ListedFile<'_> {
    /// The hash may be that of the file itself, or that of the bytes which a solution gets.
    fn matches(&self) -> io::Result<bool> {
        let matches_as = |reading| -> io::Result<bool> {
            let hash = sha256(Interruptible(judge::open_data(self.path, reading)?))?;
            Ok(hash.eq_ignore_ascii_case(self.hash))
        };
        Ok(matches_as(Reading::Raw)? || matches_as(self.reading)?)
    }
}

fn sha256(mut content: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (hmac_sha256::Hash::new(), vec![0; 1 << 16]);
    while let length @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().map(|byte| format!("{byte:02x}")).concat())
}
