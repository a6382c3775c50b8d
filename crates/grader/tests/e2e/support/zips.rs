//! Makes zips in memory.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn zipped<C: AsRef<[u8]>>(entries: &[(&str, C)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `content` as the file `name`, inside `depth` zips.
pub fn nested(depth: usize, name: &str, content: &str) -> Vec<u8> {
    let innermost = zipped(&[(name, content)]);
    (1..depth).fold(innermost, |inner, _| zipped(&[("inner.zip", inner)]))
}
