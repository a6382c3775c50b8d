//! Keeps the supervisor's peak memory low, since each solution's starts there.

use std::fs::File;
use std::io::{self, Write};

use crate::exec::sys::CleanPages;

/// Written to `clear_refs`, this sets a process's peak memory to what it has now.
const RESET_PEAK: &[u8] = b"5";

/// After so many runs it pays to set things up so that few need shedding.
const EARLY_RUNS: u64 = 16;

pub struct Footprint {
    runs: u64,
    /// It may have used more than it takes to start a program.
    pub has_grown: bool,
    clean_pages: CleanPages,
    /// Without it, tiny programs read 2 MiB too high.
    clear_refs: Option<File>,
}

impl Footprint {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            runs: 0,
            has_grown: true,
            clean_pages: CleanPages::find()?,
            clear_refs: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        })
    }

    /// For just before a run. Most of our memory is code, which comes back as it is used.
    pub fn shed(&mut self) {
        self.runs += 1;
        if self.runs == EARLY_RUNS {
            self.clean_pages.map_singly();
        }
        if let Some(mut clear_refs) = self.clear_refs.as_ref()
            && (self.has_grown || self.runs <= EARLY_RUNS)
        {
            self.clean_pages.release();
            let _ = clear_refs.write(RESET_PEAK);
        }
        self.has_grown = true;
    }
}
