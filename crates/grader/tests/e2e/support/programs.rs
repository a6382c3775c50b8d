//! Compiles the programs under `tests/programs`, each once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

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
    let program = folder.join(format!("program-{:x}", hasher.finish()));
    if !program.exists() {
        let draft = tempfile::tempdir_in(folder).unwrap();
        let status = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args(["--edition=2024", "-Cstrip=symbols", "-o"])
            .args([draft.path().join("program"), source])
            .status();
        assert!(status.unwrap().success(), "{name} does not compile");
        fs::rename(draft.path().join("program"), &program).unwrap();
    }
    program
}
