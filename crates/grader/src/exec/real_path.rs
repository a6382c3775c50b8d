//! Resolves a path in a way that other programs understand.

use std::io;
use std::path::{Path, PathBuf};

pub trait RealPath {
    /// The absolute path, with every link followed. On Windows, `canonicalize` gives a path that
    /// starts with `\\?\`, which compilers and Node cannot use. This does so only where it must.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
