//! The public API as it was released. Solutions outside this workspace may be built on it.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use intio::{Reader, Writer};

/// The types are the test: it does not compile if a signature changes.
#[test]
fn the_released_signatures_hold() {
    fn signatures<'a>(_: &'a ()) {
        let _: fn(&mut Reader<'a>, &str, RangeInclusive<u64>) -> io::Result<u64> = Reader::read;
        let _: fn(&mut Reader<'a>) -> io::Result<bool> = Reader::at_end;
        let _: fn(&mut Writer<'a>, u64) -> io::Result<()> = Writer::write;
        let _: fn(&mut Writer<'a>) -> io::Result<()> = Writer::end_line;
    }
    signatures(&());

    // A closure that can be called only once is accepted, and its error becomes the
    // exit code.
    let error = io::Error::other("as the test asks");
    let code = intio::run(move |_: &mut Reader, _: &mut Writer| Err(error));
    assert_eq!(code, ExitCode::FAILURE);
    assert_eq!(intio::run(|_, _| Ok(())), ExitCode::SUCCESS);
}
