//! Gives a program for Windows a large stack.
//!
//! There the size of the stack is a field of the executable's header, which linkers set to 1 or
//! 2 MiB. Each linker has its own flag for it, so the grader sets the field itself.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::model::{Size, has_extension_in_any_case};

/// This only reserves addresses. A page of the stack takes memory once it is used.
const STACK: Size = Size::mib(1024);
/// A 32-bit program has 2 GiB of addresses, and each of its threads reserves a stack.
const STACK_OF_32_BITS: Size = Size::mib(256);
const MAX_HEADER: u64 = 4096;

/// Does nothing on other systems, or if the file is not an executable or has a larger stack.
pub fn give_to(program: &Path) -> io::Result<()> {
    if !cfg!(windows) || !has_extension_in_any_case(program, &["exe"]) {
        return Ok(());
    }
    let mut header = Vec::new();
    File::open(program)?
        .take(MAX_HEADER)
        .read_to_end(&mut header)?;
    if let Some((offset, size)) = edit(&header) {
        let mut file = File::options().write(true).open(program)?;
        file.seek(SeekFrom::Start(offset as u64))?;
        file.write_all(&size)?;
    }
    Ok(())
}

/// The offset of the field `SizeOfStackReserve` in a PE file, and the bytes to write there.
fn edit(header: &[u8]) -> Option<(usize, Vec<u8>)> {
    let number = |offset: usize, width: usize| {
        let bytes = header.get(offset..offset.checked_add(width)?)?.iter();
        Some(bytes.rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let signature = number(0x3c, 4)? as usize;
    if !header.starts_with(b"MZ") || !header.get(signature..)?.starts_with(b"PE\0\0") {
        return None;
    }
    let optional_header = signature + 24;
    let (width, stack) = match number(optional_header, 2)? {
        0x10b => (4, STACK_OF_32_BITS),
        0x20b => (8, STACK),
        _ => return None,
    };
    let field = optional_header + 72;
    (number(field, width)? < stack.0).then(|| (field, stack.0.to_le_bytes()[..width].to_vec()))
}

#[cfg(test)]
mod tests {
    use super::edit;

    fn header(magic: u16, stack: u32) -> Vec<u8> {
        let mut header = vec![0; 512];
        header[..2].copy_from_slice(b"MZ");
        header[0x3c] = 128;
        header[128..130].copy_from_slice(b"PE");
        header[152..154].copy_from_slice(&magic.to_le_bytes());
        header[224..228].copy_from_slice(&stack.to_le_bytes());
        header
    }

    #[test]
    fn only_a_small_stack_in_a_whole_header_is_raised() {
        let (wide, narrow) = (vec![0, 0, 0, 0x40, 0, 0, 0, 0], vec![0, 0, 0, 0x10]);
        assert_eq!(edit(&header(0x20b, 2 << 20)), Some((224, wide)));
        assert_eq!(edit(&header(0x10b, 2 << 20)), Some((224, narrow)));
        assert_eq!(edit(&header(0x10b, 512 << 20)), None);
        assert_eq!(edit(&header(0x107, 2 << 20)), None);
        assert_eq!(edit(&header(0x20b, 2 << 20)[..230]), None);
        assert_eq!(edit(b"#!/bin/sh\n"), None);
    }
}
