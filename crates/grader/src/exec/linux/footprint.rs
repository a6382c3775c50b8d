//! Keeps the supervisor's peak memory low, since each solution's starts there.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use crate::exec::sys::CleanPages;

/// Written to `clear_refs`, this sets a process's peak memory to what it has now.
const RESET_PEAK: &[u8] = b"5";
/// After so many runs it pays to set things up so that we stay small.
const EARLY_RUNS: u64 = 16;
/// About what the smallest C program needs.
const SMALL: usize = 1536 << 10;

pub struct Footprint {
    runs: u64,
    /// It may have used more than it takes to start a program.
    pub has_grown: bool,
    clean_pages: CleanPages,
    is_single: bool,
    sizes: File,
    /// Without it, tiny programs read 2 MiB too high.
    clear_refs: Option<File>,
}

impl Footprint {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            runs: 0,
            is_single: false,
            has_grown: true,
            clean_pages: CleanPages::find()?,
            sizes: File::open("/proc/self/statm")?,
            clear_refs: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        })
    }

    /// Called before each run; says whether that must `shed`.
    pub fn is_too_large(&mut self) -> bool {
        self.runs += 1;
        let has_grown = std::mem::replace(&mut self.has_grown, true);
        if self.runs == EARLY_RUNS {
            self.is_single = true;
            self.clean_pages.map_singly();
        } else if self.is_single && !has_grown {
            if self.resident().is_some_and(|bytes| bytes <= SMALL) {
                return false;
            }
            // An unoptimised build is large even so, and single pages make shedding slow.
            self.is_single = false;
            self.clean_pages.map_in_stripes();
        }
        true
    }

    fn resident(&self) -> Option<usize> {
        let mut line = [0; 100];
        let length = self.sizes.read_at(&mut line, 0).ok()?;
        let pages: usize = str::from_utf8(&line[..length])
            .ok()?
            .split(' ')
            .nth(1)?
            .parse()
            .ok()?;
        Some(pages * rustix::param::page_size())
    }

    /// The last thing before a program starts. Most of our memory is code, which comes back as it is used.
    pub fn shed(&self) {
        if let Some(mut clear_refs) = self.clear_refs.as_ref() {
            self.clean_pages.release();
            let _ = clear_refs.write(RESET_PEAK);
        }
    }
}
