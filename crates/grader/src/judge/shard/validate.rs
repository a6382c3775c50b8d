//! Checks that the reports given to `merge` are all the shards of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::model::shard::ShardReport;
use crate::model::{Diagnostic, Shard, text};

/// How many missing shards an error lists.
const MAX_LISTED: usize = 20;

/// A shard's report, with the file that it came from.
pub struct ShardFile {
    pub path: PathBuf,
    pub shard: Shard,
    pub report: ShardReport,
}

/// Returns an error for each file that does not belong, and one for the missing shards. `files`
/// must be sorted by their index.
pub fn validate(files: &[ShardFile]) -> Vec<Diagnostic> {
    let Some(first) = files.first() else {
        return Vec::new();
    };
    let (mut seen, count) = (BTreeMap::new(), first.shard.count);
    let check = |file| check_file(file, first, &mut seen);
    let mut errors: Vec<Diagnostic> = files.iter().filter_map(check).collect();
    let missing = (1..=count).filter(|index| !seen.contains_key(index));
    let listed = Vec::from_iter(
        missing
            .take(MAX_LISTED)
            .map(|index| format!("{index}/{count}")),
    );
    if !listed.is_empty() && files.iter().all(|file| file.shard.count == count) {
        let number = count - seen.len();
        let more = if number > listed.len() { ", …" } else { "" };
        let (number, listed) = (text::count(number, "shard"), listed.join(", "));
        let error = Diagnostic::new(format!("{number} missing: {listed}{more}"));
        errors.push(error.help("give the report of every shard"));
    }
    errors
}

/// Says why `file` does not belong with `first`. `seen` holds the files before it, by their index.
fn check_file<'a>(
    file: &'a ShardFile,
    first: &ShardFile,
    seen: &mut BTreeMap<usize, &'a ShardFile>,
) -> Option<Diagnostic> {
    let (shard, report) = (file.shard, &file.report);
    let first_name = format!("shard {} in {}", first.shard, text::file_name(&first.path));
    let (fault, help) = if shard.count != first.shard.count {
        let fault = format!("belongs to a different split than {first_name}");
        (fault, "remove the reports of earlier runs")
    } else if let Some(earlier) = seen.insert(shard.index, file) {
        let fault = format!("is given twice, also as {}", text::file_name(&earlier.path));
        (fault, "give each shard once")
    } else if report.interrupted {
        let help = "run it again; with --cached it may go on where it stopped";
        ("was interrupted".to_owned(), help)
    } else if report.fingerprint.is_none() {
        let error = report.diagnostics.errors.first();
        let fault = format!("graded nothing: {}", error.map_or("", |own| &own.message));
        (fault, "fix that error, and run the shard again")
    } else {
        let part = first_difference(report, &first.report)?;
        let help =
            "run every shard on the same files, with the same flags and the same version of grader";
        (format!("had different {part} from {first_name}"), help)
    };
    let error = Diagnostic::new(format!("shard {shard} {fault}"));
    Some(error.path(&file.path).help(help))
}

/// Names the first part in which the fingerprints of two reports differ.
fn first_difference(a: &ShardReport, b: &ShardReport) -> Option<&'static str> {
    let (a, b) = (a.fingerprint.as_ref()?, b.fingerprint.as_ref()?);
    let parts = [
        ("test data", a.data != b.data),
        ("solutions or judging programs", a.programs != b.programs),
        ("settings", a.settings != b.settings),
    ];
    Some(parts.into_iter().find(|(_, differs)| *differs)?.0)
}
