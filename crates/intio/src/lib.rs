//! Streaming integer I/O for solutions that read stdin and write stdout.
//!
//! Input is unsigned decimal numbers separated by any ASCII whitespace. Output
//! is lines of numbers separated by one space. Each direction has one buffer of
//! fixed size, so memory does not grow with the data.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     intio::run(|input, output| {
//!         while !input.at_end()? {
//!             let side = input.read("a side", 1..=1000)?;
//!             output.write(side * side)?;
//!         }
//!         output.end_line()
//!     })
//! }
//! ```

mod digits;
mod reader;
mod writer;

use std::io::{self, Write};
use std::process::ExitCode;

pub use reader::Reader;
pub use writer::Writer;

const BUFFER_SIZE: usize = 64 * 1024;

/// Runs `solve` on stdin and stdout, and flushes what it wrote.
///
/// An error, from `solve` or from either stream, becomes one line on stderr and
/// a failing exit code.
pub fn run(solve: impl FnOnce(&mut Reader, &mut Writer) -> io::Result<()>) -> ExitCode {
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    let mut output = Writer::new(&mut stdout);
    let solved = solve(&mut Reader::new(&mut stdin), &mut output);
    match solved.and(output.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // `eprintln!` would panic if stderr were closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}
