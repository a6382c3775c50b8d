//! Reads `hash.json`, which has the SHA-256 of each input and each answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::load::SmallTextFile;
use crate::load::package::package_dir::{PackageDir, is_present};
use crate::model::{Diagnostic, KnownHashes, text};

/// How many files a message names.
const MAX_NAMED: usize = 5;

pub struct Hashes {
    path: PathBuf,
    /// The hashes that no case has taken yet, by the name of their file. `None` if there is no `hash.json`.
    left: Option<BTreeMap<String, String>>,
    /// The files that were asked for, and have no hash.
    unlisted: Vec<String>,
}

impl Hashes {
    pub fn read(package: &PackageDir) -> Result<Self, Diagnostic> {
        let (path, mut left) = (package.root.join("hash.json"), None);
        if is_present(&path) {
            let parsed = serde_json::from_str(&SmallTextFile::read(&path)?.source);
            left = Some(parsed.map_err(|cause| {
                let error = Diagnostic::new(format!("invalid hash.json: {cause}"));
                error
                    .path(&path)
                    .help("restore it, or write it again with `generate.py --dev`")
            })?);
        }
        Ok(Self {
            path,
            left,
            unlisted: Vec::new(),
        })
    }

    pub fn take(&mut self, case: &str) -> Option<KnownHashes> {
        let left = self.left.as_mut()?;
        let [input, answer] = ["in", "out"].map(|extension| {
            let file = format!("{case}.{extension}");
            let hash = left.remove(&file);
            self.unlisted.extend(hash.is_none().then_some(file));
            hash
        });
        Some(KnownHashes {
            list: self.path.clone(),
            input,
            answer,
        })
    }

    /// Reports the cases that have no hash, and the hashes that have no case, as not checked.
    pub fn report_gaps(self, package: &mut PackageDir) {
        let mut gaps = Vec::new();
        match &self.left {
            None => gaps.push(
                "there is no hash.json, so nothing shows that the tests are the right ones"
                    .to_owned(),
            ),
            Some(left) if left.is_empty() => {}
            Some(left) => {
                let files = text::list(left.keys(), MAX_NAMED);
                gaps.push(format!(
                    "hash.json has tests that info.toml does not make: {files}"
                ));
            }
        }
        if !self.unlisted.is_empty() {
            let files = text::list(&self.unlisted, MAX_NAMED);
            gaps.push(format!("hash.json has no hash for {files}"));
        }
        let help = "if you have changed the problem, write the file with `generate.py --dev`";
        let gaps = gaps
            .into_iter()
            .map(|gap| Diagnostic::new(gap).path(&self.path).help(help));
        package.diagnostics.unchecked.extend(gaps);
    }
}
