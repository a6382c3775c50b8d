//! Provides `<bits/stdc++.h>` to a C++ compiler whose library lacks it, as Apple's does.
//!
//! Its folder is searched last, so the system's header or the program's own comes first. It lies in
//! the cache, because Clang refuses a precompiled header whose sources have moved.

use std::{fs, io};

use super::compile::Compiler;
use crate::support::cache::Cache;

const TEXT: &str = include_str!("all_headers.h");
const FOLDER: &str = "include";

/// `compiler`, with the folder of the header if it compiles C++.
pub fn offer<'a>(compiler: &Compiler<'a>, cache: &Cache) -> io::Result<Compiler<'a>> {
    // Compilers with names such as `g++` and `clang++` all know `-idirafter`.
    let name = compiler.language.compile.first();
    if !name.is_some_and(|name| name.contains("++")) {
        return Ok(compiler.clone());
    }
    let key = blake3::hash(TEXT.as_bytes());
    let entry = match cache.find(&key)? {
        Some(entry) => entry,
        None => {
            let draft = cache.draft()?;
            let bits = draft.path().join(FOLDER).join("bits");
            fs::create_dir_all(&bits)?;
            fs::write(bits.join("stdc++.h"), TEXT)?;
            cache.commit(draft, &key)?
        }
    };
    let folder = entry.join(FOLDER);
    Ok(compiler.with(&["-idirafter", &folder.to_string_lossy()], &[entry]))
}
