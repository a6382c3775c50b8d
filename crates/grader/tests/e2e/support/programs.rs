//! Compiles the programs under `tests/programs`, each once.

use std::env::consts::EXE_SUFFIX;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A script that keeps a core busy for 20 seconds.
pub const SPINS: &str = "end=$(($(date +%s) + 20)); i=0
while [ $((i = (i + 1) % 50000)) != 0 ] || [ $(date +%s) -lt $end ]; do :; done";

pub fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs")
}

/// The executable of `name`, such as `zoo/spins`.
pub fn compiled(name: &str) -> PathBuf {
    let source = sources().join(format!("{name}.rs"));
    let mut hasher = DefaultHasher::new();
    for file in [&source, &sources().join("shared/sys.rs")] {
        fs::read(file).unwrap().hash(&mut hasher);
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let program = folder.join(format!("program-{:x}{EXE_SUFFIX}", hasher.finish()));
    if !program.exists() {
        let draft = tempfile::tempdir_in(folder).unwrap();
        let built = draft.path().join(program.file_name().unwrap());
        let status = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args(["--edition=2024", "-Cstrip=symbols", "-o"])
            .args([&built, &source])
            .status();
        assert!(status.unwrap().success(), "{name} does not compile");
        // Windows refuses this if another test has made the program and is reading it.
        assert!(fs::rename(built, &program).is_ok() || program.exists());
    }
    program
}
