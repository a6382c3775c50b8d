//! Small inputs as files in memory. Any program may open such a file again as `/dev/stdin`, so the
//! sandbox needs no rule for it, and one set of rules can serve many runs.

use std::fs::File;
use std::io::{self, Seek, Write};

#[cfg(target_os = "linux")]
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, fcntl_get_seals, memfd_create};

/// A file with no name that holds `content`.
#[cfg(target_os = "linux")]
pub fn holding(content: &[u8]) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = fill(memfd_create(c"input", flags)?.into(), content)?;
    // Otherwise a program could use it as memory that is not counted. Writing is not sealed, since
    // Linux before 6.7 would then refuse to map the file as shared, even for reading.
    fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

#[cfg(not(target_os = "linux"))]
pub fn holding(content: &[u8]) -> io::Result<File> {
    fill(tempfile::tempfile()?, content)
}

/// Whether `file` was made by `holding`.
#[cfg(target_os = "linux")]
pub(super) fn is_one(file: &File) -> bool {
    fcntl_get_seals(file).is_ok_and(|seals| seals.contains(SealFlags::GROW))
}

fn fill(mut file: File, content: &[u8]) -> io::Result<File> {
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}
