//! Keeps the supervisor's peak memory low, because each solution's peak starts from it.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use crate::exec::sys::CleanPages;

const CLEAR_REFS: &str = "/proc/self/clear_refs";
/// Writing this to `CLEAR_REFS` resets a process's peak memory to its current memory.
const RESET_PEAK: &[u8] = b"5";
/// After this many runs, it is worth mapping single pages so that the supervisor stays small.
const EARLY_RUNS: u64 = 4;
/// About as much memory as the smallest C program needs.
const SMALL_FOOTPRINT: usize = 1536 << 10;

pub struct Footprint {
    runs: u64,
    /// Since the last run started, the supervisor may have used more memory than starting one
    /// takes.
    pub has_grown: bool,
    clean_pages: CleanPages,
    maps_single_pages: bool,
    statm: File,
    /// Without this file, the memory of tiny programs is reported 2 MiB too high.
    clear_refs: Option<File>,
}

impl Footprint {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            runs: 0,
            maps_single_pages: false,
            has_grown: true,
            clean_pages: CleanPages::find()?,
            statm: File::open("/proc/self/statm")?,
            clear_refs: File::options().write(true).open(CLEAR_REFS).ok(),
        })
    }

    /// Call this once before each run. It says whether that run must call `shrink`.
    pub fn is_too_large(&mut self) -> bool {
        self.runs += 1;
        let has_grown = std::mem::replace(&mut self.has_grown, true);
        if self.runs == EARLY_RUNS {
            self.maps_single_pages = true;
        } else if self.maps_single_pages && !has_grown {
            if self
                .resident()
                .is_some_and(|bytes| bytes <= SMALL_FOOTPRINT)
            {
                return false;
            }
            // An unoptimised build stays large even with single pages, and they make `shrink` slow.
            self.maps_single_pages = false;
            self.clean_pages.map_in_stripes();
        }
        true
    }

    fn resident(&self) -> Option<usize> {
        let mut line = [0; 100];
        let length = self.statm.read_at(&mut line, 0).ok()?;
        let mut fields = str::from_utf8(&line[..length]).ok()?.split(' ');
        let pages: usize = fields.nth(1)?.parse().ok()?;
        Some(pages * rustix::param::page_size())
    }

    /// Drops the supervisor's code from memory, and resets its peak. This is the last step before a
    /// program starts. Most of the memory is code, which is mapped again as it is used.
    pub fn shrink(&self) {
        if let Some(mut clear_refs) = self.clear_refs.as_ref() {
            if self.runs == EARLY_RUNS {
                // All the code that a run needs is in memory now.
                let _ = self.clean_pages.map_single_pages();
            }
            self.clean_pages.release();
            let _ = clear_refs.write(RESET_PEAK);
        }
    }
}
