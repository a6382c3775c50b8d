//! Binary search. Rust flushes stdout at the end of each line.

use std::io;

fn main() -> io::Result<()> {
    let (mut low, mut high) = (1, 1000);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        let mut reply = String::new();
        io::stdin().read_line(&mut reply)?;
        match reply.trim() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return Ok(()),
        }
    }
}
