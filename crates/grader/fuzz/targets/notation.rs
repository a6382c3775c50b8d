//! No text may make the notation's parser panic. What parses must print and read back, and must
//! decide on any input. A NUL separates the format from that input.

#![no_main]

#[path = "../../src/format/mod.rs"]
mod format;
#[path = "../../src/model/mod.rs"]
mod model;

use format::Format;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (notation, input) = text.split_once('\0').unwrap_or((text, "2\n1 2\n"));
    match Format::parse(notation) {
        Ok(format) => {
            format::assert_reads_back(&format);
            if let Ok(data) = format.validate(input) {
                assert!(format.allows(&data));
                format.write(&data);
            }
        }
        Err(error) => assert!(!error.message.is_empty() && error.help.is_some()),
    }
});
