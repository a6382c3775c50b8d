//! Traces the paths in a build's debugging symbols back to the user's files. The compiler saw
//! copies of those files, in a folder that has been removed since.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::stage::Stage;

/// The file of a cache entry that holds the path of the folder in which the compiler ran.
const FILE: &str = "compiled-in.txt";

/// `ran_in` is the compiler's working folder.
pub fn save(entry: &Path, ran_in: &Path) -> io::Result<()> {
    fs::write(entry.join(FILE), ran_in.as_os_str().as_encoded_bytes())
}

/// The path of each copy, and lastly of the compiler's working folder, with the user's own path.
pub fn load(entry: &Path, stage: &Stage) -> Vec<(PathBuf, PathBuf)> {
    let Ok(ran_in) = fs::read_to_string(entry.join(FILE)).map(PathBuf::from) else {
        return Vec::new();
    };
    let depth = stage.home.components().count();
    let top = ran_in.ancestors().nth(depth).unwrap_or(&ran_in);
    let copies = stage.copies.iter().map(|copy| top.join(copy));
    let mut pairs = Vec::from_iter(copies.zip(stage.origins.iter().cloned()));
    let beside_program = pairs.iter().find(|(copy, _)| copy.starts_with(&ran_in));
    let home = beside_program.and_then(|(copy, origin)| {
        let depth = copy.strip_prefix(&ran_in).ok()?.components().count();
        Some(origin.ancestors().nth(depth)?.to_owned())
    });
    pairs.extend(home.map(|home| (ran_in, home)));
    pairs
}
